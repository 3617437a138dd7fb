"""Native materials and media as Blender's shader nodes."""

import importlib
import math
from pathlib import Path
from typing import Any

import numpy as np
from harness import Node, Refused, read_pfm
from inputs.native import rgb

bpy: Any = importlib.import_module("bpy")


def load_image(file: Path) -> Any:
    if file.suffix != ".pfm":
        return bpy.data.images.load(str(file))
    colours = np.pad(read_pfm(file)[::-1], ((0, 0), (0, 0), (0, 1)), constant_values=1)
    image = bpy.data.images.new(file.name, *colours.shape[1::-1], float_buffer=True)
    image.pixels.foreach_set(colours.astype(np.float32).ravel())
    return image


class Graph:
    """The nodes of a material or of the sky."""

    def __init__(self, owner: Any, folder: Path) -> None:
        owner.use_nodes = True
        self.tree, self.folder = owner.node_tree, folder
        self.tree.nodes.clear()

    def node(self, kind: str, inputs: Node, **settings: Any) -> Any:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value
        return node.outputs[0] if node.outputs else None

    def texture(self, value: Any, raw: bool = False) -> Any:
        if not isinstance(value, dict):
            return value if raw else (*rgb(value), 1)
        image = load_image(self.folder / value["image"])
        if not image.is_float:
            image.colorspace_settings.name = "Non-Color" if raw else "sRGB"
        socket = self.node("TexImage", {}, image=image)
        socket.node.texture_mapping.scale = (*np.ones(2) * value.get("repeat", 1), 1)
        return socket

    def surface(self, material: Node) -> Any:
        kind, inputs = material["type"], {}
        if "normal" in material:
            normals = self.texture(material["normal"], raw=True)
            inputs["Normal"] = self.node("NormalMap", {"Color": normals})
        facets = inputs | {"Roughness": math.sqrt(material.get("alpha", 0))}
        if kind == "diffuse":
            inputs["Color"] = self.texture(material.get("reflectance", 0.5))
            return self.node("BsdfDiffuse", inputs)
        if kind == "conductor":  # its colour head-on, at all angles
            index = rgb(material["eta"]) + 1j * rgb(material["k"])
            facets["Color"] = self.texture(abs((index - 1) / (index + 1)) ** 2)
            return self.node("BsdfGlossy", facets, distribution="GGX")
        if kind == "dielectric":
            facets |= {"Color": (1, 1, 1, 1), "IOR": material.get("eta", 1.5)}
            return self.node("BsdfGlass", facets, distribution="GGX")
        if kind == "openpbr":
            inputs["Base Color"] = self.texture(material["base_color"])
            inputs["Roughness"] = self.texture(material["specular_roughness"], raw=True)
            inputs["Metallic"] = material.get("base_metalness", 0)
            return self.node("BsdfPrincipled", inputs, distribution="GGX")
        if kind == "translucent":
            halves = {"BsdfDiffuse": "reflectance", "BsdfTranslucent": "transmittance"}
            return self.sum(
                *(
                    self.node(lobe, {"Color": self.texture(material[key])})
                    for lobe, key in halves.items()
                )
            )
        if kind == "interface":
            return self.node("BsdfTransparent", {})
        raise Refused(f"its converter lacks the material {kind}")

    def sum(self, first: Any, second: Any) -> Any:
        total = self.node("AddShader", {})
        for shader, socket in zip((first, second), total.node.inputs):
            self.tree.links.new(shader, socket)
        return total

    def volume(self, fog: Node) -> Any:
        scatters = {"Color": self.texture(fog["sigma_s"]), "Anisotropy": fog["g"]}
        absorbs, density = rgb(fog["sigma_a"]), max(rgb(fog["sigma_a"]).max(), 1e-12)
        dims = {"Color": self.texture(1 - absorbs / density), "Density": density}
        return self.sum(
            self.node("VolumeScatter", scatters), self.node("VolumeAbsorption", dims)
        )

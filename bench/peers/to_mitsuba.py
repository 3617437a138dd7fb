"""A native scene in Mitsuba 3. As a module that is run, it is a worker."""

import importlib
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array, Node, Refused, write_pfm
from inputs.meshes import Mesh
from inputs.native import Scene, Sphere, aimed, rgb
from peers.worker import serve

mi: Any = importlib.import_module("mitsuba")
mi.set_variant("llvm_ad_rgb")
dr: Any = importlib.import_module("drjit")
HALF_TURN = np.diag([-1.0, 1, -1, 1])


def matrix(values: Array) -> Any:
    return mi.ScalarTransform4f(values.tolist())


def colour(value: Any) -> Node:
    return {"type": "rgb", "value": rgb(value).tolist()}


class Converter:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.medium = cache(self.load_medium)

    def load_medium(self, name: str) -> Any:
        fog = self.scene.fog(name)
        scatters = rgb(fog["sigma_s"])
        dims = np.maximum(scatters + fog["sigma_a"], 1e-12)
        amounts = {
            "sigma_t": colour(dims / dims.max()),
            "scale": dims.max(),
            "albedo": colour(scatters / dims),
        }
        return mi.load_dict(
            {
                "type": "homogeneous",
                "phase": {"type": "hg", "g": float(fog["g"])},
                **amounts,
            }
        )

    def texture(self, value: Any, raw: bool = False) -> Any:
        if not isinstance(value, dict):
            return value if raw else colour(value)
        across, upward = np.ones(2) * value.get("repeat", 1)
        rows_from_top = [[across, 0, 0], [0, -upward, 1], [0, 0, 1]]
        return {
            "type": "bitmap",
            "filename": str(self.scene.folder / value["image"]),
            "raw": raw,
            "to_uv": mi.ScalarTransform3f(rows_from_top),
        }

    def lobes(self, material: Node) -> Node:
        kind, alpha = material["type"], material.get("alpha", 0)
        rough = {"type": f"rough{kind}", "distribution": "ggx", "alpha": alpha}
        facets = rough if alpha else {"type": kind}
        if kind == "diffuse":
            reflectance = self.texture(material.get("reflectance", 0.5))
            return {"type": "diffuse", "reflectance": reflectance}
        if kind == "conductor":
            return facets | {"eta": colour(material["eta"]), "k": colour(material["k"])}
        if kind == "dielectric":
            return facets | {"int_ior": float(material["eta"]), "ext_ior": 1.0}
        if kind == "interface":
            return {"type": "null"}
        if kind == "openpbr":  # only alike
            return {
                "type": "principled",
                "base_color": self.texture(material["base_color"]),
                "roughness": self.texture(material["specular_roughness"], raw=True),
                "metallic": float(material.get("base_metalness", 0)),
            }
        raise Refused(f"its converter lacks the material {kind}")

    def bsdf(self, material: Node) -> Node:
        bsdf = self.lobes(material)
        if "normal" in material:
            normals = self.texture(material["normal"], raw=True)
            bsdf = {"type": "normalmap", "normalmap": normals, "bsdf": bsdf}
        solid = material["type"] in ("dielectric", "interface")
        return bsdf if solid else {"type": "twosided", "bsdf": bsdf}

    def mesh(self, mesh: Mesh, parts: Node) -> Any:
        properties = mi.Properties()
        for name, part in parts.items():
            properties[name] = mi.load_dict(part) if isinstance(part, dict) else part
        sizes = len(mesh.positions), len(mesh.faces)
        has = mesh.normals is not None, mesh.uvs is not None
        result = mi.Mesh("mesh", *sizes, properties, *has)
        buffers = mi.traverse(result)
        buffers["vertex_positions"] = mesh.positions.ravel()
        buffers["faces"] = mesh.faces.ravel().astype(np.uint32)
        if mesh.uvs is not None:
            buffers["vertex_texcoords"] = mesh.uvs.ravel()
        buffers.update()
        if mesh.normals is not None:  # later, since new positions replace them
            buffers["vertex_normals"] = mesh.normals.ravel()
            buffers.update()
        return result

    def shape(self, shape: Node) -> Any:
        parts = {"bsdf": self.bsdf(self.scene.material(shape))}
        if "light" in shape:
            radiance = colour(shape["light"]["radiance"])
            parts["emitter"] = {"type": "area", "radiance": radiance}
        inside, outside = self.scene.sides(shape)
        for side, name in ("interior", inside), ("exterior", outside):
            if name and inside != outside:
                parts[side] = self.medium(name)
        geometry = self.scene.geometry(shape)
        if isinstance(geometry, Sphere):
            place = {"center": geometry.centre.tolist(), "radius": geometry.radius}
            return {"type": "sphere", **place, **parts}
        if "light" in shape and (frame := geometry.rectangle()) is not None:
            return {"type": "rectangle", "to_world": matrix(frame), **parts}
        return self.mesh(geometry, parts)

    def light(self, light: Node) -> Node:
        kind = light["type"]
        if kind == "point":
            return {
                "type": kind,
                "position": light["position"],
                "intensity": colour(light["intensity"]),
            }
        if kind == "spot":  # which blends linearly
            rim = {
                "cutoff_angle": float(light["angle"]),
                "beam_width": max(light["angle"] - max(light["blend"], 0.01), 0.0),
            }
            frame = matrix(aimed(light["position"], light["direction"]))
            return {
                "type": kind,
                "to_world": frame,
                "intensity": colour(light["intensity"]),
                **rim,
            }
        if kind != "environment":
            raise Refused(f"its converter lacks the light {kind}")
        tint = rgb(light["radiance"]) * light["intensity"]
        if "file" not in light:
            return {"type": "constant", "radiance": colour(tint)}
        texels = np.array(mi.Bitmap(str(self.scene.folder / light["file"])))[..., :3]
        bitmap = mi.Bitmap(np.maximum(texels * tint, 0).astype(np.float32))
        return {"type": "envmap", "bitmap": bitmap, "to_world": matrix(HALF_TURN)}

    def lights(self) -> list[Any]:
        return [self.light(light) for light in self.scene.tree["lights"]]

    def walk(self, integrator: Node) -> Node:
        return {"type": "path", "max_depth": self.scene.depth + 1, **integrator}

    def load(self, sampler: str, **integrator: Any) -> Any:
        scene = self.scene
        film = {"type": "hdrfilm", "width": scene.width, "height": scene.height}
        sensor = {
            "type": "perspective",
            "fov": scene.fov,
            "fov_axis": "smaller",
            "to_world": matrix(scene.camera()[0] @ HALF_TURN),
            "film": film | {"rfilter": {"type": "box"}},
            "sampler": {"type": sampler},
        }
        if name := scene.medium_at(scene.tree["camera"]):
            sensor["medium"] = self.medium(name)
        parts = [sensor, self.walk(integrator), *map(self.shape, scene.tree["shapes"])]
        parts += self.lights()
        named = {f"part{i}": part for i, part in enumerate(parts)}
        dr.set_thread_count(1)  # no sooner: reading an EXR would deadlock
        return mi.load_dict({"type": "scene", **named})

    def render(self, loaded: Any, samples: int, seed: int, walk: Any = None) -> Array:
        image = mi.render(loaded, integrator=walk, spp=samples, seed=seed)
        return self.scene.upright(np.array(image, float))


class Worker:
    def open(self, file: str) -> None:
        mi.set_log_level(mi.LogLevel.Error)
        start = time.process_time()
        self.converter = Converter(Scene(Path(file)))
        self.loaded = self.converter.load("multijitter")
        self.loading = time.process_time() - start
        self.compiled: list[tuple[Node, int]] = []

    def render(self, settings: Node, samples: int, seed: int, image: str) -> float:
        """Each number of samples has its own kernel. Only the first render is charged for that, and for loading."""
        walk = mi.load_dict(self.converter.walk(settings))
        if self.compiled and (settings, samples) not in self.compiled:
            self.converter.render(self.loaded, samples, seed, walk)
        start = time.process_time() - (0 if self.compiled else self.loading)
        self.compiled.append((settings, samples))
        colours = self.converter.render(self.loaded, samples, seed, walk)
        spent = time.process_time() - start
        write_pfm(Path(image), colours)
        return spent


if __name__ == "__main__":
    serve(Worker())

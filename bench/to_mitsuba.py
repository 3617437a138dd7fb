"""A native scene in Mitsuba 3. As a script, it times one: SCENE RESULT SECONDS SETTINGS."""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array
from native import Mesh, Node, Scene, Sphere, rgb
from race import race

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
        if kind == "openpbr":  # only alike
            return {
                "type": "principled",
                "base_color": self.texture(material["base_color"]),
                "roughness": self.texture(material["specular_roughness"], raw=True),
                "metallic": float(material.get("base_metalness", 0)),
            }
        raise ValueError(f"no material {kind} for Mitsuba")

    def bsdf(self, material: Node) -> Node:
        bsdf = self.lobes(material)
        if "normal" in material:
            normals = self.texture(material["normal"], raw=True)
            bsdf = {"type": "normalmap", "normalmap": normals, "bsdf": bsdf}
        solid = material["type"] == "dielectric"
        return bsdf if solid else {"type": "twosided", "bsdf": bsdf}

    def mesh(self, mesh: Mesh, parts: Node) -> Any:
        properties = mi.Properties()
        for name, part in parts.items():
            properties[name] = mi.load_dict(part)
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
        geometry = self.scene.geometry(shape)
        if isinstance(geometry, Sphere):
            place = {"center": geometry.centre.tolist(), "radius": geometry.radius}
            return {"type": "sphere", **place, **parts}
        if "light" in shape and (frame := geometry.rectangle()) is not None:
            return {"type": "rectangle", "to_world": matrix(frame), **parts}
        return self.mesh(geometry, parts)

    def light(self, light: Node) -> Node:
        texels = np.array(mi.Bitmap(str(self.scene.sky_file(light))))[..., :3]
        bitmap = mi.Bitmap(np.maximum(texels, 0))
        return {"type": "envmap", "bitmap": bitmap, "to_world": matrix(HALF_TURN)}

    def lights(self) -> list[Any]:
        return [self.light(light) for light in self.scene.tree["lights"]]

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
        walk = {"type": "path", "max_depth": scene.depth + 1, **integrator}
        parts = [sensor, walk, *map(self.shape, scene.tree["shapes"])]
        parts += self.lights()
        named = {f"part{i}": part for i, part in enumerate(parts)}
        dr.set_thread_count(1)  # no sooner: reading an EXR would deadlock
        return mi.load_dict({"type": "scene", **named})

    def render(self, loaded: Any, samples: int, seed: int) -> Array:
        image = np.array(mi.render(loaded, spp=samples, seed=seed), float)
        return image[:, ::-1] if self.scene.camera()[1] else image


def main(file: str, result: str, seconds: str, settings: str) -> None:
    mi.set_log_level(mi.LogLevel.Error)
    converter, options = Converter(Scene(Path(file))), json.loads(settings)
    start = time.process_time()
    loaded = converter.load(**options)
    converter.render(loaded, 1, 0)
    loading, compiled = time.process_time() - start, {1}

    def render(samples: int, seed: int) -> tuple[Array, float]:
        if samples not in compiled:  # each number of samples has its own kernel
            converter.render(loaded, samples, 0)
            compiled.add(samples)
        start = time.process_time()
        return converter.render(loaded, samples, seed), time.process_time() - start

    squares = options["sampler"] == "ldsampler"
    race(render, float(seconds), loading, 4 if squares else 2).save(Path(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

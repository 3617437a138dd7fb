"""Times a native scene in Cycles. Blender 3.4 runs it, with: -- SCENE RESULT SECONDS SETTINGS."""

import importlib
import json
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array
from native import Mesh, Node, Scene, Sphere, affine, rgb, step_matrix, unit
from race import race

bpy: Any = importlib.import_module("bpy")
# Into the axes of Blender's sky.
TURN = affine([0, -1, 0], [0, 0, 1], [-1, 0, 0], [0, 0, 0])


def place(data: Any, frame: Array) -> Any:
    thing = bpy.data.objects.new("thing", data)
    thing.matrix_world = (TURN @ frame).T.tolist()
    bpy.context.scene.collection.objects.link(thing)
    return thing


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
        image = bpy.data.images.load(str(self.folder / value["image"]))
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
        raise ValueError(f"no material {kind} for Cycles")


def tessellate(sphere: Sphere) -> Mesh:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5)
    ball = bpy.context.object
    normals = unit(np.array([vertex.co for vertex in ball.data.vertices]))
    faces = np.array([face.vertices for face in ball.data.polygons])
    bpy.data.objects.remove(ball)
    return Mesh(sphere.centre + sphere.radius * normals, faces)


def add_mesh(geometry: Mesh | Sphere, material: Any) -> Any:
    """Blender smooths the faces that share a vertex, which is close to the scenes' normals."""
    mesh = tessellate(geometry) if isinstance(geometry, Sphere) else geometry
    data = bpy.data.meshes.new("mesh")
    data.from_pydata(mesh.positions.tolist(), [], mesh.faces.tolist())
    data.polygons.foreach_set("use_smooth", [len(mesh.faces) > 12] * len(mesh.faces))
    if mesh.uvs is not None:
        data.uv_layers.new().data.foreach_set("uv", mesh.uvs[mesh.faces].ravel())
    data.materials.append(material)
    return place(data, np.eye(4))


def add_lamp(geometry: Mesh | Sphere, radiance: Array) -> None:
    """Cycles samples its own lamps better than meshes that glow."""
    if isinstance(geometry, Sphere):
        lamp = bpy.data.lights.new("lamp", "POINT")
        lamp.shadow_soft_size = geometry.radius
        watts = (2 * math.pi * geometry.radius) ** 2
        place(lamp, step_matrix({"translate": geometry.centre}))
    elif (frame := geometry.rectangle()) is not None:
        lamp = bpy.data.lights.new("lamp", "AREA")
        u, v, normal, centre = frame[:3].T
        lamp.shape = "RECTANGLE"
        lamp.size, lamp.size_y = 2 * np.linalg.norm([u, v], axis=1)
        watts = 4 * lamp.size * lamp.size_y
        place(lamp, affine(unit(u), -unit(v), -normal, centre))
    else:
        raise ValueError("only spheres and rectangles become lamps for Cycles")
    lamp.energy, lamp.color = watts * radiance.max(), radiance / radiance.max()


def add_shape(scene: Scene, shape: Node) -> None:
    material, geometry = bpy.data.materials.new("material"), scene.geometry(shape)
    graph, thing = Graph(material, scene.folder), add_mesh(geometry, material)
    if "light" in shape:  # the camera does not see a lamp, so it alone sees the mesh
        radiance = rgb(shape["light"]["radiance"])
        surface = graph.node("Emission", {"Color": (*radiance, 1)})
        material.cycles.sample_as_light = False
        for ray in "diffuse", "glossy", "transmission", "shadow":
            setattr(thing, f"visible_{ray}", False)
        add_lamp(geometry, radiance)
    else:
        surface = graph.surface(scene.material(shape))
    graph.node("OutputMaterial", {"Surface": surface})


def add_sky(scene: Scene, light: Node) -> None:
    bpy.context.scene.world = bpy.data.worlds.new("sky")
    graph = Graph(bpy.context.scene.world, scene.folder)
    image = bpy.data.images.load(str(scene.sky_file(light)))
    colour = graph.node("TexEnvironment", {}, image=image)
    graph.node("OutputWorld", {"Surface": graph.node("Background", {"Color": colour})})


def configure(scene: Scene, settings: Node) -> None:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL" if scene.height <= scene.width else "HORIZONTAL"
    lens.angle = math.radians(scene.fov)
    bpy.context.scene.camera = place(lens, scene.camera()[0])
    output = bpy.context.scene.render
    output.engine, output.use_persistent_data = "CYCLES", True
    output.resolution_x, output.resolution_y = scene.width, scene.height
    output.image_settings.file_format = "OPEN_EXR"
    output.image_settings.color_depth = "32"
    bounces = ("max", "diffuse", "glossy", "transmission")
    unbiased = {
        "use_denoising": False,
        "use_adaptive_sampling": False,
        "sample_clamp_indirect": 0,
        "blur_glossy": 0,
        "pixel_filter_type": "BOX",
        **{f"{kind}_bounces": scene.depth - 1 for kind in bounces},
    }
    for name, value in (unbiased | settings).items():
        setattr(bpy.context.scene.cycles, name, value)


def last_image(scene: Scene) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        bpy.data.images["Render Result"].save_render(f"{folder}/image.exr")
        pixels = bpy.data.images.load(f"{folder}/image.exr").pixels[:]
    image = np.reshape(pixels, (scene.height, scene.width, 4))[::-1, :, :3]
    return image[:, ::-1] if scene.camera()[1] else image


def main(file: str, result: str, seconds: str, settings: str) -> None:
    scene = Scene(Path(file))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    configure(scene, json.loads(settings))
    for shape in scene.tree["shapes"]:
        add_shape(scene, shape)
    for light in scene.tree["lights"]:
        add_sky(scene, light)

    def render(samples: int, seed: int) -> tuple[Array, float]:
        bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
        bpy.context.scene.update_tag()
        start = time.process_time()
        bpy.ops.render.render()
        spent = time.process_time() - start
        return last_image(scene), spent

    race(render, float(seconds)).save(Path(result))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])

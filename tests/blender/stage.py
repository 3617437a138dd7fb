"""Within Blender: installs the add-on, builds small scenes and renders them."""

import math
import tempfile
from pathlib import Path

import bpy
from mathutils import Vector

OLD = bpy.app.version < (4, 0, 0)
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
# Cycles with nothing that biases it.
UNBIASED = {
    "use_denoising": False,
    "use_adaptive_sampling": False,
    "sample_clamp_indirect": 0,
    "blur_glossy": 0,
    "light_sampling_threshold": 0,
    "max_bounces": 64,
    "diffuse_bounces": 64,
    "glossy_bounces": 64,
    "transmission_bounces": 64,
    "volume_bounces": 64,
}


def install(archive):
    bpy.ops.preferences.addon_install(filepath=str(archive))
    bpy.ops.preferences.addon_enable(module="sheaf")


def assign(owner, **values):
    for name, value in values.items():
        setattr(owner, name, value)
    return owner


def place(data, at=(0, 0, 0), to=None, **values):
    thing = bpy.data.objects.new(data.name if data else "Empty", data)
    bpy.context.scene.collection.objects.link(thing)
    if to is not None:
        thing.rotation_euler = (
            (Vector(to) - Vector(at)).to_track_quat("-Z", "Y").to_euler()
        )
    return assign(thing, location=at, **values)


def begin(size=(32, 32), eye=(0, -6, 2), to=(0, 0, 0), fov=24):
    """An empty, black scene with a camera."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    scene.camera = place(
        assign(bpy.data.cameras.new("Camera"), angle=math.radians(fov)), eye, to
    )
    scene.world = bpy.data.worlds.new("World")
    graph(scene.world)
    assign(
        scene.render,
        resolution_x=size[0],
        resolution_y=size[1],
        threads_mode="FIXED",
        threads=1,
    )
    assign(
        scene.render.image_settings,
        file_format="OPEN_EXR",
        color_depth="32",
        color_mode="RGBA",
    )
    return scene


class Node:
    """A shader node yet to be made. Inputs are capitalised or numbered, with _ for a space; `out` picks an output."""

    def __init__(self, kind, *inputs, out=0, **values):
        self.kind, self.out, self.values = kind, out, dict(enumerate(inputs)) | values

    def make(self, tree):
        node = tree.nodes.new(f"ShaderNode{self.kind}")
        for name, value in self.values.items():
            if callable(value):
                value(getattr(node, name))
            elif isinstance(name, str) and name[0].islower():
                setattr(node, name, value)
            else:
                feed(
                    tree,
                    node.inputs[
                        name if isinstance(name, int) else name.replace("_", " ")
                    ],
                    value,
                )
        return node.outputs[self.out] if node.outputs else None


def feed(tree, socket, value):
    if isinstance(value, Node):
        tree.links.new(value.make(tree), socket)
    elif socket.type == "RGBA":
        socket.default_value = (
            (*value, 1) if isinstance(value, tuple) else (value, value, value, 1)
        )
    elif value is not None:
        socket.default_value = value


def graph(owner, surface=None, volume=None):
    owner.use_nodes = True
    owner.node_tree.nodes.clear()
    Node(f"Output{type(owner).__name__}", surface, volume).make(owner.node_tree)
    return owner


def material(surface=None, volume=None):
    return graph(bpy.data.materials.new("Material"), surface, volume)


def primitive(kind, surface=None, volume=None, **values):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**values)
    thing = bpy.context.object
    if surface or volume:
        thing.data.materials.append(material(surface, volume))
    return thing


def ball(surface=None, volume=None, **values):
    thing = primitive(
        "uv_sphere", surface, volume, segments=64, ring_count=32, **values
    )
    thing.data.polygons.foreach_set("use_smooth", [True] * len(thing.data.polygons))
    return thing


def floor(surface=None, height=0):
    surface = surface or Node("BsdfDiffuse", Color=0.5)
    return primitive("plane", surface, size=20, location=(0, 0, height))


def lamp(kind, at=(0, 0, 3), to=(0, 0, 0), **values):
    if kind in ("POINT", "SPOT"):
        values = {"shadow_soft_size": 0} | values
    light = assign(bpy.data.lights.new("Light", kind), **values)
    return place(light, at, to, visible_camera=False)


def image(paint, size=(128, 128), floats=False, space=None):
    """paint(u, v) gives red, green, blue and alpha."""
    made = bpy.data.images.new("Image", *size, alpha=True, float_buffer=floats)
    if space:
        made.colorspace_settings.name = space
    places = [
        ((x + 0.5) / size[0], (y + 0.5) / size[1])
        for y in range(size[1])
        for x in range(size[0])
    ]
    made.pixels = [part for place in places for part in paint(*place)]
    return made


def saved(made, name, kind):
    """The same image, as a file that was opened."""
    assign(made, filepath_raw=str(FOLDER / name), file_format=kind).save()
    opened = bpy.data.images.load(str(FOLDER / name))
    opened.colorspace_settings.name = made.colorspace_settings.name
    return opened


class Picture:
    def __init__(self, path):
        opened = bpy.data.images.load(str(path))
        (self.width, self.height), self.pixels = opened.size, opened.pixels[:]
        bpy.data.images.remove(opened)

    def mean(self, channel=None, box=(0, 1, 0, 1)):
        """Within left, right, bottom and top; of the colours, if there is no channel."""
        if channel is None:
            return sum(self.mean(k, box) for k in range(3)) / 3
        columns = range(round(box[0] * self.width), round(box[1] * self.width))
        rows = range(round(box[2] * self.height), round(box[3] * self.height))
        total = sum(
            self.pixels[4 * (y * self.width + x) + channel]
            for y in rows
            for x in columns
        )
        return total / len(rows) / len(columns)


def render(engine="SHEAF", samples=16, seed=0):
    scene = bpy.context.scene
    assign(scene.render, engine=engine, filepath=str(FOLDER / "render.exr"))
    assign(scene.sheaf, passes=samples, seed=seed)
    assign(scene.cycles, samples=samples, seed=seed, **UNBIASED)
    bpy.ops.render.render(write_still=True)
    return Picture(scene.render.filepath)


def report():
    from sheaf.engine import Engine

    return "\n".join(Engine.last_report)

"""Scenes that Cycles converges, by name. Each function builds one."""

import math
from functools import partial

import bpy
from stage import (
    OLD,
    Node,
    assign,
    ball,
    begin,
    floor,
    graph,
    image,
    lamp,
    material,
    place,
    primitive,
    saved,
)

ORANGE, BLUE = (0.8, 0.4, 0.15), (0.2, 0.45, 0.8)
GLOSSY = "BsdfGlossy" if OLD else "BsdfAnisotropic"
CASES = {}


def case(name):
    return lambda build: CASES.setdefault(name, build)


def sky(color=0.3, volume=None):
    graph(bpy.context.scene.world, color and Node("Background", color), volume)


def lit_floor(kind, scale=(1, 1, 1), **values):
    begin(eye=(0, -7, 6), fov=50)
    floor()
    values = {"energy": 3 if kind == "SUN" else 200, "color": (1, 0.7, 0.4)} | values
    lamp(kind, (1, 0.5, 4), (-0.5, 0, 0), **values).scale = scale


SPOT = {"spot_size": 1.2, "spot_blend": 0.4}
for name, kind, values in [
    ("Point light", "POINT", {}),
    ("Point light with a radius", "POINT", {"shadow_soft_size": 0.25}),
    ("Spot light", "SPOT", SPOT),
    ("Spot light with a radius", "SPOT", SPOT | {"shadow_soft_size": 0.25}),
    ("Sun", "SUN", {"angle": 0.2}),
    (
        "Area light, scaled rectangle",
        "AREA",
        {"shape": "RECTANGLE", "size": 1, "size_y": 2, "scale": (3, 0.5, 1)},
    ),
    ("Area light, ellipse", "AREA", {"shape": "ELLIPSE", "size": 3, "size_y": 1}),
    ("Area light with a spread", "AREA", {"size": 1, "spread": 1.2}),
]:
    CASES[name] = partial(lit_floor, kind, **values)


@case("Lights in a mirror")
def mirrored_lamps():
    begin(eye=(0, -6, 3), fov=40)
    floor(Node(GLOSSY, Roughness=0))
    lamp("POINT", (-2, 6, 3), energy=100, shadow_soft_size=0.5)
    lamp("AREA", (2, 6, 3), energy=30, size=2)


def studio(surface=None, volume=None):
    """A ball that fills the picture, before nothing, so that only its own light counts."""
    begin(fov=20).render.film_transparent = True
    sky()
    lamp("AREA", (3, -3, 4), energy=300, size=5)
    return ball(surface, volume)


def principled(**inputs):
    older = {
        "Transmission_Weight": "Transmission",
        "Emission_Color": "Emission",
        "Coat_Weight": "Clearcoat",
    }
    inputs = {
        older.get(name, name) if OLD else name: value for name, value in inputs.items()
    }
    return Node("BsdfPrincipled", **{"Base_Color": ORANGE} | inputs)


DIFFUSE, GLASS = Node("BsdfDiffuse", ORANGE), Node("BsdfGlass", 1, Roughness=0)
for name, surface in {
    "Diffuse": DIFFUSE,
    "Glossy, smooth": Node(GLOSSY, ORANGE, Roughness=0),
    "Glossy, rough": Node(GLOSSY, ORANGE, Roughness=0.4),
    "Glass": GLASS,
    "Glass, tinted": Node("BsdfGlass", (0.9, 0.7, 0.5), Roughness=0),
    "Glass, rough": Node("BsdfGlass", 1, Roughness=0.3, distribution="GGX"),
    "Glass, rough with many bounces": Node(
        "BsdfGlass", 1, Roughness=0.3, distribution="MULTI_GGX"
    ),
    "Emission": Node("Emission", ORANGE, 2),
    "Principled": principled(),
    "Principled, polished": principled(Roughness=0.15),
    "Principled, matte": principled(Roughness=0.9),
    "Principled, metal": principled(Metallic=1, Roughness=0.3),
    "Principled, glass": principled(
        Base_Color=(0.9, 0.7, 0.5), Transmission_Weight=1, Roughness=0
    ),
    "Principled, coat": principled(Coat_Weight=1),
    "Principled, emission": principled(Emission_Color=BLUE, Emission_Strength=0.5),
    "Principled, alpha": principled(Alpha=0.5),
    "Mix of Diffuse and Glossy": Node(
        "MixShader", 0.3, DIFFUSE, Node(GLOSSY, BLUE, Roughness=0.2)
    ),
    "Sum of Diffuse and Translucent": Node(
        "AddShader",
        Node("BsdfDiffuse", (0.3, 0.5, 0.1)),
        Node("BsdfTranslucent", (0.2, 0.3, 0.05)),
    ),
    "Sum of Diffuse and Emission": Node(
        "AddShader", DIFFUSE, Node("Emission", Node("Blackbody", 4000), 0.2)
    ),
}.items():
    CASES[name] = partial(studio, surface)

SCATTER = Node("VolumeScatter", BLUE, 1, 0.3)
for name, surface, volume in [
    ("Volume Scatter", None, SCATTER),
    ("Volume Absorption in glass", GLASS, Node("VolumeAbsorption", ORANGE, 1)),
    (
        "Principled Volume",
        None,
        Node("VolumePrincipled", ORANGE, Density=1.5, Absorption_Color=BLUE),
    ),
    (
        "Principled Volume, glowing",
        None,
        Node("VolumePrincipled", Emission_Strength=0.5, Emission_Color=ORANGE),
    ),
    (
        "Sum of volumes",
        None,
        Node("AddShader", SCATTER, Node("VolumeAbsorption", 0.5, 1)),
    ),
]:
    CASES[name] = partial(studio, surface, volume)


def blotches(u, v):
    return u, v * v, 0.8 * (u < 0.3) + 0.1, 1


def texture(made, **values):
    return Node("TexImage", image=made, **values)


def mapping(source="UV", **values):
    return Node("Mapping", Node("TexCoord", out=source), **values)


def painted(make):
    """A square under a low sun."""
    begin(eye=(0, -0.5, 5), fov=22)
    lamp("SUN", (2, 1, 2), energy=3)
    primitive("plane", make())


@case("Image, from a file")
def image_file():
    moved = mapping(Location=(0.2, 0.1, 0), Scale=(1.5, 0.7, 1))
    painted(
        lambda: Node(
            "BsdfDiffuse", texture(saved(image(blotches), "a.png", "PNG"), Vector=moved)
        )
    )


@case("Image, packed and rotated")
def image_packed():
    def make():
        packed = saved(image(blotches), "b.jpg", "JPEG")
        packed.pack()
        packed.filepath_raw = "//gone.jpg"
        return Node(
            "BsdfDiffuse",
            texture(packed, Vector=mapping("Generated", Rotation=(0, 0, 0.6))),
        )

    painted(make)


@case("Image, generated, through a ramp")
def image_ramp():
    def stops(ramp):
        ramp.elements[0].position, ramp.elements[1].color = 0.2, (*BLUE, 1)
        ramp.elements.new(0.5).color = (*ORANGE, 1)

    def make():
        grey = texture(image(lambda u, v: (u, u, u, 1)))
        ramp = Node("ValToRGB", grey, color_ramp=stops)
        return Node(
            "BsdfDiffuse",
            Node("MixRGB", 0.3, ramp, texture(image(blotches, floats=True))),
        )

    painted(make)


@case("Image as alpha")
def image_alpha():
    def make():
        holes = texture(image(lambda u, v: (1, 1, 1, u * v)), out="Alpha")
        return Node("MixShader", holes, Node("BsdfTransparent"), DIFFUSE)

    painted(make)


@case("Normal map")
def normal_map():
    def make():
        def lean(u, v):
            x, y = 0.6 * (u - 0.5), 0.6 * (v - 0.5)
            return (x + 1) / 2, (y + 1) / 2, (math.sqrt(1 - x * x - y * y) + 1) / 2, 1

        leans = texture(image(lean, space="Non-Color"), extension="EXTEND")
        return Node("BsdfDiffuse", Normal=Node("NormalMap", Color=leans))

    painted(make)


@case("Bump map")
def bump_map():
    def make():
        def hill(u, v):
            return (math.sin(math.pi * u) * math.sin(math.pi * v),) * 3 + (1,)

        heights = texture(image(hill, (32, 32), floats=True), extension="EXTEND")
        return Node("BsdfDiffuse", Normal=Node("Bump", Height=heights, Distance=0.15))

    painted(make)


@case("World colour")
def world_color():
    begin(fov=30)
    sky(BLUE)
    ball()


@case("World HDRI, rotated")
def world_image():
    begin(fov=60)
    panorama = image(
        lambda u, v: (3 * u, v, 4 * (0.4 < u < 0.6) * v, 1), (256, 128), floats=True
    )
    turned = mapping("Generated", Rotation=(0.3, 0, 1))
    sky(Node("TexEnvironment", turned, image=saved(panorama, "sky.exr", "OPEN_EXR")))
    ball(DIFFUSE, radius=2)


@case("World volume")
def world_volume():
    lit_floor("SPOT", **SPOT)
    sky(None, Node("VolumePrincipled", 0.7, Density=0.08))


@case("Fog cube around everything, under a sun")
def fog_cube():
    lit_floor("SUN")
    sky()
    primitive("cube", None, Node("VolumeScatter", 1, 0.04), size=24)


@case("Water with a volume, in a basin")
def water():
    begin(eye=(0, -4, 5), fov=30)
    sky(1)
    floor(height=-0.9)
    murk = Node("VolumePrincipled", BLUE, Density=0.5)
    primitive("cube", Node("BsdfGlass", 1, Roughness=0, IOR=1.33), murk)


@case("Glass in a fog cube, seen from outside")
def glass_in_fog_cube():
    begin(eye=(0, -12, 2), fov=30)
    sky(1)
    ball(GLASS, radius=0.7)
    primitive("cube", None, Node("VolumePrincipled", BLUE, Density=0.15), size=5)


@case("World that the camera sees in another colour")
def two_skies():
    begin(fov=30)
    skies = Node("Background", 1), Node("Background", BLUE)
    graph(bpy.context.scene.world, Node("MixShader", Node("LightPath"), *skies))
    ball(DIFFUSE)


@case("Lamps in view, one of them a hidden mesh")
def lamps_in_view():
    begin(eye=(0, -7, 6), fov=50)
    floor()
    primitive(
        "plane", Node("Emission", ORANGE, 2), location=(-1, 0, 1)
    ).visible_camera = False
    lamp("AREA", (1.5, 0, 1), (0, -7, 6), energy=3, size=1).visible_camera = True
    lamp("POINT", (-1, -3, 2), energy=3, shadow_soft_size=0.3).visible_camera = True


@case("Node group, reroute and muted node")
def grouped():
    thing = studio(DIFFUSE)
    group = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    for side, kind in ("INPUT", "NodeSocketColor"), ("OUTPUT", "NodeSocketShader"):
        if OLD:
            getattr(group, f"{side.lower()}s").new(kind, "Socket")
        else:
            group.interface.new_socket("Socket", in_out=side, socket_type=kind)
    kinds = "NodeGroupInput NodeReroute ShaderNodeGamma ShaderNodeBsdfDiffuse NodeGroupOutput"
    chain = [group.nodes.new(kind) for kind in kinds.split()]
    chain[2].inputs[1].default_value, chain[2].mute = 3, True
    for first, second in zip(chain, chain[1:]):
        group.links.new(first.outputs[0], second.inputs[0])
    tree = thing.active_material.node_tree
    node = assign(tree.nodes.new("ShaderNodeGroup"), node_tree=group)
    node.inputs[0].default_value = (*BLUE, 1)
    tree.links.new(node.outputs[0], tree.get_output_node("ALL").inputs[0])


@case("Exact ball")
def exact_ball():
    studio(GLASS).sheaf.exact_ball = True


def crowd():
    """A mesh of two materials with a modifier, as a mirrored copy and as instances; and some text."""
    begin((48, 32), eye=(1, -9, 3), fov=40)
    sky(1)
    box = primitive("cube", DIFFUSE, size=1, location=(-1.5, 0, 1))
    box.data.materials.append(material(Node("BsdfDiffuse", BLUE)))
    box.data.polygons[3].material_index = 1
    box.modifiers.new("Bevel", "BEVEL").width = 0.2
    place(box.data, (1.5, 0, 1), scale=(-1, 1.5, 1))
    carrier = assign(
        primitive("plane", size=3, location=(0, 0, -1)),
        instance_type="VERTS",
        show_instancer_for_render=False,
    )
    primitive("cone", DIFFUSE, radius1=0.5, depth=1).parent = carrier
    words = assign(bpy.data.curves.new("Text", "FONT"), body="I", size=3, offset=0.05)
    place(words, (-0.4, 0, 0), rotation_euler=(1.5, 0, 0)).data.materials.append(
        box.data.materials[1]
    )
    bpy.context.scene.render.film_transparent = True
    return bpy.context.scene


CASES["Modifiers, instances and text"] = crowd


@case("Camera with shift and a vertical sensor")
def shifted():
    scene = crowd()
    assign(scene.camera.data, sensor_fit="VERTICAL", shift_x=0.15, shift_y=-0.1)
    scene.render.pixel_aspect_y = 1.2


@case("Camera, orthographic")
def orthographic():
    assign(crowd().camera.data, type="ORTHO", ortho_scale=6, shift_x=0.1)


@case("Camera with depth of field")
def blurred():
    assign(
        crowd().camera.data.dof,
        use_dof=True,
        aperture_fstop=0.05,
        aperture_ratio=2,
        focus_object=place(None, (0, -4, 0)),
    )


@case("Render region")
def region():
    assign(
        crowd().render,
        use_border=True,
        use_crop_to_border=True,
        border_min_x=0.21,
        border_max_x=0.8,
        border_min_y=0.1,
        border_max_y=0.77,
    )


@case("The default scene")
def default_scene():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    output = assign(
        bpy.context.scene.render,
        resolution_x=48,
        resolution_y=32,
        film_transparent=True,
        threads_mode="FIXED",
        threads=1,
    )
    assign(output.image_settings, file_format="OPEN_EXR", color_depth="32")

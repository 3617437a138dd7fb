"""A native scene as a scene of Blender 3.4, for Cycles or for sheaf's add-on."""

import math
from typing import Any

import numpy as np
from harness import Array, Node, Refused
from inputs.meshes import Mesh, affine, unit
from inputs.native import Scene, Sphere, aimed, rgb, step_matrix
from peers.shaders import Graph, bpy, load_image

# Into the axes of Blender's sky.
TURN = affine([0, -1, 0], [0, 0, 1], [-1, 0, 0], [0, 0, 0])


def place(data: Any, frame: Array) -> Any:
    thing = bpy.data.objects.new("thing", data)
    thing.matrix_world = (TURN @ frame).T.tolist()
    bpy.context.scene.collection.objects.link(thing)
    return thing


def tessellate(sphere: Sphere) -> Mesh:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5)
    ball = bpy.context.object
    normals = unit(np.array([vertex.co for vertex in ball.data.vertices]))
    faces = np.array([face.vertices for face in ball.data.polygons])
    bpy.data.objects.remove(ball)
    return Mesh(sphere.centre + sphere.radius * normals, faces, normals)


def add_mesh(geometry: Mesh | Sphere, material: Any) -> Any:
    """Blender smooths the faces that share a vertex, which is close to the scenes' normals."""
    mesh = tessellate(geometry) if isinstance(geometry, Sphere) else geometry
    data = bpy.data.meshes.new("mesh")
    data.from_pydata(mesh.positions.tolist(), [], mesh.faces.tolist())
    smooth = mesh.normals is not None and len(mesh.faces) > 12
    data.polygons.foreach_set("use_smooth", [smooth] * len(mesh.faces))
    if mesh.uvs is not None:
        data.uv_layers.new().data.foreach_set("uv", mesh.uvs[mesh.faces].ravel())
    data.materials.append(material)
    return place(data, np.eye(4))


def add_lamp(kind: str, frame: Array, watts: Array, **settings: Any) -> None:
    """It shines along the frame's z."""
    lamp = bpy.data.lights.new("lamp", kind)
    for name, value in (
        settings | {"energy": watts.max(), "color": watts / watts.max()}
    ).items():
        setattr(lamp, name, value)
    place(lamp, frame @ np.diag([1, -1, -1, 1]))


def add_lamp_for(geometry: Mesh | Sphere, radiance: Array) -> None:
    if isinstance(geometry, Sphere):
        watts = (2 * math.pi * geometry.radius) ** 2 * radiance
        add_lamp(
            "POINT",
            step_matrix({"translate": geometry.centre}),
            watts,
            shadow_soft_size=geometry.radius,
        )
    elif (frame := geometry.rectangle()) is not None:
        u, v, normal, centre = frame[:3].T
        width, height = 2 * np.linalg.norm([u, v], axis=1)
        watts = 4 * width * height * radiance
        add_lamp(
            "AREA",
            affine(unit(u), unit(v), normal, centre),
            watts,
            shape="RECTANGLE",
            size=width,
            size_y=height,
        )
    else:
        raise Refused("only spheres and rectangles become its lamps")


def add_light(light: Node) -> None:
    kind = light["type"]
    frame = aimed(light.get("position", [0, 0, 0]), light.get("direction", [0, 0, 1]))
    if kind == "point":
        add_lamp(
            "POINT", frame, 4 * math.pi * rgb(light["intensity"]), shadow_soft_size=0
        )
    elif kind == "spot":
        inner, outer = np.cos(
            np.radians([max(light["angle"] - light["blend"], 0), light["angle"]])
        )
        cone = {
            "spot_size": math.radians(2 * light["angle"]),
            "spot_blend": (inner - outer) / (1 - outer),
        }
        add_lamp(
            "SPOT",
            frame,
            4 * math.pi * rgb(light["intensity"]),
            shadow_soft_size=0,
            **cone,
        )
    elif kind == "directional":
        add_lamp(
            "SUN", frame, rgb(light["irradiance"]), angle=math.radians(light["angle"])
        )
    elif kind == "rectangle" and light["width"] == light["height"]:
        add_lamp(
            "AREA",
            frame,
            4 * light["width"] ** 2 * rgb(light["radiance"]),
            size=light["width"],
        )
    elif kind == "disc":
        watts = 4 * math.pi * light["radius"] ** 2 * rgb(light["radiance"])
        add_lamp("AREA", frame, watts, shape="DISK", size=2 * light["radius"])
    else:
        raise Refused(f"its converter lacks the light {kind}")


def add_shape(scene: Scene, shape: Node, for_cycles: bool) -> None:
    material, geometry = bpy.data.materials.new("material"), scene.geometry(shape)
    graph, thing = Graph(material, scene.folder), add_mesh(geometry, material)
    if "light" not in shape:
        outputs = {"Surface": graph.surface(scene.material(shape))}
    elif shape["light"]["type"] == "area":
        outputs = {
            "Surface": graph.node(
                "Emission", {"Color": graph.texture(shape["light"]["radiance"])}
            )
        }
    else:
        raise Refused(f"its converter lacks the light {shape['light']['type']}")
    inside, outside = scene.sides(shape)
    if inside and inside != outside:
        outputs["Volume"] = graph.volume(scene.fog(inside))
        material.cycles.homogeneous_volume = True
        if inside == scene.medium_at(
            scene.tree["camera"]
        ):  # Cycles asks only if the eye is in the shape's box
            thing.data.vertices.add(2)
            for vertex, reach in zip(thing.data.vertices[-2:], (-1, 1)):
                vertex.co = scene.camera()[0][:3, 3] + reach
    graph.node("OutputMaterial", outputs)
    if not for_cycles:
        thing.sheaf.exact_ball = isinstance(geometry, Sphere)
    elif (
        "light" in shape
    ):  # Cycles samples its own lamps better, but its camera sees only the mesh
        material.cycles.sample_as_light = False
        for ray in "diffuse", "glossy", "transmission", "volume_scatter", "shadow":
            setattr(thing, f"visible_{ray}", False)
        add_lamp_for(geometry, rgb(shape["light"]["radiance"]))


def add_world(scene: Scene) -> None:
    """The camera's fog fills the world, glass included, unless a shape bounds it."""
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    graph, outputs = Graph(world, scene.folder), {}
    for light in scene.tree["lights"]:
        if light["type"] != "environment":
            add_light(light)
            continue
        colour = graph.texture(light["radiance"])
        if "file" in light:
            colour = graph.node(
                "TexEnvironment", {}, image=load_image(scene.folder / light["file"])
            )
        outputs["Surface"] = graph.node(
            "Background", {"Color": colour, "Strength": light["intensity"]}
        )
    fog, sides = (
        scene.medium_at(scene.tree["camera"]),
        map(scene.sides, scene.tree["shapes"]),
    )
    if fog and not any(inside == fog != outside for inside, outside in sides):
        outputs["Volume"] = graph.volume(scene.fog(fog))
        world.cycles.homogeneous_volume = True
        world.cycles.volume_sampling = "MULTIPLE_IMPORTANCE"
    graph.node("OutputWorld", outputs)


def build(scene: Scene, for_cycles: bool) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL" if scene.height <= scene.width else "HORIZONTAL"
    lens.angle, lens.clip_start, lens.clip_end = math.radians(scene.fov), 1e-3, 1e6
    bpy.context.scene.camera = place(lens, scene.camera()[0])
    output = bpy.context.scene.render
    output.resolution_x, output.resolution_y = scene.width, scene.height
    for shape in scene.tree["shapes"]:
        add_shape(scene, shape, for_cycles)
    add_world(scene)

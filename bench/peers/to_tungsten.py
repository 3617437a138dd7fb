"""A native scene as one of Tungsten's, and the integrators worth trying on it."""

import math
from pathlib import Path

import numpy as np
from harness import Array, Node, Refused
from inputs.meshes import Mesh, affine, around, grid_faces
from inputs.native import Scene, Sphere, aimed, rgb

BLACK = {"type": "lambert", "albedo": 0}
SHADE_SIDES = 128
# In fog: the radius in pixels, and the vertices of light paths in an iteration. Planes were ten times as costly.
KERNELS = [
    ("beams", 4, 5000),
    ("beams", 12, 4000),
    ("beams", 24, 2000),
    ("points", 12, 20_000),
]


def placed(kind: str, frame: Array) -> Node:
    return {"type": kind, "transform": frame.ravel().tolist()}


def colour(value: object) -> list[float]:
    if isinstance(value, dict):
        raise Refused("its converter lacks textures")
    return list(rgb(value).tolist())


def bsdf(material: Node) -> Node:
    kind, alpha = material["type"], material.get("alpha", 0)
    facets = (
        {"type": f"rough_{kind}", "distribution": "ggx", "roughness": alpha}
        if alpha
        else {"type": kind}
    )
    if kind == "diffuse":
        return {"type": "lambert", "albedo": colour(material["reflectance"])}
    if kind == "conductor":
        return facets | {"eta": colour(material["eta"]), "k": colour(material["k"])}
    if kind == "dielectric":
        return facets | {"ior": material["eta"]}
    if kind == "interface":
        return {"type": "forward"}
    raise Refused(f"its converter lacks the material {kind}")


def mesh_primitive(mesh: Mesh, file: Path) -> Node:
    vertices = np.zeros(
        (len(mesh.positions), 8), "<f4"
    )  # with a normal and coordinates
    vertices[:, :3], vertices[:, 3:6] = (
        mesh.positions,
        0 if mesh.normals is None else mesh.normals,
    )
    faces = np.pad(mesh.faces, ((0, 0), (0, 1))).astype("<u4")  # with a material
    file.write_bytes(
        b"".join(
            len(rows).to_bytes(8, "little") + rows.tobytes()
            for rows in (vertices, faces)
        )
    )
    return {"type": "mesh", "file": file.name, "smooth": mesh.normals is not None}


def media(inside: str | None, outside: str | None) -> Node:
    return {
        side: name
        for side, name in [("int_medium", inside), ("ext_medium", outside)]
        if name
    }


def shape_primitive(scene: Scene, shape: Node, file: Path) -> Node:
    parts, (inside, outside) = {"bsdf": bsdf(scene.material(shape))}, scene.sides(shape)
    light = {"emission": colour(shape["light"]["radiance"])} if "light" in shape else {}
    keys = (
        parts | light | (media(inside, outside) if light or inside != outside else {})
    )
    geometry = scene.geometry(shape)
    if isinstance(geometry, Sphere):
        x, y, z = geometry.radius * np.eye(3)
        return placed("sphere", affine(x, y, z, geometry.centre)) | keys
    if (frame := geometry.rectangle()) is not None:
        u, v, normal, centre = frame[:3].T
        return placed("quad", affine(2 * v, normal, 2 * u, centre)) | keys
    return mesh_primitive(geometry, file) | keys


def shade(light: Node, size: float) -> Mesh:
    """Tungsten has no spot, so a point light gets a small black can, with a hole in its lid."""
    hole = math.tan(math.radians(light["angle"] - light["blend"] / 2))
    u, ring = np.meshgrid(np.arange(SHADE_SIDES + 1) / SHADE_SIDES, np.arange(4))
    radius, height = (
        size
        * np.array([[0, 1 + hole, 1 + hole, hole], [-1, -1, 1, 1]])[:, ring.ravel()]
    )
    axes = aimed(light["position"], light["direction"])[:3, [1, 2, 0]]
    return Mesh(
        light["position"] + around(u.ravel(), radius, height) @ axes.T,
        grid_faces(SHADE_SIDES, 3),
    )


def light_primitives(scene: Scene, light: Node, file: Path) -> list[Node]:
    kind = light["type"]
    if kind == "environment" and "file" not in light:
        return [
            {
                "type": "infinite_sphere",
                "emission": colour(rgb(light["radiance"]) * light["intensity"]),
            }
        ]
    if kind not in ("point", "spot") or light.get("angle", 0) >= 90:
        raise Refused(f"its converter lacks this {kind} light")
    fog = scene.medium_at(light)
    point = {
        "type": "point",
        "transform": {"position": light["position"]},
        "emission": colour(light["intensity"]),
    }
    cans = (
        [mesh_primitive(shade(light, scene.footprint()), file) | {"bsdf": BLACK}]
        if kind == "spot"
        else []
    )
    return [point | media(fog, fog), *cans]


def medium(name: str, fog: Node) -> Node:
    phase = (
        {"type": "henyey_greenstein", "g": fog["g"]}
        if fog["g"]
        else {"type": "isotropic"}
    )
    amounts = {key: colour(fog[key]) for key in ("sigma_a", "sigma_s")}
    return {"type": "homogeneous", "name": name, "phase_function": phase, **amounts}


def camera(scene: Scene) -> Node:
    across = (
        math.tan(math.radians(scene.fov / 2))
        * scene.width
        / min(scene.width, scene.height)
    )
    fog = scene.medium_at(scene.tree["camera"])
    return placed("pinhole", scene.camera()[0] @ np.diag([-1, 1, -1, 1])) | {
        "fov": math.degrees(2 * math.atan(across)),
        "resolution": [scene.width, scene.height],
        "reconstruction_filter": "box",
        "tonemap": "linear",
        **({"medium": fog} if fog else {}),
    }


def convert(scene: Scene) -> Node:
    """Writes the meshes into the scene's folder."""
    scene.check()
    shapes, lights = enumerate(scene.tree["shapes"]), enumerate(scene.tree["lights"])
    primitives = [
        shape_primitive(scene, shape, scene.folder / f"shape-{k}.wo3")
        for k, shape in shapes
    ]
    for k, light in lights:
        primitives += light_primitives(scene, light, scene.folder / f"shade-{k}.wo3")
    fogs = [medium(name, scene.fog(name)) for name in scene.tree["media"]]
    return {"media": fogs, "primitives": primitives, "camera": camera(scene)}


def settings(scene: Scene, integrator: Node, samples: int) -> Node:
    """A photon map traces new photons at each step."""
    step = 1 if "photon_count" in integrator else samples
    return {
        "integrator": integrator | {"max_bounces": min(scene.depth, 64) + 1},
        "renderer": {
            "spp": samples,
            "spp_step": step,
            "adaptive_sampling": False,
            "output_file": "",
        },
    }


def photon_map(scene: Scene, photons: float, radius: float) -> Node:
    """So many photons for each pixel, gathered within so many pixels."""
    count, reach = (
        round(photons * scene.width * scene.height),
        radius * scene.footprint(),
    )
    return {
        "type": "progressive_photon_map",
        "photon_count": count,
        "gather_radius": reach,
    }


def integrators(scene: Scene) -> dict[str, Node]:
    choices: dict[str, Node] = {
        "path": {"type": "path_tracer"},
        "bdpt": {"type": "bidirectional_path_tracer"},
    }
    if not scene.tree["media"]:
        return choices | (
            {"photons": photon_map(scene, 1, 6)} if scene.has("dielectric") else {}
        )
    choices["light tracer"] = {"type": "light_tracer"}
    surfaces = photon_map(scene, 0.25, 20)
    for kind, radius, count in KERNELS:
        choices[f"{kind}, {radius} px"] = surfaces | {
            "volume_photon_type": kind,
            "volume_photon_count": count,
            "volume_gather_radius": radius * scene.footprint(),
            "fixed_volume_radius": True,
            "use_frustum_grid": kind == "beams"
            and bool(scene.medium_at(scene.tree["camera"])),
        }
    return choices

"""A native scene as plain arrays, for the converters to other renderers. It shares no code with sheaf."""

import base64
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array, Node, Refused
from inputs.meshes import Mesh, affine, unit
from inputs.ply import read_ply

PACKINGS = "uint32:", "float32:", "float64:"
PANE: Node = {"position": [0, 0, 0], "direction": [0, -1, 0], "radiance": 1}
DEFAULTS: dict[str, Node] = {
    "diffuse": {"reflectance": 0.5},
    "dielectric": {"eta": 1.5},
    "conductor": {"eta": [0.2004, 0.924, 1.1022], "k": [3.9129, 2.4528, 2.1421]},
    "openpbr": {"base_color": 0.8, "specular_roughness": 0.3},
    "homogeneous": {"sigma_s": 0.1, "sigma_a": 0, "g": 0},
    "area": {"radiance": 1},
    "environment": {"radiance": 1, "intensity": 1},
    "directional": {"direction": [0, -1, 0], "irradiance": 1, "angle": 0.53},
    "rectangle": PANE | {"width": 1, "height": 1},
    "disc": PANE | {"radius": 0.5},
    "translucent": {"reflectance": 0.25, "transmittance": 0.25},
    "point": {"position": [0, 0, 0], "intensity": 1},
    "spot": {
        "position": [0, 0, 0],
        "intensity": 1,
        "direction": [0, 0, 1],
        "angle": 30,
        "blend": 5,
    },
}


def write_scene(file: Path, tree: Node) -> Path:
    file.write_text(json.dumps({"version": 1} | tree), "utf-8")
    return file


def packed(values: Any, kind: str) -> str:
    return f"{kind}:{base64.b64encode(np.asarray(values, kind).tobytes()).decode()}"


def completed(node: Node) -> Node:
    """With its packed lists as arrays, and with the defaults of its type."""
    for key, value in node.items():
        if isinstance(value, str) and value.startswith(PACKINGS):
            kind, text = value.split(":")
            node[key] = np.frombuffer(base64.b64decode(text), kind)
    return DEFAULTS.get(str(node.get("type")), {}) | node


def aimed(origin: Any, direction: Any) -> Array:
    """A rigid matrix whose z is the direction."""
    z = unit(direction)
    x = unit(np.cross(np.eye(3)[np.argmin(abs(z))], z))
    return affine(x, np.cross(z, x), z, origin)


def rgb(value: Any) -> Array:
    return np.full(3, value, float)


def step_matrix(step: Node) -> Array:
    ((kind, value),) = step.items()
    result = np.eye(4)
    if kind == "translate":
        result[:3, 3] = value
    elif kind == "scale":
        result[:3, :3] *= value
    elif kind == "rotate":
        angle, turn = math.radians(value[0]), np.cross(np.eye(3), unit(value[1:]))
        result[:3, :3] += math.sin(angle) * turn + (1 - math.cos(angle)) * turn @ turn
    else:
        result = np.reshape(value, (4, 4))
    return result


def transform_of(node: Node) -> Array:
    steps = node.get("transform", [])
    if steps and not isinstance(steps[0], dict):
        steps = [{"matrix": steps}]
    result = np.eye(4)
    for step in steps:
        result = step_matrix(step) @ result
    return result


@dataclass(frozen=True)
class Sphere:
    centre: Array
    radius: float


def listed_mesh(node: Node) -> Mesh:
    if node["type"] == "quad":
        uvs = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
        corners = node["corner"] + uvs @ [node["u"], node["v"]]
        return Mesh(corners, np.array([[0, 1, 2], [0, 2, 3]], np.int32), None, uvs)
    return Mesh(
        np.reshape(node["positions"], (-1, 3)),
        np.reshape(node["indices"], (-1, 3)).astype(np.int32),
        np.reshape(node["normals"], (-1, 3)) if "normals" in node else None,
        np.reshape(node["uvs"], (-1, 2)) if "uvs" in node else None,
    )


class Scene:
    def __init__(self, file: Path) -> None:
        self.folder = file.parent
        tree = json.loads(file.read_text("utf-8"), object_hook=completed)
        self.tree: Node = {"lights": [], "shapes": [], "media": {}, "render": {}} | tree
        self.width: int = self.tree.get("film", {}).get("width", 1280)
        self.height: int = self.tree.get("film", {}).get("height", 720)
        self.depth: int = self.tree["render"].get("max_depth", 1024)
        self.fov: float = self.tree["camera"].get("fov", 45)

    def camera(self) -> tuple[Array, bool]:
        """A rigid matrix whose columns are right, up, backward and the eye; and whether its image
        must be mirrored."""
        camera = self.tree["camera"]
        if "transform" in camera:
            right, up, forward, eye = transform_of(camera)[:3].T
        else:
            eye = np.array(camera["from"])
            forward = unit(camera["to"] - eye)
            right = unit(np.cross(forward, camera.get("up", [0, 1, 0])))
            up = np.cross(right, forward)
        proper = np.cross(forward, up)
        return affine(proper, up, -forward, eye), bool(proper @ right < 0)

    def upright(self, image: Array) -> Array:
        """An image that was taken with the matrix of `camera`, as the scene's own camera sees it."""
        return image[:, ::-1] if self.camera()[1] else image

    def footprint(self) -> float:
        """Roughly, the width of a pixel at the distance of the shapes."""
        shapes = [self.geometry(shape) for shape in self.tree["shapes"]]
        centres = [
            each.centre if isinstance(each, Sphere) else each.positions.mean(0)
            for each in shapes
        ]
        distance = np.median(np.linalg.norm(centres - self.camera()[0][:3, 3], axis=1))
        return float(
            2
            * distance
            * math.tan(math.radians(self.fov / 2))
            / min(self.width, self.height)
        )

    def has(self, *materials: str) -> bool:
        return any(
            self.material(shape)["type"] in materials for shape in self.tree["shapes"]
        )

    def medium_at(self, node: Node) -> str | None:
        """Of the camera or a light."""
        name: str | None = node.get("medium", self.tree.get("medium"))
        return name

    def sides(self, shape: Node) -> tuple[str | None, str | None]:
        """The media inside and outside. Solids that nest without naming their outside are not found."""
        outside = shape.get("outside", self.tree.get("medium"))
        hollow = "outside" in shape or self.material(shape)["type"] == "dielectric"
        return shape.get("inside", None if hollow else outside), outside

    def fog(self, name: str) -> Node:
        medium: Node = self.tree["media"][name]
        if medium["type"] != "homogeneous":
            raise Refused(f"no converter takes the medium {medium['type']}")
        return medium

    def check(self) -> None:
        """Refuses what every converter would silently get wrong."""
        lights = [
            *self.tree["lights"],
            *(shape.get("light", {}) for shape in self.tree["shapes"]),
        ]
        strange = {"lens", "window", "size"} & set(self.tree["camera"])
        strange |= {"transform", "two_sided", "equal_area"} & {
            key for light in lights for key in light
        }
        strange |= {"opacity", "displacement"} & {
            key for shape in self.tree["shapes"] for key in shape | self.material(shape)
        }
        if strange:
            raise Refused(f"no converter takes {', '.join(sorted(strange))}")

    def material(self, shape: Node) -> Node:
        material = shape.get("material", completed({"type": "diffuse"}))
        return dict(
            self.tree["materials"][material] if isinstance(material, str) else material
        )

    def geometry(self, shape: Node) -> Sphere | Mesh:
        """In the world."""
        matrix = transform_of(shape)
        linear, shift = matrix[:3, :3], matrix[:3, 3]
        scale = np.cbrt(np.linalg.det(linear))
        similar = np.allclose(linear @ linear.T, scale**2 * np.eye(3))
        if (
            shape.get("flip")
            or scale < 0
            or (shape["type"] == "sphere" and not similar)
        ):
            raise Refused("no converter takes a flipped shape or a stretched sphere")
        if shape["type"] not in ("sphere", "quad", "mesh", "ply"):
            raise Refused(f"no converter takes the shape {shape['type']}")
        if shape["type"] == "sphere":
            centre = linear @ shape.get("center", [0, 0, 0]) + shift
            return Sphere(centre, scale * shape.get("radius", 1))
        ply = shape["type"] == "ply"
        mesh = read_ply(self.folder / shape["file"]) if ply else listed_mesh(shape)
        turn = np.linalg.inv(linear)
        normals = None if mesh.normals is None else unit(mesh.normals @ turn)
        return Mesh(mesh.positions @ linear.T + shift, mesh.faces, normals, mesh.uvs)

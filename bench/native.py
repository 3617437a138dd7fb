"""A native scene as plain arrays, for the converters to other renderers. It shares no code with sheaf."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array
from numpy.typing import NDArray

Node = dict[str, Any]
PLY_VERTEX = "x y z nx ny nz u v".split()
PLY_FACE = np.dtype([("count", "u1"), ("corners", "<i4", 3)])


def unit(vectors: Any) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def rgb(value: Any) -> Array:
    return np.full(3, value, float)


def affine(x: Any, y: Any, z: Any, origin: Any) -> Array:
    return np.vstack([np.column_stack([x, y, z, origin]), [0, 0, 0, 1]])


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


@dataclass(frozen=True)
class Mesh:
    positions: Array
    faces: NDArray[np.int32]
    normals: Array | None = None
    uvs: Array | None = None

    def rectangle(self) -> Array | None:
        """If it is one: the matrix that takes [-1, 1]^2 to it, and z to its outside."""
        if len(self.positions) != 4 or len(self.faces) != 2:
            return None
        a, b, c, d = self.positions
        u, v = (b - a) / 2, (d - a) / 2
        if not np.allclose(a + c, b + d, atol=1e-5) or abs(unit(u) @ unit(v)) > 1e-5:
            return None
        p, q, r = self.positions[self.faces[0]]
        outside = np.cross(q - p, r - p) if self.normals is None else self.normals[0]
        if np.cross(u, v) @ outside < 0:
            u, v = v, u
        return affine(u, v, unit(np.cross(u, v)), (a + c) / 2)


def write_ply(path: Path, mesh: Mesh) -> None:
    assert mesh.normals is not None and mesh.uvs is not None
    head = ["ply", "format binary_little_endian 1.0"]
    head += [f"element vertex {len(mesh.positions)}"]
    head += [f"property float {name}" for name in PLY_VERTEX]
    head += [f"element face {len(mesh.faces)}"]
    head += ["property list uchar int vertex_indices", "end_header\n"]
    vertices = np.hstack([mesh.positions, mesh.normals, mesh.uvs]).astype("<f4")
    faces = np.empty(len(mesh.faces), PLY_FACE)
    faces["count"], faces["corners"] = 3, mesh.faces
    path.write_bytes("\n".join(head).encode() + vertices.tobytes() + faces.tobytes())


def read_ply(path: Path) -> Mesh:
    """Only what write_ply writes."""
    head, data = path.read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in head.decode().splitlines()]
    if [line[2] for line in lines if line[:2] == ["property", "float"]] != PLY_VERTEX:
        raise ValueError(f"{path}: the converters need the floats {PLY_VERTEX}")
    count = next(int(line[2]) for line in lines if line[:2] == ["element", "vertex"])
    vertices = np.frombuffer(data, "<f4", count * 8).reshape(-1, 8).astype(float)
    faces = np.frombuffer(data, PLY_FACE, offset=count * 32)["corners"]
    return Mesh(vertices[:, :3], faces, vertices[:, 3:6], vertices[:, 6:])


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
        self.tree: Node = {"lights": []} | json.loads(file.read_text("utf-8"))
        self.width: int = self.tree["film"]["width"]
        self.height: int = self.tree["film"]["height"]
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

    def sky_file(self, light: Node) -> Path:
        if set(light) != {"type", "file"}:
            raise ValueError(
                "the converters take no light but a plain image of the sky"
            )
        return self.folder / str(light["file"])

    def material(self, shape: Node) -> Node:
        material = shape.get("material", {"type": "diffuse"})
        return dict(
            self.tree["materials"][material] if isinstance(material, str) else material
        )

    def geometry(self, shape: Node) -> Sphere | Mesh:
        """In the world."""
        matrix = transform_of(shape)
        linear, shift = matrix[:3, :3], matrix[:3, 3]
        scale = np.cbrt(np.linalg.det(linear))
        similar = np.allclose(linear @ linear.T, scale**2 * np.eye(3))
        if shape.get("flip") or scale < 0 or not similar:
            raise ValueError("the converters take no flipped or stretched shape")
        if shape["type"] == "sphere":
            centre = linear @ shape.get("center", [0, 0, 0]) + shift
            return Sphere(centre, scale * shape.get("radius", 1))
        ply = shape["type"] == "ply"
        mesh = read_ply(self.folder / shape["file"]) if ply else listed_mesh(shape)
        normals = None if mesh.normals is None else unit(mesh.normals @ linear.T)
        return Mesh(mesh.positions @ linear.T + shift, mesh.faces, normals, mesh.uvs)

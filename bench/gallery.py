"""Writes the meshes of scenes/gallery, and renders its scenes to docs/gallery.

Usage: gallery.py [NAME...]    the scenes to render; `meshes` renders none
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from harness import DOCS, ROOT, SHEAF, Array

FOLDER = ROOT / "scenes/gallery"
Faces = NDArray[np.int64]


def write_ply(name: str, vertices: Array, faces: Faces) -> None:
    """A vertex is a position, with or without a normal after it."""
    columns = "x y z nx ny nz".split()[: vertices.shape[1]]
    head = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    head += [f"property float {column}" for column in columns]
    head += [f"element face {len(faces)}", "property list ushort ushort vertex_indices"]
    lists = np.insert(faces, 0, faces.shape[1], axis=1)
    body = vertices.astype("<f4").tobytes() + lists.astype("<u2").tobytes()
    (FOLDER / name).write_bytes("\n".join([*head, "end_header\n"]).encode() + body)


def write_grid(name: str, positions: Array, normals: Array) -> None:
    rows, columns = positions.shape[:2]
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    normals = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
    vertices = np.concatenate([positions, normals], axis=-1).reshape(-1, 6)
    write_ply(name, vertices, first + np.array([0, 1, columns + 1, columns]))


def waves() -> None:
    random = np.random.default_rng(5)
    steps = np.linspace(-3, 3, 97)
    x, z = np.meshgrid(steps, steps, indexing="ij")
    height, along_x, along_z = np.zeros((3, *x.shape))
    for k, frequency in enumerate(np.geomspace(5, 15, 18)):
        heading = 2.4 * k + random.uniform(0, 0.5)
        u, v = frequency * np.cos(heading), frequency * np.sin(heading)
        phase = u * x + v * z + random.uniform(0, 2 * np.pi)
        size = 0.4 / frequency**2
        height += size * np.sin(phase)
        along_x += size * u * np.cos(phase)
        along_z += size * v * np.cos(phase)
    normals = np.stack([-along_x, np.ones_like(x), -along_z], axis=-1)
    write_grid("waves.ply", np.stack([x, height, z], axis=-1), normals)


def turn(name: str, outline: list[tuple[float, float]], bevel: float) -> None:
    """Turns (radius, height) corners about y, from the middle of the base round to the top's."""
    corners = np.array(outline)
    steps = np.diff(corners, axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    ends = np.stack([corners[:-1] + bevel * steps, corners[1:] - bevel * steps], axis=1)
    profile = ends.reshape(-1, 2)
    profile[[0, -1], 0] = 0
    outward = np.repeat(steps[:, ::-1] * [1, -1], 2, axis=0)
    angle = 2 * np.pi * (np.arange(49) % 48) / 48

    def swept(pairs: Array) -> Array:
        radius, height = pairs[:, :1], pairs[:, 1:] * np.ones_like(angle)
        return np.stack([radius * np.cos(angle), height, -radius * np.sin(angle)], -1)

    write_grid(name, swept(profile), swept(outward))


def brilliant() -> None:
    """Eightfold, with a girdle of radius 1 at height 0."""
    # Rings of 16: radius and height at the main corners, then at those between.
    half = np.cos(np.pi / 8)
    rings: list[list[tuple[float, float]]] = [
        [(0, -0.86), (0, -0.86)],
        [(0.23, -0.86 * 0.77), (0.23 / half, -0.86 * 0.77)],
        [(1, 0), (1, 0)],
        [(1, 0.03), (1, 0.03)],
        [(0.74, 0.209), (0.74 / half, 0.209)],
        [(0.56, 0.333), (0.56 * half, 0.333)],
        [(0, 0.333), (0, 0.333)],
    ]
    angle = np.arange(16) * np.pi / 8
    radius, height = np.moveaxis(np.tile(rings, (1, 8, 1)), -1, 0)
    points = np.stack([radius * np.cos(angle), height, -radius * np.sin(angle)], -1)
    faces = []
    for ring in range(len(rings) - 1):
        for k in range(16):
            a, b = 16 * ring + k, 16 * ring + (k + 1) % 16
            rising = (k % 2 == 0) != (ring in (1, 4))
            quad = [a, b, b + 16, a + 16] if rising else [b, b + 16, a + 16, a]
            faces += [quad[:3], [quad[0], *quad[2:]]]
    write_ply("brilliant.ply", points.reshape(-1, 3), np.array(faces))


def write_meshes() -> None:
    waves()
    brilliant()
    wall = [(0.36, 0), (0.44, 1.1), (0.41, 1.1), (0.34, 0.14)]
    turn("tumbler.ply", [(0, 0), *wall, (0, 0.14)], 0.008)
    turn("water.ply", [(0, 0.1), (0.352, 0.1), (0.402, 0.78), (0, 0.78)], 0.002)


def take_picture(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image.png")
        scene = FOLDER / f"{name}.json"
        subprocess.run([SHEAF, "render", scene, "-o", image], check=True)
        picture = Image.open(image).convert("RGB")
        picture.save(DOCS / f"gallery/{name}.jpg", quality=92, subsampling=0)


if __name__ == "__main__":
    write_meshes()
    for name in sys.argv[1:] or sorted(scene.stem for scene in FOLDER.glob("*.json")):
        if name != "meshes":
            take_picture(name)

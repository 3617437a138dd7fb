"""Triangle meshes as arrays, and the makings of generated ones."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from harness import Array
from numpy.random import Generator
from numpy.typing import NDArray

TAU = 2 * np.pi


def unit(vectors: Any) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def affine(x: Any, y: Any, z: Any, origin: Any) -> Array:
    return np.vstack([np.column_stack([x, y, z, origin]), [0, 0, 0, 1]])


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


def grid_faces(columns: int, rows: int) -> NDArray[np.int32]:
    width = columns + 1
    first = (np.arange(rows)[:, None] * width + np.arange(columns)).reshape(-1, 1)
    faces = first + [0, 1, width + 1, 0, width + 1, width]
    return np.asarray(faces.reshape(-1, 3), np.int32)


def patch(columns: int, rows: int, surface: Callable[[Array, Array], Array]) -> Mesh:
    """A smooth grid over the unit square, whose outside is the side of d/du x d/dv."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    u, v, step = u.ravel(), v.ravel(), 1e-6
    points = surface(u, v)
    normals = np.cross(surface(u + step, v) - points, surface(u, v + step) - points)
    return Mesh(
        points, grid_faces(columns, rows), unit(normals), np.column_stack([u, v])
    )


def joined(parts: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(part.positions) for part in parts)])
    return Mesh(
        np.vstack([part.positions for part in parts]),
        np.vstack([part.faces + start for part, start in zip(parts, starts)]),
        np.vstack([np.asarray(part.normals) for part in parts]),
        np.vstack([np.asarray(part.uvs) for part in parts]),
    )


def waves(random: Generator, frequency: float) -> Callable[[Array], Array]:
    """Smooth noise in space, of about unit size."""
    vectors, phases = random.normal(0, frequency, (3, 12)), random.uniform(0, TAU, 12)
    return lambda points: np.asarray(np.sin(points @ vectors + phases).sum(1) / 3)


def around(u: Array, radius: Array, height: Array) -> Array:
    return np.column_stack([radius * np.sin(TAU * u), height, radius * np.cos(TAU * u)])


def sea(random: Generator, triangles: int, reach: float, height: float) -> Mesh:
    """A wavy square about the origin, facing up, with about so many triangles."""
    noise, side = waves(random, 8 / reach), math.isqrt(triangles // 2)

    def surface(u: Array, v: Array) -> Array:
        points = reach * np.column_stack([2 * u - 1, 0 * u, 1 - 2 * v])
        points[:, 1] = height * noise(points)
        return points

    return patch(side, side, surface)


def cut_stone(random: Generator) -> Mesh:
    """Closed and flat-faced: a table, a crown and a pavilion."""
    sides = int(random.integers(12, 20))
    u, ring = np.meshgrid(np.arange(sides + 1) % sides / sides, np.arange(4))
    radius, height = np.array([[0, 1.1, 0.6, 0], [-0.95, 0, 0.4, 0.4]])[:, ring.ravel()]
    points = around(u.ravel() + ring.ravel() / (2 * sides), radius, height)
    points, welded = np.unique(points + 0.0, axis=0, return_inverse=True)
    faces = welded.ravel()[grid_faces(sides, 3)].astype(np.int32)
    return Mesh(points, faces[(faces != np.roll(faces, 1, 1)).all(1)])

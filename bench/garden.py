"""Generates a textured scene of a million triangles from a seed: columns, stones, knots and bushes."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from harness import Array
from native import Mesh, Node, unit, write_ply
from numpy.random import Generator
from PIL import Image

TAU = 2 * np.pi
TEXELS = 1024


def patch(columns: int, rows: int, surface: Callable[[Array, Array], Array]) -> Mesh:
    """A smooth grid over the unit square, whose outside is the side of d/du x d/dv."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    u, v, step = u.ravel(), v.ravel(), 1e-6
    points = surface(u, v)
    normals = np.cross(surface(u + step, v) - points, surface(u, v + step) - points)
    width = columns + 1
    first = (np.arange(rows)[:, None] * width + np.arange(columns)).reshape(-1, 1)
    faces = (first + [0, 1, width + 1, 0, width + 1, width]).reshape(-1, 3)
    return Mesh(points, faces, unit(normals), np.column_stack([u, v]))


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


def ground(random: Generator) -> Mesh:
    noise = waves(random, 0.9)

    def surface(u: Array, v: Array) -> Array:
        points = np.column_stack([40 * u - 20, 0 * u, 20 - 40 * v])
        points[:, 1] = 0.06 * noise(points)
        return points

    return patch(300, 300, surface)


def column(foot: Array) -> Mesh:
    def surface(u: Array, v: Array) -> Array:
        ends = 0.14 * (2 * v - 1) ** 12
        radius = 0.26 + 0.025 * np.cos(TAU * (10 * u + 2 * v)) + ends
        return around(u, radius, 3.7 * v - 0.2) + foot

    return patch(100, 60, surface)


def tube(columns: int, rows: int, spine: Callable[[Array], Array], size: float) -> Mesh:
    def surface(u: Array, v: Array) -> Array:
        along = unit(spine(TAU * v + 1e-3) - spine(TAU * v - 1e-3))
        side = unit(np.cross([0, 1, 0], along))
        angle = TAU * u[:, None]
        out = np.cos(angle) * side + np.sin(angle) * np.cross(along, side)
        return np.asarray(spine(TAU * v) + size * out)

    return patch(columns, rows, surface)


def knot(centre: Array, turns: int) -> Mesh:
    def spine(t: Array) -> Array:
        radius = 0.6 + 0.25 * np.cos(turns * t)
        return around(2 * t / TAU, radius, 0.4 * np.sin(turns * t)) + centre

    return tube(32, 500, spine, 0.13)


def stone(random: Generator, centre: Array, size: float) -> Mesh:
    noise = waves(random, 2.2)

    def surface(u: Array, v: Array) -> Array:
        latitude = (v - 0.5) * 3.14
        points = around(u, np.cos(latitude), np.sin(latitude))
        return np.asarray(centre + size * points * (1 + 0.12 * noise(points))[:, None])

    return patch(80, 50, surface)


def leaf(random: Generator, centre: Array) -> Mesh:
    place = centre + unit(random.normal(size=3)) * random.uniform(0.3, 0.9)
    axes = np.linalg.qr(random.normal(size=(3, 3)))[0]

    def surface(u: Array, v: Array) -> Array:
        across = (u - 0.5) * (0.05 + np.sin(np.pi * v))
        flat = np.column_stack([0.6 * across, v - 0.5, across**2 + (v - 0.5) ** 2 / 2])
        return np.asarray(place + 0.28 * flat @ axes)

    return patch(4, 5, surface)


def circle(count: int, radius: float, height: float) -> Iterator[Array]:
    ones = np.ones(count)
    yield from around((np.arange(count) + 0.3) / count, radius * ones, height * ones)


def meshes(random: Generator) -> dict[str, Mesh]:
    def lintel(t: Array) -> Array:
        return around(t / TAU, 4 + 0 * t, 3.6 + 0 * t)

    places = random.uniform([-8, 0.1, -8], [7, 0.3, 7], (35, 3))
    knots = [*circle(4, 2, 0.6), np.array([0, 1.7, 0])]
    bushes = [*circle(6, 6, 0.8), *circle(4, 4, 4.1)]
    return {
        "soil": ground(random),
        "marble": joined([*map(column, circle(12, 4, 0)), tube(40, 450, lintel, 0.42)]),
        "stone": joined(
            [stone(random, at, random.uniform(0.25, 0.7)) for at in places]
        ),
        "brass": joined([knot(at, 3 + 2 * (i % 2)) for i, at in enumerate(knots)]),
        "leaf": joined([leaf(random, at) for at in bushes for _ in range(500)]),
    }


def clouds(random: Generator) -> Array:
    """Noise that tiles, from 0 to 1."""
    frequencies = np.fft.fftfreq(TEXELS, 1 / TEXELS)
    falloff = (9 + frequencies**2 + frequencies[:, None] ** 2) ** -0.8
    noise = np.fft.ifft2(np.fft.fft2(random.normal(size=falloff.shape)) * falloff).real
    return np.asarray(0.5 + 0.5 * np.tanh(noise / noise.std()))


def materials(random: Generator, folder: Path) -> Node:
    def image(name: str, values: Array, repeat: int) -> Node:
        Image.fromarray(np.round(255 * values).astype(np.uint8)).save(folder / name)
        return {"image": name, "repeat": [repeat, repeat]}

    def colour(name: str, dark: list[float], pale: list[float], repeat: int) -> Node:
        blend = clouds(random)[..., None]
        return image(
            f"{name}-colour.png", dark + blend * np.subtract(pale, dark), repeat
        )

    def normal(name: str, repeat: int) -> Node:
        down, right = np.gradient(3 * clouds(random))
        vectors = unit(np.dstack([-right, down, np.ones_like(down)]))
        return image(f"{name}-normal.png", 0.5 + 0.5 * vectors, repeat)

    def glossy(name: str, dark: list[float], pale: list[float]) -> Node:
        roughness = image(f"{name}-roughness.png", 0.3 + 0.3 * clouds(random), 1)
        maps = {
            "base_color": colour(name, dark, pale, 1),
            "specular_roughness": roughness,
        }
        return {"type": "openpbr", **maps}

    def matte(name: str, dark: list[float], pale: list[float], repeat: int) -> Node:
        return {"type": "diffuse", "reflectance": colour(name, dark, pale, repeat)}

    return {
        "soil": matte("soil", [0.5, 0.42, 0.3], [0.85, 0.8, 0.7], 8)
        | {"normal": normal("soil", 8)},
        "marble": glossy("marble", [0.7, 0.68, 0.66], [0.92, 0.9, 0.86]),
        "stone": glossy("stone", [0.5, 0.25, 0.2], [0.75, 0.7, 0.65])
        | {"normal": normal("stone", 1)},
        "brass": glossy("brass", [0.85, 0.65, 0.4], [0.97, 0.9, 0.65])
        | {"base_metalness": 1},
        "leaf": matte("leaf", [0.2, 0.45, 0.15], [0.55, 0.75, 0.3], 1),
    }


def generate(file: Path, sky: Path, seed: int = 1) -> None:
    """Writes the scene, with its meshes and textures beside it."""
    random, shapes = np.random.default_rng(seed), []
    for name, mesh in meshes(random).items():
        write_ply(file.parent / f"{name}.ply", mesh)
        shapes.append({"type": "ply", "file": f"{name}.ply", "material": name})
    scene = {
        "version": 1,
        "render": {"max_depth": 8},
        "film": {"width": 320, "height": 240, "filter": {"type": "box"}},
        "camera": {"from": [10.5, 2.7, 3], "to": [0, 1.6, 0], "fov": 38},
        "materials": materials(random, file.parent),
        "lights": [{"type": "environment", "file": str(sky.resolve())}],
        "shapes": shapes,
    }
    file.write_text(json.dumps(scene, indent=1), "utf-8")

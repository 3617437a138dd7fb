"""Generates a textured scene of a million triangles from a seed: columns, stones, knots and bushes."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from harness import Array, Node, write_pfm
from inputs.meshes import TAU, Mesh, around, joined, patch, sea, unit, waves
from inputs.native import write_scene
from inputs.ply import write_ply
from numpy.random import Generator
from PIL import Image

TEXELS = 1024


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
        "soil": sea(random, 180_000, 20, 0.06),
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


def dawn(random: Generator, height: int) -> Array:
    """A lat-long sky, with a low sun that has most of its power."""
    u, v = np.meshgrid(
        (np.arange(2 * height) + 0.5) / (2 * height), (np.arange(height) + 0.5) / height
    )
    air = (
        (0.15 + 0.5 * np.sin(np.pi * v) ** 8)
        * (v < 0.5)
        * random.uniform(0.98, 1.02, v.shape)
    )
    apart = np.hypot(TAU * (u - random.uniform(0.85, 0.95)), np.pi * (v - 0.39))
    sun = np.exp(-((apart * height / 4) ** 2))
    sun *= 4 / (sun.mean() * 2 * np.pi**2)
    return np.asarray(air[..., None] * [0.6, 0.8, 1] + sun[..., None] * [1, 0.8, 0.55])


def generate(random: Generator, folder: Path, sky: Path | None) -> Path:
    """Writes the scene, with its meshes and textures beside it."""
    shapes = []
    for name, mesh in meshes(random).items():
        write_ply(folder / f"{name}.ply", mesh)
        shapes.append({"type": "ply", "file": f"{name}.ply", "material": name})
    if not sky:
        write_pfm(sky := folder / "sky.pfm", dawn(random, 1024))
    scene = {
        "render": {"max_depth": 8},
        "film": {"width": 320, "height": 240},
        "camera": {"from": [10.5, 2.7, 3], "to": [0, 1.6, 0], "fov": 38},
        "materials": materials(random, folder),
        "lights": [{"type": "environment", "file": str(sky.resolve())}],
        "shapes": shapes,
    }
    return write_scene(folder / "garden.json", scene)

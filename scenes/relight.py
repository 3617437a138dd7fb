"""Writes relight.json: a cluttered room under 256 lamps whose colours change."""

import colorsys
import json
import random
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Vector = tuple[float, float, float]

HALF, HEIGHT = 4.0, 3.2  # of the room
ROWS, LAMP = 16, 0.25  # lamps to a side of the ceiling, and the edge of each
FRAMES, RELIT, MOVED = 12, (5, 7), 9
FACES = [
    (0, 1, 3, 2),
    (4, 6, 7, 5),
    (0, 4, 5, 1),
    (2, 3, 7, 6),
    (0, 2, 6, 4),
    (1, 5, 7, 3),
]

chance = random.Random(7)


def between(low: float, high: float) -> float:
    return round(low + (high - low) * chance.random(), 2)


def boxes(
    material: str, parts: list[tuple[Vector, Vector]], x: float, z: float
) -> Json:
    """One mesh of boxes, each given by two corners, turned at random."""
    positions: list[float] = []
    indices: list[int] = []
    for corners in parts:
        first = len(positions) // 3
        for k in range(8):
            positions += [round(corners[k >> (2 - a) & 1][a], 2) for a in range(3)]
        indices += [first + face[k] for face in FACES for k in (0, 1, 2, 0, 2, 3)]
    turn = {"rotate": [round(between(0, 180)), 0, 1, 0]}
    return {
        "type": "mesh",
        "material": material,
        "transform": [turn, {"translate": [x, 0, z]}],
        "positions": positions,
        "indices": indices,
    }


def table(width: float, depth: float, top: float, x: float, z: float) -> Json:
    parts = [((-width, top - 0.05, -depth), (width, top, depth))]
    for u in (0.03 - width, width - 0.08):
        for v in (0.03 - depth, depth - 0.08):
            parts.append(((u, 0.0, v), (u + 0.05, top - 0.05, v + 0.05)))
    return boxes("wood", parts, x, z)


def furniture(kind: int, x: float, z: float) -> list[Json]:
    size, height = between(0.2, 0.36), between(0.5, 1.0)
    ball = {"type": "sphere", "material": "clay", "radius": size}
    if kind == 0:
        bowl = {**ball, "radius": 0.15, "center": [x, round(height + 0.15, 2), z]}
        return [table(size + 0.25, size + 0.1, height, x, z), bowl]
    if kind == 1:
        return [boxes("crate", [((-size, 0, -size), (size, height, size))], x, z)]
    if kind == 2:
        return [table(0.2, 0.2, 0.45, x, z)]
    if kind == 3:
        return [{**ball, "center": [x, size, z]}]
    return [boxes("wall", [((-size, 0, -0.04), (size, 1 + height, 0.04))], x, z)]


def clutter() -> list[Json]:
    cart = table(0.45, 0.3, 0.8, -1.2, 1.9)
    shapes = [cart]
    for k in range(30):
        x = round(1.25 * (k % 6 - 2.5) + between(-0.2, 0.2), 2)
        z = round(1.05 * (k // 6) - 3.3 + between(-0.15, 0.15), 2)
        shapes += furniture((k + k // 6) % (5 if k < 18 else 4), x, z)
    for x in (-2.4, -0.8, 0.8, 2.4):
        beam = ((-0.08, 2.5, -HALF), (0.08, 2.7, HALF))
        shapes.append(
            {**boxes("wood", [beam], x, 0), "transform": [{"translate": [x, 0, 0]}]}
        )
    return shapes


def walls() -> list[Json]:
    side, up = 2 * HALF, [0, HEIGHT, 0]
    low, high = [-HALF, 0, -HALF], [HALF, 0, HALF]
    quads = [
        (low, [0, 0, side], [side, 0, 0]),
        (low, [side, 0, 0], up),
        (low, up, [0, 0, side]),
        (high, up, [0, 0, -side]),
        (high, [-side, 0, 0], up),
        ([-HALF, HEIGHT, -HALF], [side, 0, 0], [0, 0, side]),
    ]
    return [
        {"type": "quad", "material": "wall", "corner": c, "u": u, "v": v}
        for c, u, v in quads
    ]


def colours(hue: float) -> list[list[int]]:
    """The hue drifts across the room, and each lamp has its own hue and strength about that."""
    drawn = []
    for k in range(ROWS * ROWS):
        own = (hue + 0.5 * (k % ROWS) / ROWS + between(-0.12, 0.12)) % 1
        drawn.append([round(c) for c in colorsys.hsv_to_rgb(own, 0.8, between(2, 9))])
    return drawn


def lamps() -> list[Json]:
    step = 2 * HALF / ROWS
    return [
        {
            "type": "rectangle",
            "position": [
                step * (k % ROWS + 0.5) - HALF,
                3.15,
                step * (k // ROWS + 0.5) - HALF,
            ],
            "direction": [0, -1, 0],
            "width": LAMP,
            "height": LAMP,
            "radiance": colour,
        }
        for k, colour in enumerate(colours(0.55))
    ]


def frame(number: int) -> Json:
    if number == MOVED:
        return {"shapes.0.transform.1.translate": [0.3, 0, 1.9]}
    if number not in RELIT:
        return {}
    return {f"lights.{k}.radiance": c for k, c in enumerate(colours(number / 6))}


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def main() -> None:
    paints = {
        "wall": 0.7,
        "wood": [0.55, 0.38, 0.22],
        "crate": [0.45, 0.55, 0.6],
        "clay": [0.75, 0.6, 0.5],
    }
    settings = {
        "version": 1,
        "strategies": "residual,path",
        "render": {"spp": 4},
        "film": {"width": 640, "height": 360},
        "camera": {"from": [1.6, 2.1, 3.9], "to": [0, 0.3, 0], "fov": 45},
        "materials": {
            n: {"type": "diffuse", "reflectance": c} for n, c in paints.items()
        },
    }
    lists = {
        "shapes": clutter() + walls(),
        "lights": lamps(),
        "frames": [frame(number) for number in range(1, FRAMES + 1)],
    }
    lines = [f'"{key}": {json.dumps(value)}' for key, value in settings.items()]
    for key, items in lists.items():
        lines.append(f'"{key}": [\n' + ",\n".join(map(compact, items)) + "\n]")
    Path(__file__).with_suffix(".json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n", "utf-8"
    )


if __name__ == "__main__":
    main()

"""Times a sample of `path` among 100 and among 10,000 lights, into docs/performance.md."""

import json
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from harness import SHEAF, machine, publish, table

FEW, MANY = 100, 10_000
WIDTH, HEIGHT, PASSES = 320, 240, 6
CORNERS = [(-21, -21), (21, -21), (21, 21), (-21, 21)]
FACES = [
    (0, 1, 2, 3),
    (4, 5, 6, 7),
    *((k, (k + 1) % 4, (k + 1) % 4 + 4, k + 4) for k in range(4)),
]
ROOM = {
    "type": "mesh",
    "positions": [n for y in (0, 5) for x, z in CORNERS for n in (x, y, z)],
    "indices": [n for a, b, c, d in FACES for n in (a, b, c, a, c, d)],
}


def scene(kind: str, lit: int, bodies: int) -> dict[str, Any]:
    places = np.random.default_rng(1).uniform((-20, 1, -20), (20, 4, 20), (bodies, 3))
    lights: list[dict[str, Any]] = []
    shapes: list[dict[str, Any]] = [ROOM]
    for k, place in enumerate(places.tolist()):
        glow = {"light": {"type": "area"}} if k < lit else {}
        if kind == "point":
            lights += [{"type": kind, "position": place}] if glow else []
        elif kind == "quad":
            shapes.append(
                {"type": kind, "corner": place, "u": [0.05, 0, 0], "v": [0, 0, 0.05]}
                | glow
            )
        else:
            shapes.append({"type": kind, "center": place, "radius": 0.02} | glow)
    return {
        "version": 1,
        "strategies": "path",
        "render": {"adaptive": False},
        "film": {"width": WIDTH, "height": HEIGHT},
        "camera": {"from": [0, 3, 19], "to": [0, 2, 0]},
        "lights": lights,
        "shapes": shapes,
    }


def nanoseconds(content: dict[str, Any]) -> float:
    """For a pixel in a pass, without the loading."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.json")
        file.write_text(json.dumps(content))
        for passes in 1, 1 + PASSES:
            start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            options = (
                "-q",
                "--threads",
                1,
                "--spp",
                passes,
                "-o",
                file.with_suffix(".pfm"),
            )
            subprocess.run(
                [str(word) for word in (SHEAF, "render", file, *options)], check=True
            )
            seconds.append(
                sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start
            )
    return 1e9 * (seconds[1] - seconds[0]) / (PASSES * WIDTH * HEIGHT)


def main() -> None:
    hardware = machine()
    rows = []
    for kind in "point", "quad", "sphere":
        bare, few, many = (
            nanoseconds(scene(kind, *counts))
            for counts in ((FEW, FEW), (FEW, MANY), (MANY, MANY))
        )
        rows.append(
            [
                f"`{kind}`",
                f"{few:.0f}",
                f"{many:.0f}",
                f"{many / few:.2f}",
                f"{many / bare:.2f}",
            ]
        )
    heads = (
        "Lights",
        "ns with 100",
        "ns with 10,000",
        "Ratio",
        "Over 100 lamps and no dark ones",
    )
    publish("performance.md", "lights", f"{table(heads, rows)}\n\n{hardware}")


if __name__ == "__main__":
    main()

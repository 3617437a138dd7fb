"""The set-up of a frame after each kind of change."""

import json
import time
from collections.abc import Callable
from pathlib import Path

from harness import rendering, run
from inputs import garden
from inputs.native import write_scene
from sections.bench import Bench

FRAMES = 9
CHANGES: dict[str, Callable[[int], object]] = {
    "A light's colour": lambda k: {"lights.1.intensity": [k, 1, 1]},
    "A material": lambda k: {"materials.plain.reflectance": k / 10},
    "The sky, turned": lambda k: {"lights.0.transform": [{"rotate": [k, 0, 1, 0]}]},
    "A mesh, shifted": lambda k: {"shapes.1.transform": [{"translate": [k / 9, 0, 0]}]},
    "A mesh, turned": lambda k: {"shapes.1.transform": [{"rotate": [k, 0, 1, 0]}]},
    "The camera's position": lambda k: {"camera.from": [10.5, 2.7, 3 + k / 10]},
}


def changeable_garden(bench: Bench) -> Path:
    file = garden.generate(bench.random("garden"), bench.folder, None)
    scene = json.loads(file.read_text("utf-8"))
    scene["lights"].append({"type": "point", "position": [0, 5, 0]})
    scene["materials"]["plain"] = {"type": "diffuse"}
    scene["shapes"].append({"type": "sphere", "radius": 0.2, "material": "plain"})
    return write_scene(file, scene)


def cpu_seconds(file: Path, frames: list[object]) -> float:
    """The image is so small that all of it is set-up."""
    options = (
        "--threads",
        1,
        "--resolution",
        "8x8",
        "--set",
        f"frames={json.dumps([{}, {}, *frames])}",
    )
    return run(rendering(file, 1, file.with_name("frame.pfm"), *options)).cpu


def measure(bench: Bench) -> None:
    file = changeable_garden(bench)
    time.sleep(3)  # newer files are hashed as they are read
    first = min(cpu_seconds(file, []) for _ in range(bench.pick(3, 1)))
    rows = [["Everything: the first frame", f"{1000 * first:.0f}"]]
    for name in bench.cases(CHANGES, "*sky*", "*shifted"):
        count = FRAMES * (1 if "mesh" in name or "camera" in name else 4)
        spent = cpu_seconds(file, [CHANGES[name](1 + k % FRAMES) for k in range(count)])
        rows.append([name, f"{1000 * (spent - first) / count:.0f}"])
    bench.report.table("times", ["Change", "CPU ms"], rows, page="frames.md")

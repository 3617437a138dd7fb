"""Times the set-up of a frame after each kind of change, into docs/frames.md.

Usage: frames.py
"""

import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import garden
import numpy as np
from harness import SHEAF, machine, publish, table, write_pfm

FRAMES = 9
CHANGES: dict[str, Callable[[int], object]] = {
    "A light's colour": lambda k: {"lights.1.intensity": [k, 1, 1]},
    "A material": lambda k: {"materials.plain.reflectance": k / 10},
    "The sky, turned": lambda k: {"lights.0.transform": [{"rotate": [k, 0, 1, 0]}]},
    "A mesh, shifted": lambda k: {"shapes.1.transform": [{"translate": [k / 9, 0, 0]}]},
    "A mesh, turned": lambda k: {"shapes.1.transform": [{"rotate": [k, 0, 1, 0]}]},
    "The camera's position": lambda k: {"camera.from": [10.5, 2.7, 3 + k / 10]},
}


def write_scene(file: Path) -> None:
    sky = file.with_name("sky.pfm")
    write_pfm(sky, np.random.default_rng(1).random((1024, 2048, 3)))
    garden.generate(file, sky)
    scene = json.loads(file.read_text("utf-8"))
    scene["lights"].append({"type": "point", "position": [0, 5, 0]})
    scene["materials"]["plain"] = {"type": "diffuse"}
    scene["shapes"].append({"type": "sphere", "radius": 0.2, "material": "plain"})
    file.write_text(json.dumps(scene), "utf-8")


def cpu_seconds(file: Path, frames: list[object]) -> float:
    """The image is so small that all of it is set-up."""
    command = [str(SHEAF), "render", str(file), "-q", "--threads", "1", "--spp", "1"]
    command += ["--resolution", "8x8", "--set", f"frames={json.dumps(frames)}"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, "-o", str(file.with_name("frame.pfm"))], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    hardware = machine()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "garden.json")
        write_scene(file)
        time.sleep(3)  # newer files are hashed as they are read
        first = min(cpu_seconds(file, [{}, {}]) for _ in range(3))
        rows = [["Everything: the first frame", f"{1000 * first:.0f}"]]
        for name, change in CHANGES.items():
            count = FRAMES * (1 if "mesh" in name or "camera" in name else 4)
            spent = cpu_seconds(
                file, [{}, {}, *(change(1 + k % FRAMES) for k in range(count))]
            )
            rows.append([name, f"{1000 * (spent - first) / count:.0f}"])
    publish("frames.md", "times", f"{table(['Change', 'CPU ms'], rows)}\n\n{hardware}")


if __name__ == "__main__":
    main()

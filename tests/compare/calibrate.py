"""Measures how often `sheaf diff` tells seeds apart, and how often it notices 2 % more light.

Usage: calibrate.py SHEAF SEEDS SCENE [RENDER OPTION]...
"""

import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path


def brighten(source: Path) -> Path:
    *header, data = source.read_bytes().split(b"\n", 3)
    pixels = array("f", (1.02 * value for value in array("f", data)))
    target = source.with_suffix(".bright.pfm")
    target.write_bytes(b"\n".join([*header, pixels.tobytes()]))
    return target


def diff(sheaf: str, first: Path, second: Path) -> dict:
    done = subprocess.run(
        [sheaf, "diff", "--json", first, second], stdout=subprocess.PIPE
    )
    return json.loads(done.stdout)


def main(sheaf: str, seeds: str, *scene: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        images = [Path(folder, f"{seed}.pfm") for seed in range(int(seeds))]
        for seed, image in enumerate(images):
            command = [sheaf, "render", *scene, "--seed", str(seed), "-o", image]
            subprocess.run(command, check=True, capture_output=True)
        same = [diff(sheaf, a, b) for a, b in itertools.combinations(images, 2)]
        changed = [
            diff(sheaf, brighten(a), images[k - 1]) for k, a in enumerate(images)
        ]
    alarms = sum(result["verdict"] == "differ" for result in same)
    noticed = sum(result["verdict"] == "differ" for result in changed)
    spread = statistics.pstdev([result["ratio"] for result in same], 1)
    stated = statistics.median(result["ratio_error"] for result in same)
    largest = max(abs(result["z"]) for result in same)
    print(f"false alarms {alarms}/{len(same)} (largest z {largest:.2f}); ", end="")
    print(
        f"noticed {noticed}/{len(changed)}; ratio's spread {spread:.2%}, stated {stated:.2%}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

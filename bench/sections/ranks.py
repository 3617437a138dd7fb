"""Two MPI ranks beside one, and an extrapolation to many."""

import math
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, SHEAF, table
from sections.bench import Bench

PAGE = "clusters.md"
CASES = [
    ("ball.json", "320x240", 64),
    ("ball.json", "320x240", 640),
    ("gallery/pool.json", "320x240", 320),
    ("ball.json", "1280x720", 96),
]
LAUNCHERS = {
    "MPICH": ["mpirun.mpich"],
    "Open MPI": ["mpirun.openmpi", "--allow-run-as-root"],
}
BYTES_A_SECOND, LATENCY = 1.25e9, 5e-6  # a rank's share of the network
MODEL_PIXELS, MODEL_THREADS, MODEL_PASSES = 1920 * 1080, 8, 32768


@dataclass(frozen=True)
class Timing:
    seconds: float
    image: bytes
    megabytes: float = 0  # that a rank exchanges in a round,
    moving: float = 0  # and the seconds that it takes for that


def time_render(launcher: list[str], scene: str, size: str, passes: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image.pfm")
        command = [*launcher, str(SHEAF), "render", str(ROOT / "scenes" / scene)]
        command += ["--threads", "1", "--resolution", size, "--spp", str(passes)]
        start = time.perf_counter()
        log = subprocess.run(
            [*command, "-o", str(image)], check=True, capture_output=True, text=True
        ).stderr
        seconds = time.perf_counter() - start
        cost = re.search(r"exchanged (\S+) MB in (\S+) ms", log)
        figures = (float(cost[1]), float(cost[2]) / 1000) if cost else ()
        return Timing(seconds, image.read_bytes(), *figures)


def rounds(ranks: int, passes: int) -> tuple[int, int]:
    """Those that ranks share, and the epochs. The first two passes are drawn alone."""
    count, epochs, done, length = 0, 0, 2, 8
    while done < passes:
        count += math.ceil(min(length, passes - done) / ranks)
        epochs, done, length = epochs + 1, done + length, 4 * length
    return count, epochs


def extrapolate(one: Timing, two: Timing, pixels: int, passes: int) -> list[list[str]]:
    scale = MODEL_PIXELS / pixels
    drawing = scale * one.seconds / passes / MODEL_THREADS
    rows = []
    for ranks in (2, 10, 100, 1000):
        network = scale * two.megabytes * 1e6 / BYTES_A_SECOND + ranks * LATENCY
        moving = scale * two.moving / MODEL_THREADS + network
        count, epochs = rounds(ranks, MODEL_PASSES)
        seconds = (2 + count) * drawing + (count + 2 * epochs) * moving
        gain = MODEL_PASSES * drawing / seconds
        cells = (1000 * drawing, 1000 * moving, count)
        rows.append([str(ranks), *(f"{x:.0f}" for x in cells), f"{gain:.3g}"])
    return rows


def measure(bench: Bench) -> None:
    rows = []
    for scene, size, passes in bench.pick(CASES, [("ball.json", "64x48", 16)]):
        one = time_render([], scene, size, passes)
        for name, launcher in LAUNCHERS.items():
            two = time_render([*launcher, "-n", "2"], scene, size, passes)
            gain = one.seconds / two.seconds
            figures = one.seconds, two.seconds, gain, two.megabytes, 1000 * two.moving
            case = f"`{scene}`, {size}, {passes} passes"
            if one.image != two.image:
                raise RuntimeError(f"{case}: two ranks of {name} give other bytes")
            rows.append([case, name, *(f"{x:.3g}" for x in figures)])
            bench.report.at_least(f"Two ranks over one: {case}, {name}", gain, 1.8)
    heads = ["Scene", "MPI", "One, s", "Two, s", "Gain", "MB a round", "ms a round"]
    bench.report.table("measured", heads, rows, page=PAGE)
    pixels = math.prod(map(int, size.split("x")))
    heads = ["Ranks", "A pass, ms", "An exchange, ms", "Rounds", "Gain over one rank"]
    model = table(heads, extrapolate(one, two, pixels, passes))
    bench.report.block(PAGE, "extrapolated", model)

"""How soon a cancel takes effect, in libsheaf and in the command."""

import json
import signal
import subprocess
import threading
import time
from pathlib import Path

from harness import ROOT, SHEAF, Node
from inputs.meshes import Mesh, sea
from inputs.native import write_scene
from inputs.ply import write_ply
from sections.bench import Bench
from sections.library import CANCELLED, Renderer

BALL = ROOT / "scenes/ball.json"
PLANS = ["auto", "naive", "ball-caustic", "surface-photon-map", "surface-sheet", "grid"]
MOMENTS = [0.05, 0.2, 0.5, 1.0]  # seconds after the start


def variants(bench: Bench) -> dict[str, Node]:
    ball = json.loads(BALL.read_text("utf-8"))
    ball["film"] = {"width": 3840, "height": 2160}
    ball["render"]["max_memory"] = 0
    ball["parameters"] = {"grid": {"primary_samples": 16, "reflection_attempts": 64}}
    waves = sea(bench.random("waves"), bench.pick(4_500_000, 1000), 5, 0.1)
    write_ply(bench.folder / "waves.ply", Mesh(waves.positions, waves.faces))
    beads = [
        {"type": "sphere", "center": [k % 500, k // 500, -9], "radius": 0.4}
        for k in range(bench.pick(250_000, 1000))
    ]
    changes: dict[str, Node] = {f"`{p}`": {"strategies": p} for p in PLANS}
    changes |= {
        "Endless fog that absorbs nothing": {
            "media": {"fog": {"type": "homogeneous", "sigma_s": 0.02}},
            "shapes": ball["shapes"][:1],
        },
        "Loading 4.5 million triangles": {
            "shapes": [{"type": "ply", "file": "waves.ply"}]
        },
        "Loading 250,000 spheres": {"shapes": beads},
    }
    return {name: ball | change for name, change in changes.items()}


def in_library(scene: Path, moment: float) -> tuple[float, float]:
    """Seconds until the call returns, and CPU seconds until all has been freed."""
    asked: list[float] = []

    def cancel() -> None:
        asked.extend([time.monotonic(), time.process_time()])
        renderer.call("cancel")

    with Renderer() as renderer:
        (timer := threading.Timer(moment, cancel)).start()
        status = renderer.call("load", scene) or renderer.call("render", None, None)
        returned = time.monotonic()
        timer.join()
    assert status == CANCELLED, status
    return returned - asked[0], time.process_time() - asked[1]


def in_command(scene: Path, moment: float) -> float:
    """Seconds until the process has ended; 0 if it had a pass to write."""
    line = [str(SHEAF), "render", str(scene), "-o", str(scene.with_suffix(".png"))]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        time.sleep(moment)
        asked = time.monotonic()
        process.send_signal(signal.SIGINT)
        status = process.wait()
        assert status in (0, -signal.SIGINT), status
        return time.monotonic() - asked if status else 0


def measure(bench: Bench) -> None:
    trees, rows, waits = variants(bench), [], []
    for name in bench.cases(trees, "`auto`", "`grid`"):
        scene = write_scene(bench.folder / "scene.json", trees[name])
        runs = [
            (*in_library(scene, t), in_command(scene, t))
            for t in bench.pick(MOMENTS, [0.2])
        ]
        returns, winding, interrupt = (
            1000 * max(column) for column in zip(*runs, strict=True)
        )
        rows.append([name, *(f"{each:.0f}" for each in (returns, winding, interrupt))])
        waits += [returns, interrupt]
    heads = ["Milliseconds", "`libsheaf` returns", "CPU to wind down", "Ctrl-C"]
    bench.report.table("cancel", heads, rows, page="limits.md")
    bench.report.at_most(
        "The longest wait for a cancel, ms", max(waits, default=None), 100
    )

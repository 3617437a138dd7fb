"""Races sheaf against Cycles and Mitsuba 3 to equal error. docs/performance.md gives the method."""

import argparse
import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import garden
import numpy as np
from harness import LUMINANCE, ROOT, Array, machine, render_file, table
from native import Node
from PIL import Image
from race import Result, race

BENCH, CACHE = ROOT / "bench", ROOT / "build/peers"
PIXELS = 320 * 240
WORST = 0.001
BLENDER = "blender -b -t 1 --python-use-system-env --python-exit-code 1 -P".split()
COMMANDS = {
    "Cycles": [*BLENDER, str(BENCH / "to_cycles.py"), "--"],
    "Mitsuba": [sys.executable, str(BENCH / "to_mitsuba.py")],
}
# The first of each is the default; --search tries them all.
SETTINGS: dict[str, list[Node]] = {
    "Cycles": [
        {"sampling_pattern": "PROGRESSIVE_MULTI_JITTER"},
        {"sampling_pattern": "SOBOL"},
        {"sampling_pattern": "PROGRESSIVE_MULTI_JITTER", "min_light_bounces": 2},
    ],
    "Mitsuba": [
        {"sampler": "multijitter"},
        {"sampler": "ldsampler"},
        {"sampler": "multijitter", "rr_depth": 3},
    ],
}


def output_of(command: list[str]) -> str:
    environment = os.environ | {"PYTHONPATH": str(BENCH)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stdout[-1000:]}{done.stderr}")
    return done.stdout


def folder_for(name: str) -> Path:
    (CACHE / name).mkdir(parents=True, exist_ok=True)
    return CACHE / name


def stage(file: Path) -> Path:
    """A native copy at the race's size, with the one filter that all three have."""
    tree = json.loads(output_of([str(ROOT / "build/scene-tree"), str(file)]))
    width, height = (tree["film"][side] for side in ("width", "height"))
    zoom = math.sqrt(PIXELS / (width * height))
    size = {"width": round(width * zoom), "height": round(height * zoom)}
    tree["film"] = size | {"filter": {"type": "box"}}
    name = file.resolve().parent.name if file.stem == "scene" else file.stem
    copy = folder_for(name) / "scene.json"
    copy.write_text(json.dumps(tree), "utf-8")
    return copy


def stage_garden(sky: Path, fresh: bool) -> Path:
    file = folder_for(f"garden-{sky.stem}") / "scene.json"
    if fresh or not file.exists():
        garden.generate(file, sky)
    return file


def race_sheaf(scene: Path, seconds: float) -> Result:
    def render(samples: int, seed: int) -> tuple[Array, float]:
        run = render_file(scene, "auto", samples, "--seed", str(seed), "--threads", "1")
        return run.colours, run.cpu

    return race(render, seconds)


def race_peer(peer: str, scene: Path, options: argparse.Namespace) -> Result:
    kept, tried = scene.with_name(f"{peer}.npz"), scene.with_name("trial.npz")
    if kept.exists() and options.only:
        return Result.load(kept)
    results = []
    for settings in SETTINGS[peer][: None if options.search else 1]:
        arguments = scene, tried, options.seconds, json.dumps(settings)
        output_of([*COMMANDS[peer], *map(str, arguments)])
        results.append(Result.load(tried))
    scale = scale_of(results)
    costs = [cost(result, scale) for result in results]
    if options.search:
        for settings, each in zip(SETTINGS[peer], costs):
            print(f"  {peer} {settings}: {each:.3g}", flush=True)
    best = results[int(np.argmin(costs))]
    best.save(kept)
    return best


def scale_of(results: list[Result]) -> Array:
    """What a pixel's variance is divided by. The median keeps any one's fireflies out of it."""
    means = np.array([result.images.mean(0) @ LUMINANCE for result in results])
    padded = np.pad(means, ((0, 0), (1, 1), (1, 1)), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (1, 3, 3))
    blurred = np.median(windows.mean((3, 4, 5)), 0)
    return np.asarray(blurred**2 + 0.01 * blurred.mean() ** 2)


def cost(result: Result, scale: Array, forgiven: float = 0) -> float:
    errors = np.var(result.images @ LUMINANCE, 0, ddof=1) / scale
    kept = errors[errors <= np.quantile(errors, 1 - forgiven)]
    return float(kept.mean()) * result.seconds


def rows(name: str, results: dict[str, Result]) -> Iterator[list[str]]:
    scale = scale_of(list(results.values()))
    ours = [cost(results["sheaf"], scale, share) for share in (0, WORST)]
    for renderer, result in results.items():
        whole, trimmed = (cost(result, scale, share) for share in (0, WORST))
        mean = (result.images @ LUMINANCE).mean()
        times = f"{result.loading:.2f}", f"{result.seconds:.2f}", str(result.samples)
        costs = f"{whole:.3g}", f"{whole / ours[0]:.2f}"
        costs_trimmed = f"{trimmed:.3g}", f"{trimmed / ours[1]:.2f}"
        yield [name, renderer, f"{mean:.4f}", *times, *costs, *costs_trimmed]


def save_pictures(file: Path, results: dict[str, Result]) -> None:
    strip = np.hstack([result.images[0] for result in results.values()])
    Image.fromarray((255 * strip.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)).save(file)


def main() -> None:
    parser = argparse.ArgumentParser("./run peers", description=__doc__)
    add = parser.add_argument
    add("scenes", nargs="*", type=Path, help="scene files that name no other file")
    add("--sky", type=Path, help="a lat-long EXR, to light a million triangles")
    add("--seconds", type=float, default=2, help="of one render (default 2)")
    add("--only", choices=["sheaf"], help="reuse the last results of the peers")
    add("--search", action="store_true", help="try all of the peers' settings")
    options = parser.parse_args()
    scenes = [stage(file) for file in options.scenes]
    if options.sky:
        scenes.append(stage_garden(options.sky, fresh=not options.only))
    if not scenes:
        parser.error("name a scene or a sky")
    hardware, lines = machine(), []
    for scene in scenes:
        print(scene, flush=True)
        results = {"sheaf": race_sheaf(scene, options.seconds)}
        results |= {peer: race_peer(peer, scene, options) for peer in COMMANDS}
        save_pictures(scene.with_name("pictures.png"), results)
        lines += list(rows(scene.parent.name, results))
    heads = ["Scene", "Renderer", "Mean", "Loading, s", "Render, s", "Samples"]
    heads += ["Cost", "Ratio", "Trimmed cost", "Trimmed ratio"]
    print(f"\n{hardware}\n\n{table(heads, lines)}")


if __name__ == "__main__":
    main()

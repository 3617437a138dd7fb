"""Measures `residual` against `path` on scenes/relight.json, into docs/residual.md."""

import json
import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import DOCS, ROOT, machine, publish, render_file, table

SCENE = ROOT / "scenes/relight.json"
DIRECT = ("--paths", "L D E")
PASSES, WARM = 4, 7  # of each frame; the frame that `path` must match
TRIAL = 16  # passes of `path`, from which its other runs are planned
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 320, 64, 36, 560, 276


@dataclass(frozen=True)
class Result:
    error: float  # relative MSE, as in docs/comparing.md
    cpu: float
    energy: float


def measure(
    plan: str, passes: int, frame: int, *options: str, folder: str = ""
) -> Result:
    """Of two renders that share nothing. With a folder, each has a memory there."""
    runs = []
    for seed in "01":
        memory = ("--memory", str(Path(folder, f"{seed}.memory"))) if folder else ()
        own = ("--frames", str(frame), "--seed", seed, "--threads", "1", *memory)
        runs.append(render_file(SCENE, plan, passes, *own, *options))
    a, b = (run.luminance for run in runs)
    mean = (a + b) / 2
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(mean, 1, "edge"), (3, 3))
    scale = windows.mean(axis=(2, 3)) ** 2 + 0.01 * mean.mean() ** 2
    error = float(((a - b) ** 2 / 2 / scale).mean())
    result = Result(error, sum(run.cpu for run in runs) / 2, float(mean.mean()))
    print(f"{plan}, frame {frame}, {passes} passes: {result}", flush=True)
    return result


def match(goal: Result, first: Result) -> tuple[float, Result]:
    """The seconds in which `path` gets down to that error, and its nearest run."""
    passes = round(TRIAL * (first.error / goal.error) ** 0.8)
    last = measure("path", passes, WARM, *DIRECT)
    slope = math.log(last.cpu / first.cpu) / math.log(last.error / first.error)
    return last.cpu * (goal.error / last.error) ** slope, last


def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def plot(curves: dict[str, list[float]], events: dict[int, str]) -> str:
    errors = [error for curve in curves.values() for error in curve]
    low, high = math.log10(min(errors) / 1.5), math.log10(max(errors) * 1.5)
    frames = len(errors) // len(curves)

    def x(frame: float) -> float:
        return LEFT + (RIGHT - LEFT) * (frame - 0.5) / frames

    def y(error: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log10(error) - low) / (high - low)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for tick in (step * 10.0**power for power in range(-6, 1) for step in (1, 3)):
        if low < math.log10(tick) < high:
            parts.append(f'<path d="M{LEFT} {y(tick):.0f}H{RIGHT}" stroke="#ddd"/>')
            parts.append(text(LEFT - 6, y(tick) + 4, f"{tick:.1g}", "end"))
    for frame, event in events.items():
        line = f"M{x(frame - 0.5):.0f} {TOP}V{BOTTOM}"
        parts.append(f'<path d="{line}" stroke="#888" stroke-dasharray="3"/>')
        parts.append(text(x(frame - 0.5), TOP - 8, event))
    parts += [text(x(k), BOTTOM + 16, k) for k in range(1, frames + 1)]
    parts += [text((LEFT + RIGHT) / 2, BOTTOM + 36, "frame")]
    parts += [text(6, TOP - 8, "relative MSE", "start")]
    for (name, curve), colour in zip(curves.items(), ("#0072b2", "#d55e00")):
        points = " ".join(f"{x(k + 1):.0f},{y(e):.1f}" for k, e in enumerate(curve))
        style = f'fill="none" stroke="{colour}" stroke-width="2"'
        parts.append(f'<polyline points="{points}" {style}/>')
        parts.append(text(RIGHT, y(curve[-1]) + 4, name, "start"))
    size = f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
    return "\n".join([head, *parts, "</svg>\n"])


def row(name: str, result: Result) -> list[str]:
    figures = (result.error, result.cpu, result.error * result.cpu)
    return [name, *(f"{figure:.3g}" for figure in figures)]


def main() -> None:
    hardware = machine()
    frames = list(enumerate(json.loads(SCENE.read_text("utf-8"))["frames"], 1))
    events = {
        k: "new colours" if len(changes) > 1 else "table moved"
        for k, changes in frames
        if changes
    }
    with tempfile.TemporaryDirectory() as folder:
        ours = {
            k: measure("residual,path", PASSES, k, *DIRECT, folder=folder)
            for k, _ in frames
        }
        whole = measure("residual,path", PASSES, len(frames), folder=folder)
    warm = ours[WARM]
    trial = measure("path", TRIAL, WARM, *DIRECT)
    passes = round(TRIAL * warm.cpu / trial.cpu)
    theirs = {k: measure("path", passes, k, *DIRECT) for k in (1, *events)}
    curves = {
        "residual": [result.error for result in ours.values()],
        "path, in equal time": [
            theirs[max(j for j in theirs if j <= k)].error for k in ours
        ],
    }
    (DOCS / "relight.svg").write_text(plot(curves, events), "utf-8")
    seconds, long = match(warm, trial)
    rows = [row("`residual`, frame 1: cold", ours[1])]
    rows += [row(f"`residual`, frame {k}: {e}", ours[k]) for k, e in events.items()]
    rows += [row(f"`path`, frame {WARM}: equal time", theirs[WARM])]
    rows += [row(f"`path`, frame {WARM}: about equal error", long)]
    rows += [row("All the light, `residual,path`, last frame", whole)]
    rows += [row("All the light, `path`", measure("path", 2 * PASSES, len(frames)))]
    verdict = (
        f"`path` needs {seconds:.1f} s for the error of frame {WARM}: "
        f"**{seconds / warm.cpu:.1f} times** as long. "
        f"The ratio of their energies is {warm.energy / long.energy:.4f}."
    )
    figures = table(("Render", "Relative MSE", "CPU s", "Their product"), rows)
    publish("residual.md", "relight", f"{figures}\n\n{verdict}\n{hardware}")


if __name__ == "__main__":
    main()

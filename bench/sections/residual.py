"""`residual` beside `path`, on a sequence of changing lights."""

import json
import math
from dataclasses import dataclass

from harness import ROOT, render_file
from peers.race import Reference
from sections.bench import Bench
from sections.plots import COLOURS, drawing, text

SCENE = ROOT / "scenes/relight.json"
DIRECT = ("--paths", "L D E")
PASSES, WARM = 4, 7  # of each frame; the frame that `path` must match
TRIAL = 16  # passes of `path`, from which its other runs are planned
HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 320, 64, 36, 560, 276


@dataclass(frozen=True)
class Result:
    error: float  # relative MSE, as in docs/comparing.md
    cpu: float
    energy: float


def render_frame(
    bench: Bench, plan: str, passes: int, frame: int, *options: str
) -> Result:
    """Of two renders that share nothing. With `residual`, each has a memory."""
    runs = []
    for seed in 2 * bench.seed, 2 * bench.seed + 1:
        memory = (
            ("--memory", bench.folder / f"{seed}.memory") if "residual" in plan else ()
        )
        own = "--frames", frame, "--seed", seed, "--threads", 1, *memory
        runs.append(
            render_file(
                SCENE,
                plan,
                passes,
                *own,
                *options,
                *bench.pick([], ["--resolution", "32x18"]),
            )
        )
    pair = Reference(*(run.colours for run in runs))
    error, mean = pair.own_noise(), pair.mean
    return Result(error, sum(run.cpu for run in runs) / 2, float(mean.mean()))


def match(bench: Bench, goal: Result, first: Result) -> tuple[float, Result]:
    """The seconds in which `path` gets down to that error, and its nearest run."""
    passes = max(round(TRIAL * (first.error / goal.error) ** 0.8), 2 * TRIAL)
    last = render_frame(bench, "path", passes, WARM, *DIRECT)
    slope = math.log(last.cpu / first.cpu) / math.log(last.error / first.error)
    return last.cpu * (goal.error / last.error) ** slope, last


def plot(curves: dict[str, list[float]], events: dict[int, str]) -> str:
    errors = [error for curve in curves.values() for error in curve]
    low, high = math.log10(min(errors) / 1.5), math.log10(max(errors) * 1.5)
    frames = len(errors) // len(curves)

    def x(frame: float) -> float:
        return LEFT + (RIGHT - LEFT) * (frame - 0.5) / frames

    def y(error: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log10(error) - low) / (high - low)

    parts = []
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
    for (name, curve), colour in zip(curves.items(), COLOURS):
        points = " ".join(f"{x(k + 1):.0f},{y(e):.1f}" for k, e in enumerate(curve))
        style = f'fill="none" stroke="{colour}" stroke-width="2"'
        parts.append(f'<polyline points="{points}" {style}/>')
        parts.append(text(RIGHT, y(curve[-1]) + 4, name, "start"))
    return drawing(HEIGHT, parts)


def row(name: str, result: Result) -> list[str]:
    figures = (result.error, result.cpu, result.error * result.cpu)
    return [name, *(f"{figure:.3g}" for figure in figures)]


def measure(bench: Bench) -> None:
    frames = list(enumerate(json.loads(SCENE.read_text("utf-8"))["frames"], 1))
    events = {
        k: "new colours" if len(changes) > 1 else "table moved"
        for k, changes in frames
        if changes
    }
    ours = {
        k: render_frame(bench, "residual,path", PASSES, k, *DIRECT) for k, _ in frames
    }
    whole = render_frame(bench, "residual,path", PASSES, len(frames))
    warm = ours[WARM]
    trial = render_frame(bench, "path", TRIAL, WARM, *DIRECT)
    passes = max(round(TRIAL * warm.cpu / trial.cpu), 1)
    theirs = {k: render_frame(bench, "path", passes, k, *DIRECT) for k in (1, *events)}
    curves = {
        "residual": [result.error for result in ours.values()],
        "path, in equal time": [
            theirs[max(j for j in theirs if j <= k)].error for k in ours
        ],
    }
    bench.report.plots["relight.svg"] = plot(curves, events)
    seconds, long = match(bench, warm, trial)
    rows = [row("`residual`, frame 1: cold", ours[1])]
    rows += [row(f"`residual`, frame {k}: {e}", ours[k]) for k, e in events.items()]
    rows += [row(f"`path`, frame {WARM}: equal time", theirs[WARM])]
    rows += [row(f"`path`, frame {WARM}: about equal error", long)]
    rows += [row("All the light, `residual,path`, last frame", whole)]
    rows += [
        row(
            "All the light, `path`",
            render_frame(bench, "path", 2 * PASSES, len(frames)),
        )
    ]
    verdict = (
        f"`path` needs {seconds:.1f} s for the error of frame {WARM}: "
        f"**{seconds / warm.cpu:.1f} times** as long. "
        f"The ratio of their energies is {warm.energy / long.energy:.4f}."
    )
    heads = "Render", "Relative MSE", "CPU s", "Their product"
    bench.report.table("relight", heads, rows, verdict, page="residual.md")
    bench.report.at_least(
        "A warm frame of `residual`: ratio to `path`", seconds / warm.cpu, 10
    )

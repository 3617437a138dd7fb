"""Time and memory at ten times the triangles, lights and pixels; and a pixel's cost in a large image."""

from collections.abc import Callable
from pathlib import Path

from harness import render_file, rendering, weigh
from inputs.lamps import lamp_room
from inputs.rooms import KINDS, Rooms
from peers.race import Reference
from sections.bench import Bench
from sections.report import figure

PASSES = 8
# The most that ten times as many may cost: in set-up, in a pass and in memory. A tree takes n log n to build, log n to search.
ALLOWED = {"triangles": (12, 1.5, 10), "lights": (13, 1.5, 10), "pixels": (10, 10, 10)}


def written(bench: Bench, text: Callable[[Rooms], str]) -> Path:
    (bench.folder / "scene.pbrt").write_text(
        text(Rooms(bench.random("growth"), bench.folder))
    )
    return bench.folder / "scene.pbrt"


def job(bench: Bench, what: str, count: int) -> tuple[Path, str]:
    size = bench.pick("320x240", "64x48")
    if what == "triangles":
        return written(bench, lambda rooms: rooms.pool(count)), size
    if what == "lights":
        return lamp_room(bench.random(what), bench.folder, "quad", count, count), size
    height = round((count * 3 / 4) ** 0.5)
    return written(bench, Rooms.ball), f"{round(count / height)}x{height}"


def needs(bench: Bench, scene: Path, size: str) -> tuple[float, float, float]:
    """CPU seconds up to the first pass's image, and of a later pass; and megabytes."""
    options = "--resolution", size, "--threads", 1, "--seed", bench.seed
    first, _ = weigh(rendering(scene, 1, bench.folder / "image.pfm", *options))
    whole, megabytes = weigh(
        rendering(scene, 1 + PASSES, bench.folder / "image.pfm", *options)
    )
    return first.cpu, max(whole.cpu - first.cpu, 1e-3) / PASSES, megabytes


def tenfold(bench: Bench) -> None:
    counts = bench.pick(
        {"triangles": 200_000, "lights": 2000, "pixels": 76_800},
        {"triangles": 2000, "lights": 20, "pixels": 768},
    )
    rows = []
    for what in bench.cases(counts, "*"):
        few, many = (
            needs(bench, *job(bench, what, counts[what] * factor)) for factor in (1, 10)
        )
        rows.append([f"{counts[what]:,} {what}"])
        for name, before, after, bound in zip(
            ("the first pass", "a later pass", "memory"), few, many, ALLOWED[what]
        ):
            rows[-1].append(
                f"{figure(before)} → {figure(after)} ({after / before:.1f}×)"
            )
            bench.report.at_most(f"Ten times the {what}: {name}", after / before, bound)
    bench.report.table(
        "tenfold", ["From", "First pass, CPU s", "A later pass, CPU s", "MB"], rows
    )


def of_a_pixel(bench: Bench, scene: Path, size: str) -> tuple[float, float]:
    """CPU microseconds in a pass, and those of all passes times the relative variance."""
    runs = [
        render_file(
            scene, "auto", PASSES, "--resolution", size, "--seed", 100 * bench.seed + k
        )
        for k in (0, 1)
    ]
    micros = 1e6 * (runs[0].cpu + runs[1].cpu) / 2 / runs[0].luminance.size
    return micros / PASSES, micros * Reference(
        *(run.colours for run in runs)
    ).own_noise()


def resolution(bench: Bench) -> None:
    sizes, rows = bench.pick(("320x240", "1920x1080"), ("64x48", "192x108")), []
    for kind in bench.cases(["ball", "box"], "ball"):
        scene = written(bench, KINDS[kind])
        small, large = (of_a_pixel(bench, scene, size) for size in sizes)
        rows.append([kind])
        for name, before, after in zip(("time", "cost"), small, large):
            rows[-1] += map(figure, (before, after, after / before))
            bench.report.at_most(
                f"A pixel's {name} at {sizes[1]} over {sizes[0]}, {kind}",
                after / before,
                1,
            )
    heads = [
        "Scene",
        f"µs at {sizes[0]}",
        f"At {sizes[1]}",
        "Ratio",
        f"Cost at {sizes[0]}",
        f"At {sizes[1]}",
        "Ratio",
    ]
    bench.report.table("resolution", heads, rows)


def measure(bench: Bench) -> None:
    tenfold(bench)
    resolution(bench)

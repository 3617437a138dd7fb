"""Two threads over one, the serial share, and what 64 threads would take."""

from harness import rendering, run, weigh
from inputs.rooms import KINDS, Rooms
from sections.bench import Bench
from sections.report import figure

MANY = 64
REPEATS = 5  # of which the fastest counts
CASES = {
    "ball": ("ball", "320x240", 48),
    "pool": ("pool", "320x240", 32),
    "box": ("box", "320x240", 64),
    "ball-large": ("ball", "1280x720", 12),
}


def measure(bench: Bench) -> None:
    scene, image, rows = bench.folder / "scene.pbrt", bench.folder / "image.pfm", []

    def command(kind: str, size: str, passes: int, threads: int) -> list[object]:
        scene.write_text(KINDS[kind](Rooms(bench.random(kind), bench.folder)))
        return rendering(
            scene,
            passes,
            image,
            "--resolution",
            size,
            "--threads",
            threads,
            "--seed",
            bench.seed,
        )

    for name in bench.cases(CASES, "ball"):
        kind, size, passes = CASES[name]
        pairs = [
            [
                run(command(kind, bench.pick(size, "64x48"), passes, threads))
                for threads in (1, 2)
            ]
            for _ in range(bench.pick(REPEATS, 1))
        ]
        one, two = (min(runs, key=lambda spent: spent.wall) for runs in zip(*pairs))
        # Two cores are busy in the parallel part, and one in the serial: cpu = serial + 2 (wall - serial).
        gain, serial = one.wall / two.wall, min(max(2 * two.wall / two.cpu - 1, 0), 1)
        most = 1 / (serial + (1 - serial) / MANY)
        case = f"{kind} at {size}"
        rows.append(
            [
                case,
                str(passes),
                *map(
                    figure,
                    (one.wall, two.wall, gain, two.cpu / one.cpu, 100 * serial, most),
                ),
            ]
        )
        bench.report.at_least(f"Two threads over one, {case}", gain, 1.9)
        bench.report.at_most(
            f"The serial share, {case}, %", 100 * serial, round(100 / (MANY - 1), 1)
        )
    size = bench.pick("3840x2160", "160x120")
    few, many = (weigh(command("ball", size, 1, threads))[1] for threads in (2, MANY))
    bench.report.at_most(
        f"Memory for each further thread at {size}, MB", (many - few) / (MANY - 2), 10
    )
    note = f"The ball at {size} takes {few:.0f} MB on 2 threads, and {many:.0f} MB on {MANY}."
    heads = [
        "Scene",
        "Passes",
        "One thread, s",
        "Two, s",
        "Gain",
        "CPU time, two over one",
        "Serial, %",
        f"Most gain of {MANY}",
    ]
    bench.report.table("threads", heads, rows, note)

"""A sample of `path` among 100 and among 10,000 lights."""

from harness import PLAIN
from inputs.lamps import lamp_room
from sections.bench import Bench

FEW = 100


def measure(bench: Bench) -> None:
    many, width, height = bench.pick((10_000, 320, 240), (1000, 64, 48))

    def nanoseconds(kind: str, lit: int, bodies: int) -> float:
        scene = lamp_room(bench.random(kind), bench.folder, kind, lit, bodies)
        options = "--threads", 1, "--resolution", f"{width}x{height}", *PLAIN
        return 1e9 * bench.pass_time(scene, "path", *options) / (width * height)

    rows = []
    for kind in bench.cases(["point", "quad", "sphere"], "quad"):
        bare, few, all_lit = (
            nanoseconds(kind, *counts)
            for counts in ((FEW, FEW), (FEW, many), (many, many))
        )
        rows.append(
            [
                f"`{kind}`",
                f"{few:.0f}",
                f"{all_lit:.0f}",
                f"{all_lit / few:.2f}",
                f"{all_lit / bare:.2f}",
            ]
        )
        bench.report.at_most(
            f"A sample among {many:,} lights over {FEW}, `{kind}`", all_lit / few, 2
        )
    heads = [
        "Lights",
        f"ns with {FEW}",
        f"ns with {many:,}",
        "Ratio",
        f"Over {FEW} lamps and no dark ones",
    ]
    bench.report.table("lights", heads, rows)

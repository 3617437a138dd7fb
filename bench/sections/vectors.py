"""The splat and crossing loops in each instruction set, beside a build that is not vectorised."""

import os
import subprocess
from pathlib import Path

from harness import PLAIN, ROOT, SHEAF, rig_file, run
from inputs.rooms import Rooms
from sections.bench import Bench
from sections.report import figure

SCALAR = ROOT / "build/scalar/sheaf"
BUILDS = {
    "scalar": (SCALAR, "baseline"),
    "SSE2": (SHEAF, "baseline"),
    "AVX2": (SHEAF, "avx2"),
    "AVX-512": (SHEAF, "avx512"),
}
# So many draws of a member leave little of a pass but its crossings.
LOOPS = {
    "splat": ("", "splat", "L S+ V E"),
    "cone": ("lamp-1.25", "8*cone", "L V E"),
    "six-way": ("lamp-1.25", "six-way", "A V E"),
    "hourglass": ("lamp-0.2", "8*hourglass", "L B V E"),
}


def build_scalar() -> None:
    """The baseline of x86-64 has SSE2, so it is no measure of scalar code."""
    options = "-DSHEAF_ISAS=baseline", "-DCMAKE_C_FLAGS=-fno-tree-vectorize"
    run(["cmake", "-S", ROOT, "-B", SCALAR.parent, "-G", "Ninja", *options])
    run(["cmake", "--build", SCALAR.parent, "--target", "product"])


def environment(isa: str) -> dict[str, str]:
    return os.environ | {"SHEAF_ISA": isa}


def runs(program: Path, isa: str) -> bool:
    """Whether that variant was built, and the CPU has it."""
    if not (
        program.parent / "host" / isa.removeprefix("baseline") / "transport.so"
    ).exists():
        return False
    return f"instruction set: {isa}" in subprocess.check_output(
        [program, "list"], text=True, env=environment(isa)
    )


def measure(bench: Bench) -> None:
    if not bench.quick:
        build_scalar()
    ball, rows = bench.folder / "ball.pbrt", []
    ball.write_text(Rooms(bench.random("ball"), bench.folder).ball())
    for name in bench.cases(LOOPS, "splat", "cone"):
        rig, plan, paths = LOOPS[name]
        options = (
            "--paths",
            paths,
            "--threads",
            1,
            "--resolution",
            bench.pick("320x240", "64x48"),
            *PLAIN,
        )
        times = {
            build: bench.pass_time(
                rig_file(rig) if rig else ball,
                plan,
                *options,
                program=program,
                env=environment(isa),
            )
            for build, (program, isa) in BUILDS.items()
            if runs(program, isa)
        }

        def gain(fast: str, slow: str) -> float | None:
            return (
                times[slow] / times[fast] if fast in times and slow in times else None
            )

        gains = gain("AVX2", "scalar"), gain("AVX-512", "AVX2")
        cells = [
            figure(1000 * times[build]) if build in times else "–" for build in BUILDS
        ]
        rows.append(
            [
                f"`{plan}`",
                f"`{paths}`",
                *cells,
                *(figure(each) if each else "–" for each in gains),
            ]
        )
        bench.report.at_least(f"AVX2 over scalar code, `{plan}`", gains[0], 3)
        bench.report.at_least(f"AVX-512 over AVX2, `{plan}`", gains[1], 1)
    heads = [
        "Plan",
        "Paths",
        *(f"{build}, ms" for build in BUILDS),
        "AVX2 over scalar",
        "AVX-512 over AVX2",
    ]
    bench.report.table("vectors", heads, rows)

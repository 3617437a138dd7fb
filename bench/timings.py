"""Times a plain pass of each member and mixture, and rewrites those tables of docs/performance.md."""

import statistics
from functools import cache

from declarations import DIRECTIONS, PLANES, VOLUMES, Entry, read_roster
from harness import PLAIN, machine, publish, render, table

FEW, SECONDS, REPEATS = 4, 0.15, 3
DRAWS = 4
MIXTURES = [
    ("nee-equiangular+cone", "L V E"),
    ("six-way+nee-equiangular", "A V E"),
    ("hourglass+meridian", "L B V E"),
    ("hourglass+tracer-beam", "L B V E"),
]


@cache
def pass_time(rig: str, plan: str, paths: str = "") -> float:
    """Milliseconds: the slope between the best short render and the best long one."""
    options = ["--resolution", "217x140", "--threads", "2", *PLAIN]
    options += ["--paths", paths] if paths else []

    def best(passes: int, repeats: int) -> float:
        return min(render(rig, plan, passes, *options).wall for _ in range(repeats))

    short = best(FEW, REPEATS)
    more = 2 * FEW
    while best(FEW + more, 1) < short + SECONDS:
        more *= 2
    return 1000 * (best(FEW + more, REPEATS) - short) / more


def target(entry: Entry) -> str:
    straight = entry.family in (DIRECTIONS, PLANES, VOLUMES) and len(entry.members) == 1
    return "0.6" if straight else "3" if entry.name == "hourglass" else ""


def member_row(entry: Entry) -> list[str]:
    rig, paths = entry.family.rig, entry.single_scatter
    single, whole = pass_time(rig, entry.name, paths), pass_time(rig, entry.name)
    return [
        f"`{entry.name}`",
        rig,
        f"`{paths}`",
        f"{single:.2f}",
        target(entry),
        f"{whole:.2f}",
    ]


def mixture_row(mixture: str, paths: str, roster: dict[str, Entry]) -> list[str]:
    rig = DIRECTIONS.rig
    members = [m for part in mixture.split("+") for m in roster[part].members]
    alone = [pass_time(rig, member, paths) for member in members]
    marginal = [
        (pass_time(rig, f"{DRAWS}*{member}", paths) - once) / (DRAWS - 1)
        for member, once in zip(members, alone)
    ]
    shared = statistics.mean(alone) - statistics.mean(marginal)
    mixed = pass_time(rig, mixture, paths)
    overhead = mixed / (shared + sum(marginal)) - 1
    times = (f"{time:.2f}" for time in (shared, sum(marginal), mixed))
    return [f"`{mixture}`", *times, f"{100 * overhead:+.0f} %", "15 %"]


def main() -> None:
    roster = {entry.name: entry for entry in read_roster()}
    heads = ["Strategy", "Rig", "Paths", "ms a pass", "Target", "With all its claims"]
    parts = machine(), table(heads, map(member_row, roster.values()))
    publish("performance.md", "members", "\n\n".join(parts))
    heads = ["Mixture", "Shared, ms", "Draws, ms", "Mixed, ms", "Overhead", "Target"]
    rows = (mixture_row(mixture, paths, roster) for mixture, paths in MIXTURES)
    publish("performance.md", "mixtures", table(heads, rows))


if __name__ == "__main__":
    main()

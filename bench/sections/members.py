"""A plain pass of each member and mixture."""

import statistics
from collections.abc import Callable
from functools import cache

from harness import PLAIN, rig_file
from members.declarations import DIRECTIONS, PLANES, VOLUMES, Entry, read_roster
from sections.bench import Bench

PassTime = Callable[[str, str, str], float]  # a rig, a plan and paths, to milliseconds
DRAWS = 4
STRAIGHT, HOURGLASS, OVERHEAD = 0.6, 3, 15
MIXTURES = {
    "nee-equiangular+cone": "L V E",
    "six-way+nee-equiangular": "A V E",
    "hourglass+meridian": "L B V E",
    "hourglass+tracer-beam": "L B V E",
}


def members(bench: Bench, roster: dict[str, Entry], time_of: PassTime) -> None:
    rows, straight = [], {}
    for name in bench.cases(roster, "cone", "hourglass"):
        entry = roster[name]
        rig, paths, target = entry.family.rig, entry.single_scatter, ""
        single, whole = time_of(rig, name, paths), time_of(rig, name, "")
        if entry.family in (DIRECTIONS, PLANES, VOLUMES) and len(entry.members) == 1:
            straight[name], target = single, str(STRAIGHT)
        elif name == "hourglass":
            bench.report.at_most("A pass of `hourglass`, ms", single, HOURGLASS)
            target = str(HOURGLASS)
        rows.append(
            [f"`{name}`", rig, f"`{paths}`", f"{single:.2f}", target, f"{whole:.2f}"]
        )
    bench.report.at_most(
        "A pass of the slowest straight-line member, ms",
        max(straight.values(), default=None),
        STRAIGHT,
    )
    heads = ["Strategy", "Rig", "Paths", "ms a pass", "Target", "With all its claims"]
    bench.report.table("members", heads, rows)


def mixtures(bench: Bench, roster: dict[str, Entry], time_of: PassTime) -> None:
    rows, rig = [], DIRECTIONS.rig
    for mixture in bench.cases(MIXTURES, "nee-equiangular+cone"):
        paths = MIXTURES[mixture]
        parts = [m for part in mixture.split("+") for m in roster[part].members]
        alone = [time_of(rig, member, paths) for member in parts]
        marginal = [
            (time_of(rig, f"{DRAWS}*{member}", paths) - once) / (DRAWS - 1)
            for member, once in zip(parts, alone)
        ]
        shared = statistics.mean(alone) - statistics.mean(marginal)
        mixed = time_of(rig, mixture, paths)
        ratio = mixed / (shared + sum(marginal))
        times = (f"{time:.2f}" for time in (shared, sum(marginal), mixed))
        rows.append(
            [f"`{mixture}`", *times, f"{100 * (ratio - 1):+.0f} %", f"{OVERHEAD} %"]
        )
        bench.report.at_most(f"`{mixture}` over its parts", ratio, 1 + OVERHEAD / 100)
    heads = ["Mixture", "Shared, ms", "Draws, ms", "Mixed, ms", "Overhead", "Target"]
    bench.report.table("mixtures", heads, rows)


def measure(bench: Bench) -> None:
    @cache
    def time_of(rig: str, plan: str, paths: str) -> float:
        options = [
            "--resolution",
            bench.pick("217x140", "64x48"),
            "--threads",
            "2",
            *PLAIN,
        ]
        options += ["--paths", paths] if paths else []
        return 1000 * bench.pass_time(
            rig_file(rig), plan, *options, clock="wall", seconds=0.15
        )

    roster = {entry.name: entry for entry in read_roster()}
    members(bench, roster, time_of)
    mixtures(bench, roster, time_of)

"""What a section is given: the options, a folder, a seed and a report."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import TypeVar

import numpy as np
from harness import SHEAF, rendering, run
from sections.report import Report

T = TypeVar("T")


@dataclass(frozen=True)
class Bench:
    report: Report
    folder: Path  # emptied after the section
    kept: Path  # for pictures that outlast it
    seed: int
    quick: bool
    only: list[str]
    seconds: float  # of one render in a race
    scenes: list[Path]
    sky: Path | None
    pbrt: Path | None
    tungsten: Path | None

    def pick(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def random(self, name: str) -> np.random.Generator:
        """So a case is the same whichever others are run."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def cases(self, names: Iterable[str], *quick: str) -> list[str]:
        """Those to run: as `--only` says, or else all, or in a quick run those that are named here."""
        patterns = self.only or self.pick(["*"], list(quick))
        return [name for name in names if any(fnmatch(name, each) for each in patterns)]

    def pass_time(
        self,
        scene: Path,
        plan: str,
        *options: object,
        clock: str = "cpu",
        seconds: float = 0.4,
        program: Path = SHEAF,
        env: dict[str, str] | None = None,
    ) -> float:
        """Seconds: the slope between the best short render and the best long one, which is so much longer."""
        few, repeats = self.pick((2, 3), (1, 1))

        def time_of(passes: int) -> float:
            _, *words = rendering(scene, passes, self.folder / "image.pfm", *options)
            spent = run(
                [program, *words, "--strategy", plan, "--seed", self.seed], env=env
            )
            return float(getattr(spent, clock))

        short, more = min(time_of(few) for _ in range(repeats)), few
        while (long := time_of(few + more)) < short + self.pick(seconds, 0.05):
            more *= 3
        best = min([long, *(time_of(few + more) for _ in range(repeats - 1))])
        return ((best if best > short else long) - short) / more

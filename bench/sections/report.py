"""What a section found: tables for the manual, plots, and figures beside their targets."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harness import DOCS, rewrite, split_page, table

PAGE = "performance.md"


def figure(value: float) -> str:
    """Three digits, and no exponent."""
    if not math.isfinite(value) or not value:
        return f"{value:g}"
    places = 2 - math.floor(math.log10(abs(value)))
    return f"{round(value, places):,.{max(places, 0)}f}"


@dataclass(frozen=True)
class Target:
    name: str
    value: float | None  # None if it could not be measured
    sign: str
    bound: float

    @property
    def gap(self) -> float:
        """The factor by which it falls short; at most 1 if it is met."""
        if self.value is None:
            return 1
        short, long = (
            (self.value, self.bound) if self.sign == "≥" else (self.bound, self.value)
        )
        return long / short if short > 0 else math.inf

    @property
    def verdict(self) -> str:
        return "not run" if self.value is None else "met" if self.gap <= 1 else "MISSED"

    def row(self) -> list[str]:
        value = "" if self.value is None else figure(self.value)
        gap = f"{self.gap:.2f}×" if self.gap > 1 else ""
        return [self.name, value, f"{self.sign} {self.bound:,g}", self.verdict, gap]


def target_table(rows: Iterable[list[str]]) -> str:
    """A row is a section's name and its target's cells. The worst gap comes first."""
    return table(
        ["Section", "Target", "Measured", "Wanted", "Verdict", "Gap"],
        sorted(rows, key=lambda row: (-float(row[-1].rstrip("×") or 0), row[0])),
    )


def published_targets() -> list[list[str]]:
    lines = split_page(PAGE, "targets")[1].splitlines()[2:]
    return [line[2:-2].split(" | ") for line in lines]


@dataclass
class Report:
    conditions: str  # the machine and the seed
    seconds: float = 0
    blocks: list[tuple[str, str, str]] = field(
        default_factory=list
    )  # page, marker, text
    plots: dict[str, str] = field(default_factory=dict)
    targets: list[Target] = field(default_factory=list)

    def block(self, page: str, marker: str, text: str) -> None:
        print(f"{text}\n", flush=True)
        self.blocks.append((page, marker, text))

    def table(
        self,
        marker: str,
        heads: Sequence[str],
        rows: Iterable[Sequence[str]],
        *notes: str,
        page: str = PAGE,
    ) -> None:
        self.block(
            page,
            marker,
            "\n\n".join([table(heads, rows), *filter(None, notes), self.conditions]),
        )

    def at_least(self, name: str, value: float | None, bound: float) -> None:
        self.targets.append(Target(name, value, "≥", bound))

    def at_most(self, name: str, value: float | None, bound: float) -> None:
        self.targets.append(Target(name, value, "≤", bound))

    def save(self, file: Path) -> None:
        file.write_text(json.dumps({"version": 1} | asdict(self), indent=1), "utf-8")
        for name, text in self.plots.items():
            file.with_name(name).write_text(text, "utf-8")

    @staticmethod
    def load(file: Path) -> "Report":
        fields = json.loads(file.read_text("utf-8"))
        del fields["version"]
        return Report(
            **fields | {"targets": [Target(**each) for each in fields["targets"]]}
        )

    def publish(self) -> None:
        for page, marker, text in self.blocks:
            rewrite(page, marker, text)
        for name, text in self.plots.items():
            (DOCS / name).write_text(text, "utf-8")

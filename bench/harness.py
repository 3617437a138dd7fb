"""What the benchmarks share: running the command, and writing into the manual."""

import json
import os
import platform
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
SHEAF = ROOT / "build/sheaf"
DOCS = ROOT / "docs"
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
PLAIN = ("--set", "render.adaptive=false", "--set", "render.shrink=0")

Array = NDArray[np.float64]
Node = dict[str, Any]


class Refused(SystemExit):
    """A program failed, or cannot take a scene. Unless it is caught, it ends the script with the cause."""


@dataclass(frozen=True)
class Spent:
    cpu: float  # seconds of the whole process, with its children
    wall: float


@dataclass(frozen=True)
class Run(Spent):
    colours: Array  # rows from the top, columns, channels

    @property
    def luminance(self) -> Array:
        return np.asarray(self.colours @ LUMINANCE)


def run(command: Sequence[object], **options: Any) -> Spent:
    """The options are Popen's."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=log, stderr=log, **options)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise Refused(f"{shlex.join(words)} failed:\n{log.read()[-2000:].strip()}")
    return Spent(usage.ru_utime + usage.ru_stime, wall)


def weigh(command: Sequence[object]) -> tuple[Spent, float]:
    """Also the peak of memory, in MB. It takes GNU time, since a child of ours starts at our own peak."""
    with tempfile.NamedTemporaryFile("r") as note:
        spent = run(["/usr/bin/time", "-f", "%M", "-o", note.name, *command])
        return spent, int(note.read()) * 1024 / 1e6


def rendering(scene: Path, passes: int, image: Path, *options: object) -> list[object]:
    return [SHEAF, "render", scene, "-q", "--spp", passes, "-o", image, *options]


def rig_file(rig: str) -> Path:
    return ROOT / f"scenes/rigs/{rig}.json"


def read_pfm(path: Path) -> Array:
    _, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    values = np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4")
    return values.reshape(height, width, 3)[::-1].astype(np.float64)


def write_pfm(path: Path, colours: Array) -> None:
    head = f"PF\n{colours.shape[1]} {colours.shape[0]}\n-1\n"
    path.write_bytes(head.encode() + colours[::-1].astype("<f4").tobytes())


def render(rig: str, plan: str, passes: int, *options: str) -> Run:
    """Renders one of scenes/rigs/."""
    return render_file(rig_file(rig), plan, passes, *options)


def render_file(scene: Path, plan: str, passes: int, *options: object) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image.pfm")
        spent = run(rendering(scene, passes, image, "--strategy", plan, *options))
        return Run(spent.cpu, spent.wall, read_pfm(image))


def plugins(kind: str) -> dict[str, Node]:
    """The installed ones, as `sheaf list --json` declares them."""
    listing = json.loads(subprocess.check_output([SHEAF, "list", "--json"]))
    return {p["name"]: p for p in listing if p["kind"] == kind and p["installed"]}


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(heads), "|---" * len(heads) + "|", *map(line, rows)])


def split_page(page: str, section: str) -> tuple[str, str, str]:
    """What lies up to, between and from the page's markers for that section."""
    begin, end = f"<!-- {section} -->", f"<!-- end of {section} -->"
    before, rest = (DOCS / page).read_text("utf-8").split(begin)
    between, after = rest.split(end)
    return before + begin, between.strip(), end + after


def rewrite(page: str, section: str, text: str) -> None:
    before, _, after = split_page(page, section)
    (DOCS / page).write_text(f"{before}\n{text}\n{after}", "utf-8")


def publish(page: str, section: str, text: str) -> None:
    print(f"{text}\n", flush=True)
    rewrite(page, section, text)


def machine() -> str:
    fields = (line.split(":") for line in Path("/proc/cpuinfo").read_text().split("\n"))
    models = (field[1].strip() for field in fields if field[0].startswith("model name"))
    listing = subprocess.check_output([SHEAF, "list"], text=True)
    isa = listing.split("instruction set: ")[1].split()[0]
    hardware = f"{next(models, platform.machine())}, {os.cpu_count()} cores, {isa}"
    return (
        f"Measured on: {hardware}; load average at the start: {os.getloadavg()[0]:.1f}."
    )

"""What the benchmarks share: running the command, and writing into the manual."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
SHEAF = ROOT / "build/sheaf"
DOCS = ROOT / "docs"
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
PLAIN = ("--set", "render.adaptive=false", "--set", "render.shrink=0")

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Run:
    colours: Array  # rows from the top, columns, channels
    cpu: float  # seconds of the whole process
    wall: float

    @property
    def luminance(self) -> Array:
        return np.asarray(self.colours @ LUMINANCE)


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


def render_file(scene: Path, plan: str, passes: int, *options: str) -> Run:
    """Ends the script if the command refuses."""
    with tempfile.TemporaryDirectory() as folder:
        image, log = Path(folder, "image.pfm"), Path(folder, "log")
        command = [str(SHEAF), "render", str(scene), "-q"]
        command += ["--strategy", plan, "--spp", str(passes), "-o", str(image)]
        with log.open("w") as errors:
            start = time.perf_counter()
            process = subprocess.Popen([*command, *options], stderr=errors)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
        if process.returncode:
            sys.exit(f"{plan} on {scene.stem} failed: {log.read_text()}")
        return Run(read_pfm(image), usage.ru_utime + usage.ru_stime, wall)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(heads), "|---" * len(heads) + "|", *map(line, rows)])


def publish(page: str, section: str, text: str) -> None:
    """Prints the text, and puts it between the page's markers for that section."""
    print(f"{text}\n", flush=True)
    begin, end = f"<!-- {section} -->", f"<!-- end of {section} -->"
    before, rest = (DOCS / page).read_text("utf-8").split(begin)
    _, after = rest.split(end)
    (DOCS / page).write_text(f"{before}{begin}\n{text}\n{end}{after}", "utf-8")


def machine() -> str:
    fields = (line.split(":") for line in Path("/proc/cpuinfo").read_text().split("\n"))
    models = (field[1].strip() for field in fields if field[0].startswith("model name"))
    listing = subprocess.check_output([SHEAF, "list"], text=True)
    isa = listing.split("instruction set: ")[1].split()[0]
    hardware = f"{next(models, platform.machine())}, {os.cpu_count()} cores, {isa}"
    return (
        f"Measured on: {hardware}; load average at the start: {os.getloadavg()[0]:.1f}."
    )

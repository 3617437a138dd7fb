"""Compares the add-on with Cycles in Debian's Blender and in the module bpy, into docs/blender.md."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import DOCS, ROOT, machine, publish, table
from PIL import Image

BPY = "bpy==4.5.18"  # for Python 3.11
ARCHIVE, SCRIPTS = ROOT / "build/sheaf-blender.zip", ROOT / "tests/blender"
DEBIAN = ["blender", "-b", "--python-exit-code", "1", "-P"]
BAR, QUARTER_BAR = 0.02, 0.06
# Blender 4.0 rewrote this shader, and sheaf agrees with the new one.
BEYOND_REACH = {("3.4", "Glass, rough with many bounces")}
SECONDS = 20


def module() -> list[str]:
    """It needs an older numpy than the other scripts, and so has an environment of its own."""
    venv = ROOT / "build/bpy"
    if not (venv / "bin/pip").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", BPY], check=True)
    return [str(venv / "bin/python")]


def within(blender: list[str], script: str, *words: str | Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        clean = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        command: list[str | Path] = [*blender, SCRIPTS / script, "--", ARCHIVE, *words]
        subprocess.run(command, env=clean, stdout=subprocess.DEVNULL, check=True)


def compare(blender: list[str], folder: Path) -> tuple[str, dict[str, Any]]:
    within(blender, "compare.py", folder / "rows.json")
    result = json.loads((folder / "rows.json").read_text())
    return ".".join(map(str, result["version"])), result["rows"]


def publish_table(versions: dict[str, dict[str, Any]]) -> list[str]:
    """Returns the scenes that are off."""
    heads, misses = ["Scene"], list[str]()
    rows: dict[str, list[str]] = {}
    for version, cases in versions.items():
        heads += [f"{version}: colour", f"{version}: quarter"]
        for name, (colour, quarter) in cases.items():
            cells = [
                f"{100 * gap:+.1f} ± {100 * error:.1f}"
                for gap, error in (colour, quarter)
            ]
            if abs(colour[0]) > BAR or abs(quarter[0]) > QUARTER_BAR:
                cells[0] = f"**{cells[0]}**"
                misses += (
                    [] if (version, name) in BEYOND_REACH else [f"{name} in {version}"]
                )
            rows.setdefault(name, [name]).extend(cells)
    publish("blender.md", "parity", table(heads, rows.values()))
    return misses


def race(blender: list[str], folder: Path) -> None:
    hardware = machine()
    within(blender, "race.py", folder, str(SECONDS))
    left, right = (Image.open(folder / f"{name}.png") for name in ("CYCLES", "SHEAF"))
    both = Image.new("RGB", (2 * left.width + 4, left.height), "white")
    both.paste(left)
    both.paste(right, (left.width + 4, 0))
    both.save(DOCS / "blender/race.jpg", quality=90)
    (samples, theirs), (passes, ours), exports = json.loads(
        (folder / "race.json").read_text()
    ).values()
    text = f"Left: Cycles, {samples} samples in {theirs:.1f} s. Right: sheaf, {passes} passes in {ours:.1f} s."
    publish("blender.md", "race", f"{text} {hardware}")
    text = "a smooth mesh of a million triangles takes {:.1f} s, with a texture {:.1f} s, and 50,000 instances {:.1f} s."
    publish("blender.md", "export", f"In Blender 4.5, {text.format(*exports)}")


def main(folder: Path) -> None:
    newer = module()
    within(newer, "addon_test.py", ROOT / "build")
    misses = publish_table(dict(compare(each, folder) for each in (DEBIAN, newer)))
    race(newer, folder)
    if misses:
        sys.exit(f"Off by more than {BAR:.0%}: {'; '.join(misses)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

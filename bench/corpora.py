"""Renders the corpora at their full profile, and puts them to their gates. docs/corpora.md says how."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ROOT, SHEAF, table

SCENES = {
    corpus: sorted((ROOT / "scenes/corpora" / corpus).glob("*.json"))
    for corpus in ("hdri", "validation", "atmosphere")
}


def sheaf(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [str(word) for word in (SHEAF, *arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def judge(scene: Path, folder: Path) -> list[str]:
    """The scene's name, its outcome and the cause. A capture that is there already must be today's."""
    gate = "reference"
    if scene in SCENES["hdri"]:
        gate, image = "freeze", folder / f"{scene.stem}.exr"
        task = "--verify" if image.exists() else "--output"
        options = "--case", scene.stem, "--threads", 1, "--quiet"
        captured = sheaf("capture", scene, task, image, *options)
        if captured.returncode:
            return [scene.stem, "fail", " ".join(captured.stderr.split())]
    also = ["--gate", "sky"] * (scene in SCENES["atmosphere"])
    terms = "--folder", folder, "--json", "--limit", 1e6, "--jobs", 1
    checked = sheaf("check", scene, "--gate", gate, *also, *terms)
    if not checked.stdout:
        return [scene.stem, "fail", " ".join(checked.stderr.split())]
    tests = json.loads(checked.stdout)["tests"]
    outcome = next(
        (test["outcome"] for test in tests if test["outcome"] != "pass"), "pass"
    )
    print(f"{outcome:7} {scene.stem}", flush=True)
    return [scene.stem, outcome, "; ".join(test["cause"] for test in tests)]


def main() -> None:
    parser = argparse.ArgumentParser("./run corpora", description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="?", choices=SCENES, help="only this one")
    add(
        "--folder",
        type=Path,
        default=ROOT / "build/corpora",
        help="for captures and evidence",
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    scenes = SCENES.get(options.corpus) or sum(SCENES.values(), [])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(lambda scene: judge(scene, options.folder), scenes))
    print(f"\n{table(['Scene', 'Outcome', 'Measured'], rows)}")
    sys.exit(any(outcome != "pass" for _, outcome, _ in rows))


if __name__ == "__main__":
    main()

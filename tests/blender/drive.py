"""Packs the add-on of a build folder, and tests it in Blender with a clean profile."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(build, home):
    archive = home / "sheaf.zip"
    subprocess.run(
        [sys.executable, HERE.parent.parent / "blender/package.py", build, archive],
        check=True,
    )
    clean = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "PYTHONDONTWRITEBYTECODE": "1",
    }

    def blender(*words):
        command = ["blender", "-b", "--python-exit-code", "1", *words]
        return subprocess.run(
            command, env=clean, cwd=home, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    blender("-P", HERE / "addon_test.py", "--", archive, build)
    # That saved the preferences, and a scene for Eevee with motion blur.
    printed = blender(
        "moving.blend", "-E", "SHEAF", "-o", "//frames/#", "-s", "1", "-e", "2", "-a"
    )
    first, second = (file.read_bytes() for file in sorted(home.glob("frames/*")))
    assert first != second, "the frames of an animation are alike"
    assert 'Warning: Sheaf: Scene "Scene": motion blur is left out' in printed, printed


if not shutil.which("blender"):
    sys.exit("This test needs Blender, which ./run test installs.")
with tempfile.TemporaryDirectory(prefix="a home with spaces, é ") as folder:
    main(Path(sys.argv[1]).resolve(), Path(folder))

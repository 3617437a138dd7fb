"""Prints how soon a cancel takes effect, in libsheaf and in the command.

Usage: cancel.py
"""

import ctypes
import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from harness import ROOT, SHEAF, table

BALL = ROOT / "scenes/ball.json"
PLANS = ["auto", "naive", "ball-caustic", "surface-photon-map", "surface-sheet", "grid"]
MOMENTS = [0.05, 0.2, 0.5, 1.0]  # seconds after the start
SIDE = 1500  # of the large mesh, in vertices
CANCELLED = 1

LIBRARY = ctypes.CDLL(str(SHEAF.with_name("libsheaf.so")))
LIBRARY.sheaf_renderer_new.restype = ctypes.c_void_p
SILENCE = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)(lambda *_: None)


def write_mesh(path: Path) -> None:
    x, z = np.meshgrid(*2 * [np.linspace(-5, 5, SIDE)])
    points = np.stack([x, 0.1 * np.sin(9 * x) * np.sin(7 * z), z], -1).astype("<f4")
    corners = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:-1, :-1].ravel()
    faces = np.empty(len(corners), [("count", "u1"), ("indices", "<i4", 4)])
    faces["count"] = 4
    faces["indices"] = corners[:, None] + [0, SIDE, SIDE + 1, 1]
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {SIDE * SIDE}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + points.tobytes() + faces.tobytes())


def write_scenes(folder: Path) -> dict[str, Path]:
    ball = json.loads(BALL.read_text("utf-8"))
    ball["film"] = {"width": 3840, "height": 2160}
    ball["render"]["max_memory"] = 0
    ball["parameters"] = {"grid": {"primary_samples": 16, "reflection_attempts": 64}}
    write_mesh(folder / "waves.ply")
    beads = [
        {"type": "sphere", "center": [k % 500, k // 500, -9], "radius": 0.4}
        for k in range(250_000)
    ]
    changes: dict[str, dict[str, object]] = {f"`{p}`": {"strategies": p} for p in PLANS}
    changes |= {
        "Endless fog that absorbs nothing": {
            "media": {"fog": {"type": "homogeneous", "sigma_s": 0.02}},
            "shapes": ball["shapes"][:1],
        },
        "Loading 4.5 million triangles": {
            "shapes": [{"type": "ply", "file": "waves.ply"}]
        },
        "Loading 250,000 spheres": {"shapes": beads},
    }
    files = {name: folder / f"{k}.json" for k, name in enumerate(changes)}
    for name, file in files.items():
        file.write_text(json.dumps(ball | changes[name]), "utf-8")
    return files


def in_library(scene: Path, moment: float) -> tuple[float, float]:
    """Seconds until the call returns, and CPU seconds until all has been freed."""
    renderer = ctypes.c_void_p(LIBRARY.sheaf_renderer_new())
    LIBRARY.sheaf_renderer_on_warning(renderer, SILENCE, None)
    asked: list[float] = []

    def cancel() -> None:
        asked.extend([time.monotonic(), time.process_time()])
        LIBRARY.sheaf_renderer_cancel(renderer)

    threading.Timer(moment, cancel).start()
    status = LIBRARY.sheaf_renderer_load(renderer, os.fsencode(scene))
    status = status or LIBRARY.sheaf_renderer_render(renderer, None, None)
    returned = time.monotonic()
    LIBRARY.sheaf_renderer_free(renderer)
    assert status == CANCELLED, status
    return returned - asked[0], time.process_time() - asked[1]


def in_command(scene: Path, moment: float) -> float:
    """Seconds until the process has ended; 0 if it had a pass to write."""
    line = [str(SHEAF), "render", str(scene), "-o", str(scene.with_suffix(".png"))]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        time.sleep(moment)
        asked = time.monotonic()
        process.send_signal(signal.SIGINT)
        status = process.wait()
        assert status in (0, -signal.SIGINT), status
        return time.monotonic() - asked if status else 0


def row(name: str, scene: Path) -> list[str]:
    runs = [(*in_library(scene, t), in_command(scene, t)) for t in MOMENTS]
    return [name, *(f"{1000 * max(column):.0f}" for column in zip(*runs, strict=True))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row(*item) for item in write_scenes(Path(scratch)).items()]
    heads = ["Milliseconds", "`libsheaf` returns", "CPU to wind down", "Ctrl-C"]
    print(table(heads, rows))

"""Within Blender: a spot light through glass in fog, for equal CPU time. Takes -- ZIP FOLDER SECONDS."""

import json
import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import stage  # noqa: E402
from cases import GLASS, sky  # noqa: E402
from stage import Node  # noqa: E402

TRIAL_SAMPLES, BOUNCES = 8, 8


def build():
    scene = stage.begin((480, 300), eye=(0, -11, 2.6), to=(0, 0, 2), fov=42)
    sky(None, Node("VolumeScatter", 1, 0.03, 0.2))
    stage.floor(Node("BsdfDiffuse", 0.3))
    stage.ball(GLASS, radius=0.9, location=(-1, 0, 2.6)).sheaf.exact_ball = True
    beam = {"spot_size": 0.42, "spot_blend": 0.2, "shadow_soft_size": 0.05}
    stage.lamp(
        "SPOT", (-6, 0, 5.8), (-1, 0, 2.6), energy=9000, color=(1, 0.75, 0.5), **beam
    )
    scene.sheaf.max_depth = BOUNCES
    stage.UNBIASED["max_bounces"] = BOUNCES - 1  # Cycles does not count the last
    return scene


def timed(engine, samples):
    before = sum(os.times()[:4])
    stage.render(engine, samples)
    return sum(os.times()[:4]) - before


def main(archive, folder, seconds):
    stage.install(archive)
    scene, results = build(), {}
    for engine in "CYCLES", "SHEAF":
        start, trial = timed(engine, 1), timed(engine, TRIAL_SAMPLES)
        samples = round(
            (float(seconds) - start) * (TRIAL_SAMPLES - 1) / (trial - start)
        )
        results[engine] = samples, timed(engine, samples)
        stage.assign(scene.render.image_settings, file_format="PNG", color_depth="8")
        bpy.data.images["Render Result"].save_render(str(Path(folder, f"{engine}.png")))
        stage.assign(
            scene.render.image_settings, file_format="OPEN_EXR", color_depth="32"
        )
    Path(folder, "race.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])

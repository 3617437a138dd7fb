"""Within Blender: races a spot light through glass in fog, and times exports. Takes -- ZIP FOLDER SECONDS."""

import json
import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import stage  # noqa: E402
from cases import DIFFUSE, GLASS, blotches, sky, texture  # noqa: E402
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


def timed(work, *arguments, **options):
    before = sum(os.times()[:4])
    work(*arguments, **options)
    return sum(os.times()[:4]) - before


def time_exports():
    """A million triangles, without and with a texture; then 50,000 instances."""

    def export():
        bpy.context.view_layer.update()
        return timed(bpy.ops.sheaf.export, filepath=str(stage.FOLDER / "large.json"))

    stage.begin()
    mesh = stage.primitive(
        "grid", DIFFUSE, x_subdivisions=1000, y_subdivisions=500
    ).data
    mesh.shade_smooth()
    plain = export()
    mesh.materials[0] = stage.material(
        Node("BsdfDiffuse", texture(stage.image(blotches)))
    )
    textured = export()
    stage.begin()
    carrier = stage.primitive("grid", x_subdivisions=249, y_subdivisions=199)
    stage.primitive("cube", DIFFUSE).parent = stage.assign(
        carrier, instance_type="VERTS"
    )
    return plain, textured, export()


def main(archive, folder, seconds):
    stage.install(archive)
    scene, results = build(), {}
    for engine in "CYCLES", "SHEAF":
        start, trial = (
            timed(stage.render, engine, 1),
            timed(stage.render, engine, TRIAL_SAMPLES),
        )
        samples = round(
            (float(seconds) - start) * (TRIAL_SAMPLES - 1) / (trial - start)
        )
        results[engine] = samples, timed(stage.render, engine, samples)
        stage.assign(scene.render.image_settings, file_format="PNG", color_depth="8")
        bpy.data.images["Render Result"].save_render(str(Path(folder, f"{engine}.png")))
        stage.assign(
            scene.render.image_settings, file_format="OPEN_EXR", color_depth="32"
        )
    results["exports"] = time_exports()
    Path(folder, "race.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])

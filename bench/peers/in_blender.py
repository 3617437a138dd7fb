"""The worker that Blender runs. It renders native scenes with Cycles, or with sheaf's add-on."""

import importlib
import time
from pathlib import Path
from typing import Any

import numpy as np
from harness import SHEAF, Node, Refused, write_pfm
from inputs.native import Scene
from peers.shaders import bpy
from peers.to_cycles import build
from peers.worker import serve

UNBIASED = {
    "use_denoising": False,
    "use_adaptive_sampling": False,
    "sample_clamp_indirect": 0,
    "blur_glossy": 0,
    "pixel_filter_type": "BOX",
}
BOUNCES = "max", "diffuse", "glossy", "transmission", "volume"
FORMATS = {
    ".exr": {"file_format": "OPEN_EXR", "color_depth": "32"},
    ".png": {"file_format": "PNG"},
}


def assign(owner: Any, values: Node) -> None:
    for name, value in values.items():
        setattr(owner, name, value)


def save(image: Path) -> None:
    if image.suffix not in FORMATS:
        raise Refused(f"Blender writes no {image.suffix}")
    assign(bpy.context.scene.render.image_settings, FORMATS[image.suffix])
    bpy.data.images["Render Result"].save_render(str(image))


class Worker:
    def open(self, file: str) -> None:
        self.scene = Scene(Path(file))
        build(self.scene, for_cycles=True)
        assign(
            bpy.context.scene.render, {"engine": "CYCLES", "use_persistent_data": True}
        )
        depths = {f"{kind}_bounces": self.scene.depth - 1 for kind in BOUNCES}
        assign(bpy.context.scene.cycles, UNBIASED | depths)

    def render(self, settings: Node, samples: int, seed: int, image: str) -> float:
        """Processor seconds."""
        assign(bpy.context.scene.cycles, settings | {"samples": samples, "seed": seed})
        bpy.context.scene.update_tag()
        start = time.process_time()
        bpy.ops.render.render()
        spent = time.process_time() - start
        save(saved := Path(image).with_suffix(".exr"))
        pixels = np.array(bpy.data.images.load(str(saved)).pixels[:])
        rows = pixels.reshape(self.scene.height, self.scene.width, 4)
        write_pfm(Path(image), self.scene.upright(rows[::-1, :, :3]))
        return spent

    def open_for_addon(
        self, file: str, size: tuple[int, int], passes: int, seed: int
    ) -> None:
        if "sheaf" not in bpy.context.preferences.addons:
            importlib.import_module("addon_utils").enable("sheaf", default_set=True)
            bpy.context.preferences.addons["sheaf"].preferences.program = str(SHEAF)
        scene = Scene(Path(file))
        scene.width, scene.height = size
        scene.check()
        build(scene, for_cycles=False)
        assign(
            bpy.context.scene.render,
            {"engine": "SHEAF", "threads_mode": "FIXED", "threads": 1},
        )
        plan = scene.tree.get("strategies", "auto")
        assign(
            bpy.context.scene.sheaf,
            {"plan": plan, "passes": passes, "seed": seed, "max_depth": scene.depth},
        )

    def render_with_addon(self, image: str) -> float:
        """Seconds by the wall clock, since the renderer is a child process."""
        start = time.perf_counter()
        try:
            bpy.ops.render.render()
            save(Path(image))
        except RuntimeError as error:
            raise Refused(str(error).strip()) from None
        return time.perf_counter() - start


if __name__ == "__main__":
    serve(Worker())

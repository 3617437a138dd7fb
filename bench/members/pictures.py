"""The roster's pictures: frozen batches, on one logarithmic colour scale."""

import math
import sys
from dataclasses import dataclass

from members import declarations as families
import numpy as np
from members.declarations import Entry
from harness import PLAIN, Array, render
from PIL import Image

SIZE, PASSES = "300x200", 16
LEVELS = 96
RAMP = np.array(
    [(6, 8, 18), (28, 52, 104), (70, 140, 180), (244, 208, 150), (255, 255, 245)]
)


@dataclass(frozen=True)
class Shot:
    primitives: int  # shared among a preset's members; 0 for an ordinary picture
    changes: tuple[str, ...] = ()  # to the rig


def camera(eye: list[float], to: list[float], fov: float) -> tuple[str, ...]:
    return f"camera.from={eye}", f"camera.to={to}", f"camera.fov={fov}"


ABOVE = camera([11, 10, 19], [0, 0.5, 0], 36)
SHOTS = {
    families.DIRECTIONS: Shot(4, ABOVE),
    families.PLANES: Shot(12, ABOVE),
    families.VOLUMES: Shot(24, ("shapes=[]", *camera([6, 6, 10], [0, 2.7, 0], 36))),
    families.KERNELS: Shot(24, (*ABOVE, "render.radius=0.08")),
    families.BALL: Shot(4, camera([0, -1, 13], [0, -2.6, 0], 16)),
    families.VERTICES: Shot(12, camera([0, 2, 13], [0, -0.6, 0], 36)),
    families.CHAIN: Shot(16, camera([2.5, -0.6, 13], [2.5, -0.6, 0], 22)),
    families.MIRROR: Shot(16, camera([2.5, 2.6, 14], [2.5, 1.3, 0], 20)),
    families.GLOSSY: Shot(4, camera([2, 2.6, 12], [2, 2.2, 0], 28)),
    families.SURFACES: Shot(0),
}
# Other numbers of primitives than the family's, mostly for small ones.
CROWDS = {
    "walk": 256,
    "plane-uv": 48,
    "plane-trio": 24,
    "tracer-point": 512,
    "curve-trio": 42,
    "volume-mix": 18,
    "raster-gather": 1,  # which is a batch itself
}


def primitives_of(entry: Entry) -> int:
    total = CROWDS.get(entry.name, SHOTS[entry.family].primitives)
    return math.ceil(total / len(entry.members))


def false_colour(light: Array) -> Image.Image:
    middle, top = np.percentile(light[light > 0], [60, 99.5])
    toe = max(middle / 2, top / 300)
    tones = np.log1p(light.clip(0, top) / toe) / np.log1p(top / toe)
    image = Image.fromarray(np.rint(tones * (LEVELS - 1)).astype(np.uint8))
    steps = np.linspace(0, len(RAMP) - 1, LEVELS)
    palette = [np.interp(steps, range(len(RAMP)), channel) for channel in RAMP.T]
    image.putpalette(np.array(palette, np.uint8).T.tobytes())
    return image


def true_colour(colours: Array) -> Image.Image:
    tones = 255 * colours.clip(0, 1) ** (1 / 2.2)
    return Image.fromarray(np.rint(tones).astype(np.uint8)).quantize(
        LEVELS, Image.Quantize.MAXCOVERAGE
    )


def take_picture(entry: Entry) -> Image.Image:
    rig, frozen = entry.family.rig, primitives_of(entry)
    options = ["--resolution", SIZE]
    options += [
        word for change in SHOTS[entry.family].changes for word in ("--set", change)
    ]
    if not frozen:
        return true_colour(
            render(rig, f"path,{entry.name},auto", 4 * PASSES, *options).colours
        )
    options += ["--frozen", str(frozen), "--paths", entry.single_scatter, *PLAIN]
    light = render(rig, entry.name, PASSES, *options).luminance
    if not light.any():
        sys.exit(
            f"No primitive of {entry.name} is in view: add it to CROWDS in {__file__}"
        )
    return false_colour(light)

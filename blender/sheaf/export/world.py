"""The world: its skies and its fog."""

from dataclasses import replace
from typing import Any

from ..api import Json
from . import maps
from .files import Files
from .graph import output_of
from .maps import ONE, ZERO, Blend, Color, Curve, Texture, Value
from .notes import Note
from .shading import Shading, color_of
from .surfaces import read_surface
from .values import READERS
from .volumes import Fog, read_volume


def skies_of(shading: Shading, value: Value, factor: Color = ONE) -> list[Json]:
    """Skies add up, so a sum of scaled images and colours is exact."""

    def part(inner: Value, weight: Color) -> list[Json]:
        return skies_of(shading, inner, maps.mean(maps.affine(factor, weight)))

    if isinstance(value, Texture) and "file" in value.keys and not value.channel:
        return [{"type": "environment", "radiance": list(factor)} | value.keys]
    if isinstance(value, Curve) and value.power == 1 and not value.clamped:
        if min(*value.scale, *value.offset) >= 0:
            return part(value.inner, value.scale) + part(value.offset, ONE)
    if isinstance(value, Blend) and value.amount == maps.clamped(value.amount):
        if maps.is_constant(amount := value.amount):
            return part(value.first, maps.grey(1 - amount[0])) + part(
                value.second, amount
            )
    if not maps.is_constant(value):
        shading.note("a sky's image can only be scaled and added to; its mean is used")
    color = maps.each(lambda x, k: max(x * k, 0.0), maps.mean(value), factor)
    return [] if color == ZERO else [{"type": "environment", "radiance": list(color)}]


def export_skies(world: Any, transparent: bool, files: Files, note: Note) -> list[Json]:
    def read(camera_ray: bool) -> list[Json]:
        shading = Shading(READERS, files, note, in_world=True, camera_ray=camera_ray)
        if output := output_of(world):
            return skies_of(shading, read_surface(shading, output.input(0)).emission)
        return [] if world.use_nodes else skies_of(shading, color_of(world.color))

    rays = getattr(world, "cycles_visibility", None)
    if rays and not (
        rays.diffuse and rays.glossy and rays.transmission and rays.scatter
    ):
        note("of its ray visibility, only the camera's is carried")
    lighting = read(camera_ray=False)
    seen = [] if transparent or (rays and not rays.camera) else read(camera_ray=True)
    if seen == lighting:
        return lighting
    hidden = [sky | {"visible": False} for sky in lighting]
    return hidden + [sky | {"lighting": False} for sky in seen]


def export_fog(world: Any, files: Files, note: Note) -> Fog:
    if not (output := output_of(world)):
        return Fog()
    fog = read_volume(Shading(READERS, files, note), output.input("Volume"))
    if fog.emission != ZERO:
        note("the glow of a world's volume is left out")
    return replace(fog, emission=ZERO)


def fog_box(extent: float) -> Json:
    """A cube about the origin, facing outward."""
    sides = (-extent, extent)
    faces = (
        (0, 1, 3, 2),
        (4, 6, 7, 5),
        (0, 4, 5, 1),
        (2, 3, 7, 6),
        (0, 2, 6, 4),
        (1, 5, 7, 3),
    )
    return {
        "type": "mesh",
        "positions": [
            k for x in sides for y in sides for z in sides for k in (x, y, z)
        ],
        "indices": [face[k] for face in faces for k in (0, 1, 2, 0, 2, 3)],
        "material": {"type": "interface"},
        "priority": -1001,  # below any object's
    }

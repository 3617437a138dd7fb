"""The four lights, in the units of the running Blender's Cycles."""

import math
from typing import Any

from ..api import BEFORE_4, Json, Vector
from . import maps
from .files import Files
from .graph import output_of
from .maps import Color
from .materials import INTERFACE
from .notes import Note
from .shading import Shading
from .surfaces import read_surface
from .values import READERS

SMALLEST_RADIUS = 1e-4  # a smaller lamp is a point
SMALLEST_SUN = 0.01  # degrees


def strength_of(light: Any, files: Files, note: Note) -> Color:
    watts = light.energy * 2 ** getattr(light, "exposure", 0)
    strength = maps.scaled(tuple(light.color), watts)
    if getattr(light, "use_temperature", False):
        strength = maps.times(strength, tuple(light.temperature_color))
    if output := output_of(light):
        shading = Shading(READERS, files, note)
        glow = read_surface(shading, output.input("Surface")).emission
        strength = maps.times(strength, shading.even(glow, "a light"))
    if min(color := maps.mean(strength)) < 0:
        note("negative light is left out")
    return maps.each(lambda x: max(x, 0.0), color)


def over(color: Color, divisor: float) -> list[float]:
    return [part / divisor for part in color]


def axis_of(matrix: Any) -> list[float]:
    return list((matrix.to_3x3() @ Vector((0, 0, -1))).normalized())


def cone_of(light: Any, matrix: Any, note: Note) -> Json:
    """Cycles gives the fade as a share of 1 - cos, and sheaf as an angle."""
    sizes = [abs(size) for size in matrix.to_scale()]
    if not BEFORE_4 and max(sizes) > 1.01 * min(sizes):
        note("a spot's cone is round, whatever the object's scale")
    half = light.spot_size / 2
    inner = math.acos(1 - (1 - math.cos(half)) * (1 - light.spot_blend))
    return {
        "direction": axis_of(matrix),
        "angle": math.degrees(half),
        "blend": max(math.degrees(half - inner), 0),
        "cosine": BEFORE_4,
    }


def round_lamp(light: Any, matrix: Any, watts: Color, seen: bool, note: Note) -> Json:
    position, radius = list(matrix.translation), light.shadow_soft_size
    cone = cone_of(light, matrix, note) if light.type == "SPOT" else {}
    normalized = getattr(light, "normalize", True)
    if radius < SMALLEST_RADIUS:
        intensity = over(watts, 4 * math.pi if normalized else math.pi)
        kind = light.type.lower()
        return {"type": kind, "position": position, "intensity": intensity} | cone
    area = 4 * math.pi * radius**2 if normalized else 1
    glow = {"radiance": over(watts, math.pi * area), "visible": seen} | cone
    return {
        "type": "sphere",
        "center": position,
        "radius": radius,
        "material": INTERFACE,
        "light": {"type": "floodlight" if cone else "area"} | glow,
    }


def flat_lamp(light: Any, matrix: Any, watts: Color, seen: bool) -> Json | None:
    across, up = (matrix.col[k].xyz for k in range(2))
    oblong = light.shape in ("RECTANGLE", "ELLIPSE")
    width = light.size * across.length
    height = (light.size_y if oblong else light.size) * up.length
    if width * height < 1e-16:
        return None
    if light.shape in ("SQUARE", "RECTANGLE"):
        form = {"type": "rectangle", "width": width, "height": height}
        area = width * height
    else:
        form = {"type": "disc", "radius": width / 2, "aspect": height / width}
        area = math.pi / 4 * width * height
    area = area if getattr(light, "normalize", True) else 1
    # Cycles keeps the power as the spread narrows.
    half = min(max(light.spread, math.radians(1)), math.pi) / 2
    passed = 1 - half / math.tan(half)
    return form | {
        "position": list(matrix.translation),
        "direction": axis_of(matrix),
        "up": list(up.normalized()),
        "spread": min(max(math.degrees(2 * half), 1), 180),
        "radiance": over(watts, (4 if BEFORE_4 else math.pi) * area * passed),
        "visible": seen,
    }


def sun(light: Any, matrix: Any, strength: Color) -> Json:
    angle = min(math.degrees(light.angle), 180)
    if not getattr(light, "normalize", True) and angle > 0:
        strength = tuple(over(strength, 1 / (math.pi * math.sin(light.angle / 2) ** 2)))
    return {
        "type": "directional",
        "direction": axis_of(matrix),
        "irradiance": list(strength),
        "angle": angle if angle > SMALLEST_SUN else 0,
        "visible": False,
    }


def export_light(thing: Any, matrix: Any, files: Files, note: Note) -> Json | None:
    """A light, or a sphere with one."""
    light, cycles = thing.data, getattr(thing.data, "cycles", None)
    if getattr(cycles, "is_portal", False):
        return None
    if not getattr(cycles, "cast_shadow", light.use_shadow):
        note("every light casts shadows")
    strength = strength_of(light, files, note)
    seen = thing.visible_camera
    if strength == maps.ZERO or not matrix.to_3x3().col[2].length:
        return None
    if light.type == "SUN":
        return sun(light, matrix, strength)
    if light.type == "AREA":
        return flat_lamp(light, matrix, strength, seen)
    return round_lamp(light, matrix, strength, seen, note)

"""A Blender material, as all that it gives to a shape."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..api import BEFORE_4, Json
from . import maps, textures
from .files import Files
from .graph import Node, output_of
from .maps import ONE, ZERO, Color
from .notes import Note
from .shading import Chart, Shading, color_of
from .surfaces import BLACK, Surface, read_surface
from .values import READERS
from .volumes import Fog, read_volume

INTERFACE: Json = {"type": "interface"}
DEFAULT: Json = (
    {"type": "diffuse", "reflectance": 0.8}
    if BEFORE_4
    else {"type": "openpbr", "specular_roughness": 0.5}
)


@dataclass(frozen=True)
class Look:
    material: Json = field(default_factory=lambda: DEFAULT)
    radiance: Color = ZERO
    fog: Fog = Fog()
    chart: Chart | None = None

    @property
    def is_interface(self) -> bool:
        return self.material == INTERFACE

    @property
    def refracts(self) -> bool:
        clear = self.material.get("transmission_weight", 0) != 0
        return bool(clear or self.material["type"] == "dielectric")


def with_displacement(shading: Shading, surface: Surface, output: Node) -> Surface:
    if not (node := output.input("Displacement").node()):
        return surface
    if node.kind != "Displacement" or surface.normal:
        shading.note("displacement is left out")
        return surface
    height = shading.value(node.input("Height"))
    height = maps.scaled(height, shading.number(node.input("Scale")))
    return replace(surface, normal=textures.bump(height))


def export_material(material: Any, files: Files, note: Note) -> Look:
    if not (output := output_of(material)):
        color = maps.color_map(color_of(material.diffuse_color))
        plain = {"type": "diffuse", "reflectance": color}
        return Look(BLACK if material.use_nodes else plain)
    shading = Shading(READERS, files, note)
    fog = read_volume(shading, output.input("Volume"))
    if output.input("Volume").node() and not output.input("Surface").node():
        return Look(INTERFACE, fog=fog)
    surface = read_surface(shading, output.input("Surface"))
    surface = with_displacement(shading, surface, output)
    method = getattr(material, "displacement_method", None) or getattr(
        getattr(material, "cycles", None), "displacement_method", "BUMP"
    )
    if method != "BUMP" and output.input("Displacement").node():
        note("displacement only leans the normal")
    glow = shading.even(surface.emission, "emission")
    radiance = maps.each(lambda x: max(x, 0.0), glow)
    if surface.opacity == ZERO and (radiance == ZERO or fog == Fog()):
        return Look(INTERFACE, radiance, fog)
    keys = dict(surface.material or BLACK)
    if surface.normal:
        keys["normal"] = surface.normal
    if surface.opacity != ONE and radiance != ZERO:
        note("a surface that glows is either opaque or wholly transparent")
    elif surface.opacity != ONE:
        keys["opacity"] = maps.float_map(surface.opacity)
    return Look(keys, radiance, fog, shading.chart)

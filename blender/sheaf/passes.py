"""sheaf's layers as Blender's render passes."""

from array import array
from dataclasses import dataclass
from typing import Any

from .pictures import Floats, Picture

NO_DEPTH = 1e10  # Blender's, where there is no surface
SOCKETS = {"RGB": "COLOR", "RGBA": "COLOR", "XYZ": "VECTOR"}


@dataclass(frozen=True)
class Pass:
    name: str
    aov: str
    channels: str = "RGB"
    switch: str = ""  # of Blender's view layer, if it has a pass that means the same

    @property
    def socket(self) -> str:
        return SOCKETS.get(self.channels, "VALUE")

    def owner_and_switch(self, layer: Any) -> tuple[Any, str]:
        return (layer, self.switch) if self.switch else (layer.sheaf, self.aov)

    def pixels(self, picture: Picture) -> Floats:
        if self.aov == "Z":
            return array("f", [depth or NO_DEPTH for depth in picture.pixels("Z")])
        prefix = self.aov and f"{self.aov}."
        return picture.pixels([prefix + channel for channel in self.channels])


COMBINED = Pass("Combined", "", "RGBA")
LIGHT = (
    Pass("Caustics", "caustics"),
    Pass("Volume", "volume"),
    Pass("Diffuse Direct", "diffuse_direct"),
    Pass("Diffuse Indirect", "diffuse_indirect"),
    Pass("Specular Direct", "specular_direct"),
    Pass("Specular Indirect", "specular_indirect"),
    Pass("Emit", "emission", switch="use_pass_emit"),
    Pass("Env", "background", switch="use_pass_environment"),
)
DATA = (
    Pass("Depth", "Z", "Z", "use_pass_z"),
    Pass("Normal", "normal", "XYZ", "use_pass_normal"),
    Pass("DiffCol", "diffuse_albedo", switch="use_pass_diffuse_color"),
    Pass("Albedo", "albedo"),
    Pass("Variance", "variance"),
    Pass("Sample Count", "sample_count", "Y"),
)
ALL = LIGHT + DATA


def wanted(layer: Any) -> list[Pass]:
    return [each for each in ALL if getattr(*each.owner_and_switch(layer))]


def missing(layer: Any) -> list[str]:
    """Blender's own passes that are on, and that sheaf lacks."""
    known = {each.switch for each in ALL}
    known |= {"use_pass_combined", "use_pass_cryptomatte_accurate"}
    return [
        prop.name
        for prop in layer.bl_rna.properties
        if prop.identifier.startswith("use_pass_")
        and prop.identifier not in known
        and getattr(layer, prop.identifier)
    ] + [aov.name for aov in layer.aovs]

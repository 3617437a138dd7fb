"""A tree of volume shaders, as one even medium."""

import math
from dataclasses import dataclass

from ..api import Json
from .graph import Input, Node
from .maps import ZERO, Color, each
from .shading import Shading

FAINT = 1e-5  # the optical depth of the absorption that a glow needs


@dataclass(frozen=True)
class Fog:
    scattering: Color = ZERO
    absorption: Color = ZERO
    emission: Color = ZERO
    g: float = 0

    def plus(self, other: "Fog", weights: tuple[float, float] = (1, 1)) -> "Fog":
        def total(a: Color, b: Color) -> Color:
            return each(lambda x, y: weights[0] * x + weights[1] * y, a, b)

        scattering = total(self.scattering, other.scattering)
        moment = weights[0] * self.g * sum(self.scattering)
        moment += weights[1] * other.g * sum(other.scattering)
        return Fog(
            scattering,
            total(self.absorption, other.absorption),
            total(self.emission, other.emission),
            moment / (sum(scattering) or 1),
        )

    def medium(self) -> Json:
        return {
            "type": "homogeneous",
            "sigma_s": list(self.scattering),
            "sigma_a": list(self.absorption),
            "g": self.g,
        }

    def glowing_medium(self, low: list[float], high: list[float]) -> Json:
        """Only voxels glow, so this is one voxel around the shape."""
        size = math.dist(low, high) or 1
        absorption = [max(part, FAINT / size) for part in self.absorption]
        box = {
            "low": [side - size / 100 for side in low],
            "high": [side + size / 100 for side in high],
        }
        return self.medium() | {
            "type": "voxels",
            "sigma_a": absorption,
            "radiance": [glow / part for glow, part in zip(self.emission, absorption)],
            "density": {"size": [1, 1, 1], "values": [1]} | box,
        }


def read_phase(shading: Shading, node: Node) -> float:
    if getattr(node.node, "phase", "HENYEY_GREENSTEIN") != "HENYEY_GREENSTEIN":
        shading.note("the phase function becomes Henyey and Greenstein's")
    return min(max(shading.number(node.input("Anisotropy")), -0.999), 0.999)


def read_volume(shading: Shading, socket: Input) -> Fog:
    if not (node := shading.shader(socket)):
        return Fog()

    def amount(name: str) -> Color:
        value = shading.constant(node.input(name), f"a volume's {name}")
        return each(lambda x: max(x, 0.0), value)

    def product(a: Color, b: Color) -> Color:
        return each(lambda x, y: max(x, 0.0) * y, a, b)

    if node.kind == "AddShader":
        return read_volume(shading, node.input(0)).plus(
            read_volume(shading, node.input(1))
        )
    if node.kind == "MixShader":
        share = shading.even(shading.share(node.input(0)), "a mix of volumes")[0]
        first, second = (read_volume(shading, node.input(k)) for k in (1, 2))
        return first.plus(second, (1 - share, share))
    if node.kind == "Emission":
        return Fog(emission=product(amount("Color"), amount("Strength")))
    if node.kind == "VolumeCoefficients":
        kinds = "Scatter", "Absorption", "Emission"
        scattering, absorption, emission = (amount(f"{k} Coefficients") for k in kinds)
        return Fog(scattering, absorption, emission, read_phase(shading, node))
    if node.kind not in ("VolumeScatter", "VolumeAbsorption", "VolumePrincipled"):
        shading.note(f"{node.title} is left out of the volume")
        return Fog()
    color, density = amount("Color"), amount("Density")
    lost = product(each(lambda x: 1 - x, color), density)
    if node.kind == "VolumeAbsorption":
        return Fog(absorption=lost)
    if node.kind == "VolumeScatter":
        return Fog(product(color, density), g=read_phase(shading, node))
    if amount("Blackbody Intensity") != ZERO:
        shading.note("a volume's blackbody glow is left out")
    return Fog(
        product(color, density),
        product(each(lambda x: 1 - math.sqrt(x), amount("Absorption Color")), lost),
        product(amount("Emission Color"), amount("Emission Strength")),
        read_phase(shading, node),
    )

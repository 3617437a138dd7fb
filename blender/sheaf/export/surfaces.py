"""A tree of surface shaders, as one material, one opacity and one emission."""

from dataclasses import dataclass, replace

from ..api import Json
from . import lobes, maps, textures
from .graph import Input, Node
from .maps import ONE, ZERO, Value
from .shading import Shading

BLACK: Json = {"type": "diffuse", "reflectance": 0}


@dataclass(frozen=True)
class Surface:
    material: Json | None = None  # None scatters nothing
    opacity: Value = ONE
    emission: Value = ZERO
    normal: Json | None = None


def color_of(shading: Shading, node: Node) -> Value:
    return shading.value(node.input("Base Color", "Color"), 0.8)


def part_of_mix(shading: Shading, material: Json | None) -> Json:
    if material and "subsurface_weight" in material:
        shading.note("subsurface scattering in a mix of shaders becomes diffuse")
        rest = {k: v for k, v in material.items() if not k.startswith("subsurface")}
        return rest | {"base_color": material["subsurface_color"]}
    return material or BLACK


def blend(shading: Shading, a: Surface, b: Surface, amount: Value) -> Json | None:
    if ZERO in (a.opacity, b.opacity) or a.material == b.material:
        return b.material if a.opacity == ZERO else a.material
    parts = [part_of_mix(shading, each.material) for each in (a, b)]
    return {"type": "mix", "materials": parts, "amount": maps.float_map(amount)}


def normal_of(shading: Shading, a: Surface, b: Surface) -> Json | None:
    if a.material and b.material and a.normal != b.normal:
        shading.note("shaders that are mixed share one normal")
    return a.normal or b.normal


def read_mix(shading: Shading, node: Node, gain: float) -> Surface:
    steer, first, second = (node.input(k).node() for k in range(3))
    if (
        steer
        and first
        and second
        and (steer.kind, first.kind) == ("Fresnel", "BsdfDiffuse")
    ):
        if lobes.LOBES.get(second.kind) is lobes.glossy:
            normal = textures.read_normal(shading, second.input("Normal"))
            return Surface(lobes.plastic(shading, steer, first, second), normal=normal)
    amount = shading.share(node.input(0))
    if amount in (ZERO, ONE):
        return read_surface(shading, node.input(2 if amount == ONE else 1), gain)
    a, b = (read_surface(shading, node.input(k), gain) for k in (1, 2))
    opacity, share = maps.lerp(a.opacity, b.opacity, amount), amount
    if a.opacity != b.opacity and ZERO not in (a.opacity, b.opacity):
        share = maps.times(amount, b.opacity)
        whole = shading.even(opacity, "the share of a shader beside a transparent one")
        share = maps.scaled(share, 1 / max(whole[0], 1e-6))
    emission = maps.lerp(a.emission, b.emission, amount)
    return Surface(
        blend(shading, a, b, share), opacity, emission, normal_of(shading, a, b)
    )


def read_sum(shading: Shading, node: Node, gain: float) -> Surface:
    """Two shaders are an uneven mix of brighter ones, as long as their colours sum to 1 or less."""
    a, b = (read_surface(shading, node.input(k), gain) for k in range(2))
    opacity = maps.clamped(maps.scaled(maps.plus(a.opacity, b.opacity), 1, -1))
    total = Surface(
        a.material or b.material, opacity, maps.plus(a.emission, b.emission)
    )
    if total.material and opacity != ONE and a.opacity != ONE != b.opacity:
        shading.note("two transparent shaders that are added lose light")
    if not (a.material and b.material):
        if total.material and (b if a.material else a).opacity != ONE:
            shading.note("a shader that is added to a transparent one is dimmed by it")
        return replace(total, normal=a.normal or b.normal)
    nodes = [node.input(k).node() for k in range(2)]
    peaks = [max(*maps.mean(color_of(shading, each)), 1e-3) for each in nodes if each]
    if gain * sum(peaks) > 1.001:
        shading.note("added shaders are dimmed, so as to reflect no more than they get")
    gains = [gain * min(sum(peaks), 1 / gain) / peak for peak in peaks]
    a, b = (read_surface(shading, node.input(k), gains[k]) for k in range(2))
    material = blend(shading, a, b, maps.grey(peaks[1] / sum(peaks)))
    return replace(total, material=material, normal=normal_of(shading, a, b))


def emission_of(shading: Shading, color: Input, strength: Input) -> Value:
    power = shading.value(strength)
    return ZERO if power == ZERO else maps.times(shading.value(color), power)


def read_surface(shading: Shading, socket: Input, gain: float = 1) -> Surface:
    """`gain` is a factor on the colours of what scatters."""
    if not (node := shading.shader(socket)):
        return Surface()
    if node.output.type != "SHADER":  # a colour glows
        return Surface(emission=shading.value(socket))
    if node.kind in ("MixShader", "AddShader"):
        return (read_mix if node.kind == "MixShader" else read_sum)(shading, node, gain)
    if node.kind in ("Emission", "Background"):
        return Surface(emission=emission_of(shading, node.input(0), node.input(1)))
    color = maps.scaled(color_of(shading, node), gain)
    if node.kind == "BsdfTransparent":
        if not maps.is_grey(color):
            shading.note("transparency has no colour")
        return Surface(
            opacity=maps.clamped(maps.scaled(maps.channel_of(color, "mean"), -1, 1))
        )
    if node.kind not in lobes.LOBES:
        shading.note(f"{node.title} becomes a diffuse surface")
        return Surface({"type": "diffuse", "reflectance": maps.color_map(color)})
    material = lobes.LOBES[node.kind](shading, node, color)
    opacity = shading.share(node.input("Alpha"), 1)
    glow = node.input("Emission Color", "Emission"), node.input("Emission Strength")
    emission = maps.times(emission_of(shading, *glow), opacity)
    normal = textures.read_normal(shading, node.input("Normal"))
    return Surface(material, opacity, emission, normal)

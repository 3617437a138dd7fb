"""Nodes that give colours and numbers. A reader returns None for what it cannot carry."""

import operator
from collections.abc import Callable

from ..api import Matrix, Vector
from . import maps, textures
from .graph import Node
from .maps import Color, Value, is_constant
from .shading import Shading, color_of

RAMP_PIECES = 8  # for a ramp that is not linear
ON_CONSTANTS: dict[str, Callable[[float, float], float]] = {
    "MINIMUM": min,
    "DARKEN": min,
    "MAXIMUM": max,
    "LIGHTEN": max,
    "LESS_THAN": operator.lt,
    "GREATER_THAN": operator.gt,
    "DIVIDE": lambda a, b: a / b if b else 0,
    "ABSOLUTE": lambda a, _: abs(a),
}
XYZ_TO_RGB = (
    (3.2406, -1.5372, -0.4986),
    (-0.9689, 1.8758, 0.0415),
    (0.0557, -0.2040, 1.0570),
)


def inverse(value: Value) -> Value:
    return maps.scaled(value, -1, 1)


def combined(how: str, a: Value, b: Value) -> Value | None:
    if how == "MIX":
        return b
    if how in ("ADD", "SUBTRACT"):
        return maps.plus(a, b if how == "ADD" else maps.scaled(b, -1))
    if how == "MULTIPLY":
        return maps.times(a, b)
    if how == "SCREEN":
        return inverse(maps.times(inverse(a), inverse(b)))
    if how == "DIVIDE" and is_constant(b) and all(b):
        return maps.affine(a, maps.each(lambda x: 1 / x, b))
    if how == "POWER" and is_constant(b) and b[0] > 0:
        return maps.raised(a, b[0])
    if how in ON_CONSTANTS and is_constant(a) and is_constant(b):
        return maps.each(lambda x, y: float(ON_CONSTANTS[how](x, y)), a, b)
    return None


def read_math(shading: Shading, node: Node) -> Value | None:
    how = node.node.operation
    a, b = shading.value(node.input(0)), shading.value(node.input(1))
    if how == "MULTIPLY_ADD":
        result: Value | None = maps.plus(maps.times(a, b), shading.value(node.input(2)))
    else:
        result = combined(how, a, b)
    return result and (maps.clamped(result) if node.node.use_clamp else result)


def read_mix(shading: Shading, node: Node) -> Value | None:
    """The Mix node, and the older MixRGB."""
    settings = node.node
    colored = getattr(settings, "data_type", "RGBA") == "RGBA"
    how = settings.blend_type if colored else "MIX"
    amount = maps.channel_of(shading.value(node.input(0)), "mean")
    amount = maps.clamped(amount) if getattr(settings, "clamp_factor", True) else amount
    a, b = shading.value(node.input(1)), shading.value(node.input(2))
    if how in ("MULTIPLY", "SCREEN") and not any(
        is_constant(part) or maps.is_grey(part) for part in (a, b)
    ):
        shading.note("in a product of two images, the second counts as grey")
    if not (whole := combined(how, a, b)):
        return None
    result = maps.lerp(a, whole, amount)
    clamps = settings.use_clamp if node.kind == "MixRGB" else settings.clamp_result
    return maps.clamped(result) if clamps and colored else result


def read_ramp(shading: Shading, node: Node) -> Value:
    ramp, position = node.node.color_ramp, shading.value(node.input(0))

    def at(place: float) -> Color:
        color = ramp.evaluate(min(max(place, 0), 1))
        return maps.grey(color[3]) if node.output.name == "Alpha" else color_of(color)

    if is_constant(position):
        return at(position[0])
    stops = [element.position for element in ramp.elements]
    if ramp.interpolation == "CONSTANT":
        stops = [stop + side for stop in stops for side in (-1e-4, 1e-4)]
    elif ramp.interpolation != "LINEAR" or ramp.color_mode != "RGB":
        stops += [k / RAMP_PIECES for k in range(RAMP_PIECES + 1)]
    stops = sorted(set(stops))
    result: Value = at(stops[0])
    for low, high in zip(stops, stops[1:]):
        amount = maps.scaled(position, 1 / (high - low), -low / (high - low))
        if at(low) != at(high):
            result = maps.lerp(result, at(high), maps.clamped(amount))
    return result


def read_range(shading: Shading, node: Node) -> Value | None:
    if node.node.interpolation_type != "LINEAR" or node.node.data_type != "FLOAT":
        return None
    low, high, start, end = (shading.number(node.input(k)) for k in range(1, 5))
    slope = 1 / (high - low) if high != low else 0
    share = maps.scaled(shading.value(node.input(0)), slope, -low * slope)
    share = maps.clamped(share) if node.node.clamp else share
    return maps.scaled(share, end - start, start)


def read_invert(shading: Shading, node: Node) -> Value:
    color = shading.value(node.input("Color"))
    return maps.lerp(color, inverse(color), shading.value(node.input(0)))


def read_contrast(shading: Shading, node: Node) -> Value:
    bright, contrast = shading.number(node.input(1)), shading.number(node.input(2))
    return maps.scaled(
        shading.value(node.input(0)), 1 + contrast, bright - contrast / 2
    )


def read_channel(shading: Shading, node: Node) -> Value | None:
    if getattr(node.node, "mode", "RGB") != "RGB":
        return None
    return maps.channel_of(shading.value(node.input(0)), node.output.name[0].lower())


def read_triple(shading: Shading, node: Node) -> Value | None:
    parts = [shading.value(node.input(k)) for k in range(3)]
    if getattr(node.node, "mode", "RGB") != "RGB" or not all(map(is_constant, parts)):
        return None
    return tuple(maps.mean(part)[0] for part in parts)


def black_body(kelvins: float) -> Color:
    """With a luminance of 1, by Krystek's fit (1985) to the Planckian locus."""
    t = min(max(kelvins, 800), 15000)
    u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) / (
        1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t
    )
    v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) / (
        1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t
    )
    xyz = Vector((1.5 * u / v, 1, (2 - u / 2 - 5 * v) / v))
    return tuple(max(part, 0) for part in Matrix(XYZ_TO_RGB) @ xyz)


def read_light_path(shading: Shading, node: Node) -> Value:
    from_camera = node.output.name == "Is Camera Ray"
    if not (shading.in_world and from_camera):
        shading.note("the Light Path node answers as for a ray from the camera")
    return maps.grey(float(from_camera and shading.camera_ray))


def read_fresnel(shading: Shading, node: Node) -> Value:
    shading.note(f"{node.title} is replaced by its mean over all angles")
    setting = max(shading.number(node.input(0)), 0)
    if node.output.name == "Facing":
        blend = min(setting, 0.999)
        power = 2 * blend if blend < 0.5 else 0.5 / (1 - blend)
        return maps.grey(power / (power + 2))
    eta = max(setting if node.kind == "Fresnel" else 1 / max(1 - setting, 1e-5), 1)
    return maps.grey((eta - 1) / (4.08567 + 1.00071 * eta))  # Kulla and Conty's fit


READERS: dict[str, Callable[[Shading, Node], Value | None]] = {
    "RGB": lambda _, node: color_of(node.output.default_value),
    "Value": lambda _, node: color_of(node.output.default_value),
    "TexImage": textures.read_image,
    "TexEnvironment": textures.read_panorama,
    "Math": read_math,
    "Mix": read_mix,
    "MixRGB": read_mix,
    "ValToRGB": read_ramp,
    "MapRange": read_range,
    "Invert": read_invert,
    "BrightContrast": read_contrast,
    "Gamma": lambda shading, node: maps.raised(
        shading.value(node.input(0)), shading.number(node.input(1))
    ),
    "RGBToBW": lambda shading, node: maps.channel_of(
        shading.value(node.input(0)), "mean"
    ),
    "SeparateRGB": read_channel,
    "SeparateColor": read_channel,
    "CombineRGB": read_triple,
    "CombineColor": read_triple,
    "CombineXYZ": read_triple,
    "Blackbody": lambda shading, node: black_body(shading.number(node.input(0))),
    "LightPath": read_light_path,
    "Fresnel": read_fresnel,
    "LayerWeight": read_fresnel,
}

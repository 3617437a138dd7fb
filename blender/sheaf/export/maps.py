"""Values that may vary over a surface, with the arithmetic that sheaf's maps can do. Constants fold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeGuard, Union

from ..api import Json

Color = tuple[float, ...]
Value = Union[Color, "Texture", "Blend", "Curve"]
ZERO: Color = (0.0, 0.0, 0.0)
ONE: Color = (1.0, 1.0, 1.0)
CHANNELS = {"r": 0, "g": 1, "b": 2, "a": 3}


@dataclass(frozen=True)
class Texture:
    keys: Json
    means: Callable[[], list[float]]  # red, green, blue and alpha
    channel: str = ""


@dataclass(frozen=True)
class Blend:
    first: Value
    second: Value
    amount: Value


@dataclass(frozen=True)
class Curve:
    inner: Value
    scale: Color = ONE
    offset: Color = ZERO
    power: float = 1
    clamped: bool = False


def is_constant(value: Value) -> TypeGuard[Color]:
    return isinstance(value, tuple)


def grey(level: float) -> Color:
    return (level, level, level)


def each(function: Callable[..., float], *colors: Color) -> Color:
    return tuple(map(function, *colors))


def luminance(color: Color) -> float:
    if min(color) == max(color):
        return color[0]
    return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]


def affine(value: Value, scale: Color, offset: Color = ZERO) -> Value:
    if is_constant(value):
        return each(lambda x, a, b: a * x + b, value, scale, offset)
    if scale == ZERO or (scale, offset) == (ONE, ZERO):
        return offset if scale == ZERO else value
    if isinstance(value, Curve) and value.power == 1 and not value.clamped:
        offset = each(lambda x, a, b: a * x + b, value.offset, scale, offset)
        return Curve(value.inner, each(lambda a, b: a * b, value.scale, scale), offset)
    return Curve(value, scale, offset)


def scaled(value: Value, factor: float, offset: float = 0) -> Value:
    return affine(value, grey(factor), grey(offset))


def raised(value: Value, power: float) -> Value:
    power = min(max(power, 1e-3), 1e3)
    if is_constant(value):
        return each(
            lambda x: min(max(x, 0), 1e30 ** (1 / max(power, 1))) ** power, value
        )
    return value if power == 1 else Curve(value, power=power)


def clamped(value: Value) -> Value:
    if is_constant(value):
        return each(lambda x: min(max(x, 0.0), 1.0), value)
    if isinstance(value, Curve):
        return replace(value, clamped=True)
    return Curve(value, clamped=True)


def lerp(first: Value, second: Value, amount: Value) -> Value:
    """The amount is grey."""
    if amount in (ZERO, ONE) or first == second:
        return second if amount == ONE else first
    if is_constant(first) and is_constant(second):
        return affine(amount, each(lambda a, b: b - a, first, second), first)
    return Blend(first, second, amount)


def plus(first: Value, second: Value) -> Value:
    for one, other in (first, second), (second, first):
        if is_constant(one):
            return affine(other, ONE, one)
    return scaled(Blend(first, second, grey(0.5)), 2)


def is_grey(value: Value) -> bool:
    return value == channel_of(value, "mean")


def times(first: Value, second: Value) -> Value:
    """Of two coloured maps, the second counts as grey."""
    for one, other in (first, second), (second, first):
        if is_constant(one):
            return affine(other, one)
    if is_grey(first):
        return Blend(ZERO, second, first)
    return Blend(ZERO, first, channel_of(second, "mean"))


def channel_of(value: Value, name: str) -> Value:
    """One of r, g, b and mean. For a constant, the last is Cycles' luminance."""

    def pick(color: Color) -> Color:
        return grey(color[CHANNELS[name]] if name in CHANNELS else luminance(color))

    if isinstance(value, Texture):
        return replace(value, channel=value.channel or name)
    if isinstance(value, Blend):
        first, second = channel_of(value.first, name), channel_of(value.second, name)
        return Blend(first, second, value.amount)
    if isinstance(value, Curve):
        inner, scale = channel_of(value.inner, name), pick(value.scale)
        return replace(value, inner=inner, scale=scale, offset=pick(value.offset))
    return pick(value)


def mean(value: Value) -> Color:
    """Roughly: each image is first replaced by its own mean."""
    flat = value
    if isinstance(value, Texture):
        means = value.means()
        flat = tuple(means[:3])
        if value.channel:
            index = CHANNELS.get(value.channel)
            flat = grey(sum(means[:3]) / 3 if index is None else means[index])
    elif isinstance(value, Blend):
        flat = lerp(mean(value.first), mean(value.second), mean(value.amount))
    elif isinstance(value, Curve):
        flat = affine(mean(value.inner), value.scale, value.offset)
        flat = flat if value.power == 1 else raised(flat, value.power)
        flat = clamped(flat) if value.clamped else flat
    assert is_constant(flat)
    return flat


def spelt(value: Value, colored: bool) -> Any:
    """As a colour map or a float map of a scene."""
    if isinstance(value, Texture):
        keys = value.keys | ({"channel": value.channel} if value.channel else {})
        return {"mix": {"amount": keys}} if colored and value.channel else keys
    if isinstance(value, Blend):
        first, second = spelt(value.first, colored), spelt(value.second, colored)
        amount = spelt(value.amount, False)
        return {"mix": {"first": first, "second": second, "amount": amount}}
    if isinstance(value, Curve):
        keys = spelt(value.inner, colored)
        if isinstance(value.inner, Curve):
            keys = {"mix": {"second": keys, "amount": 1}}
        keys["scale"] = spelt(value.scale, colored)
        keys["offset"] = spelt(value.offset, colored)
        keys |= {"power": value.power} if value.power != 1 else {}
        return keys | ({"clip": [0, 1]} if value.clamped else {})
    return list(value) if colored and min(value) < max(value) else value[0]


def color_map(value: Value) -> Any:
    return spelt(clamped(value), True)


def float_map(value: Value) -> Any:
    return spelt(clamped(channel_of(value, "mean")), False)

"""The reading of one node tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..api import Refusal
from . import maps
from .files import Files
from .graph import Input, Node
from .maps import Color, Value
from .notes import Note

MOST_VISITS = 5000  # a node that feeds several others is read once for each


@dataclass(frozen=True)
class Chart:
    """The one set of texture coordinates that a mesh gets for a material."""

    source: str  # uv, generated or object
    layer: str = ""
    rows: tuple[Color, Color] | None = None  # of a matrix to apply


def color_of(value: Any) -> Color:
    return tuple(value[:3]) if hasattr(value, "__len__") else maps.grey(float(value))


@dataclass
class Shading:
    readers: Mapping[str, Callable[["Shading", Node], Value | None]]
    files: Files
    note: Note
    in_world: bool = False
    camera_ray: bool = True
    chart: Chart | None = None
    visits: int = 0

    def source(self, socket: Input) -> Input | Node:
        self.visits += 1
        if self.visits > MOST_VISITS:
            raise Refusal(f"a node tree takes over {MOST_VISITS} steps to read")
        return socket.source()

    def shader(self, socket: Input) -> Node | None:
        source = self.source(socket)
        return source if isinstance(source, Node) else None

    def value(self, socket: Input, absent: float = 0) -> Value:
        source = self.source(socket)
        if isinstance(source, Input):
            value: Value = color_of(getattr(source.socket, "default_value", absent))
        else:
            reader = self.readers.get(source.kind)
            value = (reader and reader(self, source)) or self.stand_in(source)
        scalar = socket.socket and socket.socket.type == "VALUE"
        return maps.channel_of(value, "mean") if scalar else value

    def stand_in(self, node: Node) -> Value:
        if node.kind.startswith("Tex"):
            first, second = node.input("Color1"), node.input("Color2")
            self.note(f"{node.title} is replaced by an even value")
            if first.socket and node.output.type == "RGBA":
                return maps.lerp(self.value(first), self.value(second), maps.grey(0.5))
            return maps.grey(0.5)
        self.note(f"{node.title} is left out")
        return self.value(node.input("Color", "Color1", "A", "Value", "Image"), 0.5)

    def even(self, value: Value, what: str) -> Color:
        if not maps.is_constant(value):
            self.note(f"{what} cannot have a texture; its mean is used")
        return maps.mean(value)

    def constant(self, socket: Input, what: str = "", absent: float = 0) -> Color:
        what = what or (socket.socket and socket.socket.name)
        return self.even(self.value(socket, absent), what)

    def number(self, socket: Input, absent: float = 0) -> float:
        return maps.luminance(self.constant(socket, absent=absent))

    def share(self, socket: Input, absent: float = 0) -> Value:
        return maps.clamped(self.value(socket, absent))

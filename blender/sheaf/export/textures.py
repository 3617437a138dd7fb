"""Image nodes, and the coordinates that they are read at."""

from dataclasses import dataclass
from typing import Any

from ..api import Euler, Json, Matrix, Vector
from . import maps
from .graph import Input, Node
from .images import Bitmap, export_image
from .maps import Texture, Value
from .shading import Chart, Shading

MISSING = (1.0, 0.0, 1.0)  # as in Cycles
WRAPS = {"REPEAT": "repeat", "EXTEND": "clamp", "CLIP": "black", "MIRROR": "mirror"}
GEOMETRY = "NewGeometry", "TexCoord"
SOURCES = {"UV": "uv", "Generated": "generated", "Object": "object"}


@dataclass(frozen=True)
class Coordinates:
    source: str
    layer: str
    matrix: Any


def mapping_matrix(kind: str, shift: Any, turn: Any, scale: Any) -> Any:
    shift = Vector(shift) if kind in ("POINT", "TEXTURE") else None
    matrix = Matrix.LocRotScale(shift, Euler(turn), Vector(scale))
    return matrix.inverted_safe() if kind == "TEXTURE" else matrix


def coordinates_of(shading: Shading, image: Node, usual: str) -> Coordinates:
    own = image.node.texture_mapping
    matrix = mapping_matrix(own.vector_type, own.translation, own.rotation, own.scale)
    node = image.input("Vector").node()
    while node and node.kind == "Mapping":
        shift, turn, scale = (
            shading.constant(node.input(name), "a mapping")
            for name in ("Location", "Rotation", "Scale")
        )
        matrix @= mapping_matrix(node.node.vector_type, shift, turn, scale)
        node = node.input("Vector").node()
    if node and node.kind == "UVMap":
        return Coordinates("uv", node.node.uv_map, matrix)
    if node and node.kind == "TexCoord" and node.output.name in SOURCES:
        if not (node.output.name == "Object" and node.node.object):
            return Coordinates(SOURCES[node.output.name], "", matrix)
    if node:
        shading.note(f"coordinates from {node.title} ({node.output.name}) are left out")
    return Coordinates(usual, "", matrix)


def bitmap_of(shading: Shading, node: Node, alpha: bool = False) -> Bitmap | None:
    if not node.node.image:
        shading.note(f"{node.title} has no image")
        return None
    return export_image(node.node.image.original, alpha, shading.files, shading.note)


def placement(shading: Shading, place: Coordinates) -> Json:
    """A map can stretch and shift the mesh's coordinates. Anything more goes into those."""
    u, v = (tuple(row) for row in place.matrix[:2])
    stretched = max(map(abs, (u[1], u[2], v[0], v[2]))) < 1e-6
    chart = Chart(place.source, place.layer, None if stretched else (u, v))
    shading.chart = shading.chart or chart
    if chart != shading.chart:
        shading.note("images with other coordinates or rotations take the first one's")
    if not stretched or shading.chart.rows:
        return {}
    return {"repeat": [u[0], v[1]], "shift": [u[3], v[3]]}


def read_image(shading: Shading, node: Node) -> Value:
    alpha = node.output.name == "Alpha"
    if not (bitmap := bitmap_of(shading, node, alpha)):
        return maps.ONE if alpha else MISSING
    if alpha and (bitmap.channels % 2 or bitmap.image.alpha_mode == "NONE"):
        return maps.ONE
    if node.node.projection != "FLAT":
        shading.note(
            f"an image's {node.node.projection.lower()} projection becomes flat"
        )
    keys = {
        "image": bitmap.file,
        "encoding": "srgb" if bitmap.srgb else "linear",
        "wrap": WRAPS[node.node.extension],
        "filter": "nearest" if node.node.interpolation == "Closest" else "bilinear",
    } | placement(shading, coordinates_of(shading, node, "uv"))
    files = shading.files
    if alpha and bitmap.file.endswith(".pfm"):
        return Texture(keys, lambda: bitmap.mean(files)[3:] * 4, "r")
    channel = "a" if alpha else "mean" if bitmap.channels < 3 else ""
    return Texture(keys, lambda: bitmap.mean(files), channel)


def read_panorama(shading: Shading, node: Node) -> Value:
    if not (bitmap := bitmap_of(shading, node)):
        return MISSING
    place, files = coordinates_of(shading, node, "generated"), shading.files
    if not shading.in_world or node.node.projection != "EQUIRECTANGULAR":
        shading.note(
            "only a world's equirectangular image is carried; its mean is used"
        )
        return tuple(bitmap.mean(files)[:3])
    turn = place.matrix.to_3x3()
    lengths = [abs(length) for length in turn.to_scale()]
    if place.matrix.translation.length or max(lengths) > 1.001 * min(lengths):
        shading.note("of an environment's mapping, only the rotation is carried")
    sign = -1 if turn.is_negative else 1
    x, y, z = (sign * turn).normalized().to_quaternion().normalized().to_matrix()
    axes = {"forward": list(sign * x), "right": list(-sign * y), "up": list(sign * z)}
    return Texture({"file": bitmap.file} | axes, lambda: bitmap.mean(files))


def read_normal(shading: Shading, socket: Input) -> Json | None:
    node = socket.node()
    if node and node.kind == "NormalMap" and node.node.space == "TANGENT":
        colors = shading.value(node.input("Color"))
        strength = shading.number(node.input("Strength"))
        if isinstance(colors, Texture) and not colors.channel:
            wrap = colors.keys["wrap"].replace("black", "clamp")
            return colors.keys | {"scale": strength, "wrap": wrap}
    elif node and node.kind == "Bump":
        height = shading.value(node.input("Height"))
        if under := read_normal(shading, node.input("Normal")):
            shading.note("a bump map over another normal is left out")
            return under
        sign = -1 if node.node.invert else 1
        size = sign * shading.number(node.input("Distance"))
        return bump(maps.scaled(height, size * shading.number(node.input("Strength"))))
    elif node and node.kind in GEOMETRY and node.output.name == "Normal":
        return None
    if node:
        shading.note(f"the normal from {node.title} is left out")
    return None


def bump(height: Value) -> Json | None:
    return None if maps.is_constant(height) else {"height": maps.spelt(height, False)}

"""Evaluated meshes as PLY files, one for each material."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..api import Json, Vector
from ..pictures import FLOAT, Floats, interleave
from .files import Files
from .shading import Chart

ROUND = 0.05  # the share of a ball's radius by which a vertex may be off
FEWEST_OF_BALL = 12

Planes = list[Any]  # an array for each coordinate


@dataclass(frozen=True)
class Geometry:
    parts: dict[int, Json]  # by material slot
    closed: bool
    notes: list[str]


def fetch(items: Any, name: str, code: str, size: int = 1) -> Planes:
    """Blender copies quickly only if the code is that of the property, down to its sign."""
    values = array(code, [0]) * (size * len(items))
    items.foreach_get(name, values)
    return [values[k::size] for k in range(size)]


def gather(planes: Planes, indices: Sequence[int]) -> Planes:
    """As whole records, which is several times quicker than number by number."""
    data, size = interleave(planes).tobytes(), FLOAT * len(planes)
    records = [data[at : at + size] for at in range(0, len(data), size)]
    values = array(planes[0].typecode, b"".join(map(records.__getitem__, indices)))
    return [values[k :: len(planes)] for k in range(len(planes))]


def attribute(
    mesh: Any, name: str, code: str, size: int, older: Any, field: str
) -> Planes:
    """From 4.0 on, a mesh's attributes are far quicker to read than its older lists."""
    if found := mesh.attributes.get(name):
        return fetch(found.data, "vector" if size > 1 else "value", code, size)
    return fetch(older, field, code, size)


def normals_of(mesh: Any) -> tuple[str, Planes]:
    """With whom they belong to: FACE, which needs none, POINT or CORNER."""
    if not (domain := getattr(mesh, "normals_domain", "")):
        (smooth,) = fetch(mesh.polygons, "use_smooth", "b")
        whole = all(smooth) and not mesh.use_auto_smooth
        domain = "POINT" if whole else "CORNER" if any(smooth) else "FACE"
    if domain == "FACE":
        return domain, []
    if domain == "POINT":
        return domain, fetch(mesh.vertex_normals, "vector", "f", 3)
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
        return domain, fetch(mesh.loops, "normal", "f", 3)
    return domain, fetch(mesh.corner_normals, "vector", "f", 3)


def mapped(planes: Planes, row: Sequence[float]) -> Floats:
    a, b, c, d = row
    third = planes[2] if len(planes) > 2 else bytes(len(planes[0]))
    return array(
        "f", [a * x + b * y + c * z + d for x, y, z in zip(*planes[:2], third)]
    )


def uvs_of(mesh: Any, chart: Chart, positions: Planes, notes: list[str]) -> Planes:
    """For each of these positions, which are those of the corners."""
    planes = positions
    if chart.source == "generated":
        rows = [[0.0] * 4 for _ in range(3)]
        for k, (middle, half) in enumerate(
            zip(mesh.texspace_location, mesh.texspace_size)
        ):
            rows[k][k], rows[k][3] = 0.5 / (half or 1), 0.5 - 0.5 * middle / (half or 1)
        planes = [mapped(positions, row) for row in rows]
    elif chart.source == "uv":
        active = next((each.name for each in mesh.uv_layers if each.active_render), "")
        name = chart.layer or active or next(iter(mesh.uv_layers.keys()), "UVMap")
        loose = mesh.attributes.get(name)  # as geometry nodes leave one
        if name in mesh.uv_layers:
            planes = attribute(mesh, name, "f", 2, mesh.uv_layers[name].data, "uv")
        elif loose and (loose.domain, loose.data_type) == ("CORNER", "FLOAT_VECTOR"):
            planes = fetch(loose.data, "vector", "f", 3)
        else:
            notes.append("it has an image texture, but not its UV map")
            planes = [array("f", bytes(FLOAT * len(positions[0])))] * 2
    return [mapped(planes, row) for row in chart.rows] if chart.rows else planes[:2]


def write_ply(vertices: dict[str, Floats], corners: Planes, files: Files) -> Json:
    head = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(vertices['x'])}",
    ]
    head += [f"property float {name}" for name in vertices]
    head += [f"element face {len(corners[0])}", "property list int int vertex_indices"]
    text = "\n".join([*head, "end_header\n"]).encode()
    threes: Any = array("I", [3]) * len(corners[0])
    faces = interleave([threes, *corners])
    name = files.write(".ply", text, interleave(list(vertices.values())), faces)
    return {"type": "ply", "file": name}


def ball_of(positions: Planes) -> Json | None:
    points = [Vector(point) for point in zip(*positions)]
    centre = Vector([(min(plane) + max(plane)) / 2 for plane in positions])
    radii = [(point - centre).length for point in points]
    radius = sum(radii) / len(radii)
    if len(points) < FEWEST_OF_BALL or max(radii) - min(radii) > 2 * ROUND * radius:
        return None
    extents = [max(plane) - min(plane) for plane in positions]
    if min(extents) < 1.7 * radius:  # a ring or a dome
        return None
    return {"type": "sphere", "center": list(centre), "radius": radius}


def export_mesh(
    mesh: Any, charts: list[Chart | None], ball: bool, files: Files
) -> Geometry:
    """There is a chart for each material slot."""
    mesh.calc_loop_triangles()
    triangles, closed = mesh.loop_triangles, len(mesh.loops) == 2 * len(mesh.edges)
    geometry = Geometry({}, closed, [])
    if not len(triangles):
        return geometry
    positions = attribute(mesh, "position", "f", 3, mesh.vertices, "co")
    slots = [0]
    if len(charts) > 1:
        (slots,) = fetch(triangles, "material_index", "I")
    used = sorted(set(slots))
    charted = {slot: charts[min(slot, len(charts) - 1)] for slot in used}
    if ball:
        if len(used) == 1 and not charted[used[0]] and (sphere := ball_of(positions)):
            return Geometry({used[0]: sphere}, True, [])
        geometry.notes.append(
            "only a sphere of one material without textures is an exact ball"
        )
    domain, normals = normals_of(mesh)
    if domain == "CORNER" or any(charted.values()):  # each corner becomes a vertex
        (owners,) = attribute(mesh, ".corner_vert", "i", 1, mesh.loops, "vertex_index")
        positions = gather(positions, owners)
        normals = gather(normals, owners) if domain == "POINT" else normals
        corners = fetch(triangles, "loops", "I", 3)
    else:
        corners = fetch(triangles, "vertices", "I", 3)
    vertices = dict(zip("xyz", positions)) | dict(zip(("nx", "ny", "nz"), normals))
    if (
        len(used) > 1
    ):  # each triangle gets vertices of its own, in the order of the slots
        order = sorted(range(len(slots)), key=slots.__getitem__)
        picks: Any = interleave(gather(corners, order))
        vertices = dict(zip(vertices, gather(list(vertices.values()), picks)))
    uvs: dict[Chart | None, Planes] = {None: []}
    for each in filter(None, dict.fromkeys(charted.values())):
        planes = uvs_of(mesh, each, positions, geometry.notes)
        uvs[each] = gather(planes, picks) if len(used) > 1 else planes
    first, counts = 0, Counter(slots)
    for slot, chart in charted.items():
        own = vertices | dict(zip("uv", uvs[chart]))
        if len(used) > 1:
            count = 3 * counts[slot]
            own = {name: plane[first : first + count] for name, plane in own.items()}
            corners = [array("I", range(k, count, 3)) for k in range(3)]
            first += count
        geometry.parts[slot] = write_ply(own, corners, files)
    return geometry

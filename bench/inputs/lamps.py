"""A closed room with many small lights at random places."""

from pathlib import Path

from harness import Node
from inputs.native import write_scene
from inputs.rooms import FACES, corners
from numpy.random import Generator

ROOM = {
    "type": "mesh",
    "positions": corners([[-21, 0, -21], [21, 5, 21]]).ravel().tolist(),
    "indices": [n for a, b, c, d in FACES for n in (a, b, c, a, c, d)],
}


def lamp_room(
    random: Generator, folder: Path, kind: str, lit: int, bodies: int
) -> Path:
    """Of so many quads or spheres, the first glow. Points that do not are left out."""
    places = random.uniform((-20, 1, -20), (20, 4, 20), (bodies, 3))
    lights: list[Node] = []
    shapes: list[Node] = [ROOM]
    for k, place in enumerate(places.tolist()):
        glow = {"light": {"type": "area"}} if k < lit else {}
        if kind == "point":
            lights += [{"type": kind, "position": place}] if glow else []
        elif kind == "quad":
            shapes.append(
                {"type": kind, "corner": place, "u": [0.05, 0, 0], "v": [0, 0, 0.05]}
                | glow
            )
        else:
            shapes.append({"type": kind, "center": place, "radius": 0.02} | glow)
    camera = {"from": [0, 3, 19], "to": [0, 2, 0]}
    return write_scene(
        folder / "lamps.json", {"camera": camera, "lights": lights, "shapes": shapes}
    )

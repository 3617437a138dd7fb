"""The scenes of the race, as pbrt files. They are grey, so that spectral and RGB renderers must agree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array
from inputs import garden
from inputs.meshes import Mesh, cut_stone, sea
from inputs.ply import lines, write_ply
from numpy.random import Generator

HALL = np.array([[-7.0, -1, -10], [7, 8, 10]])  # its lowest and highest corner
# The corners of a box's faces, as bits of x, y and z. The floor is first and the ceiling last.
FACES = [
    (0, 4, 5, 1),
    (0, 2, 6, 4),
    (1, 5, 7, 3),
    (0, 1, 3, 2),
    (4, 6, 7, 5),
    (2, 3, 7, 6),
]
EYE = "0 2.2 -9  0 2 0"


def listed(values: Any) -> str:
    return f"[{lines('%.6g ', np.ravel(values))}]"


def grey(name: str, value: float) -> str:
    return f'"rgb {name}" {listed([value] * 3)}'


def group(*statements: str) -> str:
    return "\n  ".join(["AttributeBegin", *statements]) + "\nAttributeEnd"


def matte(reflectance: float) -> str:
    return f'Material "diffuse" {grey("reflectance", reflectance)}'


def glass(eta: float) -> str:
    return f'Material "dielectric" "float eta" {eta}'


def quad(points: Any) -> str:
    return f'Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" {listed(points)}'


def sphere(centre: Array, radius: float) -> str:
    return f'Translate {listed(centre)[1:-1]} Shape "sphere" "float radius" {radius}'


def lamp(centre: Any, edge: float, radiance: float) -> str:
    """A square that shines down."""
    points = centre + edge / 2 * np.array(
        [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]]
    )
    return group(
        matte(0), f'AreaLightSource "diffuse" {grey("L", radiance)}', quad(points)
    )


def spot(place: Array, aim: Any, angle: float, intensity: float) -> str:
    """Its rim is hard, since every renderer blends in its own way."""
    ends = f'"point3 from" {listed(place)} "point3 to" {listed(aim)}'
    rim = f'"float coneangle" {angle} "float conedeltaangle" 0.01'
    return f'LightSource "spot" {ends} {rim} {grey("I", intensity)}'


def corners(box: Any) -> Array:
    return np.array([[box[k >> axis & 1][axis] for axis in range(3)] for k in range(8)])


def room(box: Any, floor: float, walls: float, ceiling: bool = True) -> str:
    faces = [quad(corners(box)[list(face)]) for face in FACES[: 6 if ceiling else 5]]
    return group(matte(floor), faces[0], matte(walls), *faces[1:])


def fog(absorbs: float, scatters: float, g: float, kind: str = '"homogeneous"') -> str:
    keys = f'{grey("sigma_a", absorbs)} {grey("sigma_s", scatters)} "float g" {g}'
    return f'MakeNamedMedium "fog" "string type" {kind} {keys}'


def film(width: int, height: int) -> str:
    return f'Film "rgb" "integer xresolution" {width} "integer yresolution" {height}'


def pbrt_text(
    view: str, fov: float, medium: str, *world: str, size: tuple[int, int] = (320, 240)
) -> str:
    head = ['MediumInterface "fog" "fog"'] if medium else []
    head += [f"LookAt {view}  0 1 0", f'Camera "perspective" "float fov" {fov}']
    head += [film(*size)]
    head += ['Integrator "volpath" "integer maxdepth" 12']
    # Before the camera, pbrt would move a grid by the eye's position.
    return "\n".join([*head, "Identity", medium, "WorldBegin", *world, ""])


@dataclass(frozen=True)
class Rooms:
    random: Generator
    folder: Path

    def near(self, *place: float) -> Array:
        return np.asarray(place + self.random.uniform(-0.15, 0.15, 3) * [1, 0, 1])

    def ply(self, name: str, mesh: Mesh) -> str:
        write_ply(self.folder / f"{name}.ply", mesh)
        return f'Shape "plymesh" "string filename" "{name}.ply"'

    def ball(self, kind: str = '"homogeneous"') -> str:
        light = f'LightSource "point" "point3 from" {listed(self.near(-3.6, 6.2, 0))} {grey("I", 120)}'
        ball = group(
            'MediumInterface "" "fog"', glass(1.5), sphere(self.near(-1, 3.1, 0), 1.1)
        )
        return pbrt_text(
            EYE, 35, fog(0.005, 0.02, 0.1, kind), light, room(HALL, 0.05, 0.005), ball
        )

    def gem(self) -> str:
        centre, turn = self.near(-0.5, 2.8, 0), self.random.uniform(55, 85)
        pose = f"Translate {listed(centre)[1:-1]} Rotate {turn:.1f} 0.2 0.3 1"
        stone = group(
            'MediumInterface "" "fog"',
            glass(1.6),
            pose,
            self.ply("gem", cut_stone(self.random)),
        )
        light = spot(self.near(-3.5, 7, 0), centre, 11, 600)
        return pbrt_text(
            EYE, 35, fog(0.005, 0.03, 0.2), light, room(HALL, 0.1, 0.02), stone
        )

    def pool(self, triangles: int = 50_000) -> str:
        waves = replace(sea(self.random, triangles, 4, 0.07), normals=None, uvs=None)
        water = group(
            'MediumInterface "fog" ""',
            glass(1.33),
            "Translate 0 4 0",
            self.ply("waves", waves),
        )
        light = group(
            'MediumInterface "" ""', spot(self.near(-3, 16, 3), [-0.5, 4, 1.3], 10, 900)
        )
        basin = room([[-4, 0, -4], [4, 4.6, 4]], 0.1, 0.02, ceiling=False)
        return pbrt_text(
            "0 2.4 -3.8  0 1.1 1", 50, fog(0.03, 0.05, 0.3), light, basin, water
        )

    def airlight(self) -> str:
        light = lamp(self.near(0, 5.4, 0), 0.8, 120)
        occluder = group(matte(0.3), sphere(self.near(0.4, 3, 0), 0.7))
        return pbrt_text(
            EYE, 35, fog(0.005, 0.03, 0.3), light, room(HALL, 0.2, 0.05), occluder
        )

    def ball_room(self) -> str:
        light = lamp(self.near(0, 5.9, 0), 0.24, 900)
        walls = room([[-3.5, -0.5, -8], [3.5, 6, 8]], 0.3, 0.15)
        ball = group(
            'MediumInterface "" "fog"', glass(1.5), sphere(self.near(0, 3.2, 0), 1)
        )
        return pbrt_text(
            "0 2.2 -7.5  0 2 0", 42, fog(0.01, 0.06, 0), light, walls, ball
        )

    def box(self) -> str:
        metal = 'Material "conductor" "spectrum eta" [300 0.5 900 0.5] "spectrum k" [300 3 900 3]'
        metal += ' "float roughness" 0.2 "bool remaproughness" false'
        balls = [
            group(material, sphere(self.near(*at), 0.8))
            for material, at in [
                (metal, (-1.1, 0.8, 1)),
                (glass(1.5), (1.1, 0.8, -0.3)),
            ]
        ]
        walls = room([[-2.4, 0, -6], [2.4, 4, 6]], 0.6, 0.6)
        return pbrt_text(
            "0 2 -5.8  0 1.8 0",
            45,
            "",
            lamp(self.near(0, 3.99, 0), 1.2, 14),
            walls,
            *balls,
        )

    def ruin(self) -> str:
        """The garden's million triangles, bare and flat-shaded, so that every peer takes them."""
        meshes = garden.meshes(self.random).items()
        shapes = [
            self.ply(name, Mesh(mesh.positions, mesh.faces)) for name, mesh in meshes
        ]
        light = lamp(self.near(6, 14, 3), 5, 40)
        return pbrt_text("10.5 2.7 3  0 1.6 0", 38, "", light, matte(0.6), *shapes)


KINDS: dict[str, Callable[[Rooms], str]] = {
    "ball": Rooms.ball,
    "gem": Rooms.gem,
    "pool": Rooms.pool,
    "airlight": Rooms.airlight,
    "ball-room": Rooms.ball_room,
    "box": Rooms.box,
    "ruin": Rooms.ruin,
}

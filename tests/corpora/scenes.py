"""Writes the scenes of scenes/corpora, with their skies and textures. bench/ must be on the path."""

import json
import math

import numpy as np
from harness import ROOT, Array, Node, write_pfm
from inputs.meshes import unit
from PIL import Image

FOLDER = ROOT / "scenes/corpora"
PROFILE = {
    "version": 1,
    "strategies": "path",
    "render": {
        "spp": 2048,
        "seed": 0x13579B,
        "max_depth": 4,
        "roulette": 3,
        "adaptive": False,
    },
    "film": {"width": 512, "height": 512, "filter": {"type": "box"}},
}
ORANGE, TEAL, GOLD = [0.8, 0.35, 0.1], [0.1, 0.5, 0.55], [0.95, 0.75, 0.35]


def write_skies() -> None:
    u, v = np.meshgrid((np.arange(32) + 0.5) / 32, (np.arange(16) + 0.5) / 16)

    def glow(x: float, y: float, colour: list[float]) -> Array:
        return np.exp(-((u - x) ** 2 * 4 + (v - y) ** 2) / 0.03)[..., None] * colour

    above = np.clip(2 - 3 * v, 0, 1)[..., None]
    plain = above * [0.3, 0.4, 0.6] + (1 - above) * [0.15, 0.12, 0.1]
    day = plain + glow(0.8, 0.3, [4, 3, 2]) + glow(0.45, 0.42, [0.4, 1.2, 1.6])
    sunny = plain / 3
    sunny[4, 25] = [110, 95, 70]
    write_pfm(FOLDER / "day.pfm", day)
    write_pfm(FOLDER / "sunny.pfm", sunny)


def write_textures() -> None:
    u, v = np.meshgrid(*2 * [(np.arange(16) + 0.5) / 16])
    leaf = np.clip(
        0.5 + 5 * (0.42 * np.sin(np.pi * v) * (1.2 - v) - abs(u - 0.5)), 0, 1
    )
    Image.fromarray(np.round(255 * leaf).astype(np.uint8)).save(FOLDER / "leaf.png")
    lean = 0.3 + 0.5 * np.sin(2 * np.pi * u), 0.2 + 0.4 * np.sin(2 * np.pi * (u + v))
    write_pfm(FOLDER / "ridges.pfm", 0.5 + 0.5 * unit(np.dstack([*lean, 1 + 0 * u])))


def standard(colour: object, **keys: object) -> Node:
    return {"type": "standard", "base_color": colour, **keys}


def matte(colour: object, **keys: object) -> Node:
    return standard(colour, ior=1, **keys)


def metal(colour: object, smoothness: float) -> Node:
    return standard(colour, metalness=1, smoothness=smoothness)


def coated(colour: object, smoothness: float) -> Node:
    """The base has the coat's index, so only the coat reflects."""
    return standard(colour, ior=1.6, coat_mask=1, coat_smoothness=smoothness)


def ball(centre: list[float], radius: float, material: Node) -> Node:
    return {"type": "sphere", "center": centre, "radius": radius, "material": material}


def quad(corner: list[float], u: list[float], v: list[float], material: Node) -> Node:
    return {"type": "quad", "corner": corner, "u": u, "v": v, "material": material}


def floor(material: Node | None = None) -> Node:
    return quad([-5, 0, 5], [10, 0, 0], [0, 0, -10], material or matte(0.5))


def sky(name: str, **keys: object) -> Node:
    return {"type": "environment", "file": f"../{name}.pfm", **keys}


def turn(*rotations: list[float]) -> list[Node]:
    return [{"rotate": rotation} for rotation in rotations]


def scene(eye: list[float], to: list[float], fov: float, lights: list, shapes: list):
    camera = {"from": eye, "to": to, "fov": fov}
    return PROFILE | {"camera": camera, "lights": lights, "shapes": shapes}


def grid(lights: list[Node], materials: list[Node], *others: Node) -> Node:
    """Sixteen balls, each in its own two by two regions."""
    balls = [
        ball([i % 4 - 1.5, 1.5 - i // 4, 0], 0.46, material)
        for i, material in enumerate(materials)
    ]
    fov = round(math.degrees(2 * math.atan(0.1)), 3)
    return scene([0, 0, 20], [0, 0, 0], fov, lights, [*balls, *others])


def finishes() -> list[Node]:
    steps = 1, 0.75, 0.5, 0.2
    return [
        *(matte(colour) for colour in (0.9, 0.18, ORANGE, TEAL)),
        *(standard(ORANGE, smoothness=smoothness) for smoothness in steps),
        *(metal(GOLD, smoothness) for smoothness in steps),
        *(coated(TEAL, smoothness) for smoothness in steps),
    ]


def still_life(lights: list[Node], smoothness: float = 1) -> Node:
    balls = [
        ball([-1.5, 0.7, 0], 0.7, matte(0.8)),
        ball([0, 0.7, 0.6], 0.7, metal(GOLD, smoothness)),
        ball([1.5, 0.7, 0], 0.7, standard(ORANGE, smoothness=0.5)),
    ]
    return scene([0, 2, 6.5], [0, 0.9, 0], 40, lights, [floor(), *balls])


def white_finishes() -> list[Node]:
    surfaces = [
        {"specular_weight": 0},
        {"specular_weight": 0, "base_diffuse_roughness": 1},
        {"specular_roughness": 0},
        {"specular_roughness": 0.7},
        {"base_metalness": 1, "specular_roughness": 0},
        {"base_metalness": 1, "specular_roughness": 1},
        {"base_metalness": 1, "specular_roughness_anisotropy": 0.8},
        {"base_metalness": 0.5},
        {"coat_weight": 1},
        {"coat_weight": 1, "coat_roughness": 0.5, "base_metalness": 1},
        {"fuzz_weight": 1},
        {"thin_film_weight": 1},
        {"transmission_weight": 1, "specular_roughness": 0},
        {"transmission_weight": 1, "specular_roughness": 0.5},
        {"transmission_weight": 1, "geometry_thin_walled": True},
        {"subsurface_weight": 1, "subsurface_color": 1, "geometry_thin_walled": True},
    ]
    return [{"type": "openpbr", "base_color": 1} | keys for keys in surfaces]


def walls(left: Node, right: Node) -> list[Node]:
    """Of a room two units each way, without its front and back."""
    deep, wide, high = [0, 0, -2], [2, 0, 0], [0, 2, 0]
    return [
        quad([-1, 0, 1], wide, deep, matte(0.7)),
        quad([-1, 2, 1], deep, wide, matte(0.7)),
        quad([-1, 0, 1], deep, high, left),
        quad([1, 0, 1], high, deep, right),
    ]


def wall(x: float, y: float, z: float, width: float, height: float) -> Node:
    return quad([x, y, z], [width, 0, 0], [0, height, 0], matte(0.7))


def room(lights: list[Node], *furniture: Node) -> Node:
    """Seen from within. Its only opening is a doorway in the back wall."""
    back = [
        wall(-1, 0, -1, 0.9, 2),
        wall(0.7, 0, -1, 0.3, 2),
        wall(-0.1, 1.6, -1, 0.8, 0.4),
    ]
    shapes = [
        *walls(matte(ORANGE), matte(0.7)),
        wall(-1, 0, 1, 2, 2),
        *back,
        *furniture,
    ]
    return scene([0.6, 1.1, 0.9], [-0.7, 0.6, -0.6], 75, lights, shapes)


def lamp(shape: Node, radiance: object) -> Node:
    return shape | {"light": {"type": "area", "radiance": radiance}}


def block(x: float, z: float, height: float, degrees: float) -> Node:
    corners = [[a, b, c] for a in (-0.3, 0.3) for b in (0, height) for c in (-0.3, 0.3)]
    sides = [0, 1, 3, 2], [4, 6, 7, 5], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]
    return {
        "type": "mesh",
        "positions": [value for corner in corners for value in corner],
        "indices": [side[k] for side in sides for k in (0, 1, 2, 0, 2, 3)],
        "material": matte(0.7),
        "transform": [*turn([degrees, 0, 1, 0]), {"translate": [x, 0, z]}],
    }


def cornell_box() -> Node:
    panel = quad([-0.3, 1.98, -0.3], [0.6, 0, 0], [0, 0, 0.6], matte(0))
    shapes = [*walls(matte([0.65, 0.06, 0.05]), matte([0.12, 0.45, 0.1]))]
    shapes += [wall(-1, 0, -1, 2, 2), lamp(panel, [9, 7, 4])]
    shapes += [block(-0.35, -0.3, 1.2, 20), block(0.35, 0.35, 0.6, -18)]
    return scene([0, 1, 4], [0, 1, 0], 36, [], shapes)


def foliage(lights: list[Node], *coverages: Node) -> Node:
    cards = []
    for i in range(6):
        opacity = {"image": "../leaf.png", "repeat": [1 + i % 2] * 2}
        leaves = (
            matte([0.2, 0.6, 0.15], opacity=opacity) | coverages[i % len(coverages)]
        )
        card = quad([-0.8, 0, 0], [1.6, 0, 0], [0, 1.2, -1.5], leaves)
        cards.append(
            card
            | {
                "transform": [
                    {"translate": [0, 0.5 + i / 8, 0]},
                    *turn([65 * i, 0, 1, 0]),
                ]
            }
        )
    return scene([0, 4.5, 6], [-0.5, 0.6, 0], 45, lights, [floor(), *cards])


def light_matrix() -> Node:
    def down(kind: str, x: float, z: float, **keys: object) -> Node:
        return {"type": kind, "position": [x, 2, z], "direction": [0, -1, 0], **keys}

    doors = {"up": [0, 0, -1], "door_angle": 10, "door_length": 0.4}
    lights = [
        {"type": "directional", "direction": [1, -1, -4], "irradiance": 1, "angle": 0},
        {"type": "point", "position": [-3, 2, -3], "intensity": [8, 1, 1]},
        down("spot", 0, -3, intensity=[2, 12, 2], angle=35, blend=0),
        {"type": "tube", "from": [2, 2, -3], "to": [4, 2, -3], "intensity": [1, 1, 8]},
        down("rectangle", -2, 1, radiance=[14, 12, 2], width=1, height=0.6, **doors),
        down("disc", 2, 1, radiance=[9, 2, 9], radius=0.5),
        {
            "type": "directional",
            "direction": [-2, -2, -1],
            "irradiance": [0.3, 0.15, 0.05],
            "angle": 30,
        },
        {
            "type": "volume",
            "corner": [-0.3, 2, 2.5],
            "u": [0.6, 0, 0],
            "v": [0, 0.4, 0],
            "w": [0, 0, 0.5],
            "radiance": [4, 16, 16],
        },
        sky("day", intensity=0.08),
    ]
    lamps = [
        lamp(ball([-1.2, 0.9, -1], 0.12, matte(0)), [10, 20, 30]),
        lamp(block(2, -0.8, 0.3, 30) | {"material": matte(0)}, [1.5, 0.7, 0.2]),
    ]
    places = (-3, -2.5), (0.5, -2.5), (3, -2), (-1.5, 1), (1.5, 1)
    balls = [ball([x, 0.4, z], 0.4, standard(0.7, smoothness=0.4)) for x, z in places]
    return scene([0, 1.7, 5], [0, -2, 0], 70, lights, [floor(), *balls, *lamps])


def grazing_normal_map() -> Node:
    ridges = matte(0.7, normal={"image": "../ridges.pfm", "repeat": [3, 3]})
    sun = {"type": "directional", "direction": [-6, -1, 2], "irradiance": 5, "angle": 0}
    lights = [sun, sky("day", intensity=0.2)]
    return scene([0, 0.6, 4.5], [0, -0.8, 0], 45, lights, [floor(ridges)])


def emissive_stress() -> Node:
    result = still_life([], smoothness=0.4)
    result["shapes"] += [
        lamp(ball([-2, 4, 2], 0.003, matte(0)), [1e6, 5e5, 1e5]),
        lamp(ball([2.5, 4, 1], 0.1, matte(0)), [100, 400, 1000]),
        lamp(quad([-5, 0, -3], [10, 0, 0], [0, 6, 0], matte(0.1)), 0.001),
        quad([-1, 1.6, -1], [2, 0, 0], [0, 0.5, 0], matte(0, emission=[5, 30, 10])),
    ]
    return result


def hdri_cases() -> dict[str, Node]:
    white = {"type": "environment"}
    greys = [matte(grey) for grey in (1, 0.8, 0.5, 0.18)]
    channels = [
        sky("day", radiance=[1, 0, 0], transform=turn([90, 0, 1, 0])),
        sky("day", radiance=[0, 0.5, 0], intensity=3, transform=turn([200, 0, 1, 0])),
        sky("day", radiance=[0, 0, 2], intensity=0.3, transform=turn([50, 1, 0, 1])),
    ]
    return {
        "hdri-constant-furnace": grid([white], 4 * greys),
        "hdri-rotation-matrix": still_life(channels),
        "hdri-bright-emitter": still_life([sky("sunny")], smoothness=0.5),
        "hdri-sphere-grid": grid([sky("day")], finishes()),
        "hdri-doorway": room([sky("day", intensity=3, transform=turn([70, 0, 1, 0]))]),
        "hdri-alpha-foliage": foliage([sky("sunny")], {"cutoff": 0.5}),
        "hdri-hidden": still_life([sky("day", visible=False)]),
    }


def validation_scenes() -> dict[str, Node]:
    furnace = grid([{"type": "environment"}], white_finishes())
    furnace["render"] = PROFILE["render"] | {"max_depth": 1024}
    softbox = lamp(quad([-5, 3, 6], [0, 3, -2], [4, 0, 0], matte(0)), 12)
    tilted = turn([140, 0, 1, 0], [25, 1, 0, 0])
    turned = sky("day", radiance=[1, 0.7, 0.4], intensity=2.5, transform=tilted)
    bulb = {"type": "point", "position": [-0.5, 1.6, 0.5], "intensity": [0.8, 0.6, 0.3]}
    furniture = block(-0.5, -0.4, 0.7, 25), ball([0, 0.3, 0], 0.3, metal(GOLD, 0.4))
    return {
        "white-furnace": furnace,
        "cornell-box": cornell_box(),
        "material-grid": grid([], finishes(), softbox, wall(-3, -3, -0.5, 6, 6)),
        "light-matrix": light_matrix(),
        "turned-sky": still_life([turned], smoothness=0.75),
        "foliage-cards": foliage([sky("day")], {"cutoff": 0.2}, {}, {"cutoff": 0.8}),
        "grazing-normal-map": grazing_normal_map(),
        "interior": room([bulb, sky("day")], *furniture),
        "emissive-stress": emissive_stress(),
    }


def text_of(tree: Node) -> str:
    """A line for each key, light and shape."""

    def value(item: object) -> str:
        if not item or not isinstance(item, list):
            return json.dumps(item)
        return "[\n" + ",\n".join(f"    {json.dumps(part)}" for part in item) + "\n  ]"

    lines = (f'  "{key}": {value(item)}' for key, item in tree.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def write_all() -> None:
    for corpus, trees in ("hdri", hdri_cases()), ("validation", validation_scenes()):
        (FOLDER / corpus).mkdir(parents=True, exist_ok=True)
        for name, tree in trees.items():
            (FOLDER / corpus / f"{name}.json").write_text(text_of(tree), "utf-8")
    write_skies()
    write_textures()

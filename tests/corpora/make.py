"""Writes the corpora's scenes, and the references of those that are named, or of all. It never runs sheaf."""

import hashlib
import itertools
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "bench"), str(ROOT / "tests/plugins")]

# ruff: noqa: E402
import lobes
import numpy as np
import scenes
from harness import Array, Node, read_pfm
from inputs.meshes import affine, unit
from inputs.native import Scene, rgb, transform_of
from PIL import Image
from peers.to_mitsuba import Converter, colour, dr, matrix, mi

REGIONS, PIXELS, SEEDS, SAMPLES = 8, 32, 16, 512
BLACK = {"type": "standard", "base_color": 0, "ior": 1}


def bilinear(texels: Array, u: Array, v: Array, wrap_v: bool) -> Array:
    """With texel centres at (i + 0.5) / size, and v from the top."""
    height, width = texels.shape[:2]
    (x, s), (y, t) = divmod(u * width - 0.5, 1), divmod(v * height - 0.5, 1)
    total = 0
    for right, down in (0, 0), (0, 1), (1, 0), (1, 1):
        rows = (y + down) % height if wrap_v else np.clip(y + down, 0, height - 1)
        weight = (s if right else 1 - s) * (t if down else 1 - t)
        total += (
            weight[..., None]
            * texels[rows.astype(int), (x + right).astype(int) % width]
        )
    return total


class Exact(Converter):
    """The same scene, not merely a like one."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        for shape in scene.tree["shapes"]:
            if "emission" in shape["material"]:
                shape["light"] = {"radiance": shape["material"]["emission"]}

    def shape(self, shape: Node):
        """Mitsuba's floats cannot hold the cone of a tiny lamp, which shines as a point does."""
        if "light" not in shape or shape.get("radius", 1) > 0.01:
            return super().shape(shape)
        intensity = np.pi * shape["radius"] ** 2 * rgb(shape["light"]["radiance"])
        return {
            "type": "point",
            "position": shape["center"],
            "intensity": colour(intensity),
        }

    def coverage(self, material: Node) -> Node:
        """A cutoff applies after filtering, so it needs a finer image."""
        image = Image.open(self.scene.folder / material["opacity"]["image"])
        u, v = np.meshgrid(*2 * [(np.arange(1024) + 0.5) / 1024])
        there = bilinear(np.array(image)[..., None] / 255, u, v, wrap_v=True)
        there = there >= material["cutoff"] if "cutoff" in material else there
        texture = self.texture(material["opacity"], raw=True)
        del texture["filename"]
        return texture | {"bitmap": mi.Bitmap(there.astype(np.float32))}

    def bsdf(self, material: Node) -> Node:
        if "normal" in material:
            normals = self.texture(material["normal"], raw=True)
            surface = lobes.Bumpy(rgb(material["base_color"]), normals)
        else:
            surface = lobes.standard(material)
        bsdf = {"type": "twosided", "bsdf": surface}
        if "opacity" in material:
            return {"type": "mask", "opacity": self.coverage(material), "bsdf": bsdf}
        return bsdf

    def sky(self, skies: list[Node]) -> Node:
        """Mitsuba takes one sky, and puts its rows elsewhere. So all are summed on its grid, finely."""
        u, v = np.meshgrid((np.arange(1024) + 0.5) / 1024, np.linspace(0, 1, 513))
        turn, sine = 2 * np.pi * u, np.sin(np.pi * v)
        towards = np.dstack(
            [sine * np.sin(turn), np.cos(np.pi * v), -sine * np.cos(turn)]
        )
        total = np.zeros_like(towards)
        for sky in skies:
            if sky["type"] == "directional":
                cosine = -towards @ unit(sky["direction"])
                disc = cosine >= math.cos(math.radians(sky["angle"] / 2))
                facing = 2 * np.pi**2 * (disc * cosine * sine)[1:].mean()
                total += disc[..., None] * rgb(sky["irradiance"]) / facing
                continue
            x, y, z = np.moveaxis(towards @ transform_of(sky)[:3, :3], 2, 0)
            place = (
                0.5 + np.arctan2(x, -z) / (2 * np.pi),
                np.arccos(y.clip(-1, 1)) / np.pi,
            )
            texels = (
                read_pfm(self.scene.folder / sky["file"])
                if "file" in sky
                else np.ones((1, 1, 3))
            )
            tint = rgb(sky.get("radiance", 1)) * sky.get("intensity", 1)
            total += tint * bilinear(texels, *place, wrap_v=False)
        return {"type": "envmap", "bitmap": mi.Bitmap(total.astype(np.float32))}

    def doors(self, light: Node, frame: Array) -> list:
        angle, length = math.radians(light["door_angle"]), light["door_length"]
        u, v, normal, centre = frame[:3].T
        flared = [side + length * math.sin(angle) * unit(side) for side in (u, v)]
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        rim = centre + length * math.cos(angle) * normal + signs @ flared
        sides = [(i, (i + 1) % 4) for i in range(4)]
        flaps = {
            "type": "mesh",
            "positions": np.vstack([centre + signs @ [u, v], rim]),
            "indices": [[i, j, j + 4, i, j + 4, i + 4] for i, j in sides],
        }
        return [self.shape(flaps | {"material": BLACK})]

    def pane(self, light: Node) -> list:
        normal = unit(light["direction"])
        up = unit(light.get("up", [0, 0, 1]))
        disc = light["type"] == "disc"
        x, y = (
            2 * [light["radius"]] if disc else (light["width"] / 2, light["height"] / 2)
        )
        frame = affine(x * np.cross(up, normal), y * up, normal, light["position"])
        shape = {"type": "disk" if disc else "rectangle", "to_world": matrix(frame)}
        doors = self.doors(light, frame) if "door_length" in light else []
        return [shape | self.glow(light["radiance"]), *doors]

    def glow(self, radiance: object) -> Node:
        emitter = {"type": "area", "radiance": colour(radiance)}
        return {"emitter": emitter, "bsdf": self.bsdf(BLACK)}

    def volume(self, light: Node) -> list:
        """Point lights at the nodes of a Gauss-Legendre rule."""
        edges = np.array([light[edge] for edge in "uvw"])
        whole = rgb(light["radiance"]) * abs(np.linalg.det(edges))
        rule = np.transpose(np.polynomial.legendre.leggauss(3))
        points = []
        for nodes in itertools.product(rule, repeat=3):
            places, weights = np.transpose(nodes)
            at = light["corner"] + (places + 1) / 2 @ edges
            intensity = colour(whole * weights.prod() / 8)
            points += [
                {"type": "point", "position": at.tolist(), "intensity": intensity}
            ]
        return points

    def lamp(self, light: Node) -> list:
        kind = light["type"]
        if kind == "volume":
            return self.volume(light)
        if kind == "directional":
            keys = {
                "direction": light["direction"],
                "irradiance": colour(light["irradiance"]),
            }
            return [{"type": kind, **keys}]
        if kind == "tube":
            radius, ends = 0.01, {"p0": light["from"], "p1": light["to"]}
            radiance = rgb(light["intensity"]) / (
                2 * radius * math.dist(*ends.values())
            )
            return [
                {"type": "cylinder", "radius": radius, **ends, **self.glow(radiance)}
            ]
        if kind in ("rectangle", "disc"):
            return self.pane(light)
        at, keys = (
            light["position"],
            {"type": kind, "intensity": colour(light["intensity"])},
        )
        if kind == "point":
            return [keys | {"position": at}]
        aim = mi.ScalarTransform4f().look_at(
            at, np.add(at, light["direction"]), [1, 0, 0]
        )
        rim = {
            "cutoff_angle": light["angle"] + 0.001,
            "beam_width": light["angle"] - 0.001,
        }
        return [keys | rim | {"to_world": aim}]

    def lights(self) -> list:
        lights = self.scene.tree["lights"]
        skies = [
            light
            for light in lights
            if light["type"] == "environment"
            or light["type"] == "directional"
            and light["angle"]
        ]
        lamps = [
            part for light in lights if light not in skies for part in self.lamp(light)
        ]
        return [*lamps, self.sky(skies)] if skies else lamps


def parts(file: Path) -> Iterator[Scene]:
    """Scenes whose images add up. Lamps that stop no ray in sheaf do in Mitsuba, so each is alone in one."""
    lights = Scene(file).tree["lights"]
    loners = [
        light
        for light in lights
        if light["type"] in ("rectangle", "disc", "tube", "volume")
    ]
    rest = [light for light in lights if light not in loners]
    for group in rest, *([light] for light in loners):
        scene = Scene(file)
        scene.width = scene.height = PIXELS
        scene.tree["lights"] = group
        if group is not rest:
            for shape in scene.tree["shapes"]:
                shape.pop("light", None)
        yield scene


def measure(file: Path) -> tuple[str, Array, Array]:
    """The method, and each region's mean and standard error."""
    if file.stem == "white-furnace":
        flat = np.ones((REGIONS, REGIONS, 3))
        return (
            "closed form: what absorbs nothing vanishes in an even sky",
            flat,
            0 * flat,
        )
    tree = Scene(file).tree
    # Only volpath lets shadow rays through a mask, and does not count that as a bounce.
    masked = any("opacity" in shape["material"] for shape in tree["shapes"])
    walk = "volpath" if masked else "path"
    hidden = not all(light.get("visible", True) for light in tree["lights"])
    images = np.zeros((SEEDS, PIXELS, PIXELS, 3))
    for converter in map(Exact, parts(file)):
        with dr.scoped_set_flag(dr.JitFlag.SymbolicLoops), dr.scoped_set_flag(
            dr.JitFlag.SymbolicCalls
        ):
            loaded = converter.load("independent", type=walk, hide_emitters=hidden)
            images += [converter.render(loaded, SAMPLES, seed) for seed in range(SEEDS)]
    side = PIXELS // REGIONS
    images = images.reshape(SEEDS, REGIONS, side, REGIONS, side, 3)
    errors = np.sqrt(images.var(0, ddof=1).mean((1, 3)) / SEEDS) / side
    samples = SEEDS * SAMPLES * side**2
    method = f"Mitsuba {mi.__version__}, {walk}, {samples} independent samples a region"
    return method, images.mean((0, 2, 4)), errors


def write_table(
    file: Path, suffix: str, method: str, means: Array, errors: Array, **more: float
) -> None:
    names = file.name, *sorted(set(re.findall(r'"(\.\./.*?)"', file.read_text())))
    sums = (hashlib.sha256((file.parent / name).read_bytes()) for name in names)
    regions = [
        [*(float(f"{x:.5g}") for x in mean), *(float(f"{x:.2g}") for x in error)]
        for mean, error in zip(means.reshape(-1, 3), errors.reshape(-1, 3))
    ]
    tree = {
        "version": 1,
        "method": method,
        "sha256": {name: each.hexdigest() for name, each in zip(names, sums)},
        **more,
        "regions": regions,
    }
    file.with_suffix(suffix).write_text(scenes.text_of(tree), "utf-8")
    print(
        f"{file.stem}: mean {means.mean():.5f}, regions to {errors.mean() / means.mean():.2%}",
        flush=True,
    )


if __name__ == "__main__":
    scenes.write_all()
    for file in sorted(scenes.FOLDER.glob("[hv]*/*.json")):
        if file.stem in sys.argv[1:] or not sys.argv[1:]:
            write_table(file, ".reference", *measure(file))

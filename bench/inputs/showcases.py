"""A scene for each plugin. A new one gets its kind's scene, with its default parameters."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Node, Refused, render, rig_file, write_pfm
from inputs import garden, voxels
from inputs.formats import FLOOR
from inputs.native import write_scene
from members.declarations import read_roster
from numpy.random import Generator

RIGS = ["lamp-1.25", "lamp-8.0", "mirror", "floor-caustic", "volume-light"]
ABOVE = [1, 4, 0]
LAMP = {
    "type": "quad",
    "corner": [0.5, 4, -0.5],
    "u": [1, 0, 0],
    "v": [0, 0, 1],
    "light": {"type": "area", "radiance": 30},
}
BULB = {"type": "sphere", "center": ABOVE, "radius": 0.3}
DOWN = {"direction": [0, -1, 0]}
SLIDE = {"forward": [0, -1, 0], "up": [0, 0, 1], "file": "image.pfm"}
SETTINGS: dict[str, Node] = {
    "spot": DOWN,
    "floodlight": DOWN,
    "projector": SLIDE,
    "goniometric": SLIDE,
    "environment": {"file": "image.pfm"},
    "tube": {"from": [0, 4, 0], "to": [2, 4, 0]},
    "volume": {"corner": ABOVE},
    "conductor": {"alpha": 0.1},
    "cloud": {"low": [-3, 0, -3], "high": [3, 3, 3]},
}


@dataclass(frozen=True)
class Showcases:
    random: Generator
    folder: Path
    texels: int  # along a side
    voxels: int

    def write(self, tree: Node) -> Path:
        """From a slightly different eye for each seed."""
        eye = tree["camera"]["from"] + self.random.uniform(-0.1, 0.1, 3)
        camera = tree["camera"] | {"from": eye.tolist()}
        return write_scene(self.folder / "scene.json", tree | {"camera": camera})

    def stage(self, material: str, *shapes: Node, **parts: object) -> Path:
        surface = {"type": material} | SETTINGS.get(material, {})
        ball = {
            "type": "sphere",
            "center": [0, 1.3, 0],
            "radius": 1.25,
            "material": surface,
        }
        camera = {"from": [0, 3, 5], "to": [0, 1.1, 0], "fov": 32}
        return self.write({"camera": camera, "shapes": [FLOOR, ball, *shapes]} | parts)

    def strategy(self, name: str) -> Path:
        """Alone, on its family's rig, or else on the first where it finds light."""
        own = [entry.family.rig for entry in read_roster() if entry.name == name]
        for rig in own or RIGS:
            try:
                if own or render(rig, name, 1, "--resolution", "64x48").colours.any():
                    return self.write(
                        json.loads(rig_file(rig).read_text("utf-8"))
                        | {"strategies": name}
                    )
            except Refused:
                continue
        raise Refused(f"{name} finds no light on any rig")

    def material(self, name: str) -> Path:
        return self.stage(name, LAMP)

    def light(self, name: str, parameters: list[str]) -> Path:
        light = {"type": name} | SETTINGS.get(name, {})
        if "file" in light:
            sky = garden.dawn(self.random, self.texels)
            write_pfm(
                self.folder / "image.pfm", sky if name == "environment" else sky[:, ::2]
            )
        if name in ("area", "floodlight"):
            return self.stage("diffuse", BULB | {"light": light})
        placed = {"position": ABOVE} if "position" in parameters else {}
        return self.stage("diffuse", lights=[light | placed])

    def medium(self, name: str) -> Path:
        if name == "atmosphere":
            noon = json.loads((ROOT / "scenes/noon.json").read_text("utf-8"))
            return self.write(noon | {"media": {"air": {"type": name}}})
        medium = {"type": name, "sigma_a": 0.05} | SETTINGS.get(name, {})
        if name == "voxels":
            box = {"low": [-3, 0, -3], "high": [3, 3, 3]}
            medium["density"] = (
                voxels.in_json(voxels.smoke(self.random, self.voxels)) | box
            )
        return self.stage("dielectric", LAMP, medium="air", media={"air": medium})

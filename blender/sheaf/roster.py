"""The strategies that `sheaf list --json` names, and Blender properties for their parameters."""

import re
import zlib
from typing import Any

from .api import Json, Refusal, bpy
from .program import Program

LARGEST_INT = 2**31 - 1
LARGEST_FLOAT = 3e38
VECTORS = {
    "color": "COLOR",
    "color map": "COLOR",
    "point": "TRANSLATION",
    "vector": "XYZ",
}


def key_of(strategy: str, parameter: str) -> str:
    """A name that Blender allows, and that stays the same when other plugins come and go."""
    name = f"{strategy} {parameter}"
    return f"p_{re.sub('[^a-z0-9]', '_', name)[:48]}_{zlib.crc32(name.encode()):08x}"


def property_for(parameter: Json) -> Any:
    kind, default = parameter["type"], parameter["default"]
    words = {
        "name": parameter["name"].replace("_", " ").title(),
        "description": parameter["help"],
    }
    if kind == "bool":
        return bpy.props.BoolProperty(default=default, **words)
    if default is None:  # a string, or the name of a file
        return bpy.props.StringProperty(**words)
    number, largest = (int, LARGEST_INT) if kind == "int" else (float, LARGEST_FLOAT)
    for bound, key in ("minimum", "min"), ("maximum", "max"):
        if parameter[bound] is not None:
            words[key] = number(min(max(parameter[bound], -largest), largest))
    if kind in VECTORS:
        return bpy.props.FloatVectorProperty(
            default=default, subtype=VECTORS[kind], **words
        )
    make = bpy.props.IntProperty if kind == "int" else bpy.props.FloatProperty
    return make(default=number(default), **words)


class Roster:
    def __init__(self) -> None:
        self.strategies: dict[str, Json] = {}
        self.error = ""

    def load(self, program: Program) -> None:
        try:
            self.strategies, self.error = program.strategies(), ""
        except Refusal as refusal:
            self.strategies, self.error = {}, str(refusal)

    def properties(self) -> Json:
        return {
            key_of(name, parameter["name"]): property_for(parameter)
            for name, strategy in self.strategies.items()
            for parameter in strategy["parameters"]
        }

    def named_in(self, plan: str) -> list[Json]:
        names = dict.fromkeys(re.findall("[a-z][a-z0-9-]*", plan))
        return [self.strategies[name] for name in names if name in self.strategies]

    def tunable_in(self, plan: str) -> list[Json]:
        """With the parts of its presets, and those that `auto` may choose."""
        names = [plan]
        if "auto" in re.split("[ ,+*]", plan):
            names += [n for n, each in self.strategies.items() if each["automatic"]]
        names += [each["preset"] or "" for each in self.named_in(",".join(names))]
        return [each for each in self.named_in(",".join(names)) if each["parameters"]]

    def parameters(self, plan: str, values: Any) -> Json:
        """Those that the user has set, as a scene has them."""
        chosen: Json = {}
        for strategy in self.tunable_in(plan):
            for parameter in strategy["parameters"]:
                key = key_of(strategy["name"], parameter["name"])
                if (
                    values.is_property_set(key)
                    and (value := getattr(values, key)) != ""
                ):
                    value = list(value) if parameter["type"] in VECTORS else value
                    chosen.setdefault(strategy["name"], {})[parameter["name"]] = value
        return chosen


ROSTER = Roster()

"""Blender's modules, which have no types. Debian's Blender may lack numpy, so nothing here uses it."""

import importlib
from typing import Any

bpy: Any = importlib.import_module("bpy")
Matrix: Any = importlib.import_module("mathutils").Matrix
Vector: Any = importlib.import_module("mathutils").Vector
Euler: Any = importlib.import_module("mathutils").Euler

Json = dict[str, Any]

# Cycles changed its lamps and its Principled shader in 4.0.
BEFORE_4: bool = bpy.app.version < (4, 0, 0)


class Refusal(Exception):
    """There can be no picture, and the text says why."""

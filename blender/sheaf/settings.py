"""What the add-on keeps in a .blend file, and in the preferences."""

from typing import Any

from . import passes
from .api import Json, bpy
from .program import Program
from .roster import ROSTER

ENGINE = "SHEAF"
props = bpy.props


def class_of(name: str, base: Any, properties: Json, **members: Any) -> Any:
    return type(name, (base,), {"__annotations__": properties, **members})


def count(name: str, text: str, default: int, least: int, most: int = 10**9) -> Any:
    return props.IntProperty(
        name=name, description=text, default=default, min=least, max=most
    )


def amount(name: str, text: str, subtype: str, most: float) -> Any:
    return props.FloatProperty(
        name=name, description=text, subtype=subtype, min=0, max=most
    )


def update_passes(group: Any, context: Any) -> None:
    """A script may set those of a scene that is not the context's."""
    for layer in group.id_data.view_layers:
        layer.update_render_passes()


SCENE = {
    "passes": count("Passes", "Stop after so many passes", 64, 1),
    "viewport_passes": count("Viewport Passes", "The same for the viewport", 32, 1),
    "time": amount(
        "Time Limit", "Stop sooner, after this long; 0 for none", "TIME_ABSOLUTE", 1e9
    ),
    "noise": amount(
        "Noise Limit", "Stop sooner, at this error; 0 for none", "PERCENTAGE", 100
    ),
    "max_depth": count("Max Bounces", "On surfaces and in fog together", 1024, 0, 1024),
    "seed": count("Seed", "Picks other random numbers", 0, 0),
    "plan": props.StringProperty(
        name="Plan",
        description="auto, or strategies: + mixes and , layers, as in hourglass+meridian,path",
        default="auto",
    ),
}
OBJECT = {
    "exact_ball": props.BoolProperty(
        name="Exact Ball",
        description="Render this sphere as a true one, whose caustic is smooth and quickly found",
    ),
    "priority": count(
        "Priority",
        "Where glass, liquids and volumes overlap, the highest fills the space",
        0,
        -1000,
        1000,
    ),
}
WORLD = {
    "fog_extent": amount(
        "Fog Extent",
        "The world's volume ends this far from the origin along each axis, so that sun and sky "
        "shine in; 0 for endless fog",
        "DISTANCE",
        1e9,
    ),
    "fog_bounces": count(
        "Endless Fog Bounces",
        "Light never leaves endless fog, so all paths then end after so many bounces",
        32,
        1,
        1024,
    ),
}
VIEW_LAYER = {
    each.aov: props.BoolProperty(
        name=each.name,
        description=f"Deliver the layer {each.aov} as a pass",
        update=update_passes,
    )
    for each in passes.ALL
    if not each.switch
}
GROUPS = {"Scene": SCENE, "Object": OBJECT, "World": WORLD, "ViewLayer": VIEW_LAYER}
attached: dict[tuple[str, str], Any] = {}


def program() -> Program:
    addon = bpy.context.preferences.addons.get(__package__)
    chosen = addon and addon.preferences
    return Program(chosen.program, chosen.plugins) if chosen else Program()


def attach(owner: str, name: str, properties: Json) -> None:
    """Blender keeps the values by name, so they outlast a group that is replaced."""
    detach(owner, name)
    group = class_of(f"{owner}_{name}", bpy.types.PropertyGroup, properties)
    bpy.utils.register_class(group)
    setattr(getattr(bpy.types, owner), name, props.PointerProperty(type=group))
    attached[owner, name] = group


def detach(owner: str, name: str) -> None:
    if group := attached.pop((owner, name), None):
        delattr(getattr(bpy.types, owner), name)
        bpy.utils.unregister_class(group)


def load_strategies() -> None:
    ROSTER.load(program())
    attach("Scene", "sheaf_parameters", ROSTER.properties())


def path(name: str, text: str, subtype: str) -> Any:
    return props.StringProperty(
        name=name,
        description=text,
        subtype=subtype,
        update=lambda _, context: load_strategies(),
    )


def draw_preferences(self: Any, context: Any) -> None:
    self.layout.prop(self, "plugins")
    self.layout.prop(self, "program")
    if ROSTER.error:
        self.layout.label(text=ROSTER.error, icon="ERROR")


Preferences = class_of(
    "Preferences",
    bpy.types.AddonPreferences,
    {
        "plugins": path(
            "Plugins",
            "One more folder of plugins. They run with your rights",
            "DIR_PATH",
        ),
        "program": path(
            "Renderer",
            "A sheaf command to run in place of the bundled one",
            "FILE_PATH",
        ),
    },
    bl_idname=__package__,
    draw=draw_preferences,
)


def register() -> None:
    bpy.utils.register_class(Preferences)
    for owner, properties in GROUPS.items():
        attach(owner, "sheaf", properties)
    load_strategies()


def unregister() -> None:
    for owner, name in list(attached):
        detach(owner, name)
    bpy.utils.unregister_class(Preferences)

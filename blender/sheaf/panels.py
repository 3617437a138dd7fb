"""The panels in the Properties editor."""

import textwrap
from collections.abc import Callable
from typing import Any

from . import operators, passes, settings
from .api import bpy
from .engine import Engine
from .roster import ROSTER, key_of

# Beside all that Blender offers to any engine.
EEVEE_PANELS = {
    "DATA_PT_EEVEE_light",
    "DATA_PT_spot",
    "DATA_PT_camera_dof",
    "DATA_PT_camera_dof_aperture",
    "EEVEE_MATERIAL_PT_context_material",
    "EEVEE_MATERIAL_PT_surface",
    "EEVEE_MATERIAL_PT_volume",
    "EEVEE_WORLD_PT_surface",
    "EEVEE_WORLD_PT_volume",
}
UNWANTED_PANELS = {
    "DATA_PT_light",
    "DATA_PT_area",
    "DATA_PT_preview",
    "RENDER_PT_freestyle",
}
LETTER_PIXELS = 6.5


def borrowed() -> list[Any]:
    return [
        each
        for each in bpy.types.Panel.__subclasses__()
        if each.__name__ in EEVEE_PANELS
        or (
            "BLENDER_RENDER" in getattr(each, "COMPAT_ENGINES", ())
            and each.__name__.removeprefix("NODE_") not in UNWANTED_PANELS
        )
    ]


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    pixels = context.region.width / (context.preferences.system.ui_scale or 1) - 70
    column = layout.column(align=True)
    for line in textwrap.wrap(text, max(int(pixels / LETTER_PIXELS), 20)):
        column.label(text=line, icon=icon, translate=False)
        icon = icon if icon == "NONE" else "BLANK1"


def fields(layout: Any, owner: Any, *names: str) -> None:
    column = layout.column(align=True)
    for name in names:
        column.prop(owner, name)


def draw_render(layout: Any, context: Any) -> None:
    fields(layout, context.scene.sheaf, "passes", "time", "noise")
    fields(layout, context.scene.sheaf, "viewport_passes", "max_depth", "seed")
    fields(layout, context.scene.render, "film_transparent")
    layout.operator(operators.Export.bl_idname, icon="EXPORT")


def draw_strategy(layout: Any, context: Any) -> None:
    plan, row = context.scene.sheaf.plan, layout.row(align=True)
    row.prop(context.scene.sheaf, "plan")
    row.menu(Strategies.bl_idname, text="", icon="DOWNARROW_HLT")
    row.operator(operators.Reload.bl_idname, text="", icon="FILE_REFRESH")
    if ROSTER.error:
        paragraph(layout, context, ROSTER.error, "ERROR")
    named = ROSTER.named_in(plan)
    for strategy in named + [s for s in ROSTER.tunable_in(plan) if s not in named]:
        name, box = strategy["name"], layout.box()
        paragraph(box, context, f"{name} ({strategy['bias']}): {strategy['help']}")
        keys = (key_of(name, each["name"]) for each in strategy["parameters"])
        fields(box, context.scene.sheaf_parameters, *keys)


def draw_report(layout: Any, context: Any) -> None:
    for line in Engine.last_report:
        paragraph(layout, context, line, "ERROR")


def draw_passes(layout: Any, context: Any) -> None:
    for heading, group in ("Light", passes.LIGHT), ("Data", passes.DATA):
        column = layout.column(heading=heading, align=True)
        for each in group:
            column.prop(*each.owner_and_switch(context.view_layer))


def draw_object(layout: Any, context: Any) -> None:
    fields(layout, context.object.sheaf, *settings.OBJECT)


def draw_light(layout: Any, context: Any) -> None:
    if context.light.type == "AREA":
        layout.prop(context.light, "spread")
    if context.object:
        layout.prop(context.object, "visible_camera", text="Seen by the Camera")


def draw_world(layout: Any, context: Any) -> None:
    fields(layout, context.world.sheaf, *settings.WORLD)


class Strategies(bpy.types.Menu):  # type: ignore[misc]
    """Give one strategy the first pick of the light"""

    bl_idname, bl_label = "SHEAF_MT_strategies", "Strategies"

    def draw(self, context: Any) -> None:
        columns = self.layout.column_flow(columns=3)
        ours_last = sorted(ROSTER.strategies.values(), key=lambda s: s["installed"])
        for name in ["auto", *(each["name"] for each in ours_last)]:
            columns.operator(operators.Choose.bl_idname, text=name).strategy = name


def panel(
    tab: str,
    label: str,
    content: Callable[[Any, Any], None],
    applies: Callable[[Any], Any] = lambda context: True,
) -> Any:
    def poll(cls: Any, context: Any) -> bool:
        return bool(context.engine == settings.ENGINE and applies(context))

    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        content(self.layout, context)

    return settings.class_of(
        f"SHEAF_PT_{content.__name__.removeprefix('draw_')}",
        bpy.types.Panel,
        {},
        bl_space_type="PROPERTIES",
        bl_region_type="WINDOW",
        bl_context=tab,
        bl_label=label,
        poll=classmethod(poll),
        draw=draw,
    )


CLASSES = (
    Strategies,
    panel("render", "Sampling", draw_render),
    panel("render", "Strategy", draw_strategy),
    panel("render", "Last Render", draw_report, lambda _: Engine.last_report),
    panel("view_layer", "Passes", draw_passes),
    panel("object", "Sheaf", draw_object, lambda context: context.object),
    panel("data", "Sheaf", draw_light, lambda context: context.light),
    panel("world", "Sheaf", draw_world, lambda context: context.world),
)

"""Sheaf as a render engine of Blender. docs/blender.md is its manual."""

from . import engine, operators, panels, settings
from .api import bpy

bl_info = {
    "name": "Sheaf",
    "description": "A renderer for volumetric caustics",
    "version": (0, 0, 0),
    "blender": (3, 4, 0),
    "location": "Properties > Render > Render Engine",
    "category": "Render",
}

CLASSES = (engine.Engine, *operators.CLASSES, *panels.CLASSES)


def register() -> None:
    settings.register()
    for each in CLASSES:
        bpy.utils.register_class(each)
    for panel in panels.borrowed():
        panel.COMPAT_ENGINES.add(settings.ENGINE)
    bpy.types.TOPBAR_MT_file_export.append(operators.draw_export_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(operators.draw_export_entry)
    for panel in panels.borrowed():
        panel.COMPAT_ENGINES.discard(settings.ENGINE)
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
    settings.unregister()

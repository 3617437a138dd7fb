"""The buttons: export, and the choice of a strategy."""

from pathlib import Path
from typing import Any

from . import settings
from .api import bpy
from .engine import Engine
from .roster import ROSTER


def export_json(context: Any, path: Path) -> None:
    """Only a render evaluates the scene as for a render. A copy spares the scene's own result."""
    twin = context.scene.copy()
    twin.render.engine = settings.ENGINE
    twin.render.use_compositing = twin.render.use_sequencer = False
    twin.render.use_freestyle = False
    for layer in twin.view_layers:
        layer.use = layer.name == context.view_layer.name
    Engine.destination = path
    try:
        bpy.ops.render.render(scene=twin.name)
    finally:
        Engine.destination = None
        bpy.data.scenes.remove(twin)


class Export(bpy.types.Operator):  # type: ignore[misc]
    """Write this frame as a scene for the sheaf command, with its meshes in a folder beside it"""

    bl_idname, bl_label = "sheaf.export", "Export Sheaf Scene"
    filepath: str

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.filepath = str(Path(bpy.data.filepath or "untitled").with_suffix(".json"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        before, self.filepath = (
            self.filepath,
            bpy.path.ensure_ext(self.filepath, ".json"),
        )
        return before != self.filepath

    def execute(self, context: Any) -> set[str]:
        self.check(context)
        try:
            export_json(context, Path(bpy.path.abspath(self.filepath)).absolute())
        except RuntimeError as error:
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
            return {"CANCELLED"}
        for line in Engine.last_report:
            self.report({"WARNING"}, f"Sheaf: {line}")
        return {"FINISHED"}


Export.__annotations__ = {
    "filepath": bpy.props.StringProperty(subtype="FILE_PATH"),
    "filter_glob": bpy.props.StringProperty(default="*.json", options={"HIDDEN"}),
    "check_existing": bpy.props.BoolProperty(default=True, options={"HIDDEN"}),
}


class Choose(bpy.types.Operator):  # type: ignore[misc]
    bl_idname, bl_label = "sheaf.choose", "Choose Strategy"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        chosen = ROSTER.strategies.get(properties.strategy)
        return str(chosen["help"]) if chosen else "Give each kind of light to the best"

    def execute(self, context: Any) -> set[str]:
        first = "" if self.strategy == "auto" else f"{self.strategy},"
        context.scene.sheaf.plan = f"{first}auto"
        return {"FINISHED"}


Choose.__annotations__ = {"strategy": bpy.props.StringProperty()}


class Reload(bpy.types.Operator):  # type: ignore[misc]
    """Look for plugins again"""

    bl_idname, bl_label = "sheaf.reload", "Reload Strategies"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not bpy.app.is_job_running("RENDER")

    def execute(self, context: Any) -> set[str]:
        settings.load_strategies()
        return {"FINISHED"}


def draw_export_entry(self: Any, context: Any) -> None:
    self.layout.operator(Export.bl_idname, text="Sheaf (.json)")


CLASSES = (Export, Choose, Reload)

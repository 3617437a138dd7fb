"""The render engine: final renders here, and the viewport in viewport.py."""

import tempfile
from array import array
from contextlib import closing
from pathlib import Path
from typing import Any, ClassVar

from . import passes, settings
from .api import Json, Refusal, bpy
from .export.files import Files
from .export.frame import export_frame
from .export.notes import Notes
from .export.scene import write_scene
from .job import Job
from .pictures import Picture
from .viewport import Viewport

POLL_SECONDS = 0.05


class Engine(bpy.types.RenderEngine):  # type: ignore[misc]
    bl_idname = settings.ENGINE
    bl_label = "Sheaf"
    bl_use_shading_nodes_custom = False
    bl_use_eevee_viewport = True  # for the material preview
    bl_use_postprocess = True

    # While this is set, a render only writes the scene there.
    destination: ClassVar[Path | None] = None
    last_report: ClassVar[list[str]] = []
    viewport: Viewport | None = None
    told = ""  # the progress that Blender shows
    first_layer = ""

    def render(self, depsgraph: Any) -> None:
        """Blender calls this for each view layer."""
        self.first_layer = self.first_layer or depsgraph.view_layer.name
        if depsgraph.view_layer.name == self.first_layer:
            Engine.last_report = []
        try:
            if path := Engine.destination:
                files = Files(path.parent, f"{path.stem}_files")
                write_scene(self.export(depsgraph, files), path)
                return
            with tempfile.TemporaryDirectory(prefix="sheaf-") as folder:
                self.render_in(Path(folder), depsgraph)
        except (Refusal, OSError) as error:
            Engine.last_report.append(str(error))
            self.error_set(f"Sheaf: {error}")
            self.report({"ERROR"}, f"Sheaf: {error}")

    def warn(self, lines: list[str]) -> None:
        for line in [each for each in lines if each not in Engine.last_report]:
            Engine.last_report.append(line)
            self.report({"WARNING"}, f"Sheaf: {line}")

    def export(self, depsgraph: Any, files: Files) -> Json:
        self.update_stats("", "Exporting")
        notes = Notes()
        scene = export_frame(depsgraph, self.camera_override, files, notes)
        self.warn(notes.lines())
        return scene

    def render_in(self, folder: Path, depsgraph: Any) -> None:
        scene = self.export(depsgraph, Files(folder))
        layer, threads = depsgraph.view_layer, depsgraph.scene.render.threads
        for each in passes.wanted(layer):
            self.add_pass(
                each.name, len(each.channels), each.channels, layer=layer.name
            )
        with closing(Job(settings.program(), scene, folder, threads)) as job:
            stopped = False
            while job.runs(POLL_SECONDS):
                if not stopped and (stopped := self.test_break()):
                    job.process.terminate()  # it writes the passes that it has finished
                if picture := job.glimpse():
                    self.show(picture, layer.name)
                self.tell(job)
            if stopped and job.process.returncode:  # in the first pass
                return
            self.show(job.result(), layer.name)
            self.warn(job.warnings())

    def tell(self, job: Job) -> None:
        """Without a window, Blender prints a line each time, so it gets one for each tenth."""
        done, status = job.progress["done"], job.status()
        step = str(int(10 * done)) if bpy.app.background else status
        if step == self.told:
            return
        if Engine.last_report and not bpy.app.background:
            status += " | see the warnings in Render Properties"
        self.told = step
        self.update_progress(done)
        self.update_stats("", status)

    def show(self, picture: Picture, layer: str) -> None:
        result = self.begin_result(0, 0, picture.width, picture.height, layer=layer)
        known = {each.name: each for each in (passes.COMBINED, *passes.ALL)}
        # Only the collection takes a buffer, and so all passes go in at once.
        values, targets = array("f"), result.layers[0].passes
        for target in targets:
            other = passes.Pass(target.name, "none", "X" * target.channels)
            values += known.get(target.name, other).pixels(picture)
        targets.foreach_set("rect", values)
        self.end_result(result)

    def update_render_passes(self, scene: Any = None, renderlayer: Any = None) -> None:
        for each in (passes.COMBINED, *passes.wanted(renderlayer)):
            layout = len(each.channels), each.channels, each.socket
            self.register_pass(scene, renderlayer, each.name, *layout)

    def view_update(self, context: Any, depsgraph: Any) -> None:
        self.viewport = self.viewport or Viewport()
        self.viewport.update(context, depsgraph)
        self.tag_redraw()

    def view_draw(self, context: Any, depsgraph: Any) -> None:
        if not self.viewport:
            self.view_update(context, depsgraph)
        if self.viewport:
            self.bind_display_space_shader(depsgraph.scene)
            self.viewport.draw(context, depsgraph)
            self.unbind_display_space_shader()
            self.update_stats("Sheaf", self.viewport.caption())

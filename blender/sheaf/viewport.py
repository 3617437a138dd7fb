"""The rendered viewport. Each change starts a small, quick render, and the full one follows when all is still."""

import importlib
import shutil
import tempfile
import weakref
from functools import partial
from pathlib import Path
from typing import Any

from . import settings
from .api import Json, Refusal, bpy
from .export.camera import export_view
from .export.files import Files
from .export.notes import Notes
from .export.scene import export_scene
from .job import Job
from .pictures import Picture

DRAFT_PIXELS = 40_000
POLL_SECONDS = 0.02


def finish(jobs: list[Job], folder: Path, timer: Any) -> None:
    if bpy.app.timers.is_registered(timer):
        bpy.app.timers.unregister(timer)
    for job in jobs:
        job.close()
    shutil.rmtree(folder, ignore_errors=True)


def redraw_rendered_views() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D" and area.spaces.active.shading.type == "RENDERED":
                area.tag_redraw()


class Viewport:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="sheaf-"))
        self.files = Files(self.folder)
        self.scene: Json = {}
        self.notes: list[str] = []
        self.wanted: Json = {}  # the scene with its camera and film
        self.started: Json = {}
        self.threads, self.drafting, self.status = 0, False, ""
        self.far_in_fog = False
        self.jobs: list[Job] = []  # at most one
        self.picture: Picture | None = None  # until it becomes the texture
        self.texture: Any = None
        # Blender frees the engine without a call, and with it the only strong reference to this.
        timer = partial(Viewport.poll, weakref.proxy(self))
        bpy.app.timers.register(timer, persistent=True)
        weakref.finalize(self, finish, self.jobs, self.folder, timer)

    def update(self, context: Any, depsgraph: Any) -> None:
        notes = Notes()
        self.files.forget(depsgraph.updates)
        try:
            scene = export_scene(depsgraph, self.files, notes, context.space_data)
            scene["render"]["spp"] = depsgraph.scene_eval.sheaf.viewport_passes
            if scene != self.scene:  # the very same parts compare at once
                self.scene = scene
        except (Refusal, OSError) as error:
            self.scene = self.wanted = self.started = {}
            self.fail(error)
        self.notes, self.threads = notes.lines(), depsgraph.scene.render.threads

    def draw(self, context: Any, depsgraph: Any) -> None:
        # Without a window, these modules may not load.
        gpu = importlib.import_module("gpu")
        presets = importlib.import_module("gpu_extras.presets")
        if self.scene:
            view = export_view(context, depsgraph)
            view["film"] |= self.scene["film"]
            self.wanted = self.scene | view
            self.far_in_fog = (
                "medium" in self.scene
                and context.region_data.view_perspective == "ORTHO"
            )
        if picture := self.picture:
            pixels = picture.pixels("RGBA")
            data = gpu.types.Buffer("FLOAT", len(pixels), pixels)
            size, self.picture = (picture.width, picture.height), None
            self.texture = gpu.types.GPUTexture(size, format="RGBA16F", data=data)
        if self.texture:
            region = context.region
            presets.draw_texture_2d(self.texture, (0, 0), region.width, region.height)

    def start(self, drafting: bool) -> None:
        self.stop()
        self.drafting, self.started = drafting, self.wanted
        scene, film = dict(self.wanted), self.wanted["film"]
        if drafting:
            shrink = min((DRAFT_PIXELS / (film["width"] * film["height"])) ** 0.5, 1)
            size = {side: int(film[side] * shrink) + 1 for side in ("width", "height")}
            scene |= {"film": film | size, "render": scene["render"] | {"spp": 1}}
        job = Job(settings.program(), scene, self.folder, self.threads, not drafting)
        self.jobs.append(job)

    def stop(self) -> None:
        while self.jobs:
            self.jobs.pop().close()

    def fail(self, error: Exception) -> None:
        self.stop()
        self.drafting, self.status, self.texture = False, str(error), None

    def follow(self, job: Job) -> None:
        if job.runs():
            self.picture = job.glimpse() or self.picture
            self.status = self.status if self.drafting else job.status()
            return
        self.picture, self.status = job.result(), "" if self.drafting else "Done"
        self.notes = list(dict.fromkeys(self.notes + job.warnings()))
        self.stop()

    def advance(self) -> None:
        if self.jobs:
            self.follow(self.jobs[0])
        # A draft always finishes, or a moving view would show nothing.
        if self.drafting and self.jobs:
            return
        if self.wanted != self.started:
            self.files.sweep()
            self.start(drafting=True)
        elif self.drafting:
            self.start(drafting=False)

    def poll(self) -> float:
        before = self.status
        try:
            self.advance()
        except (Refusal, OSError) as error:
            self.fail(error)
        if self.picture or self.status != before:
            redraw_rendered_views()
        return POLL_SECONDS

    def caption(self) -> str:
        if self.far_in_fog:
            return f"{self.status} | an orthographic view looks from afar, through endless fog"
        more = f" (and {len(self.notes) - 1} more)" if len(self.notes) > 1 else ""
        return f"{self.status} | {self.notes[0]}{more}" if self.notes else self.status

"""A whole frame, as for a final render."""

from array import array
from typing import Any

from .. import passes
from ..api import Json, Refusal
from .camera import camera_of, lens_of, pose_of
from .files import Files
from .notes import Note, Notes
from .scene import export_scene

USUAL_CLIP_START = 0.1


def crop(camera: Json, output: Any, size: list[int]) -> list[int]:
    """Narrows the window to the render region, and returns its size."""
    cropped = []
    for k, axis in enumerate("xy"):
        shares = [getattr(output, f"border_{end}_{axis}") for end in ("min", "max")]
        # Blender truncates products in single precision.
        first, last = map(int, array("f", [share * size[k] for share in shares]))
        low, high = camera["window"][2 * k : 2 * k + 2]
        edges = [low + (high - low) * pixel / size[k] for pixel in (first, last)]
        camera["window"][2 * k : 2 * k + 2] = edges
        cropped.append(last - first)
    return cropped


def note_clipping(depsgraph: Any, lens: Any, pose: Any, note: Note) -> None:
    if lens.type == "PERSP" and lens.clip_start > 1.01 * USUAL_CLIP_START:
        note("Clip Start is left out")
    into_view = pose.inverted()
    for thing in depsgraph.objects:
        if (
            thing.type == "MESH"
            and (into_view @ thing.matrix_world.translation).z > lens.clip_end
        ):
            note("objects beyond Clip End are seen")


def export_camera(depsgraph: Any, camera: Any, note: Note) -> tuple[Json, list[int]]:
    """With the film's size."""
    output = depsgraph.scene_eval.render
    if camera.type != "CAMERA" or camera.data.type not in ("PERSP", "ORTHO"):
        raise Refusal("the camera must be perspective or orthographic")
    sides = output.resolution_x, output.resolution_y
    size = [side * output.resolution_percentage // 100 for side in sides]
    projection = camera.calc_matrix_camera(
        depsgraph,
        x=size[0],
        y=size[1],
        scale_x=output.pixel_aspect_x,
        scale_y=output.pixel_aspect_y,
    )
    if not camera.matrix_world.determinant():
        raise Refusal("the camera has a scale of zero")
    pose = pose_of(camera.matrix_world)
    note_clipping(depsgraph, camera.data, pose, note)
    keys = camera_of(pose, projection) | lens_of(camera, pose, note)
    return keys, crop(keys, output, size) if output.use_border else size


def export_frame(depsgraph: Any, camera: Any, files: Files, notes: Notes) -> Json:
    scene, layer = depsgraph.scene_eval, depsgraph.view_layer
    output, own = scene.render, scene.sheaf
    if output.use_multiview:
        raise Refusal("stereoscopy is not supported")
    if output.use_motion_blur:
        notes.add("Scene", scene.name, "motion blur is left out")
    if not (layer.use_sky and layer.use_solid and layer.use_volumes):
        notes.add("View layer", layer.name, "its filter is left out")
    if lacking := passes.missing(layer):
        notes.add("View layer", layer.name, f"no passes for {', '.join(lacking)}")
    view, size = export_camera(depsgraph, camera, notes.about("Camera", camera.name))
    tree = export_scene(depsgraph, files, notes)
    aovs = [each.aov for each in passes.wanted(layer)] + ["A"] * output.film_transparent
    tree["film"] |= {"width": size[0], "height": size[1], "aovs": aovs}
    tree["render"]["spp"] = own.passes
    tree["render"] |= {"time": own.time} if own.time else {}
    tree["render"] |= {"noise": own.noise / 100} if own.noise else {}
    return {"version": tree["version"], "camera": view} | tree

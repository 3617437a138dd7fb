"""Cameras. Blender's own projection matrix gives the window, and so the sensor's fit and the shift."""

from typing import Any

from ..api import Json, Matrix
from .notes import Note
from .shapes import rows_of

# sheaf's camera looks along +z, and Blender's along -z.
ABOUT_FACE = Matrix.Diagonal((1, 1, -1, 1))


def pose_of(matrix: Any) -> Any:
    """Without the scale, which Cycles ignores."""
    pose = matrix.to_3x3().normalized().to_4x4()
    pose.translation = matrix.translation
    return pose @ ABOUT_FACE


def camera_of(pose: Any, projection: Any) -> Json:
    orthographic = projection[3][3] != 0
    window = []
    for k in range(2):
        middle = -projection[k][3] if orthographic else projection[k][2]
        window += [(middle + side) / projection[k][k] for side in (-1, 1)]
    if not orthographic:
        return {"transform": rows_of(pose), "fov": 90, "window": window}
    near = (projection[2][3] + 1) / projection[2][2]
    start = pose @ Matrix.Translation((0, 0, near))
    return {"type": "orthographic", "transform": rows_of(start), "window": window}


def lens_of(camera: Any, pose: Any, note: Note) -> Json:
    dof = camera.data.dof
    if not dof.use_dof:
        return {}
    if camera.data.type != "PERSP":
        note("only a perspective camera has depth of field")
        return {}
    if dof.aperture_blades > 2:
        note("the aperture is round, without blades")
    focus = dof.focus_distance
    if target := dof.focus_object:
        matrix = target.matrix_world
        bone = target.pose and target.pose.bones.get(
            getattr(dof, "focus_subtarget", "")
        )
        point = (matrix @ bone.matrix if bone else matrix).translation
        focus = abs((pose.inverted() @ point).z)
    ratio = min(max(dof.aperture_ratio, 0.01), 100)
    radius = camera.data.lens / 2000 / max(dof.aperture_fstop, 1e-5) / ratio**0.5
    focus = max(focus, radius / 9)  # sheaf's limit
    return {"lens": {"radius": radius, "focus": focus, "anamorphism": ratio}}


def export_view(context: Any, depsgraph: Any) -> Json:
    """The camera and the film of a viewport."""
    view, region, space = context.region_data, context.region, context.space_data
    pose = pose_of(view.view_matrix.inverted())
    camera = camera_of(pose, view.window_matrix)
    if (
        view.view_perspective == "CAMERA"
        and space.camera
        and space.camera.type == "CAMERA"
    ):
        camera |= lens_of(space.camera.evaluated_get(depsgraph), pose, lambda _: None)
    pixel = depsgraph.scene.render.preview_pixel_size
    pixel = context.preferences.system.pixel_size if pixel == "AUTO" else int(pixel)
    width, height = (
        max(int(side / pixel), 1) for side in (region.width, region.height)
    )
    return {"camera": camera, "film": {"width": width, "height": height}}

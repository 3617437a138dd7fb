"""All of a scene but its camera."""

import json
from pathlib import Path
from typing import Any

from ..api import Json, Refusal
from ..roster import ROSTER
from . import world
from .files import Files
from .lights import export_light
from .notes import Note, Notes, plain
from .shapes import Shapes
from .volumes import Fog

WORLD_FOG = "world"
# Curves, text and metaballs also come as instances of meshes.
LEFT_OUT = {
    "VOLUME": "volume objects are left out",
    "CURVES": "hair curves are left out",
    "POINTCLOUD": "point clouds are left out",
    "GPENCIL": "grease pencil is left out",
    "GREASEPENCIL": "grease pencil is left out",
}
RAYS = "diffuse", "glossy", "transmission", "volume_scatter", "shadow"


def note_settings(thing: Any, layer: Any, note: Note) -> None:
    if not all(getattr(thing, f"visible_{ray}") for ray in RAYS):
        note("its ray visibility is left out")
    if (
        thing.is_holdout
        or thing.original.holdout_get(view_layer=layer)
        or thing.original.indirect_only_get(view_layer=layer)
    ):
        note("holdouts and indirect-only collections are rendered as usual")
    if thing.is_shadow_catcher and thing.type == "MESH":
        note("a shadow catcher is rendered as usual")
    linking = getattr(thing, "light_linking", None)
    if linking and (linking.receiver_collection or linking.blocker_collection):
        note("light linking is left out")
    for system in thing.particle_systems:
        if system.settings.type == "HAIR" and system.settings.render_type == "PATH":
            note("hair is left out")


def is_smoke(thing: Any) -> bool:
    domains = (each.domain_settings for each in thing.modifiers if each.type == "FLUID")
    return any(domain and domain.domain_type == "GAS" for domain in domains)


def add_objects(depsgraph: Any, shapes: Shapes, space: Any) -> list[Json]:
    """Returns the lights."""
    lights, wanted = [], {}
    for instance in depsgraph.object_instances:
        thing = instance.object
        if not instance.show_self:
            continue
        if space and not (instance.parent or thing).visible_in_viewport_get(space):
            continue
        note = shapes.notes.about(
            "Light" if thing.type == "LIGHT" else "Object", thing.name
        )
        if (key := (thing.original, thing.type)) not in wanted:
            wanted[key] = thing.type in ("MESH", "LIGHT") and not is_smoke(thing)
            if wanted[key]:
                note_settings(thing, depsgraph.view_layer, note)
            elif thing.type == "MESH" or thing.type in LEFT_OUT:
                note(LEFT_OUT.get(thing.type, "simulated smoke is left out"))
        if wanted[key] and thing.type == "MESH":
            shapes.add(instance, note)
        elif wanted[key]:
            lights.append(
                export_light(thing, instance.matrix_world, shapes.files, note)
            )
    return [light for light in lights if light]


def add_world_fog(tree: Json, fog: Fog, own: Any, note: Note) -> None:
    tree["media"][WORLD_FOG] = fog.medium()
    if own.fog_extent:
        tree["shapes"].append(world.fog_box(own.fog_extent) | {"inside": WORLD_FOG})
        return
    tree["medium"] = WORLD_FOG
    tree["render"]["max_depth"] = min(tree["render"]["max_depth"], own.fog_bounces)
    near = [
        k for k in tree["lights"] if k["type"] not in ("directional", "environment")
    ]
    if len(near) < len(tree["lights"]):
        note(
            "as in Cycles, no sun or sky shines through its endless volume; "
            "to let them in, set Fog Extent in World Properties"
        )
    tree["lights"] = near


def export_scene(depsgraph: Any, files: Files, notes: Notes, space: Any = None) -> Json:
    """`space` is the viewport, if the scene is for one."""
    scene = depsgraph.scene_eval
    sky, own = scene.world, scene.sheaf
    note = notes.about("World", sky.name if sky else "")
    if space and not (
        space.shading.use_scene_world_render and space.shading.use_scene_lights_render
    ):
        notes.add(
            "Scene", scene.name, "the viewport always has its lights and its world"
        )
    try:
        fog = world.export_fog(sky, files, note) if sky else Fog()
        shapes = Shapes(files, notes, fog, depsgraph.view_layer_eval.material_override)
        lights = add_objects(depsgraph, shapes, space)
        if sky:
            transparent = scene.render.film_transparent and not space
            lights += world.export_skies(sky, transparent, files, note)
    except RecursionError as error:
        raise Refusal("a node tree is nested too deeply") from error
    plan = plain(own.plan).strip() or "auto"
    tree: Json = {
        "version": 1,
        "strategies": plan,
        "parameters": ROSTER.parameters(plan, scene.sheaf_parameters),
        "render": {"seed": own.seed, "max_depth": own.max_depth},
        "film": {
            "exposure": getattr(getattr(scene, "cycles", None), "film_exposure", 1)
        },
        "lights": [light for light in lights if light["type"] != "sphere"],
    } | shapes.tree()
    tree["shapes"] += [light for light in lights if light["type"] == "sphere"]
    if fog != Fog():
        add_world_fog(tree, fog, sky.sheaf, note)
    return tree


def write_scene(tree: Json, path: Path) -> None:
    """With a line for each shape, light or definition, and complete or not at all."""

    text = json.JSONEncoder(allow_nan=False).encode

    def section(value: Any) -> str:
        if value and isinstance(value, list):
            return "[\n    " + ",\n    ".join(map(text, value)) + "\n  ]"
        if value and isinstance(value, dict):
            items = (f"{text(key)}: {text(item)}" for key, item in value.items())
            return "{\n    " + ",\n    ".join(items) + "\n  }"
        return text(value)

    try:
        body = ",\n".join(f'  "{key}": {section(value)}' for key, value in tree.items())
    except ValueError as error:
        raise Refusal("a number in the scene is not finite") from error
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_text(f"{{\n{body}\n}}\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

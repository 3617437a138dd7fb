"""Objects and their instances, as shapes with their materials and media."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from ..api import Json, Vector
from .files import Files
from .maps import ZERO
from .materials import Look, export_material
from .meshes import Geometry, export_mesh
from .notes import Note, Notes, plain
from .volumes import Fog

MOST_COMPARED = 300  # volumes that are tested for overlap
Box = tuple[list[float], list[float]]


def rows_of(matrix: Any) -> list[float]:
    return [*matrix[0][:], *matrix[1][:], *matrix[2][:], 0, 0, 0, 1]


def box_of(thing: Any, matrix: Any) -> Box:
    axes = list(zip(*(matrix @ Vector(corner) for corner in thing.bound_box)))
    return [min(axis) for axis in axes], [max(axis) for axis in axes]


def overlap(a: Box, b: Box) -> bool:
    return all(max(a[0][k], b[0][k]) + 1e-5 < min(a[1][k], b[1][k]) for k in range(3))


def placed(shape: Json, matrix: Any) -> Json:
    """A ball must stay round to the last digit, which a rotation in floats is not."""
    if shape["type"] == "sphere":
        sizes = [abs(size) for size in matrix.to_scale()]
        square = matrix.to_3x3().normalized().is_orthogonal_axis_vectors
        if square and max(sizes) < 1.0001 * min(sizes):
            centre = list(matrix @ Vector(shape["center"]))
            return shape | {"center": centre, "radius": shape["radius"] * sizes[0]}
    return shape | {"transform": rows_of(matrix)}


@dataclass
class Model:
    """Shapes that several instances may share."""

    shapes: list[Json]
    bounds_fog: bool
    matrices: list[Any] = field(default_factory=list)


class Shapes:
    def __init__(self, files: Files, notes: Notes, around: Fog, override: Any) -> None:
        self.files, self.notes = files, notes
        self.around, self.override = around, override
        self.looks: dict[Any, tuple[str, Look]] = {}
        self.materials: Json = {}
        self.media: Json = {}
        self.models: dict[Hashable, Model] = {}
        self.fogs: list[tuple[str, Box]] = []
        self.open_glass: list[str] = []

    def look_of(self, material: Any) -> tuple[str, Look]:
        if material not in self.looks:
            name, look = "none", Look()
            if material:
                name = plain(material.name_full)
                look = export_material(
                    material, self.files, self.notes.about("Material", name)
                )
            while name in self.materials:
                name += "+"
            self.looks[material], self.materials[name] = (name, look), look.material
        return self.looks[material]

    def dress(self, thing: Any, name: str, look: Look, box: Box | None) -> Json | None:
        """The keys that a material gives to a shape of this object. None if it is not there."""
        keys: Json = {"material": name}
        if look.radiance != ZERO:
            glow = {"radiance": list(look.radiance), "visible": thing.visible_camera}
            keys["light"] = {"type": "area", "two_sided": True} | glow
            if not thing.visible_camera and look.fog == Fog():  # as a lamp
                keys["material"] = {"type": "interface"}
        if look.fog != Fog():
            # Volumes add up in Cycles. Here a solid keeps the fog out.
            fog = look.fog.plus(self.around) if look.is_interface else look.fog
            glows = box and fog.emission != ZERO
            keys["inside"] = f"in {name}" + (f" {len(self.media)}" if glows else "")
            self.media[keys["inside"]] = (
                fog.glowing_medium(*box) if box and glows else fog.medium()
            )
        if thing.sheaf.priority:
            keys["priority"] = thing.sheaf.priority
        return (
            None if look.is_interface and not {"light", "inside"} & set(keys) else keys
        )

    def model_of(
        self, instance: Any, looks: list[tuple[str, Look]], note: Note
    ) -> Model:
        thing, charts = instance.object, [look.chart for _, look in looks]
        ball = thing.sheaf.exact_ball

        def make() -> Geometry:
            try:
                return export_mesh(thing.to_mesh(), charts, ball, self.files)
            finally:
                thing.to_mesh_clear()

        key = thing.data.as_pointer(), tuple(charts), ball
        geometry = self.files.once(key, [thing, instance.parent or thing], make)
        for text in geometry.notes:
            note(text)
        model = Model([], False)
        for slot, part in geometry.parts.items():
            name, look = looks[min(slot, len(looks) - 1)]
            glows = look.fog.emission != ZERO
            box = box_of(thing, instance.matrix_world) if glows else None
            if keys := self.dress(thing, name, look, box):
                model.shapes.append(part | keys)
            model.bounds_fog |= look.is_interface and look.fog != Fog()
            if not geometry.closed and look.fog != Fog():
                note("it has a volume but is not closed, so that fills all behind it")
            elif not geometry.closed and look.refracts:
                self.open_glass.append(thing.name)
        return model

    def add(self, instance: Any, note: Note) -> None:
        thing, matrix = instance.object, instance.matrix_world.copy()
        if matrix.determinant() == 0 and not (matrix := thickened(matrix)):
            return
        slots = [self.override or slot.material for slot in thing.material_slots]
        looks = [self.look_of(material) for material in slots or [self.override]]
        own = thing.sheaf.exact_ball, thing.sheaf.priority, thing.visible_camera
        key: Hashable = thing.data.as_pointer(), tuple(name for name, _ in looks), own
        # The medium of a glowing volume has a place, so instances cannot share it.
        if any(look.fog.emission != ZERO for _, look in looks):
            key = len(self.models)
        if not (model := self.models.get(key)):
            model = self.models[key] = self.model_of(instance, looks, note)
        model.matrices.append(matrix)
        if model.bounds_fog and len(self.fogs) < MOST_COMPARED:
            self.fogs.append((thing.name, box_of(thing, matrix)))
        if not (thing.visible_camera or all("light" in s for s in model.shapes)):
            note("the camera sees it, though its ray visibility says otherwise")

    def note_conflicts(self) -> None:
        for (first, a), (second, b) in combinations(self.fogs, 2):
            for name in (first, second) if overlap(a, b) else ():
                text = "where volumes overlap, only the smaller or that of higher priority counts"
                self.notes.add("Object", name, text)
        for name in self.open_glass if self.fogs or self.around != Fog() else ():
            self.notes.add(
                "Object", name, "it is glass but not closed, so no fog lies behind it"
            )

    def tree(self) -> Json:
        self.note_conflicts()
        shapes: list[Json] = []
        objects: Json = {}
        for model in self.models.values():
            is_ball = all(shape["type"] == "sphere" for shape in model.shapes)
            if is_ball or len(model.matrices) == 1:
                shapes += [placed(s, m) for m in model.matrices for s in model.shapes]
            else:
                objects[name := f"model {len(objects)}"] = model.shapes
                instance = {"type": "instance", "object": name}
                shapes += [instance | {"transform": rows_of(m)} for m in model.matrices]
        return {
            "media": self.media,
            "materials": self.materials,
            "objects": objects,
            "shapes": shapes,
        }


def thickened(matrix: Any) -> Any:
    """A plane may have no scale across itself. None if the object has no area left."""
    axes = [matrix.col[k].xyz for k in range(3)]
    for k in range(3):
        if not axes[k].length and (across := axes[k - 2].cross(axes[k - 1])).length:
            matrix.col[k] = (*(across.normalized() * 1e-5 * across.length**0.5), 0)
            return matrix
    return None

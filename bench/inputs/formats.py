"""A scene for each format that sheaf reads. Those of one kind hold the same mesh, image or voxels."""

import gzip
import json
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from harness import Array, Node, rendering, run, write_pfm
from inputs import rooms, voxels
from inputs.meshes import Mesh, sea
from inputs.native import packed, write_scene
from inputs.ply import lines, write_ply
from numpy.random import Generator
from PIL import Image

PIECE = 12  # triangles in each of many meshes
STAGE: Node = {
    "film": {"width": 32, "height": 24},
    "camera": {"from": [0, 5, -9], "to": [0, 0, 0]},
    "lights": [{"type": "point", "position": [0, 6, 0], "intensity": 100}],
}
FLOOR: Node = {"type": "quad", "corner": [-4, 0, -4], "u": [0, 0, 8], "v": [8, 0, 0]}


@dataclass(frozen=True)
class Formats:
    random: Generator
    folder: Path
    triangles: int
    texels: int  # along a side
    voxels: int

    @cached_property
    def mesh(self) -> Mesh:
        return sea(self.random, self.triangles, 4, 0.1)

    @cached_property
    def image(self) -> Array:
        coarse = self.random.integers(0, 250, (64, 64, 3), np.uint8)
        smooth = np.array(Image.fromarray(coarse).resize((self.texels, self.texels)))
        return np.asarray(
            (smooth + self.random.integers(0, 5, smooth.shape)).clip(0, 255) / 255
        )

    def scene(self, **parts: object) -> Path:
        return write_scene(self.folder / "scene.json", STAGE | parts)

    def model(self, kind: str, name: str) -> Path:
        return self.scene(
            shapes=[{"type": kind, "file": name, "material": {"type": "diffuse"}}]
        )

    def ply(self, text: bool = False, zipped: bool = False) -> Path:
        file = self.folder / ("mesh.ply.gz" if zipped else "mesh.ply")
        write_ply(file, self.mesh, text)
        if zipped:
            file.write_bytes(gzip.compress(file.read_bytes(), 1))
        return self.model("ply", file.name)

    def obj(self) -> Path:
        text = lines("v %.6g %.6g %.6g\n", self.mesh.positions)
        text += lines("vn %.6g %.6g %.6g\n", self.mesh.normals)
        text += lines("vt %.6g %.6g\n", self.mesh.uvs)
        text += lines(
            "f" + 3 * " %d/%d/%d" + "\n", np.repeat(self.mesh.faces + 1, 3, 1)
        )
        (self.folder / "mesh.obj").write_text(text)
        return self.model("obj", "mesh.obj")

    def glb(self) -> Path:
        mesh = self.mesh
        arrays = [
            np.asarray(part, "<f4") for part in (mesh.positions, mesh.normals, mesh.uvs)
        ]
        arrays.append(mesh.faces.astype("<u4").reshape(-1, 1))
        starts = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
        forms = [(5126, "VEC3"), (5126, "VEC3"), (5126, "VEC2"), (5125, "SCALAR")]
        accessors: list[Node] = [
            {
                "bufferView": k,
                "componentType": number,
                "type": form,
                "count": len(arrays[k]),
            }
            for k, (number, form) in enumerate(forms)
        ]
        accessors[0] |= {
            "min": arrays[0].min(0).tolist(),
            "max": arrays[0].max(0).tolist(),
        }
        attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
        tree = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": attributes, "indices": 3}]}],
            "accessors": accessors,
            "bufferViews": [
                {"buffer": 0, "byteOffset": at, "byteLength": array.nbytes}
                for at, array in zip(starts, arrays)
            ],
            "buffers": [{"byteLength": starts[-1]}],
        }
        text = json.dumps(tree).encode()
        chunks = {
            b"JSON": text + b" " * (-len(text) % 4),
            b"BIN": b"".join(array.tobytes() for array in arrays),
        }
        body = b"".join(
            struct.pack("<I4s", len(data), kind) + data for kind, data in chunks.items()
        )
        (self.folder / "mesh.glb").write_bytes(
            struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
        )
        return self.model("gltf", "mesh.glb")

    def native(self, pack: bool) -> Path:
        shape: Node = {"type": "mesh"}
        for key, values in vars(self.mesh).items():
            key, kind = ("indices", "uint32") if key == "faces" else (key, "float32")
            shape[key] = (
                packed(values, kind) if pack else values.round(6).ravel().tolist()
            )
        return self.scene(shapes=[shape])

    def instances(self) -> Path:
        """One for each ten triangles of the other formats."""
        write_ply(self.folder / "tuft.ply", sea(self.random, 1000, 0.05, 0.02))
        places = self.random.uniform(
            [-4, 0, -4], [4, 1, 4], (self.triangles // 10, 3)
        ).tolist()
        shapes = [
            {"type": "instance", "object": "tuft", "transform": [{"translate": at}]}
            for at in places
        ]
        return self.scene(
            objects={"tuft": [{"type": "ply", "file": "tuft.ply"}]}, shapes=shapes
        )

    def pbrt(self, many: bool) -> Path:
        mesh = self.mesh
        lists = {
            "point3 P": mesh.positions,
            "normal N": mesh.normals,
            "point2 uv": mesh.uvs,
        }
        arrays = [np.asarray(values) for values in lists.values()]
        faces = mesh.faces.reshape(1, -1)
        if many:  # strips, each with its own vertices
            faces = mesh.faces[: len(mesh.faces) // PIECE * PIECE].reshape(
                -1, 3 * PIECE
            )
            used, corners = np.unique(faces[0], return_inverse=True)
            chosen = faces[:, [list(faces[0]).index(vertex) for vertex in used]]
            whole = (chosen[:, corners] == faces).all(
                1
            )  # others wrap round a row's end
            arrays, faces = (
                [array[chosen[whole]] for array in arrays],
                np.tile(corners, (whole.sum(), 1)),
            )
        arrays = [faces, *(array.reshape(len(faces), -1) for array in arrays)]
        names = zip(
            ["integer indices", *lists], ["%d ", "%.8g ", "%.8g ", "%.8g "], arrays
        )
        shape = " ".join(
            f'"{name}" [{number * array.shape[1]}]' for name, number, array in names
        )
        shapes = lines(f'Shape "trianglemesh" {shape}\n', np.hstack(arrays))
        light = f'LightSource "point" "point3 from" [0 6 0] {rooms.grey("I", 100)}'
        text = rooms.pbrt_text("0 5 -9  0 0 0", 45, "", light, shapes, size=(32, 24))
        (self.folder / "scene.pbrt").write_text(text)
        return self.folder / "scene.pbrt"

    def texture(self, extension: str) -> Path:
        file = self.folder / f"image.{extension}"
        if extension == "pfm":
            write_pfm(file, self.image)
        elif extension == "exr":  # which only sheaf writes here
            size = f"{self.texels}x{self.texels}"
            run(rendering(self.texture("pfm"), 1, file, "--resolution", size))
            file.with_suffix(".pfm").unlink()
        else:
            Image.fromarray((255 * self.image).astype(np.uint8)).save(file)
        paint = {"image": file.name, "clip": True}
        return self.scene(
            shapes=[FLOOR | {"material": {"type": "diffuse", "reflectance": paint}}]
        )

    def smoke(self, nanovdb: bool) -> Path:
        density = voxels.smoke(self.random, self.voxels)
        if nanovdb:
            voxels.write_nanovdb(self.folder / "smoke.nvdb", density)
        grid = {"file": "smoke.nvdb"} if nanovdb else voxels.in_json(density)
        medium = {"type": "voxels", "density": grid, "transform": [{"scale": 3}]}
        return self.scene(medium="smoke", media={"smoke": medium}, shapes=[FLOOR])


FORMATS: dict[str, Callable[[Formats], Path]] = {
    "ply": Formats.ply,
    "ply-ascii": lambda formats: formats.ply(text=True),
    "ply-gzip": lambda formats: formats.ply(zipped=True),
    "obj": Formats.obj,
    "glb": Formats.glb,
    "json": lambda formats: formats.native(pack=False),
    "json-packed": lambda formats: formats.native(pack=True),
    "json-instances": Formats.instances,
    "pbrt": lambda formats: formats.pbrt(many=False),
    "pbrt-many-meshes": lambda formats: formats.pbrt(many=True),
    "png": lambda formats: formats.texture("png"),
    "jpeg": lambda formats: formats.texture("jpg"),
    "exr": lambda formats: formats.texture("exr"),
    "pfm": lambda formats: formats.texture("pfm"),
    "json-voxels": lambda formats: formats.smoke(nanovdb=False),
    "nanovdb": lambda formats: formats.smoke(nanovdb=True),
}

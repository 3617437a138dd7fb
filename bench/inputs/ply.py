"""PLY files of triangles."""

from pathlib import Path
from typing import Any

import numpy as np
from harness import Refused
from inputs.meshes import Mesh

PROPERTIES = {
    "x y z": (3, 3),
    "x y z nx ny nz": (6, 6),
    "x y z nx ny nz u v": (6, 8),
    "x y z u v": (3, 5),
}
FACE = np.dtype([("count", "u1"), ("corners", "<i4", 3)])


def lines(pattern: str, rows: Any) -> str:
    """Many times quicker than np.savetxt."""
    return (pattern * len(rows)) % tuple(np.ravel(rows).tolist())


def write_ply(path: Path, mesh: Mesh, text: bool = False) -> None:
    parts = {"x y z": mesh.positions, "nx ny nz": mesh.normals, "u v": mesh.uvs}
    present = {names: part for names, part in parts.items() if part is not None}
    vertices = np.hstack(list(present.values()))
    head = ["ply", f"format {'ascii' if text else 'binary_little_endian'} 1.0"]
    head += [f"element vertex {len(vertices)}"]
    head += [f"property float {name}" for name in " ".join(present).split()]
    head += [f"element face {len(mesh.faces)}"]
    head += ["property list uchar int vertex_indices", "end_header\n"]
    if text:
        vertex = " ".join(["%.6g"] * vertices.shape[1]) + "\n"
        body = (lines(vertex, vertices) + lines("3 %d %d %d\n", mesh.faces)).encode()
    else:
        faces = np.empty(len(mesh.faces), FACE)
        faces["count"], faces["corners"] = 3, mesh.faces
        body = vertices.astype("<f4").tobytes() + faces.tobytes()
    path.write_bytes("\n".join(head).encode() + body)


def read_ply(path: Path) -> Mesh:
    """Only the binary files that write_ply writes."""
    head, _, data = path.read_bytes().partition(b"end_header\n")
    rows = [line.split() for line in head.decode(errors="replace").splitlines()]
    names = " ".join(row[2] for row in rows if row[:2] == ["property", "float"])
    counts = [int(row[2]) for row in rows if row[:1] == ["element"]]
    normals_end, width = PROPERTIES.get(names, (0, 0))
    sizes = [4 * width, FACE.itemsize]
    if b"little" not in head or len(counts) != 2 or np.dot(counts, sizes) != len(data):
        raise Refused(f"no converter takes the layout of {path.name}")
    vertices = np.frombuffer(data, "<f4", counts[0] * width).reshape(-1, width)
    faces = np.frombuffer(data, FACE, offset=vertices.nbytes)["corners"]
    positions, *rest = np.split(vertices.astype(float), [3, normals_end], 1)
    return Mesh(positions, faces, *(part if part.size else None for part in rest))

"""From sheaf's pixels, top row first, to Blender's, bottom row first."""

import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    Floats = array[float]
else:
    Floats = array

FLOAT = 4  # bytes


def filled(value: float, count: int) -> Floats:
    return array("f", [value]) * count


def interleave(planes: Sequence[Floats]) -> Floats:
    whole = planes[0] * len(planes)
    for k, plane in enumerate(planes):
        whole[k :: len(planes)] = plane
    return whole


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    channels: dict[str, Floats]

    def pixels(self, names: Sequence[str]) -> Floats:
        """A missing alpha is 1, and any other missing channel 0."""
        count = self.width * self.height
        return interleave(
            [self.channels.get(name) or filled(name == "A", count) for name in names]
        )


def from_rows(
    data: memoryview, first: int, stride: int, size: int, rows: int
) -> Floats:
    starts = reversed(range(first, first + rows * stride, stride))
    return array("f", b"".join(data[start : start + size] for start in starts))


def from_rgb(data: bytes, width: int, height: int) -> Picture:
    row = 3 * FLOAT * width
    values = from_rows(memoryview(data), 0, row, row, height)
    return Picture(width, height, {name: values[k::3] for k, name in enumerate("RGB")})


def read_exr(path: Path) -> Picture:
    """As `sheaf render --uncompressed` writes it: rows in order, and only floats."""
    data, at, header = path.read_bytes(), 8, {}
    while data[at]:
        name_end = data.index(0, at)
        type_end = data.index(0, name_end + 1)
        (size,) = struct.unpack_from("<i", data, type_end + 1)
        header[data[at:name_end]] = data[type_end + 5 : type_end + 5 + size]
        at = type_end + 5 + size
    names, rest = [], header[b"channels"]
    while rest[0]:
        name, rest = rest.split(b"\0", 1)
        names.append(name.decode())
        rest = rest[16:]
    width, height = (last + 1 for last in struct.unpack("<8x2i", header[b"dataWindow"]))
    first = at + 1 + 8 * height + 8  # past the table of rows, and the first one's head
    row, view = FLOAT * width, memoryview(data)
    stride = 8 + row * len(names)
    channels = {
        name: from_rows(view, first + k * row, stride, row, height)
        for k, name in enumerate(names)
    }
    return Picture(width, height, channels)

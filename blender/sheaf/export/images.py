"""Blender's images as files that sheaf reads."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..api import bpy
from ..pictures import Floats, filled, interleave
from .files import Files
from .notes import Note

SUFFIXES = {
    "PNG": ".png",
    "JPEG": ".jpg",
    "TARGA": ".tga",
    "OPEN_EXR": ".exr",
    "HDR": ".hdr",
}
LINEAR = {"Linear", "Linear Rec.709", "Non-Color", "Raw"}
MEAN_SAMPLES = 20_000


def pixels_of(image: Any) -> Floats:
    """Those of a float image are linear. Those of a byte image are as it stores them."""
    values = filled(0, len(image.pixels))
    image.pixels.foreach_get(values)
    return values


def decoded(value: float) -> float:
    return value / 12.92 if value < 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


@dataclass(frozen=True)
class Bitmap:
    image: Any
    file: str
    srgb: bool  # unless the file holds floats

    @property
    def channels(self) -> int:
        """In its file. Blender itself keeps four."""
        return int(self.image.depth // (32 if self.image.is_float else 8))

    def mean(self, files: Files) -> list[float]:
        """Of red, green, blue and alpha, from a sample."""

        def find() -> list[float]:
            values, step = pixels_of(self.image), self.image.channels
            stride = step * (len(values) // step // MEAN_SAMPLES | 1)
            planes = [list(values[min(k, step - 1) :: stride]) for k in range(4)]
            if self.srgb and not self.image.is_float:
                planes[:3] = [list(map(decoded, plane)) for plane in planes[:3]]
            return [sum(plane) / len(plane) for plane in planes]

        return files.once(("mean", self.file), [self.image], find)


def write_pixels(image: Any, alpha: bool, files: Files) -> str:
    (width, height), values, step = image.size, pixels_of(image), image.channels
    if not image.is_float:
        levels = bytearray([int(255 * value + 0.5) for value in values])
        levels[0::4], levels[2::4] = levels[2::4], levels[0::4]
        head = struct.pack("<2xB9x2H2B", 2, width, height, 32, 8)
        return files.write(".tga", head, levels)
    channels = [3] * 3 if alpha else range(3)
    planes = [values[min(k, step - 1) :: step] for k in channels]
    return files.write(".pfm", b"PF\n%d %d\n-1\n" % (width, height), interleave(planes))


def export_image(image: Any, alpha: bool, files: Files, note: Note) -> Bitmap | None:
    """With `alpha`, a PFM file holds that in place of the colours."""
    if not image.size[0] or not image.size[1]:
        note(f'the image "{image.name}" is missing')
        return None
    if image.source not in ("FILE", "GENERATED"):
        note(f'only one frame or tile of the image "{image.name}" is used')
    space = image.colorspace_settings.name
    plain = space in LINEAR or space == "sRGB"
    if not plain and not image.is_float:
        note(f'the colour space "{space}" is read as sRGB')
    suffix = SUFFIXES.get(image.file_format, "")
    # sheaf takes any floats for linear.
    plain &= space in LINEAR or suffix not in (".exr", ".hdr")
    intact = suffix and plain and image.source == "FILE" and not image.is_dirty
    path = Path(bpy.path.abspath(image.filepath, library=image.library)).absolute()

    def write() -> str:
        if intact and image.packed_file:
            return files.write(suffix, image.packed_file.data)
        if intact and path.is_file():
            linkable = path.suffix.lower() == suffix and str(path).isprintable()
            if linkable and not files.within and "\\" not in str(path):
                return str(path)
            return files.write(suffix, path.read_bytes())
        return write_pixels(image, alpha, files)

    key = image.as_pointer(), path, space, alpha and image.is_float and not intact
    return Bitmap(image, files.once(key, [image], write), space not in LINEAR)

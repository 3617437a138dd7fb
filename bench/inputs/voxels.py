"""Grids of smoke."""

import struct
from pathlib import Path

import numpy as np
from harness import Array, Node
from inputs.native import packed
from numpy.random import Generator

VERSION = 32 << 21
GRID_SIZE, TREE_SIZE, ROOT_SIZE = 672, 64, 96  # the root has one tile
LEAF_HEAD = 96


def smoke(random: Generator, side: int) -> Array:
    """Filtered noise, which leaves a fifth of the grid clear."""
    waves = np.meshgrid(*[np.fft.fftfreq(side) * side] * 3)
    spectrum = np.fft.fftn(random.normal(size=(side,) * 3))
    noise = np.fft.ifftn(spectrum / (np.linalg.norm(waves, axis=0) + 2) ** 2.5).real
    return np.asarray(np.maximum(1 + 1.2 * (noise - noise.mean()) / noise.std(), 0))


def in_json(density: Array) -> Node:
    return {"size": density.shape, "values": packed(density.T, "float32")}


def branch(side: int, children: list[int], stride: int) -> bytes:
    """A node of side³ slots, whose children follow it at that stride."""
    slots = side**3
    mask, table = np.zeros(slots, bool), np.zeros(slots, "<u8")
    mask[children] = True
    table[children] = 64 + slots // 4 + 8 * slots + stride * np.arange(len(children))
    bits = np.packbits(mask, bitorder="little").tobytes()
    return bytes(32 + slots // 8) + bits + bytes(32) + table.tobytes()


def write_nanovdb(file: Path, density: Array) -> None:
    """Fills the unit cube; the side is a multiple of 8, up to 128. Only the fields that sheaf reads are set."""
    side = len(density)
    blocks = density.reshape([side // 8, 8] * 3).transpose(0, 2, 4, 1, 3, 5)
    leaves = np.pad(
        blocks.reshape(-1, 512).astype("<f4"), ((0, 0), (LEAF_HEAD // 4, 0))
    )
    slots = [256 * x + 16 * y + z for x, y, z in np.ndindex(blocks.shape[:3])]
    head = bytearray(GRID_SIZE + TREE_SIZE + ROOT_SIZE)
    struct.pack_into("<8s8xI", head, 0, b"NanoVDB0", VERSION)
    struct.pack_into("<9d", head, 384, *np.eye(3).ravel() / side)
    struct.pack_into("<I", head, 636, 1)  # floats
    struct.pack_into("<Q", head, GRID_SIZE + 24, TREE_SIZE)
    struct.pack_into(
        "<12x3iI44xQ", head, GRID_SIZE + TREE_SIZE, *[side - 1] * 3, 1, ROOT_SIZE
    )
    grid = (
        head
        + branch(32, [0], 0)
        + branch(16, slots, leaves[0].nbytes)
        + leaves.tobytes()
    )
    record = struct.pack("<2Q120xI36x8s", len(grid), len(grid), 8, b"density")
    file.write_bytes(struct.pack("<8sIHH", b"NanoVDB0", VERSION, 1, 0) + record + grid)

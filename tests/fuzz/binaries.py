"""Small files in the binary formats that sheaf reads."""

import base64
import json
import struct
import zlib


def png():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data))
            + kind
            + data
            + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 2, 8, 6, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(b"\0abcdefgh" * 2))
        + chunk(b"IEND", b"")
    )


def hdr():
    head = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
    return [
        head + b"+Y 2 +X 1\nabc~def~",
        head + b"-Y 2 +X 8\n" + b"\2\2\0\10\206\1\2\2\3\210\4\210\5\210\210" * 2,
    ]


def tga():
    def image(kind, bits, descriptor, data, colours=0):
        return (
            struct.pack(
                "<3B2HB4H2B",
                0,
                colours > 0,
                kind,
                0,
                colours,
                24,
                0,
                0,
                2,
                2,
                bits,
                descriptor,
            )
            + data
        )

    return [
        image(2, 24, 0, b"abcdefghijkl"),
        image(10, 32, 40, b"\202abcd\0efgh"),
        image(3, 16, 48, b"abcdefgh"),
        image(9, 8, 32, b"abcdef\203\1", colours=2),
    ]


def pfm():
    return [
        b"PF\n2 2\n-1.0\n" + struct.pack("<12f", *range(12)),
        b"Pf\r\n2 1\r\n1\r\n" + struct.pack(">2f", 1, 2),
    ]


def ply():
    corners = [(0, 0, 0), (2, 0, 0), (1, 0.5, 0), (2, 2, 0), (0, 2, 1)]
    head = "ply\nformat {} 1.0\ncomment a\nelement vertex 5\n"
    head += "".join(
        f"property float {name}\n"
        for name in ("x", "y", "z", "nx", "ny", "nz", "u", "v")
    )
    head += "element face 1\nproperty list uchar int vertex_indices\nproperty short extra\nend_header\n"
    rows = [(*corner, 0, 0, 1, *corner[:2]) for corner in corners]
    face = (5, 0, 1, 2, 3, 4, -7)
    yield (
        head.format("ascii")
        + "".join(" ".join(map(str, row)) + "\n" for row in [*rows, face])
    ).encode()
    for name, order in ("binary_little_endian", "<"), ("binary_big_endian", ">"):
        data = b"".join(struct.pack(order + "8f", *row) for row in rows) + struct.pack(
            order + "B5ih", *face
        )
        yield head.format(name).encode() + data


def nanovdb():
    """Grids of one tile, and with a node on each level: plain and zipped, of floats and quantised."""
    root, upper = 736, 832
    lower, leaf = upper + 270400, upper + 270400 + 33856
    for kind, nested, zipped in (
        (1, False, False),
        (1, False, True),
        (1, True, False),
        (16, True, False),
    ):
        grid = bytearray(leaf + 2144 if nested else upper)
        struct.pack_into("<I", grid, 16, 32 << 21)
        struct.pack_into("<9d", grid, 384, 1, 0, 0, 0, 1, 0, 0, 0, 1)
        struct.pack_into("<2I", grid, 632, 2, kind)
        struct.pack_into("<Q", grid, 696, root - 672)
        struct.pack_into("<7i", grid, root, 0, 0, 0, 7, 7, 15, 1)
        struct.pack_into(
            "<2QIf", grid, root + 64, 0, upper - root if nested else 0, 1, 0.5
        )
        if nested:
            grid[upper + 32 + 4096] = grid[lower + 32 + 512] = 1
            struct.pack_into("<Q", grid, upper + 8256, lower - upper)
            struct.pack_into("<Qf", grid, lower + 1088, leaf - lower, 7)
            struct.pack_into("<516f", grid, leaf + 80, *range(1, 517))
        packed = zlib.compress(grid)
        data = struct.pack("<Q", len(packed)) + packed if zipped else bytes(grid)
        header = b"NanoVDB0" + struct.pack("<I2H", 32 << 21, 1, zipped)
        yield (
            header
            + struct.pack("<2Q120xI36x", len(grid), len(data), 8)
            + b"density\0"
            + data
        )


def gltf():
    data = struct.pack("<12f6H", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 2, 2, 1, 3)
    texture = {
        "index": 0,
        "extensions": {"KHR_texture_transform": {"scale": [2, 2], "offset": [0, 1]}},
    }
    solid = {"KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2}}
    solid |= {
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_ior": {"ior": 1.3},
    }
    sparse = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5123},
        "values": {"bufferView": 0},
    }
    primitives = [
        {
            "attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2},
            "indices": 1,
            "material": 0,
        },
        {"attributes": {"POSITION": 0}, "mode": 5, "material": 1},
    ]
    model = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"translation": [1, 0, 0], "children": [1]},
            {"mesh": 0, "rotation": [0, 0, 1, 1]},
        ],
        "meshes": [{"primitives": primitives}],
        "materials": [
            {
                "pbrMetallicRoughness": {"baseColorTexture": texture},
                "normalTexture": texture,
                "alphaMode": "MASK",
            },
            {"extensions": solid, "emissiveFactor": [1, 0, 0]},
        ],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33648, "magFilter": 9728}],
        "images": [{"uri": "a.png"}],
        "accessors": [
            {
                "bufferView": 0,
                "componentType": 5126,
                "count": 4,
                "type": "VEC3",
                "sparse": sparse,
            },
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
            {
                "bufferView": 0,
                "componentType": 5121,
                "normalized": True,
                "count": 4,
                "type": "VEC2",
            },
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
    }
    yield json.dumps(
        model
        | {"buffers": [{"uri": "data:;base64," + base64.b64encode(data).decode()}]}
    ).encode()
    text = json.dumps(model | {"buffers": [{}]}).encode()
    chunks = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(data), b"BIN\0")
        + data
    )
    yield struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks

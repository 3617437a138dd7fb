"""seeds.py SHEAF FOLDER TARGET...: gives each target its seeds, its dictionary, and a home with files to name."""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import binaries
import texts

ROOT = Path(__file__).resolve().parents[2]

# Whose strings a target's input may hold.
SCENE_SOURCES = ["host_stub/scene/*.c", "plugins/lights/**/*.c", "plugins/m*/**/*.c"]
SOURCES = {
    "scene": SCENE_SOURCES,
    "render": SCENE_SOURCES,
    "options": ["host_stub/cli/input.c", "host_stub/scene/*.c"],
    "formula": [
        "host_stub/scene/maps.c",
        "host_stub/scene/patterns.c",
        "host_stub/scene/transform.c",
    ],
    "pbrt": ["host_stub/formats/pbrt/*.c"],
    "ply": ["host_stub/formats/ply/*.c"],
    "obj": ["host_stub/formats/obj/obj.c"],
    "mtl": ["host_stub/formats/obj/mtl.c"],
    "gltf": ["host_stub/formats/gltf/*.c"],
    "parts": ["host_stub/cluster/parts.c"],
    "sidecar": ["host_stub/capture/*.c"],
    "reference": ["plugins/gates/corpus/table.c"],
}
WORDS = [
    "0",
    "-1",
    "1e-40",
    "1e38",
    "1e300",
    "2147483648",
    "4294967296",
    "null",
    "true",
    "[]",
    "{}",
    "\\u00e9",
    "\r\n",
]


def scene(**sections):
    fog = {"type": "homogeneous", "sigma_a": 0.1}
    ball = {"type": "sphere", "center": [0, 0, -3], "material": {"type": "dielectric"}}
    floor = {"type": "quad", "corner": [-9, -1, 9], "u": [18, 0, 0], "v": [0, 0, -18]}
    plain = {
        "version": 1,
        "film": {"width": 8, "height": 6, "filter": {"type": "box"}},
        "medium": "fog",
        "media": {"fog": fog},
    }
    return (
        plain
        | {
            "lights": [{"type": "point", "position": [0, 3, -3]}],
            "shapes": [ball, floor],
        }
        | sections
    )


def plugins(sheaf):
    """Each plugin's kind, and its definition with the numbers that are its defaults."""
    listing = subprocess.run(
        [sheaf, "list"], capture_output=True, text=True, check=True
    ).stdout
    for kind, section in re.findall(r"^(\w+) plugins:\n((?: .*\n)*)", listing, re.M):
        for name, lines in re.findall(r"^  ([\w-]+):.*\n((?:   .*\n)*)", section, re.M):
            defaults = re.findall(r"^ +(\w+) \([^)]*default ([^)]*)\)", lines, re.M)
            yield (
                kind,
                {"type": name} | {key: json.loads(value) for key, value in defaults},
            )


def scenes(sheaf):
    yield from (
        scene(shapes=[shape], objects={"thing": [texts.MESH]}) for shape in texts.SHAPES
    )
    yield from (scene(**sections) for sections in texts.SECTIONS)
    for kind, plugin in plugins(sheaf):
        if kind == "light":
            yield scene(lights=[plugin], medium=None)
        elif kind == "material":
            yield scene(
                shapes=[{"type": "sphere", "center": [0, 0, -3], "material": plugin}]
            )
        elif kind == "medium":
            yield scene(media={"fog": plugin})


def furniture():
    brief = {"spp": 2, "max_work": 1e5}
    grid = {"type": "voxels", "density": {"file": "input.nvdb"}}
    return {
        "a.png": binaries.png(),
        "a.pfm": binaries.pfm()[0],
        "a.exr": "A capture is only hashed.",
        "a.ply": next(binaries.ply()),
        "a.nvdb": next(binaries.nanovdb()),
        "a.obj": texts.OBJ.format("a.mtl"),
        "a.mtl": texts.MTL,
        "a.spd": texts.SPECTRUM,
        "a.pbrt": 'Shape "sphere"',
        "dressed.obj": texts.OBJ.format("input.mtl"),
        "spectrum.pbrt": 'WorldBegin LightSource "point" "spectrum I" "input.spd" Material "dielectric"'
        ' "spectrum eta" "input.spd" Shape "sphere"',
        "ball.json": scene(),
        "lamps.json": scene(strategies="residual", render=brief | {"paths": "L D E"}),
        "mixed.json": scene(strategies="residual,auto", render=brief),
        "mesh.json": scene(shapes=[texts.MESH]),
        "nanovdb.json": scene(media={"fog": grid}),
        "mtl.json": scene(shapes=[{"type": "obj", "file": "dressed.obj"}]),
        **{
            f"{kind}.json": scene(shapes=[{"type": kind, "file": f"input.{kind}"}])
            for kind in ("ply", "obj", "gltf")
        },
    }


def encoded(content):
    text = json.dumps(content) if isinstance(content, dict) else content
    return text.encode() if isinstance(text, str) else text


def seeds(target, sheaf, home):
    def made(name, command, source, *options):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                [sheaf, command, home / source, "-q", "-o", "b.exr", *options],
                cwd=folder,
                check=True,
            )
            return (Path(folder) / name).read_bytes()

    sample = '\ufeff{"a": [-0.5, 2E+2, .5, true, null, {}], "file": "a\\b", "\\u00e9": "\\ud83d\\ude00\\n"}'
    worlds = [f"WorldBegin\n{world}" for world in texts.PBRT_WORLDS]
    return {
        "json": lambda: [
            sample,
            sample[1:].encode("utf-16"),
            gzip.compress(sample.encode()),
            scene(),
        ],
        "scene": lambda: scenes(sheaf),
        "render": lambda: scenes(sheaf),
        "pbrt": lambda: worlds
        + [f"{options}\n{worlds[0]}" for options in texts.PBRT_OPTIONS],
        "spectrum": lambda: [texts.SPECTRUM],
        "obj": lambda: [texts.OBJ.format("a.mtl")],
        "mtl": lambda: [texts.MTL],
        "pfm": lambda: [image[1:] for image in binaries.pfm()],
        "formula": lambda: texts.FORMULAS,
        "pattern": lambda: texts.PATTERNS,
        "options": lambda: texts.OPTIONS,
        "plan": lambda: texts.PLANS,
        "memory": lambda: [
            made("memory", "render", "lamps.json", "--memory", "memory")[:-4]
        ],
        "checkpoint": lambda: [
            made("state", "render", "mixed.json", "--checkpoint", "state")[:-4]
        ],
        "parts": lambda: [
            texts.PART.format("1/2") + ";" + texts.PART.format("2/2"),
            texts.PART.format("1,3/4"),
        ],
        "sidecar": lambda: [made("b.exr.json", "capture", "ball.json", "--spp", "1")],
        "reference": lambda: [
            {"version": 1, "sha256": more, "regions": [[1] * 6] * 64}
            for more in ({}, {"a.png": ""})
        ],
    }.get(target, getattr(binaries, target, None))()


def dictionary(target, sheaf):
    code = "".join(
        path.read_text()
        for pattern in SOURCES.get(target, [])
        for path in ROOT.glob(pattern)
    )
    words = set(re.findall(r'"([\w.:-]{2,40})"', code))
    if target in ("plan", "scene", "render"):
        words |= {
            key for _, plugin in plugins(sheaf) for key in (plugin["type"], *plugin)
        }
    escaped = (
        "".join(f"\\x{byte:02x}" for byte in word.encode())
        for word in [*WORDS, *sorted(words)]
    )
    return "".join(f'"{word}"\n' for word in escaped)


def main(sheaf, work, *targets):
    for target in targets:
        folder = Path(work) / target
        for name in "home", "seeds", "corpus", "failures":
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, content in furniture().items():
            (folder / "home" / name).write_bytes(encoded(content))
        for number, content in enumerate(seeds(target, sheaf, folder / "home")):
            (folder / "seeds" / str(number)).write_bytes(encoded(content))
        (folder / "dictionary").write_text(dictionary(target, sheaf))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Each renderer's integrators, as functions from samples and a seed to an image and its time."""

import json
import math
import re
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import SHEAF, Array, Node, Refused, read_pfm, render_file, run
from inputs import rooms
from inputs.native import Scene, write_scene
from peers import to_tungsten, worker
from peers.race import Reference, Render, Runner

Integrators = Iterator[dict[str, Render]]
Entrant = AbstractContextManager[dict[str, Render]]
WORLD = re.compile(rb"(?m)^\s*WorldBegin")
LONGER = 4  # each half of the reference, than a render of the race


@dataclass(frozen=True)
class Track:
    """A scene at the race's size, with the one filter that all renderers have."""

    original: Path
    file: Path  # its native copy
    scene: Scene

    @staticmethod
    def stage(original: Path, folder: Path, pixels: int) -> "Track":
        file = folder / "staged.json"
        run([SHEAF, "convert", original, "-o", file])
        tree = json.loads(file.read_text("utf-8"))
        film = {"width": 1280, "height": 720} | tree.get("film", {})
        zoom = math.sqrt(pixels / (film["width"] * film["height"]))
        size = {side: round(film[side] * zoom) for side in ("width", "height")}
        write_scene(file, tree | {"film": size | {"filter": {"type": "box"}}})
        return Track(original, file, Scene(file))

    @property
    def image(self) -> Path:
        return self.file.with_name("image.pfm")

    def sheaf(self, samples: int, seed: int, plan: str = "auto") -> tuple[Array, float]:
        done = render_file(self.file, plan, samples, "--seed", seed, "--threads", 1)
        return done.colours, done.cpu

    def reference(self, runner: Runner) -> Reference:
        """On all cores, since it is not timed."""
        passes = LONGER * runner.samples
        halves = (
            render_file(self.file, "auto", passes, "--seed", runner.seed + k).colours
            for k in (50, 51)
        )
        return Reference(*halves)


def in_pbrt(
    program: Path, track: Track, integrator: str, samples: int, seed: int
) -> tuple[Array, float]:
    """Later statements override the file's own. From standard input, pbrt finds files in its working folder."""
    scene = track.scene
    settings = (
        f'{rooms.film(scene.width, scene.height)} PixelFilter "box" Sampler "zsobol"'
    )
    settings += f' Integrator "{integrator}" "integer maxdepth" {min(scene.depth, 64)}'
    if integrator == "sppm":
        settings += f' "float radius" {3 * scene.footprint():.4g} "integer seed" {seed}'
    text = WORLD.sub(f"{settings}\nWorldBegin".encode(), track.original.read_bytes())
    options = "--outfile", track.image, "--seed", seed, "--spp", samples
    with tempfile.TemporaryFile() as source:
        source.write(text)
        source.seek(0)
        spent = run(
            [program, "--quiet", "--nthreads", 1, *options],
            stdin=source,
            cwd=track.original.parent,
        )
    return read_pfm(track.image), spent.cpu


@contextmanager
def pbrt(program: Path, track: Track) -> Integrators:
    """`path` and `sppm` pass over media."""
    if not WORLD.search(track.original.read_bytes()):
        raise Refused("it is not a pbrt file")
    names = (
        ["volpath", "bdpt"]
        if track.scene.tree["media"]
        else ["path", "volpath", "bdpt"]
    )
    names += ["sppm"] * (
        track.scene.has("dielectric") and not track.scene.tree["media"]
    )
    yield {name: partial(in_pbrt, program, track, name) for name in names}


@contextmanager
def tungsten(program: Path, track: Track) -> Integrators:
    tree = to_tungsten.convert(track.scene)

    def render(integrator: Node, samples: int, seed: int) -> tuple[Array, float]:
        file = track.file.with_name("tungsten.json")
        file.write_text(
            json.dumps(tree | to_tungsten.settings(track.scene, integrator, samples)),
            "utf-8",
        )
        track.image.unlink(missing_ok=True)
        spent = run(
            [
                program,
                "--threads",
                1,
                "--seed",
                seed,
                "--hdr-output-file",
                track.image,
                file,
            ]
        )
        if not track.image.exists():  # its status is 0 whatever happens
            raise Refused(f"Tungsten could not render {file}")
        return track.scene.upright(read_pfm(track.image)), spent.cpu

    yield {
        name: partial(render, each)
        for name, each in to_tungsten.integrators(track.scene).items()
    }


@contextmanager
def served(command: list[str], track: Track, choices: dict[str, Node]) -> Integrators:
    track.scene.check()
    with worker.started(command) as call:
        call("open", str(track.file))

        def render(settings: Node, samples: int, seed: int) -> tuple[Array, float]:
            seconds = call("render", settings, samples, seed, str(track.image))
            return read_pfm(track.image), seconds

        yield {name: partial(render, settings) for name, settings in choices.items()}


def cycles(track: Track) -> Entrant:
    patterns = {"multi-jitter": "PROGRESSIVE_MULTI_JITTER", "Sobol": "SOBOL"}
    choices: dict[str, Node] = {
        f"path, {name}": {"sampling_pattern": each} for name, each in patterns.items()
    }
    return served(worker.BLENDER, track, choices)


def mitsuba(track: Track) -> Entrant:
    walk = "volpath" if track.scene.tree["media"] else "path"
    choices: dict[str, Node] = {
        walk: {"type": walk},
        f"{walk}, early roulette": {"type": walk, "rr_depth": 3},
    }
    return served(worker.MITSUBA, track, choices)

"""One job through each way in: the command, libsheaf, the Blender add-on and two MPI ranks."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness import Refused, rendering, run
from peers import worker
from sections.bench import Bench
from sections.library import Renderer
from sections.ranks import LAUNCHERS
from sections.report import figure

NAMES = ["command", "`libsheaf`", "Blender", "MPI"]
HEADS = [
    f"{size}: {name}" if name == NAMES[0] else name
    for size in ("Small", "Large")
    for name in NAMES
]
BRIEF, REPEATS = 0.15, 3  # a job of fewer seconds gets the best of so many runs


@dataclass(frozen=True)
class Job:
    scene: Path
    size: tuple[int, int]
    passes: int
    seed: int
    output: str = "render.exr"
    settings: dict[str, str] = field(default_factory=dict)  # keys of the scene
    flags: tuple[str, ...] = ()  # which only the command has

    @property
    def image(self) -> Path:
        return self.scene.with_name(self.output)

    @property
    def keys(self) -> dict[str, str]:
        own = {
            "film.width": self.size[0],
            "film.height": self.size[1],
            "render.seed": self.seed,
        }
        return {key: str(value) for key, value in own.items()} | self.settings

    def command(self) -> list[object]:
        sets = (f"--set={key}={value}" for key, value in self.keys.items())
        return rendering(
            self.scene, self.passes, self.image, "--threads", 1, *sets, *self.flags
        )


def by_library(job: Job) -> float:
    if job.flags:
        raise Refused("only the command has that option")
    start = time.perf_counter()
    with Renderer() as renderer:
        renderer.must("set_threads", 1)
        renderer.must("load", job.scene)
        for key, value in (job.keys | {"render.spp": str(job.passes)}).items():
            renderer.must("set", key, value)
        renderer.must("render", None, None)
        renderer.must("write", job.image)
    return time.perf_counter() - start


def by_addon(blender: worker.Call, job: Job) -> Callable[[], float]:
    """Building the scene in Blender is not timed."""
    if job.flags or job.settings or job.scene.suffix != ".json":
        raise Refused("no converter takes that into Blender")
    blender("open_for_addon", str(job.scene), job.size, job.passes, job.seed)
    return partial(blender, "render_with_addon", str(job.image))


@contextmanager
def timer(bench: Bench) -> Iterator[Callable[[Job], list[float | None]]]:
    """Gives a job's seconds by the wall clock for each of NAMES; None where that way cannot do it."""

    def best(once: Callable[[], float]) -> float:
        first = once()
        return min(
            [
                first,
                *(
                    once()
                    for _ in range(REPEATS - 1)
                    if first < BRIEF and not bench.quick
                ),
            ]
        )

    def if_able(way: Callable[[], float]) -> float | None:
        try:
            return way()
        except Refused as refusal:
            print(f"    {str(refusal).splitlines()[-1]}", flush=True)
            return None

    def times(job: Job) -> list[float | None]:
        ranks = [*LAUNCHERS["MPICH"], "-n", 2, *job.command()]
        return [
            best(lambda: run(job.command()).wall),
            if_able(lambda: best(partial(by_library, job))),
            if_able(lambda: best(by_addon(blender, job))),
            if_able(lambda: best(lambda: run(ranks).wall)),
        ]

    with worker.started(worker.BLENDER) as blender:
        yield times


def milliseconds(times: list[float | None]) -> list[str]:
    return ["–" if each is None else figure(1000 * each) for each in times]

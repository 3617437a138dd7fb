"""Writing each kind of image, through each way in."""

from dataclasses import replace

from harness import Node
from inputs.showcases import Showcases
from sections import ways
from sections.bench import Bench

OUTPUTS: dict[str, Node] = {
    "pfm": {"output": "image.pfm"},
    "png": {"output": "image.png"},
    "exr": {},
    "exr-uncompressed": {"flags": ("--uncompressed",)},
    "exr-all-layers": {"settings": {"film.aovs": "all"}},
}


def measure(bench: Bench) -> None:
    scene = Showcases(bench.random("outputs"), bench.folder, 0, 0).material("diffuse")
    rows = []
    with ways.timer(bench) as times:
        for name in bench.cases(OUTPUTS, "*"):
            rows.append([f"`{name}`"])
            for size in bench.pick([(320, 240), (1920, 1080)], [(32, 24), (160, 120)]):
                job = replace(ways.Job(scene, size, 1, bench.seed), **OUTPUTS[name])
                rows[-1] += ways.milliseconds(times(job))
    bench.report.table("outputs", ["Output", *ways.HEADS], rows)

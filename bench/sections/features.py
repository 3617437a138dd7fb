"""Each strategy, material, light and medium, through each way in."""

from pathlib import Path

from harness import Node, plugins
from inputs.showcases import Showcases
from sections import ways
from sections.bench import Bench

QUICK = {
    "strategy": ("hourglass", "path"),
    "material": ("openpbr",),
    "light": ("environment",),
    "medium": ("voxels",),
}
# The film, the passes, and the sides of images and of grids.
SMALL, LARGE, QUICK_LARGE = (
    ((64, 48), 1, 64, 8),
    ((320, 240), 4, 1024, 128),
    ((96, 72), 2, 128, 16),
)


def scene_of(showcases: Showcases, plugin: Node) -> Path:
    if plugin["kind"] == "light":
        return showcases.light(
            plugin["name"], [each["name"] for each in plugin["parameters"]]
        )
    scene: Path = getattr(showcases, plugin["kind"])(plugin["name"])
    return scene


def measure(bench: Bench) -> None:
    rows = []
    with ways.timer(bench) as times:
        for kind, quick in QUICK.items():
            known = plugins(kind)
            for name in bench.cases(known, *quick):
                print(f"  {name}", flush=True)
                rows.append([kind, f"`{name}`"])
                for size, passes, *sides in SMALL, bench.pick(LARGE, QUICK_LARGE):
                    scene = scene_of(
                        Showcases(bench.random(name), bench.folder, *sides), known[name]
                    )
                    rows[-1] += ways.milliseconds(
                        times(ways.Job(scene, size, passes, bench.seed))
                    )
    bench.report.table("features", ["Kind", "Plugin", *ways.HEADS], rows)

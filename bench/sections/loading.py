"""Reading each format, through each way in."""

from harness import run
from inputs.formats import FORMATS, Formats
from sections import ways
from sections.bench import Bench
from sections.report import figure

# Triangles, and the sides of images and of grids.
SMALL, LARGE, QUICK_LARGE = (1000, 64, 8), (1_000_000, 2048, 128), (20_000, 256, 16)


def measure(bench: Bench) -> None:
    rows = {
        name: [f"`{name}`"]
        for name in bench.cases(FORMATS, "ply", "glb", "pbrt", "png", "nanovdb")
    }
    with ways.timer(bench) as times:
        for sizes in SMALL, bench.pick(LARGE, QUICK_LARGE):
            formats = Formats(bench.random("formats"), bench.folder, *sizes)
            for name, row in rows.items():
                print(f"  {name}", flush=True)
                for file in bench.folder.iterdir():
                    file.unlink()
                job = ways.Job(FORMATS[name](formats), (32, 24), 1, bench.seed)
                megabytes = (
                    sum(file.stat().st_size for file in bench.folder.iterdir()) / 1e6
                )
                row += ways.milliseconds(times(job))
                if sizes is not SMALL:
                    row.append(figure(megabytes))
                if sizes is not SMALL and job.scene.suffix == ".pbrt":
                    bench.report.at_most(
                        f"Loading `{name}`, {megabytes:.0f} MB: CPU time over pbrt-v4's",
                        over_pbrt(bench, job),
                        1,
                    )
    bench.report.table("formats", ["Format", *ways.HEADS, "Large, MB"], rows.values())


def over_pbrt(bench: Bench, job: ways.Job) -> float | None:
    theirs = [
        bench.pbrt,
        job.scene,
        "--quiet",
        "--nthreads",
        1,
        "--spp",
        1,
        "--outfile",
        job.image,
    ]
    return run(job.command()).cpu / run(theirs).cpu if bench.pbrt else None

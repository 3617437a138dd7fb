"""`sheaf check`, and whole commands that have a promised time or size."""

from harness import ROOT, SHEAF, rendering, run, weigh
from inputs.formats import Formats
from inputs.rooms import Rooms
from sections.bench import Bench
from sections.report import figure

SUBJECTS = "diffuse", "point", "homogeneous", "hourglass", "openpbr", "path"
MILLION = 1_000_000


def checks(bench: Bench, scene: object) -> dict[str, list[object]]:
    common = (
        "--seed",
        bench.seed,
        "--folder",
        bench.folder / "evidence",
        "--effort",
        bench.pick(1, 0.1),
    )
    subjects: dict[str, list[object]] = {
        name: [name] for name in bench.cases(SUBJECTS, "diffuse")
    }
    if not bench.quick:
        subjects["ball.pbrt --resolution 64x48"] = [scene, "--resolution", "64x48"]
    return {
        f"`sheaf check {name}`": [SHEAF, "check", *words, *common]
        for name, words in subjects.items()
    }


def measure(bench: Bench) -> None:
    report, image, rows = bench.report, bench.folder / "image.png", []

    def time(name: str, command: list[object]) -> tuple[float, float]:
        spent, megabytes = weigh(command)
        rows.append([name, *map(figure, (spent.wall, spent.cpu, megabytes))])
        return spent.wall, megabytes

    def size(full: str) -> list[str]:
        return ["--resolution", bench.pick(full, "64x48")]

    run([SHEAF, "list"])  # into the disk's cache
    report.at_most(
        "`sheaf list`, ms", 1000 * time("`sheaf list`", [SHEAF, "list"])[0], 50
    )
    rooms, scene = (
        Rooms(bench.random("commands"), bench.folder),
        bench.folder / "scene.pbrt",
    )
    scene.write_text(rooms.ball())
    name = "The ball at 320 × 240"
    report.at_most(
        f"{name}, MB", time(name, rendering(scene, 16, image, *size("320x240")))[1], 100
    )
    for name, command in checks(bench, scene).items():
        time(name, command)

    name, noon = "A clear sky's preview at 1280 × 720", ROOT / "scenes/noon.json"
    report.at_most(
        f"{name}, s",
        time(name, [SHEAF, "render", noon, "-o", image, *size("1280x720")])[0],
        1,
    )

    name = "The first pass of a million triangles in a PLY file, at 640 × 360"
    mesh = Formats(rooms.random, bench.folder, bench.pick(MILLION, 1000), 0, 0).ply()
    report.at_most(
        f"{name}, s", time(name, rendering(mesh, 1, image, *size("640x360")))[0], 1
    )

    name = "Waves of five million triangles at 3840 × 2160"
    scene.write_text(rooms.pool(bench.pick(5 * MILLION, 1000)))
    report.at_most(
        f"{name}, MB",
        time(name, rendering(scene, 3, image, *size("3840x2160")))[1],
        3000,
    )
    report.table(
        "commands", ["Command, on all cores", "Seconds", "CPU seconds", "MB"], rows
    )

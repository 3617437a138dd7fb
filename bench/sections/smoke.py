"""The ball's caustic in uneven fog, beside even fog and beside pbrt-v4."""

from functools import partial

from harness import Array
from inputs import voxels
from inputs.rooms import HALL, Rooms, listed
from peers.entrants import Track, in_pbrt
from peers.race import FIREFLIES, Runner
from sections.bench import Bench
from sections.report import figure


def grid(density: Array, reach: float) -> str:
    """It passes the room's walls by `reach`."""
    lists = {
        "point3 p0": HALL[0] - reach,
        "point3 p1": HALL[1] + reach,
        "float density": density,
    }
    sides = (f'"integer n{axis}" {len(density)}' for axis in "xyz")
    return " ".join(
        [
            '"uniformgrid"',
            *sides,
            *(f'"{name}" {listed(values)}' for name, values in lists.items()),
        ]
    )


def measure(bench: Bench) -> None:
    random, side = bench.random("smoke"), bench.pick(48, 8)
    fogs = {
        "homogeneous": '"homogeneous"',
        "16³ voxels within 1 %": grid(random.uniform(0.99, 1.01, (16,) * 3), 1),
        f"{side}³ voxels of smoke": grid(voxels.smoke(random, side), 0),
    }
    rows, ours, ratios, file = [], [], [], bench.folder / "scene.pbrt"
    for name, fog in fogs.items():
        file.write_text(Rooms(bench.random("ball"), bench.folder).ball(fog))
        track = Track.stage(file, bench.folder, bench.pick(320 * 240, 64 * 48))
        runner = Runner(track.sheaf, bench.seconds, 100 * bench.seed)
        result, reference = runner.result(), track.reference(runner)
        ours.append(reference.cost(result, 0))
        rows.append([name, "sheaf", figure(result.images.mean()), figure(ours[-1]), ""])
    for program, integrator in [
        (bench.pbrt, each) for each in ("bdpt", "volpath") if bench.pbrt
    ]:
        result = Runner(
            partial(in_pbrt, program, track, integrator), bench.seconds, runner.seed
        ).result()
        cost = reference.cost(result, FIREFLIES)
        ratios.append(cost / ours[-1])
        rows.append(
            [
                name,
                f"pbrt-v4 `{integrator}`",
                *map(figure, (result.images.mean(), cost, ratios[-1])),
            ]
        )
    bench.report.table(
        "race",
        ["Fog", "Renderer", "Mean", "Cost", "Over sheaf's"],
        rows,
        page="media.md",
    )
    bench.report.at_most(
        "A grid that varies by 1 %: cost over even fog's", ours[1] / ours[0], 3
    )
    bench.report.at_least(
        "The ball in smoke: ratio to pbrt-v4's best", min(ratios, default=None), 100
    )

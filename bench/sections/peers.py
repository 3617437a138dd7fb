"""sheaf beside pbrt-v4, Tungsten, Cycles and Mitsuba 3, at equal time."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import table
from inputs import garden
from inputs.rooms import KINDS, Rooms
from peers import entrants
from peers.contest import Peers, Race, race
from peers.entrants import Track
from PIL import Image
from sections import plots
from sections.bench import Bench
from sections.report import PAGE, figure

PBRT = "pbrt-v4"
# By a scene's name: the integrator of pbrt's that it is held against, and the least ratio.
OVER_PBRT = {
    "ball": ("bdpt", 5000),
    "gem": ("bdpt", 5000),
    "pool": ("bdpt", 2000),
    "airlight": ("volpath", 1000),
    "ball-room": ("bdpt", 300),
    "volumetric-caustic": ("bdpt", 100),
    "box": ("volpath", 10),
    "cornell-box": ("path", 10),
    "veach-mis": ("path", 10),
    "water-caustic": ("sppm", 10),
    "uniformgrid-puff": ("volpath", 3),
}
TWICE_AS_FAST = "box", "cornell-box", "veach-mis", "garden"  # as Cycles and Mitsuba


def peers_of(bench: Bench) -> Peers:
    peers: Peers = {}
    if bench.pbrt:
        peers[PBRT] = partial(entrants.pbrt, bench.pbrt)
    if bench.tungsten:
        peers["Tungsten"] = partial(entrants.tungsten, bench.tungsten)
    return peers | {"Cycles": entrants.cycles, "Mitsuba": entrants.mitsuba}


def scenes(bench: Bench, folder: Path) -> Iterator[tuple[str, str, Path]]:
    """Each one's name, kind and file. A kind is what a target calls it."""
    for kind in bench.cases([*KINDS, "garden"], "gem", "box"):
        if kind == "garden":
            yield (
                kind,
                kind,
                garden.generate(bench.random(kind), folder, bench.sky),
            )
        else:
            (folder / "scene.pbrt").write_text(
                KINDS[kind](Rooms(bench.random(kind), folder))
            )
            yield kind, kind, folder / "scene.pbrt"
    for file in bench.scenes:
        kind = file.parent.name if file.stem == "scene" else file.stem
        yield kind + file.suffix, kind, file


def save_pictures(file: Path, done: Race) -> None:
    """The reference, then one seed of each row of the table."""
    images = [
        done.reference.colours,
        *(each.result.images[0] for each in (done.ours, done.plain, *done.theirs)),
    ]
    exposed = (
        np.hstack(images)
        * 0.15
        / np.minimum(done.reference.mean, np.quantile(done.reference.mean, 0.98)).mean()
    )
    Image.fromarray((255 * exposed.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)).save(file)


def details(done: Race) -> Iterator[list[str]]:
    for each in done.ours, done.plain, *done.theirs:
        result = each.result
        yield [
            *(done.name, each.renderer, each.integrator, str(result.samples)),
            *(f"{result.loading:.2f}", f"{result.seconds:.2f}"),
            "{:.3f} ± {:.3f}".format(*done.reference.energy(result)),
            *(
                f"{100 * done.bias(each):.0f} %",
                figure(each.cost),
                figure(done.over(each)),
            ),
            figure(each.whole_cost / done.ours.cost),
        ]


def summary(done: Race, peers: list[str]) -> list[str]:
    cells = {}
    for peer, best in done.best().items():
        loss = ", **sheaf loses**" if done.over(best) < 1 else ""
        biased = (
            f"; {100 * done.bias(best):.0f} % bias" if done.bias(best) > 0.1 else ""
        )
        cells[peer] = f"{figure(done.over(best))} ({best.integrator}{biased}){loss}"
    return [done.name, *(cells.get(peer, "not run") for peer in peers)]


def judge(bench: Bench, races: list[Race]) -> None:
    report = bench.report
    for kind, (integrator, bound) in OVER_PBRT.items():
        pairs = [
            (done, each) for done in races if done.kind == kind for each in done.theirs
        ]
        found = {
            done.name: done.over(each)
            for done, each in pairs
            if (each.renderer, each.integrator) == (PBRT, integrator)
        }
        for name in found or [kind]:
            report.at_least(
                f"{name}: ratio to pbrt-v4's `{integrator}`", found.get(name), bound
            )
    for done in races:
        report.at_least(
            f"{done.name}: ratio to sheaf's own `path`", done.over(done.plain), 1
        )
        ratios = {peer: done.over(best) for peer, best in done.best().items()}
        if ratios:
            nearest = min(ratios, key=ratios.__getitem__)
            report.at_least(
                f"{done.name}: ratio to the nearest peer, {nearest}", ratios[nearest], 1
            )
            energies = (done.reference.energy(each.result) for each in done.theirs)
            off = min(max(abs(ratio - 1) - 3 * error, 0) for ratio, error in energies)
            report.at_most(
                f"{done.name}: energy off the closest peer's, beyond its noise, %",
                100 * off,
                3,
            )
        for peer in ("Cycles", "Mitsuba") if done.kind in TWICE_AS_FAST else ():
            report.at_least(f"{done.name}: ratio to {peer}", ratios.get(peer), 2)


def measure(bench: Bench) -> None:
    races, peers = [], list(peers_of(bench))
    for name, kind, file in scenes(bench, bench.folder):
        print(name, flush=True)
        with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
            track = Track.stage(file, Path(folder), bench.pick(320 * 240, 64 * 48))
            also = PBRT, OVER_PBRT[kind][0] if kind in OVER_PBRT else ""
            races.append(
                race(
                    name,
                    kind,
                    track,
                    peers_of(bench),
                    also,
                    bench.seconds,
                    100 * bench.seed,
                )
            )
        save_pictures(bench.kept / f"{name}.png", races[-1])
    heads = ["Scene", "Renderer", "Integrator", "Samples", "Loading, s", "Render, s"]
    heads += ["Energy", "Bias", "Cost", "Ratio", "With fireflies"]
    parts = [
        "![Each peer's cost over sheaf's, scene by scene](peers.svg)",
        table(["Scene", *peers], (summary(done, peers) for done in races)),
        "\n".join(
            f"- {peer} did not run {done.name}: {why}."
            for done in races
            for peer, why in done.absent.items()
        ),
        table(heads, (row for done in races for row in details(done))),
        bench.report.conditions,
    ]
    bench.report.block(PAGE, "peers", "\n\n".join(filter(None, parts)))
    dots = {
        done.name: {peer: done.over(best) for peer, best in done.best().items()}
        for done in races
    }
    bench.report.plots["peers.svg"] = plots.ratios(
        dots, "The peer's cost over sheaf's. Left of 1, sheaf loses."
    )
    judge(bench, races)

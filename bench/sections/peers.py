"""sheaf beside pbrt-v4, Tungsten, Cycles and Mitsuba 3, at equal time."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from harness import Refused, table
from inputs import garden
from inputs.rooms import KINDS, Rooms
from peers import entrants
from peers.entrants import Entrant, Track
from peers.race import FIREFLIES, Reference, Result, Runner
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
ALIKE = {
    "Cycles": ("conductor", "openpbr"),
    "Mitsuba": ("openpbr",),
}  # materials that they only resemble


@dataclass(frozen=True)
class Finish:
    renderer: str
    integrator: str
    result: Result
    cost: float
    whole_cost: float  # with no pixel forgiven


@dataclass(frozen=True)
class Race:
    name: str
    kind: str
    reference: Reference
    ours: Finish
    plain: Finish  # `path`, which `auto` must never be worse than
    theirs: list[Finish]
    absent: dict[str, str]  # why a peer did not run

    def best(self) -> dict[str, Finish]:
        """Each peer's best."""
        peers = dict.fromkeys(finish.renderer for finish in self.theirs)
        return {
            peer: min(
                (each for each in self.theirs if each.renderer == peer),
                key=lambda each: each.cost,
            )
            for peer in peers
        }

    def bias(self, finish: Finish) -> float:
        """Its share of the error."""
        forgiven = 0 if finish.renderer == "sheaf" else FIREFLIES
        return (
            1
            - self.reference.cost(finish.result, forgiven, with_bias=False)
            / finish.cost
        )

    def over(self, finish: Finish) -> float:
        return finish.cost / self.ours.cost


def peers_of(bench: Bench) -> dict[str, Callable[[Track], Entrant]]:
    peers: dict[str, Callable[[Track], Entrant]] = {}
    if bench.pbrt:
        peers[PBRT] = partial(entrants.pbrt, bench.pbrt)
    if bench.tungsten:
        peers["Tungsten"] = partial(entrants.tungsten, bench.tungsten)
    return peers | {"Cycles": entrants.cycles, "Mitsuba": entrants.mitsuba}


def cause(refusal: Refused) -> str:
    return str(refusal).splitlines()[-1].strip()


def finalists(
    reference: Reference, runners: dict[str, Runner], also: str
) -> dict[str, Result]:
    """One seed of each integrator picks the best, which then renders all seeds, as the one named `also` does."""
    trials = {name: runner.result(1) for name, runner in runners.items()}
    costs = {
        name: reference.error(trial, FIREFLIES) * trial.seconds
        for name, trial in trials.items()
    }
    print(
        "    " + "; ".join(f"{name} {figure(cost)}" for name, cost in costs.items()),
        flush=True,
    )
    best = min(costs, key=costs.__getitem__)
    loading = next(
        iter(trials.values())
    ).loading  # later ones may find the scene loaded
    return {
        name: replace(runners[name].result(), loading=loading)
        for name in runners
        if name in (best, also)
    }


def race(bench: Bench, name: str, kind: str, track: Track) -> Race:
    runner = Runner(track.sheaf, bench.seconds, 100 * bench.seed)
    result, reference = runner.result(), track.reference(runner)
    ours = Finish("sheaf", "auto", result, *2 * [reference.cost(result, 0)])
    walk = Runner(
        partial(track.sheaf, plan="path"), bench.seconds, runner.seed
    ).result()
    plain = Finish("sheaf", "path", walk, *2 * [reference.cost(walk, 0)])
    theirs, absent = [], {}
    for peer, enter in peers_of(bench).items():
        print(f"  {peer}", flush=True)
        also = OVER_PBRT[kind][0] if peer == PBRT and kind in OVER_PBRT else ""
        try:
            with enter(track) as integrators:
                runners = {}
                for integrator, render in integrators.items():
                    try:
                        runners[integrator] = Runner(render, bench.seconds, runner.seed)
                    except Refused as refusal:
                        absent[f"{peer} ({integrator})"] = (
                            f"it failed after “{cause(refusal)}”"
                        )
                results = finalists(reference, runners, also) if runners else {}
        except Refused as refusal:
            absent[peer] = cause(refusal)
            continue
        exact = bool(track.scene.tree["media"]) or not track.scene.has(
            *ALIKE.get(peer, ())
        )
        for integrator, result in results.items():
            costs = (reference.cost(result, share, exact) for share in (FIREFLIES, 0))
            theirs.append(Finish(peer, integrator, result, *costs))
    return Race(name, kind, reference, ours, plain, theirs, absent)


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
        for peer in ALIKE if done.kind in TWICE_AS_FAST else ():
            report.at_least(f"{done.name}: ratio to {peer}", ratios.get(peer), 2)


def measure(bench: Bench) -> None:
    races, peers = [], list(peers_of(bench))
    for name, kind, file in scenes(bench, bench.folder):
        print(name, flush=True)
        with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
            races.append(
                race(
                    bench,
                    name,
                    kind,
                    Track.stage(file, Path(folder), bench.pick(320 * 240, 64 * 48)),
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

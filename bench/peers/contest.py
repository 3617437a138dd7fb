"""One scene, raced by sheaf and by the best integrator of each peer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from harness import Refused
from peers.entrants import Entrant, Track
from peers.race import FIREFLIES, Reference, Result, Runner

Peers = dict[str, Callable[[Track], Entrant]]
# The materials that a peer only resembles.
ALIKE = {"Cycles": ("conductor", "openpbr"), "Mitsuba": ("openpbr",)}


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
        "    " + "; ".join(f"{name} {cost:.3g}" for name, cost in costs.items()),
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


def race(
    name: str,
    kind: str,
    track: Track,
    peers: Peers,
    also: tuple[str, str],
    seconds: float,
    seed: int,
) -> Race:
    """`also` names a peer's integrator that finishes even if it is not the best."""
    runner = Runner(track.sheaf, seconds, seed)
    result, reference = runner.result(), track.reference(runner)
    ours = Finish("sheaf", "auto", result, *2 * [reference.cost(result, 0)])
    walk = Runner(partial(track.sheaf, plan="path"), seconds, seed).result()
    plain = Finish("sheaf", "path", walk, *2 * [reference.cost(walk, 0)])
    theirs, absent = [], {}
    for peer, enter in peers.items():
        print(f"  {peer}", flush=True)
        try:
            with enter(track) as integrators:
                runners = {}
                for integrator, render in integrators.items():
                    try:
                        runners[integrator] = Runner(render, seconds, seed)
                    except Refused as refusal:
                        absent[f"{peer} ({integrator})"] = (
                            f"it failed after “{cause(refusal)}”"
                        )
                results = (
                    finalists(reference, runners, also[1] if peer == also[0] else "")
                    if runners
                    else {}
                )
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

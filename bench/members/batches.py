"""Measures of a plan from independent batches of plain passes, with jackknife errors."""

import json
import math
import os
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np
from harness import PLAIN, Array, Run, render, rig_file
from numpy.typing import NDArray

BATCHES = 8
Mask = NDArray[np.bool_]

# A statistic of all batches, then of all but the first, all but the second, and so on.
# Arithmetic on figures therefore carries their errors along.
Figure = Array


def jackknife(statistic: Callable[[Array], float], batches: Array) -> Figure:
    subsets = [batches, *(np.delete(batches, k, 0) for k in range(BATCHES))]
    return np.array([statistic(subset) for subset in subsets])


def show(figure: Figure, unit: str = "", sign: str = "") -> str:
    """The value and its standard error, to two digits of that error."""
    if not np.isfinite(figure).all():
        return "unresolved"
    error = math.sqrt(BATCHES - 1) * float(figure[1:].std())
    places = 1 - math.floor(math.log10(error)) if error else 1
    value, error = round(float(figure[0]), places), round(error, places)
    decimals = max(places, 0)
    return f"{value:{sign},.{decimals}f} ± {error:,.{decimals}f}{unit}"


@dataclass(frozen=True)
class Batches:
    images: Array  # luminance: batches, rows, columns
    seconds: Array  # of CPU time for one pass, by each batch
    passes: int  # in a batch

    @property
    def mean(self) -> Array:
        return np.asarray(self.images.mean(0))

    def of_image(self, statistic: Callable[[Array], float]) -> Figure:
        return jackknife(lambda images: statistic(images.mean(0)), self.images)

    def energy(self) -> Figure:
        return self.of_image(lambda image: image.mean())

    def worst_pixel(self) -> Figure:
        return self.of_image(lambda image: image.max() / image.mean())

    def time(self) -> Figure:
        return jackknife(lambda seconds: seconds.mean(), self.seconds)

    def median_variance(self, lit: Mask) -> Figure:
        """Of one pass, relative to each pixel's square, over the pixels that are `lit`.

        It is infinite if no sample reached half of them."""

        def statistic(values: Array) -> float:
            square = values.mean(0) ** 2
            relative = np.full_like(square, np.inf)
            np.divide(values.var(0, ddof=1), square, out=relative, where=square > 0)
            return float(np.median(relative))

        return self.passes * jackknife(statistic, self.images[:, lit])

    def mean_variance(self, lit: Mask, exact: Array) -> Figure:
        """The same as a mean, which sees tails, and relative to the exact pixels."""
        return self.passes * jackknife(
            lambda values: values.var(0, ddof=1).mean(),
            self.images[:, lit] / exact[lit],
        )


@dataclass(frozen=True)
class View:
    """Some light paths in a part of a rig's frame."""

    rig: str
    paths: str
    crop: tuple[int, int, int, int] | None = None  # left, top, right, bottom

    def options(self, zoom: float) -> list[str]:
        film = json.loads(rig_file(self.rig).read_text())["film"]
        width, height = film["width"], film["height"]
        left, top, right, bottom = self.crop or (0, 0, width, height)
        edges = (
            2 * left - width,
            2 * right - width,
            height - 2 * bottom,
            height - 2 * top,
        )
        window = [edge / min(width, height) for edge in edges]
        size = f"{round((right - left) * zoom)}x{round((bottom - top) * zoom)}"
        framing = ["--set", f"camera.window={window}", "--resolution", size]
        return ["--paths", self.paths, *framing]


def run_batches(rig: str, plan: str, passes: int, *options: str) -> Iterator[Run]:
    """Each batch is a process on one thread. No two plans share a seed."""

    def run(batch: int) -> Run:
        seed = zlib.crc32(f"{rig} {plan} {batch}".encode())
        fixed = ("--seed", str(seed), "--threads", "1", *PLAIN)
        return render(rig, plan, passes, *fixed, *options)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(run, range(BATCHES))


@cache
def measure(view: View, plan: str, passes: int, *more: str, zoom: float = 1) -> Batches:
    options = [*view.options(zoom), *more]
    runs = list(run_batches(view.rig, plan, passes, *options))
    starts = list(run_batches(view.rig, plan, 1, *options))
    seconds = [(a.cpu - b.cpu) / (passes - 1) for a, b in zip(runs, starts)]
    return Batches(np.array([r.luminance for r in runs]), np.array(seconds), passes)


@cache
def measure_unstratified(
    view: View, plan: str, passes: int, zoom: float = 1
) -> Batches:
    """A pixel's passes are stratified, but its neighbours are independent of it. So this
    renders one pass of a finer image, and averages squares of as many pixels as `passes`."""
    side = math.isqrt(passes)
    images = [
        run.luminance.reshape(-1, side, run.colours.shape[1] // side, side).mean((1, 3))
        for run in run_batches(view.rig, plan, 1, *view.options(zoom * side))
    ]
    seconds = measure(view, plan, passes, zoom=zoom).seconds
    return Batches(np.array(images), seconds, side * side)

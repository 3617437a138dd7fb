"""How every renderer is timed and judged: the same steps, in processor seconds."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from harness import LUMINANCE, Array

Render = Callable[
    [int, int], tuple[Array, float]
]  # samples and seed, to image and time
SEEDS = 4
FIREFLIES = 0.001  # the share of its worst pixels that a peer is forgiven


@dataclass(frozen=True)
class Result:
    images: Array  # one for each seed
    samples: int
    seconds: float  # of one image, without loading
    loading: float

    @property
    def luminances(self) -> Array:
        return np.asarray(self.images @ LUMINANCE)


class Runner:
    """Finds the power of two of samples that takes about so long. What a render takes beyond its samples is loading."""

    def __init__(self, render: Render, seconds: float, seed: int) -> None:
        self.render, self.seed = cache(render), seed
        self.cold = render(1, seed)[1]
        self.single = self.render(1, seed)[1]
        samples = 2
        while (more := self.render(samples, seed)[1] - self.single) < max(
            seconds, self.single
        ) / 5:
            samples *= 4
        self.samples: int = 2 ** max(
            1, round(math.log2(seconds * (samples - 1) / more))
        )
        self.each = more / (samples - 1)

    def result(self, seeds: int = SEEDS) -> Result:
        images, times = zip(
            *(self.render(self.samples, self.seed + k) for k in range(seeds))
        )
        slope = (float(np.mean(times)) - self.single) / (self.samples - 1)
        each = slope if slope > 0 else self.each  # on a busy machine
        return Result(
            np.array(images),
            self.samples,
            each * self.samples,
            max(0, self.cold - each),
        )


def trimmed_mean(values: Array, forgiven: float) -> float:
    return float(values[values <= np.quantile(values, 1 - forgiven)].mean())


class Reference:
    """Two long renders that share no random numbers with each other, or with what they judge."""

    def __init__(self, first: Array, second: Array) -> None:
        self.colours = (first + second) / 2
        self.halves = first @ LUMINANCE, second @ LUMINANCE
        self.mean = self.colours @ LUMINANCE
        windows = np.lib.stride_tricks.sliding_window_view(
            np.pad(self.mean, 1, "edge"), (3, 3)
        )
        self.scale = windows.mean((2, 3)) ** 2 + 0.01 * self.mean.mean() ** 2

    def error(self, result: Result, forgiven: float) -> float:
        """Relative MSE, noise and bias alike. In the product of the two gaps, the halves' own noise cancels."""
        first, second = (result.luminances - half for half in self.halves)
        return trimmed_mean((first * second).mean(0) / self.scale, forgiven)

    def noise(self, result: Result, forgiven: float) -> float:
        return trimmed_mean(result.luminances.var(0, ddof=1) / self.scale, forgiven)

    def own_noise(self) -> float:
        """Of one half."""
        return float((np.var(self.halves, 0, ddof=1) / self.scale).mean())

    def cost(self, result: Result, forgiven: float, with_bias: bool = True) -> float:
        error = self.error(result, forgiven) if with_bias else 0
        return max(error, self.noise(result, forgiven)) * result.seconds

    def energy(self, result: Result) -> tuple[float, float]:
        """Over the reference's, and its standard error. The brightest pixels are left out: few samples hit a tiny lamp."""
        kept = self.mean <= np.quantile(self.mean, 1 - FIREFLIES)
        ratios = result.luminances[:, kept].mean(1) / self.mean[kept].mean()
        return float(ratios.mean()), float(ratios.std(ddof=1) / math.sqrt(len(ratios)))

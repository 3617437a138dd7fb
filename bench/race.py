"""How every renderer is timed: the same steps, in processor seconds."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Array

SEEDS = 101, 102, 103, 104
Render = Callable[
    [int, int], tuple[Array, float]
]  # samples and seed, to image and time


@dataclass(frozen=True)
class Result:
    images: Array  # one for each seed
    samples: int
    seconds: float  # of one image
    loading: float

    def save(self, file: Path) -> None:
        np.savez(file, **vars(self))

    @staticmethod
    def load(file: Path) -> "Result":
        with np.load(file) as data:
            times = float(data["seconds"]), float(data["loading"])
            return Result(data["images"], int(data["samples"]), *times)


def race(render: Render, seconds: float, loading: float = 0, base: int = 2) -> Result:
    """Renders each seed for about so long, with a number of samples that is a power of `base`.

    What a render takes beyond its samples is found from short ones, and counts as loading.
    """
    cold = render(1, 0)[1]
    single = float(np.mean([render(1, seed)[1] for seed in SEEDS[:2]]))
    samples = 4
    while (more := render(samples, 0)[1] - single) < seconds / 5:
        samples *= 4
    samples = base ** max(1, round(math.log(seconds * (samples - 1) / more, base)))
    images, times = zip(*(render(samples, seed) for seed in SEEDS))
    each = (float(np.mean(times)) - single) / (samples - 1)
    return Result(
        np.array(images), samples, each * samples, max(0, loading + cold - each)
    )

"""Races the ball caustic in uneven fog against even fog, and against pbrt-v4. docs/media.md gives the method."""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import ROOT, Array, machine, publish, read_pfm, table
from peers import cost, race_sheaf, scale_of
from race import SEEDS, Result

BALL = (ROOT / "bench/ball.pbrt").read_text()
PBRT_SAMPLES = 8


def in_grid(density: Array, reach: float) -> str:
    """The grid passes the room's walls by `reach`."""
    low, high = np.array([-7, -1, -10]) - reach, np.array([7, 8, 10]) + reach
    lists = {"point3 p0": low, "point3 p1": high, "float density": density.ravel()}
    words = ['"uniformgrid"', *(f'"integer n{axis}" {len(density)}' for axis in "xyz")]
    for name, values in lists.items():
        words.append(f'"{name}" [{" ".join(f"{value:.4g}" for value in values)}]')
    return BALL.replace('"homogeneous"', " ".join(words))


def smoke(side: int, generator: np.random.Generator) -> Array:
    """Filtered noise, which leaves a fifth of the room clear."""
    waves = np.meshgrid(*[np.fft.fftfreq(side) * side] * 3)
    spectrum = np.fft.fftn(generator.normal(size=(side,) * 3))
    noise = np.fft.ifftn(spectrum / (np.linalg.norm(waves, axis=0) + 2) ** 2.5).real
    return np.asarray(np.maximum(1 + 1.2 * (noise - noise.mean()) / noise.std(), 0))


def race_pbrt(binary: str, scene: Path, integrator: str) -> Result:
    copy, image = scene.with_stem(integrator), scene.with_suffix(".pfm")
    copy.write_text(scene.read_text().replace('"bdpt"', f'"{integrator}"'))
    command = [binary, str(copy), "--quiet", "--nthreads", "1", "--outfile", str(image)]
    images = []
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for seed in SEEDS:
        options = ["--seed", str(seed), "--spp", str(PBRT_SAMPLES)]
        subprocess.run([*command, *options], check=True)
        images.append(read_pfm(image))
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start
    return Result(np.array(images), PBRT_SAMPLES, seconds / len(SEEDS), 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pbrt", help="the path of a pbrt-v4 binary")
    binary = parser.parse_args().pbrt
    hardware = machine()
    generator = np.random.default_rng(1)
    scenes = {
        "homogeneous": BALL,
        "16³ voxels within 1 %": in_grid(generator.uniform(0.99, 1.01, (16,) * 3), 1),
        "48³ voxels of smoke": in_grid(smoke(48, generator), 0),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.pbrt")
        for name, text in scenes.items():
            file.write_text(text)
            ours = race_sheaf(file, 2)
            scale = scale_of([ours])
            price = cost(ours, scale)
            rows.append(
                [name, "sheaf", f"{ours.images.mean():.4f}", f"{price:.3g}", ""]
            )
        for integrator in "bdpt", "volpath":
            theirs = race_pbrt(binary, file, integrator)
            dearer = cost(theirs, scale, 0.001)
            figures = (
                f"{theirs.images.mean():.4f}",
                f"{dearer:.3g}",
                f"{dearer / price:.0f}",
            )
            rows.append([name, f"pbrt-v4 `{integrator}`", *figures])
    heads = "Fog", "Renderer", "Mean", "Cost", "Over sheaf's"
    publish("media.md", "race", f"{table(heads, rows)}\n\n{hardware}")


if __name__ == "__main__":
    main()

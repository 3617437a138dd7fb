"""Repeats the original study's comparisons, and rewrites the tables of docs/comparisons.md.

Usage: comparisons.py [SECTION]...
"""

import json
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from members.batches import Batches, Figure, View, measure, measure_unstratified, show
from harness import Array, machine, publish, table

DIRECT, THROUGH_BALL = "L V E", "L T T V E"
LAMPS = {"0.2": "2°", "0.5": "6°", "1.25": "14°", "3.2": "35°", "8.0": "77°"}
SAMPLINGS: dict[str, Callable[..., Batches]] = {
    "stratified": measure,
    "independent": measure_unstratified,
}
WAIST_ROWS = 17


def kernel(radius: str) -> list[str]:
    return ["--radius", radius] if radius else []


def airlight() -> str:
    rivals = ["plane-trio", "six-way", "nee-free-flight", "nee-equiangular"]
    study = {"0.2": "43", "8.0": "1.3"}
    rows = []
    for sampling, sample in SAMPLINGS.items():
        for edge, angle in LAMPS.items():
            view = View(f"lamp-{edge}", DIRECT)
            trio, *others = (
                sample(view, plan, 64, zoom=1) for plan in ["direction-trio", *rivals]
            )
            lit = others[-1].mean > 0
            variance = trio.median_variance(lit)
            cost = variance * trio.time()
            ratios = [show(b.median_variance(lit) * b.time() / cost) for b in others]
            lamp = f"{edge} ({angle})"
            rows.append([sampling, lamp, show(variance), study.get(edge, ""), *ratios])
    heads = ["Samples", "Lamp", "The trio's variance", "Study: planes"]
    return table([*heads, *(f"`{plan}`" for plan in rivals)], rows)


def hourglasses() -> str:
    study = {"0.2": "236", "8.0": "1.9"}
    rows = []
    for edge, angle in LAMPS.items():
        view = View(f"lamp-{edge}", THROUGH_BALL, (92, 102, 126, 140))
        exact = measure(view, "ball-caustic", 256, zoom=0.5).mean
        lit = exact > exact.mean()
        row = [f"{edge} ({angle})", study.get(edge, "")]
        for sample in SAMPLINGS.values():
            light, vertex = (
                batches.median_variance(lit) * batches.time()
                for plan in ("hourglass", "vertex-hourglass")
                for batches in [sample(view, plan, 80 * 80, zoom=0.5)]
            )
            row.append(show(vertex / light))
        rows.append(row)
    return table(["Lamp", "Study", "Stratified", "Independent"], rows)


def worst_pixels() -> str:
    study = {
        "ring": ("545", "3.8"),
        "arc": ("42", "9.7"),
        "tracer-beam": ("5.9", "1"),
        "curve-trio": ("5.0", "2.51"),
        "nee-equiangular": ("", ""),
    }
    view = View("lamp-1.25", DIRECT)
    exact = measure(view, "path", 400).mean
    beam = measure(view, "tracer-beam", 400, *kernel("0.15"))
    beam_cost = beam.median_variance(exact > 0) * beam.time()
    rows = []
    for plan, (worst, cost) in study.items():
        batches = measure(view, plan, 400, *kernel("0.15"))
        excess = batches.of_image(lambda image: (image / exact).max())
        relative = batches.median_variance(exact > 0) * batches.time() / beam_cost
        rows.append(
            [
                f"`{plan}`",
                show(batches.worst_pixel()),
                worst,
                show(excess),
                show(batches.energy() / exact.mean()),
                "1" if batches is beam else show(relative),
                cost,
            ]
        )
    heads = ["Plan", "Worst pixel over the mean", "Study", "Over its true value"]
    return table([*heads, "Energy", "Cost over the beam's", "Study"], rows)


def width_at_half_maximum(row: Array) -> float:
    half = row.max() / 2
    first, last = np.flatnonzero(row > half)[[0, -1]]
    before = (row[first] - half) / (row[first] - row[first - 1])
    after = (row[last] - half) / (row[last] - row[last + 1])
    return float(last - first + before + after)


def waist_widths(paths: str, *changes: str) -> Callable[[str, str], str]:
    """Finds the band of rows where the exact caustic is brightest."""
    column = View("gate", paths, (177, 0, 186, 505))
    axis = measure(column, "ball-caustic", 64, *changes).mean
    top = int(axis.max(1).argmax()) - WAIST_ROWS // 2
    band = View("gate", paths, (121, top, 242, top + WAIST_ROWS))

    def median_width(rows: Array) -> float:
        return float(np.median([width_at_half_maximum(row) for row in rows]))

    return lambda plan, radius: show(
        measure(band, plan, 750, *changes, *kernel(radius)).of_image(median_width)
    )


def waist() -> str:
    lamp = {
        "type": "quad",
        "corner": [-0.25, 16, -0.25],
        "u": [0.5, 0, 0],
        "v": [0, 0, 0.5],
    }
    with_lamp = "shapes.1=" + json.dumps({**lamp, "light": {"type": "area"}})
    widths = waist_widths("F T T V E"), waist_widths("A T T V E", "--set", with_lamp)
    cases = [
        ("ball-caustic", "", ""),
        ("hourglass-pair", "0.05", "7.5"),
        ("hourglass-pair", "0.15", "7.7"),
        ("8*hourglass+tracer-beam", "0.15", ""),
        ("tracer-beam", "0.15", "16.1"),
        ("tracer-beam", "0.70", "70"),
    ]
    rows = [
        [f"`{plan}`", radius, *(width(plan, radius) for width in widths), study]
        for plan, radius, study in cases
    ]
    return table(["Plan", "Radius", "Under the spot", "Under a lamp", "Study"], rows)


def pair_energy() -> str:
    view = View("lamp-1.25", THROUGH_BALL)
    exact = measure(view, "ball-caustic", 100).energy()

    def excess(plan: str, radius: str) -> str:
        energy = measure(view, plan, 100, *kernel(radius)).energy()
        return show(100 * (energy / exact - 1), " %", "+")

    study = {"0.0375": "", "0.15": "+0.9 %", "0.30": "+1.9 %"}
    rows = [
        [
            radius,
            excess("hourglass-pair", radius),
            figure,
            excess("tracer-beam", radius),
        ]
        for radius, figure in study.items()
    ]
    return table(["Radius", "`hourglass-pair`", "Study", "`tracer-beam`"], rows)


def gather() -> str:
    rows = []
    for view in View("lamp-1.25", THROUGH_BALL), View("gate", "F T T V E"):
        traced, rasterised = (
            measure(view, "raster-gather", 8, "--set", f"parameters.raster-gather.{on}")
            for on in ("rasterise=false", "rasterise=true")
        )
        same = np.array_equal(traced.images, rasterised.images)
        times = [show(1000 * batches.time()) for batches in (traced, rasterised)]
        gain = show(traced.time() / rasterised.time())
        rows.append([view.rig, *times, gain, "16.7", "yes" if same else "**no**"])
    heads = ["Rig", "Traced, ms", "Rasterised, ms", "Speed-up", "Study", "Same pixels"]
    return table(heads, rows)


def open_case(rig: str, *others: str) -> str:
    view = View(rig, DIRECT)
    path = measure(view, "path", 400)
    lit = path.mean > path.mean.mean()

    def figures(batches: Batches) -> list[Figure]:
        variances = batches.median_variance(lit), batches.mean_variance(lit, path.mean)
        return [batches.energy(), *(v * batches.time() for v in variances)]

    exact = ["nee-equiangular", "nee-free-flight", "direction-trio", *others]
    cases = [(plan, "") for plan in exact]
    cases += [("curve-trio", "0.15"), ("tracer-beam", "0.15"), ("tracer-beam", "0.05")]
    rows = []
    for plan, radius in cases:
        ratios = np.divide(
            figures(measure(view, plan, 200, *kernel(radius))), figures(path)
        )
        rows.append([f"`{plan}`", radius, *map(show, ratios)])
    return table(
        ["Plan", "Radius", "Energy", "Cost by the median", "Cost by the mean"], rows
    )


SECTIONS: dict[str, Callable[[], str]] = {
    "machine": machine,
    "airlight": airlight,
    "hourglasses": hourglasses,
    "worst-pixels": worst_pixels,
    "waist": waist,
    "pair": pair_energy,
    "gather": gather,
    "sharp-emitter": partial(open_case, "sharp-emitter", "cone"),
    "occluded-lamp": partial(open_case, "occluded-lamp", "plane-trio", "six-way"),
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        publish("comparisons.md", section, SECTIONS[section]())

"""Within Blender: divides sheaf by Cycles. Takes -- ZIP RESULT [PART OF A NAME]..., and writes JSON."""

import json
import statistics
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import stage  # noqa: E402
from cases import CASES  # noqa: E402

SEEDS, SAMPLES = 4, 96
QUARTERS = [(x, x + 0.5, y, y + 0.5) for x in (0, 0.5) for y in (0, 0.5)]
DARK = 0.1  # a quarter counts as at least this share of the mean


def measures(picture):
    return [picture.mean(k) for k in range(3)] + [picture.mean(box=q) for q in QUARTERS]


def compare():
    """The relative difference of the worst colour and of the worst quarter, each with its standard error."""
    runs = [
        list(
            zip(
                *(
                    measures(stage.render(engine, SAMPLES, seed))
                    for seed in range(SEEDS)
                )
            )
        )
        for engine in ("SHEAF", "CYCLES")
    ]
    least = DARK * statistics.mean(sum(runs[1][:3], ()))
    gaps = []
    for ours, theirs in zip(*runs):
        unit = max(statistics.mean(theirs), least)
        spread = (statistics.variance(ours) + statistics.variance(theirs)) / SEEDS
        gaps.append(
            (
                (statistics.mean(ours) - statistics.mean(theirs)) / unit,
                spread**0.5 / unit,
            )
        )
    return [max(part, key=lambda gap: abs(gap[0])) for part in (gaps[:3], gaps[3:])]


def main(archive, result, *chosen):
    stage.install(archive)
    rows = {}
    for name, build in CASES.items():
        if not chosen or any(part in name for part in chosen):
            build()
            rows[name] = compare()
            shown = "  ".join(f"{gap:+7.2%} ± {error:.2%}" for gap, error in rows[name])
            print(f"{name:42} {shown} {stage.report()}", file=sys.stderr, flush=True)
    Path(result).write_text(json.dumps({"version": bpy.app.version[:2], "rows": rows}))


main(*sys.argv[sys.argv.index("--") + 1 :])

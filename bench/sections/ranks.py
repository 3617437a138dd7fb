"""Two MPI ranks beside one."""

from unittest.mock import patch

import cluster
from sections.bench import Bench


def measure(bench: Bench) -> None:
    """cluster.py makes the tables. Here they go to the report, and their gains to the target."""
    cases = bench.pick(cluster.CASES, [("ball.json", "64x48", 16)])
    with patch.multiple(cluster, publish=bench.report.block, CASES=cases):
        cluster.main()
    _, _, measured = bench.report.blocks[0]
    heads, _, *rows = (
        line.strip("| ").split(" | ")
        for line in measured.splitlines()
        if line.startswith("|")
    )
    for row in rows:
        bench.report.at_least(
            f"Two ranks over one: {row[0]}, {row[1]}",
            float(row[heads.index("Gain")]),
            1.8,
        )

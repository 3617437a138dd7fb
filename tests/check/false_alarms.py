#!/usr/bin/env python3
"""Measures how often `sheaf check` fails correct plugins.

    tests/check/false_alarms.py SEEDS build/sheaf check --all [OPTION]...

A rate of 1e-5 cannot be counted directly, so it also shows how often the p-values of first looks fall below
larger levels. They are sound if that share is at most the level.
"""

import json
import subprocess
import sys


def main() -> int:
    if len(sys.argv) < 4 or not sys.argv[1].isdigit():
        sys.exit(__doc__)
    seeds, command = int(sys.argv[1]), sys.argv[2:]
    alarms, p_values, level = 0, [], 0.0
    for seed in range(1, seeds + 1):
        run = subprocess.run(
            [*command, "--json", "--seed", str(seed)],
            stdout=subprocess.PIPE,
            check=False,
        )
        if run.returncode not in (0, 1):
            return run.returncode
        report = json.loads(run.stdout)
        alarms += run.returncode
        level = report["significance"]
        for test in report["tests"]:
            if test["p"] is not None:
                p_values.append(test["p"])
            if test["outcome"] in ("fail", "crash", "warning"):
                print(
                    f"{test['outcome']}: {test['cause']}\n    {test['replay']}",
                    flush=True,
                )
    print(f"{alarms} of {seeds} runs raised an alarm")
    for bound in (0.3, 0.1, 0.03, 0.01, 0.001):
        print(f"p < {bound}: {sum(p < bound for p in p_values)} of {len(p_values)}")
    tests = len(p_values) / max(seeds, 1)
    print(
        f"{tests:.0f} statistical tests a run, at {level:g} each: at most {1 - (1 - level) ** tests:.3%} of runs"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())

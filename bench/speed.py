"""Times sheaf and holds it to its targets. docs/performance.md gives the methods."""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

from harness import ROOT, Refused, machine, rewrite, table
from sections import (
    cancel,
    commands,
    features,
    frames,
    growth,
    lights,
    loading,
    members,
    outputs,
    peers,
    ranks,
    residual,
    smoke,
    threads,
    vectors,
)
from sections.bench import Bench
from sections.report import PAGE, Report, published_targets, target_table

MODULES = [
    peers,
    smoke,
    residual,
    features,
    loading,
    outputs,
    commands,
    threads,
    ranks,
    vectors,
    growth,
    lights,
    members,
    frames,
    cancel,
]
SECTIONS = {module.__name__.removeprefix("sections."): module for module in MODULES}


def existing(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"no file {text}")
    return Path(text).absolute()


def parse() -> argparse.Namespace:
    listing = "\n".join(
        f"  {name:9} {module.__doc__}" for name, module in SECTIONS.items()
    )
    parser = argparse.ArgumentParser(
        "./run bench",
        description=__doc__,
        epilog=f"sections:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="all by default")
    add("--pbrt", type=existing, metavar="PATH", help="pbrt-v4's program")
    add("--tungsten", type=existing, metavar="PATH", help="Tungsten's program")
    add(
        "--scenes",
        type=existing,
        nargs="+",
        default=[],
        metavar="FILE",
        help="race on these too",
    )
    add(
        "--sky",
        type=existing,
        metavar="FILE",
        help="a lat-long image to light the garden",
    )
    add("--seed", type=int, default=1, help="of the inputs and the renders (default 1)")
    add("--seconds", type=float, help="of one render in a race (default 1.5)")
    add(
        "--only",
        nargs="+",
        default=[],
        metavar="CASE",
        help="only these scenes, plugins or formats; * is any text",
    )
    add(
        "--quick",
        action="store_true",
        help="a few tiny cases of each section, to try the harness",
    )
    add(
        "--kept",
        action="store_true",
        help="measure nothing, and take the results in build/bench",
    )
    add("--publish", action="store_true", help="write the results into the docs")
    options = parser.parse_intermixed_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}; there are {', '.join(SECTIONS)}")
    if options.publish and (options.quick or options.only):
        parser.error("a run with --quick or --only is not fit to publish")
    if not 0 <= options.seed < 10**7 or (options.seconds or 1) < 0:
        parser.error("--seed is from 0 to 9,999,999, and --seconds is positive")
    return options


def measure(name: str, options: argparse.Namespace, kept: Path) -> None:
    report, start = Report(f"{machine()} Seed {options.seed}."), time.perf_counter()
    given = {
        key: vars(options)[key]
        for key in ("seed", "quick", "only", "scenes", "sky", "pbrt", "tungsten")
    }
    seconds = options.seconds or (0.1 if options.quick else 1.5)
    with tempfile.TemporaryDirectory(dir=kept) as folder:
        SECTIONS[name].measure(
            Bench(report, Path(folder), kept, seconds=seconds, **given)
        )
    report.seconds = time.perf_counter() - start
    report.save(kept / f"{name}.json")


def main() -> None:
    options, failed = parse(), []
    kept = ROOT / "build/bench" / ("trial" if options.quick or options.only else "")
    kept.mkdir(parents=True, exist_ok=True)
    chosen = options.sections or list(SECTIONS)
    for name in [] if options.kept else chosen:
        print(f"## {name}\n", flush=True)
        (kept / f"{name}.json").unlink(missing_ok=True)
        try:
            measure(name, options, kept)
        except (Exception, Refused):  # so that a long run loses only this section
            traceback.print_exc()
            failed.append(name)
    reports = {
        name: Report.load(file)
        for name in SECTIONS
        if (file := kept / f"{name}.json").exists()
    }
    for name in chosen if options.kept else []:
        for _, _, text in reports[name].blocks if name in reports else []:
            print(f"{text}\n")
    rows = (
        [name, f"{reports[name].seconds:.0f}" if name in reports else "not run"]
        for name in SECTIONS
    )
    targets = [
        [name, *target.row()]
        for name, report in reports.items()
        for target in report.targets
    ]
    print(
        f"## All that is kept in {kept}\n\n{table(['Section', 'Seconds'], rows)}\n\n{target_table(targets)}"
    )
    if options.quick:
        print("\nThe sizes of a quick run are tiny, so its verdicts mean nothing.")
    if failed:
        sys.exit(
            f"These sections failed, so nothing was published: {', '.join(failed)}"
        )
    if options.publish:
        for report in reports.values():
            report.publish()
        others = [row for row in published_targets() if row[0] not in reports]
        rewrite(PAGE, "targets", target_table(targets + others))


if __name__ == "__main__":
    main()

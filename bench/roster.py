"""Writes docs/roster.md and its pictures from the plugins' declarations.

Usage: roster.py [--check]    which only tests that the page is up to date
"""

import difflib
import itertools
import shutil
import sys

from members.declarations import Entry, read_roster
from harness import DOCS, table
from members.pictures import primitives_of, take_picture

PAGE, PICTURES = DOCS / "roster.md", DOCS / "roster"

INTRODUCTION = """\
<!-- Written by ./run roster. Change the plugins' declarations or bench/roster.py, not this page. -->
# The roster

A member draws some coordinates of a photon and sweeps the rest into a surface or a curve. Where a camera ray crosses
that, the fog is lit. Members [mix](strategies.md#plans) by name, and a preset is a name for such a mixture:

```sh
sheaf render scenes/rigs/lamp-1.25.json --strategy six-way,auto
sheaf render scenes/rigs/lamp-1.25.json --strategy '2*cone+nee-equiangular,auto'
```

A member is **singular** where its density vanishes, which as a rule is where the camera ray grazes it. Alone it makes
fireflies there. A mixture is bounded wherever its members' singular places differ. **Claims** are
[classes of paths](strategies.md#classes-of-paths). [Comparisons](comparisons.md) has the noise of the main members,
and [Performance](performance.md#members) the time of each.

The pictures show [frozen batches](strategies.md#frozen-batches) on the [rigs](scenes.md#rigs): a few primitives, the
same for every pixel, in single scatter. They are in false colour on a logarithmic scale, so a singular place shows as
a bright edge. The pictures of surfaces are ordinary renders, with `path` and `auto` for the other light."""


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def nature(entry: Entry) -> str:
    declared = entry.declared
    traits = [
        declared["bias"],
        declared["kernel"] and "with a kernel",
        declared["infinite_variance"] and "of infinite variance alone",
        declared["automatic"] and "and used by `auto`",
    ]
    return sentence(", ".join(filter(None, traits)))


def row(entry: Entry) -> list[str]:
    declared = entry.declared
    in_fog = declared["shape"] != "walker"
    facts = {
        "Singular where the camera ray" if in_fog else "Singular": declared["singular"],
        "Use": declared["use"],
        "Needs": ", ".join(declared["needs"]),
        "Claims": ", ".join(f"`{claim}`" for claim in entry.claims),
        "Parameters": ", ".join(f"`{p['name']}`" for p in declared["parameters"]),
    }
    lines = [
        f"**`{entry.name}`**: {declared['help']}.",
        declared["preset"] and f"Stands for `{declared['preset']}`.",
        declared["sweeps"] and sentence(declared["sweeps"]),
        nature(entry),
        *(f"*{label}:* {words}." for label, words in facts.items() if words),
    ]
    frozen = primitives_of(entry)
    caption = f"<br>`--frozen {frozen}`" if frozen else ""
    picture = f"![{entry.name}](roster/{entry.name}.png){caption}"
    return [picture, "<br>".join(filter(None, lines))]


def page(entries: list[Entry]) -> str:
    parts = [INTRODUCTION]
    for family, group in itertools.groupby(entries, lambda entry: entry.family):
        heads = [f"On `{family.rig}.json`", "Strategy"]
        parts += [f"## {family.title}", table(heads, map(row, group))]
    return "\n\n".join(parts) + "\n"


def check(entries: list[Entry]) -> None:
    found = PAGE.read_text("utf-8").splitlines() + sorted(
        f.name for f in PICTURES.iterdir()
    )
    wanted = page(entries).splitlines() + sorted(f"{e.name}.png" for e in entries)
    if found != wanted:
        print(*difflib.unified_diff(found, wanted, n=0, lineterm=""), sep="\n")
        sys.exit("docs/roster.md differs from the declarations: use ./run roster")


def write(entries: list[Entry]) -> None:
    shutil.rmtree(PICTURES, ignore_errors=True)
    PICTURES.mkdir()
    for entry in entries:
        take_picture(entry).save(PICTURES / f"{entry.name}.png", optimize=True)
    PAGE.write_text(page(entries), "utf-8")
    print(f"Wrote docs/roster.md and {len(entries)} pictures")


if __name__ == "__main__":
    (check if sys.argv[1:] == ["--check"] else write)(read_roster())

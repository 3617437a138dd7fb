"""The roster as `sheaf list --json` declares it, and the rig that suits each entry."""

from dataclasses import dataclass
from typing import Any

from harness import plugins


@dataclass(frozen=True)
class Family:
    title: str
    rig: str


DIRECTIONS = Family("Direct light, from any light", "lamp-1.25")
PLANES = Family("Direct light, from a lamp", "lamp-1.25")
VOLUMES = Family("Direct light, from a glowing box", "volume-light")
KERNELS = Family("Curves and points, with a kernel", "lamp-1.25")
BALL = Family("A ball's caustic, drawn from the light", "lamp-0.2")
VERTICES = Family("A ball's caustic, drawn from the glass", "lamp-8.0")
CHAIN = Family("A row of balls", "chain")
MIRROR = Family("A ball among mirrors", "mirror")
GLOSSY = Family("Light off a rough surface", "glossy-floor")
SURFACES = Family("Caustics on surfaces", "floor-caustic")
FAMILIES = [
    DIRECTIONS,
    PLANES,
    VOLUMES,
    KERNELS,
    BALL,
    VERTICES,
    CHAIN,
    MIRROR,
    GLOSSY,
    SURFACES,
]


@dataclass(frozen=True)
class Entry:
    name: str
    declared: dict[str, Any]
    members: list[str]  # that a preset comes down to, or else the entry itself
    claims: list[str]  # a preset that declares none has its members'

    @property
    def single_scatter(self) -> str:
        """Its first open-ended claim, cut down to what the eye sees directly."""
        claim = next((c for c in self.claims if c.endswith(".* E")), self.claims[0])
        return claim.replace(".* E", "E").replace("S* E", "E")

    @property
    def family(self) -> Family:
        needs = set(self.declared["needs"])
        rules = [
            (self.declared["shape"] == "walker", SURFACES),
            ("box" in needs, VOLUMES),
            ("chain" in needs, CHAIN),
            ("mirror" in needs, MIRROR),
            ({"ball", "quads"} <= needs, VERTICES),
            ("ball" in needs, BALL),
            ("D" in self.single_scatter, GLOSSY),
            (self.declared["kernel"], KERNELS),
            ({"quads", "lamp"} & needs, PLANES),
        ]
        return next((family for holds, family in rules if holds), DIRECTIONS)


def read_roster() -> list[Entry]:
    """The installed strategies that say what they sweep, and the presets of them."""
    known = plugins("strategy")

    def members(name: str) -> list[str]:
        preset = known[name]["preset"]
        return (
            [m for part in preset.split("+") for m in members(part)]
            if preset
            else [name]
        )

    def entry(name: str) -> Entry:
        claims = known[name]["claims"] or [
            c for m in members(name) for c in known[m]["claims"]
        ]
        patterns = dict.fromkeys(claim["pattern"] for claim in claims)
        return Entry(name, known[name], members(name), list(patterns))

    def belongs(name: str) -> bool:
        return all(
            known[m]["shape"] == "member" or known[m]["sweeps"] for m in members(name)
        )

    entries = [entry(name) for name in known if belongs(name)]
    return sorted(entries, key=lambda e: (FAMILIES.index(e.family), len(e.members)))

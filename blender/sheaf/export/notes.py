"""What could not be carried over, and whose it was."""

from collections.abc import Callable
from functools import partial

MOST_NAMED = 3

Note = Callable[[str], None]


def plain(name: str) -> str:
    """A user's name, on one line and in valid UTF-8."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)


class Notes:
    def __init__(self) -> None:
        self.names: dict[tuple[str, str], dict[str, None]] = {}

    def add(self, kind: str, name: str, text: str) -> None:
        self.names.setdefault((kind, text), {})[name] = None

    def about(self, kind: str, name: str) -> Note:
        return partial(self.add, kind, name)

    def lines(self) -> list[str]:
        lines = []
        for (kind, text), names in self.names.items():
            listed = ", ".join(f'"{name}"' for name in list(names)[:MOST_NAMED])
            if len(names) > MOST_NAMED:
                listed += f" and {len(names) - MOST_NAMED} more"
            lines.append(plain(f"{kind} {listed}: {text}"))
        return lines

"""The files beside a scene. A viewport keeps them for as long as what they were made from stays the same."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..api import bpy

Made = TypeVar("Made")


@dataclass
class Entry:
    made: Any
    paths: list[Path]
    round: int  # in which it was made
    used: int


class Files:
    def __init__(self, folder: Path, within: str = "") -> None:
        self.folder, self.within = folder, within
        self.entries: dict[Hashable, Entry] = {}
        self.changed: set[int] = set()
        self.written: list[Path] = []
        self.stale: list[Path] = []
        self.count = self.round = 0

    def write(self, suffix: str, *parts: Any) -> str:
        """Returns the name that a scene knows it by. No name of the user's goes into that."""
        self.count += 1
        name = Path(self.within, f"{self.count}{suffix}")
        self.written.append(self.folder / name)
        self.written[-1].parent.mkdir(exist_ok=True)
        with self.written[-1].open("wb") as file:
            file.writelines(parts)
        return str(name)

    def once(self, key: Hashable, sources: list[Any], make: Callable[[], Made]) -> Made:
        entry = self.entries.get(key)
        if entry and entry.round < self.round:
            if any(each.original.as_pointer() in self.changed for each in sources):
                self.stale += entry.paths
                entry = None
        if not entry:
            self.written = []
            entry = self.entries[key] = Entry(make(), self.written, self.round, 0)
        entry.used = self.round
        made: Made = entry.made
        return made

    def forget(self, updates: Iterable[Any]) -> None:
        """Begins a round. Keys hold addresses, which Blender uses again once they are free."""
        for key in [key for key, old in self.entries.items() if old.used < self.round]:
            self.stale += self.entries.pop(key).paths
        self.round += 1
        self.changed = {
            update.id.original.as_pointer()
            for update in updates
            if update.is_updated_geometry or isinstance(update.id, bpy.types.Image)
        }

    def sweep(self) -> None:
        """When no render still has to read the old files."""
        while self.stale:
            self.stale.pop().unlink(missing_ok=True)

"""One render, in a child process, and the images that it sends while it runs."""

import json
import os
import re
import socket
import struct
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from .api import Json, Refusal
from .export.scene import write_scene
from .pictures import Picture, from_rgb, read_exr
from .program import Program, failure, messages

CREATE_IMAGE, UPDATE_IMAGE = 4, 6
CHANNELS = struct.pack("<I", 3) + b"R\0G\0B\0"
HEAD = struct.Struct("<IBx")  # size, kind
BAND = struct.Struct("<4I48x")  # left, top, width, height; offsets and strides
REST = 8  # showing an image holds Blender up, so it then rests this many times as long
STALL_SECONDS = 2


def read_exactly(connection: socket.socket, size: int) -> bytes:
    parts = []
    while size > 0:
        if not (part := connection.recv(size)):
            raise EOFError
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


class Display:
    """Plays the viewer tev, on a Unix socket in a private folder. Blender allows it no thread."""

    def __init__(self, path: Path) -> None:
        self.newest: tuple[bytes, int, int] | None = None
        self.height = 0
        self.connection: socket.socket | None = None
        self.listener = socket.socket(socket.AF_UNIX)
        path.unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_PATH)
        try:  # the folder's own path may be too long for a socket
            self.listener.bind(f"/proc/self/fd/{folder}/{path.name}")
        finally:
            os.close(folder)
        self.listener.listen()
        self.listener.setblocking(False)

    def receive(self, wait: float) -> bool:
        """Takes an image that begins within that time. False if no render is connected."""
        try:
            self.connection = self.connection or self.listener.accept()[0]
            self.connection.settimeout(wait)
            try:
                self.connection.recv(1, socket.MSG_PEEK)
            except (BlockingIOError, TimeoutError):
                return True
            self.connection.settimeout(STALL_SECONDS)  # the rest follows at once
            self.newest = self.read_image(self.connection)
        except (OSError, EOFError):
            self.hang_up()
        return self.connection is not None

    def read_image(self, connection: socket.socket) -> tuple[bytes, int, int]:
        bands = []
        while True:
            size, kind = HEAD.unpack(read_exactly(connection, HEAD.size))
            body = read_exactly(connection, size - HEAD.size).partition(b"\0")[2]
            if kind == CREATE_IMAGE:
                _, self.height = struct.unpack_from("<2I", body)
            elif kind == UPDATE_IMAGE:
                _, top, width, rows = BAND.unpack_from(body, len(CHANNELS))
                bands.append(body[len(CHANNELS) + BAND.size :])
                if top + rows == self.height:
                    return b"".join(bands), width, self.height

    def hang_up(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None

    def close(self) -> None:
        self.hang_up()
        self.listener.close()


class Job:
    def __init__(
        self,
        program: Program,
        scene: Json,
        folder: Path,
        threads: int,
        live: bool = True,
    ) -> None:
        self.folder, self.due = folder, 0.0
        self.progress: Json = {"passes": 0, "done": 0, "left": -1, "noise": 0}
        write_scene(scene, folder / "scene.json")
        (folder / "image.exr").unlink(missing_ok=True)
        words = ["render", "scene.json", "-o", "image.exr", "--uncompressed", "--quiet"]
        words += ["--progress", f"--threads={threads}"] + ["--display=./display"] * live
        with (folder / "out").open("wb") as out, (folder / "log").open("wb") as log:
            self.display = Display(folder / "display")
            try:
                self.process = program.start(words, cwd=folder, stdout=out, stderr=log)
            except Refusal:
                self.display.close()
                raise
        self.lines = (folder / "out").open("rb")

    def runs(self, wait: float = 0) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0 if self.display.receive(wait) else wait)
        if lines := self.lines.readlines():
            with suppress(ValueError):  # a plugin may print too
                self.progress = json.loads(lines[-1])
        return self.process.returncode is None

    def status(self) -> str:
        passes, left, noise = (self.progress[k] for k in ("passes", "left", "noise"))
        if not passes:
            return "First pass"
        text = f"Pass {passes}"
        text += f", noise {noise:.1%}" if noise else ""
        return text + (f", {left:.0f} s left" if left >= 0 else "")

    def glimpse(self) -> Picture | None:
        """The newest image, if one has come and is due."""
        began = time.monotonic()
        if not self.display.newest or began < self.due:
            return None
        picture, self.display.newest = from_rgb(*self.display.newest), None
        self.due = began + 3 * REST * (time.monotonic() - began)  # a third of the work
        return picture

    def warnings(self) -> list[str]:
        said = messages((self.folder / "log").read_bytes())
        return [line for line in said if not line.startswith("interrupted")]

    def explained(self, message: str) -> str:
        """The artist never sees the scene's file, so a line of it becomes what is defined there."""
        if not (place := re.match(r"scene\.json:(\d+): ", message)):
            return message
        lines = (self.folder / "scene.json").read_text().splitlines()
        name = re.search(
            r'"material": (".*?")|^ *(".*?"): \{"type"', lines[int(place[1]) - 1]
        )
        return (f"{name[1] or name[2]}: " if name else "") + message[place.end() :]

    def result(self) -> Picture:
        if self.process.returncode:
            raise Refusal(
                self.explained(failure(self.process.returncode, self.warnings()))
            )
        return read_exr(self.folder / "image.exr")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.display.close()
        self.lines.close()

"""The command `sheaf`. Only the preferences say what runs and what it loads; a .blend file never does."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .api import Json, Refusal

BUNDLE = Path(__file__).parent / "renderer"
LIST_SECONDS = 20


@dataclass(frozen=True)
class Program:
    path: str = ""  # empty for the bundled one
    plugins: str = ""

    def start(self, words: list[str], **streams: Any) -> subprocess.Popen[bytes]:
        path = Path(self.path).expanduser() if self.path else BUNDLE / "sheaf"
        command = [str(path.absolute()), *words]
        if self.plugins:
            command.append(f"--plugins={Path(self.plugins).expanduser().absolute()}")
        # A launcher that started several Blenders did not start their renders.
        environment = dict(os.environ, SHEAF_MPI="off")
        # Blender's launchers point this at Blender's own libraries.
        environment["LD_LIBRARY_PATH"] = "" if self.path else str(BUNDLE / "libraries")
        if setpriv := shutil.which("setpriv"):  # so that it does not outlive Blender
            command = [setpriv, "--pdeathsig=KILL", "--", *command]
        try:
            if not self.path and not os.access(path, os.X_OK):
                path.chmod(0o755)  # Blender unpacks a zip without its modes
            if not shutil.which(path.absolute()):
                raise Refusal(f"cannot run {path}: it is not an executable file")
            return subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, **streams
            )
        except OSError as error:
            raise Refusal(f"cannot run {path}: {error.strerror}") from error

    def strategies(self) -> dict[str, Json]:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with self.start(["list", "--json"], **pipes) as process:
            try:
                listing, errors = process.communicate(timeout=LIST_SECONDS)
            except subprocess.TimeoutExpired as error:
                process.kill()
                raise Refusal("a plugin hangs as it loads") from error
        try:
            plugins = json.loads(listing)
        except ValueError as error:
            raise Refusal(failure(process.returncode, messages(errors))) from error
        return {each["name"]: each for each in plugins if each["kind"] == "strategy"}


def messages(errors: bytes) -> list[str]:
    lines = errors.decode(errors="replace").splitlines()
    return [line.removeprefix("sheaf: ") for line in lines]


def failure(status: int, said: list[str]) -> str:
    if status < 0:
        return f"the renderer died of signal {-status}; a faulty plugin or a lack of memory may be the cause"
    return said[-1] if said else f"the renderer ended with the status {status}"

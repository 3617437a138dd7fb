"""A renderer that lives in a Python process of its own, and whose methods are called from ours."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from harness import ROOT, Refused

Call = Callable[..., Any]  # a method's name, then its arguments
BLENDER = [
    *"blender -b -t 1 --factory-startup --python-use-system-env -P".split(),
    str(ROOT / "bench/peers/in_blender.py"),
]
MITSUBA = [sys.executable, "-m", "peers.to_mitsuba"]


@contextmanager
def started(command: Sequence[str]) -> Iterator[Call]:
    """Arguments and results must be plain, since Blender has another numpy."""
    ours, theirs = Pipe()
    places = {
        "PYTHONPATH": f"{ROOT / 'bench'}:{ROOT / 'blender'}",
        "BENCH_PIPE": str(theirs.fileno()),
    }
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            command,
            stdout=log,
            stderr=log,
            env=os.environ | places,
            pass_fds=[theirs.fileno()],
        )
        theirs.close()

        def call(*request: object) -> Any:
            try:
                ours.send(request)
                result, refusal = ours.recv()
            except (EOFError, OSError):
                log.seek(0)
                raise RuntimeError(
                    f"{command[0]} died:\n{log.read()[-3000:]}"
                ) from None
            if refusal:
                raise Refused(refusal)
            return result

        try:
            yield call
        finally:
            ours.close()
            process.wait()


def serve(renderer: object) -> None:
    with Connection(int(os.environ["BENCH_PIPE"])) as pipe, suppress(EOFError):
        while True:
            method, *arguments = pipe.recv()
            try:
                pipe.send((getattr(renderer, method)(*arguments), None))
            except Refused as refusal:
                pipe.send((None, str(refusal)))

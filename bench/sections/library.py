"""libsheaf, through ctypes."""

import ctypes
import os
from functools import cache
from typing import Any

from harness import SHEAF, Refused

CANCELLED = 1
SILENCE = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)(lambda *_: None)


@cache
def library() -> Any:
    loaded = ctypes.CDLL(str(SHEAF.with_name("libsheaf.so")))
    loaded.sheaf_renderer_new.restype = ctypes.c_void_p
    loaded.sheaf_renderer_error.restype = ctypes.c_char_p
    return loaded


class Renderer:
    def __enter__(self) -> "Renderer":
        self.handle = ctypes.c_void_p(library().sheaf_renderer_new())
        self.call("on_warning", SILENCE, None)
        return self

    def __exit__(self, *_: object) -> None:
        self.call("free")

    def call(self, name: str, *arguments: object) -> Any:
        """sheaf_renderer_NAME"""
        encoded = (
            os.fsencode(each) if isinstance(each, str | os.PathLike) else each
            for each in arguments
        )
        return getattr(library(), f"sheaf_renderer_{name}")(self.handle, *encoded)

    def must(self, name: str, *arguments: object) -> None:
        if self.call(name, *arguments):
            raise Refused(self.call("error").decode())

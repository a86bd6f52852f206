"""Firstsight: a frame in, speech out, most important thing first."""

import importlib
from typing import TYPE_CHECKING

from firstsight.system import cores, telemetry

telemetry.silence()
cores.check_before_onnxruntime()

if TYPE_CHECKING:
    from firstsight.api import Aid, FirstsightError, Look, Settings, ask, describe, find, read

__all__ = ["Aid", "FirstsightError", "Look", "Settings", "ask", "describe", "find", "read"]


def __getattr__(name: str) -> object:
    """The API is imported on first use, since every command and child process imports this package."""
    if name in __all__:
        return getattr(importlib.import_module("firstsight.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

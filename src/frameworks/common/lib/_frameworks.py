"""Finds what Sotto must know of a framework, in the module `_traits` of its package."""

from __future__ import annotations

import sys

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def traits_of(module: str) -> Any:
    """Those of the framework that a dotted name or a heading lies in, or None if it has none."""
    package = module.partition(".")[0].partition(":")[0]
    if not _sotto.is_in_library(f"{package}/_traits.py"):
        return None
    __import__(f"{package}._traits")
    return sys.modules[f"{package}._traits"]


def tracers() -> list[str]:
    """The frameworks in which a program can capture a function."""
    return [name for name in _sotto.frameworks if _sotto.reserved().get(name)]


def in_use() -> Any:
    """The traits of the one that the program has imported, or else of the first."""
    names = [name for name in tracers() if name in sys.modules] or tracers()
    if not names:
        raise _sotto.unsupported("capture in a build with no framework but NumPy")
    return traits_of(names[0])

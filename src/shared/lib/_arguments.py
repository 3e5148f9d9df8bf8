"""Tells src/shared/misplaced.c whether the host, where `argparse` runs, has read `sys.argv`."""

from __future__ import annotations

import _outside

# Reads by the bridge, which keeps the two lists alike, do not count.
_WATCHER = """
import sys

class Watched(type(sys)):
    @property
    def argv(self):
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("_bridge"):
            readers.append(True)
        return vars(self)["argv"]

    @argv.setter
    def argv(self, words):
        vars(self)["argv"] = words

readers = []
sys.__class__ = Watched
"""

_ask = None


def watch_host() -> None:
    global _ask
    if builtins := _outside.standard("builtins"):
        _ask = builtins.eval(f"exec({_WATCHER!r}, globals()) or (lambda: bool(readers))", {})


def host_has_read() -> bool:
    return _ask is not None and _ask()

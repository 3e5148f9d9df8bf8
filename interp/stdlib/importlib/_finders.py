"""`sys.meta_path`, which is made when it is first named.

One finder in it stands for Sotto's whole search. Imports of the program's ask the others.
"""

from __future__ import annotations

import sys
from importlib import util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class OwnFinder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> Any:
        return util._find_own(name)  # type: ignore[attr-defined]


def ask(name: str, path: Any, are_first: bool) -> Any:
    """The spec from the finders that come before Sotto's own, or after it."""
    finders: list[Any] = sys.meta_path
    own = finders.index(OwnFinder) if OwnFinder in finders else len(finders)
    for finder in finders[:own] if are_first else finders[own + 1 :]:
        if (spec := finder.find_spec(name, path, None)) is not None:
            return spec
    return None


def load(name: str, parent: Any, are_first: bool) -> Any:
    """The module, or None to leave it to Sotto."""
    spec = ask(name, getattr(parent, "__path__", None), are_first)
    if spec is None or (spec.loader is None and spec.origin is not None):  # It is the library's.
        return None
    module = sys.modules[name] = util.module_from_spec(spec)
    try:
        if spec.loader is not None:
            spec.loader.exec_module(module)
    except BaseException:
        sys.modules.pop(name, None)
        raise
    return sys.modules[name]

"""Changes that are undone when a test ends."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_ABSENT: Any = object()


def resolve(path: str) -> Any:
    """What a dotted name stands for, with the modules on the way imported."""
    reached, *rest = path.split(".")
    found = __import__(reached)
    for part in rest:
        reached += f".{part}"
        if not hasattr(found, part):
            __import__(reached)
        found = getattr(found, part)
    return found


def _owner_and_name(path: Any) -> tuple[Any, str]:
    if not isinstance(path, str) or "." not in path:
        raise TypeError(f"must be absolute import path string, not {path!r}")
    owner, _, name = path.rpartition(".")
    return resolve(owner), name


class MonkeyPatch:
    def __init__(self) -> None:
        self._undoers: list[Callable[[], object]] = []

    @classmethod
    @contextmanager
    def context(cls) -> Iterator[MonkeyPatch]:
        patch = cls()
        try:
            yield patch
        finally:
            patch.undo()

    def _change(self, target: Any, name: str, value: Any, raising: bool) -> None:
        old = getattr(target, name, _ABSENT)
        if old is _ABSENT and raising:
            raise AttributeError(f"{target!r} has no attribute {name!r}")
        if old is _ABSENT and value is _ABSENT:
            return
        if isinstance(target, type):
            old = vars(target).get(name, _ABSENT)

        def put(what: Any) -> None:
            delattr(target, name) if what is _ABSENT else setattr(target, name, what)

        put(value)
        self._undoers.append(lambda: put(old))

    def setattr(self, target: Any, name: Any, value: Any = _ABSENT, raising: bool = True) -> None:
        if value is _ABSENT:
            (target, name), value = _owner_and_name(target), name
        self._change(target, name, value, raising)

    def delattr(self, target: Any, name: str = _ABSENT, raising: bool = True) -> None:
        if name is _ABSENT:
            target, name = _owner_and_name(target)
        self._change(target, name, _ABSENT, raising)

    def _remember(self, dic: Any, name: Any) -> None:
        old = dic.get(name, _ABSENT)
        self._undoers.append(
            lambda: dic.pop(name, None) if old is _ABSENT else dic.__setitem__(name, old)
        )

    def setitem(self, dic: Any, name: Any, value: Any) -> None:
        self._remember(dic, name)
        dic[name] = value

    def delitem(self, dic: Any, name: Any, raising: bool = True) -> None:
        if raising or name in dic:
            self._remember(dic, name)
            del dic[name]

    def setenv(self, name: str, value: object, prepend: str | None = None) -> None:
        rest = prepend + os.environ[name] if prepend and name in os.environ else ""
        self.setitem(os.environ, name, f"{value}{rest}")

    def delenv(self, name: str, raising: bool = True) -> None:
        self.delitem(os.environ, name, raising)

    def syspath_prepend(self, path: object) -> None:
        old = sys.path[:]
        self._undoers.append(lambda: sys.path.__setitem__(slice(None), old))
        sys.path.insert(0, str(path))

    def chdir(self, path: Any) -> None:
        old = os.getcwd()
        os.chdir(path)
        self._undoers.append(lambda: os.chdir(old))

    def undo(self) -> None:
        while self._undoers:
            self._undoers.pop()()

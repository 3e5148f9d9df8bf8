"""The environment and the file system, on POSIX."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import MutableMapping

from _os import chdir as chdir
from _os import cpu_count as cpu_count
from _os import environment as _environment
from _os import fspath as fspath
from _os import getcwd as getcwd
from _os import getpid as getpid
from _os import listdir as listdir
from _os import lstat as lstat
from _os import mkdir as mkdir
from _os import readlink as readlink
from _os import remove as remove
from _os import rename as rename
from _os import rmdir as rmdir
from _os import stat as stat
from _os import strerror as strerror
from _os import symlink as symlink
from _os import urandom as urandom
from _sotto import unsupported as _unsupported

from . import path as path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

name = "posix"
sep, altsep, extsep, pathsep, linesep = "/", None, ".", ":", "\n"
curdir, pardir, devnull = ".", "..", "/dev/null"
error = OSError
replace = rename
unlink = remove


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"str expected, not {type(text).__name__}")
    return text


class _Environ(MutableMapping[str, str]):
    """A copy of the environment in a dict, so that a trace guards what it reads from it."""

    def __init__(self) -> None:
        self._variables: dict[str, str] = {}
        for setting in _environment():
            key, _, value = setting.partition("=")
            self._variables.setdefault(key, value)

    def __getitem__(self, key: str) -> str:
        return self._variables[_checked(key)]

    def __setitem__(self, key: str, value: str) -> None:
        if "\0" in _checked(key) or "\0" in _checked(value):
            raise ValueError("embedded null byte")
        if "=" in key:
            raise ValueError("illegal environment variable name")
        self._variables[key] = value

    def __delitem__(self, key: str) -> None:
        del self._variables[_checked(key)]

    def __contains__(self, key: object) -> bool:
        return _checked(key) in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._variables))

    def __len__(self) -> int:
        return len(self._variables)

    def __repr__(self) -> str:
        return f"environ({self._variables!r})"

    def __or__(self, other: Any) -> dict[str, str]:
        return {**self._variables, **other}

    def get(self, key: str, default: Any = None) -> Any:
        return self._variables.get(_checked(key), default)

    def copy(self) -> dict[str, str]:
        return self._variables.copy()


environ = _Environ()


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


class PathLike(ABC):
    @abstractmethod
    def __fspath__(self) -> str | bytes: ...

    @classmethod
    def __subclasshook__(cls, subclass: type) -> Any:
        return cls is PathLike and hasattr(subclass, "__fspath__") or NotImplemented

    def __class_getitem__(cls, item: object) -> type:
        return cls


def fsencode(filename: Any) -> bytes:
    text = fspath(filename)
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text


def fsdecode(filename: Any) -> str:
    text = fspath(filename)
    return text if isinstance(text, str) else text.decode("utf-8", "surrogateescape")


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    parent = path.dirname(fsdecode(name).rstrip(sep))
    if parent and not path.exists(parent):
        makedirs(parent, exist_ok=True)
    try:
        mkdir(name, mode)
    except OSError:
        if not (exist_ok and path.isdir(name)):
            raise


def fork() -> int:
    """The host's would copy the host, and not this process."""
    raise _unsupported("os.fork")


def forkpty() -> tuple[int, int]:
    raise _unsupported("os.forkpty")


def walk(
    top: Any,
    topdown: bool = True,
    onerror: Callable[[OSError], object] | None = None,
    followlinks: bool = False,
) -> Iterator[tuple[str, list[str], list[str]]]:
    top = fspath(top)
    try:
        entries = listdir(top)
    except OSError as problem:
        if onerror is not None:
            onerror(problem)
        return
    folders: list[str] = []
    files: list[str] = []
    for entry in entries:
        (folders if path.isdir(path.join(top, entry)) else files).append(entry)
    if topdown:
        yield top, folders, files
    for folder in folders:
        inner = path.join(top, folder)
        if followlinks or not path.islink(inner):
            yield from walk(inner, topdown, onerror, followlinks)
    if not topdown:
        yield top, folders, files


def __getattr__(name: str) -> Any:
    if name not in ("DirEntry", "scandir"):
        raise AttributeError(f"module 'os' has no attribute '{name}'")
    return getattr(__import__("os._entries", fromlist=[name]), name)

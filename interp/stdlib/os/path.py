"""POSIX path names. Those that are taken apart or put together must be text."""

from __future__ import annotations

import _os
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

sep, altsep, extsep, pathsep = "/", None, ".", ":"
curdir, pardir, devnull = ".", "..", "/dev/null"
_KIND_BITS, _DIRECTORY, _FILE, _LINK = 0o170000, 0o040000, 0o100000, 0o120000


def _text(path: Any) -> str:
    text = _os.fspath(path)
    if not isinstance(text, str):
        raise _sotto.unsupported("bytes in os.path")
    return text


def normcase(s: Any) -> Any:
    return _os.fspath(s)


def isabs(s: Any) -> bool:
    return _text(s).startswith(sep)


def join(a: Any, *p: Any) -> str:
    joined = _text(a)
    for part in map(_text, p):
        if part.startswith(sep):
            joined = part
        else:
            joined += sep + part if joined and not joined.endswith(sep) else part
    return joined


def split(p: Any) -> tuple[str, str]:
    head, slash, tail = _text(p).rpartition(sep)
    return head.rstrip(sep) or head + slash, tail


def dirname(p: Any) -> str:
    return split(p)[0]


def basename(p: Any) -> str:
    return split(p)[1]


def splitext(p: Any) -> tuple[str, str]:
    text = _text(p)
    if extsep not in basename(text).lstrip(extsep):
        return text, ""
    dot = text.rindex(extsep)
    return text[:dot], text[dot:]


def splitdrive(p: Any) -> tuple[str, str]:
    return "", _text(p)


def _parts(text: str) -> list[str]:
    return [part for part in text.split(sep) if part not in ("", curdir)]


def normpath(path: Any) -> str:
    text = _text(path)
    slashes = len(text) - len(text.lstrip(sep))
    # POSIX gives exactly two leading slashes a meaning of their own.
    root = sep * (slashes if slashes <= 2 else 1)
    kept: list[str] = []
    for part in _parts(text):
        if part == pardir and kept and kept[-1] != pardir:
            kept.pop()
        elif part != pardir or not root:
            kept.append(part)
    return root + sep.join(kept) or curdir


def abspath(path: Any) -> str:
    return normpath(path if isabs(path) else join(_os.getcwd(), path))


def realpath(filename: Any, *, strict: bool = False) -> str:
    text = _text(filename) or curdir
    try:
        return str(_os.realpath(text))
    except OSError as error:
        head, tail = split(text)
        if strict or text == curdir:
            raise
        if isinstance(error, FileNotFoundError) and islink(text):
            return realpath(join(head, _os.readlink(text)))
    return normpath(join(realpath(head), tail))


def _shared_length(sequences: list[Any]) -> int:
    first, last = min(sequences), max(sequences)
    return next((i for i, item in enumerate(first) if item != last[i]), len(first))


def commonprefix(m: Iterable[Any]) -> str:
    texts = [_text(path) for path in m]
    return texts[0][: _shared_length(texts)] if texts else ""


def commonpath(paths: Iterable[Any]) -> str:
    texts = [_text(path) for path in paths]
    if not texts:
        raise ValueError("commonpath() arg is an empty sequence")
    if len({isabs(text) for text in texts}) > 1:
        raise ValueError("Can't mix absolute and relative paths")
    parts = [_parts(text) for text in texts]
    return sep * isabs(texts[0]) + sep.join(parts[0][: _shared_length(parts)])


def relpath(path: Any, start: Any = None) -> str:
    if not path:
        raise ValueError("no path specified")
    target, origin = _parts(abspath(path)), _parts(abspath(start or curdir))
    shared = _shared_length([target, origin])
    return sep.join([pardir] * (len(origin) - shared) + target[shared:]) or curdir


def expanduser(path: Any) -> str:
    from . import environ

    text = _text(path)
    if not text.startswith("~"):
        return text
    if text.partition(sep)[0] != "~" or "HOME" not in environ:
        raise _sotto.unsupported("finding a home directory other than through $HOME")
    return environ["HOME"].rstrip(sep) + text[1:] or sep


def _kind(status_of: Callable[[Any], Any], path: Any) -> int | None:
    try:
        return int(status_of(path).st_mode & _KIND_BITS)
    except (OSError, ValueError):
        return None


def exists(path: Any) -> bool:
    return _kind(_os.stat, path) is not None


def lexists(path: Any) -> bool:
    return _kind(_os.lstat, path) is not None


def isfile(path: Any) -> bool:
    return _kind(_os.stat, path) == _FILE


def isdir(s: Any) -> bool:
    return _kind(_os.stat, s) == _DIRECTORY


def islink(path: Any) -> bool:
    return _kind(_os.lstat, path) == _LINK


def getsize(filename: Any) -> int:
    return int(_os.stat(filename).st_size)


def getmtime(filename: Any) -> float:
    return float(_os.stat(filename).st_mtime)


def samefile(f1: Any, f2: Any) -> bool:
    a, b = _os.stat(f1), _os.stat(f2)
    return (a.st_dev, a.st_ino) == (b.st_dev, b.st_ino)

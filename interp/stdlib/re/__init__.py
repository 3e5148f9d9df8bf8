"""Regular expressions. `_translate` rewrites a pattern for PCRE2, and `_re` runs it."""

from __future__ import annotations

from enum import IntFlag

import _re
from _host import is_tracing
from _re import Match, Pattern
from _sotto import untraced

from ._reader import error, read_template
from ._translate import Translator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = """A ASCII DOTALL I IGNORECASE L LOCALE M MULTILINE Match NOFLAG Pattern RegexFlag S U
    UNICODE VERBOSE X compile error escape findall finditer fullmatch match purge search split sub
    subn""".split()  # noqa: PLE0605


class RegexFlag(IntFlag):
    NOFLAG = 0
    ASCII = A = 256
    IGNORECASE = I = 2  # noqa: E741
    LOCALE = L = 4
    UNICODE = U = 32
    MULTILINE = M = 8
    DOTALL = S = 16
    VERBOSE = X = 64
    TEMPLATE = T = 1
    DEBUG = 128

    def __repr__(self) -> str:
        return _flag_names(int(self), list(RegexFlag)) or "re.NOFLAG"

    __str__ = __repr__


globals().update(RegexFlag.__members__)
error.__module__ = __name__

_CACHE_SIZE = 512
_cache: dict[tuple[Any, ...], Any] = {}


def _flag_names(flags: int, order: list[RegexFlag]) -> str:
    names = [f"re.{flag.name}" for flag in order if flags & int(flag)]
    return "|".join([*names, hex(flags & ~511)] if flags & ~511 else names)


def _describe(pattern: Any) -> str:
    flags = _flag_names(pattern.flags & ~int(RegexFlag.UNICODE), sorted(RegexFlag))
    return f"re.compile({pattern.pattern!r:.200}{flags and ', '}{flags})"


def _cached(make: Callable[[Any, Any], Any], first: Any, second: Any) -> Any:
    """This runs untraced, so that a trace does not depend on what the cache holds."""
    found = _cache.get((first, second))
    if found is None:
        found = make(first, second)
        if len(_cache) >= _CACHE_SIZE:
            del _cache[next(iter(_cache))]
        _cache[first, second] = found
    return found


def _compile(pattern: Any, flags: int) -> Pattern:
    if (type(pattern).__module__, type(pattern).__name__) == ("re", "Pattern"):  # or the host's
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    if not isinstance(pattern, (str, bytes)):
        raise TypeError("first argument must be string or compiled pattern")
    it = Translator(pattern, int(0 | flags))
    translation = it.translate()
    return _re.compile(pattern, it.flags, tuple(it.names), translation, it.folds_references)


def _template(pattern: Pattern, template: str | bytes) -> tuple[Any, ...]:
    return untraced(_cached, read_template, pattern, template)


def compile(pattern: Any, flags: int = 0) -> Pattern:
    found = None if is_tracing() else _cache.get((pattern, flags))  # only for speed
    return found or untraced(_cached, _compile, pattern, flags)


def purge() -> None:
    untraced(_cache.clear)


def search(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def match(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Iterator[Match]:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> tuple[Any, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: Any) -> Any:
    if not isinstance(pattern, str):
        return escape(str(pattern, "latin-1")).encode("latin-1")
    return "".join(["\\" + c if c in "\\.^$*+?{}[]()|-&~# \t\n\r\v\f" else c for c in pattern])

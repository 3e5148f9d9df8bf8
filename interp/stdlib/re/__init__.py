"""Regular expressions over `str`: `_syntax` compiles a pattern, and `_machine` runs it."""

from __future__ import annotations

import _sotto

from ._machine import run
from ._syntax import ASCII, DOTALL, IGNORECASE, MULTILINE, UNICODE, VERBOSE, Parser, error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

A, I, M, S, U, X = ASCII, IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE  # noqa: E741
NOFLAG = 0
_CACHE_SIZE = 512
_END = 2**62


class Match:
    def __init__(
        self, pattern: Pattern, string: str, window: range, marks: tuple[Any, ...]
    ) -> None:
        self.re, self.string, self.pos, self.endpos = pattern, string, window.start, window.stop
        self._marks = marks
        self.lastindex: int | None = marks[-1]

    def span(self, group: Any = 0, /) -> tuple[int, int]:
        number = self.re.groupindex.get(group, group)
        if not isinstance(number, int) or not 0 <= number <= self.re.groups:
            raise IndexError("no such group")
        return self._marks[number]

    def start(self, group: Any = 0, /) -> int:
        return self.span(group)[0]

    def end(self, group: Any = 0, /) -> int:
        return self.span(group)[1]

    def _text(self, group: Any, default: Any = None) -> Any:
        start, end = self.span(group)
        return default if start < 0 else self.string[start:end]

    def __getitem__(self, group: Any) -> Any:
        return self._text(group)

    def group(self, first: Any = 0, /, *others: Any) -> Any:
        return tuple([self[group] for group in (first, *others)]) if others else self[first]

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple([self._text(number + 1, default) for number in range(self.re.groups)])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {name: self._text(name, default) for name in self.re.groupindex}

    @property
    def lastgroup(self) -> str | None:
        return {number: name for name, number in self.re.groupindex.items()}.get(
            self.lastindex or 0
        )

    def expand(self, template: str) -> str:
        return self.re._expander(template)(self)

    def __class_getitem__(cls, arguments: Any) -> type:
        return cls

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={self[0]!r}>"


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        parser = Parser(pattern, flags)
        self._program = parser.program()
        self.pattern, self.groups, self.groupindex = pattern, parser.groups, parser.names
        self.flags = parser.flags if parser.flags & ASCII else parser.flags | UNICODE
        self._blank_marks = ((-1, -1),) * (self.groups + 1) + (-1,) * parser.registers + (None,)

    def _scan(
        self, string: str, pos: int, endpos: int, anchored: bool = False, whole: bool = False
    ) -> Iterator[Match]:
        if not isinstance(string, str):
            raise TypeError(f"expected string or bytes-like object, got '{type(string).__name__}'")
        text = string[: max(endpos, 0)]
        window = range(min(max(pos, 0), len(string)), len(text))
        at, earliest_end = window.start, len(text) if whole else 0
        while at <= len(text):
            if found := run(self._program, text, at, self._blank_marks, earliest_end):
                end, marks = found
                yield Match(self, string, window, ((at, end), *marks[1:]))
                # After an empty match, another at the same place must have some length.
                at, earliest_end = end, end + (end == at)
            elif anchored:
                return
            else:
                at += 1

    def finditer(self, string: str, pos: int = 0, endpos: int = _END) -> Iterator[Match]:
        return self._scan(string, pos, endpos)

    def search(self, string: str, pos: int = 0, endpos: int = _END) -> Match | None:
        return next(self._scan(string, pos, endpos), None)

    def match(self, string: str, pos: int = 0, endpos: int = _END) -> Match | None:
        return next(self._scan(string, pos, endpos, anchored=True), None)

    def fullmatch(self, string: str, pos: int = 0, endpos: int = _END) -> Match | None:
        return next(self._scan(string, pos, endpos, anchored=True, whole=True), None)

    def findall(self, string: str, pos: int = 0, endpos: int = _END) -> list[Any]:
        return [
            found.groups("") if self.groups > 1 else found[self.groups] or ""
            for found in self._scan(string, pos, endpos)
        ]

    def _cut(self, string: str, limit: int) -> list[Any]:
        """The string as a list in which text alternates with matches."""
        parts: list[Any] = []
        done = 0
        for found in self.finditer(string):
            if limit and len(parts) >= 2 * limit:
                break
            parts += [string[done : found.start()], found]
            done = found.end()
        return [*parts, string[done:]]

    def split(self, string: str, maxsplit: int = 0) -> list[Any]:
        parts = self._cut(string, maxsplit)
        return [text for p in parts for text in (p.groups() if isinstance(p, Match) else (p,))]

    def _expander(self, template: str) -> Callable[[Match], str]:
        pieces = Parser(template, 0).template(self.groups, self.groupindex)
        return lambda found: "".join([p if isinstance(p, str) else found[p] or "" for p in pieces])

    def subn(self, repl: Any, string: str, count: int = 0) -> tuple[str, int]:
        replace = repl if callable(repl) else self._expander(repl)
        parts = self._cut(string, count)
        texts = [replace(part) or "" if isinstance(part, Match) else part for part in parts]
        return "".join(texts), len(parts) // 2

    def sub(self, repl: Any, string: str, count: int = 0) -> str:
        return self.subn(repl, string, count)[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self.pattern)

    def __reduce__(self) -> tuple[Any, ...]:
        return compile, (self.pattern, self.flags)

    def __class_getitem__(cls, arguments: Any) -> type:
        return cls

    def __repr__(self) -> str:
        names = ("IGNORECASE", "MULTILINE", "DOTALL", "VERBOSE", "ASCII")
        flags = "|".join([f"re.{name}" for name in names if self.flags & globals()[name]])
        return f"re.compile({self.pattern!r}{flags and ', '}{flags})"


_compiled: dict[tuple[str, int], Pattern] = {}


def compile(pattern: Any, flags: int = 0) -> Pattern:
    if isinstance(pattern, Pattern):
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    if isinstance(pattern, bytes):
        raise _sotto.unsupported("regular expressions over bytes")
    if not isinstance(pattern, str):
        raise TypeError("first argument must be string or compiled pattern")
    if (pattern, flags) not in _compiled:
        if len(_compiled) >= _CACHE_SIZE:
            purge()
        _compiled[pattern, flags] = Pattern(pattern, flags)
    return _compiled[pattern, flags]


def purge() -> None:
    _compiled.clear()


def _shortcut(name: str) -> Any:
    return lambda pattern, string, flags=0: getattr(compile(pattern, flags), name)(string)


findall = _shortcut("findall")
finditer = _shortcut("finditer")
fullmatch = _shortcut("fullmatch")
match = _shortcut("match")
search = _shortcut("search")


def split(pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> str:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: str) -> str:
    return "".join(["\\" + c if c in "\\.^$*+?{}[]()|-&~# \t\n\r\v\f" else c for c in pattern])


error.__module__ = __name__

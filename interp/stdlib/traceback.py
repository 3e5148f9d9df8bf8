"""Exceptions and their tracebacks as text."""

from __future__ import annotations

import sys
from linecache import getline

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_ABSENT: Any = object()


class FrameSummary:
    def __init__(self, filename: str, lineno: int, name: str, *, line: str | None = None) -> None:
        self.filename, self.lineno, self.name, self._line = filename, lineno, name, line

    @property
    def line(self) -> str:
        return (getline(self.filename, self.lineno) if self._line is None else self._line).strip()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (FrameSummary, tuple)) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list):
    @classmethod
    def extract(cls, frame_gen: Iterable[Any], *, limit: int | None = None) -> StackSummary:
        return _summary([(frame.f_code, lineno) for frame, lineno in frame_gen], limit)

    @classmethod
    def from_list(cls, a_list: Iterable[Any]) -> StackSummary:
        return cls([FrameSummary(*place, line=line) for *place, line in a_list])

    def format(self) -> list[str]:
        return format_list(self)


def _summary(places: list[tuple[Any, int]], limit: int | None) -> StackSummary:
    kept = places[limit:] if limit is not None and limit < 0 else places[:limit]
    return StackSummary([FrameSummary(code.co_filename, line, code.co_name) for code, line in kept])


def walk_stack(f: Any) -> Iterator[tuple[Any, int]]:
    frame = sys._getframe(1) if f is None else f
    places = []
    while frame is not None:
        places.append((frame, frame.f_lineno))
        frame = frame.f_back
    return iter(places)


def _entries_from(tb: Any) -> Iterator[Any]:
    while tb is not None:
        yield tb
        tb = tb.tb_next


def walk_tb(tb: Any) -> Iterator[tuple[Any, int]]:
    return iter([(entry.tb_frame, entry.tb_lineno) for entry in _entries_from(tb)])


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    return _summary([(entry.tb_code, entry.tb_lineno) for entry in _entries_from(tb)], limit)


def extract_stack(f: Any = None, limit: int | None = None) -> StackSummary:
    return StackSummary(StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)[::-1])


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    return format_list(extract_stack(f or sys._getframe(1), limit))


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    print_list(extract_stack(f or sys._getframe(1), limit), file)


def print_list(extracted_list: Iterable[Any], file: Any = None) -> None:
    (file or sys.stderr).write("".join(format_list(extracted_list)))


def format_list(extracted_list: Iterable[Any]) -> list[str]:
    return [
        f'  File "{filename}", line {lineno}, in {name}\n' + (f"    {line}\n" if line else "")
        for filename, lineno, name, line in extracted_list
    ]


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return format_list(extract_tb(tb, limit))


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    print_list(extract_tb(tb, limit), file)


def format_exception_only(exc: Any, /, value: Any = _ABSENT) -> list[str]:
    error = exc if value is _ABSENT else value
    cls = type(error)
    name = cls.__qualname__
    if cls.__module__ not in ("builtins", "__main__"):
        name = f"{cls.__module__}.{name}"
    notes = [f"{note}\n" for note in getattr(error, "__notes__", ())]
    return [f"{name}: {error}\n" if str(error) else f"{name}\n", *notes]


def format_exception(
    exc: Any,
    /,
    value: Any = _ABSENT,
    tb: Any = _ABSENT,
    limit: int | None = None,
    chain: bool = True,
) -> list[str]:
    error = exc if value is _ABSENT else value
    if error is None:
        return format_exception_only(None)
    if tb is _ABSENT:
        tb = error.__traceback__
    if chain and limit is None and tb is error.__traceback__:
        return _entries(_sotto.format_exception(error))
    frames = format_tb(tb, limit)
    heading = ["Traceback (most recent call last):\n"] if frames else []
    earlier = _earlier_exceptions(error, limit) if chain else []
    return [*earlier, *heading, *frames, *format_exception_only(error)]


def _earlier_exceptions(error: BaseException, limit: int | None) -> list[str]:
    entries: list[str] = []
    seen = [error]
    while True:
        earlier = error.__cause__
        link = "The above exception was the direct cause of the following exception"
        if earlier is None and not error.__suppress_context__:
            earlier = error.__context__
            link = "During handling of the above exception, another exception occurred"
        if earlier is None or earlier in seen:
            return entries
        entries[:0] = [*format_exception(earlier, limit=limit, chain=False), f"\n{link}:\n\n"]
        seen.append(error := earlier)


def _entries(text: str) -> list[str]:
    """Splits a traceback into lines, keeping each quotation with the frame above it."""
    entries: list[str] = []
    for line in text.splitlines(keepends=True):
        if line.startswith("    ") and entries:
            entries[-1] += line
        else:
            entries.append(line)
    return entries


def print_exception(
    exc: Any,
    /,
    value: Any = _ABSENT,
    tb: Any = _ABSENT,
    limit: int | None = None,
    file: Any = None,
    chain: bool = True,
) -> None:
    (file or sys.stderr).write("".join(format_exception(exc, value, tb, limit, chain)))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exc_info()[1], limit=limit, chain=chain))


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    (file or sys.stderr).write(format_exc(limit, chain))

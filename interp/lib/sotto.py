"""What Sotto offers that Paddle has no name for."""

from __future__ import annotations

from collections import namedtuple
from contextlib import contextmanager

import _capture
import _compare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["assert_same", "events", "forced_break", "record"]

Place = namedtuple("Place", "file line column function")
Break = namedtuple("Break", "code file line column function count detail stack")
Miss = namedtuple("Miss", "source was now file line column function")
Fallback = namedtuple("Fallback", "code file line column function count")


class Events:
    """What capture has done. `breaks` and `fallbacks` have a row for each place."""

    def __init__(self) -> None:
        counts = _capture.counts()
        self.translations: int = counts["translations"]
        self.hits: int = counts["hits"]
        self.kernels_compiled: int = counts["kernels_compiled"]
        self.forced_breaks: int = counts["forced_breaks"]
        self.breaks = [
            Break._make((code, *stack[0], count, detail, [Place(*call) for call in stack]))
            for code, detail, stack, count in _capture.breaks()
            if count
        ]
        self.misses = [Miss(*row[:3], *row[3]) for row in _capture.misses()]
        self.fallbacks = [Fallback._make((row[0], *row[1], row[2])) for row in _capture.fallbacks()]

    def _keep_only_since(self, earlier: Events) -> None:
        self.translations -= earlier.translations
        self.hits -= earlier.hits
        self.kernels_compiled -= earlier.kernels_compiled
        self.forced_breaks -= earlier.forced_breaks
        self.breaks = _rows_since(self.breaks, earlier.breaks)
        self.misses = self.misses[len(earlier.misses) :]
        self.fallbacks = _rows_since(self.fallbacks, earlier.fallbacks)


def _rows_since(rows: list[Any], earlier: list[Any]) -> list[Any]:
    before = {row[:4]: row.count for row in earlier}
    fresh = [row._replace(count=row.count - before.get(row[:4], 0)) for row in rows]
    return [row for row in fresh if row.count]


def events() -> Events:
    """Everything since the process began."""
    return Events()


@contextmanager
def record() -> Iterator[Events]:
    """Gives an `Events` that, once the block has ended, holds what happened in it."""
    before, during = Events(), Events()
    try:
        yield during
    finally:
        vars(during).update(vars(Events()))
        during._keep_only_since(before)


@contextmanager
def forced_break(instruction: int) -> Iterator[None]:
    """Makes every trace in the block break after that many instructions, on an empty cache."""
    previous = _capture.set_forced_break(instruction)
    _capture.clear_cache()
    try:
        yield
    finally:
        _capture.set_forced_break(previous)
        _capture.clear_cache()


def assert_same(captured: object, eager: object) -> None:
    """Asserts that two results agree in type, structure and bits. If not, Sotto exits with 4."""
    difference = _compare.difference(captured, eager)
    if difference is not None:
        _compare.count_mismatch()
        raise AssertionError(difference)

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


class _Mark:
    """How much had happened at one moment."""

    def __init__(self) -> None:
        self.counts = _capture.counts()
        self.breaks = [row[-1] for row in _capture.breaks()]
        self.fallbacks = [row[-1] for row in _capture.fallbacks()]


def _counted_since(rows: tuple[Any, ...], earlier: list[int]) -> Iterator[tuple[Any, int]]:
    for index, row in enumerate(rows):
        count = row[-1] - (earlier[index] if index < len(earlier) else 0)
        if count:
            yield row, count


class Events:
    """What capture has done. `breaks` and `fallbacks` have a row for each place."""

    def _fill(self, since: _Mark | None) -> None:
        counts = {k: n - (since.counts[k] if since else 0) for k, n in _capture.counts().items()}
        self.translations: int = counts["translations"]
        self.hits: int = counts["hits"]
        self.kernels_compiled: int = counts["kernels_compiled"]
        self.backward_graphs: int = counts["backward_graphs"]
        self.backward_runs: int = counts["backward_runs"]
        self.forced_breaks: int = counts["forced_breaks"]
        self.breaks = [
            Break._make((code, *stack[0], count, detail, [Place(*call) for call in stack]))
            for (code, detail, stack, _), count in _counted_since(
                _capture.breaks(), since.breaks if since else []
            )
        ]
        self.fallbacks = [
            Fallback._make((code, *place, count))
            for (code, place, _), count in _counted_since(
                _capture.fallbacks(), since.fallbacks if since else []
            )
        ]
        misses = _capture.misses(since.counts["misses"] if since else 0)
        self.misses = [Miss._make((*row[:3], *row[3])) for row in misses]


def events() -> Events:
    """Everything since the process began."""
    everything = Events()
    everything._fill(None)
    return everything


@contextmanager
def record() -> Iterator[Events]:
    """Gives an `Events` that, once the block has ended, holds what happened in it."""
    start, during = _Mark(), Events()
    try:
        yield during
    finally:
        during._fill(start)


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

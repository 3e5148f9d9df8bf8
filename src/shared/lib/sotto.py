"""What Sotto offers that the frameworks have no name for."""

from __future__ import annotations

from collections import namedtuple
from contextlib import contextmanager

import _capture
import _compare
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import CodeType
    from typing import Any, TypeVar

    _Marked = TypeVar("_Marked")

__all__ = [
    "BrokenPromise",
    "assert_close",
    "assert_same",
    "events",
    "forced_break",
    "max_translations",
    "no_breaks",
    "profile",
    "record",
]

Place = namedtuple("Place", "file line column function")
Break = namedtuple("Break", "code file line column function count detail stack")
Miss = namedtuple("Miss", "source was now file line column function")
Fallback = namedtuple("Fallback", "code file line column function count")
Kernel = namedtuple("Kernel", "name file line runs seconds best bytes flops")


class _Mark:
    """How much had happened at one moment."""

    def __init__(self) -> None:
        self.counts = _capture.counts()
        self.breaks = _capture.break_counts()
        self.fallbacks = [row[-1] for row in _capture.fallbacks()]


def _grown(counts: Sequence[int], earlier: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The places that have a greater count than before, and by how much."""
    for index, count in enumerate(counts):
        more = count - (earlier[index] if index < len(earlier) else 0)
        if more:
            yield index, more


def _break_row(index: int, count: int) -> Break:
    code, detail, stack = _capture.describe_break(index)
    return Break._make((code, *stack[0], count, detail, [Place(*call) for call in stack]))


class Events:
    """What capture has done. `breaks` and `fallbacks` have a row for each place."""

    def _fill(self, since: _Mark) -> None:
        now, sites = _Mark(), _capture.fallbacks()
        counts = {name: count - since.counts[name] for name, count in now.counts.items()}
        self.translations: int = counts["translations"]
        self._judged_translations: int = counts["judged_translations"]
        self.hits: int = counts["hits"]
        self.variants: int = counts["variants"]
        self.kernels_compiled: int = counts["kernels_compiled"]
        self.backward_graphs: int = counts["backward_graphs"]
        self.backward_runs: int = counts["backward_runs"]
        self.forced_breaks: int = counts["forced_breaks"]
        self.breaks = [_break_row(*grown) for grown in _grown(now.breaks, since.breaks)]
        self.fallbacks = [
            Fallback._make((sites[index][0], *sites[index][1], count))
            for index, count in _grown(now.fallbacks, since.fallbacks)
        ]
        self.misses = [
            Miss._make((*row[:3], *row[3])) for row in _capture.misses(since.counts["misses"])
        ]


def events() -> Events:
    """Everything since the process began."""
    start, everything = _Mark(), Events()
    start.counts, start.breaks, start.fallbacks = dict.fromkeys(start.counts, 0), (), []
    everything._fill(start)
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
def profile() -> Iterator[list[Kernel]]:
    """Gives a list that, once the block has ended, has a row for each kernel that graphs ran in it.

    `seconds` is the time of all its `runs`, and `best` of the quickest. `bytes` and `flops` are for
    one run, counted from the graph.
    """
    kernels: list[Kernel] = []
    _capture.start_profile()
    try:
        yield kernels
    finally:
        kernels += map(Kernel._make, _capture.stop_profile())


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


class BrokenPromise(AssertionError):
    """Capture did what `no_breaks` or `max_translations` forbids."""


_capture.set_promise_error(BrokenPromise, is_sottos=True)


def _own_code(target: Any) -> CodeType:
    """The code that the user wrote for a function or a layer, under any wrappers."""
    target = getattr(target, "_orig_mod", target)  # of a compiled module
    inner = target.forward if hasattr(target, "forward") else target
    while hasattr(inner, "__wrapped__"):
        inner = inner.__wrapped__
    code = getattr(getattr(inner, "__func__", inner), "__code__", None)
    if not isinstance(code, _sotto.CodeType) or code.co_filename.startswith("<sotto>"):
        raise TypeError(f"{target!r} is no function or layer of the program's own; use `with`")
    return code


def _place(row: Break | Fallback | Miss) -> str:
    return f"{row.file}:{row.line}:{row.column}"


class _Promise:
    """A decorator that marks a function and returns it unwrapped, and a context manager."""

    def __init__(self) -> None:
        self._starts: list[_Mark] = []

    def _complaints(self, during: Events) -> list[str]:
        raise NotImplementedError

    def __enter__(self) -> None:
        self._starts.append(_Mark())

    def __exit__(self, kind: object, *details: object) -> None:
        if _capture.in_trace():
            raise RuntimeError("inside a captured function, use the decorator instead of `with`")
        during = Events()
        during._fill(self._starts.pop())
        if kind is None and (lines := self._complaints(during)):
            raise BrokenPromise("\n  ".join(lines))


class _NoBreaks(_Promise):
    """Forbids every break and fallback while a function or a block runs."""

    def __call__(self, target: Any = None) -> Any:
        if target is None:
            return self
        _capture.promise_whole(_own_code(target))
        return target

    def _complaints(self, during: Events) -> list[str]:
        rows: list[Break | Fallback] = [*during.breaks, *during.fallbacks]
        lines = [f"{_place(row)}: {row.code} in {row.function}, {row.count}x" for row in rows]
        return ["the block should not break graph, but does at:", *lines] if rows else []


no_breaks = _NoBreaks()


class max_translations(_Promise):
    """Allows a block this many translations, or a function this many over all its calls."""

    def __init__(self, count: int) -> None:
        super().__init__()
        if type(count) is not int:
            raise TypeError("max_translations takes a number, as in @sotto.max_translations(2)")
        if count < 0:
            raise ValueError("max_translations: the number must be at least 0")
        self._count = count

    def __call__(self, target: _Marked) -> _Marked:
        _capture.promise_budget(_own_code(target), self._count)
        return target

    def _complaints(self, during: Events) -> list[str]:
        if during.translations <= self._count:
            judged = during._judged_translations
            complaint = f"the block takes {judged} translations under the framework's own tracer"
            return [f"{complaint}, but {self._count} are allowed"] if judged > self._count else []
        return [
            f"the block took {during.translations} translations, but {self._count} are allowed",
            *(f"{_place(it)}: {it.source} was {it.was}, now {it.now}" for it in during.misses),
            *(f"{_place(it)}: {it.code}" for it in during.breaks),
        ]


def assert_same(captured: object, eager: object) -> None:
    """Asserts that two results agree in type, structure and bits. If not, Sotto exits with 4."""
    difference = _compare.difference(captured, eager)
    if difference is not None:
        _compare.count_mismatch()
        raise AssertionError(difference)


def assert_close(
    actual: object,
    expected: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    approximate: bool = False,
    terms: int | None = None,
    check_dtype: bool = True,
) -> None:
    """Asserts that a nested result has the expected types, shapes and values. NaN equals NaN.

    It is exact unless a tolerance is given. With `approximate`, one that is not given is the
    default for each tensor's dtype. `terms` implies that, and widens it for sums that long.
    """
    if not all(bound is None or bound >= 0 for bound in (rtol, atol, terms)):
        raise ValueError("assert_close: rtol, atol and terms must be at least 0")
    if approximate:
        terms = terms or 1
    elif terms is None and (rtol is not None or atol is not None):
        rtol, atol = rtol or 0, atol or 0
    departure = _compare.departure(actual, expected, "actual", rtol, atol, terms, not check_dtype)
    if departure is not None:
        raise AssertionError(departure)

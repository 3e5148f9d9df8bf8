"""Order statistics, running extremes, searches and runs of equal values. Axes are resolved."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, argsort, concat, fill, gather, iota, maximum, minimum, reshape, where

from _composites import Any, along, boolean, converted, float64, int64
from _composites.arranging import at_end, flat
from _composites.elementary import logaddexp
from _composites.reductions import any_true

_COMBINERS = (logaddexp, maximum, minimum)


def scan(x: Tensor, axis: int, combine: Any) -> Tensor:
    """Each element, combined with all before it by `logaddexp`, `maximum` or `minimum`."""
    if x.ndim == 0:
        return x
    shape, steering = x.shape, [x.shape[axis], _COMBINERS.index(combine)]
    others = [math.prod(shape[:axis]), math.prod(shape[axis + 1 :])]
    return _tensor.routine(_doubling, x, fill((), int64, 0), steering, others, shape)


def _doubling(x: Tensor, _: Tensor, size: int, combiner: int, outer: int, inner: int) -> Tensor:
    """Each step doubles the stretch that a place has taken in."""
    x, combine, reach = reshape(x, [outer, size, inner]), _COMBINERS[combiner], 1
    while reach < size:
        x = concat([x[:, :reach], combine(x[:, :-reach], x[:, reach:])], 1)
        reach *= 2
    return x


def running(x: Tensor, axis: int, extreme: Any) -> tuple[Tensor, Tensor]:
    """The `maximum` or `minimum` so far, and its latest place."""
    if x.ndim == 0:
        return _tensor.cast(x), fill((), int64, 0)
    best = scan(x.detach(), axis, extreme)
    places = iota([x.shape[axis]] + [1] * (x.ndim - 1 - axis), int64)
    latest = scan(where((x == best) | (x != x), places, 0), axis, maximum)
    return gather(x, axis, latest), latest


class Sorted:
    """The elements along some axes as one row, last and sorted, with NaN at its end.

    A place is a tensor with one index for each row, on a last axis of its own.
    """

    def __init__(self, x: Tensor, axes: Any, keepdim: bool) -> None:
        self.shape = [
            1 if a in axes else n for a, n in enumerate(x.shape) if keepdim or a not in axes
        ]
        rows = flat(at_end(x, axes), x.ndim - len(axes))
        self.order, self.size = argsort(rows, -1), rows.shape[-1]
        self.rows = gather(rows, -1, self.order)

    def place(self, index: int) -> Tensor:
        return fill([*self.rows.shape[:-1], 1], int64, index)

    def values(self, place: Tensor) -> Tensor:
        return reshape(gather(self.rows, -1, place), self.shape)

    def indices(self, place: Tensor) -> Tensor:
        """Where the values were before sorting."""
        return reshape(gather(self.order, -1, place), self.shape)

    def picked(self, place: Tensor) -> tuple[Tensor, Tensor]:
        return self.values(place), self.indices(place)

    def count_of_numbers(self) -> Tensor:
        """Which is the place of the first NaN."""
        return _tensor.sum(_tensor.cast(self.rows == self.rows, int64), -1, True)

    def last_number(self) -> Tensor:
        """The place of the last element that is not NaN, or else 0."""
        return maximum(self.count_of_numbers() - 1, 0)

    def unless_nan(self, values: Tensor) -> Tensor:
        """A NaN spoils its whole row."""
        last = reshape(self.rows[..., -1], self.shape)
        return where(last != last, last, values)

    def commonest(self) -> Tensor:
        """The last place of the least of the commonest values."""
        rows, places = self.rows, iota(self.size, int64)
        is_start = rows != concat([rows[..., :1], rows[..., :-1]], -1)
        starts = scan(where(is_start, places, 0), rows.ndim - 1, maximum)
        return _tensor.argmax(places - starts, -1, True)

    def between(self, place: Tensor, interpolation: str) -> Tensor:
        """The values at places that are floats, of which each row may have several."""

        def at(rounding: Any) -> Tensor:
            return gather(self.rows, -1, _tensor.cast(rounding(place), int64))

        roundings = {"lower": _tensor.floor, "higher": _tensor.ceil, "nearest": _tensor.rint}
        if interpolation in roundings:
            return at(roundings[interpolation])
        low, part = at(_tensor.floor), place - _tensor.floor(place)
        share: Any = converted(part, (low * 1.0).dtype) if interpolation == "linear" else 0.5
        return where(part > 0, low * (1 - share) + at(_tensor.ceil) * share, low * 1.0)


INTERPOLATIONS = ("linear", "lower", "higher", "midpoint", "nearest")


def runs(op: str, x: Tensor, axis: int, sorts: bool) -> list[Tensor]:
    """Groups equal neighbours along an axis. Gives one of each group, the place of its first
    member, the group of each place, and the sizes of the groups."""
    rows = flat(at_end(x, [each for each in range(x.ndim) if each != axis]), 1)
    count, width = rows.shape
    order = iota(count, int64)
    for column in range(width - 1, -1, -1) if sorts else ():
        order = order[argsort(rows[order, column], 0)]
    rows = rows[order]
    is_first = fill(count, boolean, True)
    is_first[1:] = any_true(rows[1:] != rows[:-1], 1, False)
    starts = _tensor.nonzero(is_first, op)[:, 0]
    groups = _tensor.scatter(order, 0, order, _tensor.cumsum(_tensor.cast(is_first, int64), 0) - 1)
    ends = concat([starts, fill(1, int64, count)], 0)[1:]
    return [x[along(axis, order[starts])], order[starts], groups, ends - starts]


def search(rows: Tensor, values: Tensor, right: bool) -> Tensor:
    """A binary search of every value at once, in one sorted row or in the row of its batch."""
    shape, batch = values.shape, rows.shape[:-1]
    values = values if batch else flat(values)
    if values.dtype is not rows.dtype:
        values, rows = converted(values, float64), converted(rows, float64)
    steering, count = [rows.shape[-1], int(bool(right))], math.prod(batch)
    values = reshape(values, [count, values.shape[-1]])
    return _tensor.routine(_passed, rows, values, steering, [count], shape, int64)


def _passed(rows: Tensor, values: Tensor, size: int, right: int, count: int) -> Tensor:
    rows, passed, step = reshape(rows, [count, size]), fill(values.shape, int64, 0), 1
    while step * 2 <= size:
        step *= 2
    while step and size:
        further = minimum(passed + step, size)
        last = gather(rows, -1, further - 1)
        passed = where(values < last if right else values <= last, passed, further)
        step //= 2
    return passed


def is_among(x: Tensor, members: Tensor) -> Tensor:
    members = flat(members)
    members = members[argsort(members, 0)]
    return (search(members, x, False) < search(members, x, True)) & (x == x)

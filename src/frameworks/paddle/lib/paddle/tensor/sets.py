"""Distinct values, membership and counting."""

from __future__ import annotations

import math

import _tensor
from _tensor import resolve_axis

from paddle._api import Any, DType, Name, Tensor, function, method
from paddle.framework import boolean, converted, float32, float64, int32, int64, measured
from paddle.tensor import reduction
from paddle.tensor.manipulation import along, flatten, moveaxis


@method
def argwhere(input: Tensor) -> Tensor:
    return _tensor.nonzero(input)


def _runs(op: str, x: Tensor, axis: int | None, sorts: bool) -> list[Tensor]:
    """Groups equal neighbours along an axis. Gives one of each group, the place of its first
    member, the group of each place, and the sizes of the groups."""
    x = x.detach()
    if x.size == 0 and (sorts or axis is not None):
        return [_tensor.cast(x), *[_tensor.fill(0, int64, 0) for _ in range(3)]]
    if axis is None:
        x, axis = flatten(x), 0
    axis = resolve_axis(op, axis, x.ndim)
    rows = flatten(moveaxis(x, axis, 0)[..., None], 1)
    count, width = rows.shape
    order = _tensor.iota(count, int64)
    for column in range(width - 1, -1, -1) if sorts else ():
        order = order[_tensor.argsort(rows[order, column], 0)]
    rows = rows[order]
    is_first = _tensor.fill(count, boolean, True)
    is_first[1:] = reduction.any(rows[1:] != rows[:-1], 1)
    starts = _tensor.nonzero(is_first, op)[:, 0]
    groups = _tensor.scatter(order, 0, order, reduction.cumsum(is_first) - 1)
    ends = _tensor.concat([starts, _tensor.fill(1, int64, count)], 0)[1:]
    return [x[along(axis, order[starts])], order[starts], groups, ends - starts]


def _those_wanted(results: list[Tensor], wanted: list[bool], dtype: DType) -> Any:
    extras = [converted(results[i], dtype) for i, is_wanted in enumerate(wanted, 1) if is_wanted]
    return (results[0], *extras) if extras else results[0]


@method
def unique(
    x: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DType = "int64",
    sorted: bool = True,
    name: Name = None,
) -> Any:
    """Always sorted, as in Paddle."""
    wanted = [return_index, return_inverse, return_counts]
    return _those_wanted(_runs("unique", x, axis, True), wanted, dtype)


@method
def unique_consecutive(
    x: Tensor,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DType = "int64",
    name: Name = None,
) -> Any:
    wanted = [False, return_inverse, return_counts]
    return _those_wanted(_runs("unique_consecutive", x, axis, False), wanted, dtype)


@function
def searchsorted(
    sorted_sequence: Tensor,
    values: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
    *,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """A binary search of every value at once."""
    right = right or side == "right"
    if sorter is not None:
        sorted_sequence = sorted_sequence.take_along_axis(sorter, -1)
    shape, rows = values.shape, sorted_sequence.shape[:-1]
    if sorted_sequence.ndim == 0 or (rows and rows != shape[:-1]):
        raise ValueError(f"searchsorted: shapes {sorted_sequence.shape} and {shape} do not fit")
    values = values if rows else flatten(values)
    if values.dtype is not sorted_sequence.dtype:
        values, sorted_sequence = converted(values, float64), converted(sorted_sequence, float64)
    steering, count = [sorted_sequence.shape[-1], int(bool(right))], math.prod(rows)
    values = _tensor.reshape(values, [count, values.shape[-1]])
    passed = _tensor.routine(_passed, sorted_sequence, values, steering, [count], shape, int64)
    return converted(passed, int32 if out_int32 else int64)


def _passed(flat: Tensor, values: Tensor, size: int, right: int, count: int) -> Tensor:
    sorted_sequence = _tensor.reshape(flat, [count, size])
    passed, step = _tensor.fill(values.shape, int64, 0), 1
    while step * 2 <= size:
        step *= 2
    while step and size:
        further = _tensor.minimum(passed + step, size)
        last = _tensor.gather(sorted_sequence, -1, further - 1)
        passed = _tensor.where(values < last if right else values <= last, passed, further)
        step //= 2
    return passed


@method
def bucketize(
    x: Tensor,
    sorted_sequence: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
) -> Tensor:
    if sorted_sequence.ndim != 1:
        raise ValueError(f"bucketize: shape {sorted_sequence.shape} is not that of a vector")
    return searchsorted(sorted_sequence, x, out_int32, right)


@method
def isin(
    x: Tensor, test_x: Tensor, assume_unique: bool = False, invert: bool = False, name: Name = None
) -> Tensor:
    members = flatten(test_x)
    members = members[_tensor.argsort(members, 0)]
    found = (searchsorted(members, x) < searchsorted(members, x, right=True)) & (x == x)
    return ~found if invert else found


@method
def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, name: Name = None
) -> Tensor:
    minlength = measured("bincount", minlength)
    if x.ndim != 1 or (weights is not None and weights.shape != x.shape) or minlength < 0:
        raise ValueError(f"bincount: shape {x.shape} does not fit the weights or the length")
    size = max(_tensor.measure(_tensor.max(x), "bincount") + 1 if x.size else 0, int(minlength))
    if weights is None:
        weights = _tensor.fill(x.shape, int64, 1)
    elif weights.dtype is not float32:
        weights = _tensor.cast(weights, float64)
    bins = _tensor.fill(size, weights.dtype, 0)
    return _tensor.scatter_add(bins, 0, _tensor.check_index(x, size), weights.detach())

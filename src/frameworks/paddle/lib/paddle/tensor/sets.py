"""Distinct values, membership and counting."""

from __future__ import annotations

import _tensor
from _composites import ordering, statistics
from _tensor import resolve_axis

from paddle._api import Any, DType, Name, Tensor, function, method
from paddle.framework import converted, float32, float64, int32, int64, measured
from paddle.tensor.manipulation import flatten


@method
def argwhere(input: Tensor) -> Tensor:
    return _tensor.nonzero(input)


def _runs(op: str, x: Tensor, axis: int | None, sorts: bool) -> list[Tensor]:
    x = x.detach()
    if x.size == 0 and (sorts or axis is not None):
        return [_tensor.cast(x), *[_tensor.fill(0, int64, 0) for _ in range(3)]]
    if axis is None:
        x, axis = flatten(x), 0
    return ordering.runs(op, x, resolve_axis(op, axis, x.ndim), sorts)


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
    right = right or side == "right"
    if sorter is not None:
        sorted_sequence = sorted_sequence.take_along_axis(sorter, -1)
    shape, rows = values.shape, sorted_sequence.shape[:-1]
    if sorted_sequence.ndim == 0 or (rows and rows != shape[:-1]):
        raise ValueError(f"searchsorted: shapes {sorted_sequence.shape} and {shape} do not fit")
    return converted(ordering.search(sorted_sequence, values, right), int32 if out_int32 else int64)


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
    found = ordering.is_among(x, test_x)
    return ~found if invert else found


@method
def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, name: Name = None
) -> Tensor:
    minlength = measured("bincount", minlength)
    if x.ndim != 1 or (weights is not None and weights.shape != x.shape) or minlength < 0:
        raise ValueError(f"bincount: shape {x.shape} does not fit the weights or the length")
    if weights is None:
        weights = _tensor.fill(x.shape, int64, 1)
    elif weights.dtype is not float32:
        weights = _tensor.cast(weights, float64)
    return statistics.tally("bincount", x, weights.detach(), int(minlength))

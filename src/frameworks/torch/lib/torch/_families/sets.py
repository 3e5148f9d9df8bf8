"""Distinct values, searches, membership and histograms."""

from __future__ import annotations

import math

import _tensor
from _composites import converted, float32, float64, int64, ordering, statistics, widened
from _composites.arranging import flat
from _tensor import resolve_axis

from torch import return_types
from torch._api import Any, Operand, Tensor, function, method
from torch._checks import (
    check_alike,
    check_floats,
    check_numbers,
    check_tensors,
    is_exact,
    number,
    require,
)
from torch._families.promotion import promoted

_Histogram = return_types.define("histogram", "hist bin_edges")


@method
def argwhere(input: Tensor) -> Tensor:
    return input.nonzero()


def _distinct(op: str, x: Tensor, dim: int | None, has_inverse: bool, has_counts: bool) -> Any:
    source, axis = (flat(x), 0) if dim is None else (x, resolve_axis(op, dim, x.ndim))
    values, _, inverse, counts = ordering.runs(op, source.detach(), axis, op == "unique")
    inverse = _tensor.reshape(inverse, x.shape) if dim is None else inverse
    extras = [inverse] * bool(has_inverse) + [counts] * bool(has_counts)
    return (values, *extras) if extras else values


@method
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Always sorted, as in PyTorch."""
    return _distinct("unique", input, dim, return_inverse, return_counts)


@method
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    return _distinct("unique_consecutive", input, dim, return_inverse, return_counts)


@function
def searchsorted(
    sorted_sequence: Tensor,
    input: Operand,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    check_tensors("searchsorted", sorted_sequence)
    if side not in (None, "right") and (side != "left" or right):
        raise RuntimeError(f"searchsorted: side={side!r} does not go with right={right}")
    rows, values = promoted(sorted_sequence, input)
    if rows.ndim == 0 or (rows.ndim > 1 and rows.shape[:-1] != values.shape[:-1]):
        raise RuntimeError(f"searchsorted: {list(rows.shape)} and {list(values.shape)} do not fit")
    rows = rows if sorter is None else rows.gather(-1, sorter)
    places = ordering.search(rows.detach(), values.detach(), right or side == "right")
    return converted(places, "int32" if out_int32 else int64)


@function
def bucketize(
    input: Operand, boundaries: Tensor, *, out_int32: bool = False, right: bool = False
) -> Tensor:
    if boundaries.ndim != 1:
        raise RuntimeError(f"bucketize: shape {list(boundaries.shape)} is not that of a vector")
    return searchsorted(boundaries, input, out_int32=out_int32, right=right)


@function
def isin(
    elements: Operand, test_elements: Operand, *, assume_unique: bool = False, invert: bool = False
) -> Tensor:
    x, members = promoted(elements, test_elements)
    check_numbers("isin", x)
    found = ordering.is_among(x.detach(), members.detach())
    return ~found if invert else found


@method
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    minlength, shape = number("bincount", minlength), input.shape
    check_numbers("bincount", input)
    if not is_exact(input.dtype):
        raise NotImplementedError(f"bincount: {input.dtype} is not an integer")
    if len(shape) != 1 or (weights is not None and weights.shape != shape) or minlength < 0:
        raise RuntimeError(f"bincount: shape {list(shape)} does not fit the weights or the length")
    require(input >= 0, "bincount: an element is negative")
    if weights is None:
        weights = _tensor.fill(shape, int64, 1)
    elif weights.dtype is not float32:
        weights = converted(weights, float64)
    return statistics.tally("bincount", converted(input, int64), weights.detach(), minlength)


@method
def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    if is_exact(input.dtype):
        raise NotImplementedError(f"histc: {input.dtype} is not a float")
    x, min, max = widened(flat(input.detach())), number("histc", min), number("histc", max)
    if bins < 1 or not -math.inf < min <= max < math.inf:
        raise RuntimeError(f"histc: cannot make {bins} bins from {min} to {max}")
    if min == max:
        require(abs(x) < math.inf, "histc: the range of the elements is not finite")
    return converted(statistics.even_histogram(x, bins, min, max, None)[0], input.dtype)


@method
def histogram(
    input: Tensor, bins: Any = 100, *, range: Any = None, weight: Any = None, density: bool = False
) -> Any:
    check_floats("histogram", input)
    x = flat(input.detach())
    if isinstance(bins, Tensor):
        check_alike("histogram", input, bins)
        edges = _tensor.cast(bins.detach())
    else:
        if range is None and _tensor.count(x):
            low, high = _tensor.min(x), _tensor.max(x)
        else:
            low, high = _tensor.from_data(range or (0, 1), float64)
        require(
            (low <= high) & (high - low < math.inf) & (bins > 0), "histogram: no such bins exist"
        )
        edges = converted(statistics.even_edges(low, high, bins, 0.5), x.dtype)
    weight = None if weight is None else _tensor.reshape(weight.detach(), x.shape)
    counts = statistics.histogram(x[:, None], [edges], weight, density)
    return _Histogram((converted(counts, x.dtype), edges))

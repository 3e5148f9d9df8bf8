"""Counting elements by the bins in which they lie."""

from __future__ import annotations

import math

import _tensor
from _composites import statistics

from paddle._api import Any, Name, Sequence, Tensor, method
from paddle.framework import converted, float32, float64, get_default_dtype
from paddle.tensor.manipulation import flatten


@method
def histogram(
    input: Tensor,
    bins: int = 100,
    min: float = 0.0,
    max: float = 0.0,
    weight: Tensor | None = None,
    density: bool = False,
    name: Name = None,
) -> Tensor:
    if bins < 1 or not -math.inf < min <= max < math.inf:
        raise ValueError(f"histogram: cannot make {bins} bins from {min} to {max}")
    if input.size == 0:
        return _tensor.fill(bins, input.dtype, 0)
    x = _tensor.cast(flatten(input.detach()), float64)
    weight = None if weight is None else _tensor.cast(flatten(weight.detach()), float32)
    counts, width = statistics.even_histogram(x, bins, min, max, weight)
    return counts / _tensor.sum(counts) / width if density else counts


@method
def histogram_bin_edges(
    input: Tensor, bins: int = 100, min: float = 0.0, max: float = 0.0, name: Name = None
) -> Tensor:
    if max < min:
        raise ValueError(f"histogram_bin_edges: min {min} is greater than max {max}")
    low, high = _tensor.fill((), float64, min), _tensor.fill((), float64, max)
    if min == 0 and max == 0:
        low, high = _tensor.min(input.detach()), _tensor.max(input.detach())
    return converted(statistics.even_edges(low, high, bins, 0.5), get_default_dtype())


def _edges_of_axes(points: Tensor, bins: Any, ranges: Sequence[float] | None) -> list[Tensor]:
    """A tuple has the edges themselves, and a list the number of bins."""
    rank = points.shape[1]
    bins = [bins] * rank if isinstance(bins, int) else bins
    if len(bins) != rank or (ranges is not None and len(ranges) != 2 * rank):
        raise AssertionError(f"histogramdd: the bins or the ranges do not fit {rank} coordinates")
    if isinstance(bins, tuple):
        return [_tensor.from_data(edges, points.dtype) for edges in bins]
    if not all([isinstance(count, int) for count in bins]):
        raise ValueError("histogramdd: a list of bins must hold ints")
    if ranges is None:
        lows, highs = _tensor.min(points, 0), _tensor.max(points, 0)
    else:
        bounds = _tensor.from_data(ranges, points.dtype)
        lows, highs = bounds[::2], bounds[1::2]
    return [
        converted(statistics.even_edges(lows[i], highs[i], bins[i], 0), points.dtype)
        for i in range(rank)
    ]


@method
def histogramdd(
    x: Tensor,
    bins: Any = 10,
    ranges: Sequence[float] | None = None,
    density: bool = False,
    weights: Tensor | None = None,
    name: Name = None,
) -> tuple[Tensor, list[Tensor]]:
    if x.ndim < 2 or (weights is not None and weights.shape != x.shape[:-1]):
        raise AssertionError(f"histogramdd: shape {x.shape} is not that of points with weights")
    points = flatten(x.detach(), 0, -2)
    edges = _edges_of_axes(points, bins, ranges)
    weights = None if weights is None else flatten(weights.detach())
    return converted(statistics.histogram(points, edges, weights, density), x.dtype), edges

"""Counting elements by the bins in which they lie."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, Name, Sequence, Tensor, method
from paddle.framework import converted, float32, float64, get_default_dtype, int64
from paddle.tensor.manipulation import flatten
from paddle.tensor.sets import searchsorted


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
    low, high = _tensor.fill((), float64, min), _tensor.fill((), float64, max)
    if min == max and x.size:
        low, high = _tensor.min(x), _tensor.max(x)
    margin = _tensor.cast(low == high, float64)
    low, high = low - margin, high + margin
    is_inside = (x >= low) & (x <= high)
    places = _tensor.cast(_tensor.where(is_inside, (x - low) * bins / (high - low), 0), int64)
    shares = converted(is_inside, int64)
    if weight is not None:
        shares = _tensor.where(is_inside, _tensor.cast(flatten(weight.detach()), float32), 0)
    counts = _tensor.fill(bins, shares.dtype, 0)
    counts = _tensor.scatter_add(counts, 0, _tensor.minimum(places, bins - 1), shares)
    return counts / _tensor.sum(counts) / ((high - low) / bins) if density else counts


def _even_edges(low: Tensor, high: Tensor, bins: int, margin: float) -> Tensor:
    """A range of no width is first given the margin on both sides."""
    low, high = converted(low, float64), converted(high, float64)
    widening = _tensor.cast(low == high, float64) * margin
    low, high, steps = low - widening, high + widening, _tensor.iota(bins + 1, float64)
    return _tensor.where(steps == bins, high, steps * ((high - low) / bins) + low)


@method
def histogram_bin_edges(
    input: Tensor, bins: int = 100, min: float = 0.0, max: float = 0.0, name: Name = None
) -> Tensor:
    if max < min:
        raise ValueError(f"histogram_bin_edges: min {min} is greater than max {max}")
    low, high = _tensor.fill((), float64, min), _tensor.fill((), float64, max)
    if min == 0 and max == 0:
        low, high = _tensor.min(input.detach()), _tensor.max(input.detach())
    return converted(_even_edges(low, high, bins, 0.5), get_default_dtype())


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
        converted(_even_edges(lows[i], highs[i], bins[i], 0), points.dtype) for i in range(rank)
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
    all_edges, shape = _edges_of_axes(points, bins, ranges), []
    shares: Any = 1.0 if weights is None else converted(flatten(weights.detach()), float64)
    cells, volumes = _tensor.fill((), int64, 0), _tensor.fill((), float64, 1)
    for axis, edges in enumerate(all_edges):
        values, count = points[:, axis], edges.shape[0] - 1
        is_inside = (values >= edges[0]) & (values <= edges[-1])
        shares = _tensor.where(is_inside, shares, _tensor.fill((), float64, 0))
        cells = cells * count + searchsorted(edges[1:-1], values, right=True)
        volumes = volumes[..., None] * converted(edges[1:] - edges[:-1], float64)
        shape.append(count)
    counts = _tensor.scatter_add(_tensor.fill(math.prod(shape), float64, 0), 0, cells, shares)
    counts = _tensor.reshape(counts, shape)
    counts = counts / _tensor.sum(counts) / volumes if density else counts
    return converted(counts, x.dtype), all_edges

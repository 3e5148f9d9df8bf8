"""Differences, integrals and histograms. Axes are resolved."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, fill, scatter_add, where

from _composites import Any, boolean, converted, float64, int64
from _composites.ordering import search
from _composites.shaping import narrowed


def _neighbours(x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """The later, and the earlier."""
    return narrowed(x, axis, 1, None), narrowed(x, axis, None, -1)


def differences(x: Tensor, axis: int, order: int = 1) -> Tensor:
    for _ in range(min(order, x.shape[axis])):
        later, earlier = _neighbours(x, axis)
        x = later != earlier if x.dtype is boolean else later - earlier
    return x


def trapezoids(y: Tensor, x: Tensor | None, dx: Any, axis: int) -> Tensor:
    """The area between each two points, which are at `x` or else `dx` apart."""
    if x is not None and x.ndim > 1:
        dx = differences(x, axis)
    elif x is not None:
        dx = differences(x, 0)[(..., *[None] * (y.ndim - 1 - axis))]
    later, earlier = _neighbours(y, axis)
    return (later + earlier) * (1 if dx is None else dx) / 2


def tally(op: str, x: Tensor, weights: Tensor, least: int) -> Tensor:
    """The total weight of each natural number up to the greatest, and of `least` at least."""
    size = max(_tensor.measure(_tensor.max(x), op) + 1 if _tensor.count(x) else 0, least)
    return scatter_add(fill(size, weights.dtype, 0), 0, _tensor.check_index(x, size), weights)


def even_histogram(
    x: Tensor, bins: int, low: Any, high: Any, weights: Any
) -> tuple[Tensor, Tensor]:
    """Of a vector, between its own extremes if the bounds are equal. Gives the bins' width too."""
    if low == high and _tensor.count(x):
        low, high = _tensor.min(x), _tensor.max(x)
    else:
        low, high = fill((), x.dtype, low), fill((), x.dtype, high)
    margin = _tensor.cast(low == high, x.dtype)
    low, high = low - margin, high + margin
    is_inside = (x >= low) & (x <= high)
    places = _tensor.cast(where(is_inside, (x - low) * bins / (high - low), 0), int64)
    shares = converted(is_inside, int64) if weights is None else where(is_inside, weights, 0)
    counts = scatter_add(fill(bins, shares.dtype, 0), 0, _tensor.minimum(places, bins - 1), shares)
    return counts, (high - low) / bins


def even_edges(low: Tensor, high: Tensor, bins: int, margin: float) -> Tensor:
    """In float64. A range of no width is first given the margin on both sides."""
    low, high = converted(low, float64), converted(high, float64)
    widening = _tensor.cast(low == high, float64) * margin
    low, high, steps = low - widening, high + widening, _tensor.iota(bins + 1, float64)
    return where(steps == bins, high, steps * ((high - low) / bins) + low)


def histogram(points: Tensor, all_edges: list[Tensor], weights: Any, is_density: bool) -> Tensor:
    """In float64, of rows of coordinates, with the edges of each axis."""
    shares: Any = 1.0 if weights is None else converted(weights, float64)
    cells, volumes, shape = fill((), int64, 0), fill((), float64, 1), []
    for axis, edges in enumerate(all_edges):
        values, count = points[:, axis], edges.shape[0] - 1
        shares = where((values >= edges[0]) & (values <= edges[-1]), shares, fill((), float64, 0))
        cells = cells * count + search(edges[1:-1], values, True)
        volumes = volumes[..., None] * converted(edges[1:] - edges[:-1], float64)
        shape.append(count)
    counts = scatter_add(fill(math.prod(shape), float64, 0), 0, cells, shares)
    counts = _tensor.reshape(counts, shape)
    return counts / _tensor.sum(counts) / volumes if is_density else counts

"""Scatters that combine the values for one place.

The arguments are those of `_tensor.scatter`. Unless one `keeps` them, the old elements at the
places that are named take no part.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, gather, scatter, scatter_add, where

from _composites import converted, int64


def combined(x: Tensor, axis: int, at: Tensor, values: Tensor, how: str, keeps: bool) -> Tensor:
    """`how` is "add", "mean", "mul", "amax" or "amin"."""
    if how == "mul":
        return product(x, axis, at, values, keeps)
    if how in ("amax", "amin"):
        return extreme(x, axis, at, values, keeps, how == "amax")
    start = x if keeps else scatter(x, axis, at, _tensor.fill(at.shape, x.dtype, 0))
    total = scatter_add(start, axis, at, values)
    if how == "add":
        return total
    ones = _tensor.fill(at.shape, x.dtype, 1)
    counts = combined(_tensor.fill(x.shape, x.dtype, 1), axis, at, ones, "add", keeps)
    return total / counts if x.dtype.is_floating_point else total // counts


def _places(x: Tensor, axis: int) -> Tensor:
    """For each element, its own place along the axis."""
    return _tensor.expand(_tensor.iota([x.shape[axis]] + [1] * (x.ndim - 1 - axis), int64), x.shape)


def _with_old(
    x: Tensor, axis: int, at: Tensor, values: Tensor, keeps: bool
) -> tuple[Tensor, Tensor]:
    """Places and values, in which the old elements come first if they take part."""
    if not keeps:
        return at, values
    places = [_places(x, axis), converted(at, int64)]
    return _tensor.concat(places, axis), _tensor.concat([x, values], axis)


def extreme(
    x: Tensor, axis: int, at: Tensor, values: Tensor, keeps: bool, is_greatest: bool
) -> Tensor:
    """The values are sent in order, so that the winner comes last. A NaN always wins."""
    at, values = _with_old(x, axis, at, values, keeps)
    plain, is_float = values.detach(), values.dtype.is_floating_point
    order = _tensor.argsort(plain if is_greatest else -plain if is_float else ~plain, axis)
    result = scatter(x, axis, gather(at, axis, order), gather(plain, axis, order))
    if not is_float:
        return result
    # Equal winners share the gradient, through a term that is zero.
    wins = (plain == gather(result, axis, at)) & (plain - plain == 0)
    zeros = _tensor.fill(x.shape, x.dtype, 0)
    ties = gather(scatter_add(zeros, axis, at, _tensor.cast(wins, x.dtype)), axis, at)
    shares = where(wins, plain - values, 0) / where(wins, ties, 1)
    return result - scatter_add(zeros, axis, at, shares)


def product(x: Tensor, axis: int, at: Tensor, values: Tensor, keeps: bool) -> Tensor:
    """The values are sorted by place, and the last of each run has the product of the run."""
    order = _tensor.argsort(at, axis)
    at, values = gather(at, axis, order), gather(values, axis, order)
    shape = at.shape
    runs = _tensor.reshape(at, [math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])])
    totals = _tensor.routine(_running_products, values, runs, [shape[axis]], [], shape)
    return scatter(x, axis, at, totals * gather(x, axis, at) if keeps else totals)


def _running_products(flat: Tensor, runs: Tensor, size: int) -> Tensor:
    """Each step doubles the stretch that a place has taken in."""
    x, reach = _tensor.reshape(flat, runs.shape), 1
    while reach < size:
        earlier = where(runs[:, :-reach] == runs[:, reach:], x[:, :-reach], 1)
        x = _tensor.concat([x[:, :reach], earlier * x[:, reach:]], 1)
        reach *= 2
    return x

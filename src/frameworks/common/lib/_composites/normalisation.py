"""Normalisation, the norms of vectors, and bounding those of an embedding."""

from __future__ import annotations

import math

import _tensor

from _composites import Tensor, converted


def standardised(x: Tensor, axes: list[int], epsilon: float) -> tuple[Tensor, Tensor, Tensor]:
    """Also gives the mean and the biased variance."""
    count = math.prod([x.shape[axis] for axis in axes])
    mean = _tensor.sum(x, axes, True) / count
    centred = x - mean
    variance = _tensor.sum(centred * centred, axes, True) / count
    return centred * (1 / _tensor.sqrt(variance + epsilon)), mean, variance


def standardised_groups(x: Tensor, count: int, epsilon: float) -> Tensor:
    batch, channels, *extent = x.shape
    groups = _tensor.reshape(x, [batch, count, channels // count * math.prod(extent)])
    return _tensor.reshape(standardised(groups, [-1], epsilon)[0], x.shape)


def track(running: Tensor, latest: Tensor, kept: float) -> None:
    old = running.detach()
    new = old * kept + _tensor.reshape(latest.detach(), old.shape) * (1 - kept)
    _tensor.write(old, converted(new, old.dtype))


def vector_norm(x: Tensor, p: float, axis: int) -> Tensor:
    """Keeps the axis."""
    if abs(p) == math.inf:
        return (_tensor.max if p > 0 else _tensor.min)(abs(x), axis, True)
    total = _tensor.sum(x * x if p == 2 else abs(x) ** p, axis, True)
    # The root has no finite derivative at zero, so it is not taken there.
    safe = _tensor.where(total == 0, 1, total)
    return _tensor.where(total == 0, 0, _tensor.sqrt(safe) if p == 2 else safe ** (1 / p))


def uses(index: Tensor, table: Tensor) -> Tensor:
    """How often the index names each row."""
    places = _tensor.reshape(index, _tensor.count(index))
    none = _tensor.fill(table.shape[0], table.dtype, 0)
    return _tensor.scatter_add(none, 0, places, _tensor.fill(_tensor.count(index), table.dtype, 1))


def shared_gradient(rows: Tensor, index: Tensor, table: Tensor) -> Tensor:
    """The rows that were looked up. The uses of each now give it their mean gradient."""
    fixed = rows.detach()
    return fixed + (rows - fixed) / uses(index, table)[index][..., None]


def shorten_rows(table: Tensor, index: Tensor, max_norm: float, norm_type: float) -> None:
    norms = vector_norm(table, norm_type, 1)
    is_long = (uses(index, table)[:, None] > 0) & (norms > max_norm)
    _tensor.write(table, _tensor.where(is_long, table * (max_norm / (norms + 1e-7)), table))


def greatest_singular_value(
    matrix: Tensor, left: Tensor, right: Tensor, steps: int, epsilon: float
) -> Tensor:
    """By power iteration from guesses at its two vectors, which then count as constants."""
    fixed = matrix.detach()
    for _ in range(steps):
        right = _tensor.matmul(left, fixed)
        right = right / (vector_norm(right, 2, 0) + epsilon)
        left = _tensor.matmul(fixed, right)
        left = left / (vector_norm(left, 2, 0) + epsilon)
    return _tensor.sum(left * _tensor.matmul(matrix, right))

"""Linear systems and determinants, for Paddle and NumPy alike."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor


def eliminate(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Gauss-Jordan elimination of [A B] with partial pivoting. Gives the solution X of A X = B, and
    factors whose product is the determinant of A."""
    *batch, size, width = rows.shape
    unused, others = _tensor.fill((), "int64", 0), [math.prod(batch), width]
    both = _tensor.routine(_steps, rows, unused, [size], others, rows.shape)
    ones = _tensor.fill([*batch, 1], rows.dtype, 1)
    return both[..., size:], _tensor.concat([ones, both[..., 0]], -1) if size else ones


def _steps(flat: Tensor, _: Tensor, size: int, count: int, width: int) -> Tensor:
    """Gives [F X], where each column of F has the factors."""
    rows = _tensor.reshape(flat, [count, size, width])
    places = _tensor.iota((size, 1), "int64")
    factors = []
    for k in range(size):
        best = _tensor.argmax(abs(rows[..., k:, k : k + 1]), -2, True) + k
        swap = _tensor.where(places == k, best, _tensor.where(places == best, k, places))
        rows = _tensor.gather(rows, -2, _tensor.expand(swap, rows.shape))
        pivot = rows[..., k : k + 1, k : k + 1]
        factors.append(_tensor.where(best == k, pivot, -pivot))
        unit = rows[..., k : k + 1, :] / _tensor.where(pivot == 0, 1, pivot)
        rows = _tensor.where(places == k, unit, rows - rows[..., k : k + 1] * unit)
    if factors:
        rows = _tensor.where(_tensor.iota(width, "int64") < size, _tensor.concat(factors, 1), rows)
    return rows

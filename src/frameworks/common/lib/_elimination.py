"""Linear systems and determinants, for Paddle and NumPy alike."""

from __future__ import annotations

import _tensor
from _tensor import Tensor


def eliminate(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Gauss-Jordan elimination of [A B] with partial pivoting. Gives the solution X of A X = B, and
    factors whose product is the determinant of A."""
    size = rows.shape[-2]
    places = _tensor.iota((size, 1), "int64")
    factors = [_tensor.fill([*rows.shape[:-2], 1], rows.dtype, 1)]
    for k in range(size):
        best = _tensor.argmax(abs(rows[..., k:, k : k + 1]), -2, True) + k
        swap = _tensor.where(places == k, best, _tensor.where(places == best, k, places))
        rows = _tensor.gather(rows, -2, _tensor.expand(swap, rows.shape))
        pivot = rows[..., k : k + 1, k : k + 1]
        factors.append(_tensor.where(best == k, pivot, -pivot)[..., 0])
        unit = rows[..., k : k + 1, :] / _tensor.where(pivot == 0, 1, pivot)
        rows = _tensor.where(places == k, unit, rows - rows[..., k : k + 1] * unit)
    return rows[..., size:], _tensor.concat(factors, -1)

"""Small steps on stacks of matrices, real or complex."""

from __future__ import annotations

import _complex
import _tensor
from _composites import Any, float64, int64, transposed
from _tensor import Tensor


def complex_dtype(dtype: Any) -> Any:
    """The complex dtype of the same precision."""
    return _complex.COMPLEX128 if _complex.part_dtype(dtype) is float64 else _complex.COMPLEX64


def like(x: Tensor, result: Tensor) -> Tensor:
    """A tensor of its own with the precision of `x`, which stays real or complex."""
    if result.dtype.is_complex:
        return _tensor.cast(result, complex_dtype(x.dtype))
    return _tensor.cast(result, _complex.part_dtype(x.dtype) if x.dtype.is_complex else x.dtype)


def conjugate(x: Tensor) -> Tensor:
    return _complex.conjugate(x) if x.dtype.is_complex else x


def real(x: Tensor) -> Tensor:
    return _complex.parts(x)[0] if x.dtype.is_complex else x


def star(a: Tensor) -> Tensor:
    """The conjugate transpose."""
    return conjugate(transposed(a))


def product(first: Tensor, *others: Tensor) -> Tensor:
    for factor in others:
        first = _tensor.matmul(first, factor)
    return first


def offsets(m: int, n: int) -> Tensor:
    """How far above the diagonal each place is."""
    return _tensor.iota(n, int64) - _tensor.iota((m, 1), int64)


def identity(m: int, n: int, dtype: Any) -> Tensor:
    return _tensor.cast(offsets(m, n) == 0, dtype)


def lower(a: Tensor, strictly: bool = False) -> Tensor:
    return _tensor.where(offsets(*a.shape[-2:]) <= -int(strictly), a, 0)


def upper(a: Tensor, strictly: bool = False) -> Tensor:
    return _tensor.where(offsets(*a.shape[-2:]) >= int(strictly), a, 0)


def diagonal(a: Tensor) -> Tensor:
    return _tensor.sum(_tensor.where(offsets(*a.shape[-2:]) == 0, a, 0), -1)


def with_diagonal(a: Tensor | float, values: Tensor) -> Tensor:
    size = values.shape[-1]
    return _tensor.where(offsets(size, size) == 0, values[..., None], a)


def anywhere(mask: Tensor, axes: Any) -> Tensor:
    """Along axes that may be empty."""
    return _tensor.sum(_tensor.cast(mask, int64), axes) > 0


def rows_at(a: Tensor, order: Tensor) -> Tensor:
    return _tensor.gather(a, -2, _tensor.expand(order[..., None], a.shape))


def stacked_alike(*operands: Tensor) -> list[Tensor]:
    """Broadcasts all axes but the last two."""
    batch: Any = _tensor.fill((), "bool", 0)
    for each in operands:
        batch = batch | _tensor.expand(_tensor.fill((), "bool", 0), each.shape[:-2])
    return [_tensor.expand(each, [*batch.shape, -1, -1]) for each in operands]

"""Asking which dtype an op would give."""

from __future__ import annotations

import _tensor
from _composites import boolean, converted

from torch._api import DType, Operand, Tensor, function

Tensor._promotes_by_parts = Tensor._interleaves_parts = True  # see `_complex`


@function
def result_type(tensor: Operand, other: Operand) -> DType:
    samples = [
        _tensor.fill([0] if each.ndim else [], each.dtype, 0)
        if isinstance(each, _tensor.Tensor)
        else each
        for each in (tensor, other)
    ]
    return _tensor.mul(*samples).dtype


@function
def promote_types(type1: DType, type2: DType) -> DType:
    return _tensor.mul(_tensor.fill(0, type1, 0), _tensor.fill(0, type2, 0)).dtype


def _kind(dtype: DType) -> int:
    return 3 if dtype.is_complex else 2 if dtype.is_floating_point else dtype is not boolean


@function
def can_cast(from_: DType, to: DType) -> bool:
    return _kind(from_) <= _kind(to)


def promoted(x: Operand, y: Operand) -> list[Tensor]:
    """Both as tensors of the dtype of their result."""
    dtype = result_type(x, y)
    return [
        converted(each, dtype) if isinstance(each, Tensor) else _tensor.fill((), dtype, each)
        for each in (x, y)
    ]

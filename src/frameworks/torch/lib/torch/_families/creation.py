"""New tensors."""

from __future__ import annotations

import _tensor

from torch._api import Any, DType, Shape, Tensor, function, refuse
from torch._settings import require_cpu


def sizes_of(sizes: tuple[Any, ...]) -> Shape:
    """The shape that `f(2, 3)` and `f((2, 3))` both mean."""
    return sizes[0] if len(sizes) == 1 else sizes


def made(
    tensor: Tensor, device: Any = None, requires_grad: bool = False, pin_memory: bool = False
) -> Tensor:
    """Applies the options that every maker of tensors takes."""
    require_cpu(device)
    refuse("a new tensor", pin_memory=pin_memory)
    tensor.requires_grad = requires_grad
    return tensor


@function
def tensor(data: Any, *, dtype: DType = None, **options: Any) -> Tensor:
    return made(_tensor.from_data(data, dtype), **options)


@function
def zeros(*size: Any, dtype: DType = None, **options: Any) -> Tensor:
    return made(_tensor.fill(sizes_of(size), dtype, 0), **options)


@function
def ones(*size: Any, dtype: DType = None, **options: Any) -> Tensor:
    return made(_tensor.fill(sizes_of(size), dtype, 1), **options)


@function
def rand(*size: Any, dtype: DType = None, **options: Any) -> Tensor:
    return made(_tensor.random(sizes_of(size), dtype), **options)

"""What a tensor says of itself, and its conversions to Python's values."""

from __future__ import annotations

import math

import _tensor

from paddle._api import DType, Name, Tensor, function, method, tensor_method
from paddle.framework import boolean, converted, int64


@function
def is_tensor(x: object) -> bool:
    return isinstance(x, Tensor)


@method
def is_floating_point(x: Tensor) -> bool:
    return x.dtype.is_floating_point


@method
def is_integer(x: Tensor) -> bool:
    return not x.dtype.is_floating_point and x.dtype is not boolean


@function
def shape(input: Tensor) -> Tensor:
    return _tensor.from_data(input.shape, int64)


@method
def numel(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.fill((), int64, x.size)


@function
def tolist(x: Tensor) -> object:
    return x.tolist()


@method
def cast(x: Tensor, dtype: DType) -> Tensor:
    return _tensor.cast(x, dtype)


@tensor_method
def astype(self: Tensor, dtype: DType) -> Tensor:
    return converted(self, dtype)


@tensor_method
def dim(self: Tensor) -> int:
    return self.ndim


@tensor_method
def element_size(self: Tensor) -> int:
    return self.dtype.itemsize


@tensor_method
def cpu(self: Tensor) -> Tensor:
    return self


@tensor_method
def contiguous(self: Tensor) -> Tensor:
    return self if self.is_contiguous() else _tensor.cast(self)


@tensor_method
def __ceil__(self: Tensor) -> int:
    return math.ceil(self.item())


@tensor_method
def __floor__(self: Tensor) -> int:
    return math.floor(self.item())


@tensor_method
def __format__(self: Tensor, spec: str) -> str:
    return format(self.item() if self.ndim == 0 else str(self), spec)


@tensor_method
def __deepcopy__(self: Tensor, memo: dict[int, object]) -> Tensor:
    copy = type(self)(_tensor.cast(self.detach()))
    copy.stop_gradient = self.stop_gradient
    return copy


Tensor.ndimension = dim

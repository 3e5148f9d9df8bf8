"""How a tensor lies in memory, and which memory that is."""

from __future__ import annotations

import _sotto
import _tensor
from _composites.memory import address_of, strides_of

from torch._api import Any, DType, Shape, Tensor, function, method, tensor_method
from torch._checks import check_dtype
from torch._families.creation import made
from torch._families.inplace import become
from torch.storage import UntypedStorage


@tensor_method
def stride(self: Tensor, dim: int | None = None) -> Any:
    strides = tuple(strides_of(self))
    return strides if dim is None else strides[_tensor.resolve_axis("stride", dim, self.ndim)]


@tensor_method
def dim_order(self: Tensor) -> tuple[int, ...]:
    strides = strides_of(self)
    return tuple(sorted(range(self.ndim), key=lambda axis: -strides[axis]))


@tensor_method
def storage_offset(self: Tensor) -> int:
    return _tensor.offset(self) // (2 if self.dtype.is_complex else 1)


@tensor_method
def data_ptr(self: Tensor) -> int:
    return address_of(self) if _tensor.count(self) else 0


@tensor_method
def untyped_storage(self: Tensor) -> UntypedStorage:
    return UntypedStorage.of(self)


@tensor_method
def is_set_to(self: Tensor, tensor: Tensor) -> bool:
    places = [(address_of(x), x.shape, stride(x)) for x in (self, tensor)]
    return places[0] == places[1]


@method
def as_strided(
    input: Tensor, size: Shape, stride: Shape, storage_offset: int | None = None
) -> Tensor:
    shift = 0 if storage_offset is None else storage_offset - _tensor.offset(input)
    return _tensor.window(input, size, stride, shift)


@method
def as_strided_(
    input: Tensor, size: Shape, stride: Shape, storage_offset: int | None = None
) -> Tensor:
    return become("as_strided_", input, as_strided(input, size, stride, storage_offset))


@function
def empty_strided(size: Shape, stride: Shape, *, dtype: DType = None, **options: Any) -> Tensor:
    span = 1 + sum([(n - 1) * step for n, step in zip(size, stride, strict=True)])
    room = _tensor.fill(0 if 0 in size else span, check_dtype(dtype), 0)
    return made(_tensor.window(room, size, stride, 0).detach(), **options)


@tensor_method
def new_empty_strided(
    self: Tensor, size: Shape, stride: Shape, *, dtype: DType = None, **options: Any
) -> Tensor:
    return empty_strided(size, stride, dtype=dtype or self.dtype, **options)


@tensor_method
def set_(
    self: Tensor,
    source: Any = None,
    storage_offset: int = 0,
    size: Shape = None,
    stride: Shape = None,
) -> Tensor:
    """From now on it stands for elements of `source`, which is a tensor or a storage."""
    if self.requires_grad and _tensor.grad_enabled.cell_contents:
        if self.is_leaf:
            raise RuntimeError("set_: a leaf tensor that needs a gradient cannot be changed")
        raise _sotto.unsupported("Tensor.set_ of a computed tensor that needs a gradient")
    if isinstance(source, UntypedStorage):
        source = source.elements(self.dtype)
    data = _tensor.fill(0, self.dtype, 0) if source is None else source.detach()
    if data.dtype is not self.dtype:
        raise RuntimeError(f"set_: a tensor of {self.dtype} cannot hold {data.dtype}")
    if size is not None:
        dense = strides_of(_tensor.fill(size, "bool", 0))
        data = _tensor.window(data, size, stride or dense, storage_offset)
    self.data = data
    return self


Tensor._base = property(_tensor.base_of)
Tensor._is_view = lambda self: self._base is not None

"""Where a tensor's elements lie, and the ways to make it stand for other ones."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites.memory import address_of, strides_of

from paddle._api import Any, Callable, DType, Name, Shape, Tensor, function, tensor_method
from paddle.device import require_cpu
from paddle.tensor.inplace import become
from paddle.tensor.manipulation import as_strided, flatten, integers


@tensor_method
def get_strides(self: Tensor) -> list[int]:
    return strides_of(self)


@tensor_method
def stride(self: Tensor, dim: int | None = None) -> Any:
    strides = get_strides(self)
    return strides if dim is None else strides[_tensor.resolve_axis("stride", dim, self.ndim)]


@tensor_method
def data_ptr(self: Tensor) -> int:
    return address_of(self)


@tensor_method
def _is_shared_buffer_with(self: Tensor, other: Tensor) -> bool:
    return _tensor.share_storage(self, other)


@tensor_method
def set_(
    x: Tensor,
    source: Tensor | None = None,
    shape: Shape = None,
    stride: Shape = None,
    offset: int = 0,
    name: Name = None,
) -> Tensor:
    if x.is_leaf and not x.stop_gradient:
        raise ValueError("set_: a leaf tensor that needs a gradient cannot be changed")
    if source is None:
        return become("set_", x, _tensor.fill(0, x.dtype, 0))
    if not isinstance(source, Tensor) or source.dtype is not x.dtype:
        raise ValueError(f"set_: the source is not a tensor of {x.dtype}")
    if shape is None and stride is None and not offset:
        return become("set_", x, source.detach())
    shape = source.shape if shape is None else integers(shape)
    stride = [math.prod(shape[i + 1 :]) for i in range(len(shape))] if stride is None else stride
    return become("set_", x, as_strided(source.detach(), shape, stride, offset))


@tensor_method
def resize_(x: Tensor, shape: Shape, fill_zero: bool = False, name: Name = None) -> Tensor:
    """New elements are zeros in any case."""
    if not isinstance(shape, (list, tuple)):
        raise ValueError(f"resize_: the shape is a {type(shape).__name__}, not a list")
    flat, count = flatten(x.detach()), math.prod(shape)
    if count > x.size:
        flat = _tensor.concat([flat, _tensor.fill(count - x.size, x.dtype, 0)], 0)
    return set_(x, _tensor.reshape(flat[:count], shape))


@tensor_method
def reconstruct_from_(self: Tensor, other: Tensor) -> None:
    """It takes over the elements of `other`, and its flag."""
    if not other.is_leaf:
        raise _sotto.unsupported("Tensor.reconstruct_from_ of a computed tensor")
    detach_(self).data = other
    self.stop_gradient = other.stop_gradient


@tensor_method
def detach_(self: Tensor) -> Tensor:
    if self.is_leaf:
        self.stop_gradient = True
    else:
        _tensor.become(self, self.detach())
    return self


@tensor_method
def apply(self: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
    if not self.stop_gradient:
        raise RuntimeError("apply: the tensor needs a gradient")
    return func(self)


@tensor_method
def apply_(self: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
    _tensor.count_change(become("apply_", self, apply(self, func).detach()), -1)
    return self


class DenseTensor:
    """What Paddle keeps inside a tensor: its elements, with no history."""

    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor

    def shape(self) -> list[int]:
        return list(self._tensor.shape)

    def _dtype(self) -> DType:
        return self._tensor.dtype

    def _is_initialized(self) -> bool:
        return True

    def set(self, array: Any, place: object, zero_copy: bool = False) -> None:
        require_cpu(place)
        values, old = _tensor.from_data(array), self._tensor
        if zero_copy or values.shape != old.shape or values.dtype is not old.dtype:
            raise _sotto.unsupported("DenseTensor.set with `zero_copy`, or another shape or dtype,")
        old.set_value(values)

    def __array__(self, dtype: DType = None, copy: bool | None = None) -> Any:
        array = self._tensor.numpy()
        return array if dtype is None else array.astype(dtype)


DenseTensor.__module__ = "paddle.base"


@tensor_method
def get_tensor(self: Tensor) -> DenseTensor:
    return DenseTensor(self)


class PyCapsule:
    """Hands elements over once, within this process."""

    def __init__(self, tensor: Tensor) -> None:
        self._tensor: Tensor | None = tensor

    def __repr__(self) -> str:
        name = "used_dltensor" if self._tensor is None else "dltensor"
        return f'<capsule object "{name}" at {id(self):#x}>'


@function
def to_dlpack(x: Tensor) -> PyCapsule:
    if not isinstance(x, Tensor):
        raise TypeError(f"to_dlpack: expected a Tensor, not {type(x).__name__}")
    return PyCapsule(x.detach())


@function
def from_dlpack(dlpack: Any, *, device: object = None, copy: bool | None = None) -> Tensor:
    """Takes a capsule, a tensor or an array, and shares its elements."""
    require_cpu(device)
    if isinstance(dlpack, PyCapsule):
        if dlpack._tensor is None:
            raise ValueError("from_dlpack: the capsule has been used")
        tensor, dlpack._tensor = dlpack._tensor, None
        return tensor
    if isinstance(dlpack, Tensor):
        if not dlpack.stop_gradient:
            raise BufferError("from_dlpack: the tensor needs a gradient; detach it first")
        tensor = dlpack.detach()
    elif hasattr(dlpack, "__sotto_tensor__") and _is_plain(dlpack):
        tensor = dlpack.__sotto_tensor__().detach()
    else:
        raise _sotto.unsupported(f"paddle.from_dlpack of this {type(dlpack).__name__}")
    return _tensor.cast(tensor) if copy else tensor


def _is_plain(array: Any) -> bool:
    """Whether an array may be written, and holds its elements as a tensor of its dtype would."""
    held = array.__sotto_tensor__().dtype.name.lower()
    return array.flags.writeable and array.dtype.name == held


class _Typed(type):
    """`FloatTensor` and its like, which make plain tensors from data or from sizes."""

    dtype: str

    def __call__(cls, *given: Any) -> Tensor:
        if all([isinstance(each, int) for each in given]):
            return _tensor.fill(given or 0, cls.dtype, 0)
        (data,) = given
        if isinstance(data, (list, tuple)):
            return _tensor.from_data(data, cls.dtype)
        if (tensor := Tensor(data)).dtype is not _tensor.dtype(cls.dtype):
            raise _sotto.unsupported(
                f"paddle.{cls.__name__} of {tensor.dtype}, which Paddle keeps,"
            )
        return tensor


_TYPED = """BFloat16 bfloat16 Bool bool Byte uint8 Char int8 Double float64 Float float32
    Half float16 Int int32 Long int64 Short int16""".split()
for _stem, _dtype in zip(_TYPED[::2], _TYPED[1::2], strict=True):
    function(_Typed(f"{_stem}Tensor", (), {"dtype": _dtype}))

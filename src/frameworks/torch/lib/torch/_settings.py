"""Dtypes, the device, and the settings that last between calls."""

from __future__ import annotations

import math

import _sotto
import _tensor
import _torch
from _composites.sources import FloatLimits, IntegerLimits
from _tensor import default_dtype, dtype

from torch._api import Any, DType, Tensor, function, publish, tensor_method

_DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
publish(Size=_torch.Size, Tensor=Tensor, dtype=dtype)
publish(**{name: dtype(name) for name in _DTYPES.split()})
publish(half=dtype("float16"), float=dtype("float32"), double=dtype("float64"))
publish(short=dtype("int16"), int=dtype("int32"), long=dtype("int64"))
publish(cfloat=dtype("complex64"), cdouble=dtype("complex128"))
publish(e=math.e, inf=math.inf, nan=math.nan, newaxis=None, pi=math.pi)

_COMPLEX = {dtype(f"float{bits}"): dtype(f"complex{2 * bits}") for bits in (32, 64)}
_REAL = {whole: part for part, whole in _COMPLEX.items()}
dtype.to_complex = lambda self: self if self.is_complex else _COMPLEX.get(self, dtype("complex64"))
dtype.to_real = lambda self: _REAL.get(self, self)
dtype.is_signed = property(lambda self: self is not dtype("bool") and self is not dtype("uint8"))
dtype.__reduce__ = lambda self: str(self).removeprefix("torch.")
dtype.__deepcopy__ = lambda self, memo: self

# As in `FloatTensor`, and in the methods that convert.
_STEMS = "Bool Byte Char Short Int Long Half BFloat16 Float Double ComplexFloat ComplexDouble"
TYPE_NAMES = dict(zip(map(dtype, _DTYPES.split()), _STEMS.split(), strict=True))


class _Constant:
    def __init__(self, name: str) -> None:
        self._name = name
        publish(**{name: self})

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> str:
        return self._name


@function
class layout(_Constant):
    __module__ = "torch"


@function
class memory_format(_Constant):
    __module__ = "torch"


strided = layout("strided")
for _name in "bsc bsr coo csc csr".split():
    layout(f"sparse_{_name}")
contiguous_format = memory_format("contiguous_format")
preserve_format = memory_format("preserve_format")
_RANKS = {memory_format("channels_last"): 4, memory_format("channels_last_3d"): 5}


def _order_in(form: memory_format, rank: int) -> list[int] | None:
    """The axes from the outermost in memory to the innermost, if the format is for this rank."""
    return [0, *range(2, rank), 1] if _RANKS.get(form) == rank else None


def _dense(x: Tensor) -> Tensor:
    if not x.dtype.is_complex:
        return _tensor.packed(x)
    from _complex import from_pairs, pairs_of

    return from_pairs(_tensor.packed(pairs_of(x)))


def arranged(x: Tensor, form: memory_format) -> Tensor:
    """`x` itself if it is dense in this format, or else a copy that is."""
    if form is contiguous_format:
        return x if x.is_contiguous() else _dense(x)
    order = _order_in(form, x.ndim)
    if order is None:
        raise RuntimeError(f"a tensor of rank {x.ndim} cannot be given the format {form}")
    last = _tensor.permute(x, order)
    if last.is_contiguous():
        return x
    return _tensor.permute(_dense(last), [0, x.ndim - 1, *range(1, x.ndim - 1)])


_is_dense = Tensor.is_contiguous


@tensor_method
def is_contiguous(self: Tensor, *, memory_format: Any = contiguous_format) -> bool:
    if memory_format is contiguous_format or memory_format is preserve_format:
        return _is_dense(self)
    order = _order_in(memory_format, self.ndim)
    return order is not None and _tensor.permute(self.detach(), order).is_contiguous()


_DEVICE_TYPES = "cpu cuda hip hpu ipu lazy meta mps mtia privateuseone vulkan xla xpu".split()


@function
class device:
    """Any device can be named. Only the CPU and the meta device can be used."""

    type: str
    index: int | None

    def __init__(self, type: Any, index: int | None = None) -> None:
        name, _, number = (f"cuda:{type}" if isinstance(type, int) else str(type)).partition(":")
        if name not in _DEVICE_TYPES or (number and (index is not None or not number.isdigit())):
            raise RuntimeError(f"there is no device {type!r}")
        self.type, self.index = name, int(number) if number else index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and (self.type, self.index) == (other.type, other.index)

    def __hash__(self) -> int:
        return hash((self.type, self.index))

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        return f"device(type={self.type!r}" + (
            ")" if self.index is None else f", index={self.index})"
        )

    def __reduce__(self) -> Any:
        return device, (str(self),)

    def __enter__(self) -> device:
        outer = _default
        set_default_device(self)
        _outer_defaults.append(outer)
        return self

    def __exit__(self, *exception: object) -> None:
        set_default_device(_outer_defaults.pop())


device.__module__ = "torch"
CPU = _default = device("cpu")
Tensor.device = property(lambda self: CPU)
_outer_defaults: list[device] = []


def require_cpu(where: Any) -> None:
    if where is not None and where is not CPU and device(where).type != "cpu":
        raise _sotto.unsupported(f"the device {device(where)}")


def _is_meta(where: Any) -> bool:
    """It is the CPU otherwise."""
    if where is CPU:
        return False
    if device(where).type != "meta":
        require_cpu(where)
    return device(where).type == "meta"


def placed(x: Tensor, where: Any) -> Tensor:
    """`x` on this device. None is the default one."""
    if _is_meta(_default if where is None else where):
        from torch._meta import emptied

        return emptied(x)
    if x.is_meta:
        raise NotImplementedError("a meta tensor has no elements to copy; use to_empty")
    return x


@function
def get_default_device() -> device:
    return _default


@function
def set_default_device(device: Any) -> None:
    global _default
    is_meta = device is not None and _is_meta(device)
    _default = __import__("torch._meta", fromlist=["META"]).META if is_meta else CPU


@function
def get_default_dtype() -> DType:
    return default_dtype.cell_contents


@function
def set_default_dtype(d: DType, /) -> None:
    if not isinstance(d, dtype) or not d.is_floating_point:
        raise TypeError(f"the default dtype must be a float, not {d!r}")
    default_dtype.cell_contents = d


# No tensor has these dtypes, but packages ask for their `eps`, `max` and `tiny` when imported.
_EIGHT_BITS = {
    "float8_e4m3fn": (2.0**-3, 448.0, 2.0**-6),
    "float8_e5m2": (2.0**-2, 57344.0, 2.0**-14),
}


@function
class finfo(FloatLimits):
    __module__ = "torch"

    def __init__(self, type: DType = None) -> None:
        type = default_dtype.cell_contents if type is None else type
        type = dtype(type) if type is float else type
        if (name := getattr(type, "__name__", "")) in _EIGHT_BITS:
            self.dtype, self.bits, (self.eps, self.max, self.tiny) = name, 8, _EIGHT_BITS[name]
            self.min, self.smallest_normal, self.resolution = -self.max, self.tiny, 1.0
            return
        if not isinstance(type, dtype) or not (type.is_floating_point or type.is_complex):
            raise TypeError(f"finfo: {type!r} is not a float")
        super().__init__(str(type).removeprefix("torch."))

    def __repr__(self) -> str:
        names = "resolution min max eps smallest_normal tiny".split()
        numbers = [f"{name}={getattr(self, name):g}" for name in names]
        return f"finfo({', '.join(numbers)}, dtype={self.dtype})"


@function
class iinfo(IntegerLimits):
    __module__ = "torch"

    def __init__(self, type: DType) -> None:
        type = dtype(type) if type is int else type
        if not isinstance(type, dtype) or "int" not in str(type):
            raise TypeError(f"iinfo: {type!r} is not an integer")
        super().__init__(str(type).removeprefix("torch."))

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"

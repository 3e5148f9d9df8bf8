"""Dtypes, the device, and the settings that last between calls."""

from __future__ import annotations

import math

import _sotto
import _torch
from _tensor import default_dtype, dtype, random_counter, random_seed

from torch._api import Any, DType, Tensor, function, publish

_DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
publish(Size=_torch.Size, Tensor=Tensor, dtype=dtype)
publish(**{name: dtype(name) for name in _DTYPES.split()})
publish(half=dtype("float16"), float=dtype("float32"), double=dtype("float64"))
publish(short=dtype("int16"), int=dtype("int32"), long=dtype("int64"))
publish(cfloat=dtype("complex64"), cdouble=dtype("complex128"))
publish(e=math.e, inf=math.inf, nan=math.nan, newaxis=None, pi=math.pi)

_DEVICE_TYPES = "cpu cuda hip hpu ipu lazy meta mps mtia privateuseone vulkan xla xpu".split()


@function
class device:
    """Any device can be named. Only the CPU can be used."""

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

    def __enter__(self) -> device:
        require_cpu(self)
        return self

    def __exit__(self, *exception: object) -> None:
        pass


device.__module__ = "torch"
CPU = Tensor.device = device("cpu")


def require_cpu(where: Any) -> None:
    if where is not None and where is not CPU and device(where).type != "cpu":
        raise _sotto.unsupported(f"the device {device(where)}")


@function
def get_default_dtype() -> DType:
    return default_dtype.cell_contents


@function
def set_default_dtype(d: DType, /) -> None:
    if not isinstance(d, dtype) or not d.is_floating_point:
        raise TypeError(f"the default dtype must be a float, not {d!r}")
    default_dtype.cell_contents = d


@function
def manual_seed(seed: int) -> None:
    seed = int(seed)
    random_seed.cell_contents = seed if seed < 2**63 else seed - 2**64
    random_counter.cell_contents = 0

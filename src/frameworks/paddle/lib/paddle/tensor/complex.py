"""Making complex tensors, and taking them apart. `_complex` has their arithmetic."""

from __future__ import annotations

import _complex
import _tensor
from _composites import elementary

from paddle._api import Name, Tensor, function, method
from paddle.framework import boolean, float32, float64


def _check_parts(op: str, first: Tensor, second: Tensor) -> None:
    if first.dtype is not second.dtype or first.dtype not in (float32, float64):
        raise TypeError(f"{op}: {first.dtype} and {second.dtype} are not both float32 or float64")


def _checked(op: str, x: Tensor) -> Tensor:
    if not x.dtype.is_complex:
        raise TypeError(f"{op}: {x.dtype} is not complex")
    return x


@function
def complex(real: Tensor, imag: Tensor, name: Name = None) -> Tensor:
    _check_parts("complex", real, imag)
    return _complex.joined(real, imag)


@method
def polar(abs: Tensor, angle: Tensor, name: Name = None) -> Tensor:
    _check_parts("polar", abs, angle)
    return _complex.polar(abs, angle)


@method
def as_complex(x: Tensor, name: Name = None) -> Tensor:
    _check_parts("as_complex", x, x)
    if x.ndim == 0 or x.shape[-1] != 2:
        raise ValueError(f"as_complex: shape {x.shape} does not end in 2")
    return _complex.from_pairs(x)


@method
def as_real(x: Tensor, name: Name = None) -> Tensor:
    return _complex.pairs_of(_checked("as_real", x))


@method
def view_as_complex(input: Tensor) -> Tensor:
    return as_complex(input)


@method
def view_as_real(input: Tensor) -> Tensor:
    return as_real(input)


@method
def real(x: Tensor, name: Name = None) -> Tensor:
    return _complex.parts(_checked("real", x))[0]


@method
def imag(x: Tensor, name: Name = None) -> Tensor:
    return _complex.parts(_checked("imag", x))[1]


@method
def conj(x: Tensor, name: Name = None) -> Tensor:
    return _complex.conjugate(x) if x.dtype.is_complex else _tensor.cast(x)


@method
def angle(x: Tensor, name: Name = None) -> Tensor:
    return _complex.angle(x) if x.dtype.is_complex else elementary.angle(x)


@method
def isreal(x: Tensor, name: Name = None) -> Tensor:
    return imag(x) == 0 if x.dtype.is_complex else _tensor.fill(x.shape, boolean, True)

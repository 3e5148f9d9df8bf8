"""Making complex tensors, and taking them apart. `_complex` has their arithmetic."""

from __future__ import annotations

import _complex
import _tensor
import _torch
from _composites import boolean, elementary, float32, float64, pointwise

from torch._api import Tensor, function, method, refuse
from torch._checks import as_floats, check_alike, check_tensors
from torch._families.inplace import publish_in_place


def _check_parts(op: str, first: Tensor, second: Tensor) -> None:
    check_alike(op, first, second)
    refuse(op, float16=first.dtype is _tensor.dtype("float16"))
    if first.dtype is not float32 and first.dtype is not float64:
        raise RuntimeError(f"{op}: {first.dtype} is not float32 or float64")


def _checked(op: str, x: Tensor) -> Tensor:
    check_tensors(op, x)
    if not x.dtype.is_complex:
        raise TypeError(f"{op}: {x.dtype} is not complex")
    return x


@function
def complex(real: Tensor, imag: Tensor) -> Tensor:
    _check_parts("complex", real, imag)
    return _complex.joined(real, imag)


@function
def polar(abs: Tensor, angle: Tensor) -> Tensor:
    _check_parts("polar", abs, angle)
    return _complex.polar(abs, angle)


@function
def view_as_complex(input: Tensor) -> Tensor:
    _check_parts("view_as_complex", input, input)
    if input.ndim == 0 or input.shape[-1] != 2:
        raise RuntimeError(f"view_as_complex: shape {list(input.shape)} does not end in 2")
    *strides, gap = _tensor.strides(input)
    if gap != 1 or any(
        [step % 2 and size > 1 for step, size in zip(strides, input.shape[:-1], strict=True)]
    ):
        raise RuntimeError("view_as_complex: the last stride must be 1, and the others even")
    return _complex.from_pairs(input)


@function
def view_as_real(input: Tensor) -> Tensor:
    if _torch.is_conjugate(input):
        raise RuntimeError("view_as_real: the tensor is a conjugate; use resolve_conj")
    return _complex.pairs_of(_checked("view_as_real", input))


@function
def real(input: Tensor) -> Tensor:
    return _complex.parts(input)[0] if input.dtype.is_complex else input


@function
def imag(input: Tensor) -> Tensor:
    return _complex.parts(_checked("imag", input))[1]


@method
def conj_physical(input: Tensor) -> Tensor:
    return _complex.conjugate(input) if input.dtype.is_complex else input


@method
def conj(input: Tensor) -> Tensor:
    """A copy that stands for a view: neither may be written while the other exists."""
    return _torch.note_conjugate(conj_physical(input), input) if input.dtype.is_complex else input


@method
def resolve_conj(input: Tensor) -> Tensor:
    return _tensor.cast(input) if _torch.is_conjugate(input) else input


@method
def resolve_neg(input: Tensor) -> Tensor:
    return input


@method
def adjoint(input: Tensor) -> Tensor:
    return conj(input.mT)


@method
def angle(input: Tensor) -> Tensor:
    return _complex.angle(input) if input.dtype.is_complex else elementary.angle(as_floats(input))


@method
def sgn(input: Tensor) -> Tensor:
    return pointwise.sign(input) if input.dtype.is_complex else input.sign()


@method
def isreal(input: Tensor) -> Tensor:
    return imag(input) == 0 if input.dtype.is_complex else _tensor.fill(input.shape, boolean, True)


publish_in_place("sgn")

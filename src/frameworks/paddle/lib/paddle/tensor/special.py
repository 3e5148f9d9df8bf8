"""The rarer functions of one element at a time."""

from __future__ import annotations

import math

import _tensor
from _composites import elementary

from paddle._api import DType, Name, Operand, Tensor, function, method, tensor_method
from paddle.framework import (
    check_alike,
    check_tensors,
    converted,
    finfo,
    float32,
    iinfo,
    promoted,
)
from paddle.tensor.creation import delivered
from paddle.tensor.math import clip


def _like(x: Tensor, y: Operand) -> Tensor:
    return y if isinstance(y, Tensor) else _tensor.fill((), x.dtype, y)


def _as_floats(op: str, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    check_tensors(op, x, y)
    x = x if x.dtype.is_floating_point else _tensor.cast(x, float32)
    return x, y if y.dtype.is_floating_point else _tensor.cast(y, x.dtype)


@method
def asinh(x: Tensor, name: Name = None) -> Tensor:
    return elementary.asinh(x)


@method
def acosh(x: Tensor, name: Name = None) -> Tensor:
    return elementary.acosh(x)


@method
def atanh(x: Tensor, name: Name = None) -> Tensor:
    return elementary.atanh(x)


@method
def erfinv(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.erfinv(x)


@method
def logit(x: Tensor, eps: float | None = None, name: Name = None) -> Tensor:
    return elementary.logit(clip(x, eps, 1 - eps) if eps else x)


@method
def sinc(x: Tensor, name: Name = None) -> Tensor:
    return elementary.sinc(x)


@method
def stanh(x: Tensor, scale_a: float = 0.67, scale_b: float = 1.7159, name: Name = None) -> Tensor:
    return _tensor.tanh(x * scale_a) * scale_b


@function
def positive(x: Tensor, name: Name = None) -> Tensor:
    if x.dtype.name == "BOOL":
        raise TypeError("positive: bool is not a number")
    return x


@method
def deg2rad(x: Tensor, name: Name = None) -> Tensor:
    return x * (math.pi / 180)


@method
def rad2deg(x: Tensor, name: Name = None) -> Tensor:
    return x * (180 / math.pi)


@method
def hypot(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return elementary.hypot(*_as_floats("hypot", x, y))


@method
def logaddexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return elementary.logaddexp(*_as_floats("logaddexp", x, y))


@method
def fmax(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return elementary.fmax(*promoted("fmax", x, y))


@method
def fmin(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return elementary.fmin(*promoted("fmin", x, y))


@method
def heaviside(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_alike("heaviside", x, y)
    return elementary.heaviside(x, y)


@method
def signbit(x: Tensor, name: Name = None) -> Tensor:
    return elementary.signbit(x)


@method
def copysign(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    if isinstance(y, Tensor) and y.dtype is not x.dtype:
        x = converted(x, y.dtype if x.ndim == 0 else (x.detach() * y.detach()).dtype)
    return elementary.copysign(x, _like(x, y))


@method
def isposinf(x: Tensor, name: Name = None) -> Tensor:
    return x == math.inf


@method
def isneginf(x: Tensor, name: Name = None) -> Tensor:
    return x == -math.inf


@method
def nan_to_num(
    x: Tensor,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    name: Name = None,
) -> Tensor:
    if not x.dtype.is_floating_point:
        return _tensor.cast(x)
    return elementary.made_finite(x, nan, posinf, neginf, finfo(x.dtype).max)


@method
def increment(x: Tensor, value: float = 1.0, name: Name = None) -> Tensor:
    if x.size != 1:
        raise ValueError(f"increment: shape {x.shape} does not have one element")
    _tensor.write(x.detach(), x.detach() + _like(x, value))
    _tensor.count_change(x)
    return x


def _check_shift(x: Tensor, y: Tensor) -> None:
    check_tensors("bitwise shift", x, y)
    iinfo(x.dtype)  # which refuses all but integers


@method
def bitwise_left_shift(
    x: Tensor, y: Tensor, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    _check_shift(x, y)
    return delivered(elementary.shifted_left(x, y), out)


@method
def bitwise_right_shift(
    x: Tensor, y: Tensor, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    _check_shift(x, y)
    return delivered(elementary.shifted_right(x, y, is_arithmetic), out)


@tensor_method
def __lshift__(self: Tensor, other: Operand, is_arithmetic: bool = True) -> Tensor:
    return bitwise_left_shift(self, _like(self, other), is_arithmetic)


@tensor_method
def __rshift__(self: Tensor, other: Operand, is_arithmetic: bool = True) -> Tensor:
    return bitwise_right_shift(self, _like(self, other), is_arithmetic)


@tensor_method
def __rlshift__(self: Tensor, other: int) -> Tensor:
    return bitwise_left_shift(_like(self, other), self)


@tensor_method
def __rrshift__(self: Tensor, other: int) -> Tensor:
    return bitwise_right_shift(_like(self, other), self)


@method
def softmax(input: Tensor, dim: int | None = None, dtype: DType = None) -> Tensor:
    """PyTorch's, which without `dim` guesses the axis from the rank."""
    from paddle.nn import functional

    guess = 0 if input.ndim in (0, 1, 3) else 1
    return functional.softmax(input, guess if dim is None else dim, dtype)

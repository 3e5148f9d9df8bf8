"""The rarer functions of one element at a time."""

from __future__ import annotations

import math

import _tensor

from paddle._api import DType, Name, Operand, Tensor, function, method, tensor_method
from paddle.framework import (
    check_alike,
    check_tensors,
    converted,
    finfo,
    float32,
    float64,
    iinfo,
    int64,
    promoted,
    widened,
)
from paddle.tensor.creation import delivered
from paddle.tensor.math import clip, sign


def _like(x: Tensor, y: Operand) -> Tensor:
    return y if isinstance(y, Tensor) else _tensor.fill((), x.dtype, y)


def _as_floats(op: str, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    check_tensors(op, x, y)
    x = x if x.dtype.is_floating_point else _tensor.cast(x, float32)
    return x, y if y.dtype.is_floating_point else _tensor.cast(y, x.dtype)


@method
def asinh(x: Tensor, name: Name = None) -> Tensor:
    # This form loses nothing near 0, and squares nothing large.
    size = _tensor.where(x < 0, -x, x)
    result = _tensor.log1p(size + size * (size / (1 + hypot(size, _like(size, 1)))))
    return _tensor.where(size == math.inf, x, _tensor.where(x < 0, -result, result))


@method
def acosh(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.log1p(x - 1 + _tensor.sqrt(x - 1) * _tensor.sqrt(x + 1))


@method
def atanh(x: Tensor, name: Name = None) -> Tensor:
    return (_tensor.log1p(x) - _tensor.log1p(-x)) * 0.5


@method
def erfinv(x: Tensor, name: Name = None) -> Tensor:
    """Winitzki's estimate, then Newton's method, whose last step also gives the gradient."""
    target = _tensor.cast(x, float64)
    is_edge = abs(target) == 1
    target = _tensor.where(is_edge, 0, target)
    logarithm = _tensor.log1p(-(target.detach() ** 2))
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    y = sign(target.detach()) * _tensor.sqrt(_tensor.sqrt(middle**2 - logarithm / 0.147) - middle)
    for _ in range(4):
        y = y - (_tensor.erf(y) - target) * _tensor.exp(y * y) * (math.sqrt(math.pi) / 2)
    return _tensor.where(is_edge, x.detach() * math.inf, converted(y, x.dtype))


@method
def logit(x: Tensor, eps: float | None = None, name: Name = None) -> Tensor:
    x = clip(x, eps, 1 - eps) if eps else x
    return _tensor.log(x / (1 - x))


@method
def sinc(x: Tensor, name: Name = None) -> Tensor:
    angle = _tensor.where(x == 0, 1, x) * math.pi
    return _tensor.where(x == 0, 1, _tensor.sin(angle) / angle)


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
    x, y = _as_floats("hypot", x, y)
    unit = _tensor.maximum(abs(x), abs(y)).detach()
    unit = _tensor.where((unit == 0) | (unit == math.inf), 1, unit)
    return _tensor.sqrt((x / unit) ** 2 + (y / unit) ** 2) * unit


@method
def logaddexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = _as_floats("logaddexp", x, y)
    # Two infinities of one sign have no difference.
    gap = _tensor.where((x == y) & (abs(x) == math.inf), 0, x - y)
    return _tensor.maximum(x, y) + _tensor.log1p(_tensor.exp(-abs(gap)))


@method
def fmax(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("fmax", x, y)
    return _tensor.where((x >= y) | (y != y), x, y)


@method
def fmin(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("fmin", x, y)
    return _tensor.where((x <= y) | (y != y), x, y)


@method
def heaviside(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_alike("heaviside", x, y)
    return _tensor.where(x == 0, y, _tensor.cast(x > 0, x.dtype))


@method
def signbit(x: Tensor, name: Name = None) -> Tensor:
    return (x < 0) | (1 / widened(x) < 0)


@method
def copysign(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    if isinstance(y, Tensor) and y.dtype is not x.dtype:
        x = converted(x, y.dtype if x.ndim == 0 else (x.detach() * y.detach()).dtype)
    return _tensor.where(signbit(_like(x, y)), -abs(x), abs(x))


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
    largest = finfo(x.dtype).max
    result = _tensor.where(x != x, nan, x)
    result = _tensor.where(isposinf(x), largest if posinf is None else posinf, result)
    return _tensor.where(isneginf(x), -largest if neginf is None else neginf, result)


@method
def increment(x: Tensor, value: float = 1.0, name: Name = None) -> Tensor:
    if x.size != 1:
        raise ValueError(f"increment: shape {x.shape} does not have one element")
    _tensor.write(x.detach(), x.detach() + _like(x, value))
    _tensor.count_change(x)
    return x


def _shift(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """`x` in 64 bits, the count, and whether that shifts everything out."""
    check_tensors("bitwise shift", x, y)
    bits, count = iinfo(x.dtype).bits, converted(y.detach(), int64)
    is_too_far = (count < 0) | (count >= bits)
    return converted(x.detach(), int64), _tensor.where(is_too_far, 0, count), is_too_far


@method
def bitwise_left_shift(
    x: Tensor, y: Tensor, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    wide, count, is_too_far = _shift(x, y)
    return delivered(converted(_tensor.where(is_too_far, 0, wide * 2**count), x.dtype), out)


@method
def bitwise_right_shift(
    x: Tensor, y: Tensor, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    wide, count, is_too_far = _shift(x, y)
    signs = -_tensor.cast(wide < 0, int64)
    shifted = _tensor.where(is_too_far | (count == 63), signs, wide // 2**count)
    if not is_arithmetic:  # the copies of the sign are taken away
        kept = _tensor.where(is_too_far, 0, iinfo(x.dtype).bits - count)
        shifted = shifted - signs * 2**kept
    return delivered(converted(shifted, x.dtype), out)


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

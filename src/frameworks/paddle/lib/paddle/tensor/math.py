"""Arithmetic and functions of one element at a time."""

from __future__ import annotations

import _tensor
from _composites import pointwise

from paddle._api import Name, Operand, Sequence, Tensor, also_named, method
from paddle.framework import (
    check_alike,
    check_tensors,
    converted,
    finfo,
    float32,
    float64,
    plain,
    promoted,
)


@method
def neg(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.neg(x)


@method
def abs(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.abs(x)


@method
def floor(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.floor(x)


@method
def ceil(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.ceil(x)


@method
def sqrt(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.sqrt(x)


@method
def exp(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.exp(x)


@method
def expm1(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.expm1(x)


@method
def log(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.log(x)


@method
def log1p(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.log1p(x)


@method
def sin(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.sin(x)


@method
def cos(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.cos(x)


@method
def tanh(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.tanh(x)


@method
def erf(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.erf(x)


@method
def lgamma(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.lgamma(x)


@method
def square(x: Tensor, name: Name = None) -> Tensor:
    check_tensors("square", x, x)
    return _tensor.mul(x, x)


@method
def reciprocal(x: Tensor, name: Name = None) -> Tensor:
    check_tensors("reciprocal", x, x)
    return _tensor.div(1, x)


@method
def rsqrt(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.rsqrt(x)


@method
def log2(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.log2(x)


@method
def log10(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.log10(x)


@method
def tan(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.tan(x)


@method
def atan(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.atan(x)


@method
def asin(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.asin(x)


@method
def acos(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.acos(x)


@method
def sinh(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.sinh(x)


@method
def cosh(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.cosh(x)


@method
def trunc(input: Tensor, name: Name = None) -> Tensor:
    return pointwise.trunc(input)


@method
def frac(x: Tensor, name: Name = None) -> Tensor:
    return x - trunc(x)


@method
def sign(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.sign(x)


@method
def sigmoid(x: Tensor, name: Name = None) -> Tensor:
    return pointwise.sigmoid(x)


@method
def round(x: Tensor, decimals: int = 0, name: Name = None) -> Tensor:
    return pointwise.rounded(x, decimals)


@method
def add(x: Tensor, y: Tensor, name: Name = None, *, alpha: float = 1) -> Tensor:
    check_tensors("add", x, y)
    return _tensor.add(x, y if alpha == 1 else y * alpha)


@method
def subtract(x: Tensor, y: Tensor, name: Name = None, *, alpha: float = 1) -> Tensor:
    check_tensors("subtract", x, y)
    return _tensor.sub(x, y if alpha == 1 else y * alpha)


@method
def multiply(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_tensors("multiply", x, y)
    return _tensor.mul(x, y)


@method
def divide(x: Tensor, y: Tensor, name: Name = None, *, rounding_mode: str | None = None) -> Tensor:
    check_tensors("divide", x, y)
    if rounding_mode is None:
        return _tensor.div(x, y)
    if rounding_mode not in ("floor", "trunc"):
        raise ValueError(f"divide: there is no rounding mode {rounding_mode!r}")
    return (_tensor.floor_div if rounding_mode == "floor" else pointwise.truncated_quotient)(x, y)


@method
def floor_divide(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    if isinstance(y, Tensor) and y.dtype is not x.dtype and (x.ndim == 0 or y.ndim == 0):
        common = (_tensor.fill((), x.dtype, 0) + _tensor.fill((), y.dtype, 0)).dtype
        x, y = converted(x, common), converted(y, common)  # rank 0 counts like any other
    return _tensor.floor_div(x, y)


@method
def remainder(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    return _tensor.remainder(x, int(y) if isinstance(y, float) and _is_exact(x) else y)


def _is_exact(x: Tensor) -> bool:
    return not x.dtype.is_floating_point and not x.dtype.is_complex


@method
def pow(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """Unlike `x ** y`, this truncates a Python float that is the exponent of integers."""
    check_tensors("pow", x, x)
    return _tensor.pow(x, int(y) if isinstance(y, float) and _is_exact(x) else y)


@method
def maximum(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("maximum", x, y)
    return _tensor.maximum(x, y)


@method
def minimum(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("minimum", x, y)
    return _tensor.minimum(x, y)


@method
def atan2(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("atan2", x, y)
    if _is_exact(x):
        x, y = _tensor.cast(x, float64), _tensor.cast(y, float64)
    return _tensor.atan2(x, y)


@method
def scale(
    x: Tensor,
    scale: Operand = 1.0,
    bias: float = 0.0,
    bias_after_scale: bool = True,
    act: str | None = None,
    name: Name = None,
) -> Tensor:
    if act is not None:
        return getattr(__import__("paddle").nn.functional, act)(
            x.scale(scale, bias, bias_after_scale)
        )
    scale = _bound(x, scale) if isinstance(scale, Tensor) else scale
    if _is_exact(x):  # Paddle converts the factors, not the result
        scale, bias = _tensor.from_data(scale, x.dtype), _tensor.from_data(bias, x.dtype)
    scaled = _tensor.tie((x if bias_after_scale else x + bias) * scale, False)
    return converted(scaled + bias if bias_after_scale else scaled, x.dtype)


def _bound(x: Tensor, bound: Operand | None) -> Operand | None:
    """A tensor of one element counts as a number, and has no gradient."""
    if not isinstance(bound, Tensor):
        return bound
    if bound.size != 1:
        raise ValueError(f"a tensor of shape {bound.shape} cannot stand for a number")
    return converted(_tensor.reshape(bound.detach(), ()), x.dtype)


_LARGEST = {_tensor.dtype(of): finfo(of).max for of in "float16 bfloat16 float32 float64".split()}


def _is_float(bound: Operand | None) -> bool:
    return bound.dtype.is_floating_point if isinstance(bound, Tensor) else isinstance(bound, float)


@method
def clip(
    x: Tensor, min: Operand | None = None, max: Operand | None = None, name: Name = None
) -> Tensor:
    """As in Paddle, a bound that is left out is the largest finite number."""
    min = min if isinstance(min, Tensor) else plain(min)
    max = max if isinstance(max, Tensor) else plain(max)
    if isinstance(min, (int, float)) and isinstance(max, (int, float)) and min > max:
        raise ValueError(f"clip: min {min} is greater than max {max}")
    if not x.dtype.is_floating_point and (_is_float(min) or _is_float(max)):
        x = _tensor.cast(x, float32)
    if x.dtype.is_floating_point:
        min = -_LARGEST[x.dtype] if min is None else min
        max = _LARGEST[x.dtype] if max is None else max
    min, max = _bound(x, min), _bound(x, max)
    raised = x if min is None else _tensor.where(x < min, min, x)
    return _tensor.cast(raised) if max is None else _tensor.where(raised > max, max, raised)


@method
def lerp(x: Tensor, y: Tensor, weight: Operand, name: Name = None) -> Tensor:
    """As in Paddle, `weight` gets no gradient."""
    check_alike("lerp", x, y)
    return x + (weight.detach() if isinstance(weight, Tensor) else weight) * (y - x)


@method
def add_n(inputs: Tensor | Sequence[Tensor], name: Name = None) -> Tensor:
    """The shapes must be equal, except that rank 0 goes with any shape of one element."""
    first, *rest = [inputs] if isinstance(inputs, Tensor) else inputs
    total = _tensor.cast(first)
    for other in rest:
        check_alike("add_n", total, other)
        are_numbers = 0 in (total.ndim, other.ndim) and total.size == other.size
        if not are_numbers and other.shape != total.shape:
            raise ValueError(f"add_n: shapes {total.shape} and {other.shape} differ")
        total = total + other
    return total


also_named(clamp=clip, div=divide, mul=multiply, negative=neg, sub=subtract, true_divide=divide)
also_named(floor_mod=remainder, mod=remainder, sgn=sign)
Tensor.__div__, Tensor.__rdiv__ = Tensor.__truediv__, Tensor.__rtruediv__  # as in Python 2
Tensor.__nonzero__ = Tensor.__bool__

"""Arithmetic and functions of one element at a time."""

from __future__ import annotations

import math

import _tensor
import _torch
from _composites import activations, boolean, converted, float64, pointwise, widened
from _tensor import resolve_axis

from torch._api import Any, DType, Operand, Tensor, also_named, method, named
from torch._checks import (
    as_floats,
    check_alike,
    check_floats,
    check_numbers,
    check_tensors,
    fitting,
    is_exact,
    unsaved,
)
from torch._settings import iinfo

_FROM_RESULT = "rsqrt", "sigmoid", "tan"  # whose derivatives in PyTorch save that, and no operand


def _publish_primitive(name: str, primitive: Any) -> Any:
    def apply(input: Tensor) -> Tensor:
        return primitive(input)

    return method(named(name, apply))


def publish_formula(name: str, formula: Any, in_float64: bool = False) -> Any:
    """A function of floats that takes several steps, and rounds once."""

    def apply(input: Tensor) -> Tensor:
        check_tensors(name, input)
        x = as_floats(input)
        wide = x if x.dtype.is_complex else converted(x, float64) if in_float64 else widened(x)
        if name in _FROM_RESULT:
            return _tensor.watching(
                converted(formula(unsaved(wide) if name == "tan" else wide), x.dtype)
            )
        return converted(formula(wide), x.dtype)

    return method(named(name, apply))


def _exact_at_powers(logarithm: Tensor, x: Tensor, base: int) -> Tensor:
    """Programs take its floor."""
    if x.dtype.is_complex:
        return logarithm
    whole = _tensor.rint(logarithm.detach())
    is_power = (base**whole == x) & (abs(whole) < math.inf)
    return logarithm + _tensor.where(is_power, whole - logarithm.detach(), 0)


def _publish_rounding(name: str, rounding: Any) -> Any:
    def apply(input: Tensor) -> Tensor:
        check_numbers(name, input)
        return rounding(input)

    return method(named(name, apply))


for _name in "cos erf exp expm1 log log1p sin sqrt tanh".split():
    _publish_primitive(_name, getattr(_tensor, _name))
for _name in "ceil", "floor":
    _publish_rounding(_name, getattr(_tensor, _name))
for _name in "rsqrt", "tan":
    publish_formula(_name, getattr(pointwise, _name))
for _name in "cosh", "sinh":  # whose steps overflow before they do
    publish_formula(_name, getattr(pointwise, _name), in_float64=True)
for _name in "acos asin atan".split():
    method(publish_formula(_name, getattr(pointwise, _name)), f"arc{_name[1:]}")
publish_formula("log2", lambda x: _exact_at_powers(pointwise.log2(x), x, 2), in_float64=True)
publish_formula("log10", lambda x: _exact_at_powers(pointwise.log10(x), x, 10), in_float64=True)
publish_formula(
    "sigmoid", lambda x: 1 / (1 + (-x).exp()) if x.is_complex() else pointwise.sigmoid(x)
)
also_named(absolute=_publish_primitive("abs", _tensor.abs))
also_named(negative=_publish_primitive("neg", _tensor.neg))
also_named(fix=_publish_rounding("trunc", pointwise.trunc))


@method
def positive(input: Tensor) -> Tensor:
    if input.dtype is boolean:
        raise RuntimeError("positive: bool is not a number")
    return input


@method
def square(input: Tensor) -> Tensor:
    check_tensors("square", input)
    return _tensor.pow(input, 2)


@method
def reciprocal(input: Tensor) -> Tensor:
    check_tensors("reciprocal", input)
    return _tensor.watching(_tensor.div(1, unsaved(input)))


@method
def frac(input: Tensor) -> Tensor:
    check_floats("frac", input)
    return input - pointwise.trunc(input)


@method
def sign(input: Tensor) -> Tensor:
    """That of NaN is 0."""
    if input.dtype is boolean:
        return _tensor.cast(input)
    if input.dtype.is_complex:
        raise RuntimeError("sign: a complex number has none; use sgn")
    return pointwise.sign(_tensor.where(input != input, 0, input))


@method
def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    (check_floats if decimals else check_numbers)("round", input)
    return pointwise.rounded(input, decimals)


def _scaled(op: str, input: Operand, other: Operand, alpha: Any) -> Operand:
    if isinstance(alpha, float) and is_exact(_tensor.add(input, other).dtype):
        raise RuntimeError(f"{op}: for integers, alpha must be an integer")
    return other * alpha


@method
def add(input: Operand, other: Operand, *, alpha: float = 1) -> Tensor:
    return _tensor.add(input, other if alpha == 1 else _scaled("add", input, other, alpha))


@method
def sub(input: Operand, other: Operand, *, alpha: float = 1) -> Tensor:
    return _torch.sub(input, other if alpha == 1 else _scaled("sub", input, other, alpha))


@method
def rsub(input: Tensor, other: Operand, *, alpha: float = 1) -> Tensor:
    return sub(other, input, alpha=alpha)


@method
def mul(input: Operand, other: Operand) -> Tensor:
    return _tensor.mul(input, other)


@method
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is None:
        return _tensor.div(input, other)
    if rounding_mode not in ("floor", "trunc"):
        raise RuntimeError(f"div: there is no rounding mode {rounding_mode!r}")
    quotient = _tensor.floor_div(input, other)
    if is_exact(quotient.dtype):
        return quotient if rounding_mode == "floor" else pointwise.truncated_quotient(input, other)
    exact = _tensor.div(input, other)
    return pointwise.trunc(exact) if rounding_mode == "trunc" else _tensor.found_in(quotient, exact)


@method
def true_divide(input: Operand, other: Operand) -> Tensor:
    return _tensor.div(input, other)


@method
def floor_divide(input: Operand, other: Operand) -> Tensor:
    return _tensor.floor_div(input, other)


@method
def remainder(input: Operand, other: Operand) -> Tensor:
    return _tensor.remainder(input, other)


@method
def fmod(input: Tensor, other: Operand) -> Tensor:
    """It has the sign of `input`."""
    rest = _tensor.remainder(input, other)
    if is_exact(rest.dtype):
        return _tensor.where((rest != 0) & ((rest < 0) != (input < 0)), rest - other, rest)
    input = converted(input, rest.dtype)
    other = converted(other, rest.dtype) if isinstance(other, Tensor) else other
    size = _tensor.remainder(_tensor.where(input < 0, -input, input), abs(other))
    return _tensor.where(input < 0, -size, size)


@method
def pow(input: Operand, exponent: Operand) -> Tensor:
    if not isinstance(input, Tensor):
        check_tensors("pow", exponent)
    return _torch.pow(input, exponent)


@method
def atan2(input: Tensor, other: Tensor) -> Tensor:
    check_tensors("atan2", input, other)
    if input.requires_grad or other.requires_grad:  # The origin has a gradient of 0.
        is_origin = (input == 0) & (other == 0)
        input, other = [_tensor.where(is_origin, x.detach(), x) for x in (input, other)]
    return _tensor.atan2(input, other)


@method
def maximum(input: Tensor, other: Tensor) -> Tensor:
    check_tensors("maximum", input, other)
    return _tensor.maximum(input, other)


@method
def minimum(input: Tensor, other: Tensor) -> Tensor:
    check_tensors("minimum", input, other)
    return _tensor.minimum(input, other)


def _within(bound: Any, limits: iinfo) -> Any:
    if not isinstance(bound, int):
        return bound
    return _tensor.lesser(_tensor.greater(bound, limits.min), limits.max)


@method
def clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    if min is None and max is None:
        raise RuntimeError("clamp: give min or max")
    if isinstance(min, Tensor) or isinstance(max, Tensor):  # It shares the gradient of a tie.
        if (
            not (isinstance(min, Tensor) and isinstance(max, Tensor))
            and min is not None
            and max is not None
        ):
            bound = min if isinstance(min, Tensor) else max
            if bound.ndim or bound.requires_grad:
                raise TypeError("clamp: the bounds must both be tensors, or both numbers")
        raised = input if min is None else _tensor.maximum(input, min)
        return raised if max is None else _tensor.minimum(raised, max)
    if is_exact(input.dtype) and input.dtype is not boolean:
        min, max = [_within(bound, iinfo(input.dtype)) for bound in (min, max)]
    elif input.dtype.is_floating_point:
        min, max = [it if it is None else fitting("clamp", it, input.dtype) for it in (min, max)]
    plain = input.detach() if input.requires_grad else input
    result = plain if min is None else _tensor.maximum(plain, min)
    result = result if max is None else _tensor.minimum(result, max)
    if not input.requires_grad:
        check_numbers("clamp", result)
        return result
    is_above = True if min is None else input > min
    return _tensor.where(is_above if max is None else is_above & (input < max), input, result)


@method
def clamp_min(input: Tensor, min: Operand) -> Tensor:
    return clamp(input, min)


@method
def clamp_max(input: Tensor, max: Operand) -> Tensor:
    return clamp(input, None, max)


@method
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """From the nearer end, so that both are met exactly."""
    check_alike("lerp", input, end)
    check_floats("lerp", input)
    start, stop = widened(input), widened(end)
    gap = stop - start
    if isinstance(weight, Tensor):
        if weight.ndim:
            check_alike("lerp", input, weight)
        result = _tensor.where(abs(weight) < 0.5, start + weight * gap, stop - gap * (1 - weight))
    else:
        result = start + weight * gap if abs(weight) < 0.5 else stop - gap * (1 - weight)
    return converted(result, input.dtype)


@method
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    return input + value * tensor1 * tensor2


@method
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    if is_exact(tensor1.dtype) and is_exact(tensor2.dtype):
        raise RuntimeError("addcdiv: integers cannot be divided here")
    return input + value * tensor1 / tensor2


@method
def softmax(input: Tensor, dim: int, dtype: DType = None) -> Tensor:
    input = converted(input, dtype)
    check_floats("softmax", input)
    return _tensor.watching(
        activations.softmax(input, resolve_axis("softmax", dim, input.ndim or 1))
    )


@method
def log_softmax(input: Tensor, dim: int, dtype: DType = None) -> Tensor:
    input = converted(input, dtype)
    check_floats("log_softmax", input)
    return _tensor.watching(
        activations.log_softmax(input, resolve_axis("log_softmax", dim, input.ndim or 1))
    )


also_named(arctan2=atan2, clip=clamp, divide=div, multiply=mul, subtract=sub)

"""The rarer functions of one element at a time."""

from __future__ import annotations

import math

import _tensor
from _composites import boolean, converted, elementary, float64, special, widened
from _tensor import where

import torch
from torch import return_types
from torch._api import Any, Operand, Tensor, also_named, function, method, named, tensor_method
from torch._checks import as_floats, check_alike, check_floats, check_tensors, is_exact
from torch._families.arithmetic import clamp, publish_formula
from torch._families.inplace import publish_in_place
from torch._families.promotion import promoted, result_type
from torch._settings import finfo

_Frexp = return_types.define("frexp", "mantissa exponent")

for _name in "acosh", "asinh", "atanh":
    method(publish_formula(_name, getattr(elementary, _name)), f"arc{_name[1:]}")
publish_formula("deg2rad", lambda x: x * (math.pi / 180))
publish_formula("digamma", lambda x: special.polygamma(0, x), in_float64=True)
publish_formula("erfc", special.erfc, in_float64=True)
publish_formula("erfinv", _tensor.erfinv)
publish_formula("exp2", lambda x: 2.0**x)
publish_formula("i0", lambda x: special.bessel_i(0, x, False), in_float64=True)
publish_formula("lgamma", _tensor.lgamma)
publish_formula("rad2deg", lambda x: x * (180 / math.pi))
publish_formula("sinc", elementary.sinc, in_float64=True)


def in_float64(formula: Any, x: Tensor) -> Tensor:
    return converted(formula(converted(x, float64)), as_floats(x).dtype)


@method
def logit(input: Tensor, eps: float | None = None) -> Tensor:
    x = input if eps is None or eps < 0 else clamp(as_floats(input), eps, 1 - eps)
    return converted(elementary.logit(widened(x)), as_floats(x).dtype)


@function
def polygamma(n: int, input: Tensor) -> Tensor:
    if n < 0:
        raise RuntimeError(f"polygamma: the order is {n}, which is negative")
    return in_float64(lambda x: special.polygamma(n, x), input)


tensor_method(named("polygamma", lambda self, n: polygamma(n, self)))


@method
def mvlgamma(input: Tensor, p: int) -> Tensor:
    if p < 1:
        raise RuntimeError(f"mvlgamma: the dimension is {p}, which is not positive")
    return in_float64(lambda x: special.log_multigamma(x, p), input)


def binary(name: str, formula: Any, takes: str = "", takes_numbers: bool = False) -> Any:
    """It `takes` only "floats" or "integers", or "all" as floats. Those are computed widened."""

    def apply(input: Operand, other: Operand) -> Tensor:
        if not takes_numbers:
            check_tensors(name, input, other)
        x, y = promoted(input, other)
        if takes in ("floats", "all"):
            dtype = as_floats(x).dtype if takes == "all" else x.dtype
            if is_exact(dtype):
                raise NotImplementedError(f"{name}: {dtype} is not a float")
            return converted(formula(widened(x), widened(y)), dtype)
        if takes and (x.dtype is boolean or not is_exact(x.dtype)):
            raise NotImplementedError(f"{name}: {x.dtype} is not an integer")
        return formula(x, y)

    return named(name, apply)


def times_log(logarithm: Any) -> Any:
    """0 times anything but NaN is 0, where it also has no gradient unless the logarithm does."""

    def formula(x: Tensor, y: Tensor) -> Tensor:
        is_void = (x == 0) & (y == y) & ~(abs(logarithm(y.detach())) < math.inf)
        return where(is_void, 0, x) * logarithm(where(is_void, 1, y))

    return formula


def _incomplete_gamma(is_upper: bool) -> Any:
    def formula(a: Tensor, x: Tensor) -> Tensor:
        shape = (a == x).shape
        a, x = [_tensor.expand(converted(each, float64), shape) for each in (a, x)]
        at_infinity = _tensor.fill((), float64, not is_upper)
        result = where(x == math.inf, at_infinity, special.incomplete_gamma(a, x, is_upper))
        return where((a < 0) | (x < 0) | ((a == 0) & (x == 0)), math.nan, result)

    return formula


def _logaddexp2(x: Tensor, y: Tensor) -> Tensor:
    x, y = converted(x, float64) * math.log(2), converted(y, float64) * math.log(2)
    return elementary.logaddexp(x, y) / math.log(2)


def _hypot(x: Tensor, y: Tensor) -> Tensor:
    """An infinity prevails even over NaN."""
    return where((abs(x) == math.inf) | (abs(y) == math.inf), math.inf, elementary.hypot(x, y))


def _sharing_ties(extreme: Any) -> Any:
    """Two equal operands get half of the gradient each."""
    return lambda x, y: where(x == y, _tensor.maximum(x, y), extreme(x, y))


method(binary("copysign", elementary.copysign, "all", takes_numbers=True))
method(binary("fmax", _sharing_ties(elementary.fmax)))
method(binary("fmin", _sharing_ties(elementary.fmin)))
method(binary("gcd", special.greatest_common_divisor, "integers"))
method(binary("hypot", _hypot, "floats"))
method(binary("igamma", _incomplete_gamma(False), "floats"))
method(binary("igammac", _incomplete_gamma(True), "floats"))
method(binary("lcm", special.least_common_multiple, "integers"))
method(binary("logaddexp", elementary.logaddexp, "floats"))
method(binary("logaddexp2", _logaddexp2, "floats"))
method(binary("xlogy", times_log(_tensor.log), "all", takes_numbers=True))
_left = method(binary("bitwise_left_shift", elementary.shifted_left, "integers", True))
_right = method(binary("bitwise_right_shift", elementary.shifted_right, "integers", True))
also_named(__lshift__=_left, __rshift__=_right)
tensor_method(lambda self, other: _left(other, self), "__rlshift__")
tensor_method(lambda self, other: _right(other, self), "__rrshift__")
tensor_method(lambda self, other: self.bitwise_left_shift_(other), "__ilshift__")
tensor_method(lambda self, other: self.bitwise_right_shift_(other), "__irshift__")


@method
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    check_alike("heaviside", input, values)
    return elementary.heaviside(input, values)


@method
def float_power(input: Operand, exponent: Operand) -> Tensor:
    wide = _tensor.dtype("complex128") if result_type(input, exponent).is_complex else float64
    x, y = [converted(it, wide) if isinstance(it, Tensor) else it for it in (input, exponent)]
    return x**y


@method
def signbit(input: Tensor) -> Tensor:
    return elementary.signbit(input)


@method
def isposinf(input: Tensor) -> Tensor:
    return input == math.inf


@method
def isneginf(input: Tensor) -> Tensor:
    return input == -math.inf


@method
def nan_to_num(input: Tensor, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Tensor:
    if is_exact(input.dtype):
        return _tensor.cast(input)
    if input.dtype.is_complex:
        return torch.view_as_complex(
            nan_to_num(torch.view_as_real(input.resolve_conj()), nan, posinf, neginf)
        )
    return elementary.made_finite(input, nan or 0.0, posinf, neginf, finfo(input.dtype).max)


@method
def frexp(input: Tensor) -> Any:
    check_floats("frexp", input)
    wide = converted(input, float64)
    exponent = special.binary_exponent(wide)
    mantissa = converted(special.scaled_by_power_of_two(wide, -exponent), input.dtype)
    return _Frexp((mantissa, _tensor.cast(where(exponent == exponent, exponent, 0), "int32")))


@method
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    result = special.scaled_by_power_of_two(converted(input, float64), converted(other, float64))
    return converted(result, result_type(as_floats(input), other))


@method
def nextafter(input: Tensor, other: Tensor) -> Tensor:
    x, y = promoted(input, other)
    check_floats("nextafter", x)
    start, goal, limits = converted(x, float64), converted(y, float64), finfo(x.dtype)
    result = special.next_after(start.detach(), goal.detach(), limits.eps, limits.tiny, limits.max)
    return converted(result - where(abs(start) < math.inf, start.detach() - start, 0), x.dtype)


publish_in_place(
    """acosh arccosh arcsinh arctanh asinh atanh deg2rad erfc exp2 gcd i0 lcm ldexp logit rad2deg
    sinc xlogy""",
    method,
)
publish_in_place(
    """copysign digamma erfinv float_power heaviside hypot igamma igammac lgamma mvlgamma nextafter
    polygamma"""
)

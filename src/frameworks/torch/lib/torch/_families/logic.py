"""Comparisons, the logic of bools and bits, and choosing by a condition."""

from __future__ import annotations

import math

import _tensor
import _torch
from _composites import boolean, converted, pointwise, reductions

from torch._api import Any, Operand, Tensor, function, method, named, tensor_method
from torch._checks import as_floats, by_columns, check_alike, check_tensors, filler, is_exact


def _publish_binary(names: str, compute: Any) -> None:
    def apply(input: Tensor, other: Operand) -> Tensor:
        return compute(input, other)

    def apply_to_bits(input: Operand, other: Operand) -> Tensor:
        return compute(input, other)

    for name in names.split():
        method(named(names.split()[0], apply_to_bits if "bitwise" in name else apply), name)


def _of_truths(op: str, compute: Any) -> Any:
    def apply(x: Tensor, y: Tensor) -> Tensor:
        check_tensors(op, x, y)
        return compute(converted(x, boolean), converted(y, boolean))

    return apply


_publish_binary("eq", _tensor.equal)
_publish_binary("ne not_equal", lambda x, y: ~_tensor.equal(x, y))
_publish_binary("lt less", _tensor.less)
_publish_binary("le less_equal", _tensor.less_equal)
_publish_binary("gt greater", lambda x, y: _tensor.less(y, x))
_publish_binary("ge greater_equal", lambda x, y: _tensor.less_equal(y, x))
for _name in "and", "or", "xor":
    _primitive = getattr(_tensor, f"bit_{_name}")
    _publish_binary(f"bitwise_{_name}", _primitive)
    _publish_binary(f"logical_{_name}", _of_truths(f"logical_{_name}", _primitive))


@method
def bitwise_not(input: Tensor) -> Tensor:
    return _tensor.bit_not(input)


@method
def logical_not(input: Tensor) -> Tensor:
    check_tensors("logical_not", input)
    return ~converted(input, boolean)


@method
def isnan(input: Tensor) -> Tensor:
    check_tensors("isnan", input)
    return input != input


@method
def isinf(input: Tensor) -> Tensor:
    check_tensors("isinf", input)
    return abs(as_floats(input)) == math.inf


@method
def isfinite(input: Tensor) -> Tensor:
    check_tensors("isfinite", input)
    return abs(as_floats(input)) < math.inf


@method
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Tensor:
    check_alike("isclose", input, other)
    return pointwise.is_close(as_floats(input), as_floats(other), rtol, atol, equal_nan)


@method
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    return not reductions.any_true(~isclose(input, other, rtol, atol, equal_nan), None, False)


@method
def equal(input: Tensor, other: Tensor) -> bool:
    check_tensors("equal", input, other)
    return input.shape == other.shape and not reductions.any_true(input != other, None, False)


@method
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    input = input != 0 if input.dtype.is_complex else input
    if not as_tuple:
        return by_columns(_tensor.nonzero(input))
    return _tensor.nonzero(input if input.ndim else input[None]).unbind(1)


@function
def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return nonzero(condition, as_tuple=True)
    if isinstance(condition, Tensor) and condition.dtype is _tensor.dtype("uint8"):
        condition = condition != 0
    result = _tensor.where(condition, input, other)
    for branch in input, other:
        if isinstance(branch, int) and is_exact(result.dtype):
            _torch.check_range(result.dtype, branch)
    return result


def _where(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    return where(condition, self, other)


tensor_method(named("where", _where))


@method
def masked_fill(input: Tensor, mask: Tensor, value: Operand) -> Tensor:
    return _tensor.where(mask, filler("masked_fill", value, input.dtype), input)

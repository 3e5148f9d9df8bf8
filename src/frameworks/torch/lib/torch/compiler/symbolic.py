"""Branches, checks and arithmetic that stay within a graph, though they go by data."""

from __future__ import annotations

import _capture
import _tensor

from torch._api import Any, Tensor, function
from torch._checks import require


def _holds(condition: Any) -> bool:
    """A trace goes the way that this call's data does, and another way is a variant of it."""
    return bool(condition)


_capture.promise_data_flow(_holds.__code__)


@function
def cond(pred: Any, true_fn: Any, false_fn: Any, operands: Any = ()) -> Any:
    if not isinstance(pred, (bool, int, float, Tensor)):
        raise RuntimeError(f"cond: the condition cannot be a {type(pred).__name__}")
    if not callable(true_fn) or not callable(false_fn):
        raise RuntimeError("cond: both branches must be callable")
    if not isinstance(operands, (list, tuple)):
        raise RuntimeError(f"cond: the operands cannot be a {type(operands).__name__}")
    return (true_fn if _holds(pred) else false_fn)(*operands)


def _check_with(error: type, holds: Any, message: Any) -> None:
    if not isinstance(holds, bool):
        raise TypeError(f"the condition must be a bool, not {type(holds).__name__}")
    if message is not None and not callable(message):
        raise TypeError("the message must be callable")
    if not holds:
        raise error(str(message()) if message else "the condition does not hold")


@function
def _check(cond: Any, message: Any = None) -> None:
    _check_with(RuntimeError, cond, message)


@function
def _check_value(cond: Any, message: Any = None) -> None:
    _check_with(ValueError, cond, message)


@function
def _check_index(cond: Any, message: Any = None) -> None:
    _check_with(IndexError, cond, message)


def _require_one(condition: Tensor, message: str, error: type) -> None:
    if _tensor.count(condition) != 1:
        raise RuntimeError(f"the truth of a tensor of shape {list(condition.shape)} is ambiguous")
    require(condition != 0, message, error)


@function
def _assert(condition: Any, message: str) -> None:
    if isinstance(condition, Tensor):
        _require_one(condition, message, AssertionError)
    elif not condition:
        raise AssertionError(message)


@function
def _assert_async(input: Tensor, assert_msg: str = "the tensor is zero") -> None:
    _require_one(input, assert_msg, RuntimeError)


@function
def sym_max(a: float, b: float) -> float:
    return _tensor.greater(a, b) if type(a) is type(b) is int else float(max(a, b))


@function
def sym_min(a: float, b: float) -> float:
    return _tensor.lesser(a, b) if type(a) is type(b) is int else float(min(a, b))


@function
def sym_int(a: Any) -> int:
    return int(a)


@function
def sym_float(a: Any) -> float:
    return float(a)

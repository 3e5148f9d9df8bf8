"""Floating-point errors.

Finding one takes a pass over a result. That is made only where more could come of it than a line on
the terminal: if `errstate` or a filter would raise, or if warnings are being recorded.
"""

from __future__ import annotations

import math
import sys
import warnings

import _sotto
import _tensor

from numpy._api import Any, Tensor, function

_WORDS = {"divide": "divide by zero", "over": "overflow", "invalid": "invalid value"}
_HAVE_POLES = ("divide", "floor_divide", "power", "reciprocal", "log", "log2", "log10", "log1p")

_responses = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
_is_raising = False


def are_heeded() -> bool:
    return _is_raising or warnings._heeds_runtime_warnings()  # type: ignore[attr-defined]


def occurs(mask: Tensor) -> bool:
    """Whether any is true. A graph can check an index, so this breaks no trace unless one is."""
    try:
        _tensor.check_index(_tensor.cast(mask, "int64"), 1)
    except IndexError:
        return True
    return False


def report(kind: str, name: str, mask: Tensor) -> None:
    """Acts on an error of this kind, if the mask shows one."""
    if _responses[kind] != "ignore" and occurs(mask):
        message = f"{_WORDS[kind]} encountered in {name}"
        if _responses[kind] == "raise":
            raise FloatingPointError(message)
        warn(message)


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    """Blames the line that called into NumPy."""
    frame, levels = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("numpy."):
        frame, levels = frame.f_back, levels + 1
    warnings.warn(message, category, stacklevel=levels)


def _is_inexact(tensor: Tensor) -> bool:
    return tensor.dtype.is_floating_point or tensor.dtype.is_complex


def check(name: str, result: Tensor, operands: list[Tensor], is_pointwise: bool = True) -> None:
    """Reports what is not finite in a result, unless the operands that it came from were not."""
    if _responses["under"] == "warn":
        raise _sotto.unsupported("a warning of floating-point underflow")
    if not _is_inexact(result):
        if name in ("floor_divide", "remainder"):
            report("divide", name, operands[1] == 0)
        return
    is_nan, is_infinite = result != result, abs(result) == math.inf
    for operand in filter(_is_inexact, operands):
        was_nan, was_infinite = operand != operand, abs(operand) == math.inf
        if not is_pointwise:
            was_nan, was_infinite = _any(was_nan), _any(was_infinite)
        is_nan, is_infinite = is_nan & ~was_nan, is_infinite & ~was_infinite
    if name in _HAVE_POLES:
        edge = abs(operands[0 if name == "power" else -1])
        at_pole = is_infinite & (edge == (1 if name == "log1p" else 0))
        report("divide", name, at_pole)
        is_infinite = is_infinite & ~at_pole
    report("over", name, is_infinite)
    report("invalid", name, is_nan)


def _any(mask: Tensor) -> Tensor:
    return _tensor.sum(_tensor.cast(mask, "int64")) > 0


def checked(name: str, result: Tensor, *operands: Tensor) -> Tensor:
    """For a result in which each element may come from any of the operands'."""
    if are_heeded():
        check(name, result, list(operands), False)
    return result


def check_cast(result: Tensor, source: Tensor) -> None:
    if _is_inexact(result) or not source.dtype.is_floating_point:
        check("cast", result, [source])
    elif result.dtype is not _tensor.dtype("bool"):
        reach = 2.0 ** max(8 * result.dtype.itemsize - 1, 31)
        wide = _tensor.cast(source, "float64")
        report("invalid", "cast", ~((wide >= -reach) & (wide < reach)))


@function
def geterr() -> dict[str, str]:
    return dict(_responses)


@function
def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> dict[str, str]:
    global _responses, _is_raising
    old, given = geterr(), {"divide": divide, "over": over, "under": under, "invalid": invalid}
    new = {kind: given[kind] or all or old[kind] for kind in old}
    for kind, response in new.items():
        if response not in ("ignore", "warn") and (response != "raise" or kind == "under"):
            raise _sotto.unsupported(
                f"the response {response!r} to the floating-point error {kind!r}"
            )
    _responses, _is_raising = new, "raise" in new.values()
    return old


@function
class errstate:
    def __init__(self, **responses: str) -> None:
        self._responses = responses

    def __enter__(self) -> None:
        self._outer = seterr(**self._responses)

    def __exit__(self, *exception: object) -> None:
        seterr(**self._outer)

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

from numpy._api import Any, Callable, Tensor, function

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


def _is_infinite(tensor: Tensor) -> Tensor:
    if tensor.dtype.is_complex:
        real, imag = __import__("_complex").parts(tensor)
        return _is_infinite(real) | _is_infinite(imag)
    return abs(tensor) == math.inf


def check(name: str, result: Tensor, operands: list[Tensor], spread: Any = None) -> None:
    """Reports what is not finite in a result, unless the elements that it came from were not.

    Unless the op is pointwise, `spread(place, counts)` adds up, for each element of the result,
    the counts of those that it came from in the operand at that place.
    """
    if _responses["under"] == "warn":
        raise _sotto.unsupported("a warning of floating-point underflow")
    if not _is_inexact(result):
        if name in ("floor_divide", "remainder"):
            report("divide", name, operands[1] == 0)
        return
    is_nan, is_infinite = result != result, _is_infinite(result)
    for place, operand in enumerate(operands):
        if _is_inexact(operand):
            masks = [operand != operand, _is_infinite(operand)]
            if spread is not None:
                masks = [spread(place, _tensor.cast(each, "int64")) > 0 for each in masks]
            is_nan, is_infinite = is_nan & ~masks[0], is_infinite & ~masks[1]
    if name in _HAVE_POLES:
        edge = abs(operands[0 if name == "power" else -1])
        at_pole = is_infinite & (edge == (1 if name == "log1p" else 0))
        report("divide", name, at_pole)
        is_infinite = is_infinite & ~at_pole
    report("over", name, is_infinite)
    report("invalid", name, is_nan)


def checked(
    name: str, result: Tensor, operand: Tensor, add_up: Callable[[Tensor], Tensor] | None = None
) -> Tensor:
    """The same for one operand, if errors are heeded."""
    if are_heeded():
        check(name, result, [operand], None if add_up is None else lambda _, it: add_up(it))
    return result


def check_product(result: Tensor, operands: list[Tensor], multiply: Callable[..., Tensor]) -> None:
    def spread(place: int, counts: Tensor) -> Tensor:
        ones = [_tensor.fill(each.shape, "int64", 1) for each in operands]
        return multiply(*ones[:place], counts, *ones[place + 1 :])

    check("matmul", result, operands, spread)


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

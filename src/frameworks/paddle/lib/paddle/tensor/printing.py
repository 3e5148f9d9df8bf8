"""`repr` of a tensor, laid out as Paddle does."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, Iterator, Tensor
from paddle.framework import dtype_name
from paddle.tensor.manipulation import narrowed

_MOST_ELEMENTS = 1000  # past this, only the edges of each axis are shown
_EDGE = 3
_LINE_WIDTH = 80
_INDENT = len("Tensor(")


def _element(value: Any) -> str:
    if isinstance(value, complex):
        return f"({value.real:.8f}{value.imag:+.8f}j)"
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}." if math.isinf(value) or value.is_integer() else f"{value:.8f}"


def _leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list):
        for item in nested:
            yield from _leaves(item)
    else:
        yield nested


def _elements(x: Tensor) -> str:
    is_cut = [x.size > _MOST_ELEMENTS and size > 2 * _EDGE for size in x.shape]
    for axis in range(x.ndim):
        if is_cut[axis]:
            edges = narrowed(x, axis, None, _EDGE), narrowed(x, axis, -_EDGE, None)
            x = _tensor.concat(edges, axis)
    nested = x.tolist()
    width = max(len(_element(value)) for value in _leaves(nested))
    is_signed = any(value.real < 0 for value in _leaves(nested))

    def lay_out(item: Any, axis: int) -> str:
        if axis == x.ndim:
            text = _element(item)
            leaves_room = is_signed and not item.real < 0 and len(text) < width
            return (" " + text if leaves_room else text).ljust(width)
        parts = [lay_out(each, axis + 1) for each in item]
        if is_cut[axis]:
            parts.insert(_EDGE, "...")
        if axis == x.ndim - 1:
            step = max(1, (_LINE_WIDTH - _INDENT - axis) // (width + 2))
            parts = [", ".join(parts[i : i + step]) for i in range(0, len(parts), step)]
        gap = "," + "\n" * max(1, x.ndim - 1 - axis) + " " * (_INDENT + axis + 1)
        return "[" + gap.join(parts) + "]"

    return lay_out(nested, 0)


def describe(x: Tensor) -> str:
    return (
        f"Tensor(shape={x.shape}, dtype={dtype_name(x.dtype)}, place={x.place}, "
        f"stop_gradient={x.stop_gradient},\n"
        f"{' ' * _INDENT}{_elements(x.detach()) if x.size else '[]'})"
    )

"""`repr` of a tensor, laid out as Paddle does."""

from __future__ import annotations

import math

from _composites.shaping import edges_of

from paddle._api import Any, Iterator, Tensor, function
from paddle.framework import dtype_name

# With more elements than the threshold, only the edges of each axis are shown.
_options = {"precision": 8, "threshold": 1000, "edgeitems": 3, "sci_mode": False, "linewidth": 80}
_INDENT = len("Tensor(")


@function
def set_printoptions(
    precision: int | None = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    sci_mode: bool | None = None,
    linewidth: int | None = None,
) -> None:
    given = precision, threshold, edgeitems, sci_mode, linewidth
    for name, value in zip(list(_options), given, strict=True):
        if value is not None and not isinstance(value, int):
            raise TypeError(f"set_printoptions: {name} cannot be a {type(value).__name__}")
        if value is not None:
            _options[name] = value


def _element(value: Any) -> str:
    form = f".{_options['precision']}{'e' if _options['sci_mode'] else 'f'}"
    if isinstance(value, complex):
        return f"({value.real:{form}}{value.imag:+{form}}j)"
    if not isinstance(value, float):
        return str(value)
    is_whole = math.isinf(value) or value.is_integer()
    return f"{value:.0f}." if is_whole and not _options["sci_mode"] else format(value, form)


def _leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list):
        for item in nested:
            yield from _leaves(item)
    else:
        yield nested


def _elements(x: Tensor) -> str:
    edge = _options["edgeitems"]
    x, is_cut = edges_of(x, edge, _options["threshold"])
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
            parts.insert(edge, "...")
        if axis == x.ndim - 1:
            step = max(1, (_options["linewidth"] - _INDENT - axis) // (width + 2))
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

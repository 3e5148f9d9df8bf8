"""Finding, choosing and sorting."""

from __future__ import annotations

import _tensor
from _composites import shaping

from paddle._api import Any, DType, Name, Operand, Tensor, method
from paddle.framework import boolean, converted, int32, int64, measured, promoted
from paddle.tensor.manipulation import narrowed, unbind


class TopKRetType(tuple):
    __slots__ = ()
    _fields = "values", "indices"
    values, indices = property(lambda self: self[0]), property(lambda self: self[1])


def _with_an_axis(x: Tensor, axis: int | None) -> Tensor:
    return x[None] if axis is not None and x.ndim == 0 else x


def _as_index(op: str, places: Tensor, dtype: DType) -> Tensor:
    places = converted(places, dtype)
    if places.dtype is not int64 and places.dtype is not int32:
        raise ValueError(f"{op}: the dtype must be int32 or int64, not {dtype}")
    return places


@method
def argmax(
    x: Tensor,
    axis: int | None = None,
    keepdim: bool = False,
    dtype: DType = "int64",
    name: Name = None,
) -> Tensor:
    return _as_index("argmax", _tensor.argmax(_with_an_axis(x, axis), axis, keepdim), dtype)


@method
def argmin(
    x: Tensor,
    axis: int | None = None,
    keepdim: bool = False,
    dtype: DType = "int64",
    name: Name = None,
) -> Tensor:
    return _as_index("argmin", _tensor.argmin(_with_an_axis(x, axis), axis, keepdim), dtype)


@method
def argsort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False, name: Name = None
) -> Tensor:
    """Always stable."""
    if not descending or x.ndim == 0:
        return _tensor.found_in(_tensor.argsort(x, axis), x)
    order = shaping.descending_order(x, _tensor.resolve_axis("argsort", axis, x.ndim))
    return _tensor.found_in(order, x)


@method
def sort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False, name: Name = None
) -> Tensor:
    order = argsort(x.detach(), axis, descending)
    return _tensor.gather(x, axis, order) if x.ndim else _tensor.cast(x)


@method
def topk(
    x: Tensor,
    k: int,
    axis: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    k = int(measured("topk", k)) if isinstance(k, Tensor) else k
    if x.ndim == 0:
        values, order = topk(_tensor.reshape(x, 1), k, axis)
        return TopKRetType((_tensor.reshape(values, ()), _tensor.reshape(order, ())))
    axis = _tensor.resolve_axis("topk", -1 if axis is None else axis, x.ndim)
    if not 1 <= k <= x.shape[axis]:
        raise ValueError(f"topk: axis {axis} of shape {x.shape} does not have {k} elements")
    order = _tensor.cast(narrowed(argsort(x.detach(), axis, largest), axis, None, k))
    return TopKRetType((_tensor.gather(x, axis, order), _tensor.found_in(order, x)))


@method
def nonzero(x: Tensor, as_tuple: bool = False) -> Any:
    coordinates = _tensor.nonzero(x)
    return tuple(unbind(coordinates, 1)) if as_tuple else coordinates


def _branch(given: Any) -> Tensor:
    """A number has a dtype of its own here, whatever the other branch is."""
    if isinstance(given, Tensor):
        return given
    if type(given) in (bool, int, float):
        own = boolean if type(given) is bool else int64 if type(given) is int else None
        return _tensor.fill((), own, given)
    return _tensor.from_data(given)


@method
def where(
    condition: Tensor, x: Operand | None = None, y: Operand | None = None, name: Name = None
) -> Any:
    if x is None and y is None:
        return nonzero(condition, as_tuple=True)
    if x is None or y is None:
        raise ValueError("where: give both x and y, or neither")
    return _tensor.where(condition, *promoted("where", _branch(x), _branch(y)))

"""Reading and writing elements at the places that another tensor names."""

from __future__ import annotations

import _tensor
from _tensor import resolve_axis

from paddle._api import Any, Name, Operand, Tensor, method, refuse
from paddle.framework import boolean, converted, int64
from paddle.tensor.manipulation import along, flatten, narrowed, repeated, unbind


def _places(op: str, index: Tensor) -> Tensor:
    """An index of rank 0 or 1, from one that may also be a column."""
    if index.dtype is boolean or index.ndim > 2 or (index.ndim == 2 and index.shape[1] != 1):
        raise ValueError(f"{op}: {index.dtype}{index.shape} is not a vector of indices")
    return flatten(index) if index.ndim == 2 else index


@method
def gather(x: Tensor, index: Tensor, axis: int | None = None, name: Name = None) -> Tensor:
    axis = 0 if axis is None else resolve_axis("gather", axis, x.ndim)
    return x[along(axis, _places("gather", index))]


@method
def index_select(x: Tensor, index: Tensor, axis: int = 0, name: Name = None) -> Tensor:
    axis = resolve_axis("index_select", axis, x.ndim)
    return x[along(axis, flatten(_places("index_select", index)))]


@method
def gather_nd(x: Tensor, index: Tensor, name: Name = None) -> Tensor:
    if index.shape[-1] == 0:
        return _tensor.cast(_tensor.expand(x, index.shape[:-1] + x.shape))
    return x[tuple(unbind(index, -1))]


def _spread_index(op: str, arr: Tensor, indices: Tensor, axis: int, broadcast: bool) -> Any:
    """`indices` over all the other axes of `arr`; or else the corner of `arr` that they cover."""
    if indices.ndim != arr.ndim:
        raise ValueError(f"{op}: shapes {arr.shape} and {indices.shape} differ in rank")
    for other, size in enumerate(indices.shape):
        if other != axis and not broadcast:
            arr = narrowed(arr, other, None, size)
    shape = arr.shape
    shape[axis] = -1
    return arr, _tensor.expand(indices, shape)


@method
def take_along_axis(arr: Tensor, indices: Tensor, axis: int, broadcast: bool = True) -> Tensor:
    axis = resolve_axis("take_along_axis", axis, arr.ndim)
    arr, indices = _spread_index("take_along_axis", arr, indices, axis, broadcast)
    return _tensor.gather(arr, axis, indices)


@method
def put_along_axis(
    arr: Tensor,
    indices: Tensor,
    values: Operand,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
    broadcast: bool = True,
) -> Tensor:
    refuse(
        "paddle.put_along_axis",
        reduce=reduce not in ("assign", "add"),
        include_self=not include_self,
        broadcast=not broadcast,
    )
    axis = resolve_axis("put_along_axis", axis, arr.ndim)
    arr, indices = _spread_index("put_along_axis", arr, indices, axis, True)
    if not isinstance(values, Tensor):
        values = _tensor.from_data(values, arr.dtype)
    put = _tensor.scatter_add if reduce == "add" else _tensor.scatter
    return put(arr, axis, indices, _tensor.expand(values, indices.shape))


@method
def scatter(
    x: Tensor, index: Tensor, updates: Tensor, overwrite: bool = True, name: Name = None
) -> Tensor:
    rows = _tensor.reshape(_places("scatter", index), [-1] + [1] * (x.ndim - 1))
    if overwrite:
        return put_along_axis(x, rows, updates, 0)
    return put_along_axis(put_along_axis(x, rows, 0, 0), rows, updates, 0, "add")


@method
def masked_fill(x: Tensor, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
    is_tensor = isinstance(value, Tensor)
    value = converted(value, x.dtype) if is_tensor else _tensor.fill((), x.dtype, value)
    return _tensor.where(converted(mask, boolean), value, x)


@method
def masked_select(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    shape = _tensor.where(mask, x, x).shape
    return flatten(_tensor.expand(x, shape))[flatten(_tensor.expand(mask, shape))]


@method
def repeat_interleave(
    x: Tensor, repeats: int | Tensor, axis: int | None = None, name: Name = None
) -> Tensor:
    if axis is None:
        x, axis = flatten(x), 0
    axis = resolve_axis("repeat_interleave", axis, x.ndim)
    counts = repeats.tolist() if isinstance(repeats, Tensor) else repeats
    if isinstance(counts, int) and counts >= 0:
        return repeated(x, axis, counts, True)
    if isinstance(counts, int) or len(counts) != x.shape[axis] or min(counts, default=0) < 0:
        raise ValueError(f"repeat_interleave: {counts} does not fit axis {axis} of {x.shape}")
    places = [place for place, count in enumerate(counts) for _ in range(count)]
    return x[along(axis, _tensor.from_data(places, int64))]

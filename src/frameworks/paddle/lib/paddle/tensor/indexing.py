"""Reading and writing elements at the places that another tensor names."""

from __future__ import annotations

import _tensor
from _composites import scattering, shaping
from _tensor import resolve_axis

from paddle._api import Any, Name, Operand, Tensor, method
from paddle.framework import boolean, converted, int64, measured, require
from paddle.tensor.creation import delivered
from paddle.tensor.manipulation import along, flatten, repeated, unbind


def _places(op: str, index: Tensor) -> Tensor:
    """An index of rank 0 or 1, from one that may also be a column."""
    if index.dtype is boolean or index.ndim > 2 or (index.ndim == 2 and index.shape[1] != 1):
        raise ValueError(f"{op}: {index.dtype}{index.shape} is not a vector of indices")
    return flatten(index) if index.ndim == 2 else index


@method
def gather(
    x: Tensor, index: Any, axis: Any = None, name: Any = None, out: Tensor | None = None
) -> Tensor:
    """With the axis before the index, this is PyTorch's function of the same name."""
    if isinstance(index, int):
        return delivered(
            take_along_axis(x, axis, index, broadcast=False), out if name is None else name
        )
    axis = 0 if axis is None else resolve_axis("gather", axis, x.ndim)
    result = x[along(axis, _places("gather", index))]
    return result if out is None else delivered(result, out)


@method
def index_select(x: Tensor, index: Any, axis: Any = 0, name: Name = None) -> Tensor:
    if isinstance(index, int):
        index, axis = axis, index
    axis = resolve_axis("index_select", axis, x.ndim)
    return x[along(axis, flatten(_places("index_select", index)))]


@method
def gather_nd(x: Tensor, index: Tensor, name: Name = None) -> Tensor:
    if index.ndim == 0 or index.shape[-1] > x.ndim or index.dtype is boolean:
        raise ValueError(f"gather_nd: {index.dtype}{index.shape} holds no coordinates in {x.shape}")
    if index.shape[-1] == 0:
        return _tensor.cast(_tensor.expand(x, index.shape[:-1] + x.shape))
    return x[tuple(unbind(index, -1))]


def _corner(op: str, x: Tensor, indices: Tensor, whole_axis: int | None) -> Any:
    """The subscript for the part of `x` that `indices` cover."""
    key = []
    for axis, size in enumerate(indices.shape):
        if x.ndim != indices.ndim or (axis != whole_axis and size > x.shape[axis]):
            raise ValueError(f"{op}: indices of shape {indices.shape} do not fit shape {x.shape}")
        key.append(slice(None if axis == whole_axis else size))
    return tuple(key)


def _spread(op: str, arr: Tensor, indices: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """Both, broadcast along every axis but one."""
    shape = arr.shape
    fits = indices.ndim == arr.ndim
    for other, size in enumerate(indices.shape if fits else ()):
        shape[other] = -1 if other == axis else _tensor.joint_size(shape[other], size)
        fits = fits and shape[other] is not None
    if not fits:
        raise ValueError(f"{op}: indices of shape {indices.shape} do not fit shape {arr.shape}")
    return _tensor.expand(arr, shape), _tensor.expand(indices, shape)


@method
def take_along_axis(arr: Tensor, indices: Tensor, axis: int, broadcast: bool = True) -> Tensor:
    axis = resolve_axis("take_along_axis", axis, arr.ndim)
    if broadcast:
        arr, indices = _spread("take_along_axis", arr, indices, axis)
    else:
        arr = arr[_corner("take_along_axis", arr, indices, axis)]
    return _tensor.gather(arr, axis, indices)


def _combined(x: Tensor, axis: int, at: Tensor, values: Tensor, how: str, keeps: bool) -> Tensor:
    """Puts `values` into `x`. Unless it `keeps` them, the old elements there take no part."""
    if how == "assign":
        return _tensor.scatter(x, axis, at, values)
    if how not in ("add", "amax", "amin", "mean", "mul", "multiply"):
        raise ValueError(f"put_along_axis: there is no reduction {how!r}")
    return scattering.combined(x, axis, at, values, "mul" if how == "multiply" else how, keeps)


def put_across(x: Tensor, axis: int, at: Tensor, values: Tensor, how: str, keeps: bool) -> Tensor:
    """The same, with the places and values broadcast along every other axis."""
    _, at = _spread("put_along_axis", x, at, axis)
    return _combined(x, axis, at, _tensor.expand(values, at.shape), how, keeps)


def _is_narrower(indices: Tensor, arr: Tensor, axis: int) -> bool:
    others = [other for other in range(arr.ndim) if other != axis and arr.ndim == indices.ndim]
    return any([indices.shape[other] != arr.shape[other] for other in others])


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
    """As in Paddle, indices that are longer than `arr` along the axis are never broadcast."""
    axis = resolve_axis("put_along_axis", axis, arr.ndim)
    if not isinstance(values, Tensor):
        values = _tensor.expand(_tensor.from_data(values, arr.dtype), indices.shape)
    if broadcast and _is_narrower(indices, arr, axis) and indices.shape[axis] > arr.shape[axis]:
        values = _tensor.expand(values, indices.shape)
    elif broadcast:
        return put_across(arr, axis, indices, values, reduce, include_self)
    corner = _corner("put_along_axis", arr, indices, axis)
    values = values[_corner("put_along_axis", values, indices, None)]
    result = _tensor.cast(arr)
    result[corner] = _combined(arr[corner], axis, indices, values, reduce, include_self)
    return result


@method
def scatter(
    x: Tensor,
    index: Any,
    updates: Any,
    overwrite: Any = True,
    name: Name = None,
    out: Tensor | None = None,
) -> Tensor:
    """With an axis before the index, this is PyTorch's function of the same name."""
    if isinstance(index, int):
        reduce = name or "assign"
        return delivered(put_along_axis(x, updates, overwrite, index, reduce, broadcast=False), out)
    rows = _tensor.reshape(_places("scatter", index), [index.size] + [1] * (x.ndim - 1))
    if index.ndim and (updates.shape[1:] != x.shape[1:] or updates.shape[:1] < [index.size]):
        raise ValueError(f"scatter: {updates.shape} is not {index.size} rows of shape {x.shape}")
    updates = updates[: index.size] if index.ndim else updates
    return delivered(put_across(x, 0, rows, updates, "assign" if overwrite else "add", False), out)


@method
def masked_fill(x: Tensor, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
    is_tensor = isinstance(value, Tensor)
    value = converted(value, x.dtype) if is_tensor else _tensor.fill((), x.dtype, value)
    return _tensor.where(converted(mask, boolean), value, x)


@method
def masked_select(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    if mask.dtype is not boolean:
        raise TypeError(f"masked_select: the mask is {mask.dtype}, not bool")
    return shaping.masked(x, mask, "masked_select")


def _repeated_places(counts: Tensor) -> Tensor:
    require(counts >= 0, "repeat_interleave: a count is negative")
    total = _tensor.measure(_tensor.sum(counts), "repeat_interleave")
    return shaping.repeated_places(counts, total)


@method
def repeat_interleave(
    x: Tensor,
    repeats: int | Tensor,
    axis: int | None = None,
    name: Name = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    if axis is None:
        x, axis = flatten(x), 0
    axis = resolve_axis("repeat_interleave", axis, x.ndim)
    if isinstance(repeats, Tensor) and repeats.ndim:
        if repeats.shape != [x.shape[axis]] or repeats.dtype.is_floating_point:
            raise ValueError(f"repeat_interleave: {repeats.shape} counts do not fit {x.shape}")
        result = x[along(axis, _repeated_places(converted(repeats, int64)))]
    else:
        count = measured("repeat_interleave", repeats)
        if not isinstance(count, int) or count <= 0:
            raise ValueError(f"repeat_interleave: {count} does not fit axis {axis} of {x.shape}")
        result = repeated(x, axis, count, True)
    if output_size is not None and output_size > 0 and output_size != result.shape[axis]:
        raise ValueError(f"repeat_interleave: shape {result.shape} has no size {output_size}")
    return result


Tensor.take_along_dim = take_along_axis

"""The rarer ways to read and write at given places, in terms of those in `indexing`."""

from __future__ import annotations

import _tensor
from _tensor import resolve_axis

from paddle._api import Any, Name, Operand, Sequence, Shape, Tensor, method, tensor_method
from paddle.framework import boolean, check_alike, converted, int64, require
from paddle.tensor.indexing import put_across, put_along_axis, take_along_axis
from paddle.tensor.manipulation import along, flatten, in_step, stack, unbind


@method
def index_sample(x: Tensor, index: Tensor) -> Tensor:
    if x.ndim != 2 or index.ndim != 2 or x.shape[0] != index.shape[0]:
        raise ValueError(f"index_sample: shapes {x.shape} and {index.shape} do not have equal rows")
    return take_along_axis(x, _tensor.check_index(index, x.shape[1]), 1)


@method
def take(x: Tensor, index: Tensor, mode: str = "raise", name: Name = None) -> Tensor:
    if mode == "wrap":
        index = index % x.size
    elif mode == "clip":
        index = _tensor.minimum(_tensor.maximum(index, 0), x.size - 1)
    elif mode != "raise":
        raise ValueError(f"take: there is no mode {mode!r}")
    return flatten(x)[index]


@method
def index_put(
    x: Tensor, indices: Sequence[Tensor], value: Tensor, accumulate: bool = False, name: Name = None
) -> Tensor:
    check_alike("index_put", x, value)
    if not accumulate:
        result = _tensor.cast(x)
        result[tuple(indices)] = value
        return result
    if x.dtype is boolean:
        return index_put(converted(x, int64), indices, converted(value, int64), True) != 0
    # Indexing the elements' own numbers says where each value belongs.
    places = _tensor.iota(x.shape, int64)[tuple(indices)]
    values = flatten(_tensor.expand(value, places.shape))
    return _tensor.reshape(_tensor.scatter_add(flatten(x), 0, flatten(places), values), x.shape)


@method
def index_add(
    x: Tensor, index: Any, axis: Any, value: Tensor, alpha: float = 1, name: Name = None
) -> Tensor:
    if isinstance(index, int):
        index, axis = axis, index
    axis = resolve_axis("index_add", axis, x.ndim)
    shape = [index.size if each == axis else 1 for each in range(x.ndim)]
    if value.shape != [*x.shape[:axis], index.size, *x.shape[axis + 1 :]]:
        raise ValueError(f"index_add: {value.shape} is not {index.size} slices of shape {x.shape}")
    value = value if alpha == 1 else value * alpha
    return put_across(x, axis, _tensor.reshape(index, shape), value, "add", True)


@method
def index_fill(x: Tensor, index: Tensor, axis: int, value: Operand, name: Name = None) -> Tensor:
    result = _tensor.cast(x)
    result[along(resolve_axis("index_fill", axis, x.ndim), index)] = value
    return result


@method
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return put_along_axis(input, index, src, dim, "add", broadcast=False)


@method
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    reduce = {"sum": "add", "prod": "multiply"}.get(reduce, reduce)
    return put_along_axis(input, index, src, dim, reduce, include_self, broadcast=False)


@method
def scatter_nd_add(x: Tensor, index: Tensor, updates: Tensor, name: Name = None) -> Tensor:
    if index.ndim == 0 or updates.shape != index.shape[:-1] + x.shape[index.shape[-1] :]:
        raise ValueError(
            f"scatter_nd_add: index {index.shape} and updates {updates.shape} do not fit {x.shape}"
        )
    return index_put(x, unbind(index, -1), updates, accumulate=True)


@method
def scatter_nd(index: Tensor, updates: Tensor, shape: Shape, name: Name = None) -> Tensor:
    return scatter_nd_add(_tensor.fill(shape, updates.dtype, 0), index, updates)


@method
def masked_scatter(x: Tensor, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
    if mask.dtype is not boolean:
        raise TypeError(f"masked_scatter: the mask is {mask.dtype}, not bool")
    chosen = flatten(_tensor.expand(mask, x.shape))
    turns = _tensor.where(chosen, _tensor.cumsum(_tensor.cast(chosen, int64), 0) - 1, 0)
    return _tensor.reshape(_tensor.where(chosen, flatten(value)[turns], flatten(x)), x.shape)


def _with(x: Tensor, key: Any, values: Tensor) -> Tensor:
    result = _tensor.cast(x)
    result[key] = converted(values, x.dtype)
    return result


@method
def select_scatter(x: Tensor, values: Tensor, axis: int, index: int, name: Name = None) -> Tensor:
    axis = resolve_axis("select_scatter", axis, x.ndim)
    if values.shape != x.shape[:axis] + x.shape[axis + 1 :]:
        raise RuntimeError(f"select_scatter: {values.shape} is no slice of shape {x.shape}")
    return _with(x, along(axis, index), values)


@method
def slice_scatter(
    x: Tensor,
    value: Tensor,
    axes: Shape,
    starts: Shape,
    ends: Shape,
    strides: Shape,
    name: Name = None,
) -> Tensor:
    key = [slice(None)] * x.ndim
    for axis, start, end, step in in_step("slice_scatter", axes, starts, ends, strides):
        key[resolve_axis("slice_scatter", axis, x.ndim)] = slice(start, end, step)
    return _with(x, tuple(key), value)


@tensor_method
def fill_diagonal_tensor(
    x: Tensor, y: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, name: Name = None
) -> Tensor:
    """As in Paddle, `y` gets no gradient."""
    check_alike("fill_diagonal_tensor", x, y)
    places = _tensor.iota(x.shape, int64).diagonal(offset, dim1, dim2)
    if y.shape != places.shape:
        raise AssertionError(f"the diagonal has the shape {places.shape}, not {y.shape}")
    filled = _tensor.scatter(flatten(x), 0, flatten(places), flatten(y.detach()))
    return _tensor.reshape(filled, x.shape)


@method
def diagonal_scatter(
    x: Tensor, y: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None
) -> Tensor:
    return fill_diagonal_tensor(x, y, offset, axis1, axis2)


@method
def multiplex(inputs: Sequence[Tensor], index: Tensor, name: Name = None) -> Tensor:
    """Each row comes from the input that its index names."""
    choices = stack(inputs)
    if len(inputs) < 2 or choices.ndim < 3 or index.shape[1:] != [1]:
        raise ValueError(f"multiplex: cannot choose by {index.shape} among shape {choices.shape}")
    return choices[_tensor.check_index(index[:, 0], len(inputs)), _tensor.iota(len(index), int64)]


@method
def shard_index(
    input: Tensor, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1
) -> Tensor:
    if input.ndim < 2 or input.shape[-1] != 1 or not 0 <= shard_id < nshards:
        raise ValueError(f"shard_index: shape {input.shape} has no shard {shard_id} of {nshards}")
    require((input >= 0) & (input < index_num), "shard_index: an index is out of range")
    size = -(-index_num // nshards)
    return _tensor.where(input // size == shard_id, input.detach() % size, ignore_value)

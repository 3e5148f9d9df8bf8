"""Reading and writing elements at the places that another tensor names."""

from __future__ import annotations

import _tensor
from _composites import along, boolean, converted, int64, scattering, shaping
from _tensor import resolve_axis

from torch._api import Any, Operand, Tensor, method, refuse
from torch._checks import check_alike, check_tensors, filler, require

_INDEX_DTYPES = int64, _tensor.dtype("int32")


def _checked(op: str, index: Tensor, size: int, error: type = RuntimeError) -> Tensor:
    """No index counts from the end."""
    check_tensors(op, index)
    if index.dtype not in _INDEX_DTYPES and _tensor.count(index):
        raise RuntimeError(f"{op}: an index is int32 or int64, not {index.dtype}")
    try:
        return _tensor.check_index(converted(index, int64), size)
    except IndexError as failure:
        raise error(str(failure)) from None


def _with_an_axis(x: Tensor) -> Tensor:
    return x if x.ndim else x[None]


def _corner(op: str, x: Tensor, index: Tensor, whole_axis: int | None) -> Any:
    """The subscript for the part of `x` that `index` covers."""
    key = []
    for axis, size in enumerate(index.shape):
        if x.ndim != index.ndim or (axis != whole_axis and size > x.shape[axis]):
            raise RuntimeError(
                f"{op}: an index of {list(index.shape)} does not fit {list(x.shape)}"
            )
        key.append(slice(None if axis == whole_axis else size))
    return tuple(key)


@method
def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False) -> Tensor:
    if sparse_grad:
        refuse("gather", sparse_grad=input.requires_grad)
    x = _with_an_axis(input)
    axis = resolve_axis("gather", dim, x.ndim)
    at = _with_an_axis(_checked("gather", index, x.shape[axis]))
    result = _tensor.gather(x[_corner("gather", x, at, axis)], axis, at)
    return result if index.ndim else result[0]


@method
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        return gather(input.flatten(), 0, indices.flatten())
    axis = resolve_axis("take_along_dim", dim, input.ndim)
    if input.ndim != indices.ndim or indices.dtype is not int64:
        raise RuntimeError(f"take_along_dim: the indices must be int64, of rank {input.ndim}")
    shape = [m if n == 1 else n for n, m in zip(input.shape, indices.shape, strict=True)]
    shape[axis] = -1
    return _tensor.gather(_tensor.expand(input, shape), axis, _tensor.expand(indices, shape))


@method
def take(input: Tensor, index: Tensor) -> Tensor:
    if index.dtype is not int64:
        raise RuntimeError(f"take: an index is int64, not {index.dtype}")
    return input.flatten()[index]


def _scattered(
    op: str, input: Tensor, dim: int, index: Tensor, src: Any, how: str | None, keeps: bool = True
) -> Tensor:
    x = _with_an_axis(input)
    axis = resolve_axis(op, dim, x.ndim)
    at = _with_an_axis(_checked(op, index, x.shape[axis]))
    if _tensor.count(at) == 0:
        return _tensor.cast(input)
    if isinstance(src, Tensor):
        check_alike(op, x, src)
        values = _with_an_axis(src)[_corner(op, _with_an_axis(src), at, None)]
    else:
        values = _tensor.expand(filler(op, src, x.dtype), at.shape)
    corner = _corner(op, x, at, axis)
    part = x[corner]
    if how is None:
        part = _tensor.scatter(part, axis, at, values)
    elif x.dtype is boolean:
        part, values = converted(part, int64), converted(values, int64)
        part = scattering.combined(part, axis, at, values, how, keeps) != 0
    else:
        part = scattering.combined(part, axis, at, values, how, keeps)
    if part.shape == x.shape:
        return part if input.ndim else part[0]
    result = _tensor.cast(x)
    result[corner] = part
    return result


@method
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    *,
    value: Any = None,
    reduce: Any = None,
) -> Tensor:
    if reduce not in (None, "add", "multiply"):
        raise RuntimeError(f"scatter: there is no reduction {reduce!r}")
    how = "mul" if reduce == "multiply" else reduce
    return _scattered("scatter", input, dim, index, value if src is None else src, how)


@method
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    check_tensors("scatter_add", src)
    return _scattered("scatter_add", input, dim, index, src, "add")


def _reduction(op: str, name: str) -> str:
    if name not in ("sum", "prod", "mean", "amax", "amin", "max", "min"):
        raise RuntimeError(f"{op}: there is no reduction {name!r}")
    return {"sum": "add", "prod": "mul", "max": "amax", "min": "amin"}.get(name, name)


@method
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    how = _reduction("scatter_reduce", reduce)
    return _scattered("scatter_reduce", input, dim, index, src, how, include_self)


def _vector(op: str, index: Tensor) -> Tensor:
    check_tensors(op, index)
    if index.ndim > 1:
        raise IndexError(f"{op}: shape {list(index.shape)} is not that of a vector of indices")
    return _with_an_axis(index)


@method
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    x = _with_an_axis(input)
    axis = resolve_axis("index_select", dim, x.ndim)
    at = _checked("index_select", _vector("index_select", index), x.shape[axis], IndexError)
    return x[along(axis, at)] if input.ndim else _tensor.reshape(x[at], ())


def _put_slices(
    op: str, x: Tensor, dim: int, index: Tensor, source: Tensor, how: str | None, keeps: bool = True
) -> Tensor:
    shape, source = list(_with_an_axis(x).shape), _with_an_axis(source)
    axis = resolve_axis(op, dim, len(shape))
    at = _checked(op, _vector(op, index), shape[axis], IndexError)
    shape[axis] = len(at)
    if list(source.shape) != shape:
        raise RuntimeError(f"{op}: the source has shape {list(source.shape)}, not {shape}")
    at = _tensor.expand(at[(..., *[None] * (len(shape) - 1 - axis))], shape)
    return _scattered(op, x, axis, at, source, how, keeps)


@method
def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1) -> Tensor:
    source = source if alpha == 1 else converted(source * alpha, source.dtype)
    return _put_slices("index_add", input, dim, index, source, "add")


@method
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    if index.dtype is not int64:
        raise RuntimeError(f"index_copy: an index is int64, not {index.dtype}")
    return _put_slices("index_copy", input, dim, index, source, None)


@method
def index_reduce(
    input: Tensor, dim: int, index: Tensor, source: Any, reduce: str, *, include_self: bool = True
) -> Tensor:
    how = _reduction("index_reduce", reduce)
    return _put_slices("index_reduce", input, dim, index, source, how, include_self)


@method
def index_fill(input: Tensor, dim: int, index: Tensor, value: Operand) -> Tensor:
    if index.dtype is not int64:
        raise IndexError(f"index_fill: an index is int64, not {index.dtype}")
    result = _tensor.cast(input)
    key = along(resolve_axis("index_fill", dim, input.ndim or 1), _vector("index_fill", index))
    _with_an_axis(result)[key] = filler("index_fill", value, input.dtype)
    return result


@method
def index_put(input: Tensor, indices: Any, values: Tensor, accumulate: bool = False) -> Tensor:
    check_alike("index_put", input, values)
    if not accumulate:
        result = _tensor.cast(input)
        result[tuple(indices)] = values
        return result
    at = _tensor.iota(input.shape, int64)[tuple(indices)]
    spread = _tensor.expand(values, at.shape).flatten()
    return _tensor.scatter_add(input.flatten(), 0, at.flatten(), spread).reshape(input.shape)


@method
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    return shaping.masked(input, mask, "masked_select")


@method
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    check_alike("masked_scatter", input, source)
    shape = _tensor.where(mask, input, input).shape
    chosen = _tensor.expand(mask, shape).flatten()
    turns = _tensor.cumsum(_tensor.cast(chosen, int64), 0)
    require(turns <= _tensor.count(source), "masked_scatter: the source has too few elements")
    values = _tensor.concat([_tensor.fill(1, source.dtype, 0), source.flatten()], 0)[turns]
    return _tensor.where(mask, _tensor.reshape(values, shape), input)

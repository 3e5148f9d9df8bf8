"""Reshaping, joining and splitting. What is a view in PyTorch is one here, and so with copies."""

from __future__ import annotations

import _sotto
import _tensor
from _composites import along, converted, int64, shaping
from _composites.shaping import narrowed
from _tensor import resolve_axis

from torch._api import (
    Any,
    Dims,
    Ints,
    Sequence,
    Shape,
    Tensor,
    also_named,
    function,
    method,
    named,
    tensor_method,
)
from torch._checks import axes_of, check_tensors, in_format_of, number, require, sizes_of
from torch._families.promotion import promote_types


@function
def reshape(input: Tensor, shape: Ints) -> Tensor:
    return _tensor.reshape(input, shape)


def _reshape(self: Tensor, *sizes: Any, shape: Shape = None) -> Tensor:
    return _tensor.reshape(self, sizes_of(sizes, shape))


@tensor_method
def view(self: Tensor, *sizes: Any, size: Shape = None, dtype: Any = None) -> Tensor:
    if dtype is not None or (sizes and type(sizes[0]) is _tensor.dtype):
        if (dtype or sizes[0]) is not self.dtype:
            raise _sotto.unsupported("Tensor.view with a dtype that differs")
        return self.detach()
    if not self.dtype.is_complex:
        return _tensor.view(self, sizes_of(sizes, size))
    return _tensor.reshape(self, _tensor.view(self.real, sizes_of(sizes, size)).shape)


@tensor_method
def view_as(self: Tensor, other: Tensor) -> Tensor:
    return view(self, other.shape)


@tensor_method
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    return _tensor.reshape(self, other.shape)


@method
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    start = resolve_axis("flatten", start_dim, input.ndim or 1)
    end = resolve_axis("flatten", end_dim, input.ndim or 1)
    if end < start:
        raise RuntimeError(f"flatten: axis {start_dim} comes after axis {end_dim}")
    return input if start == end and input.ndim else shaping.merged(input, start, end + 1)


@method
def ravel(input: Tensor) -> Tensor:
    return shaping.merged(input.contiguous(), 0, input.ndim)


@method
def unflatten(input: Tensor, dim: int, sizes: Ints) -> Tensor:
    axis, shape = resolve_axis("unflatten", dim, input.ndim), input.shape
    row = _tensor.expand(_tensor.fill((), None, 0), [shape[axis]])
    return _tensor.reshape(input, [*shape[:axis], *row.reshape(sizes).shape, *shape[axis + 1 :]])


@method
def squeeze(input: Tensor, dim: Dims = ..., *more: int) -> Tensor:
    rank = input.ndim
    axes = range(rank) if dim is ... else axes_of("squeeze", (dim, *more) if more else dim, rank)
    return _tensor.reshape(input, [n for i, n in enumerate(input.shape) if i not in axes or n != 1])


@method
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    shape = list(input.shape)
    shape.insert(resolve_axis("unsqueeze", dim, len(shape) + 1), 1)
    return _tensor.reshape(input, shape)


@function
def permute(input: Tensor, dims: Ints) -> Tensor:
    return _tensor.permute(input, dims)


def _permute(self: Tensor, *order: Any, dims: Shape = None) -> Tensor:
    return _tensor.permute(self, sizes_of(order, dims))


@method
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    rank = input.ndim
    a, b = resolve_axis("transpose", dim0, rank or 1), resolve_axis("transpose", dim1, rank or 1)
    return shaping.swapped(input, a, b) if rank else input[...]


@method
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    return transpose(input, axis0, axis1)


@method
def t(input: Tensor) -> Tensor:
    if input.ndim > 2:
        raise RuntimeError(f"t: shape {list(input.shape)} has more than two axes")
    return input.T


def _matrices_transposed(x: Tensor) -> Tensor:
    if x.ndim == 1:
        raise RuntimeError("mT: a vector is no matrix")
    return transpose(x, -2, -1) if x.ndim else x


@method
def movedim(input: Tensor, source: Dims, destination: Dims) -> Tensor:
    sources, places = [axes_of("movedim", dims, input.ndim) for dims in (source, destination)]
    if len(sources) != len(places):
        raise RuntimeError(f"movedim: {source} and {destination} differ in length")
    return shaping.moved(input, sources, places) if input.ndim else input[...]


@tensor_method
def expand(self: Tensor, *sizes: Any, size: Shape = None) -> Tensor:
    return _tensor.expand(self, sizes_of(sizes, size))


@tensor_method
def expand_as(self: Tensor, other: Tensor) -> Tensor:
    return _tensor.expand(self, other.shape)


@function
def broadcast_to(input: Tensor, size: Ints) -> Tensor:
    return _tensor.expand(input, size)


def _broadcast_to(self: Tensor, *sizes: Any, size: Shape = None) -> Tensor:
    return _tensor.expand(self, sizes_of(sizes, size))


def _tile(self: Tensor, *counts: Any, dims: Shape = None) -> Tensor:
    return tile(self, sizes_of(counts, dims))


@function
def tile(input: Tensor, dims: Ints) -> Tensor:
    times = [number("repeat", count) for count in dims]
    for count in times:
        if count < 0:
            raise RuntimeError(f"repeat: {times} has a negative count")
    return shaping.tiled(input, times)


@tensor_method
def repeat(self: Tensor, *counts: Any, repeats: Shape = None) -> Tensor:
    counts = sizes_of(counts, repeats)
    if len(counts) < self.ndim:
        raise RuntimeError(f"repeat: {counts} are too few counts for shape {list(self.shape)}")
    return tile(self, counts)


@method
def repeat_interleave(
    input: Tensor, repeats: Any = None, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    op = "repeat_interleave"
    if repeats is None:
        input, repeats = _tensor.iota(len(input), input.dtype), input
    if dim is None:
        input, dim = flatten(input), 0
    axis = resolve_axis(op, dim, input.ndim)
    if isinstance(repeats, Tensor) and repeats.shape not in ((), (1,)):
        if repeats.shape != (input.shape[axis],) or repeats.dtype.is_floating_point:
            raise RuntimeError(f"{op}: {list(repeats.shape)} counts do not fit {list(input.shape)}")
        counts = converted(repeats, int64)
        require(counts >= 0, f"{op}: a count is negative")
        if output_size is None:
            output_size = _tensor.measure(_tensor.sum(counts), op)
        else:
            require(_tensor.sum(counts) == output_size, f"{op}: output_size is not the total")
        return input[along(axis, shaping.repeated_places(counts, output_size))]
    count = number(op, repeats)
    if count < 0 or (output_size is not None and output_size != count * input.shape[axis]):
        raise RuntimeError(f"{op}: the count {count} is negative, or does not give output_size")
    return shaping.repeated(input, axis, count, True)


def _promoted(op: str, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    if not isinstance(tensors, (list, tuple)):
        raise TypeError(f"{op}: expected a list or tuple of tensors, not {type(tensors).__name__}")
    if not tensors:
        raise (ValueError if op == "cat" else RuntimeError)(f"{op}: there is nothing to join")
    check_tensors(op, *tensors)
    dtype, are_alike = tensors[0].dtype, True
    for part in tensors:
        if part.dtype is not dtype:
            dtype, are_alike = promote_types(dtype, part.dtype), False
    return tensors if are_alike else [converted(part, dtype) for part in tensors]


@function
def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """An empty vector joins anything."""
    parts = _promoted("cat", tensors)
    ranks = [part.ndim for part in parts]
    if 0 in ranks:
        raise RuntimeError("cat: a tensor of rank 0 cannot be joined")
    if 1 in ranks and (max(ranks) > 1 or dim not in (0, -1)):
        others = [part for part in parts if part.shape != (0,)]
        parts, dim = (others, dim) if others else (parts, 0)
    return in_format_of(_tensor.concat(parts, dim), *parts)


@function
def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    parts = _promoted("stack", tensors)
    for part in parts:
        if part.shape != parts[0].shape:
            raise RuntimeError(f"stack: {list(parts[0].shape)} and {list(part.shape)} differ")
    return _tensor.concat([unsqueeze(part, dim) for part in parts], dim)


@method
def split_with_sizes(input: Tensor, split_sizes: Shape, dim: int = 0) -> tuple[Tensor, ...]:
    axis = resolve_axis("split", dim, input.ndim)
    sizes = [number("split", size) for size in split_sizes]
    if sum(sizes) != input.shape[axis] or any([size < 0 for size in sizes]):
        raise RuntimeError(f"split: a size of {input.shape[axis]} does not divide into {sizes}")
    parts, start = [], 0
    for size in sizes:
        parts.append(_tensor.sealed(narrowed(input, axis, start, start + size), input))
        start += size
    return tuple(parts)


def _size_along(op: str, x: Tensor, dim: int) -> int:
    if x.ndim == 0:
        raise RuntimeError(f"{op}: the tensor has rank 0")
    return x.shape[resolve_axis(op, dim, x.ndim)]


@function
def split(tensor: Tensor, split_size_or_sections: Any, dim: int = 0) -> tuple[Tensor, ...]:
    if isinstance(split_size_or_sections, (tuple, list)):
        return split_with_sizes(tensor, split_size_or_sections, dim)
    size, total = number("split", split_size_or_sections), _size_along("split", tensor, dim)
    if size < 0 or (size == 0 and total != 0):
        raise RuntimeError(f"split: a size of {total} does not divide into parts of {size}")
    whole = _tensor.unmeasured((total - 1) // size, "split") if total else 0
    return split_with_sizes(tensor, [size] * whole + [total - size * whole], dim)


def _split(self: Tensor, split_size: Any, dim: int = 0) -> tuple[Tensor, ...]:
    return split(self, split_size, dim)


@method
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    total = _size_along("chunk", input, dim)
    if chunks <= 0:
        raise RuntimeError(f"chunk: there cannot be {chunks} chunks")
    return split(input, (total + chunks - 1) // chunks if total else [0] * chunks, dim)


@method
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    axis = resolve_axis("unbind", dim, input.ndim)
    count = _tensor.unmeasured(input.shape[axis], "unbind")
    return tuple([_tensor.sealed(input[along(axis, place)], input) for place in range(count)])


@method
def select(input: Tensor, dim: int, index: int) -> Tensor:
    return input[along(resolve_axis("select", dim, input.ndim), number("select", index))]


@method
def narrow(input: Tensor, dim: int, start: Any, length: int) -> Tensor:
    total, start = _size_along("narrow", input, dim), number("narrow", start)
    first = start + total if start < 0 else start
    if first < 0 or length < 0 or first + length > total:
        error = RuntimeError if 0 <= first <= total else IndexError
        raise error(f"narrow: a size of {total} has no {length} places from {start}")
    return narrowed(input, dim % input.ndim, first, first + length)


def _flip(self: Tensor, *axes: Any, dims: Dims = None) -> Tensor:
    return flip(self, sizes_of(axes, dims))


@function
def flip(input: Tensor, dims: Ints) -> Tensor:
    resolved = axes_of("flip", dims, input.ndim)
    return _tensor.in_order_of(shaping.flipped(input, resolved if input.ndim else []), [input])


@method
def roll(input: Tensor, shifts: Shape, dims: Any = ()) -> Tensor:
    shifts, dims = [it if isinstance(it, (tuple, list)) else [it] for it in (shifts, dims)]
    if len(shifts) == 1 and (not dims or dims[0] is None):
        return _tensor.reshape(shaping.rolled(flatten(input), 0, shifts[0]), input.shape)
    if len(shifts) != len(dims) or not dims:
        raise RuntimeError(f"roll: the shifts {shifts} do not go with the axes {dims}")
    for shift, dim in zip(shifts, dims, strict=True):
        input = shaping.rolled(input, resolve_axis("roll", dim, input.ndim), shift)
    return input


for _method in _broadcast_to, _flip, _permute, _reshape, _split, _tile:
    tensor_method(named(_method.__name__[1:], _method))
Tensor.T = property(lambda self: _tensor.permute(self, range(self.ndim - 1, -1, -1)))
Tensor.mT = property(_matrices_transposed)
also_named(moveaxis=movedim, swapdims=transpose)
function(cat, "concat")
function(cat, "concatenate")

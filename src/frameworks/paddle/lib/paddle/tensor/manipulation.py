"""Reshaping, joining and splitting. What is a view in Paddle is one here, and so with copies."""

from __future__ import annotations

import builtins

import _sotto
import _tensor
from _composites import along as along
from _composites import shaping
from _composites.shaping import narrowed as narrowed
from _composites.shaping import repeated as repeated
from _tensor import resolve_axis

from paddle._api import (
    Any,
    Axes,
    Name,
    Sequence,
    Shape,
    Tensor,
    function,
    method,
    publish,
    tensor_method,
)


def _integer(given: Tensor) -> int:
    return int(_tensor.measure(given, "a tensor as a size"))


def integers(given: Any) -> list[int]:
    """A list of ints, from one of them, a sequence or a tensor."""
    if isinstance(given, Tensor) and given.ndim == 0:
        return [_integer(given)]
    if isinstance(given, int):
        return [given]
    if hasattr(given, "__index__") and getattr(given, "ndim", 0) == 0:
        return [given.__index__()]
    return [_integer(each) if isinstance(each, Tensor) else each for each in given]


def in_step(op: str, *arguments: Any) -> list[tuple[int, ...]]:
    """Zips lists of ints that must be equally long."""
    lists = [integers(each) for each in arguments]
    for each in lists:
        if len(each) != len(lists[0]):
            raise ValueError(f"{op}: {lists[0]} and {each} differ in length")
    return list(zip(*lists, strict=True))


def _or_itself(x: Tensor, shape: Shape, result: Tensor) -> Tensor:
    """Paddle runs no op for the shape that `x` has. That shows in a leaf, and under `no_grad`."""
    is_seen = (result.stop_gradient or x.is_leaf) and isinstance(shape, (list, tuple))
    return x if is_seen and x.ndim == result.ndim and x.shape == integers(shape) else result


@function
def reshape(x: Tensor, shape: Shape, *more: Any, name: Name = None) -> Tensor:
    if more and not isinstance(shape, (list, tuple)) and not isinstance(more[0], str):
        shape = (shape, *more)
    result = _tensor.reshape(x, shape)
    return result if x.stop_gradient else _or_itself(x, shape, result)


@method
def transpose(x: Tensor, perm: Any, name: Any = None) -> Tensor:
    """Two axes in place of `perm` and `name` are swapped."""
    return swapaxes(x, perm, name) if isinstance(perm, int) else _tensor.permute(x, perm)


def _reshape(self: Tensor, shape: Shape, *more: int, name: Name = None) -> Tensor:
    shape = (shape, *more) if more else shape
    result = _tensor.reshape(self, shape)
    return result if self.stop_gradient else _or_itself(self, shape, result)


@method
def view(x: Tensor, shape_or_dtype: Any, *more: int, name: Name = None) -> Tensor:
    if isinstance(shape_or_dtype, (str, _tensor.dtype)):
        if _tensor.dtype(shape_or_dtype) is x.dtype:
            return x
        raise _sotto.unsupported("paddle.view with a dtype that differs")
    result = _tensor.reshape(x, (shape_or_dtype, *more) if more else shape_or_dtype)
    if not _tensor.share_storage(x, result) and x.size:
        raise ValueError(f"view: the strides of {x.shape} cannot give {result.shape}; use reshape")
    return result


@method
def view_as(x: Tensor, other: Tensor, name: Name = None) -> Tensor:
    return view(x, other.shape)


Tensor.reshape = _reshape
Tensor.T = property(lambda x: _tensor.permute(x, range(x.ndim - 1, -1, -1)) if x.ndim != 1 else x)


@method
def permute(input: Tensor, dims: Any, *more: int) -> Tensor:
    return _tensor.permute(input, (dims, *more) if more else dims)


@method
def swapaxes(x: Tensor, axis0: int, axis1: int) -> Tensor:
    a, b = resolve_axis("transpose", axis0, x.ndim), resolve_axis("transpose", axis1, x.ndim)
    return shaping.swapped(x, a, b)


@method
def t(input: Tensor, name: Name = None) -> Tensor:
    if input.ndim > 2:
        raise ValueError(f"t: shape {input.shape} has more than two axes")
    return input.T


@method
def moveaxis(x: Tensor, source: Axes, destination: Axes, name: Name = None) -> Tensor:
    moves = in_step("moveaxis", source, destination)
    sources = [resolve_axis("moveaxis", axis, x.ndim) for axis, _ in moves]
    places = [resolve_axis("moveaxis", axis, x.ndim) for _, axis in moves]
    return shaping.moved(x, sources, places)


@method
def flatten(x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: Name = None) -> Tensor:
    shape = x.shape or [1]
    start = resolve_axis("flatten", start_axis, len(shape))
    stop = resolve_axis("flatten", stop_axis, len(shape)) + 1
    if stop <= start:
        raise ValueError(f"flatten: axis {start_axis} comes after axis {stop_axis}")
    return shaping.merged(x, start, stop)


@method
def squeeze(x: Tensor, axis: Axes = None, name: Name = None) -> Tensor:
    given = [] if axis is None else integers(axis)
    axes = [resolve_axis("squeeze", each, x.ndim or 1) for each in given] or range(x.ndim)
    return _tensor.reshape(x, [n for i, n in enumerate(x.shape) if i not in axes or n != 1])


@method
def unsqueeze(x: Tensor, axis: Axes, name: Name = None) -> Tensor:
    shape = x.shape
    for each in integers(axis):
        shape.insert(resolve_axis("unsqueeze", each, len(shape) + 1), 1)
    return _tensor.reshape(x, shape)


@method
def as_strided(
    x: Tensor, shape: Shape, stride: Shape, offset: int = 0, name: Name = None
) -> Tensor:
    """The offset is in bytes. Paddle counts it, and the strides, in the memory behind `x`."""
    if not _tensor.starts_storage(x):
        raise _sotto.unsupported("paddle.as_strided of a transposed or sliced view")
    return _tensor.strided(x, shape, stride, offset // x.dtype.itemsize)


@method
def expand(x: Tensor, shape: Shape, *more: Any, name: Name = None) -> Tensor:
    if more and isinstance(shape, int):
        shape = (shape, *more)
    return _tensor.cast(_tensor.expand(x, shape))


@method
def expand_as(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return expand(x, y.shape)


@method
def broadcast_to(x: Tensor, shape: Shape, name: Name = None) -> Tensor:
    return expand(x, shape)


@method
def tile(x: Tensor, repeat_times: Shape, name: Name = None) -> Tensor:
    counts = integers(repeat_times)
    for count in counts:
        if count < 0:
            raise ValueError(f"tile: {counts} has a negative count")
    return shaping.tiled(x, counts)


@tensor_method
def repeat(self: Tensor, repeats: Shape, *more: int) -> Tensor:
    return tile(self, (repeats, *more) if more else repeats)


def _parts(op: str, x: Sequence[Tensor]) -> Sequence[Tensor]:
    if not isinstance(x, (list, tuple)):
        raise ValueError(f"{op}: expected a list or tuple of tensors, not {type(x).__name__}")
    return x


@method
def concat(x: Sequence[Tensor], axis: int = 0, name: Name = None) -> Tensor:
    return _tensor.concat(_parts("concat", x), axis)


publish(cat=concat, concatenate=concat)


@method
def stack(x: Sequence[Tensor], axis: int = 0, name: Name = None) -> Tensor:
    parts = _parts("stack", x)
    for part in parts:
        if part.shape != parts[0].shape:
            raise ValueError(f"stack: shapes {parts[0].shape} and {part.shape} differ")
    return _tensor.concat([unsqueeze(part, axis) for part in parts], axis)


def _section_sizes(total: int, sections: Any) -> list[int]:
    if isinstance(sections, Tensor) and sections.ndim == 0:
        sections = int(sections)
    if isinstance(sections, int):
        if sections <= 0 or total % sections != 0:
            raise ValueError(f"split: a size of {total} does not divide into {sections} parts")
        return [total // sections] * sections
    sizes = integers(sections)
    if -1 in sizes:
        sizes[sizes.index(-1)] = total - sum(sizes) - 1
    if sum(sizes) != total or any(size < 0 for size in sizes):
        raise ValueError(f"split: a size of {total} does not divide into {integers(sections)}")
    return sizes


@method
def split(x: Tensor, num_or_sections: Any, axis: int = 0, name: Name = None) -> list[Tensor]:
    axis = resolve_axis("split", axis, x.ndim)
    parts, start = [], 0
    for size in _section_sizes(x.shape[axis], num_or_sections):
        parts.append(_tensor.cast(narrowed(x, axis, start, start + size)))
        start += size
    return parts


@method
def chunk(x: Tensor, chunks: int, axis: int = 0, name: Name = None) -> list[Tensor]:
    return split(x, chunks, axis)


@method
def unbind(input: Tensor, axis: int = 0) -> list[Tensor]:
    axis = resolve_axis("unbind", axis, input.ndim)
    count = _tensor.unmeasured(input.shape[axis], "unbind")
    return [input[along(axis, place)] for place in range(count)]


@method
def unstack(x: Tensor, axis: int = 0, num: int | None = None) -> list[Tensor]:
    parts = unbind(x, axis)
    if num is not None and num != len(parts):
        raise ValueError(f"unstack: axis {axis} of shape {x.shape} does not have size {num}")
    return [_tensor.cast(part) for part in parts]


@method
def strided_slice(
    x: Tensor, axes: Axes, starts: Shape, ends: Shape, strides: Shape, name: Name = None
) -> Tensor:
    key = [builtins.slice(None)] * x.ndim
    for axis, start, end, step in in_step("slice", axes, starts, ends, strides):
        key[resolve_axis("slice", axis, x.ndim)] = builtins.slice(start, end, step)
    return x[tuple(key)]


@method
def slice(input: Tensor, axes: Axes, starts: Shape, ends: Shape) -> Tensor:
    return strided_slice(input, axes, starts, ends, [1] * len(integers(axes)))


@method
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    dim, start = resolve_axis("narrow", dim, input.ndim), int(start)
    first = start + input.shape[dim] if start < 0 else start
    if first < 0 or length < 0 or first + length > input.shape[dim]:
        raise IndexError(f"narrow: axis {dim} of {input.shape} has no {length} places from {start}")
    return narrowed(input, dim, first, first + length)


@method
def flip(x: Tensor, axis: Axes, name: Name = None) -> Tensor:
    axes = [resolve_axis("flip", each, x.ndim) for each in integers(axis)]
    for each in axes:
        if axes.count(each) > 1:
            raise ValueError(f"flip: axis {each} is given twice")
    return shaping.flipped(x, axes)


@method
def roll(x: Tensor, shifts: Shape, axis: Axes = None, name: Name = None) -> Tensor:
    if axis is None or not integers(axis):
        return _tensor.reshape(roll(flatten(x), shifts, 0), x.shape)
    for shift, each in in_step("roll", shifts, axis):
        x = shaping.rolled(x, resolve_axis("roll", each, x.ndim), shift)
    return x


Tensor.mT = property(lambda self: swapaxes(self, -1, -2))
Tensor.reverse, Tensor.swapdims = flip, transpose

"""Reshaping, joining and splitting. What is a view in NumPy is one here."""

from __future__ import annotations

import math

import _sotto
import _tensor

from numpy._api import Any, Array, Axes, DType, Shape, function, publish
from numpy._array import (
    Elements,
    along,
    array_method,
    array_of,
    common_dtype,
    flat_unless_axis,
    integers,
    is_fortran,
    method,
    resolve_axes,
    resolve_axis,
    tensor_of,
    view_of,
)
from numpy._creation import arange, array, asarray, full, major_as, row_major
from numpy._dtypes import can_cast
from numpy._layouts import common_order, copy_in_order, following, own_order


@function
def shape(a: Array) -> tuple[int, ...]:
    return tuple(tensor_of(a).shape)


@function
def ndim(a: Array) -> int:
    return tensor_of(a).ndim


@function
def size(a: Array, axis: int | None = None) -> int:
    return _tensor.count(tensor_of(a)) if axis is None else shape(a)[axis]


@function
def reshape(a: Array, shape: Shape, order: str = "C") -> Array:
    tensor, sizes = tensor_of(a), integers(shape)
    if order != "C" and is_fortran(order, tensor):
        return transpose(reshape(transpose(a), sizes[::-1]))
    if 0 in sizes and _tensor.count(tensor):  # A dialect may give 0 another meaning.
        raise ValueError(
            f"cannot reshape array of size {_tensor.count(tensor)} into shape {tuple(sizes)}"
        )
    return view_of(a, _tensor.reshape(tensor, sizes))


@function
def transpose(a: Array, axes: Axes = None) -> Array:
    tensor = tensor_of(a)
    order = range(tensor.ndim)[::-1] if axes is None else resolve_axes(axes, tensor.ndim)
    return view_of(a, _tensor.permute(tensor, order))


_elements: Any = Elements
_elements.reshape = lambda self, first, *more, order="C": reshape(
    self, (first, *more) if more else first, order
)
_elements.transpose = lambda self, *axes: transpose(
    self, axes[0] if len(axes) == 1 else axes or None
)
_elements.T = property(transpose)


@method
def ravel(a: Array, order: str = "C") -> Array:
    a = asarray(a)
    if order == "K":
        a = transpose(a, common_order([a._held], a.ndim))
    elif order != "C" and is_fortran(order, a._held):
        a = a.T
    return reshape(a if a._held.is_contiguous() else a.copy(), -1)


@array_method
def flatten(self: Array, order: str = "C") -> Array:
    return array(reshape(self, -1) if order == "C" else ravel(self, order))


@method
def swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    order = list(range(ndim(a)))
    first, second = resolve_axis(axis1, len(order)), resolve_axis(axis2, len(order))
    order[first], order[second] = second, first
    return transpose(a, order)


@function
def moveaxis(a: Array, source: Axes, destination: Axes) -> Array:
    rank = ndim(a)
    sources = resolve_axes(source, rank)
    order = [axis for axis in range(rank) if axis not in sources]
    for place, axis in sorted(zip(resolve_axes(destination, rank), sources, strict=True)):
        order.insert(place, axis)
    return transpose(a, order)


@method
def squeeze(a: Array, axis: Axes = None) -> Array:
    sizes = shape(a)
    if axis is None:
        return reshape(a, [each for each in sizes if each != 1])
    axes = resolve_axes(axis, len(sizes))
    if any([sizes[each] != 1 for each in axes]):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return reshape(a, [each for place, each in enumerate(sizes) if place not in axes])


@function
def expand_dims(a: Array, axis: Axes) -> Array:
    sizes = list(shape(a))
    for each in sorted(resolve_axes(axis, len(sizes) + len(integers(axis)))):
        sizes.insert(each, 1)
    return reshape(a, sizes)


def _for_each(definition: Any) -> Any:
    """Publishes a function of one array, which gives a tuple for several."""

    def apply(*arys: Array) -> Any:
        results = [definition(asarray(a)) for a in arys]
        return results[0] if len(results) == 1 else tuple(results)

    apply.__name__ = apply.__qualname__ = definition.__name__
    return function(apply)


@_for_each
def atleast_1d(a: Array) -> Array:
    return a if a.ndim >= 1 else a[None]


@_for_each
def atleast_2d(a: Array) -> Array:
    return a if a.ndim >= 2 else atleast_1d(a)[None]


@_for_each
def atleast_3d(a: Array) -> Array:
    return a if a.ndim >= 3 else atleast_2d(a)[..., None]


@function
def broadcast_to(array: Array, shape: Shape) -> Array:
    sizes = integers(shape)
    if min(sizes, default=0) < 0:
        raise ValueError("all elements of broadcast shape must be non-negative")
    view = array_of(_tensor.expand(tensor_of(array), sizes))
    view.setflags(write=False)
    return view


@function
def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    result: list[int] = []
    for each in map(integers, shapes):
        result = [1] * (len(each) - len(result)) + result
        for axis, count in enumerate(each, len(result) - len(each)):
            if count != 1 and result[axis] not in (1, count):
                raise ValueError(f"shape mismatch: {shapes} cannot be broadcast to a single shape")
            result[axis] = result[axis] if count == 1 else count
    return tuple(result)


@function
def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    common = broadcast_shapes(*map(shape, arrays))
    return tuple([asarray(a) if shape(a) == common else broadcast_to(a, common) for a in arrays])


def _listed(arrays: Any) -> list[Array]:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError("arrays to join must be passed as a sequence, such as a list or tuple")
    return list(arrays)


@function
def concatenate(arrays: Any, axis: int | None = 0, *, dtype: DType = None) -> Array:
    parts = [ravel(part) if axis is None else asarray(part) for part in _listed(arrays)]
    if not parts:
        raise ValueError("need at least one array to concatenate")
    common, axis = dtype or common_dtype(parts), resolve_axis(axis or 0, parts[0].ndim)
    if dtype is not None and not all([can_cast(part.dtype, dtype, "same_kind") for part in parts]):
        raise TypeError(f"Cannot cast the arrays to {dtype} according to the rule 'same_kind'")
    joined = _tensor.concat([tensor_of(part, common) for part in parts], axis)
    return array_of(following(joined, [part._held for part in parts]))


@function
def stack(arrays: Any, axis: int = 0, *, dtype: DType = None) -> Array:
    parts = _listed(arrays)
    if any([shape(part) != shape(parts[0]) for part in parts]):
        raise ValueError("all input arrays must have the same shape")
    return concatenate([expand_dims(part, axis) for part in parts], axis, dtype=dtype)


@function
def vstack(tup: Any) -> Array:
    return concatenate([atleast_2d(part) for part in _listed(tup)])


@function
def hstack(tup: Any) -> Array:
    parts = [atleast_1d(part) for part in _listed(tup)]
    return concatenate(parts, 1 if parts and parts[0].ndim > 1 else 0)


@function
def dstack(tup: Any) -> Array:
    return concatenate([atleast_3d(part) for part in _listed(tup)], 2)


@function
def column_stack(tup: Any) -> Array:
    return concatenate([a if ndim(a) > 1 else atleast_2d(a).T for a in _listed(tup)], 1)


@function
def append(arr: Array, values: Array, axis: int | None = None) -> Array:
    return concatenate([arr, values], axis)


@function
def array_split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    ary = asarray(ary)
    axis = resolve_axis(axis, ary.ndim)
    if ndim(indices_or_sections):
        cuts = integers(indices_or_sections)
    elif indices_or_sections <= 0:
        raise ValueError("number sections must be larger than 0.")
    else:
        each, extra = divmod(ary.shape[axis], int(indices_or_sections))
        cuts = [part * each + min(part, extra) for part in range(1, indices_or_sections)]
    bounds = zip([None, *cuts], [*cuts, None], strict=True)
    return [ary[along(axis, slice(start, stop))] for start, stop in bounds]


@function
def split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    if ndim(indices_or_sections) == 0 and shape(ary)[axis] % int(indices_or_sections):
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


@function
def hsplit(ary: Array, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, 1 if ndim(ary) > 1 else 0)


@function
def vsplit(ary: Array, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, resolve_axes((0, 1), ndim(ary))[0])


@function
def tile(A: Array, reps: Shape) -> Array:
    counts, sizes = integers(reps), list(shape(A))
    counts = [1] * (len(sizes) - len(counts)) + counts
    sizes = [1] * (len(counts) - len(sizes)) + sizes
    pairs = list(zip(counts, sizes, strict=True))
    spread = reshape(A, [each for own in sizes for each in (1, own)])
    copies = full([each for pair in pairs for each in pair], spread)
    return reshape(copies, [math.prod(pair) for pair in pairs])


@method
def repeat(a: Array, repeats: Any, axis: int | None = None) -> Array:
    tensor, axis = flat_unless_axis(a, axis)
    counts = integers(repeats)
    if min(counts, default=0) < 0:
        raise ValueError("repeats may not contain negative values.")
    if len(counts) == 1:
        places = arange(tensor.shape[axis] * counts[0]) // counts[0]
    elif len(counts) == tensor.shape[axis]:
        places = [place for place, count in enumerate(counts) for _ in range(count)]
    else:
        raise ValueError(f"{len(counts)} repeats do not fit an axis of {tensor.shape[axis]}")
    return row_major(array_of(tensor)[along(axis, places)])


@function
def flip(m: Array, axis: Axes = None) -> Array:
    rank = ndim(m)
    axes = range(rank) if axis is None else resolve_axes(axis, rank)
    return asarray(m)[tuple([slice(None, None, -1 if each in axes else 1) for each in range(rank)])]


@function
def flipud(m: Array) -> Array:
    return flip(m, 0)


@function
def fliplr(m: Array) -> Array:
    return flip(m, 1)


@function
def rot90(m: Array, k: int = 1, axes: Axes = (0, 1)) -> Array:
    first, second = resolve_axes(axes, ndim(m))
    flipped = flip(m, [(), second, (first, second), first][k % 4])
    return swapaxes(flipped, first, second) if k % 2 else flipped


@function
def roll(a: Array, shift: Shape, axis: Axes = None) -> Array:
    if axis is None:
        return reshape(roll(ravel(a), shift, 0), shape(a))
    a = model = asarray(a)
    shifts, axes = integers(shift), integers(axis)
    count = broadcast_shapes(len(shifts), len(axes))[0]
    for place in range(count):
        each = resolve_axis(axes[place % len(axes)], a.ndim)
        cut = -shifts[place % len(shifts)] % (a.shape[each] or 1)
        a = concatenate(array_split(a, [cut], each)[::-1], each)
    return array_of(copy_in_order(a._held, own_order(model._held)))


def _pairs_by_axis(given: Any, rank: int) -> list[Any]:
    pairs = given if isinstance(given, (list, tuple)) else asarray(given).tolist()
    if not isinstance(pairs, (list, tuple)):
        return [(pairs, pairs)] * rank
    rows = pairs if ndim(pairs) == 2 else [pairs]
    if len(rows) not in (1, rank) or len(rows[0]) not in (1, 2):
        raise ValueError(f"pad: {given} does not fit an array of rank {rank}")
    return [(rows[axis % len(rows)][0], rows[axis % len(rows)][-1]) for axis in range(rank)]


def _places_beyond(mode: str, places: Array, count: int) -> Array:
    """Which element of an axis each place, inside it or outside, takes."""
    if mode == "edge" or count == 1:
        return places.clip(0, count - 1)
    if mode == "symmetric":
        return count - 1 - abs(2 * (places % (2 * count)) - (2 * count - 1)) // 2
    if mode == "wrap":
        return places % count
    return count - 1 - abs(places % (2 * count - 2) - (count - 1))


@function
def pad(
    array: Array, pad_width: Any, mode: str = "constant", *, constant_values: Any = None
) -> Array:
    if mode not in ("constant", "edge", "reflect", "symmetric", "wrap"):
        raise _sotto.unsupported(f"the mode {mode!r} of numpy.pad")
    if mode != "constant" and constant_values is not None:
        raise ValueError(f"the mode {mode!r} of pad takes no constant_values")
    result = asarray(array).copy()
    values = _pairs_by_axis(0 if constant_values is None else constant_values, result.ndim)
    for axis, widths in enumerate(_pairs_by_axis(pad_width, result.ndim)):
        if min(widths) < 0:
            raise ValueError("index can't contain negative values")
        sizes = result.shape
        if mode == "constant":
            before, after = [
                full((*sizes[:axis], width, *sizes[axis + 1 :]), asarray(value), result.dtype)
                for width, value in zip(widths, values[axis], strict=True)
            ]
            result = concatenate([before, result, after], axis)
        else:
            places = arange(-widths[0], sizes[axis] + widths[1])
            result = result[along(axis, _places_beyond(mode, places, sizes[axis]))]
    return major_as(result, tensor_of(array))


publish(row_stack=vstack)

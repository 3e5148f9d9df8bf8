"""Arrays of indices, and the functions that take or place elements by them."""

from __future__ import annotations

import math

import _sotto

from numpy._api import Any, Array, DType, Iterator, Shape, function, publish
from numpy._array import (
    Elements,
    along,
    array_of,
    common_dtype,
    flat_unless_axis,
    integers,
    method,
)
from numpy._creation import (
    arange,
    array,
    asarray,
    full,
    linspace,
    major_as,
    meshgrid,
    row_major,
    tri,
)
from numpy._layouts import copy_in_order, own_order
from numpy._manipulation import (
    broadcast_to,
    concatenate,
    moveaxis,
    ndim,
    ravel,
    reshape,
    stack,
)


@method
def take(a: Array, indices: Array, axis: int | None = None) -> Array:
    tensor, axis = flat_unless_axis(a, axis)
    if isinstance(indices, Elements) and indices.dtype.kind in "fc":
        raise TypeError(f"take: indices of {indices.dtype} cannot be cast to int64")
    return row_major(array_of(tensor)[along(axis, asarray(indices, "int64"))])


@function
def take_along_axis(arr: Array, indices: Array, axis: int | None = -1) -> Array:
    tensor, axis = flat_unless_axis(arr, axis)
    if ndim(indices) != tensor.ndim:
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    key = [
        indices
        if each == axis
        else reshape(arange(count), [count] + [1] * (tensor.ndim - 1 - each))
        for each, count in enumerate(tensor.shape)
    ]
    return array_of(tensor)[tuple(key)]


@function
def delete(arr: Array, obj: Any, axis: int | None = None) -> Array:
    tensor, axis = flat_unless_axis(arr, axis)
    is_kept = full(tensor.shape[axis], True)
    is_kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return major_as(array_of(tensor)[along(axis, is_kept)], tensor)


@function
def insert(arr: Array, obj: Any, values: Array, axis: int | None = None) -> Array:
    tensor, axis = flat_unless_axis(arr, axis)
    arr = array_of(tensor)
    length, new = arr.shape[axis], array(values, arr.dtype, ndmin=arr.ndim)
    places = arange(length)[obj] if isinstance(obj, slice) else asarray(obj)
    if places.size and (places.dtype.kind not in "iu" or abs(places).max() > length):
        raise IndexError(f"{obj} does not index an axis of size {length}")
    if places.ndim == 0:
        new = moveaxis(new, 0, axis)
    count = new.shape[axis] if places.size == 1 else places.size
    new = broadcast_to(new, (*arr.shape[:axis], count, *arr.shape[axis + 1 :]))
    places = broadcast_to(places + (places < 0) * length, count)
    order = concatenate([places, arange(length)]).argsort()
    return major_as(concatenate([new, arr], axis)[along(axis, order)], tensor)


@function
def fill_diagonal(a: Array, val: Array) -> None:
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError(f"an array of shape {a.shape} has no main diagonal")
    places, values = arange(min(a.shape)), ravel(val)
    a[(places,) * a.ndim] = values[places % len(values)]


@function
def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    return (arange(n),) * ndim


@function
def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    return tri(n, m, k, bool).nonzero()


@function
def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    return (~tri(n, m, k - 1, bool)).nonzero()


@function
def indices(dimensions: Shape, dtype: DType = int) -> Array:
    return stack(meshgrid(*map(arange, dimensions), indexing="ij"), dtype=dtype)


@function
def ix_(*args: Array) -> tuple[Array, ...]:
    lines = [asarray(each, None if len(each) else int) for each in args]
    if any([line.ndim != 1 for line in lines]):
        raise ValueError("Cross index must be 1 dimensional")
    lines = [line.nonzero()[0] if line.dtype.kind == "b" else line for line in lines]
    axes = range(len(lines))
    return tuple([lines[own].reshape([-1 if axis == own else 1 for axis in axes]) for own in axes])


def _within(places: Array, size: int) -> Array:
    places = asarray(places)
    if places.dtype.kind not in "biu":
        raise TypeError("only int indices permitted")
    if ((places < 0) | (places >= size)).any():
        raise ValueError(f"an index is out of bounds for size {size}")
    return places.astype(int)


@function
def unravel_index(indices: Array, shape: Shape) -> tuple[Array, ...]:
    sizes = integers(shape)
    flat = _within(indices, math.prod(sizes))
    places = [flat // math.prod(sizes[axis + 1 :]) % n for axis, n in enumerate(sizes)]
    if not places or ndim(flat) == 0:
        return tuple(places)
    order = [*own_order(flat._held), flat.ndim]  # They are views of one array.
    return tuple(moveaxis(array_of(copy_in_order(stack(places, -1)._held, order)), -1, 0))


@function
def ravel_multi_index(multi_index: Any, dims: Shape) -> Array:
    flat = 0
    for places, size in zip(multi_index, integers(dims), strict=True):
        flat = flat * size + _within(places, size)
    return flat


@function
class flatiter:
    """`a.flat`, the elements in row-major order, whatever their layout."""

    def __init__(self, base: Array) -> None:
        self.base, self.index = base, 0

    def __len__(self) -> int:
        return self.base.size

    def __array__(self) -> Array:
        return ravel(self.base)

    def __iter__(self) -> Iterator[Array]:
        return self

    def __next__(self) -> Array:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self.base[unravel_index(self.index - 1, self.base.shape)]

    def __getitem__(self, key: Any) -> Array:
        return ravel(self.base)[key].copy()

    def __setitem__(self, key: Any, value: Array) -> None:
        """The values are repeated as often as it takes."""
        elements, values = self.base.flatten(), ravel(value)
        places = ravel(arange(len(self))[key])
        elements[places] = values[arange(len(places)) % len(values)]
        self.base[...] = elements.reshape(self.base.shape)

    def __eq__(self, other: object) -> Array:
        return ravel(self.base) == other

    def __ne__(self, other: object) -> Array:
        return ravel(self.base) != other


_elements: Any = Elements
_elements.flat = property(flatiter, lambda self, value: self.flat.__setitem__(..., value))


def _steps(span: slice) -> Array:
    """An imaginary step is a number of points, of which the last is the stop."""
    if isinstance(span.step, complex):
        return linspace(span.start or 0, span.stop, int(abs(span.step)))
    return arange(span.start or 0, span.stop, span.step)


class _Grid:
    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return _steps(key)
        lines = [_steps(span) for span in key]
        lines = [line.astype(common_dtype(lines)) for line in lines]
        grids = meshgrid(*lines, indexing="ij", sparse=self.sparse)
        return grids if self.sparse else stack(grids)


class _Joiner:
    """Joins along the first axis, or as columns along the last."""

    def __init__(self, axis: int) -> None:
        self.axis = axis

    def __getitem__(self, key: Any) -> Array:
        items = list(key) if isinstance(key, tuple) else [key]
        if any([isinstance(item, str) for item in items]):
            raise _sotto.unsupported("a directive in numpy.r_ or numpy.c_")
        items = [_steps(item) if isinstance(item, slice) else item for item in items]
        parts = [array(item, common_dtype(items), ndmin=1) for item in items]
        if self.axis:
            parts = [part[:, None] if part.ndim == 1 else part for part in parts]
        return concatenate(parts, self.axis)


class _Subscript:
    def __getitem__(self, key: Any) -> Any:
        return key


publish(mgrid=_Grid(False), ogrid=_Grid(True), r_=_Joiner(0), c_=_Joiner(-1), s_=_Subscript())

"""New arrays."""

from __future__ import annotations

import math

import _host
import _sotto
import _tensor

from numpy._api import Any, Array, DType, Shape, Tensor, function, publish
from numpy._array import (
    array_method,
    array_of,
    common_dtype,
    element_of,
    generic,
    integers,
    is_fortran,
    method,
    ndarray,
    resolve_axes,
    result_of,
    result_type,
    scalar_of,
    tensor_of,
    view_of,
)
from numpy._dtypes import FLOAT16, FLOAT32, FLOAT64, INT64, dtype_of
from numpy._errors import are_heeded, check_cast, warn
from numpy._layouts import copy_in_order, following, in_order, own_order
from numpy.exceptions import ComplexWarning


@function
@_sotto.as_builtin
def asarray(a: Array, dtype: DType = None, order: str | None = None) -> Array:
    if order not in (None, "A", "K"):
        a = asarray(a, dtype)
        return a if (a.T if order == "F" else a).flags.c_contiguous else a.copy(order)
    if not isinstance(a, (ndarray, list, tuple)) and hasattr(a, "__array__"):
        a = a.__array__()
    if isinstance(a, ndarray):
        return a if dtype is None or a.dtype == dtype else array(a, dtype)
    return array(a, dtype)


@function
@_sotto.as_builtin
def array(
    object: Array,
    dtype: DType = None,
    *,
    copy: bool | None = True,
    order: str | None = None,
    ndmin: int = 0,
) -> Array:
    if order is not None:
        given = array(object, dtype, copy=None if copy else copy, ndmin=ndmin)
        result = given.copy(order) if copy else asarray(given, None, order)
        if copy is False and result is not given:
            raise ValueError("Unable to avoid copy while creating an array as requested.")
        return result
    if isinstance(object, Tensor) and hasattr(object, "__array__"):
        object = object.__array__()
    is_array = isinstance(object, ndarray)
    if not copy and is_array and (dtype is None or object.dtype == dtype):
        return object if object.ndim >= ndmin else object[(None,) * (ndmin - object.ndim)]
    if copy is False:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    tensor = tensor_of(object, dtype)
    if is_array and dtype is not None and are_heeded():
        check_cast(tensor, object._held)
    if is_array and not object._held.is_contiguous():
        tensor = copy_in_order(tensor, own_order(object._held))
        return array(array_of(tensor), copy=None, ndmin=ndmin)
    if tensor.ndim < ndmin:
        tensor = tensor[(None,) * (ndmin - tensor.ndim)]
    return array_of(tensor if isinstance(object, (list, tuple, range)) else _tensor.cast(tensor))


@function
@_sotto.as_builtin
def ascontiguousarray(a: Array, dtype: DType = None) -> Array:
    return array(a, dtype, copy=None, order="C", ndmin=1)


@function
@_sotto.as_builtin
def asfortranarray(a: Array, dtype: DType = None) -> Array:
    return array(a, dtype, copy=None, order="F", ndmin=1)


@function
@_sotto.as_builtin
def fromiter(iter: Any, dtype: DType, count: int = -1) -> Array:
    items = list(iter) if count < 0 else [item for _, item in zip(range(count), iter, strict=False)]
    if len(items) < count:
        raise ValueError(f"iterator too short: Expected {count} but had only {len(items)} items.")
    return array(items, dtype)


@function
@_sotto.as_builtin
def frombuffer(buffer: bytes, dtype: DType = float, count: int = -1, offset: int = 0) -> Array:
    if isinstance(buffer, (bytearray, ndarray)):  # The array would have to share memory with it.
        raise _sotto.unsupported(f"numpy.frombuffer of a {type(buffer).__name__}")
    end = len(buffer) if count < 0 else offset + count * element_of(dtype).itemsize
    if not 0 <= offset <= end <= len(buffer):
        raise ValueError("the buffer does not hold the requested elements")
    buffer = buffer[offset:end]
    elements = array_of(_tensor.from_bytes(buffer, element_of(dtype)))
    elements.setflags(write=False)
    return elements


@array_method
def tobytes(self: Array) -> bytes:
    return _tensor.to_bytes(tensor_of(self))


def row_major(a: Array) -> Array:
    return asarray(a, order="C") if isinstance(a, ndarray) else a


def major_as(result: Array, model: Tensor) -> Array:
    """Column-major if `model` is, and otherwise row-major."""
    return asarray(result, order="F" if is_fortran("A", model) else "C")


@function
def copy(a: Array, order: str = "K") -> Array:
    return array(a, order=order)


@array_method
def astype(self: Array, dtype: DType, *, copy: bool = True) -> Array:
    if self.dtype.kind == "c" and result_type(dtype or FLOAT64).kind not in "bc":
        if are_heeded():
            warn("Casting complex values to real discards the imaginary part", ComplexWarning)
        self, copy = self.real, True
    if isinstance(self, generic):
        return result_of(tensor_of(self, dtype or FLOAT64))
    return array(self, dtype or FLOAT64, copy=copy or None)


@function
def full(shape: Shape, fill_value: Array, dtype: DType = None) -> Array:
    sizes = integers(shape)
    if min(sizes, default=0) < 0:
        raise ValueError("negative dimensions are not allowed")
    return array_of(_tensor.cast(_tensor.expand(tensor_of(fill_value, dtype), sizes)))


@function
@_sotto.as_builtin
def zeros(shape: Shape, dtype: DType = None) -> Array:
    return array_of(_tensor.fill(integers(shape), element_of(dtype), 0))


@function
def ones(shape: Shape, dtype: DType = None) -> Array:
    return array_of(_tensor.fill(integers(shape), element_of(dtype), 1))


@function
def full_like(a: Array, fill_value: Array, dtype: DType = None, *, shape: Shape = None) -> Array:
    model = tensor_of(a)
    filled = full(model.shape if shape is None else shape, fill_value, dtype or dtype_of(model))
    is_alike = isinstance(a, ndarray) and filled.ndim == model.ndim
    return array_of(in_order(filled._held, own_order(model))) if is_alike else filled


@function
def zeros_like(a: Array, dtype: DType = None, *, shape: Shape = None) -> Array:
    return full_like(a, 0, dtype, shape=shape)


@function
def ones_like(a: Array, dtype: DType = None, *, shape: Shape = None) -> Array:
    return full_like(a, 1, dtype, shape=shape)


def _plain(number: Array) -> Any:
    return number.item() if hasattr(number, "item") else number


@function
@_sotto.as_builtin
def arange(start: Array = 0, stop: Array = None, step: Array = None, dtype: DType = None) -> Array:
    if stop is None:
        start, stop = 0, start
    if dtype is None and isinstance(stop, generic) and stop._is_unsigned:
        dtype = FLOAT64  # which it and an `int64` promote to
    start, stop, step = _plain(start), _plain(stop), _plain(1 if step is None else step)
    if common_dtype([start, stop, step]) is INT64:
        places = _tensor.iota(max(-((start - stop) // step), 0), INT64._element)
        return array_of(tensor_of(places * step + start, dtype))
    # NumPy rounds the first two elements, and continues them.
    count, working = max(math.ceil((stop - start) / step), 0), result_type(dtype or FLOAT64)
    working = FLOAT32 if working is FLOAT16 else working
    first, second = [
        tensor_of(tensor_of(x, dtype or FLOAT64), working) for x in (start, start + step)
    ]
    return array_of(
        tensor_of(_tensor.iota(count, working._element) * (second - first) + first, dtype)
    )


@function
def linspace(
    start: Array,
    stop: Array,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DType = None,
) -> Any:
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    working = common_dtype([start, stop, 1.0])
    first, last = tensor_of(start, working), tensor_of(stop, working)
    intervals = int(num - 1 if endpoint else num)
    step = (last - first) / max(intervals, 1)
    places = _tensor.iota([num] + [1] * step.ndim, working._element)
    values = places * step + first
    if intervals > 0:
        values = _tensor.where(places == intervals, last, values)
    if result_type(dtype or FLOAT64).kind in "iu":
        values = _tensor.floor(values)
    samples = array_of(following(tensor_of(values, dtype), [first, last]))
    if not retstep:
        return samples
    return samples, result_of(step) if intervals > 0 else scalar_of(math.nan)


@function
def logspace(
    start: Array,
    stop: Array,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DType = None,
) -> Array:
    return asarray(base ** linspace(start, stop, num, endpoint), dtype)


def _diagonals(rows: int, columns: int | None) -> Tensor:
    """For each place in a matrix, how far above the main diagonal it is."""
    columns = rows if columns is None else columns
    return _tensor.iota(columns, INT64._element) - _tensor.iota((rows, 1), INT64._element)


@function
def eye(N: int, M: int | None = None, k: int = 0, dtype: DType = None) -> Array:
    return array_of(_tensor.cast(_diagonals(N, M) == k, element_of(dtype)))


@function
def identity(n: int, dtype: DType = None) -> Array:
    return eye(n, dtype=dtype)


@function
def tri(N: int, M: int | None = None, k: int = 0, dtype: DType = None) -> Array:
    return array_of(_tensor.cast(_diagonals(N, M) <= k, element_of(dtype)))


@function
def tril(m: Array, k: int = 0) -> Array:
    tensor = tensor_of(m)
    offsets = _diagonals(tensor.shape[-2:][0], tensor.shape[-1])
    return array_of(following(_tensor.where(offsets <= k, tensor, False), [offsets, tensor]))


@function
def triu(m: Array, k: int = 0) -> Array:
    tensor = tensor_of(m)
    offsets = _diagonals(tensor.shape[-2:][0], tensor.shape[-1])
    return array_of(following(_tensor.where(offsets >= k, tensor, False), [offsets, tensor]))


def diagonal_view(a: Array, offset: int, axis1: int, axis2: int) -> Array:
    """The diagonal takes the place of the two axes, after the others."""
    tensor = tensor_of(a)
    pair, shape = resolve_axes((axis1, axis2), tensor.ndim), tensor.shape
    if is_dense := tensor.is_contiguous():  # A trace can follow only this case.
        strides = [math.prod(shape[axis + 1 :]) for axis in range(tensor.ndim)]
    else:
        strides = _host.layout_of(tensor)[2]
    down, right = max(-offset, 0), max(offset, 0)
    length = max(min(shape[pair[0]] - down, shape[pair[1]] - right), 0)
    others = [axis for axis in range(tensor.ndim) if axis not in pair]
    sizes = [*[shape[axis] for axis in others], length]
    steps = [*[strides[axis] for axis in others], strides[pair[0]] + strides[pair[1]]]
    start = down * strides[pair[0]] + right * strides[pair[1]]
    if 0 in sizes:
        return zeros(sizes, dtype_of(tensor))
    if is_dense:
        return view_of(a, _tensor.strided(tensor, sizes, steps, start))
    return view_of(a, _host.view_of(tensor, start, tuple(sizes), tuple(steps)))


@method
def diagonal(a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    view = diagonal_view(asarray(a), offset, axis1, axis2)
    view.setflags(write=False)
    return view


@function
def diag(v: Array, k: int = 0) -> Array:
    v, down, right = asarray(v), max(-k, 0), max(k, 0)
    if v.ndim == 2:
        return diagonal(v, k)
    if v.ndim != 1:
        raise ValueError("Input must be 1- or 2-d.")
    matrix, places = zeros((len(v) + abs(k),) * 2, v.dtype), arange(len(v))
    matrix[places + down, places + right] = v
    return matrix


@function
def meshgrid(*xi: Array, indexing: str = "xy", sparse: bool = False) -> tuple[Array, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    axes = list(range(len(xi)))
    if indexing == "xy" and len(xi) > 1:
        axes[:2] = 1, 0
    grids = [
        _tensor.reshape(tensor_of(x), [-1 if other == axis else 1 for other in range(len(xi))])
        for x, axis in zip(xi, axes, strict=True)
    ]
    shape = [_tensor.count(grids[axis]) for axis in axes]
    return tuple([array(grid if sparse else _tensor.expand(grid, shape)) for grid in grids])


# `empty` gives zeros, so that eager and captured runs agree.
publish(empty=zeros, empty_like=zeros_like, asanyarray=asarray)

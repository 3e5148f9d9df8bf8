"""Sums, extremes and statistics over axes, and running totals along one."""

from __future__ import annotations

import builtins
import math

import _tensor

from numpy._api import Any, Array, Axes, Callable, DType, Tensor, function, publish
from numpy._array import (
    along,
    array_method,
    array_of,
    flat_unless_axis,
    method,
    resolve_axes,
    resolve_axis,
    result_of,
    scalar_of,
    tensor_of,
)
from numpy._creation import asarray
from numpy._dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, dtype_of, fits_int64
from numpy._manipulation import shape
from numpy._ufuncs import UFUNCS, isclose


def _axes(tensor: Tensor, axis: Axes) -> list[int]:
    return list(range(tensor.ndim)) if axis is None else resolve_axes(axis, tensor.ndim)


def _reduce(op: Callable[..., Tensor], tensor: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    axes = _axes(tensor, axis)
    return op(tensor, axes, keepdims) if axes else op(tensor[None], 0, False)


def _count(tensor: Tensor, axis: Axes) -> int:
    """How many elements each result stands for."""
    return math.prod([tensor.shape[each] for each in _axes(tensor, axis)])


def _accumulating(a: Array, dtype: DType) -> Tensor:
    tensor = tensor_of(a, dtype)
    return tensor_of(tensor, INT64) if dtype is None and dtype_of(tensor).kind in "biu" else tensor


def _are_small_ints(a: Array, combine: Callable[[Any], int]) -> bool:
    """Such as a shape, whose product a trace needs as a number."""
    if not isinstance(a, (list, tuple)) or not builtins.all([type(each) is int for each in a]):
        return False
    return len(a) > 0 and fits_int64(combine(a))


@method
def sum(a: Array, axis: Axes = None, dtype: DType = None, *, keepdims: bool = False) -> Array:
    if axis is None and dtype is None and not keepdims and _are_small_ints(a, builtins.sum):
        return scalar_of(builtins.sum(a))
    return result_of(_reduce(_tensor.sum, _accumulating(a, dtype), axis, keepdims))


@method
def prod(a: Array, axis: Axes = None, dtype: DType = None, *, keepdims: bool = False) -> Array:
    if axis is None and dtype is None and not keepdims and _are_small_ints(a, math.prod):
        return scalar_of(math.prod(a))
    return result_of(_reduce(_tensor.prod, _accumulating(a, dtype), axis, keepdims))


@method
def max(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return result_of(_reduce(_tensor.max, tensor_of(a), axis, keepdims))


@method
def min(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return result_of(_reduce(_tensor.min, tensor_of(a), axis, keepdims))


@function
def ptp(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims)


@method
def argmax(a: Array, axis: int | None = None, *, keepdims: bool = False) -> Array:
    return result_of(_reduce(_tensor.argmax, tensor_of(a), axis, keepdims))


@method
def argmin(a: Array, axis: int | None = None, *, keepdims: bool = False) -> Array:
    return result_of(_reduce(_tensor.argmin, tensor_of(a), axis, keepdims))


@function
def count_nonzero(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return sum(tensor_of(a, BOOL), axis, keepdims=keepdims)


@method
def any(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return count_nonzero(a, axis, keepdims=keepdims) > 0


@method
def all(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return count_nonzero(~tensor_of(a, BOOL), axis, keepdims=keepdims) == 0


def _averaging(a: Array, dtype: DType) -> tuple[Tensor, DType]:
    """The elements in the dtype to average in, and the dtype of the result."""
    tensor = tensor_of(a, dtype)
    own = dtype_of(tensor)
    working = FLOAT64 if own.kind in "biu" else FLOAT32 if own is FLOAT16 else own
    return tensor_of(tensor, working), dtype or (own if own.kind in "fc" else FLOAT64)


@method
def mean(a: Array, axis: Axes = None, dtype: DType = None, *, keepdims: bool = False) -> Array:
    tensor, final = _averaging(a, dtype)
    total = _reduce(_tensor.sum, tensor, axis, keepdims)
    return result_of(tensor_of(total / _count(tensor, axis), final))


@method
def var(
    a: Array, axis: Axes = None, dtype: DType = None, *, ddof: int = 0, keepdims: bool = False
) -> Array:
    tensor, final = _averaging(a, dtype)
    count = _count(tensor, axis)
    deviation = tensor - _reduce(_tensor.sum, tensor, axis, True) / count
    if deviation.dtype.is_complex:
        deviation, final = abs(deviation), dtype
    squares = _reduce(_tensor.sum, deviation * deviation, axis, keepdims)
    return result_of(tensor_of(squares / builtins.max(count - ddof, 0), final))


@method
def std(
    a: Array, axis: Axes = None, dtype: DType = None, *, ddof: int = 0, keepdims: bool = False
) -> Array:
    return UFUNCS["sqrt"](var(a, axis, dtype, ddof=ddof, keepdims=keepdims))


@function
def average(a: Array, axis: int | None = None, weights: Array = None) -> Array:
    if weights is None:
        return mean(a, axis)
    a, weights = asarray(a), asarray(weights)
    if weights.shape != a.shape:
        if axis is None or weights.shape != (a.shape[axis],):
            raise TypeError(f"weights of shape {weights.shape} do not fit shape {a.shape}")
        weights = weights.reshape([-1] + [1] * (a.ndim - 1 - resolve_axis(axis, a.ndim)))
        return sum(a * weights, axis) / sum(weights)
    return sum(a * weights, axis) / sum(weights, axis)


@function
def median(a: Array, axis: int | None = None) -> Array:
    tensor, axis = flat_unless_axis(_averaging(a, None)[0], axis)
    count = tensor.shape[axis]
    ordered = _tensor.gather(tensor, axis, _tensor.argsort(tensor, axis))
    middle = ordered[along(axis, slice((count - 1) // 2, count // 2 + 1))]
    peak = _tensor.max(tensor, axis, True)
    return mean(_tensor.where(peak != peak, peak, middle), axis, _averaging(a, None)[1])


@method
def cumsum(a: Array, axis: int | None = None, dtype: DType = None) -> Array:
    return array_of(_tensor.cumsum(*flat_unless_axis(_accumulating(a, dtype), axis)))


@method
def cumprod(a: Array, axis: int | None = None, dtype: DType = None) -> Array:
    return array_of(_tensor.cumprod(*flat_unless_axis(_accumulating(a, dtype), axis)))


@function
def diff(a: Array, n: int = 1, axis: int = -1) -> Array:
    a = asarray(a)
    axis = resolve_axis(axis, a.ndim)
    difference = UFUNCS["not_equal" if a.dtype is BOOL else "subtract"]
    for _ in range(n):
        a = difference(a[along(axis, slice(1, None))], a[along(axis, slice(-1))])
    return a


@function
def allclose(
    a: Array, b: Array, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    return bool(all(isclose(a, b, rtol, atol, equal_nan)))


@function
def array_equal(a1: Array, a2: Array, equal_nan: bool = False) -> bool:
    if shape(a1) != shape(a2):
        return False
    a, b = asarray(a1), asarray(a2)
    return bool(all((a == b) | ((a != a) & (b != b)) if equal_nan else a == b))


@array_method
def __contains__(self: Array, value: Array) -> bool:
    return bool(any(self == value))


publish(amax=max, amin=min)

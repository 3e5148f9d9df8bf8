"""Sums, extremes and statistics over axes, and running totals along one."""

from __future__ import annotations

import builtins
import math
from operator import index

import _sotto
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
from numpy._dtypes import (
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT64,
    dtype_of,
    fits_int64,
    promote_types,
)
from numpy._errors import are_heeded, checked, occurs, warn
from numpy._layouts import common_order, following, in_order
from numpy._manipulation import shape
from numpy._ufuncs import UFUNCS, isclose, with_sign_of


def _axes(tensor: Tensor, axis: Axes) -> list[int]:
    if tensor.ndim == 0 and axis in (0, -1):
        return []
    return list(range(tensor.ndim)) if axis is None else resolve_axes(axis, tensor.ndim)


def _reduce(op: Callable[..., Tensor], tensor: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    axes = _axes(tensor, axis)
    result = op(tensor, axes, keepdims) if axes else op(tensor[None], 0, False)
    if result.ndim > 1 and op not in (_tensor.argmax, _tensor.argmin):
        if not tensor.is_contiguous():
            kept = [each for each in range(tensor.ndim) if keepdims or each not in axes]
            order = common_order([tensor], tensor.ndim)
            result = in_order(result, [kept.index(each) for each in order if each in kept])
    return _checked_total("reduce", result, tensor, axis)


def _checked_total(name: str, result: Tensor, tensor: Tensor, axis: Axes) -> Tensor:
    def add_up(counts: Tensor) -> Tensor:
        axes = _axes(tensor, axis)
        return _tensor.reshape(_tensor.sum(counts, axes) if axes else counts, result.shape)

    return checked(name, result, tensor, add_up)


def _count(tensor: Tensor, axis: Axes) -> int:
    """How many elements each result stands for."""
    return math.prod([tensor.shape[each] for each in _axes(tensor, axis)])


def _in_steps(name: str, tensor: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    """Along any but the fastest axis, NumPy rounds a total of `float16` at each step."""
    op = _tensor.sum if name == "add" else _tensor.prod
    if tensor.dtype is not FLOAT16._element or not _tensor.count(tensor):
        return _reduce(op, tensor, axis, keepdims)
    axes = _axes(tensor, axis)
    order = [each for each in common_order([tensor], tensor.ndim) if tensor.shape[each] > 1]
    inner: list[int] = []
    while order and order[-1] in axes:
        inner.append(order.pop())
    outer = [each for each in order if each in axes]
    if not outer:
        return _reduce(op, tensor, axis, keepdims)
    others = [each for each in range(tensor.ndim) if each not in outer]
    rows = _tensor.permute(op(tensor, inner, True) if inner else tensor, outer + others)
    totals = UFUNCS[name].reduce(_tensor.reshape(rows, [_count(tensor, outer), -1]))
    sizes = [
        1 if at in axes else size
        for at, size in enumerate(tensor.shape)
        if keepdims or at not in axes
    ]
    return _checked_total("reduce", _tensor.reshape(tensor_of(totals), sizes), tensor, axis)


def _total(name: str, a: Array, axis: Axes, dtype: DType, keepdims: bool) -> Array:
    tensor = tensor_of(a, dtype)
    total = result_of(_in_steps(name, _widened(tensor, dtype), axis, keepdims))
    return with_sign_of(tensor, total, dtype)


def _running(name: str, a: Array, axis: int | None, dtype: DType) -> Array:
    tensor, axis = flat_unless_axis(tensor_of(a, dtype), axis)
    if tensor.dtype is FLOAT16._element and _tensor.count(tensor):
        totals = tensor_of(UFUNCS[name].accumulate(tensor, axis))
    else:
        op = _tensor.cumsum if name == "add" else _tensor.cumprod
        totals = following(op(_widened(tensor, dtype), axis), [tensor])
    checked("accumulate", totals, tensor, lambda counts: _tensor.cumsum(counts, axis))
    return with_sign_of(tensor, array_of(totals), dtype)


def _widened(tensor: Tensor, dtype: DType) -> Tensor:
    is_narrow = (
        dtype is None and dtype_of(tensor).kind in "biu" and tensor.dtype is not INT64._element
    )
    return following(tensor_of(tensor, INT64), [tensor]) if is_narrow else tensor


def _by_its_method(name: str, tensor: Tensor, axis: Axes, *options: Any) -> Tensor:
    """NumPy leaves a reduction to the object's own method, and passes `out`, which some lack."""
    is_strict = hasattr(Tensor, "__array_wrap__") and not name.startswith(("arg", "cum"))
    if is_strict or name in ("max", "min", "var"):
        raise TypeError(f"Tensor.{name}() does not take NumPy's arguments: pass its `numpy()`")
    if builtins.any(options):
        raise _sotto.unsupported(f"numpy.{name} of a tensor, with other options than `axis`")
    if name.startswith("cum") and axis is None:
        tensor, axis = tensor.flatten(), 0
    return getattr(tensor, name)(axis=axis)


def _are_small_ints(a: Array, combine: Callable[[Any], int]) -> bool:
    """Such as a shape, whose product a trace needs as a number."""
    if not isinstance(a, (list, tuple)) or not builtins.all([type(each) is int for each in a]):
        return False
    return len(a) > 0 and fits_int64(combine(a))


@method
def sum(a: Array, axis: Axes = None, dtype: DType = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("sum", a, axis, dtype, keepdims)
    if axis is None and dtype is None and not keepdims and _are_small_ints(a, builtins.sum):
        return scalar_of(builtins.sum(a))
    return _total("add", a, axis, dtype, keepdims)


@method
def prod(a: Array, axis: Axes = None, dtype: DType = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("prod", a, axis, dtype, keepdims)
    if axis is None and dtype is None and not keepdims and _are_small_ints(a, math.prod):
        return scalar_of(math.prod(a))
    return _total("multiply", a, axis, dtype, keepdims)


def _extreme(op: Any, tensor: Tensor, axis: Axes, keepdims: bool, initial: Any) -> Tensor:
    if initial is None:
        return _reduce(op, tensor, axis, keepdims)
    found = _reduce(op if _tensor.count(tensor) else _tensor.sum, tensor, axis, keepdims)
    start = _tensor.cast(_tensor.expand(tensor_of(initial, dtype_of(tensor)), found.shape))
    return op(_tensor.concat([start[None], found[None]], 0), 0) if _tensor.count(tensor) else start


@method
def max(a: Array, axis: Axes = None, *, keepdims: bool = False, initial: Any = None) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("max", a, axis)
    return result_of(_extreme(_tensor.max, tensor_of(a), axis, keepdims, initial))


@method
def min(a: Array, axis: Axes = None, *, keepdims: bool = False, initial: Any = None) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("min", a, axis)
    return result_of(_extreme(_tensor.min, tensor_of(a), axis, keepdims, initial))


@function
def ptp(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    a = asarray(a)
    return max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims)


def _locate(op: Callable[..., Tensor], a: Array, axis: int | None, keepdims: bool) -> Array:
    return result_of(_reduce(op, tensor_of(a), None if axis is None else index(axis), keepdims))


@method
def argmax(a: Array, axis: int | None = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("argmax", a, axis, keepdims)
    return _locate(_tensor.argmax, a, axis, keepdims)


@method
def argmin(a: Array, axis: int | None = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("argmin", a, axis, keepdims)
    return _locate(_tensor.argmin, a, axis, keepdims)


@function
def count_nonzero(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return sum(asarray(a, BOOL), axis, keepdims=keepdims)


@method
def any(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("any", a, axis, keepdims)
    return count_nonzero(a, axis, keepdims=keepdims) > 0


@method
def all(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("all", a, axis, keepdims)
    return count_nonzero(~tensor_of(a, BOOL), axis, keepdims=keepdims) == 0


def _averaging(a: Array, dtype: DType) -> tuple[Tensor, DType]:
    """The elements in the dtype to average in, and the dtype of the result."""
    tensor = tensor_of(a, dtype)
    own = dtype_of(tensor)
    working = FLOAT64 if own.kind in "biu" else FLOAT32 if own is FLOAT16 else own
    widened = tensor if working is own else following(tensor_of(tensor, working), [tensor])
    return widened, dtype or (own if own.kind in "fc" else FLOAT64)


def _share(total: Tensor, count: int) -> Tensor:
    """The count may be beyond `float16`."""
    if total.dtype is FLOAT16._element:
        return tensor_of(tensor_of(total, FLOAT32) / count, FLOAT16)
    return total / count


def _quotient(total: Tensor, count: int, dtype: DType) -> Array:
    share = tensor_of(checked("scalar divide", _share(total, count), total), dtype)
    return result_of(following(share, [total]))


@method
def mean(a: Array, axis: Axes = None, dtype: DType = None, *, keepdims: bool = False) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("mean", a, axis, dtype, keepdims)
    tensor, final = _averaging(a, dtype)
    if are_heeded() and _count(tensor, axis) == 0:
        warn("Mean of empty slice")
    is_narrow = dtype is not None and FLOAT16 == dtype
    total = _in_steps("add", tensor_of(tensor, FLOAT16) if is_narrow else tensor, axis, keepdims)
    return _quotient(total, _count(tensor, axis), final)


@method
def var(
    a: Array, axis: Axes = None, dtype: DType = None, *, ddof: int = 0, keepdims: bool = False
) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("var", a, axis)
    tensor, final = _averaging(a, dtype)
    count = _count(tensor, axis)
    if are_heeded() and count <= ddof:
        warn("Degrees of freedom <= 0 for slice")
    tensor = tensor_of(tensor, FLOAT16) if FLOAT16 == final else tensor
    deviation = tensor - _share(_in_steps("add", tensor, axis, True), count)
    if deviation.dtype.is_complex:
        deviation, final = abs(deviation), dtype
    squares = _in_steps("add", following(deviation * deviation, [tensor]), axis, keepdims)
    _checked_total("square", squares, tensor, axis)
    return _quotient(squares, builtins.max(count - ddof, 0), final)


@method
def std(
    a: Array, axis: Axes = None, dtype: DType = None, *, ddof: int = 0, keepdims: bool = False
) -> Array:
    return UFUNCS["sqrt"](var(a, axis, dtype, ddof=ddof, keepdims=keepdims))


@function
def average(a: Array, axis: int | None = None, weights: Array = None) -> Array:
    if weights is None:
        return mean(asarray(a), axis)
    a, weights = asarray(a), asarray(weights)
    if weights.shape != a.shape:
        if axis is None or weights.shape != (a.shape[axis],):
            raise TypeError(f"weights of shape {weights.shape} do not fit shape {a.shape}")
        weights = weights.reshape([-1] + [1] * (a.ndim - 1 - resolve_axis(axis, a.ndim)))
    if a.dtype.kind in "biu":
        a = a.astype(FLOAT64)
    weights = weights.astype(promote_types(a.dtype, weights.dtype))
    total = tensor_of(weights.sum(axis if weights.shape == a.shape else None))
    if occurs(total == 0):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return sum(a * weights, axis) / array_of(total)


@function
def median(a: Array, axis: Axes = None) -> Array:
    tensor, final = _averaging(a, None)
    axes, count = _axes(tensor, axis), _count(tensor, axis)
    if count == 0:
        return mean(asarray(a), axis)
    kept = [each for each in range(tensor.ndim) if each not in axes]
    rows = _tensor.permute(tensor, kept + axes)
    rows = _tensor.reshape(rows, [*rows.shape[: len(kept)], count])
    middle = _tensor.gather(rows, -1, _tensor.argsort(rows, -1))[
        ..., (count - 1) // 2 : count // 2 + 1
    ]
    peak = _tensor.max(rows, -1, True)
    middle = following(_tensor.where(peak != peak, peak, middle), [rows[..., :1]])
    return mean(array_of(middle), -1, final)


@method
def cumsum(a: Array, axis: int | None = None, dtype: DType = None) -> Array:
    if isinstance(a, Tensor):
        return _by_its_method("cumsum", a, axis, dtype)
    return _running("add", a, axis, dtype)


@method
def cumprod(a: Array, axis: int | None = None, dtype: DType = None) -> Array:
    return _running("multiply", a, axis, dtype)


@function
def diff(a: Array, n: int = 1, axis: int = -1) -> Array:
    a = asarray(a)
    axis = resolve_axis(axis, a.ndim)
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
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

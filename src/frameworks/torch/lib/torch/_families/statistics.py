"""Order statistics, running extremes, differences and integrals, and sums that pass over NaN."""

from __future__ import annotations

import math

import _tensor
from _composites import converted, float32, float64, ordering, statistics, widened
from _composites.elementary import logaddexp
from _tensor import resolve_axis, where

from torch import return_types
from torch._api import Any, Dims, DType, Tensor, function, method, named
from torch._checks import as_floats, check_floats, check_numbers, check_real, is_exact, require
from torch._families.inplace import publish_in_place
from torch._families.shapes import cat

_KthValue, _Mode = map(return_types.define, ("kthvalue", "mode"))
_AMinMax = return_types.define("aminmax", "min max")


@method
def nansum(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DType = None) -> Any:
    check_real("nansum", input)
    x = input if is_exact(input.dtype) else where(input == input, input, 0)
    return x.sum(dim, keepdim, dtype=dtype)


@method
def nanmean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DType = None) -> Any:
    check_floats("nanmean", input)
    return nansum(input, dim, keepdim, dtype=dtype) / (input == input).sum(dim, keepdim)


@method
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> Any:
    return _AMinMax((input.amin(dim, keepdim), input.amax(dim, keepdim)))


@method
def diff(input: Tensor, n: int = 1, dim: int = -1, prepend: Any = None, append: Any = None) -> Any:
    if n < 0 or input.ndim == 0:
        raise RuntimeError(f"diff: shape {list(input.shape)} has no differences of order {n}")
    parts = [part for part in (prepend, input, append) if part is not None]
    x = cat(parts if n else [input], dim)
    return statistics.differences(x, resolve_axis("diff", dim, x.ndim), n)


def _publish_integral(name: str, total: Any) -> Any:
    def integral(y: Tensor, x: Tensor | None = None, *, dx: Any = None, dim: int = -1) -> Tensor:
        axis = resolve_axis(name, dim, y.ndim)
        if x is not None and dx is not None:
            raise TypeError(f"{name}: give `x` or `dx`, not both")
        if x is not None and x.ndim == 1 and x.shape[0] != y.shape[axis]:
            raise RuntimeError(f"{name}: {x.shape[0]} points do not fit {y.shape[axis]} values")
        if x is not None and x.ndim > 1:
            x = x[(None,) * (y.ndim - x.ndim)]
        return total(statistics.trapezoids(y, x, dx, axis), axis)

    return function(named(name, integral))


function(_publish_integral("trapezoid", _tensor.sum), "trapz")
_publish_integral("cumulative_trapezoid", _tensor.cumsum)


@method
def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    if input.ndim < 2 or p <= 0 or maxnorm < 0:
        raise RuntimeError(f"renorm: cannot limit {p}-norms of {list(input.shape)} to {maxnorm}")
    axis = resolve_axis("renorm", dim, input.ndim)
    norms = input.norm(p, [each for each in range(input.ndim) if each != axis], True)
    return input * where(norms > maxnorm, maxnorm / (norms + 1e-7), 1)


publish_in_place("renorm")


@method
def logcumsumexp(input: Tensor, dim: int) -> Tensor:
    check_floats("logcumsumexp", input)
    axis = resolve_axis("logcumsumexp", dim, input.ndim or 1)
    return _tensor.cast(ordering.scan(widened(input), axis, logaddexp), input.dtype)


def _publish_running(name: str, extreme: Any) -> None:
    result_type = return_types.define(name)

    def running(input: Tensor, dim: int) -> Any:
        axis = resolve_axis(name, dim, input.ndim or 1)
        return result_type(ordering.running(input, axis, extreme))

    method(named(name, running))


_publish_running("cummax", _tensor.maximum)
_publish_running("cummin", _tensor.minimum)


@method
def msort(input: Tensor) -> Tensor:
    return input.sort(0)[0]


def _sorted(op: str, x: Tensor, dim: int | None, keepdim: bool) -> ordering.Sorted:
    axes = range(x.ndim) if dim is None else [resolve_axis(op, dim, x.ndim or 1)][: x.ndim]
    rows = ordering.Sorted(x, axes, keepdim)
    if rows.size == 0:
        raise IndexError(f"{op}: shape {list(x.shape)} has no elements along {dim}")
    return rows


@method
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Any:
    check_numbers("kthvalue", input)
    rows = _sorted("kthvalue", input, dim, keepdim)
    if not 1 <= k <= rows.size:
        raise RuntimeError(f"kthvalue: {rows.size} elements have none of number {k}")
    return _KthValue(rows.picked(rows.place(k - 1)))


@method
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> Any:
    rows = _sorted("mode", input, resolve_axis("mode", dim, input.ndim or 1), keepdim)
    return _Mode(rows.picked(rows.commonest()))


def _publish_median(name: str) -> None:
    result_type = return_types.define(name)

    def median(input: Tensor, dim: Dims = ..., keepdim: bool = False) -> Any:
        """The lower of two in the middle."""
        dim = None if dim is ... else resolve_axis(name, dim, input.ndim or 1)
        if dim is None and _tensor.count(input) == 0:
            return _tensor.fill((), input.dtype, math.nan)
        check_numbers(name, input)
        rows = _sorted(name, input, dim, keepdim)
        place, count = rows.last_number() // 2, rows.count_of_numbers()
        if name == "median":
            place = where(count < rows.size, count, place)
        if dim is not None:
            return result_type(rows.picked(place))
        value = rows.values(place)
        if not input.requires_grad:
            return value
        # Equal elements share the gradient, through a term that is zero.
        is_equal = (input == value) & (abs(value) < math.inf)
        zero = _tensor.sum(where(is_equal, input.detach() - input, 0)) / is_equal.sum().clamp(1)
        return where(abs(value) < math.inf, value.detach() - zero, value)

    method(named(name, median))


def _interpolated(rows: Any, place: Tensor, how: str) -> Tensor:
    """By `lerp`, which makes NaN of most infinities."""
    if how not in ("linear", "midpoint"):
        return rows.between(place, how)
    low, high = rows.between(place, "lower"), rows.between(place, "higher")
    return low.lerp(high, converted(place - place.floor(), low.dtype) if how == "linear" else 0.5)


def _publish_quantile(name: str) -> None:
    def quantile(
        input: Tensor,
        q: Any,
        dim: Any = None,
        keepdim: bool = False,
        *,
        interpolation: Any = "linear",
    ) -> Tensor:
        if not isinstance(q, (Tensor, int, float)):
            raise TypeError(f"{name}: q is a number or a tensor, not {type(q).__name__}")
        q = q if isinstance(q, Tensor) else _tensor.fill((), as_floats(input).dtype, q)
        if input.dtype not in (float32, float64) or q.dtype is not input.dtype or q.ndim > 1:
            raise RuntimeError(f"{name}: the input and a vector q must both be float32 or float64")
        if interpolation not in ordering.INTERPOLATIONS or _tensor.count(input) == 0:
            raise RuntimeError(
                f"{name}: no {interpolation!r} quantile of {list(input.shape)} exists"
            )
        require((q >= 0) & (q <= 1), f"{name}: q must be from 0 to 1")
        rows = _sorted(name, input, dim, keepdim)
        values = _interpolated(rows, rows.last_number() * converted(q, float64), interpolation)
        values = _tensor.reshape(values.movedim(-1, 0), [*q.shape, *rows.shape])
        return rows.unless_nan(values) if name == "quantile" else values

    method(named(name, quantile))


for _prefix in "", "nan":
    _publish_median(f"{_prefix}median")
    _publish_quantile(f"{_prefix}quantile")

"""Order statistics, running extremes, differences and integrals, and sums that pass over NaN."""

from __future__ import annotations

import _tensor
from _composites import ordering, statistics
from _composites.elementary import logaddexp
from _tensor import resolve_axis

from paddle._api import Any, Axes, DType, Name, Tensor, method
from paddle.framework import converted, float32, float64, measured, widened
from paddle.tensor import reduction
from paddle.tensor.manipulation import flatten, integers, moveaxis, stack


@method
def nansum(
    x: Tensor, axis: Axes = None, dtype: DType = None, keepdim: bool = False, name: Name = None
) -> Tensor:
    return reduction.sum(_tensor.where(x == x, x, 0), axis, dtype, keepdim)


@method
def nanmean(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return nansum(x, axis, None, keepdim) / reduction.sum(x == x, axis, x.dtype, keepdim)


@method
def diff(
    x: Tensor,
    n: int = 1,
    axis: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    axis = resolve_axis("diff", axis, x.ndim)
    if n < 1:
        raise ValueError(f"diff: the order is {n}, which is not positive")
    x = _tensor.concat([part for part in (prepend, x, append) if part is not None], axis)
    return statistics.differences(x, axis, n)


def _trapezoids(op: str, y: Tensor, x: Tensor | None, dx: Any, axis: int) -> Tensor:
    if x is not None and dx is not None:
        raise ValueError(f"{op}: give `x` or `dx`, not both")
    if not y.dtype.is_floating_point:
        raise TypeError(f"{op}: {y.dtype} is not a float")
    dx = dx.detach() if isinstance(dx, Tensor) else dx
    return _tensor.tie(statistics.trapezoids(y, x, dx, resolve_axis(op, axis, y.ndim)), True)


@method
def trapezoid(
    y: Tensor, x: Tensor | None = None, dx: Any = None, axis: int = -1, name: Name = None
) -> Tensor:
    return _tensor.sum(_trapezoids("trapezoid", y, x, dx, axis), axis)


@method
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, dx: Any = None, axis: int = -1, name: Name = None
) -> Tensor:
    return _tensor.cumsum(_trapezoids("cumulative_trapezoid", y, x, dx, axis), axis)


@method
def renorm(x: Tensor, p: float, axis: int, max_norm: float) -> Tensor:
    """Scales down each slice along the axis whose norm is too large."""
    axis = resolve_axis("renorm", axis, x.ndim)
    rows = flatten(moveaxis(x, axis, 0)[..., None], 1)
    is_large = (rows.detach().norm(p, 1) > max_norm)[:, None]
    norms = _tensor.where(is_large, rows, 1).norm(p, 1, True)
    factors = _tensor.where(is_large, max_norm / norms, 1)
    return x * _tensor.reshape(factors, [x.shape[axis]] + [1] * (x.ndim - 1 - axis))


def _along_one_axis(op: str, x: Tensor, axis: int | None) -> tuple[Tensor, int]:
    return (flatten(x), 0) if axis is None else (x, resolve_axis(op, axis, x.ndim or 1))


@method
def logcumsumexp(
    x: Tensor, axis: int | None = None, dtype: DType = None, name: Name = None
) -> Tensor:
    x, axis = _along_one_axis("logcumsumexp", converted(x, dtype), axis)
    x = x if x.dtype.is_floating_point else _tensor.cast(x, "float32")
    return _tensor.cast(ordering.scan(widened(x), axis, logaddexp), x.dtype)


def _running(op: str, x: Tensor, axis: int | None, dtype: DType) -> tuple[Tensor, Tensor]:
    x, axis = _along_one_axis(op, x, axis)
    values, places = ordering.running(
        x, axis, _tensor.maximum if op == "cummax" else _tensor.minimum
    )
    return values, _tensor.found_in(converted(places, dtype), x)


@method
def cummax(
    x: Tensor, axis: int | None = None, dtype: DType = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    return _running("cummax", x, axis, dtype)


@method
def cummin(
    x: Tensor, axis: int | None = None, dtype: DType = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    return _running("cummin", x, axis, dtype)


@method
def kthvalue(
    x: Tensor, k: int, axis: int | None = None, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    if x.ndim == 0:
        return kthvalue(flatten(x), k, axis)
    axis = resolve_axis("kthvalue", -1 if axis is None else axis, x.ndim)
    if not 1 <= k <= x.shape[axis]:
        raise ValueError(f"kthvalue: axis {axis} of shape {x.shape} has no element number {k}")
    rows = ordering.Sorted(x, [axis], keepdim)
    place = rows.place(k - 1)
    return rows.values(place), _tensor.found_in(rows.indices(place), x)


@method
def mode(
    x: Tensor, axis: int = -1, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    """The least of the commonest values, and its last place."""
    if x.ndim == 0:
        return mode(flatten(x), axis)
    rows = _sorted("mode", x, axis, keepdim)
    place = rows.commonest()
    return rows.values(place), _tensor.found_in(rows.indices(place), x)


@method
def msort(input: Tensor) -> Tensor:
    return input.sort(0)


def _sorted(op: str, x: Tensor, axis: Axes, keepdim: bool) -> ordering.Sorted:
    axes = range(x.ndim) if axis is None else [resolve_axis(op, a, x.ndim) for a in integers(axis)]
    rows = ordering.Sorted(x, axes, keepdim)
    if rows.size == 0:
        raise ValueError(f"{op}: shape {x.shape} has no elements along {axis}")
    return rows


def _shared(rows: ordering.Sorted, median: Tensor) -> Tensor:
    """The same values. The elements that equal one share its gradient, as those of a maximum do."""
    if median.stop_gradient or not median.dtype.is_floating_point:
        return median
    is_equal = rows.rows == _tensor.reshape(median, [*rows.rows.shape[:-1], 1])
    equal = _tensor.max(_tensor.where(is_equal, rows.rows, -float("inf")), -1)
    has_equal = _tensor.reshape(_tensor.max(is_equal, -1), rows.shape)
    return _tensor.where(has_equal, _tensor.reshape(equal, rows.shape), median)


@method
def median(
    x: Tensor, axis: int | None = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    if mode not in ("avg", "min"):
        raise ValueError(f"median: there is no mode {mode!r}")
    if mode == "avg" and x.dtype is not float64:
        x = converted(x, float32)
    axis = None if x.ndim == 0 and axis in (0, -1) and mode == "avg" else axis
    rows = _sorted("median", x, axis, keepdim)
    middle = rows.place((rows.size - 1) // 2)
    if mode == "avg":
        lower, upper = rows.values(middle), rows.values(rows.place(rows.size // 2))
        return _shared(rows, rows.unless_nan(lower * 0.5 + upper * 0.5))
    place = _tensor.where(rows.count_of_numbers() < rows.size, rows.size - 1, middle)
    values = rows.values(place)
    return _shared(rows, values) if axis is None else (values, rows.indices(place))


@method
def nanmedian(
    x: Tensor, axis: Axes = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    if mode not in ("avg", "min") or axis in ([], ()):
        raise ValueError(f"nanmedian: there is no mode {mode!r} along {axis}")
    rows = _sorted("nanmedian", x, axis if x.ndim else None, keepdim)
    last = rows.last_number()
    lower = rows.values(last // 2)
    if mode == "avg":
        upper = rows.values((last + 1) // 2)
        if not x.dtype.is_floating_point:
            return _tensor.cast(_tensor.cast(lower + upper, float64) / 2, x.dtype)
        return _shared(rows, lower * 0.5 + upper * 0.5)
    if axis is None or isinstance(axis, (list, tuple)):
        return _shared(rows, lower)
    return lower, _tensor.where(lower == lower, rows.indices(last // 2), -1)


def _quantiles(op: str, x: Tensor, q: Any, axis: Axes, keepdim: bool, interpolation: str) -> Tensor:
    rows = _sorted(op, x, axis, keepdim)
    if interpolation not in ordering.INTERPOLATIONS:
        raise ValueError(f"quantile: there is no interpolation {interpolation!r}")
    if isinstance(q, Tensor):
        q = [measured(op, each) for each in _tensor.reshape(q, -1)]
    last, results = _tensor.cast(rows.last_number(), float64), []
    for each in q if isinstance(q, (list, tuple)) else [q]:
        if not 0 <= each <= 1:
            raise ValueError(f"quantile: {each} is not between 0 and 1")
        values = _tensor.reshape(rows.between(last * each, interpolation), rows.shape)
        results.append(rows.unless_nan(values) if op == "quantile" else values)
    return stack(results) if len(results) != 1 else results[0]


@method
def quantile(
    x: Tensor,
    q: Any,
    axis: Axes = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    return _quantiles("quantile", x, q, axis, keepdim, interpolation)


@method
def nanquantile(
    x: Tensor, q: Any, axis: Axes = None, keepdim: bool = False, interpolation: str = "linear"
) -> Tensor:
    return _quantiles("nanquantile", x, q, axis, keepdim, interpolation)

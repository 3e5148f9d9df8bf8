"""Order statistics, running extremes, differences and integrals, and sums that pass over NaN."""

from __future__ import annotations

import math

import _tensor
from _tensor import resolve_axis

from paddle._api import Any, Axes, Callable, DType, Name, Tensor, method
from paddle.framework import converted, float32, float64, int64, measured, widened
from paddle.tensor import reduction
from paddle.tensor.manipulation import flatten, integers, moveaxis, narrowed, squeeze, stack
from paddle.tensor.special import logaddexp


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
    for _ in range(min(n, x.shape[axis])):
        later, earlier = narrowed(x, axis, 1, None), narrowed(x, axis, None, -1)
        x = later != earlier if x.dtype.name == "BOOL" else later - earlier
    return x


def _trapezoids(op: str, y: Tensor, x: Tensor | None, dx: Any, axis: int) -> Tensor:
    if x is not None and dx is not None:
        raise ValueError(f"{op}: give `x` or `dx`, not both")
    if not y.dtype.is_floating_point:
        raise TypeError(f"{op}: {y.dtype} is not a float")
    own = resolve_axis(op, axis, y.ndim)
    dx = dx.detach() if isinstance(dx, Tensor) else dx
    if x is not None:
        dx = diff(x, 1, own) if x.ndim > 1 else diff(x)[(..., *[None] * (y.ndim - 1 - own))]
    return (narrowed(y, own, 1, None) + narrowed(y, own, None, -1)) * (1 if dx is None else dx) / 2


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


def _scan(x: Tensor, axis: int, combine: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    if x.ndim == 0:
        return x
    shape, unused = x.shape, _tensor.fill((), int64, 0)
    steering = [shape[axis], _combiners().index(combine)]
    others = [math.prod(shape[:axis]), math.prod(shape[axis + 1 :])]
    return _tensor.routine(_doubling, x, unused, steering, others, shape)


def _combiners() -> list[Callable[[Tensor, Tensor], Tensor]]:
    return [logaddexp, _tensor.maximum, _tensor.minimum]


def _doubling(flat: Tensor, _: Tensor, size: int, combiner: int, outer: int, inner: int) -> Tensor:
    """Each step doubles the stretch that a place has taken in."""
    x, combine, reach = _tensor.reshape(flat, [outer, size, inner]), _combiners()[combiner], 1
    while reach < size:
        x = _tensor.concat([x[:, :reach], combine(x[:, :-reach], x[:, reach:])], 1)
        reach *= 2
    return x


def _along_one_axis(op: str, x: Tensor, axis: int | None) -> tuple[Tensor, int]:
    return (flatten(x), 0) if axis is None else (x, resolve_axis(op, axis, x.ndim or 1))


@method
def logcumsumexp(
    x: Tensor, axis: int | None = None, dtype: DType = None, name: Name = None
) -> Tensor:
    x, axis = _along_one_axis("logcumsumexp", converted(x, dtype), axis)
    x = x if x.dtype.is_floating_point else _tensor.cast(x, "float32")
    return _tensor.cast(_scan(widened(x), axis, logaddexp), x.dtype)


def _running(op: str, x: Tensor, axis: int | None, dtype: DType) -> tuple[Tensor, Tensor]:
    x, axis = _along_one_axis(op, x, axis)
    if x.ndim == 0:
        return _tensor.cast(x), _tensor.found_in(_tensor.fill((), dtype, 0), x)
    best = _scan(x.detach(), axis, _tensor.maximum if op == "cummax" else _tensor.minimum)
    places = _tensor.iota([x.shape[axis]] + [1] * (x.ndim - 1 - axis), int64)
    latest = _scan(_tensor.where((x == best) | (x != x), places, 0), axis, _tensor.maximum)
    return _tensor.gather(x, axis, latest), _tensor.found_in(converted(latest, dtype), x)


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
    places = _tensor.cast(narrowed(_tensor.argsort(x, axis), axis, k - 1, k))
    values, places = _tensor.gather(x, axis, places), _tensor.found_in(places, x)
    return (values, places) if keepdim else (squeeze(values, axis), squeeze(places, axis))


@method
def mode(
    x: Tensor, axis: int = -1, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    """The least of the commonest values, and its last place."""
    if x.ndim == 0:
        return mode(flatten(x), axis)
    rows, order, shape = _sorted_rows("mode", x, axis, keepdim)
    places = _tensor.iota(rows.shape[-1], int64)
    is_start = rows != _tensor.concat([rows[..., :1], rows[..., :-1]], -1)
    starts = _scan(_tensor.where(is_start, places, 0), rows.ndim - 1, _tensor.maximum)
    end = _tensor.argmax(places - starts, -1, True)
    return _picked(rows, end, shape), _tensor.found_in(_picked(order, end, shape), x)


@method
def msort(input: Tensor) -> Tensor:
    return input.sort(0)


def _picked(rows: Tensor, places: Tensor, shape: list[int]) -> Tensor:
    return _tensor.reshape(_tensor.gather(rows, -1, places), shape)


def _sorted_rows(op: str, x: Tensor, axis: Axes, keepdim: bool) -> tuple[Tensor, Tensor, list[int]]:
    """The reduced axes as one, last and sorted; their order; and the shape of the result."""
    axes = range(x.ndim) if axis is None else [resolve_axis(op, a, x.ndim) for a in integers(axis)]
    shape = [1 if a in axes else n for a, n in enumerate(x.shape) if keepdim or a not in axes]
    rows = moveaxis(x, axes, range(-len(axes), 0))
    rows = flatten(rows[..., None], x.ndim - len(axes))
    if rows.shape[-1] == 0:
        raise ValueError(f"{op}: shape {x.shape} has no elements along {axis}")
    order = _tensor.argsort(rows, -1)
    return _tensor.gather(rows, -1, order), order, shape


def _unless_nan(rows: Tensor, values: Tensor, shape: list[int]) -> Tensor:
    """NaN sorts last, and spoils its whole row."""
    last = rows[..., -1]
    return _tensor.reshape(_tensor.where(last != last, last, values), shape)


@method
def median(
    x: Tensor, axis: int | None = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    if mode not in ("avg", "min"):
        raise ValueError(f"median: there is no mode {mode!r}")
    if mode == "avg" and x.dtype is not float64:
        x = converted(x, float32)
    axis = None if x.ndim == 0 and axis in (0, -1) and mode == "avg" else axis
    rows, order, shape = _sorted_rows("median", x, axis, keepdim)
    middle = (rows.shape[-1] - 1) // 2
    if mode == "avg":
        lower, upper = rows[..., middle], rows[..., rows.shape[-1] // 2]
        return _unless_nan(rows, lower * 0.5 + upper * 0.5, shape)
    values = _unless_nan(rows, rows[..., middle], shape)
    places = _tensor.where(rows[..., -1] != rows[..., -1], order[..., -1], order[..., middle])
    return values if axis is None else (values, _tensor.reshape(places, shape))


def _last_number(rows: Tensor) -> Tensor:
    """The place of the last element of each sorted row that is not NaN, or else 0."""
    return _tensor.maximum(reduction.sum(rows == rows, -1, None, True) - 1, 0)


@method
def nanmedian(
    x: Tensor, axis: Axes = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    if mode not in ("avg", "min") or axis in ([], ()):
        raise ValueError(f"nanmedian: there is no mode {mode!r} along {axis}")
    rows, order, shape = _sorted_rows("nanmedian", x, axis if x.ndim else None, keepdim)
    last = _last_number(rows)
    lower = _picked(rows, last // 2, shape)
    if mode == "avg":
        upper = _picked(rows, (last + 1) // 2, shape)
        if not x.dtype.is_floating_point:
            return _tensor.cast(_tensor.cast(lower + upper, float64) / 2, x.dtype)
        return lower * 0.5 + upper * 0.5
    if axis is None or isinstance(axis, (list, tuple)):
        return lower
    return lower, _tensor.where(lower == lower, _picked(order, last // 2, shape), -1)


def _between(rows: Tensor, last: Tensor, q: float, interpolation: str) -> Tensor:
    """Each row counts up to its place in `last`."""
    if not 0 <= q <= 1:
        raise ValueError(f"quantile: {q} is not between 0 and 1")
    place = _tensor.cast(last, float64) * q

    def at(rounding: Callable[[Tensor], Tensor]) -> Tensor:
        return _tensor.gather(rows, -1, _tensor.cast(rounding(place), int64))

    roundings = {"lower": _tensor.floor, "higher": _tensor.ceil, "nearest": _tensor.rint}
    if interpolation in roundings:
        return at(roundings[interpolation])
    if interpolation not in ("linear", "midpoint"):
        raise ValueError(f"quantile: there is no interpolation {interpolation!r}")
    low, part = at(_tensor.floor), place - _tensor.floor(place)
    share: Any = converted(part, (low * 1.0).dtype) if interpolation == "linear" else 0.5
    return _tensor.where(part > 0, low * (1 - share) + at(_tensor.ceil) * share, low * 1.0)


def _quantiles(op: str, x: Tensor, q: Any, axis: Axes, keepdim: bool, interpolation: str) -> Tensor:
    rows, _, shape = _sorted_rows(op, x, axis, keepdim)
    if isinstance(q, Tensor):
        q = [measured(op, each) for each in _tensor.reshape(q, -1)]
    last, results = _last_number(rows), []
    for each in q if isinstance(q, (list, tuple)) else [q]:
        values = _between(rows, last, each, interpolation)[..., 0]
        is_strict = op == "quantile"
        results.append(_unless_nan(rows, values, shape) if is_strict else values.reshape(shape))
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

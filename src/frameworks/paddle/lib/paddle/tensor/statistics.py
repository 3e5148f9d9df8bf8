"""Order statistics, running extremes, and sums that pass over NaN."""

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
    return _tensor.cast(_scan(widened(x), axis, logaddexp), x.dtype)


def _running(op: str, x: Tensor, axis: int | None, dtype: DType) -> tuple[Tensor, Tensor]:
    x, axis = _along_one_axis(op, x, axis)
    if x.ndim == 0:
        return _tensor.cast(x), _tensor.fill((), dtype, 0)
    best = _scan(x.detach(), axis, _tensor.maximum if op == "cummax" else _tensor.minimum)
    places = _tensor.iota([x.shape[axis]] + [1] * (x.ndim - 1 - axis), int64)
    latest = _scan(_tensor.where((x == best) | (x != x), places, 0), axis, _tensor.maximum)
    return _tensor.gather(x, axis, latest), converted(latest, dtype)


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
    values = _tensor.gather(x, axis, places)
    return (values, places) if keepdim else (squeeze(values, axis), squeeze(places, axis))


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


def _between(rows: Tensor, q: float, interpolation: str) -> Tensor:
    if not 0 <= q <= 1:
        raise ValueError(f"quantile: {q} is not between 0 and 1")
    place = q * (rows.shape[-1] - 1)
    below, above = math.floor(place), math.ceil(place)
    places = {"lower": below, "higher": above, "nearest": round(place)}
    if interpolation in places:
        return rows[..., places[interpolation]]
    if interpolation not in ("linear", "midpoint"):
        raise ValueError(f"quantile: there is no interpolation {interpolation!r}")
    low, share = rows[..., below], place - below if interpolation == "linear" else 0.5
    is_between = _tensor.fill((), "bool", above - below)
    return _tensor.where(is_between, low * (1 - share) + rows[..., above] * share, low)


@method
def quantile(
    x: Tensor,
    q: Any,
    axis: Axes = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    rows, _, shape = _sorted_rows("quantile", x, axis, keepdim)
    if isinstance(q, Tensor):
        q = [measured("quantile", each) for each in _tensor.reshape(q, -1)]
    results = [
        _unless_nan(rows, _between(rows, each, interpolation), shape)
        for each in (q if isinstance(q, (list, tuple)) else [q])
    ]
    return stack(results) if len(results) > 1 else results[0]

"""Quantiles, histograms, interpolation, and the reductions that pass over NaN."""

from __future__ import annotations

import math

import _sotto

from numpy._api import Any, Array, Axes, Callable, function
from numpy._array import resolve_axes, tensor_of
from numpy._creation import array, asarray, full_like, linspace
from numpy._dtypes import FLOAT64
from numpy._errors import are_heeded, errstate, occurs, warn
from numpy._indices import take_along_axis
from numpy._manipulation import concatenate, expand_dims, moveaxis, ravel
from numpy._searching import bincount, searchsorted, sort, where
from numpy._ufuncs import UFUNCS


def _filled(a: Array, value: float) -> Array:
    """With `value` in place of each NaN."""
    a = asarray(a)
    return where(a != a, value, a) if a.dtype.kind in "fc" else a


def _known(a: Array, axis: Axes, keepdims: bool) -> Array:
    return (asarray(a) == a).sum(axis, keepdims=keepdims)


@function
def nansum(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return _filled(a, 0).sum(axis, keepdims=keepdims)


@function
def nanmean(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    if asarray(a).dtype.kind not in "fc":
        return asarray(a).mean(axis, keepdims=keepdims)
    total, count = nansum(a, axis, keepdims=keepdims), _known(a, axis, keepdims)
    if are_heeded() and occurs(tensor_of(count == 0)):
        warn("Mean of empty slice")
    with errstate(all="ignore"):
        return total / count.astype(total.dtype)


@function
def nanvar(a: Array, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Array:
    a = asarray(a)
    squares = where(a != a, 0, abs(a - nanmean(a, axis, keepdims=True)) ** 2)
    count = (_known(a, axis, keepdims) - ddof).astype(squares.dtype)
    return squares.sum(axis, keepdims=keepdims) / where(count > 0, count, math.nan)


@function
def nanstd(a: Array, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Array:
    return UFUNCS["sqrt"](nanvar(a, axis, ddof=ddof, keepdims=keepdims))


def _unless_all_nan(extreme: Array, count: Array) -> Array:
    if are_heeded() and occurs(tensor_of(count == 0)):
        warn("All-NaN slice encountered")
    return where(count > 0, extreme, math.nan)[()] if extreme.dtype.kind == "f" else extreme


@function
def nanmax(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    extreme = _filled(a, -math.inf).max(axis, keepdims=keepdims)
    return _unless_all_nan(extreme, _known(a, axis, keepdims))


@function
def nanmin(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    extreme = _filled(a, math.inf).min(axis, keepdims=keepdims)
    return _unless_all_nan(extreme, _known(a, axis, keepdims))


def _quantiles(name: str, whole: int, skips_nan: bool) -> Callable[..., Array]:
    def compute(a: Array, q: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
        a, shares = asarray(a), asarray(q) / whole
        if not ((shares >= 0) & (shares <= 1)).all():
            raise ValueError(f"{name}: q must be in the range [0, {whole}]")
        axes = list(range(a.ndim)) if axis is None else resolve_axes(axis, a.ndim)
        moved = moveaxis(a, axes, range(-len(axes), 0))
        kept = moved.shape[: a.ndim - len(axes)]
        rows = sort(moved.reshape(*kept, math.prod(moved.shape[len(kept) :])))
        known = _known(rows, -1, True)
        places = (known - 1).clip(0) * ravel(shares)
        low, high = [
            take_along_axis(rows, UFUNCS[rounding](places).astype(int))
            for rounding in ("floor", "ceil")
        ]
        gap, share = high - low, places % 1
        values = where(share < 0.5, low + gap * share, high - gap * (1 - share))
        if not skips_nan:
            values = where(known < rows.shape[-1], math.nan, values)
        if a.dtype.kind == "f" and type(q) in (int, float):
            values = values.astype(a.dtype)
        values = asarray(moveaxis(values, -1, 0), order="C").reshape(shares.shape + kept)
        return (expand_dims(values, [x + shares.ndim for x in axes]) if keepdims else values)[()]

    compute.__name__ = compute.__qualname__ = name
    return function(compute)


_quantiles("quantile", 1, False)
_quantiles("percentile", 100, False)
_quantiles("nanquantile", 1, True)
_quantiles("nanpercentile", 100, True)


@function
def cov(
    m: Array, y: Array = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None
) -> Array:
    parts = [array(each, ndmin=2) for each in ([m] if y is None else [m, y])]
    given = [asarray(m)] if y is None else [asarray(m), asarray(y)]
    if max([part.ndim for part in parts]) > 2:
        raise ValueError("cov: an operand has more than 2 dimensions")
    parts = [a if rowvar or b.ndim < 2 else a.T for a, b in zip(parts, given, strict=True)]
    rows = concatenate(parts) * asarray(1.0)
    rows = rows - rows.mean(1, keepdims=True)
    freedom = rows.shape[1] - ((not bias) if ddof is None else ddof)
    return (rows @ rows.T.conj() / max(freedom, 0)).squeeze()


def _edges(a: Array, bins: Any, bounds: Any) -> Array:
    if isinstance(bins, str):
        raise _sotto.unsupported(f"the estimator {bins!r} of numpy.histogram")
    edges = asarray(bins)
    if edges.ndim == 0:
        low, high = bounds if bounds is not None else (a.min(), a.max()) if a.size else (0, 1)
        if bins < 1 or not -math.inf < low <= high < math.inf:
            raise ValueError(f"histogram: cannot cut [{low}, {high}] into {bins} bins")
        if low == high:
            low, high = low - 0.5, high + 0.5
        return linspace(low, high, bins + 1, dtype=a.dtype if a.dtype.kind == "f" else FLOAT64)
    if (edges[1:] < edges[:-1]).any():
        raise ValueError("`bins` must increase monotonically, when an array")
    return edges


@function
def histogram(
    a: Array, bins: Any = 10, range: Any = None, density: bool = False, weights: Array = None
) -> tuple[Array, Array]:
    a = ravel(a)
    edges = _edges(a, bins, range)
    # The last bin has both its edges. The two beyond the ends catch what lies outside.
    places = where(a == edges[-1], len(edges) - 1, searchsorted(edges, a, "right"))
    weights = None if weights is None else ravel(weights)
    counts = bincount(places, weights, len(edges) + 1)[1:-1]
    counts = counts if weights is None else counts.astype(weights.dtype)
    return counts / (edges[1:] - edges[:-1]) / counts.sum() if density else counts, edges


@function
def interp(x: Array, xp: Array, fp: Array, left: Array = None, right: Array = None) -> Array:
    x, xp, fp = asarray(x, FLOAT64), asarray(xp, FLOAT64), asarray(fp) * asarray(1.0)
    if xp.ndim != 1 or xp.shape != fp.shape or xp.size == 0:
        raise ValueError("interp: xp and fp must be vectors of one length, and not empty")
    after = searchsorted(xp, x, "right")
    low, high = (after - 1).clip(0), after.clip(0, len(xp) - 1)
    with errstate(all="ignore"):
        between = fp[low] + (fp[high] - fp[low]) / (xp[high] - xp[low]) * (x - xp[low])
    values = where(x == xp[low], fp[low], between)
    values = where(x < xp[0], fp[0] if left is None else left, values)
    return where(x > xp[-1], fp[-1] if right is None else right, values)[()]


@function
def polyval(p: Array, x: Array) -> Array:
    value = full_like(x, 0)
    for coefficient in asarray(p):
        value = value * asarray(x) + coefficient
    return value

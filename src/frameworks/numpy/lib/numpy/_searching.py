"""Finding, choosing and sorting."""

from __future__ import annotations

import math

import _tensor

from numpy._api import Any, Array, Shape, function
from numpy._array import (
    array_of,
    flat_unless_axis,
    integers,
    method,
    ndarray,
    promoted,
    result_of,
    tensor_of,
)
from numpy._creation import asarray, full, zeros
from numpy._dtypes import BOOL, FLOAT64, INT64
from numpy._indices import take_along_axis
from numpy._layouts import following, in_order, own_order
from numpy._manipulation import append, moveaxis, ravel


@function
def argwhere(a: Array) -> Array:
    return array_of(in_order(_tensor.nonzero(tensor_of(a, BOOL)), [1, 0]))


@method
def nonzero(a: Array) -> tuple[Array, ...]:
    if tensor_of(a, BOOL).ndim == 0:
        raise ValueError("Calling nonzero on 0d arrays is not allowed.")
    return tuple(array_of(_tensor.nonzero(tensor_of(a, BOOL))).T)


@function
def flatnonzero(a: Array) -> Array:
    return nonzero(ravel(a))[0]


@function
def where(condition: Array, x: Array = None, y: Array = None) -> Any:
    if x is None and y is None:
        return nonzero(condition)
    if x is None or y is None:
        raise ValueError("either both or neither of x and y should be given")
    chosen = _tensor.where(tensor_of(condition, BOOL), *promoted(x, y))
    return array_of(
        following(chosen, [a._held for a in (condition, x, y) if isinstance(a, ndarray)])
    )


@method
def argsort(a: Array, axis: int | None = -1, kind: str | None = None) -> Array:
    """Stable, whatever the kind."""
    return array_of(_tensor.argsort(*flat_unless_axis(a, axis)))


@function
def sort(a: Array, axis: int | None = -1, kind: str | None = None) -> Array:
    tensor, axis = flat_unless_axis(a, axis)
    return array_of(
        in_order(_tensor.gather(tensor, axis, _tensor.argsort(tensor, axis)), own_order(tensor))
    )


@function
def lexsort(keys: Any) -> Array:
    """Stable sorts, of which the last decides most."""
    order = None
    for key in map(asarray, keys):
        ranks = argsort(key if order is None else take_along_axis(key, order))
        order = ranks if order is None else take_along_axis(order, ranks)
    if order is None:
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    return order


@method
def argpartition(a: Array, kth: Shape, axis: int | None = -1) -> Array:
    """A whole sort, since any order is allowed on each side of the `kth`."""
    tensor, axis = flat_unless_axis(a, axis)
    for k in integers(kth):
        if _tensor.count(tensor) and not -tensor.shape[axis] <= k < tensor.shape[axis]:
            raise ValueError(f"kth(={k}) out of bounds ({tensor.shape[axis]})")
    return argsort(tensor, axis)


@function
def partition(a: Array, kth: Shape, axis: int | None = -1) -> Array:
    argpartition(a, kth, axis)
    return sort(a, axis)


@method
def searchsorted(a: Array, v: Array, side: str = "left") -> Array:
    if side not in ("left", "right"):
        raise ValueError(f"search side must be 'left' or 'right' (got {side!r})")
    ordered, sought = promoted(asarray(a), asarray(v))
    sought = sought[..., None]
    if side == "left":  # NaN sorts last
        is_before = (ordered < sought) | ((sought != sought) & (ordered == ordered))
    else:
        is_before = (ordered <= sought) | (sought != sought)
    return result_of(_tensor.sum(tensor_of(is_before, INT64), -1))


@function
def digitize(x: Array, bins: Array, right: bool = False) -> Array:
    bins, side = asarray(bins), "left" if right else "right"
    if (bins[1:] >= bins[:-1]).all():
        return searchsorted(bins, x, side)
    if (bins[1:] <= bins[:-1]).all():
        return len(bins) - searchsorted(bins[::-1], x, side)
    raise ValueError("bins must be monotonically increasing or decreasing")


@function
def unique(
    ar: Array,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Any:
    ar = asarray(ar)
    items = ravel(ar) if axis is None else moveaxis(ar, axis, 0)
    rows = items.reshape(len(items), math.prod(items.shape[1:]))
    order = lexsort(rows.T[::-1])
    ordered, is_first = rows[order], full(len(rows), True)
    is_first[1:] = (ordered[1:] != ordered[:-1]).any(1)
    if items.ndim == 1:  # which keeps one NaN
        is_first[1:] &= ordered[:-1, 0] == ordered[:-1, 0]
    starts = flatnonzero(is_first)
    results = [moveaxis(asarray(items[order[starts]], order="C"), 0, axis or 0)]
    if return_index:
        results.append(order[starts])
    if return_inverse:
        inverse = (is_first.cumsum() - 1)[argsort(order)]
        results.append(inverse.reshape(ar.shape) if axis is None else inverse)
    if return_counts:
        results.append(append(starts, len(rows))[1:] - starts)
    return tuple(results) if len(results) > 1 else results[0]


@function
def isin(element: Array, test_elements: Array, *, invert: bool = False) -> Array:
    return asarray(
        (asarray(element)[..., None] == ravel(test_elements)).any(-1) != invert, order="C"
    )


@function
def union1d(ar1: Array, ar2: Array) -> Array:
    return unique(append(ar1, ar2))


@function
def intersect1d(ar1: Array, ar2: Array, assume_unique: bool = False) -> Array:
    both = sort(append(ar1, ar2) if assume_unique else append(unique(ar1), unique(ar2)))
    return both[:-1][both[1:] == both[:-1]]


@function
def setdiff1d(ar1: Array, ar2: Array, assume_unique: bool = False) -> Array:
    first = ravel(ar1) if assume_unique else unique(ar1)
    return first[isin(first, ar2, invert=True)]


@function
def bincount(x: Array, weights: Array = None, minlength: int = 0) -> Array:
    x = asarray(x)
    if x.dtype is BOOL or x.size == 0:
        x = x.astype(INT64)
    if x.ndim != 1 or (x.size and x.min() < 0):
        raise ValueError("bincount needs a vector with no negative elements")
    amounts = tensor_of(full(x.size, 1)) if weights is None else tensor_of(weights, FLOAT64)
    totals = zeros(max(int(x.max()) + 1 if x.size else 0, minlength), array_of(amounts).dtype)
    return array_of(_tensor.scatter_add(tensor_of(totals), 0, tensor_of(x), amounts))

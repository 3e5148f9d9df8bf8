"""Finding, choosing and sorting."""

from __future__ import annotations

import _tensor

from numpy._api import Any, Array, function
from numpy._array import (
    array_of,
    flat_unless_axis,
    method,
    promoted,
    result_of,
    tensor_of,
)
from numpy._creation import asarray, full, zeros
from numpy._dtypes import BOOL, FLOAT64, INT64
from numpy._manipulation import append, ravel


@function
def argwhere(a: Array) -> Array:
    return array_of(_tensor.nonzero(tensor_of(a, BOOL)))


@method
def nonzero(a: Array) -> tuple[Array, ...]:
    return tuple(argwhere(a).T)


@function
def flatnonzero(a: Array) -> Array:
    return nonzero(ravel(a))[0]


@function
def where(condition: Array, x: Array = None, y: Array = None) -> Any:
    if x is None and y is None:
        return nonzero(condition)
    if x is None or y is None:
        raise ValueError("either both or neither of x and y should be given")
    return array_of(_tensor.where(tensor_of(condition, BOOL), *promoted(x, y)))


@method
def argsort(a: Array, axis: int | None = -1, kind: str | None = None) -> Array:
    """Stable, whatever the kind."""
    return array_of(_tensor.argsort(*flat_unless_axis(a, axis)))


@function
def sort(a: Array, axis: int | None = -1, kind: str | None = None) -> Array:
    tensor, axis = flat_unless_axis(a, axis)
    return array_of(_tensor.gather(tensor, axis, _tensor.argsort(tensor, axis)))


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
def unique(
    ar: Array, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    ar = asarray(ar)
    order = argsort(ar, None)
    ordered, is_first = ravel(ar)[order], full(ar.size, True)
    is_first[1:] = (ordered[1:] != ordered[:-1]) & (ordered[:-1] == ordered[:-1])
    starts = flatnonzero(is_first)
    results = [ordered[starts]]
    if return_index:
        results.append(order[starts])
    if return_inverse:
        results.append((is_first.cumsum() - 1)[argsort(order)].reshape(ar.shape))
    if return_counts:
        results.append(append(starts, ar.size)[1:] - starts)
    return tuple(results) if len(results) > 1 else results[0]


@function
def isin(element: Array, test_elements: Array, *, invert: bool = False) -> Array:
    return asarray((asarray(element)[..., None] == ravel(test_elements)).any(-1) != invert)


@function
def bincount(x: Array, weights: Array = None, minlength: int = 0) -> Array:
    x = asarray(x)
    if x.ndim != 1 or (x.size and x.min() < 0):
        raise ValueError("bincount needs a vector with no negative elements")
    amounts = tensor_of(full(x.size, 1)) if weights is None else tensor_of(weights, FLOAT64)
    totals = zeros(max(int(x.max()) + 1 if x.size else 0, minlength), array_of(amounts).dtype)
    return array_of(_tensor.scatter_add(tensor_of(totals), 0, tensor_of(x), amounts))

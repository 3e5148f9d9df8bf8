"""Products and norms. `numpy` itself has the products."""

from __future__ import annotations

import math

import _sotto

from numpy._api import Array, Axes, function
from numpy._array import integers, method
from numpy._creation import asarray, diag, eye, triu
from numpy._manipulation import moveaxis, ravel
from numpy._ufuncs import UFUNCS

matmul = UFUNCS["matmul"]


@method
def dot(a: Array, b: Array) -> Array:
    a, b = asarray(a), asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return a * b
    if b.ndim <= 2:
        return matmul(a, b)
    columns = moveaxis(b, -2, 0)
    flat = columns.reshape(len(columns), math.prod(columns.shape[1:]))
    return matmul(a, flat).reshape(a.shape[:-1] + columns.shape[1:])


@function
def inner(a: Array, b: Array) -> Array:
    b = asarray(b)
    return dot(a, b.swapaxes(-1, -2) if b.ndim > 1 else b)


@function
def outer(a: Array, b: Array) -> Array:
    return ravel(a)[:, None] * ravel(b)


@method
def trace(a: Array, offset: int = 0) -> Array:
    if asarray(a).ndim != 2:
        raise _sotto.unsupported("numpy.trace of anything but a matrix")
    return diag(a, offset).sum()


def norm(
    x: Array, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False
) -> Array:
    sizes = abs(asarray(x) * 1.0)
    rank = sizes.ndim if axis is None else len(integers(axis))
    if ord is None or ord == ("fro" if rank == 2 else 2):
        return UFUNCS["sqrt"]((sizes * sizes).sum(axis, keepdims=keepdims))
    if rank != 1 or isinstance(ord, str):
        raise _sotto.unsupported(f"numpy.linalg.norm of order {ord!r} over {rank} axes")
    if math.isinf(ord):
        return (sizes.max if ord > 0 else sizes.min)(axis, keepdims=keepdims)
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    return (sizes**ord).sum(axis, keepdims=keepdims) ** (1 / ord)


def qr(a: Array, mode: str = "reduced") -> Array:
    """By Householder's reflections, with the signs that LAPACK chooses."""
    a = asarray(a)
    if a.ndim != 2 or a.dtype.kind == "c" or mode not in ("reduced", "complete", "r"):
        raise _sotto.unsupported(f"numpy.linalg.qr of {a.dtype}{list(a.shape)} in mode {mode!r}")
    rows, columns = a.shape
    q, r = eye(rows), a.astype("float64")
    for k in range(min(rows, columns)):
        if not r[k + 1 :, k].any():
            continue
        normal = r[k:, k].copy()
        normal[0] += math.copysign(norm(normal), normal[0])
        normal /= norm(normal)
        r[k:] -= outer(2 * normal, dot(normal, r[k:]))
        q[:, k:] -= outer(dot(q[:, k:], normal), 2 * normal)
    kept = rows if mode == "complete" else min(rows, columns)
    dtype = a.dtype if a.dtype.kind == "f" else "float64"
    r = triu(r[:kept]).astype(dtype)
    return r if mode == "r" else (q[:, :kept].astype(dtype), r)

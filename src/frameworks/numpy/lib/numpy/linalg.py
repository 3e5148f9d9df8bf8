"""Norms, factorisations and linear systems. As in NumPy, the last two compute in 64 bits."""

from __future__ import annotations

import math
from collections import namedtuple
from operator import index

import _tensor
from _composites import transposed
from _linalg import factors, functions
from _linalg.drivers import UPPER
from _linalg.matrices import anywhere, real, star

from numpy import _products
from numpy._api import Any, Array, Axes, DType, Tensor
from numpy._array import integers, resolve_axes, result_of, tensor_of
from numpy._creation import asarray, eye, zeros
from numpy._errors import are_heeded, checked, errstate, occurs, report
from numpy._layouts import stacked_as
from numpy._manipulation import expand_dims, moveaxis
from numpy._products import dot
from numpy._products import matmul as matmul
from numpy._ufuncs import UFUNCS

EigResult = namedtuple("EigResult", "eigenvalues eigenvectors")
EighResult = namedtuple("EighResult", "eigenvalues eigenvectors")
QRResult = namedtuple("QRResult", "Q R")
SlogdetResult = namedtuple("SlogdetResult", "sign logabsdet")
SVDResult = namedtuple("SVDResult", "U S Vh")


class LinAlgError(ValueError):
    pass


def _matrices(a: Array, is_square: bool = False) -> Array:
    a = asarray(a)
    if a.ndim < 2:
        raise LinAlgError(f"an array of {a.ndim} dimensions is no matrix")
    if is_square and a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    return a


def _wide(a: Array) -> Tensor:
    if a.dtype == "float16":
        raise TypeError("array type float16 is unsupported in linalg")
    return tensor_of(a, "complex128" if a.dtype.kind == "c" else "float64")


def _is_single(*operands: Array) -> bool:
    return all([each.dtype in ("float32", "complex64") for each in operands])


def _result(wide: Tensor, *operands: Array, rank: int = 2) -> Array:
    """It has the precision of the operands, and `rank` axes after those of their stack."""
    dtype = ("complex64" if wide.dtype.is_complex else "float32") if _is_single(*operands) else None
    own = checked("cast", _tensor.cast(wide, dtype), wide) if dtype else _tensor.cast(wide)
    stacks = ([each._held for each in operands] * 2)[:2]
    own = stacked_as(own[(..., *[None] * (2 - rank))], stacks)
    return result_of(own[(..., *[0] * (2 - rank))])


def _check(failed: Tensor, complaint: str) -> None:
    if occurs(failed):
        raise LinAlgError(complaint)


# Linear systems.


def solve(a: Array, b: Array) -> Array:
    a, b = _matrices(a, True), asarray(b)
    if b.ndim == 1:
        return solve(a, b[:, None])[..., 0]
    if b.ndim == 0 or b.shape[-2] != a.shape[-1]:
        raise ValueError(f"solve: shapes {a.shape} and {b.shape} do not fit")
    x, failed = factors.solve(_wide(a), _wide(b))
    _check(failed, "Singular matrix")
    return _result(x, a, b)


def inv(a: Array) -> Array:
    a = _matrices(a, True)
    x, failed = factors.inverse(_wide(a))
    _check(failed, "Singular matrix")
    return _result(x, a)


def _noise(a: Array) -> float:
    """The share of the largest singular value that rounding may account for."""
    return _tensor.greater(*a.shape[-2:]) * 2.0 ** (-23 if _is_single(a) else -52)


def pinv(a: Array, rcond: Any = None, hermitian: bool = False, *, rtol: Any = ...) -> Array:
    a = _matrices(a, hermitian)
    if rcond is not None and rtol is not ...:
        raise ValueError("pinv takes only one of `rtol` and `rcond`")
    default = 1e-15 if rtol is ... else _noise(a) if rtol is None else rtol
    share = tensor_of(default if rcond is None else rcond, "float64")[..., None]
    x, *_, failed = functions.pseudoinverse(_wide(a), share, hermitian)
    _check(failed, "SVD did not converge")
    return _result(x, a)


def lstsq(a: Array, b: Array, rcond: float | None = None) -> tuple[Array, ...]:
    a, b = asarray(a), asarray(b)
    sides = b[:, None] if b.ndim == 1 else b
    if a.ndim != 2 or sides.ndim != 2 or len(a) != len(sides):
        raise LinAlgError(f"lstsq: shapes {a.shape} and {b.shape} do not fit")
    share = 2.0**-52 * max(a.shape) if rcond is None else rcond if 0 < rcond < 1 else 2.0**-53
    x, squares, rank, values, failed = functions.least_squares(_wide(a), _wide(sides), share)
    _check(failed, "SVD did not converge in Linear Least Squares")
    is_determined = a.shape[0] > a.shape[1] and _tensor.measure(rank, "lstsq") == a.shape[1]
    return (
        _result(x[:, 0] if b.ndim == 1 else x, a, b, rank=b.ndim),
        _result(squares if is_determined else squares[:0], a, b, rank=1),
        result_of(_tensor.cast(rank, "int32")),
        _result(values, a, b, rank=1),
    )


def tensorsolve(a: Array, b: Array, axes: Axes = None) -> Array:
    a, b = asarray(a), asarray(b)
    if axes is not None:
        a = moveaxis(a, axes, range(-len(integers(axes)), 0))
    size = math.prod(a.shape[b.ndim :])
    if a.size != size * size:
        raise LinAlgError(f"tensorsolve: shapes {a.shape} and {b.shape} make no square system")
    return solve(a.reshape(size, size), b.ravel()).reshape(a.shape[b.ndim :])


def tensorinv(a: Array, ind: int = 2) -> Array:
    a = asarray(a)
    if ind <= 0:
        raise ValueError("tensorinv: `ind` must be positive")
    return inv(a.reshape(math.prod(a.shape[ind:]), -1)).reshape(a.shape[ind:] + a.shape[:ind])


# Factorisations.


def cholesky(a: Array, /, *, upper: bool = False) -> Array:
    a = _matrices(a, True)
    factor, failed = factors.cholesky(star(_wide(a)) if upper else _wide(a))
    _check(failed, "Matrix is not positive definite")
    return _result(star(factor) if upper else factor, a)


def qr(a: Array, mode: str = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"Unrecognized mode {mode!r}")
    a = _matrices(a)
    if mode == "raw":
        packed, weights = factors.reflectors(_wide(a))
        return _result(transposed(packed), a), _result(weights, a, rank=1)
    q, r = factors.qr(_wide(a), mode == "complete")
    return _result(r, a) if mode == "r" else QRResult(_result(q, a), _result(r, a))


def svd(
    a: Array, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    a = _matrices(a, hermitian)
    if not compute_uv:
        s, failed = functions.sizes(_wide(a), hermitian)
        s = _tensor.gather(s, -1, _tensor.argsort(-s, -1)) if hermitian else s
    elif hermitian:
        w, v, failed = factors.eigh(_wide(a))
        order = _tensor.argsort(abs(w), -1)[..., ::-1]
        w = _tensor.gather(w, -1, order)[..., None, :]
        u = _tensor.gather(v, -1, _tensor.expand(order[..., None, :], v.shape))
        s, vh = abs(w[..., 0, :]), star(_tensor.where(w < 0, -u, u))
    else:
        u, s, vh, failed = factors.svd(_wide(a), full_matrices)
    _check(failed, "SVD did not converge")
    values = _result(s, a, rank=1)
    return SVDResult(_result(u, a), values, _result(vh, a)) if compute_uv else values


def svdvals(x: Array, /) -> Array:
    return svd(x, compute_uv=False)


def _hermitian(a: Array, triangle: str, has_vectors: bool) -> EighResult:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    a = _matrices(a, True)
    w, v, failed = factors.eigh(_wide(a), UPPER if triangle.upper() == "U" else 0, has_vectors)
    _check(failed, "Eigenvalues did not converge")
    return EighResult(_result(w, a, rank=1), _result(v, a))


def eigh(a: Array, UPLO: str = "L") -> EighResult:
    return _hermitian(a, UPLO, True)


def eigvalsh(a: Array, UPLO: str = "L") -> Array:
    return _hermitian(a, UPLO, False)[0]


def _general(a: Array, has_vectors: bool) -> EigResult:
    """The results for a real array are real if every value is."""
    a = _matrices(a, True)
    w, v, failed = factors.eig(_wide(a), has_vectors)
    _check(failed, "the array holds an infinity or a NaN, or the eigenvalues did not converge")
    is_complex = _tensor.cast(anywhere(w != real(w), None), "int64")
    if a.dtype.kind != "c" and _tensor.measure(is_complex, "eig") == 0:
        w, v = real(w), real(v)
    return EigResult(_result(w, a, rank=1), _result(v, a))


def eig(a: Array) -> EigResult:
    return _general(a, True)


def eigvals(a: Array) -> Array:
    return _general(a, False)[0]


# Numbers that describe a matrix.


def det(a: Array) -> Array:
    a = _matrices(a, True)
    product = functions.det(_wide(a))
    if are_heeded():
        report("invalid", "det", product != product)
        checked("det", product, a._held, lambda counts: _tensor.sum(counts, [-2, -1]))
    return _result(product, a, rank=0)


def slogdet(a: Array) -> SlogdetResult:
    a = _matrices(a, True)
    return SlogdetResult(*[_result(part, a, rank=0) for part in functions.slogdet(_wide(a))])


def matrix_rank(A: Array, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    a = asarray(A)
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank takes only one of `tol` and `rtol`")
    if a.ndim < 2:
        return int(a.any())
    values = tensor_of(svd(a, compute_uv=False, hermitian=hermitian), "float64")
    given = _noise(a) if tol is None and rtol is None else rtol if tol is None else tol
    limit = tensor_of(given, "float64")[..., None]
    limit = limit * functions.largest(values) if tol is None else limit
    return result_of(functions.count_above(values, limit))


def cond(x: Array, p: Any = None) -> Array:
    """It is infinite for a singular matrix."""
    x = _matrices(x, p not in (None, 2, -2))
    if 0 in x.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    with errstate(all="ignore"):
        if p in (None, 2, -2):
            s = svdvals(x)
            ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
        else:
            back = _result(factors.inverse(_wide(x))[0], x)
            ratio = matrix_norm(x, ord=p) * matrix_norm(back, ord=p)
    ratio, has_nan = tensor_of(ratio), anywhere(tensor_of(x != x), [-2, -1])
    return result_of(_tensor.where((ratio != ratio) & ~has_nan, math.inf, ratio))


def _matrix_norm(x: Array, ord: Any, axes: Any) -> Array:
    x = moveaxis(x, axes, (-2, -1))
    if ord in ("nuc", 2, -2):
        sizes = svdvals(x)
    elif ord in (1, -1, math.inf, -math.inf):
        sizes = abs(x).sum(-2 if abs(ord) == 1 else -1)
    else:
        raise ValueError("Invalid norm order for matrices.")
    return sizes.sum(-1) if ord == "nuc" else _extreme(sizes, ord, -1, False)


def _extreme(sizes: Array, ord: float, axis: Axes, keepdims: bool) -> Array:
    if ord < 0:
        return sizes.min(axis, keepdims=keepdims)
    return (sizes.max if sizes.size else sizes.sum)(axis, keepdims=keepdims)


def norm(x: Array, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Array:
    x = asarray(x) * 1.0
    rank = asarray(x).ndim if axis is None else len(integers(axis))
    if rank not in (1, 2) and (ord is not None or axis is not None):
        raise ValueError("Improper number of dimensions to norm.")
    if rank == 2 and ord not in (None, "fro", "f"):
        axes = resolve_axes((0, 1) if axis is None else axis, x.ndim)
        result = _matrix_norm(x, ord, axes)
        return expand_dims(result, tuple(axes)) if keepdims else result
    if rank == 1 and isinstance(ord, str):
        raise ValueError(f"Invalid norm order {ord!r} for vectors")
    return vector_norm(x, axis=axis, keepdims=keepdims, ord=2 if rank == 2 or ord is None else ord)


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: Any = 2) -> Array:
    sizes = abs(asarray(x) * 1.0)
    if ord == 2:
        return UFUNCS["sqrt"]((sizes * sizes).sum(axis, keepdims=keepdims))
    if math.isinf(ord):
        return _extreme(sizes, ord, axis, keepdims)
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    return (sizes**ord).sum(axis, keepdims=keepdims) ** (1 / ord)


def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: Any = "fro") -> Array:
    return norm(x, ord, (-2, -1), keepdims)


# Products. Those that `numpy` has too are stricter here, or take the last axes.


def multi_dot(arrays: Any) -> Array:
    """From left to right."""
    if len(arrays) < 2:
        raise ValueError("Expecting at least two arrays.")
    return dot(arrays[0] if len(arrays) == 2 else multi_dot(arrays[:-1]), arrays[-1])


def matrix_power(a: Array, n: int) -> Array:
    a, n = _matrices(a, True), index(n)
    if n < 0:
        return matrix_power(inv(a), -n)
    if n < 2:
        return a if n else zeros(a.shape, a.dtype) + eye(a.shape[-1], dtype=a.dtype)
    half = matrix_power(a, n // 2)
    return half @ half @ a if n % 2 else half @ half


def matrix_transpose(x: Array, /) -> Array:
    if asarray(x).ndim < 2:
        raise ValueError("matrix_transpose needs at least 2 dimensions")
    return asarray(x).swapaxes(-1, -2)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    rows, columns = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    return (rows.conj()[..., None, :] @ columns[..., None])[..., 0, 0][()]


def outer(x1: Array, x2: Array, /) -> Array:
    if asarray(x1).ndim != 1 or asarray(x2).ndim != 1:
        raise ValueError("linalg.outer needs two vectors")
    return _products.outer(x1, x2)


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    if asarray(x1).shape[axis] != 3 or asarray(x2).shape[axis] != 3:
        raise ValueError("linalg.cross needs vectors of 3 elements")
    return _products.cross(x1, x2, axis=axis)


def tensordot(x1: Array, x2: Array, /, *, axes: Any = 2) -> Array:
    return _products.tensordot(x1, x2, axes)


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    return asarray(x).diagonal(offset, -2, -1)


def trace(x: Array, /, *, offset: int = 0, dtype: DType = None) -> Array:
    return diagonal(asarray(x, order="C"), offset=offset).sum(-1, dtype)

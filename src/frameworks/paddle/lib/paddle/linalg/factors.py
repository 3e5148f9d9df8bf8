"""Factorisations, and the ways to unpack them."""

from __future__ import annotations

import _tensor
from _linalg import factors
from _linalg.drivers import UPPER
from _linalg.functions import permutation, reflected, triangles
from _linalg.matrices import like, offsets, star

import paddle
from paddle._api import Any, Name, Tensor, method, respelled, tensor_method
from paddle.framework import check_alike, dtype_name, flagged_alike, int32, int64, require, widened
from paddle.linalg.checks import check_matrices, check_square
from paddle.tensor.linalg import matmul

NOT_FINITE = "the matrix holds an infinity or a NaN, or the iteration did not converge"


@method
def cholesky(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise AssertionError(f"cholesky: shape {x.shape} is not that of square matrices")
    check_matrices("cholesky", x)
    factor, failed = factors.cholesky(star(x) if upper else x)
    require(~failed, "cholesky: the matrix is not positive definite")
    return like(x, star(factor) if upper else factor)


@tensor_method
def lu(x: Tensor, pivot: bool = True, get_infos: bool = False, name: Name = None) -> Any:
    check_matrices("lu", x)
    if not pivot:
        raise ValueError("lu: the CPU always pivots, so `pivot` must be true")
    packed, pivots, info = factors.lu(x)
    return tuple(flagged_alike([like(x, packed), pivots, info])[: 3 if get_infos else 2])


def checked_order(op: str, pivots: Tensor, rows: int) -> Tensor:
    """Which row of the matrix each row of its factors stands for."""
    if pivots.dtype is not int32 or pivots.ndim < 1 or pivots.shape[-1] > rows:
        given = f"{dtype_name(pivots.dtype)}{list(pivots.shape)}"
        raise ValueError(f"{op}: expected rows of at most {rows} int32 pivots, not {given}")
    require((pivots >= 1) & (pivots <= rows), f"{op}: a pivot is not the number of a row, from 1")
    return factors.row_order(pivots, rows)


@tensor_method
def lu_unpack(
    x: Tensor, y: Tensor, unpack_ludata: bool = True, unpack_pivots: bool = True, name: Name = None
) -> tuple[Tensor, ...]:
    check_matrices("lu_unpack", x)
    parts = [_tensor.fill([0], x.dtype, 0) for _ in "PLU"]
    if unpack_pivots:
        parts[0] = permutation(checked_order("lu_unpack", y, x.shape[-2]), x.dtype)
    if unpack_ludata:
        parts[1:] = triangles(x)
    return tuple(flagged_alike(parts))


@tensor_method
def qr(x: Tensor, mode: str = "reduced", name: Name = None) -> Any:
    check_matrices("qr", x)
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"qr: mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    q, r = factors.qr(x, mode == "complete")
    return like(x, r) if mode == "r" else (like(x, q), like(x, r))


@tensor_method
def householder_product(x: Tensor, tau: Tensor, name: Name = None) -> Tensor:
    """As in Paddle, it writes each vector's leading 1 into `x`."""
    fits = x.ndim > 1 and tau.ndim == x.ndim - 1 and tau.shape[:-1] == x.shape[:-2]
    if not (fits and x.shape[-2] >= x.shape[-1] >= tau.shape[-1] and x.dtype is tau.dtype):
        given = [f"{dtype_name(each.dtype)}{list(each.shape)}" for each in (x, tau)]
        raise AssertionError(f"householder_product: {given[0]} and {given[1]} do not fit")
    check_matrices("householder_product", x)
    is_lead = (offsets(*x.shape[-2:]) == 0) & (_tensor.iota(x.shape[-1], int64) < tau.shape[-1])
    _tensor.write(x.detach(), _tensor.where(is_lead, 1, x.detach()))
    return like(
        x, reflected(*[each if each.dtype.is_complex else widened(each) for each in (x, tau)])
    )


@tensor_method
def ormqr(
    x: Tensor, tau: Tensor, y: Tensor, left: bool = True, transpose: bool = False, name: Name = None
) -> Tensor:
    """As in Paddle, Q has only the columns that `x` has."""
    q = householder_product(x, tau)
    q = q.mT if transpose else q
    fits = y.ndim == x.ndim and y.dtype is x.dtype and tau.shape[-1] == x.shape[-1]
    if not fits or (q.shape[-1] != y.shape[-2] if left else y.shape[-1] != q.shape[-2]):
        raise AssertionError(f"ormqr: shapes {x.shape}, {tau.shape} and {y.shape} do not fit")
    return matmul(q, y) if left else matmul(y, q)


@respelled
def svd(x: Tensor, full_matrices: bool = False, name: Name = None) -> tuple[Tensor, ...]:
    check_matrices("svd", x)
    *parts, failed = factors.svd(x, full_matrices)
    require(~failed, f"svd: {NOT_FINITE}")
    return tuple([like(x, part) for part in parts])


def svdvals(x: Tensor, name: Name = None) -> Tensor:
    check_matrices("svdvals", x)
    values, failed = factors.singular_values(x)
    require(~failed, f"svdvals: {NOT_FINITE}")
    return like(x, values)


def _leading(op: str, x: Tensor, q: int | None, niter: int) -> tuple[Tensor, Tensor, Tensor]:
    """Subspace iteration from a random start (Halko, Martinsson and Tropp, 2011).

    The start is what Paddle would ask of `paddle.randn`, since the signs depend on it."""
    m, n = x.shape[-2:]
    count = _tensor.lesser(_tensor.lesser(m, n), 6) if q is None else q
    if niter < 0 or not 0 <= count <= _tensor.lesser(m, n):
        raise ValueError(f"{op}: q={q} or niter={niter} is out of range for shape {x.shape}")
    is_whole = n == count  # then the basis is of the columns' span, and otherwise of the rows'
    a = x if is_whole else star(x)
    basis = qr(matmul(a, paddle.randn([a.shape[-1], count], x.dtype)))[0]
    for _ in range(niter):
        basis = qr(matmul(a, qr(matmul(star(a), basis))[0]))[0]
    u, s, vh = svd(matmul(star(basis), x) if is_whole else matmul(x, basis))
    return (matmul(basis, u), s, star(vh)) if is_whole else (u, s, matmul(basis, star(vh)))


@tensor_method
def svd_lowrank(
    x: Tensor, q: int | None = None, niter: int = 2, M: Tensor | None = None, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    check_matrices("svd_lowrank", x)
    if M is not None:
        check_alike("svd_lowrank", x, M)
        x = x - _tensor.expand(M, x.shape)
    return _leading("svd_lowrank", x, q, niter)


@tensor_method
def pca_lowrank(
    x: Tensor, q: int | None = None, center: bool = True, niter: int = 2, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    check_matrices("pca_lowrank", x)
    return _leading("pca_lowrank", x - x.mean(-2, True) if center else x, q, niter)


def _hermitian(op: str, x: Tensor, triangle: str, has_vectors: bool) -> tuple[Tensor, Tensor]:
    check_square(op, x)
    if triangle not in ("L", "U"):
        raise ValueError(f"{op}: UPLO must be 'L' or 'U', not {triangle!r}")
    w, v, failed = factors.eigh(x, UPPER if triangle == "U" else 0, has_vectors)
    try:
        require(~failed, f"{op}: {NOT_FINITE}")
    except ValueError as error:
        raise RuntimeError(*error.args) from None
    return like(x, w), like(x, v)


def eigh(x: Tensor, UPLO: str = "L", name: Name = None) -> tuple[Tensor, Tensor]:
    return _hermitian("eigh", x, UPLO, True)


@method
def eigvalsh(x: Tensor, UPLO: str = "L", name: Name = None) -> Tensor:
    return _hermitian("eigvalsh", x, UPLO, False)[0]


@tensor_method
def eig(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    check_square("eig", x)
    w, v, failed = factors.eig(x)
    require(~failed, f"eig: {NOT_FINITE}")
    return like(x, w), like(x, v)


@tensor_method
def eigvals(x: Tensor, name: Name = None) -> Tensor:
    """As in Paddle, it has no gradient, and its order is that for the transpose."""
    check_square("eigvals", x)
    w, _, failed = factors.eig(x.detach().mT, has_vectors=False)
    require(~failed, f"eigvals: {NOT_FINITE}")
    return like(x, w)

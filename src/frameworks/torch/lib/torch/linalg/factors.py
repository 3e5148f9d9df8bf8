"""Factorisations."""

from __future__ import annotations

import _tensor
from _linalg import factors, functions
from _linalg.drivers import UPPER
from _linalg.matrices import diagonal, like, star

from torch._api import Any, Tensor, respelled
from torch._checks import by_columns, check_alike
from torch.linalg.checks import check_done, check_matrices, check_square
from torch.return_types import define

_Cholesky, _Qr = define("linalg_cholesky_ex", "L info"), define("linalg_qr", "Q R")
_Eig, _Eigh = [define(f"linalg_{op}", "eigenvalues eigenvectors") for op in ("eig", "eigh")]
_Lu, _Svd = define("linalg_lu", "P L U"), define("linalg_svd", "U S Vh")
_Packed = define("linalg_lu_factor", "LU pivots")
_PackedEx = define("linalg_lu_factor_ex", "LU pivots info")


@respelled
def cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False) -> Any:
    check_square("cholesky", input)
    factor = factors.cholesky(star(input) if upper else input)[0]
    # The rows are NaN from the first whose minor is not positive.
    spoilt = diagonal(factor.detach()).isnan().sum(-1, dtype=_tensor.dtype("int32"))
    info = _tensor.where(spoilt > 0, input.shape[-1] + 1 - spoilt, 0)
    if check_errors:
        check_done("cholesky", info != 0, "is not positive-definite")
    return _Cholesky((by_columns(like(input, star(factor) if upper else factor)), info))


@respelled
def cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    return cholesky_ex(input, upper=upper, check_errors=True)[0]


@respelled
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> Any:
    check_matrices("lu_factor", A)
    if not pivot:
        raise RuntimeError("lu_factor: the CPU always pivots, so `pivot` must be true")
    packed, pivots, info = factors.lu(A)
    if check_errors:
        check_done("lu_factor", info != 0, "has a pivot of zero")
    return _PackedEx((by_columns(like(A, packed)), pivots, info))


@respelled
def lu_factor(A: Tensor, *, pivot: bool = True) -> Any:
    return _Packed(lu_factor_ex(A, pivot=pivot, check_errors=True)[:2])


@respelled
def lu(A: Tensor, *, pivot: bool = True) -> Any:
    packed, pivots, _ = lu_factor_ex(A, pivot=pivot)
    order = factors.row_order(pivots, A.shape[-2])
    return _Lu((functions.permutation(order, A.dtype), *functions.triangles(packed)))


@respelled
def qr(A: Tensor, mode: str = "reduced") -> Any:
    check_matrices("qr", A)
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(f"qr: mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    q, r = factors.qr(A, mode == "complete")
    q = _tensor.fill(0, A.dtype, 0) if mode == "r" else like(A, q)
    return _Qr((by_columns(q), by_columns(like(A, r))))


@respelled
def householder_product(input: Tensor, tau: Tensor) -> Tensor:
    check_matrices("householder_product", input)
    check_alike("householder_product", input, tau)
    *batch, m, n = input.shape
    if tau.ndim == 0 or list(tau.shape[:-1]) != batch or not m >= n >= tau.shape[-1]:
        raise RuntimeError(f"householder_product: {list(tau.shape)} does not fit {[*batch, m, n]}")
    return like(input, functions.reflected(input, tau))


def _check_driver(op: str, A: Tensor, driver: str | None) -> None:
    check_matrices(op, A)
    if driver is not None:
        raise RuntimeError(f"{op}: only a GPU has drivers to choose from")


@respelled
def svd(A: Tensor, full_matrices: bool = True, *, driver: str | None = None) -> Any:
    _check_driver("svd", A, driver)
    *parts, failed = factors.svd(A, full_matrices)
    check_done("svd", failed)
    left, values, right = [like(A, part) for part in parts]
    return _Svd((by_columns(left), values, by_columns(right)))


@respelled
def svdvals(A: Tensor, *, driver: str | None = None) -> Tensor:
    _check_driver("svdvals", A, driver)
    values, failed = factors.singular_values(A)
    check_done("svdvals", failed)
    return like(A, values)


def _spectrum(op: str, x: Tensor, triangle: str | None, has_vectors: bool) -> list[Tensor]:
    check_square(op, x)
    if triangle is None:
        *parts, failed = factors.eig(x, has_vectors)
    elif triangle in ("L", "U", "l", "u"):
        *parts, failed = factors.eigh(x, UPPER if triangle in "Uu" else 0, has_vectors)
    else:
        raise RuntimeError(f"{op}: UPLO must be 'L' or 'U', not {triangle!r}")
    check_done(op, failed)
    return [like(x, parts[0]), *[by_columns(like(x, vectors)) for vectors in parts[1:]]]


@respelled
def eigh(input: Tensor, UPLO: str = "L") -> Any:
    return _Eigh(_spectrum("eigh", input, UPLO, True))


@respelled
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    return _spectrum("eigvalsh", input, UPLO, False)[0]


@respelled
def eig(input: Tensor) -> Any:
    return _Eig(_spectrum("eig", input, None, True))


@respelled
def eigvals(input: Tensor) -> Tensor:
    return _spectrum("eigvals", input, None, False)[0]

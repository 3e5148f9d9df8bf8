"""Inverses, and solutions of linear systems."""

from __future__ import annotations

import math

import _tensor
from _linalg import factors, functions
from _linalg.drivers import UNIT, UPPER
from _linalg.matrices import anywhere, like, star

from paddle._api import Any, Name, Tensor, method, respelled, tensor_method
from paddle.framework import float64, int32, plain, require, widened
from paddle.linalg.checks import check_matrices, check_square
from paddle.linalg.factors import NOT_FINITE, checked_order
from paddle.tensor.linalg import matmul


@tensor_method
@respelled
def solve(x: Tensor, y: Tensor, left: bool = True, name: Name = None) -> Tensor:
    if not left:
        check_matrices("solve", x, y)
        return solve(x.mT, y.mT).mT
    are_vectors = y.ndim == 1 or y.shape == x.shape[:-1]
    sides = y[..., None] if are_vectors else y
    check_square("solve", x, sides)
    result, failed = factors.solve(x, sides)
    require(~failed, "solve: the matrix is singular")
    return like(x, result[..., 0] if are_vectors else result)


@method
def inverse(x: Tensor, name: Name = None) -> Tensor:
    check_square("inverse", x)
    result, failed = factors.inverse(x)
    require(~failed, "inverse: the matrix is singular")
    return like(x, result)


inv = inverse


def triangular_solve(
    x: Tensor,
    y: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    name: Name = None,
) -> Tensor:
    check_square("triangular_solve", x, y)
    flags = (UPPER if bool(upper) != bool(transpose) else 0) | (UNIT if unitriangular else 0)
    return like(x, factors.substitute(x.mT if transpose else x, y, flags))


@tensor_method
def cholesky_solve(x: Tensor, y: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """`y` is the factor."""
    check_square("cholesky_solve", y, x)
    return like(x, functions.solve_by_cholesky(star(y) if upper else y, x))


@tensor_method
def cholesky_inverse(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """As in Paddle, both triangles of `x` count."""
    if x.ndim != 2 or x.shape[0] != x.shape[1]:
        raise ValueError(f"cholesky_inverse: shape {x.shape} is not that of a square matrix")
    return inverse(matmul(star(x), x) if upper else matmul(x, star(x)))


def lu_solve(b: Tensor, lu: Tensor, pivots: Tensor, trans: str = "N", name: Name = None) -> Tensor:
    """As in Paddle, any `trans` but "N" transposes without conjugating."""
    check_square("lu_solve", lu, b)
    if pivots.shape[-1:] != lu.shape[-1:]:
        raise ValueError(f"lu_solve: pivots of shape {pivots.shape} do not fit {lu.shape}")
    order = checked_order("lu_solve", pivots, lu.shape[-1])
    return like(b, functions.solve_by_lu(lu, order, b, trans != "N"))


@tensor_method
def pinv(x: Tensor, rcond: Any = 1e-15, hermitian: bool = False, name: Name = None) -> Tensor:
    (check_square if hermitian else check_matrices)("pinv", x)
    result, *_, failed = functions.pseudoinverse(x, rcond, hermitian)
    require(~failed, f"pinv: {NOT_FINITE}")
    return like(x, result)


@tensor_method
def lstsq(
    x: Tensor, y: Tensor, rcond: float | None = None, driver: str | None = None, name: Name = None
) -> tuple[Tensor, ...]:
    """Singular values serve for each driver, which decides only what is returned. As in Paddle,
    there is no gradient, and the solution for a batch of one has no batch axes."""
    if driver not in (None, "gels", "gelsd", "gelss", "gelsy"):
        raise ValueError(f"lstsq: there is no driver {driver!r}")
    if not x.dtype.is_floating_point:
        raise ValueError(f"lstsq: {x.dtype} is not a real float")
    check_matrices("lstsq", x, y)
    if x.shape[:-1] != y.shape[:-1]:
        raise ValueError(f"lstsq: shapes {x.shape} and {y.shape} do not fit")
    *batch, m, n = x.shape
    default = (1e-15 if x.dtype is float64 else 1e-7) * _tensor.greater(m, n)
    share = 0 if driver == "gels" else default if rcond is None else plain(rcond)
    solution, residuals, rank, values, failed = functions.least_squares(
        widened(x.detach()), widened(y.detach()), share
    )
    require(~failed, f"lstsq: {NOT_FINITE}")
    has_values, nothing = driver in ("gelsd", "gelss"), _tensor.fill([0], x.dtype, 0)
    has_residuals = (has_values or driver == "gels") and m > n
    if has_residuals and has_values:
        is_deficient = _tensor.cast(anywhere(rank < n, None), int32)
        has_residuals = _tensor.measure(is_deficient, "lstsq") == 0
    return (
        like(x, solution[(0,) * len(batch)] if math.prod(batch) == 1 else solution),
        like(x, residuals if has_residuals else nothing),
        _tensor.fill([0], "int64", 0) if driver == "gels" else _tensor.cast(rank, int32),
        like(x, values if has_values else nothing),
    )

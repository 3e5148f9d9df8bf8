"""Inverses, solutions of linear systems, and the numbers that describe a matrix."""

from __future__ import annotations

import _tensor
from _composites import converted, int64
from _linalg import factors, functions
from _linalg.drivers import UNIT, UPPER
from _linalg.matrices import anywhere, conjugate, identity, like, real, star

from torch._api import Any, Tensor, refuse, respelled
from torch._checks import by_columns, check_floats, require
from torch._settings import finfo
from torch.linalg.checks import check_done, check_matrices, check_square
from torch.linalg.factors import svdvals
from torch.linalg.products import matrix_norm
from torch.return_types import define

_Inverse, _Solution = (
    define("linalg_inv_ex", "inverse info"),
    define("linalg_solve_ex", "result info"),
)
_Slogdet = define("linalg_slogdet", "sign logabsdet")
_LeastSquares = define("linalg_lstsq", "solution residuals rank singular_values")


def _are_vectors(A: Tensor, B: Tensor) -> bool:
    return B.ndim == 1 or B.shape == A.shape[:-1]


def _solved(op: str, A: Tensor, B: Tensor, left: bool, is_checked: bool) -> Tensor:
    if not left:
        check_matrices(op, A, B)
        return _solved(op, A.mT, B.mT, True, is_checked).mT
    sides = B[..., None] if _are_vectors(A, B) else B
    check_square(op, A, sides)
    result, failed = factors.solve(A, sides)
    if is_checked:
        check_done(op, failed, "is singular")
    return by_columns(like(A, result)) if sides is B else like(A, result[..., 0])


@respelled
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    return _solved("solve", A, B, left, True)


@respelled
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> Any:
    return _Solution((_solved("solve", A, B, left, check_errors), factors.lu(A.detach())[2]))


def _inverted(A: Tensor, is_checked: bool) -> Tensor:
    check_square("inv", A)
    unit = _tensor.expand(identity(A.shape[-1], A.shape[-1], A.dtype), A.shape)
    return _solved("inv", A, unit, True, is_checked)


@respelled
def inv(A: Tensor) -> Tensor:
    return _inverted(A, True)


@respelled
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Any:
    return _Inverse((_inverted(A, check_errors), factors.lu(A.detach())[2]))


@respelled
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    check_matrices("solve_triangular", input, B)
    a, b = (input, B) if left else (input.mT, B.mT)
    check_square("solve_triangular", a, b)
    flags = (UPPER if bool(upper) == bool(left) else 0) | (UNIT if unitriangular else 0)
    result = by_columns(like(a, factors.substitute(a, b, flags)))
    return result if left else result.mT


def checked_order(op: str, pivots: Tensor, rows: int) -> Tensor:
    """Which row of the matrix each row of its factors stands for."""
    if pivots.dtype is not _tensor.dtype("int32") or pivots.ndim < 1 or pivots.shape[-1] > rows:
        raise RuntimeError(f"{op}: expected rows of at most {rows} pivots of int32")
    require((pivots >= 1) & (pivots <= rows), f"{op}: a pivot is not the number of a row, from 1")
    return factors.row_order(pivots, rows)


@respelled
def lu_solve(
    LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False
) -> Tensor:
    if not left:
        return star(lu_solve(LU, pivots, star(B), adjoint=not adjoint))
    check_square("lu_solve", LU, B)
    order = checked_order("lu_solve", pivots, LU.shape[-1])
    return like(B, functions.solve_by_lu(conjugate(LU) if adjoint else LU, order, B, adjoint))


def _cutoff(A: Tensor, rcond: Any, atol: Any, rtol: Any) -> list[Any]:
    """The share of the largest singular value, and the size, up to which one counts as zero."""
    rtol = rtol if rcond is None else rcond
    if rtol is None:
        rtol = finfo(A.dtype).eps * _tensor.greater(*A.shape[-2:])
        rtol = rtol if atol is None else rtol * (atol <= 0)
    return [
        it[..., None] if isinstance(it, Tensor) else it
        for it in (rtol, 0 if atol is None else atol)
    ]


@respelled
def pinv(
    input: Tensor, rcond: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None
) -> Tensor:
    (check_square if hermitian else check_matrices)("pinv", input)
    share, least = _cutoff(input, rcond, atol, rtol)
    result, *_, failed = functions.pseudoinverse(input, share, hermitian, least)
    check_done("pinv", failed)
    return like(input, result)


@respelled
def matrix_rank(
    input: Tensor, tol: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None
) -> Tensor:
    (check_square if hermitian else check_matrices)("matrix_rank", input)
    share, least = _cutoff(input, None, atol, rtol) if tol is None else _cutoff(input, 0, tol, None)
    values, failed = functions.sizes(input.detach(), hermitian)
    check_done("matrix_rank", failed)
    return functions.count_above(values, _tensor.maximum(functions.largest(values) * share, least))


@respelled
def lstsq(input: Tensor, b: Tensor, rcond: Any = None, *, driver: str | None = None) -> Any:
    """Singular values serve for each driver, which decides only what is returned."""
    sides = b[..., None] if _are_vectors(input, b) else b
    check_matrices("lstsq", input, sides)
    m, n = input.shape[-2:]
    if driver not in (None, "gels", "gelsd", "gelss", "gelsy") or sides.shape[-2] != m:
        raise RuntimeError(f"lstsq: the driver {driver!r} or shape {list(b.shape)} does not fit")
    share = 0 if driver == "gels" else _cutoff(input, rcond, None, None)[0]
    solution, residuals, rank, values, failed = functions.least_squares(input, sides, share)
    check_done("lstsq", failed)
    has_values, nothing = driver in ("gelsd", "gelss"), _tensor.fill(0, real(input).dtype, 0)
    has_residuals = (has_values or driver == "gels") and m > n
    if has_residuals and has_values:
        has_residuals = _tensor.measure(converted(anywhere(rank < n, None), int64), "lstsq") == 0
    solution = like(input, solution if sides is b else solution[..., 0])
    rank = _tensor.fill(0, int64, 0) if driver == "gels" else rank
    values = like(input, values.detach()) if has_values else nothing
    return _LeastSquares((solution, residuals if has_residuals else nothing, rank, values))


@respelled
def det(A: Tensor) -> Tensor:
    check_square("det", A)
    return like(A, functions.det(A))


@respelled
def slogdet(A: Tensor) -> Any:
    check_square("slogdet", A)
    return _Slogdet([like(A, part) for part in functions.slogdet(A)])


@respelled
def cond(input: Tensor, p: Any = None) -> Tensor:
    if p in (None, 2, -2):
        values = svdvals(input)
        return values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    inverse, info = inv_ex(input)
    return _tensor.where(info == 0, matrix_norm(input, p) * matrix_norm(inverse, p), float("inf"))


@respelled
def matrix_power(input: Tensor, n: int) -> Tensor:
    check_square("matrix_power", input.detach().double())
    return functions.power(inv(input) if n < 0 else input, abs(n))


@respelled
def matrix_exp(input: Tensor) -> Tensor:
    check_floats("matrix_exp", input)
    refuse("matrix_exp", complex=input.dtype.is_complex)
    check_square("matrix_exp", input.detach().double())
    return like(input, functions.exponential(input))

"""Factorisations and solutions, each a node with its derivative.

Operands are stacks of the right shapes, and results have their precision. A failure is a mask over
the stack, for the framework to raise its own error. Each derivative factorises again, with these
very functions, and so has derivatives of its own. In them, `gx` is the gradient of `x`.
"""

from __future__ import annotations

import _tensor
from _composites import Any, float64, int64
from _tensor import Tensor

from _linalg import drivers
from _linalg.drivers import UNIT, UPPER
from _linalg.matrices import (
    conjugate,
    diagonal,
    identity,
    lower,
    offsets,
    product,
    real,
    rows_at,
    stacked_alike,
    star,
    upper,
    with_diagonal,
)
from _linalg.nodes import Node


def _quotient(top: Tensor, bottom: Tensor) -> Tensor:
    """0 / 0 is 0, so that a result which the loss does not use may be ill defined."""
    return top / _tensor.where((top == 0) & (bottom == 0), 1, bottom)


def _gaps(values: Tensor) -> Tensor:
    """Each column's value less each row's, with ones on the diagonal."""
    size = values.shape[-1]
    return _tensor.where(offsets(size, size) == 0, 1, values[..., None, :] - values[..., None])


def _thinned(q: Tensor, gq: Tensor, r: int) -> tuple[Tensor, Tensor]:
    """The first r columns of a unitary matrix. The others turn just enough to stay orthogonal."""
    return q[..., :r], gq[..., :r] - product(q[..., r:], star(gq[..., r:]), q[..., :r])


# Linear systems.


def solve(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """X with A X = B, and whether A is singular."""
    x, info = _solve.apply(*stacked_alike(a, b), k=b.shape[-1])
    return x, info.detach() != 0


def inverse(a: Tensor) -> tuple[Tensor, Tensor]:
    return solve(a, identity(a.shape[-1], a.shape[-1], a.dtype))


@Node("nn nk -> nk .").of
def _solve(a: Tensor, b: Tensor, *_: int) -> Any:
    return drivers.gesv(a, b)


@_solve.derivative
def _solve_adjoint(a: Tensor, b: Tensor, gx: Tensor, *_: Any) -> Any:
    gb = solve(star(a), gx)[0]
    return -product(gb, star(solve(a, b)[0])), gb


def substitute(a: Tensor, b: Tensor, flags: int = 0) -> Tensor:
    """X with A X = B, where A is the triangle of `a` that UPPER and UNIT describe."""
    return _substitute.apply(*stacked_alike(a, b), k=b.shape[-1], j=flags)[0]


def _over(b: Tensor, a: Tensor, flags: int = 0) -> Tensor:
    """X with X A* = B."""
    return star(substitute(a, star(b), flags))


@Node("nn nk -> nk").of
def _substitute(a: Tensor, b: Tensor, _: int, flags: int) -> Any:
    return [drivers.trsm(a, b, flags)]


@_substitute.derivative
def _substitute_adjoint(a: Tensor, b: Tensor, gx: Tensor, _: int, flags: int) -> Any:
    gb = substitute(star(a), gx, flags ^ UPPER)
    ga = -product(gb, star(substitute(a, b, flags)))
    return (upper if flags & UPPER else lower)(ga, bool(flags & UNIT)), gb


# Triangular factors.


def cholesky(a: Tensor) -> tuple[Tensor, Tensor]:
    """L with L L* = A, from A's lower triangle, and whether A is not positive definite."""
    factor, info = _cholesky.apply(a)
    return factor, info.detach() != 0


@Node("nn -> nn .").of
def _cholesky(a: Tensor, *_: int) -> Any:
    return drivers.potrf(a)


@_cholesky.derivative
def _cholesky_adjoint(a: Tensor, gl: Tensor, *_: Any) -> Any:
    back = star(cholesky(a)[0])
    half = lower(product(back, gl)) / 2
    return [_over(substitute(back, half + star(lower(half, True)), UPPER), back, UPPER)]


def lu(a: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """L and U in one matrix, the row swapped with each row, and the first zero pivot or 0.

    Both of those count from 1."""
    packed, *counts = _lu.apply(a)
    pivots, info = [_tensor.cast(real(each.detach()), "int32") for each in counts]
    return packed, pivots, info


@Node("mn -> mn r .").of
def _lu(a: Tensor, *_: int) -> Any:
    return drivers.getrf(a)


@_lu.derivative
def _lu_adjoint(a: Tensor, g: Tensor, *_: Any) -> Any:
    (packed, pivots, _info), (m, n), r = lu(a), a.shape[1:], min(a.shape[1:])
    square, corner = packed[:, :r, :r], g[:, :r, :r]
    beside = substitute(star(square), g[:, :r, r:], UPPER | UNIT)
    below = _over(g[:, r:, :r], square, UPPER)
    gl = lower(corner - product(beside, star(packed[:, :r, r:])), True)
    gu = upper(corner - product(star(packed[:, r:, :r]), below))
    inner = lower(gl + product(star(lower(square, True)), gl), True)
    inner = inner + upper(product(gu, star(upper(square))))
    corner = _over(substitute(star(square), inner, UPPER | UNIT), square, UPPER)
    swapped = _tensor.concat([corner, beside], 2) if n > m else _tensor.concat([corner, below], 1)
    return [rows_at(swapped, _tensor.argsort(row_order(pivots, m), -1))]


def row_order(pivots: Tensor, m: int) -> Tensor:
    """Which of A's m rows each row of L U is."""
    rows = _tensor.expand(_tensor.iota((m, 1), float64), [*pivots.shape[:-1], -1, -1])
    return _tensor.cast(_swap.apply(rows, pivots.detach(), k=pivots.shape[-1])[0][..., 0], int64)


@Node("mn k -> mn").of
def _swap(a: Tensor, pivots: Tensor, *_: int) -> Any:
    return [drivers.laswp(a, pivots)]


# Orthogonal factors.


def qr(a: Tensor, is_full: bool = False) -> list[Tensor]:
    m, n = a.shape[-2:]
    return _qr.apply(a, k=m if is_full else _tensor.lesser(m, n))


@Node("mn -> mk kn").of
def _qr(a: Tensor, columns: int, _: int) -> Any:
    packed, weights = drivers.geqrf(a)
    return drivers.orgqr(packed, weights, columns), upper(packed[:, :columns])


@_qr.derivative
def _qr_adjoint(a: Tensor, gq: Tensor, gr: Tensor, columns: int, _: int) -> Any:
    (q, triangle), r = _qr.apply(a, k=columns), min(a.shape[1:])
    (q, gq), square, gr = _thinned(q, gq, r), triangle[:, :r, :r], gr[:, :r]
    gq = gq + product(a[..., r:], star(gr[..., r:]))
    half = product(gr[..., :r], star(square)) - product(star(q), gq)
    whole = with_diagonal(upper(half) + star(upper(half)), real(diagonal(half)))
    first = _over(gq + product(q, whole), square, UPPER)
    return [_tensor.concat([first, product(q, gr[..., r:])], -1)]


def reflectors(a: Tensor) -> list[Tensor]:
    """R with Householder's vectors under it, and their weights. It has no gradient."""
    return _reflectors.apply(a.detach())


@Node("mn -> mn r").of
def _reflectors(a: Tensor, *_: int) -> Any:
    return drivers.geqrf(a)


def svd(a: Tensor, is_full: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """U, the values, V*, and whether it failed, as it does if A is not finite."""
    m, n = a.shape[-2:]
    k, j = (m, n) if is_full else [_tensor.lesser(m, n)] * 2
    u, s, vh, info = _svd.apply(a, k=k, j=j)
    return u, real(s), vh, info.detach() != 0


def singular_values(a: Tensor) -> tuple[Tensor, Tensor]:
    _, s, _, info = _svd.apply(a)
    return real(s), info.detach() != 0


@Node("mn -> mk r jn .").of
def _svd(a: Tensor, columns: int, rows: int) -> Any:
    return drivers.gesdd(a, columns, rows)


@_svd.derivative
def _svd_adjoint(a: Tensor, gu: Tensor, gs: Tensor, gvh: Tensor, _: Tensor, k: int, j: int) -> Any:
    (m, n), r = a.shape[1:], min(a.shape[1:])
    u, s, vh, _ = svd(a, max(k, j) > r)
    if not k or not j:
        return [product(u[..., :r] * real(gs)[:, None], vh[:, :r])]
    (u, gu), (v, gv) = _thinned(u, gu, r), _thinned(star(vh), star(gvh), r)
    left, right = product(star(u), gu), product(star(v), gv)
    turns = (left - star(left)) * s[:, None] + s[..., None] * (right - star(right))
    phases = _quotient(diagonal(left - star(left)), 2 * s)
    inner = with_diagonal(_quotient(turns, _gaps(s * s)), real(gs) + phases)
    ga = product(u, inner, star(v))
    if m > r:
        ga = ga + product(_quotient(gu - product(u, left), s[:, None]), star(v))
    if n > r:
        ga = ga + product(u, star(_quotient(gv - product(v, right), s[:, None])))
    return [ga]


# Eigenvalues.


def eigh(a: Tensor, flags: int = 0, has_vectors: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Rising values and their vectors, from one triangle of A, and whether it failed."""
    w, v, info = _eigh.apply(a, k=a.shape[-1] if has_vectors else 0, j=flags)
    return real(w), v, info.detach() != 0


@Node("nn -> n nk .").of
def _eigh(a: Tensor, columns: int, flags: int) -> Any:
    return drivers.syevd(a, columns, flags)


@_eigh.derivative
def _eigh_adjoint(a: Tensor, gw: Tensor, gv: Tensor, _: Tensor, columns: int, flags: int) -> Any:
    w, v, _ = eigh(a, flags)
    turns = product(star(v), gv if columns else v * 0)
    turns = _quotient((turns - star(turns)) / 2, _gaps(w))
    return [product(v, with_diagonal(turns, real(gw)), star(v))]


def eig(a: Tensor, has_vectors: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Complex values and vectors, and whether it failed, as it does if A is not finite."""
    w, v, info = _eig.apply(a, k=a.shape[-1] if has_vectors else 0)
    return w, v, info.detach() != 0


@Node("nn -> n nk .", gives_complex=True).of
def _eig(a: Tensor, columns: int, _: int) -> Any:
    return drivers.geev(a, columns)


@_eig.derivative
def _eig_adjoint(a: Tensor, gw: Tensor, gv: Tensor, _: Tensor, columns: int, _j: int) -> Any:
    w, v, _ = eig(a)
    turns = product(star(v), gv if columns else v * 0)
    turns = turns - product(star(v), v * real(diagonal(turns))[:, None])  # each has length 1
    inner = with_diagonal(_quotient(turns, conjugate(_gaps(w))), gw)
    ga = solve(star(v), product(inner, star(v)))[0]
    return [ga if a.dtype.is_complex else real(ga)]

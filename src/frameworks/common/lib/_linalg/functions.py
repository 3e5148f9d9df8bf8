"""Functions of matrices that follow from their factors. The conventions are those of `factors`."""

from __future__ import annotations

import math

import _complex
import _tensor
from _composites import Any, converted, float64, int64, transposed
from _tensor import Tensor

from _linalg import drivers
from _linalg.drivers import UNIT, UPPER
from _linalg.factors import eigh, inverse, singular_values, solve, substitute, svd
from _linalg.matrices import (
    anywhere,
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
)
from _linalg.nodes import Node

_PADE_DEGREE = 8  # exact in float64 for a norm up to 1


def _signed_pivots(a: Tensor) -> Tensor:
    """Their product is the determinant."""
    packed, pivots, _ = drivers.getrf(a)
    is_swapped = pivots != _tensor.iota(a.shape[-1], "int32") + 1
    return _tensor.where(is_swapped, -diagonal(packed), diagonal(packed))


def _product_of_row(rows: Tensor) -> Tensor:
    if not rows.dtype.is_complex:
        return _tensor.prod(rows, -1)
    ones = _tensor.fill(rows.shape[:1], rows.dtype, 1)
    return math.prod([rows[:, place] for place in range(rows.shape[1])], start=ones)


def det(a: Tensor) -> Tensor:
    return _det.apply(a)[0]


@Node("nn -> .").of
def _det(a: Tensor, *_: int) -> Any:
    return [_product_of_row(_signed_pivots(a))]


@_det.derivative
def _det_adjoint(a: Tensor, g: Tensor, *_: int) -> Any:
    """The cofactors. Those of a singular matrix come from its singular values."""
    n, (back, failed) = a.shape[-1], inverse(star(a))
    if not anywhere(failed, 0):
        return [(g * conjugate(det(a)))[:, None, None] * back]
    is_singular, unit = failed[:, None, None], identity(n, n, a.dtype)
    u, s, vh, _failed = svd(_tensor.where(is_singular, a, unit))
    others = _tensor.prod(_tensor.where(offsets(n, n) == 0, 1, s[:, None]), -1)
    cofactors = conjugate(det(u) * det(vh))[:, None, None] * product(u * others[:, None], vh)
    regular = _tensor.where(is_singular, unit, a)
    scaled = conjugate(det(regular))[:, None, None] * inverse(star(regular))[0]
    return [g[:, None, None] * _tensor.where(is_singular, cofactors, scaled)]


def slogdet(a: Tensor) -> tuple[Tensor, Tensor]:
    """The determinant's sign, and the logarithm of its size."""
    sign, logarithm = _slogdet.apply(a)
    return sign, real(logarithm)


@Node("nn -> . .").of
def _slogdet(a: Tensor, *_: int) -> Any:
    pivots = _signed_pivots(a)
    sizes = abs(pivots)
    if a.dtype.is_complex:
        signs = pivots / _tensor.where(sizes == 0, 1, sizes)
    else:
        signs = _tensor.cast(pivots > 0, a.dtype) - _tensor.cast(pivots < 0, a.dtype)
    return _product_of_row(signs) + 0, _tensor.sum(_tensor.log(sizes), -1)


@_slogdet.derivative
def _slogdet_adjoint(a: Tensor, gsign: Tensor, glog: Tensor, *_: int) -> Any:
    if a.dtype.is_complex:
        turn = conjugate(slogdet(a)[0]) * gsign
        glog = real(glog) + (turn - real(turn))
    return [glog[:, None, None] * inverse(star(a))[0]]


def exponential(a: Tensor) -> Tensor:
    """Of real matrices, in float64."""
    return _exponential.apply(converted(a, float64))[0]


@Node("nn -> nn").of
def _exponential(a: Tensor, *_: int) -> Any:
    """Padé's approximation at A / 2**h, squared h times. Autograd follows it."""
    if 0 in a.shape:
        return [a]
    norm = _tensor.max(_tensor.sum(abs(a.detach()), 1, True), 2, True)
    is_finite = norm < math.inf
    halvings = _tensor.ceil(
        _tensor.log(_tensor.where(is_finite & (norm > 1), norm, 1)) / math.log(2)
    )
    a = _tensor.where(is_finite, a, math.nan) * 0.5**halvings
    term = top = bottom = identity(a.shape[-1], a.shape[-1], a.dtype)
    for k in range(1, _PADE_DEGREE + 1):
        term = product(term, a) * ((_PADE_DEGREE - k + 1) / (k * (2 * _PADE_DEGREE - k + 1)))
        top, bottom = top + term, bottom + (-1) ** k * term
    result = solve(bottom, top)[0]
    for done in range(int(_tensor.max(halvings))):
        base = _tensor.where(done < halvings, result, 0)
        result = _tensor.where(done < halvings, product(base, base), result)
    return [result]


def power(a: Tensor, n: int) -> Tensor:
    """By squaring. `n` is not negative."""
    result = _tensor.expand(identity(a.shape[-1], a.shape[-1], a.dtype), a.shape)
    while n:
        result = product(result, a) if n % 2 else result
        n //= 2
        a = product(a, a) if n else a
    return _tensor.cast(result)


def permutation(order: Tensor, dtype: Any) -> Tensor:
    """P, for the order of the rows of L U."""
    return _tensor.cast(order[..., None, :] == _tensor.iota((order.shape[-1], 1), int64), dtype)


def triangles(packed: Tensor) -> tuple[Tensor, Tensor]:
    """L and U."""
    m, r = packed.shape[-2], _tensor.lesser(*packed.shape[-2:])
    return lower(packed[..., :r], True) + identity(m, r, packed.dtype), upper(packed[..., :r, :])


def solve_by_lu(packed: Tensor, order: Tensor, b: Tensor, is_transposed: bool) -> Tensor:
    b, packed, order = stacked_alike(b, packed, order[..., None])
    if not is_transposed:
        return substitute(packed, substitute(packed, rows_at(b, order[..., 0]), UNIT), UPPER)
    x = substitute(transposed(packed), substitute(transposed(packed), b), UPPER | UNIT)
    return rows_at(x, _tensor.argsort(order[..., 0], -1))


def solve_by_cholesky(factor: Tensor, b: Tensor) -> Tensor:
    return substitute(star(factor), substitute(factor, b), UPPER)


def covariances(x: Tensor, weights: Tensor, trust: Tensor, correction: int) -> Tensor:
    """Of rows. The weight of a column is how often it was seen, times the `trust` in it."""
    total = _tensor.sum(weights)
    left = total - _tensor.sum(weights * trust) / total * correction
    centred = x - _tensor.sum(x * weights, 1, True) / total
    return product(centred * weights, star(centred)) / _tensor.where(left < 0, 0, left)


def correlations(c: Tensor) -> Tensor:
    """From covariances. Rounding takes none beyond 1."""

    def clipped(x: Tensor) -> Tensor:
        return _tensor.where(x < -1, -1, _tensor.where(x > 1, 1, x))

    spreads = _tensor.sqrt(real(diagonal(c)))
    c = c / spreads[:, None] / spreads
    return _complex.joined(*map(clipped, _complex.parts(c))) if c.dtype.is_complex else clipped(c)


def reflected(packed: Tensor, weights: Tensor) -> Tensor:
    """The first columns of the product of the reflections I - w v v*, all applied at once."""
    (m, n), k = packed.shape[-2:], weights.shape[-1]
    v = lower(packed[..., :k], True) + identity(m, k, packed.dtype)
    overlaps = weights[..., None] * upper(product(star(v), v), True)
    mixed = substitute(overlaps, weights[..., None] * star(v[..., :n, :]), UPPER | UNIT)
    return identity(m, n, packed.dtype) - product(v, mixed)


def sizes(a: Tensor, is_hermitian: bool) -> tuple[Tensor, Tensor]:
    """The singular values in any order, and whether that failed."""
    if not is_hermitian:
        return singular_values(a)
    values, _, failed = eigh(a, has_vectors=False)
    return abs(values), failed


def largest(values: Tensor) -> Tensor:
    """Of each row of sizes, which may be empty. It keeps that axis."""
    zero = _tensor.fill([*values.shape[:-1], 1], values.dtype, 0)
    return _tensor.max(_tensor.concat([values, zero], -1), -1, True)


def count_above(values: Tensor, limit: Tensor) -> Tensor:
    return _tensor.sum(_tensor.cast(values > limit, int64), -1)


def pseudoinverse(
    a: Tensor, share: Any, is_hermitian: bool = False, least: Any = 0
) -> tuple[Tensor, ...]:
    """It drops the singular values up to a share of the largest, or up to `least`. Gives also the
    rank, those values, and whether it failed."""
    if is_hermitian:
        s, u, failed = eigh(a)
        vh = star(u)
    else:
        u, s, vh, failed = svd(a)
    limit = _tensor.maximum(largest(abs(s.detach())) * share, least)
    is_dropped = abs(s) <= limit
    reciprocals = _tensor.where(is_dropped, 0, 1 / _tensor.where(is_dropped, 1, s))
    result = product(star(vh) * reciprocals[..., None, :], star(u))
    return result, count_above(abs(s.detach()), limit), s, failed


def least_squares(a: Tensor, b: Tensor, share: float) -> tuple[Tensor, ...]:
    """The least solution and each column's squared residual, and then as for `pseudoinverse`."""
    back, *others = pseudoinverse(a, share)
    x = product(back, b)
    return x, _tensor.sum(abs(product(a, x) - b) ** 2, -2), *others

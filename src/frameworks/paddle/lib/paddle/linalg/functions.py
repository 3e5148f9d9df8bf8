"""Numbers that describe a matrix, products and powers, and covariances."""

from __future__ import annotations

import math

import _tensor
from _linalg import functions
from _linalg.matrices import like, real

from paddle._api import Any, Name, Sequence, Tensor, method, tensor_method
from paddle.framework import converted, float64, require
from paddle.linalg.checks import check_matrices, check_square
from paddle.linalg.factors import NOT_FINITE, svdvals
from paddle.linalg.norms import matrix_norm
from paddle.linalg.systems import inverse
from paddle.tensor.creation import to_tensor
from paddle.tensor.linalg import matmul
from paddle.tensor.manipulation import stack


def det(x: Tensor, name: Name = None) -> Tensor:
    check_square("det", x)
    return like(x, functions.det(x))


@tensor_method
def slogdet(x: Tensor, name: Name = None) -> Tensor:
    check_square("slogdet", x)
    return stack([_tensor.cast(part, x.dtype) for part in functions.slogdet(x)])


def _tolerance(given: Any) -> Tensor:
    """For each row of singular values."""
    if isinstance(given, Tensor):
        return converted(given.detach(), float64)[..., None]
    return _tensor.fill([1], float64, given)


def matrix_rank(
    x: Tensor,
    tol: Any = None,
    hermitian: bool = False,
    atol: Any = None,
    rtol: Any = None,
    name: Name = None,
) -> Tensor:
    (check_square if hermitian else check_matrices)("matrix_rank", x)
    if tol is not None and (atol is not None or rtol is not None):
        raise ValueError("matrix_rank: `tol` cannot be given with `atol` or `rtol`")
    values, failed = functions.sizes(x.detach(), hermitian)
    require(~failed, f"matrix_rank: {NOT_FINITE}")
    values = converted(values, float64)
    if tol is not None:
        return functions.count_above(values, _tolerance(tol))
    least, top = _tolerance(0 if atol is None else atol), functions.largest(values)
    if rtol is not None:
        return functions.count_above(values, _tensor.maximum(least, top * _tolerance(rtol)))
    epsilon = 2.0 ** (-52 if real(x).dtype is float64 else -23)
    noise = top * _tensor.greater(*x.shape[-2:]) * epsilon
    return functions.count_above(values, _tensor.where(least > 0, least, noise))


@tensor_method
def cond(x: Tensor, p: Any = None, name: Name = None) -> Tensor:
    if p not in (None, "fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf):
        raise ValueError(f"cond: there is no matrix norm {p!r}")
    (check_matrices if p in (None, 2, -2) else check_square)("cond", x)
    if _tensor.count(x) == 0:
        return _tensor.sum(real(x), [-2, -1])
    if p not in (None, 2, -2):
        return matrix_norm(x, p) * matrix_norm(inverse(x), p)
    values = svdvals(x)
    most, least = _tensor.max(values, -1), _tensor.min(values, -1)
    return least / most if p == -2 else most / least


@tensor_method
def multi_dot(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """From left to right, so that no size decides the steps."""
    ranks = [each.ndim for each in x]
    if len(ranks) < 2 or not {ranks[0], ranks[-1]} <= {1, 2} or not {*ranks[1:-1]} <= {2}:
        raise ValueError(f"multi_dot: ranks {ranks} are not those of a chain of matrices")
    product, *rest = x
    for factor in rest:
        product = matmul(product, factor)
    return product


@method
def matrix_power(x: Tensor, n: int, name: Name = None) -> Tensor:
    check_square("matrix_power", x)
    return functions.power(inverse(x) if n < 0 else x, abs(n))


def matrix_exp(x: Any, name: Name = None) -> Tensor:
    x = x if isinstance(x, Tensor) else to_tensor(x)
    if not x.dtype.is_floating_point:
        raise ValueError(f"matrix_exp: {x.dtype} is not a real float")
    if x.ndim == 0:
        return _tensor.exp(x)
    check_square("matrix_exp", x)
    return like(x, functions.exponential(x))


def _weights(x: Tensor, given: Tensor | None, name: str) -> Tensor:
    if given is None:
        return _tensor.fill(x.shape[1:], real(x).dtype, 1)
    if given.shape != x.shape[1:]:
        raise ValueError(f"cov: {name} of shape {given.shape} do not fit {x.shape[1]} observations")
    require(~(given < 0), f"cov: {name} must not be negative")
    return converted(given, real(x).dtype)


def _covariances(
    op: str, x: Tensor, rowvar: bool, ddof: bool, fweights: Any = None, aweights: Any = None
) -> Tensor:
    if x.ndim not in (1, 2):
        raise ValueError(f"{op}: shape {x.shape} is not that of a vector or a matrix")
    x = x[None] if x.ndim == 1 else x if rowvar or x.shape[0] == 1 else x.mT
    check_matrices(op, x)
    counts, trust = _weights(x, fweights, "fweights"), _weights(x, aweights, "aweights")
    weights = counts * trust
    if fweights is not None or aweights is not None:
        require(counts == counts.round(), "cov: fweights must be whole numbers")
        require(weights.sum() != 0, "cov: the weights add up to 0")
    return functions.covariances(x, weights, trust, int(ddof))


@tensor_method
def cov(
    x: Tensor,
    rowvar: bool = True,
    ddof: bool = True,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    return _covariances("cov", x, rowvar, ddof, fweights, aweights).squeeze()


@tensor_method
def corrcoef(x: Tensor, rowvar: bool = True, name: Name = None) -> Tensor:
    return functions.correlations(_covariances("corrcoef", x, rowvar, True)).squeeze()

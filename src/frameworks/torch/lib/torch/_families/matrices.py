"""The functions of matrices outside `torch.linalg`, most of them older forms of its own."""

from __future__ import annotations

import math

import _tensor
from _composites import converted
from _linalg import functions
from _linalg.matrices import identity, like, real, star

from torch import linalg
from torch._api import Any, Tensor, also_named, function, method
from torch._checks import as_floats, require
from torch.linalg.checks import check_square
from torch.linalg.systems import checked_order
from torch.return_types import define

_Slogdet, _Svd = define("slogdet", "sign logabsdet"), define("svd", "U S V")
_Unpacked = define("lu_unpack", "P L U")

also_named(matrix_exp=linalg.matrix_exp, matrix_power=linalg.matrix_power)


@method
def det(input: Tensor) -> Tensor:
    return linalg.det(input)


@method
def inverse(input: Tensor) -> Tensor:
    return linalg.inv(input)


@method
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    return linalg.pinv(input, rcond)


@method
def slogdet(input: Tensor) -> Any:
    return _Slogdet(linalg.slogdet(input))


@method
def logdet(input: Tensor) -> Tensor:
    sign, logarithm = linalg.slogdet(input)
    if input.dtype.is_complex:
        return _tensor.log(sign) + logarithm
    return _tensor.where(sign < 0, math.nan, logarithm)


@method
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    u, s, vh = linalg.svd(input, not (some and compute_uv))
    return _Svd(
        (u, s, star(vh)) if compute_uv else (u.new_zeros(u.shape), s, u.new_zeros(vh.shape))
    )


@method
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    check_square("cholesky_solve", input2, input)
    return like(input, functions.solve_by_cholesky(star(input2) if upper else input2, input))


@method
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    check_square("cholesky_inverse", input)
    return cholesky_solve(identity(input.shape[-1], input.shape[-1], input.dtype), input, upper)


@function
def lu_unpack(
    LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True
) -> Any:
    parts = [_tensor.fill(0, LU_data.dtype, 0) for _ in "PLU"]
    if unpack_pivots:
        order = checked_order("lu_unpack", LU_pivots, LU_data.shape[-2])
        parts[0] = functions.permutation(order, LU_data.dtype)
    if unpack_data:
        parts[1:] = functions.triangles(LU_data)
    return _Unpacked(parts)


def _observations(op: str, x: Tensor) -> Tensor:
    if x.ndim > 2:
        raise RuntimeError(f"{op}: shape {list(x.shape)} has more than two axes")
    return as_floats(x if x.ndim == 2 else _tensor.reshape(x, [1, -1]))


def _weights(x: Tensor, given: Tensor | None, are_floats: bool) -> Tensor:
    if given is None:
        return _tensor.fill(x.shape[1:], real(x).dtype, 1)
    if given.shape != x.shape[1:] or given.dtype.is_floating_point != are_floats:
        raise RuntimeError(f"cov: weights of {given.dtype}{list(given.shape)} do not fit")
    require(given >= 0, "cov: a weight is negative")
    return converted(given, real(x).dtype)


@method
def cov(input: Tensor, *, correction: int = 1, fweights: Any = None, aweights: Any = None) -> Any:
    x = _observations("cov", input)
    counts, trust = _weights(x, fweights, False), _weights(x, aweights, True)
    return functions.covariances(x, counts * trust, trust, correction).squeeze()


@method
def corrcoef(input: Tensor) -> Tensor:
    x = _observations("corrcoef", input)
    ones = _weights(x, None, True)
    return functions.correlations(functions.covariances(x, ones, ones, 1)).squeeze()

"""Norms and products. Only those that need singular values load LAPACK."""

from __future__ import annotations

import math

import _tensor
from _composites import arranging, converted, int64

import torch
from torch._api import Any, Dims, DType, Tensor, respelled
from torch._checks import axes_of, check_alike, check_floats, is_exact

matmul = torch.matmul


@respelled
def vector_norm(
    x: Tensor, ord: Any = 2, dim: Dims = None, keepdim: bool = False, *, dtype: DType = None
) -> Tensor:
    if isinstance(ord, str):
        raise TypeError(f"vector_norm: the order is a number, not {ord!r}")
    if dtype is not None and torch.promote_types(x.dtype, dtype) is not dtype:
        raise RuntimeError(f"vector_norm: {dtype} cannot hold {x.dtype}")
    return torch.norm(x, ord, dim, keepdim, dtype=dtype)


@respelled
def matrix_norm(
    input: Tensor,
    ord: Any = "fro",
    dim: Any = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: Any = None,
) -> Tensor:
    check_floats("matrix_norm", input)
    if input.ndim < 2 or len(dim) != 2 or ord not in MATRIX_ORDERS:
        raise RuntimeError(f"matrix_norm: {list(input.shape)} has no {ord!r} norm over {dim}")
    x, axes = converted(input, dtype), axes_of("matrix_norm", dim, input.ndim)
    if ord == "fro":
        return vector_norm(x, 2, axes, keepdim)
    if ord in ("nuc", 2, -2):
        values = torch.linalg.svdvals(arranging.at_end(x, axes))
    else:
        values = abs(arranging.at_end(x, axes)).sum(-2 if abs(ord) == 1 else -1)
    result = values.sum(-1) if ord == "nuc" else values.amax(-1) if ord > 0 else values.amin(-1)
    kept = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
    return _tensor.reshape(result, kept) if keepdim else result


MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)


@respelled
def norm(
    input: Tensor, ord: Any = None, dim: Dims = None, keepdim: bool = False, *, dtype: DType = None
) -> Tensor:
    axes = list(range(input.ndim)) if dim is None else axes_of("norm", dim, input.ndim)
    if len(axes) not in (1, 2) and (dim is not None or ord is not None):
        raise RuntimeError(f"norm: {len(axes)} axes are neither a vector's nor a matrix's")
    if isinstance(ord, str) or (len(axes) == 2 and ord is not None):
        return matrix_norm(input, ord, axes, keepdim, dtype=dtype)
    return vector_norm(input, 2 if ord is None else ord, dim, keepdim, dtype=dtype)


@respelled
def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    return torch.cross(input, other, dim)


def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return torch.diagonal(A, offset, dim1, dim2)


@respelled
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    check_alike("vecdot", x, y)
    check_floats("vecdot", x)
    return (x.conj_physical() * y).sum(dim)


@respelled
def multi_dot(tensors: Any) -> Tensor:
    """From left to right, so that no size decides the steps."""
    ranks = [each.ndim for each in tensors]
    if len(ranks) < 2 or not {ranks[0], ranks[-1]} <= {1, 2} or not {*ranks[1:-1]} <= {2}:
        raise RuntimeError(f"multi_dot: ranks {ranks} are not those of a chain of matrices")
    product, *rest = tensors
    for factor in rest:
        product = matmul(product, factor)
    return product


def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    x = converted(x, int64) if is_exact(x.dtype) else x
    return arranging.powers(x, x.shape[-1] if N is None else N, True)

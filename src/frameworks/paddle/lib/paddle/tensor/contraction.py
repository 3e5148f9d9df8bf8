"""Sums of products over chosen axes."""

from __future__ import annotations

from _composites import arranging
from _einsum import contract

from paddle._api import Any, Name, Tensor, function, method
from paddle.framework import check_alike
from paddle.tensor.manipulation import integers


@function
def einsum(equation: str, *operands: Tensor) -> Tensor:
    for other in operands[1:]:
        check_alike("einsum", operands[0], other)
    return contract(equation, *operands)


@method
def tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Name = None) -> Tensor:
    axes = axes.tolist() if isinstance(axes, Tensor) else axes
    if isinstance(axes, int):
        if not 0 <= axes <= min(x.ndim, y.ndim):
            raise ValueError(f"tensordot: shapes {x.shape} and {y.shape} do not have {axes} axes")
        ours, theirs = list(range(x.ndim - axes, x.ndim)), list(range(axes))
    elif not axes or isinstance(axes[0], int):
        ours = theirs = list(axes)
    else:  # the shorter list is completed from the longer
        ours, theirs = integers(axes[0]), integers(axes[min(len(axes) - 1, 1)])
        ours, theirs = ours + theirs[len(ours) :], theirs + ours[len(theirs) :]
    return einsum(arranging.contraction(x, y, ours, theirs), x, y)


@method
def inner(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    if x.ndim == 0 or y.ndim == 0:
        return x * y
    if x.shape[-1] != y.shape[-1]:
        raise ValueError(f"inner: shapes {x.shape} and {y.shape} end in different sizes")
    return tensordot(x, y, [[-1], [-1]])


@function
def vecdot(x: Tensor, y: Tensor, axis: int = -1, name: Name = None) -> Tensor:
    return ((x.conj() if x.dtype.is_complex else x) * y).sum(axis)

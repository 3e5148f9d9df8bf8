"""Tensors that are laid out from the elements of others: blocks, tuples, pairs and powers."""

from __future__ import annotations

from _composites import arranging

from paddle._api import Name, Sequence, Tensor, function, method
from paddle.tensor.arrangement import atleast_2d
from paddle.tensor.creation import meshgrid
from paddle.tensor.manipulation import stack


@method
def block_diag(inputs: Sequence[Tensor], name: Name = None) -> Tensor:
    blocks = [atleast_2d(block) for block in inputs]
    if any([block.ndim > 2 for block in blocks]):
        raise ValueError("block_diag: a block has more than two axes")
    return arranging.block_diagonal(blocks)


@function
def cartesian_prod(x: Sequence[Tensor], name: Name = None) -> Tensor:
    for factor in x:
        if factor.ndim != 1:
            raise ValueError(f"cartesian_prod: shape {factor.shape} is not that of a vector")
    if len(x) == 1:
        return x[0]
    return stack([grid.flatten() for grid in meshgrid(x)], 1)


@method
def combinations(
    x: Tensor, r: int = 2, with_replacement: bool = False, name: Name = None
) -> Tensor:
    if x.ndim != 1:
        raise TypeError(f"combinations: shape {x.shape} is not that of a vector")
    if not isinstance(r, int) or r < 0:
        raise ValueError(f"combinations: cannot choose {r!r} elements")
    return arranging.combinations(x, r, with_replacement)


@function
def pdist(x: Tensor, p: float = 2.0, name: Name = None) -> Tensor:
    if x.ndim != 2:
        raise AssertionError(f"pdist: shape {x.shape} is not that of a matrix")
    return arranging.differences_of_pairs(x).norm(p, -1)


@method
def vander(x: Tensor, n: int | None = None, increasing: bool = False, name: Name = None) -> Tensor:
    if x.ndim != 1 or (n is not None and n < 0):
        raise ValueError(f"vander: cannot take {n} powers of shape {x.shape}")
    return arranging.powers(x, x.shape[0] if n is None else n, increasing)

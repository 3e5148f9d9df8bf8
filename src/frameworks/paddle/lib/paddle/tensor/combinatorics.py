"""Tensors that are laid out from the elements of others: blocks, tuples, pairs and powers."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Name, Sequence, Tensor, function, method
from paddle.framework import int64
from paddle.tensor.arrangement import atleast_2d, triu_indices
from paddle.tensor.creation import meshgrid
from paddle.tensor.manipulation import flip, stack


@method
def block_diag(inputs: Sequence[Tensor], name: Name = None) -> Tensor:
    blocks = [atleast_2d(block) for block in inputs]
    if any([block.ndim > 2 for block in blocks]):
        raise ValueError("block_diag: a block has more than two axes")
    width, start, rows = sum([block.shape[1] for block in blocks]), 0, []
    for block in blocks:
        height, stop = block.shape[0], start + block.shape[1]
        left, right = [_tensor.fill([height, n], block.dtype, 0) for n in (start, width - stop)]
        rows.append(_tensor.concat([left, block, right], 1))
        start = stop
    return _tensor.concat(rows, 0)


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
    if r == 0:
        return _tensor.fill(0, x.dtype, 0)
    size, gap = x.shape[0], 0 if with_replacement else 1
    places = _tensor.iota([size, 1], int64)
    for length in range(2, r + 1):  # each choice goes on with every place that may follow its last
        pool = size if gap else size + length - 1
        count = math.prod([pool - k for k in range(length)]) // math.factorial(length)
        is_barred = _tensor.iota(size, int64) < places[:, -1:] + gap
        pairs = _tensor.argsort(is_barred.flatten(), 0)[:count]
        places = _tensor.concat([places[pairs // size], (pairs % size)[:, None]], 1)
    return x[places]


@function
def pdist(x: Tensor, p: float = 2.0, name: Name = None) -> Tensor:
    if x.ndim != 2:
        raise AssertionError(f"pdist: shape {x.shape} is not that of a matrix")
    pairs = triu_indices(x.shape[0], x.shape[0], 1)
    return (x[pairs[0]] - x[pairs[1]]).norm(p, -1)


@method
def vander(x: Tensor, n: int | None = None, increasing: bool = False, name: Name = None) -> Tensor:
    if x.ndim != 1 or (n is not None and n < 0):
        raise ValueError(f"vander: cannot take {n} powers of shape {x.shape}")
    is_first = _tensor.iota(x.shape[0] if n is None else n, int64) == 0
    powers = _tensor.cumprod(_tensor.where(is_first, 1, x[:, None]), 1)
    return powers if increasing else flip(powers, 1)

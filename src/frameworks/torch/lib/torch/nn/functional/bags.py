"""Embeddings that are reduced in groups."""

from __future__ import annotations

import _tensor
from _composites import int64

import torch
from torch._api import Tensor, refuse
from torch._checks import require
from torch.nn.functional.common import embedding


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """A bag is a row of a matrix, or the part of a vector from one offset to the next."""
    op = "embedding_bag"
    if mode not in ("sum", "mean", "max") or input.ndim != (2 if offsets is None else 1):
        raise ValueError(f"{op}: no mode {mode!r} takes {input.shape} with these offsets")
    if per_sample_weights is not None and (
        mode != "sum" or per_sample_weights.shape != input.shape
    ):
        raise ValueError(f"{op}: per_sample_weights need mode 'sum', and the input's shape")
    refuse(op, scale_grad_by_freq=scale_grad_by_freq)
    index = input.flatten()
    places = _tensor.iota(index.shape, int64)
    if offsets is None:
        count, bags = input.shape[0], places // _tensor.greater(input.shape[1], 1)
    else:
        require(offsets[:1] == 0, f"{op}: the first offset must be 0")
        count, bags = (
            offsets.shape[0] - include_last_offset,
            torch.searchsorted(offsets, places, right=True) - 1,
        )
    if padding_idx is not None:  # It goes to one more bag, as does what follows the last.
        bags = _tensor.where(index == padding_idx % weight.shape[0], count, bags)
    rows = embedding(index, weight, padding_idx, max_norm, norm_type, False, sparse)
    if per_sample_weights is not None:
        rows = rows * per_sample_weights.reshape(-1, 1)
    empty, targets = rows.new_zeros(count + 1, rows.shape[1]), bags[:, None].expand_as(rows)
    reduction = "amax" if mode == "max" else mode
    return empty.scatter_reduce(0, targets, rows, reduction, include_self=False)[:count]

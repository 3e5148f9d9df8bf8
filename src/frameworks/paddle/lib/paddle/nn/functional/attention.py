"""Attention."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Name, Tensor, refuse
from paddle.framework import boolean, converted, int64, widened
from paddle.nn.functional.activation import softmax
from paddle.nn.functional.checks import (
    check_alike,
)
from paddle.nn.functional.common import dropout


def _grouped(x: Tensor, groups: int) -> Tensor:
    """[batch, length, head, size] -> [batch, group, head in the group, length, size]"""
    batch, length, heads, size = x.shape
    split = _tensor.reshape(widened(x), [batch, length, groups, heads // groups, size])
    return _tensor.permute(split, [0, 2, 3, 1, 4])


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
    name: Name = None,
) -> Tensor:
    """Operands are [batch, length, head, size]. Several query heads may share a key head."""
    op = "scaled_dot_product_attention"
    refuse(op, backend=backend is not None)
    if query.ndim == 3:
        options = attn_mask, dropout_p, is_causal, training, None, scale, enable_gqa
        return scaled_dot_product_attention(query[None], key[None], value[None], *options)[0]
    if (
        not query.ndim == key.ndim == value.ndim == 4
        or key.shape[:3] != value.shape[:3]
        or (query.shape[2] % (key.shape[2] or 1) if enable_gqa else query.shape[2] - key.shape[2])
    ):
        raise ValueError(f"{op}: shapes {query.shape}, {key.shape} and {value.shape} do not agree")
    check_alike(op, query, key, value)
    if attn_mask is not None and not is_causal:
        check_alike(op, query, None if attn_mask.dtype is boolean else attn_mask)
        if attn_mask.ndim > 4:
            raise ValueError(f"{op}: a mask of shape {attn_mask.shape} has more than 4 axes")
    batch, rows, heads, size = query.shape
    columns, groups = key.shape[1], key.shape[2] or 1

    scaled = _grouped(query, groups) * (scale or (size or 1) ** -0.5)
    products = _tensor.matmul(scaled, _grouped(key, groups).mT)
    scores = _tensor.reshape(products, [batch, heads, rows, columns])
    if is_causal:  # as in Paddle, this replaces the mask
        attn_mask = _tensor.iota(columns, int64) <= _tensor.iota([rows, 1], int64)
    if attn_mask is not None and attn_mask.dtype is boolean:
        scores = _tensor.where(attn_mask, scores, -math.inf)
    elif attn_mask is not None:
        scores = scores + converted(attn_mask, scores.dtype)

    weights = dropout(softmax(scores), dropout_p, training=training)
    mixed = _tensor.matmul(_tensor.reshape(weights, products.shape), _grouped(value, groups))
    by_head = _tensor.reshape(mixed, [batch, heads, rows, value.shape[3]])
    return converted(_tensor.permute(by_head, [0, 2, 1, 3]), query.dtype)

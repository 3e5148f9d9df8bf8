"""Attention."""

from __future__ import annotations

from _composites.activations import attended

from paddle._api import Name, Tensor, refuse
from paddle.framework import boolean
from paddle.nn.functional.checks import check_alike
from paddle.nn.functional.common import dropout


def check_heads(op: str, query: Tensor, key: Tensor, value: Tensor, may_share: bool) -> None:
    if (
        not query.ndim == key.ndim == value.ndim == 4
        or key.shape[:3] != value.shape[:3]
        or (query.shape[2] % (key.shape[2] or 1) if may_share else query.shape[2] - key.shape[2])
    ):
        raise ValueError(f"{op}: shapes {query.shape}, {key.shape} and {value.shape} do not agree")
    check_alike(op, query, key, value)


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
    """Operands are [batch, length, head, size]. As in Paddle, `is_causal` replaces the mask."""
    op = "scaled_dot_product_attention"
    refuse(op, backend=backend == "p2p")
    if query.ndim == 3:
        options = attn_mask, dropout_p, is_causal, training, None, scale, enable_gqa
        return scaled_dot_product_attention(query[None], key[None], value[None], *options)[0]
    check_heads(op, query, key, value, enable_gqa)
    if attn_mask is not None and not is_causal:
        check_alike(op, query, None if attn_mask.dtype is boolean else attn_mask)
        if attn_mask.ndim > 4:
            raise ValueError(f"{op}: a mask of shape {attn_mask.shape} has more than 4 axes")

    def dropped(weights: Tensor) -> Tensor:
        return dropout(weights, dropout_p, training=training)

    return attended(query, key, value, attn_mask, is_causal, scale, dropped)

"""The fused forms of attention, as Paddle's CPU build computes them."""

from __future__ import annotations

import _tensor
from _composites.activations import attended

from paddle._api import Name, Tensor, refuse
from paddle.framework import converted
from paddle.nn.functional import common
from paddle.nn.functional.attention import check_heads


def flash_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    *,
    fixed_seed_offset: Tensor | None = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
    softmax_scale: float | None = None,
) -> tuple[Tensor, Tensor | None]:
    op = "flash_attention"
    refuse(op, fixed_seed_offset=fixed_seed_offset is not None, rng_name=rng_name)
    refuse(op, softmax_scale=softmax_scale is not None)  # which only some devices heed
    check_heads(op, query, key, value, True)
    seen = []

    def dropped(weights: Tensor) -> Tensor:
        seen.append(common.dropout(weights, dropout, training=training))
        return seen[0]

    result = attended(query, key, value, None, causal, None, dropped)
    return result, converted(seen[0], query.dtype) if return_softmax else None


def flash_attn_qkvpacked(
    qkv: Tensor,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    *,
    fixed_seed_offset: Tensor | None = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None]:
    """`qkv` is [batch, length, the queries and then a key and a value, head, size]."""
    if qkv.ndim != 5 or qkv.shape[2] < 3 or (qkv.shape[2] > 3 and qkv.shape[3] > 1):
        raise ValueError(f"flash_attn_qkvpacked: shape {qkv.shape} has no queries to suit its keys")
    batch, length, parts, heads, size = qkv.shape
    query = _tensor.reshape(qkv[:, :, :-2], [batch, length, (parts - 2) * heads, size])
    options = {"fixed_seed_offset": fixed_seed_offset, "rng_name": rng_name, "training": training}
    given = query, qkv[:, :, -2], qkv[:, :, -1], dropout, causal, return_softmax
    return flash_attention(*given, **options)  # type: ignore[arg-type]

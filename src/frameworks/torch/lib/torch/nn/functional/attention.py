"""Attention."""

from __future__ import annotations

import math

import _tensor
from _composites import boolean, converted, float32, transposed, widened
from _composites.activations import masked_scores, softmax
from _composites.shaping import repeated
from _composites.windows import padded

from torch._api import Any, Flag, Tensor
from torch._casts import lowered
from torch.nn.functional.checks import check_alike, check_float, check_shape
from torch.nn.functional.common import dropout, linear


def _suit_fused_kernel(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> bool:
    """Whether PyTorch would use the kernel whose result lies in memory as the query does."""
    if query.ndim != 4 or (mask is not None and (mask.ndim not in (2, 4) or mask.requires_grad)):
        return False
    for x in query, key, value:
        if x.ndim != 4 or x.shape[:2] != query.shape[:2] or x.shape[3] != query.shape[3]:
            return False
        if not _tensor.has_dense_rows(x):
            return False
    return True


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """Operands are [..., length, size]. A row that may attend to nothing gives zeros."""
    op = "scaled_dot_product_attention"
    check_alike(op, query, key, value)
    check_float(op, query)
    if attn_mask is not None and attn_mask.dtype not in (boolean, float32, query.dtype):
        raise RuntimeError(f"{op}: a mask of {attn_mask.dtype} does not suit {query.dtype}")
    if attn_mask is not None and is_causal:
        raise RuntimeError(f"{op}: give attn_mask or is_causal, not both")
    if min(query.ndim, key.ndim, value.ndim) < 2:
        raise RuntimeError(f"{op}: its operands need 2 axes or more")
    if enable_gqa:
        heads = query.shape[-3]
        key, value = [repeated(x, x.ndim - 3, heads // x.shape[-3], True) for x in (key, value)]
    scale = _tensor.greater(query.shape[-1], 1) ** -0.5 if scale is None else scale
    products = _tensor.matmul(widened(query) * scale, transposed(widened(key)))
    scores = masked_scores(products, attn_mask, is_causal)
    if attn_mask is None or _tensor.count(scores) == 0:
        weights = softmax(scores, -1)
    else:
        check_shape(op, "what was masked", scores, products.shape)
        is_void = _tensor.max(scores.detach(), -1, True) == -math.inf
        weights = _tensor.where(is_void, 0, softmax(_tensor.where(is_void, 0, scores), -1))
    result = converted(_tensor.matmul(dropout(weights, dropout_p), widened(value)), query.dtype)
    is_fused = not dropout_p and _suit_fused_kernel(query, key, value, attn_mask)
    return _tensor.in_order_of(result, [query]) if is_fused else result


def additive(mask: Tensor | None, like: Tensor) -> Any:
    """A module's mask of bools is true where attention may not go."""
    if mask is None or mask.dtype.is_floating_point:
        return mask
    if mask.dtype is not boolean:
        raise AssertionError(f"a mask must hold bools or floats, not {mask.dtype}")
    return _tensor.where(mask, -math.inf, _tensor.fill((), like.dtype, 0))


def _joint_mask(
    attn_mask: Any, key_padding_mask: Any, query: Tensor, heads: int, columns: int
) -> Any:
    """One that broadcasts to [batch, head, row, column]."""
    op, (rows, batch, _) = "multi_head_attention_forward", query.shape
    mask, padding = additive(attn_mask, query), additive(key_padding_mask, query)
    if mask is not None and mask.ndim == 2:
        check_shape(op, "attn_mask", mask, [rows, columns])
    elif mask is not None:
        check_shape(op, "attn_mask", mask, [batch * heads, rows, columns])
        mask = _tensor.reshape(mask, [batch, heads, rows, columns])
    if padding is None:
        return mask
    if padding.shape != (batch, columns):
        raise AssertionError(f"{op}: key_padding_mask {padding.shape} is not {[batch, columns]}")
    return padding[:, None, None] if mask is None else mask + padding[:, None, None]


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Any,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: Flag,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: Flag = True,
    key_padding_mask: Tensor | None = None,
    need_weights: Flag = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: Flag = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: Flag = True,
    is_causal: Flag = False,
) -> tuple[Tensor, Tensor | None]:
    """Operands are [length, batch, size]. `is_causal` only says what `attn_mask` is."""
    op, is_batched = "multi_head_attention_forward", query.ndim == 3
    if (
        query.ndim not in (2, 3)
        or not query.ndim == key.ndim == value.ndim
        or key.shape[:-1] != value.shape[:-1]
        or query.shape[-1] != embed_dim_to_check
    ):
        raise AssertionError(f"{op}: {query.shape}, {key.shape} and {value.shape} do not agree")
    if is_causal and attn_mask is None:
        raise RuntimeError(f"{op}: is_causal is only a hint, and needs attn_mask")
    if not is_batched:
        query, key, value = query[:, None], key[:, None], value[:, None]
        key_padding_mask = None if key_padding_mask is None else key_padding_mask[None]
    (rows, batch, width), size = query.shape, query.shape[2] // num_heads

    def by_head(x: Tensor, weight: Any, bias: Any, last: Any = None, static: Any = None) -> Tensor:
        if static is not None:
            x = _tensor.reshape(static, [batch, num_heads, static.shape[1], size])
        else:
            x = linear(x, weight, bias)
            x = (
                x
                if last is None
                else _tensor.concat([x, _tensor.expand(last, [1, batch, width])], 0)
            )
            x = _tensor.permute(
                _tensor.reshape(x, [x.shape[0], batch, num_heads, size]), [1, 2, 0, 3]
            )
        return x

    maps = (
        (q_proj_weight, k_proj_weight, v_proj_weight)
        if use_separate_proj_weight
        else in_proj_weight.chunk(3)
    )
    biases = [None] * 3 if in_proj_bias is None else in_proj_bias.chunk(3)
    bias_k, bias_v = lowered(bias_k, bias_v)
    q = by_head(query, maps[0], biases[0])
    k = by_head(key, maps[1], biases[1], bias_k, static_k)
    v = by_head(value, maps[2], biases[2], bias_v, static_v)
    is_causal = is_causal and key_padding_mask is None and not need_weights
    columns = k.shape[2] - (bias_k is not None)
    mask = (
        None if is_causal else _joint_mask(attn_mask, key_padding_mask, query, num_heads, columns)
    )
    if add_zero_attn:
        k, v = padded(k, [(0, 1), (0, 0)]), padded(v, [(0, 1), (0, 0)])
    if mask is not None and (add_zero_attn or bias_k is not None):
        mask = padded(mask, [(0, k.shape[2] - columns)])

    weights, dropout_p = None, dropout_p if training else 0.0
    if need_weights:
        q, k, v, mask = lowered(q, k, v, mask)
        scores = masked_scores(_tensor.matmul(q * size**-0.5, transposed(k)), mask, False)
        weights = dropout(softmax(scores, -1), dropout_p)
        mixed = _tensor.matmul(weights, v)
        weights = weights.mean(1) if average_attn_weights else weights
    else:
        mixed = scaled_dot_product_attention(q, k, v, mask, dropout_p, is_causal)
    joined = _tensor.reshape(_tensor.permute(mixed, [2, 0, 1, 3]), [rows, batch, width])
    result = linear(joined, out_proj_weight, out_proj_bias)
    if is_batched:
        return result, weights
    return result[:, 0], None if weights is None else weights[0]

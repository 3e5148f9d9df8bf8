"""The activations that take several steps, and attention."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, boolean, converted, int64, transposed, widened


def gelu(x: Tensor, by_tanh: bool) -> Tensor:
    wide = widened(x)
    if by_tanh:
        curve = _tensor.tanh(math.sqrt(2 / math.pi) * (wide + 0.044715 * (wide * wide * wide)))
    else:
        curve = _tensor.erf(wide * 0.7071067811865476)
    return converted(0.5 * wide * (1 + curve), x.dtype)


def _below_peak(x: Tensor, axis: int) -> Tensor:
    # The result does not depend on the shift, so the shift needs no gradient.
    wide = widened(x)
    return wide if _tensor.count(x) == 0 else wide - _tensor.max(wide.detach(), axis, True)


def softmax(x: Tensor, axis: int) -> Tensor:
    weights = _tensor.exp(_below_peak(x, axis))
    return converted(weights / _tensor.sum(weights, axis, True), x.dtype)


def log_softmax(x: Tensor, axis: int) -> Tensor:
    shifted = _below_peak(x, axis)
    return converted(shifted - _tensor.log(_tensor.sum(_tensor.exp(shifted), axis, True)), x.dtype)


def _grouped(x: Tensor, groups: int) -> Tensor:
    """[batch, length, head, size] -> [batch, group, head in the group, length, size]"""
    batch, length, heads, size = x.shape
    split = _tensor.reshape(widened(x), [batch, length, groups, heads // groups, size])
    return _tensor.permute(split, [0, 2, 3, 1, 4])


def attended(
    query: Tensor, key: Tensor, value: Tensor, mask: Any, is_causal: bool, scale: Any, dropout: Any
) -> Tensor:
    """Operands are [batch, length, head, size]. Several query heads may share a key head."""
    batch, rows, heads, size = query.shape
    columns, groups = key.shape[1], key.shape[2] or 1

    scaled = _grouped(query, groups) * (scale or (size or 1) ** -0.5)
    products = _tensor.matmul(scaled, transposed(_grouped(key, groups)))
    scores = _tensor.reshape(products, [batch, heads, rows, columns])
    if is_causal:
        mask = _tensor.iota(columns, int64) <= _tensor.iota([rows, 1], int64)
    if mask is not None and mask.dtype is boolean:
        scores = _tensor.where(mask, scores, -math.inf)
    elif mask is not None:
        scores = scores + converted(mask, scores.dtype)

    weights = dropout(softmax(scores, -1))
    mixed = _tensor.matmul(_tensor.reshape(weights, products.shape), _grouped(value, groups))
    by_head = _tensor.reshape(mixed, [batch, heads, rows, value.shape[3]])
    return converted(_tensor.permute(by_head, [0, 2, 1, 3]), query.dtype)

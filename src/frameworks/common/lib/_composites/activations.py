"""Activations, dropout and attention."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, boolean, converted, float32, int64, transposed, widened
from _composites.pointwise import sigmoid

_SELU_FLOOR = -1.7580993408473766  # its limit at minus infinity


def relu(x: Tensor) -> Tensor:
    return _tensor.where(x <= 0, 0, x)


def sloped(x: Tensor, slope: Any) -> Tensor:
    return _tensor.where(x > 0, x, x * slope)


def hardtanh(x: Tensor, low: float, high: float) -> Tensor:
    raised = _tensor.where(x <= low, low, x)
    return _tensor.where(raised >= high, high, raised)


def hardswish(x: Tensor) -> Tensor:
    return x * hardtanh(x + 3, 0, 6) / 6


def softshrink(x: Tensor, width: float) -> Tensor:
    return _tensor.where(abs(x) <= width, 0, x - hardtanh(x, -width, width))


def _at_most(x: Tensor, most: float) -> Tensor:
    """Keeps the branch that is not taken from overflowing, which would spoil the gradient."""
    return _tensor.where(x > most, most, x)


def at_least(x: Tensor, least: float) -> Tensor:
    """Unlike `relu`, it passes the gradient at the bound."""
    return _tensor.where(x < least, least, x)


def elu(x: Tensor, alpha: float) -> Tensor:
    return _tensor.where(x > 0, x, alpha * _tensor.expm1(_at_most(x, 0)))


def celu(x: Tensor, alpha: float) -> Tensor:
    return _tensor.where(x > 0, x, alpha * _tensor.expm1(_at_most(x, 0) / alpha))


def softplus(x: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    scaled = x * beta
    curve = _tensor.log1p(_tensor.exp(_at_most(scaled, threshold))) / beta
    return _tensor.where(scaled > threshold, x, curve)


def log_sigmoid(x: Tensor) -> Tensor:
    return -softplus(-x, 1, 40)


def silu(x: Tensor) -> Tensor:
    return x * sigmoid(x)


def mish(x: Tensor) -> Tensor:
    return x * _tensor.tanh(softplus(x))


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


def gumbel_softmax(x: Tensor, temperature: Any, hard: bool, axis: int) -> Tensor:
    """A `hard` sample is one-hot, and has the gradient of the soft one."""
    wide = widened(x)
    chance = _tensor.maximum(_tensor.random(x.shape, wide.dtype), 1e-20)
    soft = softmax((wide - _tensor.log(-_tensor.log(chance))) / temperature, axis)
    if hard and x.ndim:
        axis = _tensor.resolve_axis("gumbel_softmax", axis, x.ndim)
        places = _tensor.iota([x.shape[axis], *[1] * (x.ndim - 1 - axis)], int64)
        is_peak = places == _tensor.argmax(soft, axis, True)
        soft = _tensor.cast(is_peak, soft.dtype) + (soft - soft.detach())
    return converted(soft, x.dtype)


def dropped(x: Tensor, p: float, shape: Any, upscales: bool = True) -> Tensor:
    """There is a draw for each element of `shape`, which broadcasts."""
    kept = x / (1 - p) if upscales and p < 1 else x
    return _tensor.where(_tensor.random(shape, float32) < p, 0, kept)


def alpha_dropped(x: Tensor, p: float, shape: Any) -> Tensor:
    """Drops to SELU's floor, and then restores a mean of 0 and a variance of 1."""
    if p == 1:
        return x * 0
    floored = _tensor.where(_tensor.random(shape, float32) < p, _SELU_FLOOR, x)
    return (floored - p * _SELU_FLOOR) * ((1 - p) * (1 + p * _SELU_FLOOR**2)) ** -0.5


def masked_scores(scores: Tensor, mask: Tensor | None, is_causal: bool) -> Tensor:
    """A mask of bools is true where attention may go, and any other is added."""
    if is_causal:
        rows, columns = scores.shape[-2:]
        mask = _tensor.iota(columns, int64) <= _tensor.iota([rows, 1], int64)
    if mask is None:
        return scores
    if mask.dtype is boolean:
        return _tensor.where(mask, scores, -math.inf)
    return scores + converted(mask, scores.dtype)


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
    weights = dropout(softmax(masked_scores(scores, mask, is_causal), -1))
    mixed = _tensor.matmul(_tensor.reshape(weights, products.shape), _grouped(value, groups))
    by_head = _tensor.reshape(mixed, [batch, heads, rows, value.shape[3]])
    return converted(_tensor.permute(by_head, [0, 2, 1, 3]), query.dtype)

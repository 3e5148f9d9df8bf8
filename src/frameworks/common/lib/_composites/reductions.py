"""Reductions that take several steps. `axes` is as for `_tensor.sum`."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, boolean, converted, widened


def any_true(x: Tensor, axes: Any, keepdim: bool) -> Tensor:
    if _tensor.count(x) == 0:
        return _tensor.sum(_tensor.cast(x, "int32"), axes, keepdim) > 0
    return _tensor.max(converted(x, boolean), axes, keepdim)


def variance(x: Tensor, axes: Any, keepdim: bool, count: int, correction: float) -> Tensor:
    """Each result stands for `count` elements."""
    wide = widened(x)
    deviation = wide - _tensor.sum(wide, axes, True) / count
    squares = _tensor.sum(deviation * deviation, axes, keepdim)
    return converted(squares / max(count - correction, 0), x.dtype)


def logsumexp(x: Tensor, axes: Any, keepdim: bool) -> Tensor:
    wide = widened(x)
    x = x if x.dtype.is_floating_point else wide
    if _tensor.count(x) == 0:
        return converted(_tensor.log(_tensor.sum(wide, axes, keepdim)), x.dtype)
    peak = _tensor.max(wide.detach(), axes, True)
    peak = _tensor.where(abs(peak) == math.inf, 0, peak)
    total = _tensor.sum(_tensor.exp(wide - peak), axes, keepdim)
    return converted(_tensor.log(total) + _tensor.reshape(peak, total.shape), x.dtype)


def blended(start: Tensor, beta: float, product: Tensor, alpha: float) -> Tensor:
    """With a `beta` of 0, not even a NaN in `start` counts."""
    start = _tensor.expand(start, product.shape)
    kept = _tensor.where(start != start, 0, start) if beta == 0 else start
    return kept * beta + product * alpha

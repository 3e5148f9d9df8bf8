"""Normalisation."""

from __future__ import annotations

import _tensor

from paddle._api import Name, Shape, Tensor
from paddle.framework import converted, widened
from paddle.tensor.manipulation import flatten, integers
from paddle.tensor.math import clip


def layer_norm(
    x: Tensor,
    normalized_shape: Shape,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-05,
    name: Name = None,
) -> Tensor:
    tail = integers(normalized_shape)
    if not tail or x.shape[-len(tail) :] != tail:
        raise ValueError(f"layer_norm: shape {x.shape} does not end in {tail}")
    rows = widened(x if len(tail) == 1 else flatten(x, -len(tail)))
    count = rows.shape[-1]
    centred = rows - _tensor.sum(rows, -1, True) / count
    variance = _tensor.sum(centred * centred, -1, True) / count
    result = centred * (1 / _tensor.sqrt(variance + epsilon))
    if weight is not None:
        result = result * _tensor.reshape(weight, count)
    if bias is not None:
        result = result + _tensor.reshape(bias, count)
    return _tensor.reshape(converted(result, x.dtype), x.shape)


def normalize(
    x: Tensor, p: float = 2, axis: int = 1, epsilon: float = 1e-12, name: Name = None
) -> Tensor:
    axis = 0 if x.ndim == 1 and axis == 1 else axis
    if p == float("inf"):
        norm = _tensor.max(abs(x), axis, True)
    else:
        total = _tensor.sum(abs(x) ** p, axis, True)
        # The root has no finite derivative at zero, so it is not taken there.
        norm = _tensor.where(total == 0, 0, _tensor.where(total == 0, 1, total) ** (1 / p))
    return x / clip(norm, epsilon)

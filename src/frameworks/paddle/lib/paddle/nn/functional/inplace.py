"""Functions that write their result into their operand."""

from __future__ import annotations

import _tensor
from _composites.normalisation import shorten_rows

from paddle._api import DType, Name, Tensor
from paddle.nn.functional import activation
from paddle.nn.functional.activation import in_place


def relu_(x: Tensor, name: Name = None) -> Tensor:
    return in_place(activation.relu, x)


def elu_(x: Tensor, alpha: float = 1.0, name: Name = None) -> Tensor:
    if alpha < 0:
        raise AssertionError(f"elu_: alpha cannot be negative, as {alpha} is")
    return in_place(activation.elu, x, alpha)


def hardtanh_(x: Tensor, min: float = -1.0, max: float = 1.0, name: Name = None) -> Tensor:
    return in_place(activation.hardtanh, x, min, max)


def leaky_relu_(x: Tensor, negative_slope: float = 0.01, name: Name = None) -> Tensor:
    return in_place(activation.leaky_relu, x, negative_slope)


def thresholded_relu_(
    x: Tensor, threshold: float = 1.0, value: float = 0.0, name: Name = None
) -> Tensor:
    return in_place(activation.thresholded_relu, x, threshold, value)


def softmax_(x: Tensor, axis: int = -1, dtype: DType = None, name: Name = None) -> Tensor:
    """As in Paddle, a `dtype` makes it write to a copy."""
    return in_place(activation.softmax, x if dtype is None else _tensor.cast(x, dtype), axis)


def embedding_renorm_(x: Tensor, weight: Tensor, max_norm: float, norm_type: float = 2.0) -> Tensor:
    shorten_rows(weight.detach(), _tensor.check_index(x, weight.shape[0]), max_norm, norm_type)
    return weight

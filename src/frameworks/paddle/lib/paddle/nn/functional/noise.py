"""Random activations, and the rarer kinds of dropout."""

from __future__ import annotations

import _tensor

from paddle._api import Name, Tensor
from paddle.framework import converted, float32, int64, widened
from paddle.nn.functional.activation import leaky_relu, softmax
from paddle.nn.functional.checks import check_float
from paddle.nn.functional.common import dropout

_SELU_FLOOR = -1.7580993408473766  # its limit at minus infinity


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """As in Paddle, the whole batch loses the same channels, and `inplace` has no effect."""
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d: shape {input.shape} does not have 2 or 3 axes")
    return dropout(input, p, input.ndim - 2, training)


def _alpha_dropout(op: str, x: Tensor, p: float, training: bool, shape: list[int]) -> Tensor:
    """Drops to SELU's floor, and then restores a mean of 0 and a variance of 1."""
    if not isinstance(p, (int, float)):
        raise TypeError(f"{op}: p must be a number, not {type(p).__name__}")
    if not 0 <= p <= 1:
        raise ValueError(f"{op}: {p} is not a probability")
    if not training:
        return x
    check_float(op, x)
    if p == 1:
        return x * 0
    dropped = _tensor.where(_tensor.random(shape, float32) < p, _SELU_FLOOR, x)
    return (dropped - p * _SELU_FLOOR) * ((1 - p) * (1 + p * _SELU_FLOOR**2)) ** -0.5


def alpha_dropout(x: Tensor, p: float = 0.5, training: bool = True, name: Name = None) -> Tensor:
    return _alpha_dropout("alpha_dropout", x, p, training, x.shape)


def feature_alpha_dropout(
    x: Tensor, p: float = 0.5, training: bool = True, name: Name = None
) -> Tensor:
    if training and x.ndim < 2:
        raise ValueError(f"feature_alpha_dropout: shape {x.shape} has no channels")
    shape = [*x.shape[:2], *[1] * (x.ndim - 2)]
    return _alpha_dropout("feature_alpha_dropout", x, p, training, shape)


def rrelu(
    x: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = True, name: Name = None
) -> Tensor:
    if not (isinstance(lower, float) and isinstance(upper, float)):
        raise TypeError(f"rrelu: the bounds must be floats, not {lower!r} and {upper!r}")
    if not 0 <= lower <= upper <= 1:
        raise ValueError(f"rrelu: {lower} to {upper} is not a range within 0 to 1")
    if not training:
        return leaky_relu(x, (lower + upper) / 2)
    check_float("rrelu", x)
    slopes = _tensor.random(x.shape, x.dtype) * (upper - lower) + lower
    return _tensor.where(x >= 0, x, x * slopes)


def gumbel_softmax(
    x: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: Name = None
) -> Tensor:
    """A `hard` sample is one-hot, and has the gradient of the soft one."""
    check_float("gumbel_softmax", x)
    if temperature <= 0:
        raise ValueError(f"gumbel_softmax: the temperature {temperature} is not positive")
    wide = widened(x)
    chance = _tensor.maximum(_tensor.random(x.shape, wide.dtype), 1e-20)
    soft = softmax((wide - _tensor.log(-_tensor.log(chance))) / temperature, axis)
    if hard and x.ndim:
        axis = _tensor.resolve_axis("gumbel_softmax", axis, x.ndim)
        places = _tensor.iota([x.shape[axis], *[1] * (x.ndim - 1 - axis)], int64)
        is_peak = places == _tensor.argmax(soft, axis, True)
        soft = _tensor.cast(is_peak, soft.dtype) + (soft - soft.detach())
    return converted(soft, x.dtype)

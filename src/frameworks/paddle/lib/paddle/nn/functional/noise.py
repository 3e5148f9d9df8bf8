"""Random activations, and the rarer kinds of dropout."""

from __future__ import annotations

import _tensor
from _composites import activations

from paddle._api import Name, Tensor
from paddle.nn.functional.activation import leaky_relu
from paddle.nn.functional.checks import check_float
from paddle.nn.functional.common import dropout


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """As in Paddle, the whole batch loses the same channels, and `inplace` has no effect."""
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d: shape {input.shape} does not have 2 or 3 axes")
    return dropout(input, p, input.ndim - 2, training)


def _alpha_dropout(op: str, x: Tensor, p: float, training: bool, shape: list[int]) -> Tensor:
    if not isinstance(p, (int, float)):
        raise TypeError(f"{op}: p must be a number, not {type(p).__name__}")
    if not 0 <= p <= 1:
        raise ValueError(f"{op}: {p} is not a probability")
    if not training:
        return x
    check_float(op, x)
    return _tensor.tie(activations.alpha_dropped(x, p, shape), p < 1)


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
    check_float("gumbel_softmax", x)
    if temperature <= 0:
        raise ValueError(f"gumbel_softmax: the temperature {temperature} is not positive")
    return activations.gumbel_softmax(x, temperature, hard, axis)

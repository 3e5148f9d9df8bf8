"""The losses of counts, of measurements, and of sets of labels."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Name, Tensor
from paddle.framework import converted, require
from paddle.nn.functional.activation import log_sigmoid
from paddle.nn.functional.checks import check_float, check_shape
from paddle.nn.functional.common import one_hot
from paddle.nn.functional.loss import _reduced, _weighted, square_error_cost
from paddle.tensor.math import clip
from paddle.tensor.reduction import mean


def poisson_nll_loss(
    input: Tensor,
    label: Tensor,
    log_input: bool = True,
    full: bool = False,
    epsilon: float = 1e-08,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """`full` adds Stirling's estimate of the logarithm of the label's factorial."""
    if epsilon <= 0:
        raise ValueError(f"poisson_nll_loss: epsilon {epsilon} is not positive")
    check_shape("poisson_nll_loss", "the label", label, input.shape)
    rate, log = (_tensor.exp(input), input) if log_input else (input, _tensor.log(input + epsilon))
    losses = rate - label * log
    if full:
        count = _tensor.where(label > 1, label, 1)
        stirling = (count + 0.5) * _tensor.log(count) - count + math.log(2 * math.pi) / 2
        losses = losses + _tensor.where(label > 1, stirling, 0)
    return _reduced(losses, reduction)


def gaussian_nll_loss(
    input: Tensor,
    label: Tensor,
    variance: Tensor,
    full: bool = False,
    epsilon: float = 1e-06,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """As in Paddle, the variance gets no gradient."""
    op, rows = "gaussian_nll_loss", input.shape[:-1]
    if variance.shape != input.shape:
        variance = variance[..., None] if variance.shape == rows else variance
        check_shape(op, "a variance for each row", variance, [*rows, 1])
    if not all([each.dtype.is_floating_point for each in (input, label, variance)]):
        raise ValueError(f"{op}: its operands must be floats")
    require(~(variance < 0), f"{op}: a variance is negative")
    variance = clip(variance.detach(), epsilon)
    losses = (_tensor.log(variance) + square_error_cost(input, label) / variance) / 2
    return _reduced(losses + math.log(2 * math.pi) / 2 if full else losses, reduction)


def multi_label_soft_margin_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    check_float("multi_label_soft_margin_loss", input)
    check_shape("multi_label_soft_margin_loss", "the label", label, input.shape)
    losses = (label - 1) * log_sigmoid(-input) - label * log_sigmoid(input)
    return _reduced(mean(_weighted(losses, weight), -1), reduction)


def dice_loss(input: Tensor, label: Tensor, epsilon: float = 1e-05, name: Name = None) -> Tensor:
    if (
        input.ndim < 2
        or label.shape != [*input.shape[:-1], 1]
        or label.dtype.is_floating_point
        or not input.dtype.is_floating_point
    ):
        raise AssertionError(f"dice_loss: floats of shape {input.shape} need a column of classes")
    truth, axes = (
        converted(one_hot(label[..., 0], input.shape[-1]), input.dtype),
        range(1, input.ndim),
    )
    return mean(
        1 - 2 * _tensor.sum(input * truth, axes) / (_tensor.sum(input + truth, axes) + epsilon)
    )

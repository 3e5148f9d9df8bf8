"""The losses of counts, of measurements, and of sets of labels."""

from __future__ import annotations

import _tensor
from _composites.losses import gaussian_losses, label_set_losses, poisson_losses, weighted

from paddle._api import Name, Tensor
from paddle.framework import converted, require
from paddle.nn.functional.checks import check_float, check_shape
from paddle.nn.functional.common import one_hot
from paddle.nn.functional.loss import _reduced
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
    if epsilon <= 0:
        raise ValueError(f"poisson_nll_loss: epsilon {epsilon} is not positive")
    check_shape("poisson_nll_loss", "the label", label, input.shape)
    return _reduced(poisson_losses(input, label, log_input, full, epsilon), reduction)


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
    return _reduced(gaussian_losses(input - label, variance, full), reduction)


def multi_label_soft_margin_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    check_float("multi_label_soft_margin_loss", input)
    check_shape("multi_label_soft_margin_loss", "the label", label, input.shape)
    return _reduced(mean(weighted(label_set_losses(input, label), weight), -1), reduction)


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

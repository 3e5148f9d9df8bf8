"""Loss functions. As in Paddle, a label that is a probability gets no gradient."""

from __future__ import annotations

import _tensor
from _composites.losses import binary_losses, class_losses, huber_losses, logit_losses, weighted

from paddle._api import Any, Name, Tensor
from paddle.framework import converted, float64, int64, require, widened
from paddle.nn.functional.activation import log_sigmoid, log_softmax, relu, sigmoid, softmax
from paddle.nn.functional.checks import (
    check_alike,
    check_dtype,
    check_float,
    check_integers,
    check_shape,
)
from paddle.nn.functional.common import one_hot
from paddle.tensor.manipulation import moveaxis, squeeze, unsqueeze
from paddle.tensor.math import clip
from paddle.tensor.reduction import mean


def _reduced(losses: Tensor, reduction: str, shares: Tensor | None = None) -> Tensor:
    """A mean divides by the sum of `shares`, if there are any."""
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    if reduction == "none":
        return losses
    if reduction == "sum":
        return _tensor.sum(losses)
    if shares is None or losses.size == 0:
        return mean(losses)
    total = _tensor.sum(shares)
    return _tensor.sum(losses) / _tensor.where(total == 0, 1, total)


def _fixed(op: str, input: Tensor, label: Tensor) -> Tensor:
    if input.shape != label.shape:
        raise ValueError(f"{op}: shapes {input.shape} and {label.shape} differ")
    check_alike(op, input, label)
    return label.detach()


# Distances.


def square_error_cost(input: Tensor, label: Tensor) -> Tensor:
    error = input - label
    return error * error


def mse_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    return _reduced(square_error_cost(input, label), reduction)


def l1_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    error = abs(input - label)
    if reduction == "mean":
        check_float("l1_loss", error)
    return _reduced(error, reduction)


def smooth_l1_loss(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    is_huber: bool = True,
    name: Name = None,
) -> Tensor:
    check_shape("smooth_l1_loss", "the label", label, input.shape)
    losses = huber_losses(input - label, delta)
    return _reduced(losses if is_huber else losses / delta, reduction)


def pairwise_distance(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    epsilon: float = 1e-06,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    check_float("pairwise_distance", x)
    return (x - y + epsilon).norm(p, -1, keepdim)


def soft_margin_loss(
    input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None
) -> Tensor:
    if input.shape != label.shape:
        raise ValueError(f"soft_margin_loss: shapes {input.shape} and {label.shape} differ")
    return _reduced(-log_sigmoid(input * converted(label, input.dtype)), reduction)


def margin_ranking_loss(
    input: Tensor,
    other: Tensor,
    label: Tensor,
    margin: float = 0.0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    return _reduced(relu((other - input) * label + margin), reduction)


def kl_div(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    log_target: bool = False,
    name: Name = None,
) -> Tensor:
    check_shape("kl_div", "the label", label, input.shape)
    label = label.detach()
    if log_target:
        losses = _tensor.exp(label) * (label - input)
    else:
        logs = _tensor.log(_tensor.where(label > 0, label, 1))
        losses = _tensor.where(label > 0, label * (logs - input), 0)
    if reduction == "batchmean":
        return _tensor.sum(losses) / (input.shape[0] if input.ndim else 1)
    return _reduced(losses, reduction)


# Two classes.


def binary_cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    label = _fixed("binary_cross_entropy", input, label)
    require((input >= 0) & (input <= 1), "binary_cross_entropy: an input is not between 0 and 1")
    losses = binary_losses(input, label, clip, not input.stop_gradient)
    return _reduced(weighted(losses, weight), reduction)


def log_loss(input: Tensor, label: Tensor, epsilon: float = 1e-4, name: Name = None) -> Tensor:
    label = _fixed("log_loss", input, label)
    return (label - 1) * _tensor.log(1 - input + epsilon) - label * _tensor.log(input + epsilon)


def binary_cross_entropy_with_logits(
    logit: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    label = _fixed("binary_cross_entropy_with_logits", logit, label)
    check_alike("binary_cross_entropy_with_logits", logit, pos_weight)
    losses = logit_losses(logit, label, None if pos_weight is None else pos_weight.detach())
    return _reduced(weighted(_tensor.where(label == -100, 0, losses), weight), reduction)


def sigmoid_focal_loss(
    logit: Tensor,
    label: Tensor,
    normalizer: Tensor | None = None,
    alpha: float = 0.25,
    gamma: float = 2.0,
    reduction: str = "sum",
    name: Name = None,
) -> Tensor:
    if normalizer is not None and normalizer.ndim > 1:
        raise ValueError(f"sigmoid_focal_loss: a normalizer cannot have shape {normalizer.shape}")
    chance = sigmoid(logit)
    wrongness = 1 - (chance * label + (1 - chance) * (1 - label))
    focus = (alpha * label + (1 - alpha) * (1 - label)) * wrongness**gamma
    losses = binary_cross_entropy_with_logits(logit, label, focus, "none")
    return _reduced(losses if normalizer is None else losses / normalizer, reduction)


# Many classes.


def label_smooth(
    label: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.1, name: Name = None
) -> Tensor:
    check_alike("label_smooth", label, prior_dist)
    if not 0 <= epsilon <= 1:
        raise ValueError(f"label_smooth: epsilon {epsilon} is not between 0 and 1")
    count = label.shape[-1]
    prior = 1 / count if prior_dist is None else _tensor.reshape(prior_dist.detach(), count)
    return label * (1 - epsilon) + epsilon * prior


def _picked(op: str, logs: Tensor, column: Tensor, axis: int, weight: Any, ignored: int) -> Any:
    expected = logs.shape
    count, expected[axis] = expected[axis], 1
    if column.shape != expected:
        raise ValueError(f"{op}: labels of shape {column.shape} do not suit shape {logs.shape}")
    if weight is not None and weight.shape != [count]:
        raise ValueError(f"{op}: weights of shape {weight.shape} do not suit {count} classes")
    return class_losses(logs, column, axis, weight, ignored)


def nll_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    check_alike("nll_loss", input, weight)
    check_dtype("nll_loss", "the label", label, int64)
    column = label if label.ndim == input.ndim != 4 else unsqueeze(label, 1)
    weight = None if weight is None else weight.detach()
    losses, shares = _picked("nll_loss", input, column, 1, weight, ignore_index)
    return _reduced(squeeze(losses, 1), reduction, shares)


def cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    soft_label: bool = False,
    axis: int = -1,
    use_softmax: bool = True,
    label_smoothing: float = 0.0,
    name: Name = None,
) -> Tensor:
    axis = _tensor.resolve_axis("cross_entropy", axis, input.ndim)
    check_float("cross_entropy", input)
    if soft_label and ignore_index > 0:
        raise ValueError(f"cross_entropy: soft labels cannot ignore index {ignore_index}")
    logs = log_softmax(widened(input), axis) if use_softmax else _tensor.log(widened(input))
    if label_smoothing > 0:
        is_dense = label.ndim == input.ndim
        rows = moveaxis(label, axis, -1) if is_dense else one_hot(label, input.shape[axis])
        label = moveaxis(label_smooth(rows, None, label_smoothing), -1, axis)
        label, soft_label = converted(label, input.dtype), True

    shares = None
    if soft_label:
        fixed = widened(_fixed("cross_entropy", input, label))
        if weight is not None:
            check_shape("cross_entropy", "the weight", weight, [input.shape[axis]])
            label = converted(label, weight.dtype)
            shares = unsqueeze(_tensor.matmul(moveaxis(label, axis, -1), weight), axis)
        losses = weighted(-_tensor.sum(logs * fixed, axis, True), shares)
        if ignore_index >= 0:  # Paddle ignores nothing, and its mean counts each class of each row
            shares = weighted(_tensor.cast(fixed != ignore_index, logs.dtype), shares)
    else:
        if weight is not None:
            check_integers("cross_entropy", "the label", label)
        if label.dtype.is_floating_point and logs.stop_gradient:  # Paddle's gradient takes none
            label = _tensor.cast(label, int64)
        column = label if label.ndim == input.ndim else unsqueeze(label, axis)
        losses, shares = _picked("cross_entropy", logs, column, axis, weight, ignore_index)
        losses = losses if column is label else squeeze(losses, axis)
        if weight is None and ignore_index < 0:
            shares = None  # Paddle then divides by all the labels, even the ignored ones
    result = _reduced(losses, reduction, shares)
    return result if result.dtype is float64 else converted(result, input.dtype)


def softmax_with_cross_entropy(
    logits: Tensor,
    label: Tensor,
    soft_label: bool = False,
    ignore_index: int = -100,
    numeric_stable_mode: bool = True,
    return_softmax: bool = False,
    axis: int = -1,
) -> Tensor | tuple[Tensor, Tensor]:
    if label.ndim != logits.ndim:
        raise ValueError(f"softmax_with_cross_entropy: labels of shape {label.shape} lack an axis")
    losses = cross_entropy(logits, label, None, ignore_index, "none", soft_label, axis)
    return (losses, softmax(logits, axis)) if return_softmax else losses

"""The common losses."""

from __future__ import annotations

import _tensor
from _composites import converted, int64, losses, widened
from _composites.activations import at_least, log_softmax
from _composites.losses import weighted

from torch._api import Any, Flag, Tensor
from torch._checks import require
from torch.nn._reduction import chosen
from torch.nn.functional.checks import check_alike, check_float, check_shape


def reduced(each: Tensor, reduction: str, shares: Tensor | None = None) -> Tensor:
    """A mean divides by the sum of `shares`, if there are any."""
    if reduction not in ("none", "mean", "sum", "elementwise_mean"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    if reduction == "none":
        return each
    if reduction == "sum":
        return _tensor.sum(each)
    if shares is None:
        return each.mean()
    return _tensor.sum(each) / _tensor.sum(shares)


def _weighed(each: Tensor, weight: Tensor | None, reduction: str) -> Tensor:
    if weight is not None and weight.shape != each.shape:
        raise ValueError(f"weights of shape {list(weight.shape)} do not suit {list(each.shape)}")
    return reduced(weighted(each, weight), reduction, weight)


def _error(op: str, input: Tensor, target: Tensor) -> Tensor:
    error = input - target
    if not error.dtype.is_floating_point:
        raise NotImplementedError(f"{op}: expected real floats, not {error.dtype}")
    return error


def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    error = _error("mse_loss", input, target)
    return _weighed(error * error, weight, chosen(size_average, reduce, reduction))


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    return _weighed(abs(input - target), weight, chosen(size_average, reduce, reduction))


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    if beta < 0:
        raise RuntimeError(f"smooth_l1_loss: beta {beta} is negative")
    error = _error("smooth_l1_loss", input, target) if beta else input - target
    each = losses.huber_losses(error, beta) / beta if beta else abs(error)
    return reduced(each, chosen(size_average, reduce, reduction))


def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    if delta <= 0:
        raise RuntimeError(f"huber_loss: delta {delta} is not positive")
    return reduced(_weighed(losses.huber_losses(input - target, delta), weight, "none"), reduction)


def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    check_float("kl_div", input)
    check_float("kl_div", target)
    each = (
        _tensor.exp(target) * (target - input)
        if log_target
        else target.xlogy(target) - target * input
    )
    reduction = chosen(size_average, reduce, reduction)
    if reduction == "batchmean":
        return _tensor.sum(each) / (input.shape[0] if input.ndim else 1)
    return reduced(each, reduction)


def _check_pair(op: str, input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        raise ValueError(f"{op}: shapes {list(input.shape)} and {list(target.shape)} differ")
    if not (input.dtype.is_floating_point and target.dtype.is_floating_point):
        raise RuntimeError(f"{op}: expected floats, not {input.dtype} and {target.dtype}")


def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    op = "binary_cross_entropy"
    _check_pair(op, input, target)
    check_alike(op, input, target)
    is_chance = (input >= 0) & (input <= 1) & (target >= 0) & (target <= 1)
    require(is_chance, f"{op}: an input or a target is not between 0 and 1")
    each = losses.binary_losses(input, target, at_least, input.requires_grad, True)
    return reduced(
        converted(weighted(each, weight), input.dtype), chosen(size_average, reduce, reduction)
    )


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    op = "binary_cross_entropy_with_logits"
    _check_pair(op, input, target)
    each = weighted(losses.logit_losses(widened(input), target, pos_weight), weight)
    check_shape(op, "the result", each, input.shape)
    return reduced(converted(each, target.dtype), chosen(size_average, reduce, reduction))


def _of_classes(
    op: str,
    logs: Tensor,
    target: Tensor,
    weight: Any,
    ignored: int,
    reduction: str,
    smoothing: float = 0,
) -> Tensor:
    if target.dtype is not int64 and target.dtype is not _tensor.dtype("uint8"):
        raise RuntimeError(f"{op}: classes must be int64, not {target.dtype}")
    if logs.ndim == 1:
        result = _of_classes(
            op, logs[None], _tensor.reshape(target, 1), weight, ignored, reduction, smoothing
        )
        return _tensor.reshape(result, ())
    if logs.ndim == 0 or (target.ndim and target.shape[0] != logs.shape[0]):
        raise ValueError(
            f"{op}: targets of shape {list(target.shape)} do not suit {list(logs.shape)}"
        )
    batch, count, *extent = logs.shape
    check_shape(op, "the target", target, [batch, *extent])
    check_shape(op, "the weight", weight, [count])
    column = converted(target, int64)[:, None]
    each, shares = losses.class_losses(logs, column, 1, weight, ignored)
    if smoothing:
        total = _tensor.sum(_by_class(logs, weight, 1), 1, True)
        each = each * (1 - smoothing) - _tensor.where(column != ignored, total, 0) * (
            smoothing / count
        )
    return reduced(each[:, 0], reduction, shares)


def _by_class(x: Tensor, weight: Tensor | None, axis: int) -> Tensor:
    return x if weight is None else x * weight[(..., *[None] * (x.ndim - 1 - axis))]


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    ignore_index: int = -100,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    check_float("nll_loss", input)
    check_alike("nll_loss", input, weight)
    return _of_classes(
        "nll_loss", input, target, weight, ignore_index, chosen(size_average, reduce, reduction)
    )


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    ignore_index: int = -100,
    reduce: Flag = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    op, reduction, axis = (
        "cross_entropy",
        chosen(size_average, reduce, reduction),
        int(input.ndim > 1),
    )
    check_float(op, input)
    if label_smoothing > 1:
        raise RuntimeError(f"{op}: label_smoothing {label_smoothing} is over 1")
    logs, smoothing = log_softmax(widened(input), axis), max(label_smoothing, 0)
    if not target.dtype.is_floating_point or target.shape != input.shape:
        check_alike(op, input, weight)
        return converted(
            _of_classes(op, logs, target, weight, ignore_index, reduction, smoothing), input.dtype
        )
    if ignore_index >= 0:
        raise RuntimeError(f"{op}: targets that are probabilities have no index to ignore")
    check_shape(op, "the weight", weight, [input.shape[axis]])
    if smoothing:
        target = target * (1 - smoothing) + smoothing / input.shape[axis]
    return reduced(
        -_tensor.sum(_by_class(converted(logs, input.dtype) * target, weight, axis), axis),
        reduction,
    )

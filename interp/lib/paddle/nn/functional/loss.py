"""Loss functions."""

from __future__ import annotations

import _tensor

from paddle._api import Name, Tensor, refuse
from paddle.nn.functional.activation import log_softmax
from paddle.tensor.manipulation import squeeze, unsqueeze
from paddle.tensor.reduction import mean


def _reduced(losses: Tensor, reduction: str) -> Tensor:
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    if reduction == "none":
        return losses
    return mean(losses) if reduction == "mean" else _tensor.sum(losses)


def mse_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    return _reduced((input - label) ** 2, reduction)


def l1_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    return _reduced(abs(input - label), reduction)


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
    refuse(
        "cross_entropy", label_smoothing=label_smoothing, weight=soft_label and weight is not None
    )
    logs = log_softmax(input, axis) if use_softmax else _tensor.log(input)
    if soft_label:
        return _reduced(-_tensor.sum(logs * label, axis, True), reduction)

    column = label if label.ndim == input.ndim else unsqueeze(label, axis)
    counts = column != ignore_index
    classes = _tensor.check_index(_tensor.where(counts, column, 0), input.shape[axis])
    shares = _tensor.cast(counts, input.dtype)
    if weight is not None:
        shares = shares * weight[classes]
    losses = _tensor.where(counts, -_tensor.gather(logs, axis, classes) * shares, 0)
    if reduction != "mean":
        return _reduced(losses if column is label else squeeze(losses, axis), reduction)
    total = _tensor.sum(shares)
    return _tensor.sum(losses) / _tensor.where(total == 0, 1, total)

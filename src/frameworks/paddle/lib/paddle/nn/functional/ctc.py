"""Connectionist temporal classification."""

from __future__ import annotations

import _tensor
from _composites.losses import NEVER, alignment_logs

from paddle._api import Tensor
from paddle.framework import converted, int32, int64, widened
from paddle.nn.functional.activation import log_softmax
from paddle.nn.functional.checks import check_dtype, check_float
from paddle.nn.functional.loss import _reduced


def ctc_loss(
    log_probs: Tensor,
    labels: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    reduction: str = "mean",
    norm_by_times: bool = False,
    zero_infinity: bool = False,
) -> Tensor:
    """Despite its name, `log_probs` holds logits: [time, batch, class].

    As in Paddle, a label too long for its input costs nothing, and `norm_by_times` scales only the
    gradient.
    """
    if log_probs.ndim != 3 or labels.ndim != 2 or labels.shape[0] != log_probs.shape[1]:
        raise ValueError(f"ctc_loss: labels of shape {labels.shape} do not suit {log_probs.shape}")
    check_float("ctc_loss", log_probs)
    check_dtype("ctc_loss", "labels", labels, int32)
    check_dtype("ctc_loss", "input_lengths", input_lengths, int64)
    check_dtype("ctc_loss", "label_lengths", label_lengths, int64)
    steps, batch, classes = log_probs.shape
    if not 0 <= blank < classes:
        raise ValueError(f"ctc_loss: the blank {blank} is not one of {classes} classes")
    times = _tensor.check_index(_tensor.reshape(input_lengths, [batch, 1]), steps + 1)
    lengths = _tensor.check_index(_tensor.reshape(label_lengths, [batch, 1]), labels.shape[1] + 1)

    logs = log_softmax(widened(log_probs))
    total = alignment_logs(logs, labels, times, lengths, blank)
    losses = _tensor.where(total < NEVER / 2, 0, -total)
    if norm_by_times:
        losses = losses.detach() + (losses - losses.detach()) / _tensor.cast(times, logs.dtype)
    if reduction == "mean":
        losses = losses / _tensor.cast(lengths, logs.dtype)
    return converted(_reduced(losses[:, 0], reduction), log_probs.dtype)

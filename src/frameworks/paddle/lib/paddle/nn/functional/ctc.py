"""Connectionist temporal classification."""

from __future__ import annotations

import _tensor

from paddle._api import Tensor
from paddle.framework import converted, int32, int64, widened
from paddle.nn.functional.activation import log_softmax
from paddle.nn.functional.checks import (
    check_dtype,
    check_float,
)
from paddle.nn.functional.loss import _reduced
from paddle.nn.functional.windows import padded

_NEVER = -1e30  # the logarithm of no chance, kept finite for the sake of gradients


def _log_sum(*logs: Tensor) -> Tensor:
    peak = logs[0]
    for other in logs[1:]:
        peak = _tensor.maximum(peak, other)
    peak = peak.detach()
    return peak + _tensor.log(sum([_tensor.exp(each - peak) for each in logs]))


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

    # The states are the labels, with a blank before, between and after them.
    count = 2 * labels.shape[1] + 1
    place, last = _tensor.iota(count, int64), 2 * lengths
    states = _tensor.fill([batch, count], int64, blank)
    states[:, 1::2] = _tensor.cast(labels, int64)
    states = _tensor.check_index(_tensor.where(place < last, states, blank), classes)
    may_skip = states != padded(states, [(2, 0)], blank)[:, :count]
    logs = log_softmax(widened(log_probs))
    emitted = _tensor.gather(logs, 2, _tensor.expand(states, [steps, batch, count]))

    reached = _tensor.where(place == 0, _tensor.fill([batch, 1], logs.dtype, 0), _NEVER)
    for step in range(steps):
        earlier = padded(reached, [(2, 0)], _NEVER)
        skipped = _tensor.where(may_skip, earlier[:, :-2], _NEVER)
        moved = _log_sum(reached, earlier[:, 1:-1], skipped) + emitted[step]
        reached = _tensor.where(step < times, moved, reached)
    ends = padded(reached, [(1, 0)], _NEVER)
    total = _log_sum(_tensor.gather(ends, 1, last), _tensor.gather(ends, 1, last + 1))
    losses = _tensor.where(total < _NEVER / 2, 0, -total)
    if norm_by_times:
        losses = losses.detach() + (losses - losses.detach()) / _tensor.cast(times, logs.dtype)
    if reduction == "mean":
        losses = losses / _tensor.cast(lengths, logs.dtype)
    return converted(_reduced(losses[:, 0], reduction), log_probs.dtype)

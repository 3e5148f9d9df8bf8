"""The losses that take several steps, before any reduction."""

from __future__ import annotations

import _tensor

from _composites import Any, Tensor, converted, int64, rows_of, widened
from _composites.windows import padded

NEVER = -1e30  # the logarithm of no chance, kept finite for the sake of gradients


def _bounded_log(x: Tensor, clip: Any) -> Tensor:
    """At least -100, with a finite gradient at 0."""
    return _tensor.where(x == 0, -100, clip(_tensor.log(_tensor.where(x == 0, 1, x)), -100))


def binary_losses(chance: Tensor, label: Tensor, clip: Any, needs_gradient: bool) -> Tensor:
    """Cross entropy. Near 0 and 1, the divisor of its derivative is bounded."""
    losses = (label - 1) * _bounded_log(1 - chance, clip) - label * _bounded_log(chance, clip)
    if not needs_gradient:
        return losses
    fixed = chance.detach()
    steep = losses.detach() + widened(chance - fixed) * (fixed - label) * 1e12
    is_extreme = widened(fixed * (1 - fixed)) < 1e-12
    return _tensor.where(is_extreme, converted(steep, losses.dtype), losses)


def class_losses(logs: Tensor, column: Tensor, axis: int, weight: Any, ignored: int) -> Any:
    """The loss of each labelled class, and its share in a mean. Both keep the axis."""
    counts = column != ignored
    classes = _tensor.check_index(_tensor.where(counts, column, 0), logs.shape[axis])
    shares = _tensor.cast(counts, logs.dtype)
    shares = shares if weight is None else shares * weight[classes]
    return _tensor.where(counts, -_tensor.gather(logs, axis, classes) * shares, 0), shares


def _log_sum(*logs: Tensor) -> Tensor:
    peak = logs[0]
    for other in logs[1:]:
        peak = _tensor.maximum(peak, other)
    peak = peak.detach()
    return peak + _tensor.log(sum([_tensor.exp(each - peak) for each in logs]))


def alignment_logs(
    logs: Tensor, labels: Tensor, times: Tensor, lengths: Tensor, blank: int
) -> Tensor:
    """CTC: the log of each label's chance. `logs` is [time, batch, class]; counts are columns."""
    steps, batch, classes = logs.shape
    # The states are the labels, with a blank before, between and after them.
    count = 2 * labels.shape[1] + 1
    place, last = _tensor.iota(count, int64), 2 * lengths
    states = _tensor.fill([batch, count], int64, blank)
    states[:, 1::2] = _tensor.cast(labels, int64)
    states = _tensor.check_index(_tensor.where(place < last, states, blank), classes)
    may_skip = states != padded(states, [(2, 0)], blank)[:, :count]
    emitted = _tensor.gather(logs, 2, _tensor.expand(states, [steps, batch, count]))

    limits = _tensor.concat([times, _tensor.cast(may_skip, int64)], 1)
    reached = _tensor.routine(_reached, emitted, limits, [steps], [batch, count], [batch, count])
    ends = padded(reached, [(1, 0)], NEVER)
    return _log_sum(_tensor.gather(ends, 1, last), _tensor.gather(ends, 1, last + 1))


def _reached(flat: Tensor, limits: Tensor, steps: int, batch: int, count: int) -> Tensor:
    """The log of the chance of each state, after each sequence's last step."""
    times, may_skip = limits[:, :1], limits[:, 1:] != 0
    start = _tensor.fill([batch, 1], flat.dtype, 0)
    reached = _tensor.where(_tensor.iota(count, int64) == 0, start, NEVER)
    for step, emitted in enumerate(rows_of(_tensor.reshape(flat, [steps, batch, count]))):
        earlier = padded(reached, [(2, 0)], NEVER)
        skipped = _tensor.where(may_skip, earlier[:, :-2], NEVER)
        moved = _log_sum(reached, earlier[:, 1:-1], skipped) + emitted
        reached = _tensor.where(step < times, moved, reached)
    return reached

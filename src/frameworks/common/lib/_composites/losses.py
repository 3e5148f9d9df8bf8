"""The losses that take several steps, before any reduction."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, converted, int64, rows_of, widened
from _composites.activations import at_least, log_sigmoid
from _composites.windows import padded

NEVER = -1e30  # the logarithm of no chance, kept finite for the sake of gradients


def weighted(losses: Tensor, weight: Tensor | None) -> Tensor:
    return losses if weight is None else losses * weight


def huber_losses(error: Tensor, delta: float) -> Tensor:
    size = abs(error)
    return _tensor.where(size <= delta, 0.5 * size * size, delta * (size - 0.5 * delta))


def logit_losses(logit: Tensor, label: Tensor, pos_weight: Tensor | None) -> Tensor:
    emphasis = None if pos_weight is None else label * (pos_weight - 1) + 1
    return (1 - label) * logit - weighted(log_sigmoid(logit), emphasis)


def label_set_losses(logit: Tensor, label: Tensor) -> Tensor:
    return (label - 1) * log_sigmoid(-logit) - label * log_sigmoid(logit)


def poisson_losses(x: Tensor, label: Tensor, is_log: bool, full: bool, epsilon: float) -> Tensor:
    """`full` adds Stirling's estimate of the logarithm of the label's factorial."""
    rate, log = (_tensor.exp(x), x) if is_log else (x, _tensor.log(x + epsilon))
    losses = rate - label * log
    if not full:
        return losses
    count = _tensor.where(label > 1, label, 1)
    stirling = (count + 0.5) * _tensor.log(count) - count + math.log(2 * math.pi) / 2
    return losses + _tensor.where(label > 1, stirling, 0)


def gaussian_losses(error: Tensor, variance: Tensor, full: bool) -> Tensor:
    losses = (_tensor.log(variance) + error * error / variance) / 2
    return losses + math.log(2 * math.pi) / 2 if full else losses


def triplet_losses(
    distance: Any, anchor: Tensor, positive: Tensor, negative: Tensor, margin: float, swap: bool
) -> Tensor:
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = _tensor.minimum(far, distance(positive, negative))
    return at_least(near - far + margin, 0)


def cosines(a: Tensor, b: Tensor, epsilon: float) -> Tensor:
    first, second = [_tensor.sum(each * each, -1) + epsilon for each in (a, b)]
    return _tensor.sum(a * b, -1) / _tensor.sqrt(first * second)


def class_margins(
    scores: Tensor, labels: Tensor, p: int, margin: float, own: float, weight: Any
) -> Tensor:
    """How far each row's label falls short of leading the other classes by the margin.

    `own` is taken for how far it falls short of itself, which does not count.
    """
    batch, count = scores.shape
    column = _tensor.check_index(_tensor.reshape(labels, [batch, 1]), count)
    shortfalls = at_least(margin - _tensor.gather(scores, 1, column) + scores, 0) ** p
    losses = (_tensor.sum(shortfalls, 1) - own**p) / count
    return weighted(losses, None if weight is None else weight[column[:, 0]])


def _bounded_log(x: Tensor, clip: Any, of_sum: bool = False) -> Tensor:
    """Of `x`, or of 1 + `x`. It is at least -100, with a finite gradient at the pole."""
    is_pole, log = x == (-1 if of_sum else 0), _tensor.log1p if of_sum else _tensor.log
    return _tensor.where(is_pole, -100, clip(log(_tensor.where(is_pole, 1, x)), -100))


def binary_losses(
    chance: Tensor, label: Tensor, clip: Any, needs_gradient: bool, by_log1p: bool = False
) -> Tensor:
    """Cross entropy. Near 0 and 1, the divisor of its derivative is bounded."""
    rest = _bounded_log(-chance if by_log1p else 1 - chance, clip, by_log1p)
    losses = (label - 1) * rest - label * _bounded_log(chance, clip)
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


def transduction_logs(blanks: Tensor, emitted: Tensor, times: Tensor, lengths: Tensor) -> Tensor:
    """RNN-T: the log of each label's chance, from those of a blank and of the label's next class.

    Both are [batch, time, classes so far]. The counts are columns.
    """
    batch, steps, count = blanks.shape
    # A move adds 1 to the time or to the classes, so one move's states lie on a diagonal.
    moves, place = steps + count - 1, _tensor.iota(count, int64)
    time = _tensor.iota([moves, 1], int64) - place
    is_inside = (time >= 0) & (time < times[..., None])
    rows = _tensor.expand(_tensor.where(is_inside, time, 0), [2, batch, moves, count])
    both = _tensor.gather(_tensor.concat([blanks[None], emitted[None]], 0), 2, rows)
    both = _tensor.permute(_tensor.where(is_inside & ~(both < NEVER), both, NEVER), [2, 0, 1, 3])
    sizes = [batch, count]
    reached = _tensor.routine(_transduced, both, times + lengths, [moves], sizes, sizes)
    return _tensor.gather(reached, 1, lengths)[:, 0]


def _transduced(flat: Tensor, limits: Tensor, moves: int, batch: int, count: int) -> Tensor:
    """The log of the chance of each number of classes, after each sequence's last move."""
    start = _tensor.fill([batch, 1], flat.dtype, 0)
    reached = _tensor.where(_tensor.iota(count, int64) == 0, start, NEVER)
    for move, both in enumerate(rows_of(_tensor.reshape(flat, [moves, 2, batch, count]))):
        moved = _log_sum(reached + both[0], padded(reached + both[1], [(1, -1)], NEVER))
        reached = _tensor.where(move < limits, moved, reached)
    return reached


def label_set_margins(scores: Tensor, labels: Tensor) -> Tensor:
    """How far each label falls short of leading each other class by 1. A row's list ends at -1."""
    count = scores.shape[1]
    is_listed = _tensor.cumsum(_tensor.cast(labels < 0, int64), 1) == 0
    classes = _tensor.where(is_listed, labels, 0)
    marks = _tensor.cast(is_listed, int64)
    is_other = _tensor.scatter_add(_tensor.fill(scores.shape, int64, 0), 1, classes, marks) == 0
    shortfalls = _tensor.maximum(
        1 - _tensor.gather(scores, 1, classes)[..., None] + scores[:, None], 0
    )
    counted = _tensor.where(is_listed[..., None] & is_other[:, None], shortfalls, 0)
    return _tensor.sum(counted, [1, 2]) / count

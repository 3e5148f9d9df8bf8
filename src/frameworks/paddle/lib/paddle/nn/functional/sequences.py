"""The transducer's loss, and reading back a beam search."""

from __future__ import annotations

import _tensor
from _composites.losses import transduction_logs

from paddle._api import Name, Tensor
from paddle.framework import converted, int32, int64, widened
from paddle.nn.functional.checks import check_dtype, check_float, check_integers, check_shape
from paddle.nn.functional.loss import _reduced


def rnnt_loss(
    input: Tensor,
    label: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    fastemit_lambda: float = 0.001,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """As on Paddle's CPU, `input` has logs of chances: [batch, time, labels so far, class].

    `fastemit_lambda` scales only the gradient of what is no blank.
    """
    op = "rnnt_loss"
    if input.ndim != 4 or not 0 <= blank < input.shape[3]:
        raise ValueError(f"{op}: shape {input.shape} must have 4 axes, and a class {blank}")
    batch, steps, count, classes = input.shape
    check_float(op, input)
    check_shape(op, "the label", label, [batch, count - 1])
    for each in (label, input_lengths, label_lengths):
        check_dtype(op, "labels and lengths", each, int32)
    times = _tensor.check_index(_tensor.reshape(input_lengths, [batch, 1]) - 1, steps) + 1
    lengths = _tensor.check_index(_tensor.reshape(label_lengths, [batch, 1]), count)
    times, lengths = converted(times, int64), converted(lengths, int64)

    logs, following = widened(input), _tensor.fill([batch, count], int64, blank)
    following[:, :-1] = _tensor.cast(label, int64)
    following = _tensor.where(_tensor.iota(count, int64) < lengths, following, blank)
    places = _tensor.check_index(following, classes)[:, None, :, None]
    emitted = _tensor.gather(logs, 3, _tensor.expand(places, [batch, steps, count, 1]))[..., 0]
    emitted = _tensor.where(emitted.isinf(), emitted, _stressed(emitted, fastemit_lambda))
    losses = -transduction_logs(logs[..., blank], emitted, times, lengths)
    return converted(_reduced(losses, reduction), input.dtype)


def _stressed(x: Tensor, share: float) -> Tensor:
    return x + (x - x.detach()) * share


def gather_tree(ids: Tensor, parents: Tensor) -> Tensor:
    """Both are [time, batch, beam]. Gives the tokens on the way to each beam of the last step."""
    if ids.ndim != 3:
        raise ValueError(f"gather_tree: shape {ids.shape} does not have 3 axes")
    check_integers("gather_tree", "ids", ids)
    check_dtype("gather_tree", "parents", parents, ids.dtype)
    check_shape("gather_tree", "parents", parents, ids.shape)
    ids = ids.detach()
    beams = _tensor.expand(_tensor.iota(ids.shape[2], ids.dtype), ids.shape[1:])
    rows: list[Tensor] = []
    for step in reversed(range(ids.shape[0])):
        rows.append(_tensor.gather(ids[step], 1, _tensor.check_index(beams, ids.shape[2]))[None])
        beams = _tensor.gather(parents[step], 1, beams)
    return _tensor.concat(rows[::-1], 0) if rows else _tensor.cast(ids)

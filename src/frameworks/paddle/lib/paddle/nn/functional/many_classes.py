"""Classifying among very many classes: by a tree, by clusters, by angles, or by a sample."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Name, Sequence, Tensor, refuse
from paddle.framework import converted, float32, int64, measured, require, widened
from paddle.nn.functional.activation import log_softmax, softplus
from paddle.nn.functional.checks import check_alike, check_dtype, check_integers, check_shape
from paddle.nn.functional.common import linear
from paddle.nn.functional.loss import _reduced, softmax_with_cross_entropy
from paddle.tensor.math import clip
from paddle.tensor.reduction import mean


def _heap_paths(label: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The nodes above each leaf of a complete binary tree, then -1; and the turn at each."""
    leaves = _tensor.check_index(label, count) + count
    below = leaves // 2 ** _tensor.iota((count - 1).bit_length(), int64)
    return below // 2 - 1, below % 2


def hsigmoid_loss(
    input: Tensor,
    label: Tensor,
    num_classes: int,
    weight: Tensor,
    bias: Tensor | None = None,
    path_table: Tensor | None = None,
    path_code: Tensor | None = None,
    is_sparse: bool = False,
    name: Name = None,
) -> Tensor:
    """As in Paddle, each place that a short path leaves unused adds log 2."""
    op = "hsigmoid_loss"
    refuse(op, is_sparse=is_sparse)
    if num_classes < 2 or input.ndim != 2 or (path_table is None) != (path_code is None):
        raise ValueError(f"{op}: it takes a matrix, 2 classes or more, and both paths or neither")
    check_alike(op, input, weight, bias)
    check_dtype(op, "the label", label, int64)
    check_shape(op, "the weight", weight, [weight.shape[0], input.shape[1]])
    column = label[:, None] if label.ndim == 1 else label
    check_shape(op, "the column of labels", column, [input.shape[0], 1])
    nodes, turns = (
        _heap_paths(column, num_classes) if path_table is None else (path_table, path_code)
    )
    check_shape(op, "path_code", turns, [input.shape[0], nodes.shape[-1]])
    is_used = _tensor.cumsum(_tensor.cast(nodes < 0, int64), 1) == 0
    nodes = _tensor.check_index(_tensor.where(is_used, nodes, 0), weight.shape[0])
    logits = _tensor.sum(weight[nodes] * input[:, None], -1)
    if bias is not None:
        logits = logits + _tensor.reshape(bias, weight.shape[0])[nodes]
    logits = _tensor.where(is_used, logits, 0)
    logits = clip(logits.detach(), -40, 40) + (logits - logits.detach())  # which bounds no gradient
    return _tensor.sum(softplus(_tensor.where(turns != 0, -logits, logits), 1, 40), 1, True)


def clustered_logs(
    input: Tensor, head_weight: Tensor, tail_weights: Any, head_bias: Tensor | None
) -> Tensor:
    """The log of each class's chance. The head's last columns choose among the tails."""
    head = log_softmax(linear(input, head_weight, head_bias))
    first = head.shape[-1] - len(tail_weights)
    tails = [
        log_softmax(linear(linear(input, narrowing), widening)) + head[..., column, None]
        for column, (narrowing, widening) in enumerate(tail_weights, first)
    ]
    return _tensor.concat([head[..., :first], *tails], -1)


def adaptive_log_softmax_with_loss(
    input: Tensor,
    label: Tensor,
    head_weight: Tensor,
    tail_weights: Any,
    cutoffs: Sequence[int],
    head_bias: Tensor | None = None,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """Every row goes through every tail, so that no size depends on the labels."""
    op = "adaptive_log_softmax_with_loss"
    if label.ndim > 1 or input.ndim != label.ndim + 1 or input.shape[:-1] != label.shape:
        raise ValueError(f"{op}: labels of shape {label.shape} do not suit shape {input.shape}")
    check_integers(op, "the label", label)
    require((label >= 0) & (label < cutoffs[-1]), f"{op}: a label is not below the last cutoff")
    head = log_softmax(linear(input, head_weight, head_bias))

    def picked(logs: Tensor, start: int, stop: int) -> Tensor:
        classes = _tensor.where((label >= start) & (label < stop), label - start, 0)
        return _tensor.gather(logs, label.ndim, classes[..., None])[..., 0]

    result = picked(head, 0, cutoffs[0])
    for tail in range(len(cutoffs) - 1):
        logs = log_softmax(linear(linear(input, tail_weights[tail][0]), tail_weights[tail][1]))
        within = picked(logs, cutoffs[tail], cutoffs[tail + 1]) + head[..., cutoffs[0] + tail]
        result = _tensor.where(label >= cutoffs[tail], within, result)
    return result, mean(-result)


def _check_alone(op: str, group: Any) -> None:
    from paddle.distributed import get_world_size

    refuse(op, group=group is not False and (group is not None or get_world_size() > 1))


def margin_cross_entropy(
    logits: Tensor,
    label: Tensor,
    margin1: float = 1.0,
    margin2: float = 0.5,
    margin3: float = 0.0,
    scale: float = 64.0,
    group: Any = None,
    return_softmax: bool = False,
    reduction: str | None = "mean",
) -> Tensor | tuple[Tensor, Tensor]:
    """The logits are cosines. The label's becomes cos(margin1 * angle + margin2) - margin3."""
    _check_alone("margin_cross_entropy", group)
    check_integers("margin_cross_entropy", "the label", label)
    column, cosines = label if label.ndim == logits.ndim else label[..., None], widened(logits)
    count = logits.shape[-1]
    own = _tensor.gather(cosines, logits.ndim - 1, _tensor.check_index(column, count))
    if margin1 != 1 or margin2 != 0:
        own = _tensor.cos(own.acos() * margin1 + margin2)
    cosines = _tensor.where(column == _tensor.iota(count, column.dtype), own - margin3, cosines)
    losses, chances = softmax_with_cross_entropy(cosines * scale, column, return_softmax=True)
    loss = converted(_reduced(losses, reduction or "none"), logits.dtype)
    return (loss, converted(chances, logits.dtype)) if return_softmax else loss


def class_center_sample(
    label: Tensor, num_classes: int, num_samples: int, group: Any = None
) -> tuple[Tensor, Tensor]:
    """The labels renumbered, and a sample of classes: theirs in order, and then random ones."""
    op = "class_center_sample"
    _check_alone(op, group)
    if label.ndim != 1 or label.size == 0 or not 0 < num_samples <= num_classes:
        raise ValueError(f"{op}: it takes a vector of labels, and samples no more than all classes")
    check_integers(op, "the label", label)
    occurs = _tensor.fill(num_classes, int64, 0)
    occurs[_tensor.check_index(label, num_classes)] = 1
    order = _tensor.where(occurs == 1, -1, _tensor.random([num_classes], float32)).argsort(
        stable=True
    )
    count = measured(op, _tensor.maximum(_tensor.sum(occurs), num_samples))
    renumbered = _tensor.cumsum(occurs, 0)[label] - 1
    return _tensor.cast(renumbered, label.dtype), _tensor.cast(order[:count], label.dtype)

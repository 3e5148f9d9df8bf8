"""The losses that ask for a margin between scores, or between distances."""

from __future__ import annotations

import _tensor
from _composites.losses import class_margins, cosines, label_set_margins, triplet_losses

from paddle._api import Any, Name, Tensor
from paddle.framework import converted, require
from paddle.nn.functional.activation import log_softmax, relu
from paddle.nn.functional.checks import check_alike, check_float, check_integers, check_shape
from paddle.nn.functional.loss import _reduced, pairwise_distance
from paddle.tensor.math import clip


def _by_likeness(label: Tensor, alike: Tensor, unlike: Tensor) -> Tensor:
    """A label is 1 for a pair that is alike, and -1 for one that is not. Others cost nothing."""
    return _tensor.where(label == 1, alike, _tensor.where(label == -1, unlike, 0))


def hinge_embedding_loss(
    input: Tensor, label: Tensor, margin: float = 1.0, reduction: str = "mean", name: Name = None
) -> Tensor:
    check_float("hinge_embedding_loss", input)
    losses = _by_likeness(label, input, relu(margin - input))
    return _reduced(losses if losses.ndim else losses[None], reduction)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    label: Tensor,
    margin: float = 0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    op = "cosine_embedding_loss"
    if label.ndim != 1 or input1.ndim > 2 or not input1.dtype.is_floating_point:
        raise ValueError(f"{op}: labels of shape {label.shape} need a batch of vectors of floats")
    if not label.dtype.is_floating_point and label.dtype.itemsize < 4:
        raise ValueError(f"{op}: labels of {label.dtype} will not do")
    check_shape(op, "input2", input2, input1.shape)
    cosine = cosines(input1, input2, 1e-11)
    return _reduced(_by_likeness(label, 1 - cosine, clip(cosine - margin, 0)), reduction)


def triplet_margin_with_distance_loss(
    input: Tensor,
    positive: Tensor,
    negative: Tensor,
    distance_function: Any = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    def distance(x: Tensor, y: Tensor) -> Tensor:
        if distance_function is None:
            return pairwise_distance(x, y)
        found = distance_function(x, y)
        require(found >= 0, "triplet_margin_with_distance_loss: a distance is negative")
        return found

    return _reduced(_triplet_losses(distance, input, positive, negative, margin, swap), reduction)


def triplet_margin_loss(
    input: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    epsilon: float = 1e-06,
    swap: bool = False,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    def distance(x: Tensor, y: Tensor) -> Tensor:
        return pairwise_distance(x, y, p, epsilon)

    return _reduced(_triplet_losses(distance, input, positive, negative, margin, swap), reduction)


def _triplet_losses(
    distance: Any, anchor: Tensor, positive: Tensor, negative: Tensor, margin: float, swap: bool
) -> Tensor:
    if margin < 0:
        raise ValueError(f"the margin of a triplet cannot be negative, as {margin} is")
    if not anchor.shape == positive.shape == negative.shape:
        raise ValueError(f"shapes {anchor.shape}, {positive.shape} and {negative.shape} differ")
    return triplet_losses(distance, anchor, positive, negative, margin, swap)


def multi_margin_loss(
    input: Tensor,
    label: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    op = "multi_margin_loss"
    check_float(op, input)
    check_integers(op, "the label", label)
    if input.ndim != 2 or label.shape[:1] != input.shape[:1]:
        raise ValueError(f"{op}: labels of shape {label.shape} do not suit shape {input.shape}")
    check_shape(op, "the weight", weight, [input.shape[1]])
    return _reduced(class_margins(input, label, p, margin, margin, weight), reduction)


def multi_label_margin_loss(
    input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None
) -> Tensor:
    """A row of `label` lists classes, up to its first -1."""
    op = "multi_label_margin_loss"
    if not input.ndim == label.ndim == 2 or input.shape[0] != label.shape[0]:
        raise ValueError(f"{op}: labels of shape {label.shape} do not suit shape {input.shape}")
    check_float(op, input)
    check_integers(op, "the label", label)
    require((label >= -1) & (label < input.shape[1]), f"{op}: a label is not a class, nor -1")
    return _reduced(label_set_margins(input, label), reduction)


def npair_loss(anchor: Tensor, positive: Tensor, labels: Tensor, l2_reg: float = 0.002) -> Tensor:
    if anchor.ndim != 2 or anchor.size == 0 or labels.shape[:1] != anchor.shape[:1]:
        raise ValueError(f"npair_loss: labels of shape {labels.shape} do not suit {anchor.shape}")
    check_alike("npair_loss", anchor, positive)
    check_shape("npair_loss", "positive", positive, anchor.shape)
    batch = anchor.shape[0]
    column = _tensor.reshape(labels, [batch, 1])
    matches = converted(column == column.T, anchor.dtype)
    logs = log_softmax(_tensor.matmul(anchor, positive.T)) * matches
    entropy = -_tensor.sum(_tensor.sum(logs, 1) / _tensor.sum(matches, 1))
    return (entropy + _tensor.sum(anchor * anchor + positive * positive) * (l2_reg / 4)) / batch

"""The losses of margins, counts, measurements and alignments."""

from __future__ import annotations

import _tensor
import _torch
from _composites import converted, int64, losses, widened
from _composites.activations import at_least, log_sigmoid, relu

import torch
from torch._api import Any, Flag, Tensor
from torch._checks import require
from torch.nn._reduction import chosen
from torch.nn.functional.checks import check_float, check_shape
from torch.nn.functional.loss import reduced
from torch.nn.functional.norm import pairwise_distance


def _check_ranks(op: str, x: Tensor, *others: Tensor) -> None:
    if any([other.ndim != x.ndim for other in others]):
        raise RuntimeError(f"{op}: its operands must have one number of axes")


def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    each = -log_sigmoid(input * _tensor.expand(converted(target, input.dtype), input.shape))
    return reduced(each, chosen(size_average, reduce, reduction))


def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    _check_ranks("margin_ranking_loss", input1, input2, target)
    return reduced(
        relu((input2 - input1) * target + margin), chosen(size_average, reduce, reduction)
    )


def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    unlike = _tensor.where(target != 1, relu(margin - input), 0)
    return reduced(
        unlike + _tensor.where(target != -1, input, 0), chosen(size_average, reduce, reduction)
    )


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    _check_ranks("cosine_embedding_loss", input1, input2, target[None])
    if target.ndim > 1:
        raise RuntimeError(f"cosine_embedding_loss: targets of shape {target.shape} are no vector")
    cosine = losses.cosines(input1, input2, 1e-12)
    unlike = _tensor.where(target == -1, relu(cosine - margin), 0)
    return reduced(
        _tensor.where(target == 1, 1 - cosine, unlike), chosen(size_average, reduce, reduction)
    )


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Any = None,
    margin: float = 1.0,
    swap: Flag = False,
    reduction: str = "mean",
) -> Tensor:
    if margin <= 0:
        raise ValueError(f"the margin of a triplet must be positive, not {margin}")
    _check_ranks("the loss of a triplet", anchor, positive, negative)
    distance = pairwise_distance if distance_function is None else distance_function
    return reduced(
        losses.triplet_losses(distance, anchor, positive, negative, margin, swap), reduction
    )


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-06,
    swap: Flag = False,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    def distance(x: Tensor, y: Tensor) -> Tensor:
        return pairwise_distance(x, y, p, eps)

    options: Any = {
        "margin": margin,
        "swap": swap,
        "reduction": chosen(size_average, reduce, reduction),
    }
    return triplet_margin_with_distance_loss(
        anchor, positive, negative, distance_function=distance, **options
    )


def _rows(op: str, scores: Tensor, classes: Tensor) -> Tensor:
    check_float(op, scores)
    if scores.ndim > 2 or classes.dtype is not int64:
        raise RuntimeError(f"{op}: expected a matrix of scores, and classes of int64")
    return torch.atleast_2d(scores)


def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    op = "multi_margin_loss"
    if p not in (1, 2):
        raise ValueError(f"{op}: p must be 1 or 2, not {p}")
    scores = _rows(op, input, target)
    check_shape(op, "the weight", weight, scores.shape[1:])
    each = losses.class_margins(scores, target, p, margin, max(margin, 0), weight)
    return reduced(_tensor.reshape(each, target.shape), chosen(size_average, reduce, reduction))


def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    """A row of `target` lists classes, up to its first -1."""
    op = "multilabel_margin_loss"
    scores = _rows(op, input, target)
    check_shape(op, "the target", target, input.shape)
    require((target >= -1) & (target < scores.shape[1]), f"{op}: a target is not a class, nor -1")
    each = losses.label_set_margins(scores, torch.atleast_2d(target))
    return reduced(_tensor.reshape(each, input.shape[:-1]), chosen(size_average, reduce, reduction))


def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    each = losses.weighted(losses.label_set_losses(input, target), weight)
    return reduced(
        _tensor.sum(each, input.ndim - 1) / input.shape[-1], chosen(size_average, reduce, reduction)
    )


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: Flag = False,
    size_average: Flag = None,
    eps: float = 1e-08,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    return reduced(
        losses.poisson_losses(input, target, log_input, full, eps),
        chosen(size_average, reduce, reduction),
    )


def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Any,
    full: Flag = False,
    eps: float = 1e-06,
    reduction: str = "mean",
) -> Tensor:
    """The least variance is `eps`, but the gradient passes that bound."""
    if not isinstance(var, Tensor):
        var = _tensor.fill(input.shape, input.dtype, var)
    var = var[..., None] if var.shape == input.shape[:-1] else var
    misfits = [size for size, own in zip(var.shape, input.shape, strict=False) if size != own]
    if var.ndim != input.ndim or misfits not in ([], [1]):
        raise ValueError(
            f"gaussian_nll_loss: variances of shape {var.shape} do not suit {input.shape}"
        )
    require(~(var < 0), "gaussian_nll_loss: a variance is negative", ValueError)
    bounded = at_least(var.detach(), eps) + (var - var.detach())
    return reduced(losses.gaussian_losses(input - target, bounded, full), reduction)


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Any,
    target_lengths: Any,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    check_float("ctc_loss", log_probs)
    logs = widened(log_probs if log_probs.ndim == 3 else log_probs[:, None])
    steps, batch, classes = logs.shape
    times, lengths = [
        _tensor.reshape(torch.as_tensor(each).long(), [batch, 1])
        for each in (input_lengths, target_lengths)
    ]
    if targets.ndim == 1:  # one after another
        places = _tensor.iota(_tensor.measure(_tensor.max(lengths), "ctc_loss"), int64)
        starts = _tensor.cumsum(lengths, 0) - lengths
        targets = targets[_tensor.where(places < lengths, starts + places, 0)]
    if not 0 <= blank < classes:
        raise RuntimeError(f"ctc_loss: the blank {blank} is not one of {classes} classes")
    fits = (times >= 0) & (times <= steps) & (lengths >= 0) & (lengths <= targets.shape[1])
    require(fits, "ctc_loss: a length is out of range")
    each = -losses.alignment_logs(at_least(logs, losses.NEVER), targets, times, lengths, blank)[
        :, 0
    ]
    if logs.requires_grad:  # PyTorch's gradient is that by the logits of which these are the logs
        is_live = _tensor.iota([steps, 1, 1], int64) < times
        mass = _tensor.sum(_tensor.where(is_live, _tensor.exp(logs), 0), [0, 2])
        each = each + (mass - mass.detach())
    is_impossible = each > -losses.NEVER / 2
    each = _tensor.where(is_impossible, 0, each) if zero_infinity else each / ~is_impossible
    if reduction == "mean":
        each = each / at_least(lengths[:, 0], 1)
    return converted(reduced(each if log_probs.ndim == 3 else each[0], reduction), log_probs.dtype)


for _function in list(globals().values()):
    _torch.check_calls(_function)

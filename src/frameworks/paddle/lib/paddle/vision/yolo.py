"""The loss of one scale of YOLOv3 (Redmon and Farhadi, 2018). A box is its centre and its sides,
as shares of the image."""

from __future__ import annotations

import _tensor

from paddle._api import Name, Sequence, Tensor
from paddle.framework import converted, int64, require
from paddle.nn.functional import binary_cross_entropy_with_logits
from paddle.tensor.math import sigmoid
from paddle.vision.boxes import cells


def _surprise(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _overlap(gap: Tensor | float, these: Tensor, those: Tensor) -> Tensor:
    """Intersection over union, from the sides and the gap between the centres."""
    sides = _tensor.minimum((these + those) / 2 - abs(gap), _tensor.minimum(these, those))
    shared = _tensor.prod(_tensor.maximum(sides, 0), -1)
    return shared / (_tensor.prod(these, -1) + _tensor.prod(those, -1) - shared)


def yolo_loss(
    x: Tensor,
    gt_box: Tensor,
    gt_label: Tensor,
    anchors: Sequence[int],
    anchor_mask: Sequence[int],
    class_num: int,
    ignore_thresh: float,
    downsample_ratio: int,
    gt_score: Tensor | None = None,
    use_label_smooth: bool = True,
    name: Name = None,
    scale_x_y: float = 1.0,
) -> Tensor:
    """A true box is learnt in the cell of its centre, if the anchor most like it is in the mask."""
    count, fields = len(anchor_mask), 5 + class_num
    if (
        not anchors
        or len(anchors) % 2
        or not all([0 <= k < len(anchors) // 2 for k in anchor_mask])
    ):
        raise ValueError(f"yolo_loss: {anchor_mask} does not pick from the pairs {anchors}")
    if x.ndim != 4 or x.shape[1] != count * fields or x.shape[2] != x.shape[3] or class_num < 1:
        raise ValueError(
            f"yolo_loss: {x.shape} is no square for {count} anchors, {class_num} classes"
        )
    batch, _, side, _ = x.shape
    score = _tensor.fill(gt_label.shape, x.dtype, 1) if gt_score is None else gt_score.detach()
    if gt_box.ndim != 3 or not gt_box.shape == [*gt_label.shape, 4] == [batch, *score.shape[1:], 4]:
        raise ValueError(f"yolo_loss: {gt_box.shape} and {gt_label.shape} are not {batch} lists")
    grid = _tensor.reshape(x, [batch, count, fields, side, side]).transpose([0, 1, 3, 4, 2])
    priors = _tensor.from_data(list(anchors), x.dtype).reshape([-1, 2]) / (downsample_ratio * side)
    chosen = _tensor.from_data(list(anchor_mask), int64)
    boxes = converted(gt_box.detach(), x.dtype)
    is_box = _tensor.min(boxes[..., 2:], -1) >= 1e-6
    boxes = _tensor.where(is_box[..., None], boxes, 0.5)
    centres, sides = boxes[..., :2], boxes[..., 2:]

    # What each true box asks of its own prediction.
    best = _tensor.argmax(_overlap(0, sides[:, :, None], priors), -1)
    is_anchor = best[..., None] == chosen
    is_learnt, cell = is_box & _tensor.max(is_anchor, -1), (centres * side).trunc()
    is_inside = _tensor.min((cell >= 0) & (cell < side), -1)
    require(is_inside | ~is_learnt, "yolo_loss: the centre of a box is outside its image")
    column, row = _tensor.cast(cell, int64).unbind(-1)
    place = _tensor.where(
        is_learnt, (_tensor.argmax(is_anchor, -1) * side + row) * side + column, 0
    )
    rows = _tensor.reshape(grid, [batch, count * side * side, fields])
    own = _tensor.gather(rows, 1, _tensor.expand(place[..., None], [-1, -1, fields]))
    misses = _surprise(own[..., :2], centres * side - cell)
    misses = misses + abs(own[..., 2:4] - _tensor.log(sides / priors[best]))
    doubt = min(1 / class_num, 1 / 40) if use_label_smooth else 0
    is_class = _tensor.cast(gt_label, int64)[..., None] == _tensor.iota(class_num, int64)
    classes = _surprise(own[..., 5:], _tensor.cast(is_class, x.dtype) * (1 - 2 * doubt) + doubt)
    each = _tensor.sum(misses, -1) * (2 - _tensor.prod(sides, -1)) + _tensor.sum(classes, -1)
    learnt = _tensor.sum(_tensor.where(is_learnt, each * score, 0), 1)

    # Any other prediction should see no object, unless it is close to one.
    guess = grid.detach()[..., None, :]
    within = sigmoid(guess[..., :2]) * scale_x_y - (scale_x_y - 1) / 2
    middle = (cells(side, side, x)[:, :, None] + within) / side
    extent = _tensor.exp(guess[..., 2:4]) * priors[chosen][:, None, None, None]
    spread = slice(None), None, None, None
    is_close = _overlap(middle - centres[spread], extent, sides[spread]) > ignore_thresh
    weights = -_tensor.cast((is_close & is_box[spread]).any(-1), x.dtype).flatten(1)
    spare = _tensor.concat([weights, weights[:, :1]], 1)  # for the boxes that are not learnt
    place = _tensor.where(is_learnt, place, weights.shape[1])
    weights = _tensor.scatter(spare, 1, place, converted(score, x.dtype))[:, :-1]
    is_object = weights > 1e-5
    weights = _tensor.where(is_object, weights, _tensor.cast(weights > -0.5, x.dtype))
    seen = _surprise(rows[..., 4], _tensor.cast(is_object, x.dtype))
    return learnt + _tensor.sum(seen * weights, 1)

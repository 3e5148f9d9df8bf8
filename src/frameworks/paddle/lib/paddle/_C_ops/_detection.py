"""The kernels behind `paddle.vision.ops`."""

from __future__ import annotations

from paddle._api import Any, Tensor
from paddle.vision import ops, suppression


def matrix_nms(bboxes: Tensor, scores: Tensor, /, *options: Any) -> tuple[Tensor, Tensor, Tensor]:
    threshold, nms_top_k, keep_top_k, post_threshold, gaussian, sigma, background, normalized = (
        options
    )
    limits = threshold, post_threshold, nms_top_k, keep_top_k
    rows, counts, places = ops.matrix_nms(
        bboxes, scores, *limits, gaussian, sigma, background, normalized, True
    )
    return rows, places, counts


def multiclass_nms3(*args: Any) -> tuple[Tensor, Tensor, Tensor]:
    return suppression.multiclass_nms3(*args)


def roi_align(
    x: Tensor, boxes: Tensor, boxes_num: Tensor, height: int, width: int, /, *options: Any
) -> Tensor:
    return ops.roi_align(x, boxes, boxes_num, (height, width), *options)


def deformable_conv(
    x: Tensor, offset: Tensor, filter: Tensor, mask: Tensor | None, /, *options: Any
) -> Tensor:
    strides, paddings, dilations, deformable_groups, groups, _batch_step = options
    return ops.deform_conv2d(
        x, offset, filter, None, strides, paddings, dilations, deformable_groups, groups, mask
    )


def box_coder(
    prior_box: Tensor, prior_box_var: Tensor | None, target_box: Tensor, /, *options: Any
) -> Tensor:
    code_type, box_normalized, axis, variance = options
    if prior_box_var is None:
        prior_box_var = list(variance) or [1.0] * 4
    return ops.box_coder(prior_box, prior_box_var, target_box, code_type, box_normalized, axis)


def yolo_box(x: Tensor, img_size: Tensor, /, *options: Any) -> tuple[Tensor, Tensor]:
    anchors, classes, threshold, ratio, clips, *more = options
    return ops.yolo_box(x, img_size, anchors, classes, threshold, ratio, clips, None, *more)


def prior_box(input: Tensor, image: Tensor, /, *options: Any) -> tuple[Tensor, Tensor]:
    least, most, ratios, variances, flips, clips, step_w, step_h, offset, order = options
    shapes = least, most, ratios, variances, flips, clips
    return ops.prior_box(input, image, *shapes, (step_w, step_h), offset, order)


def generate_proposals(*args: Any) -> tuple[Tensor, Tensor, Tensor]:
    return ops.generate_proposals(*args + (True,))


def distribute_fpn_proposals(
    fpn_rois: Tensor, rois_num: Tensor | None, /, *options: Any
) -> tuple[list[Tensor], list[Tensor], Tensor]:
    regions, restored, counts = ops.distribute_fpn_proposals(fpn_rois, *options + (rois_num,))
    return regions, counts, restored

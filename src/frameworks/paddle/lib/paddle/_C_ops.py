"""The kernels that programs call by their internal names."""

from __future__ import annotations

import _tensor

from paddle._api import Tensor
from paddle.framework import converted, widened
from paddle.vision import suppression
from paddle.vision.suppression import multiclass_nms3 as multiclass_nms3


def squared_l2_norm(x: Tensor) -> Tensor:
    wide = widened(x)
    return converted(_tensor.reshape(_tensor.sum(wide * wide), 1), x.dtype)


def argsort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False
) -> tuple[Tensor, Tensor]:
    order = x.argsort(axis, descending)
    return _tensor.gather(x, axis, order), order


def matrix_nms(
    bboxes: Tensor,
    scores: Tensor,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    post_threshold: float = 0.0,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
) -> tuple[Tensor, Tensor, Tensor]:
    limits = score_threshold, post_threshold, nms_top_k, keep_top_k
    options = use_gaussian, gaussian_sigma, background_label, normalized
    rows, counts, places = suppression.matrix_nms(bboxes, scores, *limits, *options, True)
    return rows, places, counts

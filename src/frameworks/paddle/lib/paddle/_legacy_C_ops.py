"""The kernels of `_C_ops` in their older form, with a name before each option."""

from __future__ import annotations

from paddle import _C_ops
from paddle._api import Any, Tensor


def _named(options: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(options[::2], options[1::2], strict=True))


def argsort(x: Tensor, *options: Any) -> tuple[Tensor, Tensor]:
    return _C_ops.argsort(x, **_named(options))


def matrix_nms(bboxes: Tensor, scores: Tensor, *options: Any) -> tuple[Tensor, Tensor, Tensor]:
    return _C_ops.matrix_nms(bboxes, scores, **_named(options))


def multiclass_nms3(
    bboxes: Tensor, scores: Tensor, rois_num: Tensor | None, *options: Any
) -> tuple[Tensor, Tensor, Tensor]:
    return _C_ops.multiclass_nms3(bboxes, scores, rois_num, **_named(options))

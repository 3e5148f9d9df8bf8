"""The kernels of `_C_ops` in their older form, with a name before each option."""

from __future__ import annotations

from paddle._api import Any, Tensor
from paddle._C_ops import _detection, _tensors


def _in_order(kernel: str, given: tuple[Any, ...], required: str, **defaults: Any) -> list[Any]:
    """The options as `_C_ops` takes them."""
    named = dict(zip(given[::2], given[1::2], strict=True))
    names = [*required.split(), *defaults]
    if set(defaults | named) != set(names):
        raise TypeError(f"{kernel}: the options are {names}, not {list(named)}")
    return [(defaults | named)[name] for name in names]


def argsort(x: Tensor, *options: Any) -> tuple[Tensor, Tensor]:
    defaults = {"axis": -1, "descending": False, "stable": False}
    return _tensors.argsort(x, *_in_order("argsort", options, "", **defaults))


_LIMITS = "score_threshold nms_top_k keep_top_k"


def matrix_nms(bboxes: Tensor, scores: Tensor, *options: Any) -> tuple[Tensor, Tensor, Tensor]:
    defaults = {"post_threshold": 0.0, "use_gaussian": False, "gaussian_sigma": 2.0}
    defaults |= {"background_label": 0, "normalized": True}
    return _detection.matrix_nms(
        bboxes, scores, *_in_order("matrix_nms", options, _LIMITS, **defaults)
    )


def multiclass_nms3(
    bboxes: Tensor, scores: Tensor, rois_num: Tensor | None, *options: Any
) -> tuple[Tensor, Tensor, Tensor]:
    defaults = {"nms_threshold": 0.3, "normalized": True, "nms_eta": 1.0, "background_label": 0}
    ordered = _in_order("multiclass_nms3", options, _LIMITS, **defaults)
    return _detection.multiclass_nms3(bboxes, scores, rois_num, *ordered)


def box_coder(
    prior_box: Tensor, prior_box_var: Tensor | None, target_box: Tensor, *options: Any
) -> Tensor:
    defaults = {
        "code_type": "encode_center_size",
        "box_normalized": True,
        "axis": 0,
        "variance": [],
    }
    ordered = _in_order("box_coder", options, "", **defaults)
    return _detection.box_coder(prior_box, prior_box_var, target_box, *ordered)

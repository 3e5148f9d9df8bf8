"""Making boxes from what a detector predicts. A box is [left, top, right, bottom]."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, Name, Sequence, Tensor
from paddle.tensor.manipulation import stack
from paddle.tensor.math import clip, sigmoid


def cells(height: int, width: int, like: Tensor) -> Tensor:
    """The column and the row of each cell: [height, width, 2]"""
    columns, rows = _tensor.iota(width, like.dtype), _tensor.iota([height, 1], like.dtype)
    return stack([_tensor.expand(each, [height, width]) for each in (columns, rows)], -1)


def yolo_box(
    x: Tensor,
    img_size: Tensor,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: Name = None,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """The box and the scores of each anchor in each cell, which are 0 below `conf_thresh`."""
    count, fields = len(anchors) // 2, 5 + class_num
    if x.ndim != 4 or len(anchors) % 2 or x.shape[1] != count * (fields + iou_aware):
        raise ValueError(
            f"yolo_box: shape {x.shape} does not suit anchors {anchors} and {class_num} classes"
        )
    batch, _, height, width = x.shape
    if img_size.shape != [batch, 2]:
        raise ValueError(f"yolo_box: img_size has shape {img_size.shape}, not {[batch, 2]}")
    x = x.detach()
    grid = _tensor.reshape(x[:, count * iou_aware :], [batch, count, fields, height, width])
    grid = _tensor.permute(grid, [0, 1, 3, 4, 2])
    confidence = sigmoid(grid[..., 4:5])
    if iou_aware:
        overlap = sigmoid(x[:, :count, :, :, None])
        confidence = confidence ** (1 - iou_aware_factor) * overlap**iou_aware_factor

    image = _tensor.reshape(_tensor.cast(img_size[:, ::-1], x.dtype), [batch, 1, 1, 1, 2])
    cell = image / _tensor.from_data([width, height], x.dtype)
    within = sigmoid(grid[..., :2]) * scale_x_y - (scale_x_y - 1) / 2
    centre = (cells(height, width, x) + within) * cell
    priors = _tensor.reshape(_tensor.from_data(list(anchors), x.dtype), [count, 1, 1, 2])
    half = _tensor.exp(grid[..., 2:4]) * priors * cell / (2 * downsample_ratio)
    low, high = centre - half, centre + half
    if clip_bbox:
        low, high = _tensor.maximum(low, 0), _tensor.minimum(high, image - 1)

    def listed(values: Tensor) -> Tensor:
        values = _tensor.where(confidence < conf_thresh, 0, values)
        return _tensor.reshape(values, [batch, count * height * width, values.shape[-1]])

    return listed(_tensor.concat([low, high], -1)), listed(confidence * sigmoid(grid[..., 5:]))


def _as_list(given: Any) -> list[float]:
    return list(given) if isinstance(given, (list, tuple)) else [] if given is None else [given]


def prior_box(
    input: Tensor,
    image: Tensor,
    min_sizes: Any,
    max_sizes: Any = None,
    aspect_ratios: Any = (1.0,),
    variance: Sequence[float] = (0.1, 0.1, 0.2, 0.2),
    flip: bool = False,
    clip: bool = False,
    steps: Sequence[float] = (0.0, 0.0),
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """The anchors of SSD, as shares of the image, and their variances: [height, width, n, 4]"""
    smallest, largest = _as_list(min_sizes), _as_list(max_sizes)
    if input.ndim != 4 or image.ndim != 4 or len(steps) != 2:
        raise ValueError(f"prior_box: shapes {input.shape} and {image.shape} with steps {steps}")
    if largest and len(largest) != len(smallest):
        raise ValueError(f"prior_box: sizes {smallest} and {largest} do not pair up")
    ratios = [1.0]
    for ratio in _as_list(aspect_ratios):
        if all(abs(ratio - known) >= 1e-6 for known in ratios):
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    sizes: list[list[float]] = []
    for place, size in enumerate(smallest):
        square, *oblong = [[size * math.sqrt(r), size / math.sqrt(r)] for r in ratios]
        large = [[math.sqrt(size * largest[place])] * 2] if largest else []
        sizes += [square, *(large + oblong if min_max_aspect_ratios_order else oblong + large)]

    def constant(values: Any) -> Tensor:
        return _tensor.from_data(list(values), input.dtype)

    height, width = input.shape[2:]
    whole = constant([image.shape[3], image.shape[2]])
    step = constant(steps) if all(steps) else whole / constant([width, height])
    centre = ((cells(height, width, input) + offset) * step)[:, :, None]
    half = constant(sizes) / 2
    boxes = _tensor.concat([(centre - half) / whole, (centre + half) / whole], -1)
    variances = _tensor.cast(_tensor.expand(constant(variance), boxes.shape))
    return boxes.clip(0, 1) if clip else boxes, variances


def decoded(priors: Tensor, deltas: Tensor, pixel: int, most: float | None = None) -> Tensor:
    """Moves each prior by a share of its size, and scales it by a logarithm of at most `most`."""
    size = priors[..., 2:] - priors[..., :2] + pixel
    centre = deltas[..., :2] * size + (priors[..., :2] + size / 2)
    half = _tensor.exp(clip(deltas[..., 2:], None, most)) * size / 2
    return _tensor.concat([centre - half, centre + half - pixel], -1)


def box_coder(
    prior_box: Tensor,
    prior_box_var: Any,
    target_box: Tensor,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    name: Name = None,
) -> Tensor:
    if code_type not in ("encode_center_size", "decode_center_size"):
        raise ValueError(f"box_coder: there is no code_type {code_type!r}")
    encodes, pixel = code_type == "encode_center_size", 0 if box_normalized else 1
    if prior_box.ndim != 2 or target_box.ndim != (2 if encodes else 3):
        raise ValueError(f"box_coder: shapes {prior_box.shape} and {target_box.shape} do not fit")
    priors, targets = prior_box.detach(), target_box.detach()
    variances = _tensor.from_data(prior_box_var, priors.dtype)
    if not encodes:
        if axis == 1:
            priors, variances = priors[:, None], variances[..., None, :]
        return decoded(priors, targets * variances, pixel)
    size = priors[:, 2:] - priors[:, :2] + pixel
    low, high = targets[:, None, :2], targets[:, None, 2:]
    shift = ((low + high) / 2 - (priors[:, :2] + size / 2)) / size
    return _tensor.concat([shift, _tensor.log(abs((high - low + pixel) / size))], -1) / variances

"""Choosing among boxes. How many there will be depends on their values, so each is a break."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Name, Sequence, Tensor, refuse
from paddle.framework import int32, int64
from paddle.tensor.search import argsort
from paddle.vision.boxes import decoded


def _areas(boxes: Tensor, pixel: int) -> Tensor:
    """Unless boxes are normalised, they count their last `pixel` too."""
    sides = boxes[..., 2:] - boxes[..., :2]
    return _tensor.where(_tensor.min(sides, -1) < 0, 0, _tensor.prod(sides + pixel, -1))


def _overlaps(these: Tensor, those: Tensor, pixel: int) -> Tensor:
    """Intersection over union."""
    low = _tensor.maximum(these[..., :2], those[..., :2])
    high = _tensor.minimum(these[..., 2:], those[..., 2:])
    shared = _areas(_tensor.concat([low, high], -1), pixel)
    union = _areas(these, pixel) + _areas(those, pixel) - shared
    return _tensor.where(_tensor.min(high - low, -1) < 0, 0, shared / union)


def _places(op: str, holds: Tensor) -> Tensor:
    return _tensor.nonzero(holds, op)[:, 0]


def _best(scores: Tensor, limit: int | None) -> Tensor:
    """The places of the highest scores, best first. A negative limit is none."""
    return argsort(scores, 0, True)[: None if limit is None or limit < 0 else limit]


def _candidates(op: str, scores: Tensor, threshold: float, limit: int) -> Tensor:
    places = _places(op, scores > threshold)
    return places[_best(scores[places], limit)]


def _survivors(
    op: str, boxes: Tensor, threshold: float, pixel: int = 0, eta: float = 1.0
) -> Tensor:
    """The places of the boxes that overlap no earlier survivor by more than `threshold`."""
    worst = _tensor.fill(boxes.shape[0], boxes.dtype, 0)
    kept: list[int] = []
    while len(rest := _places(op, worst <= threshold if kept else worst == 0)):
        kept.append(rest.item(0))
        overlaps = _overlaps(boxes[kept[-1]], boxes, pixel)
        if op == "nms":  # which alone lets boxes of no area coincide
            overlaps = _tensor.where(overlaps == overlaps, overlaps, 0)
        worst = _tensor.maximum(worst, overlaps)
        worst[kept[-1]] = math.inf
        threshold *= eta if eta < 1 and threshold > 0.5 else 1
    return _tensor.from_data(kept, int64)


def nms(
    boxes: Tensor,
    iou_threshold: float = 0.3,
    scores: Tensor | None = None,
    category_idxs: Tensor | None = None,
    categories: Sequence[int] | None = None,
    top_k: int | None = None,
) -> Tensor:
    """As in Paddle, `top_k` counts only when there are categories."""
    if boxes.ndim != 2 or boxes.shape[1] != 4:
        raise ValueError(f"nms: shape {boxes.shape} is not that of a list of boxes")
    if scores is None:
        return _survivors("nms", boxes.detach(), iou_threshold)
    if category_idxs is None:
        order = _best(scores, None)
        return order[nms(boxes[order], iou_threshold)]
    assert categories is not None, "nms: category_idxs needs categories"
    assert top_k is None or top_k <= len(scores), f"nms: there are not {top_k} boxes"
    is_kept = _tensor.fill(scores.shape, "bool", False)
    for category in categories:
        members = _places("nms", category_idxs == category)
        is_kept[members[nms(boxes[members], iou_threshold, scores[members])]] = True
    kept = _places("nms", is_kept)
    return kept[_best(scores[kept], top_k)]


class _Detections:
    """Gathers rows of [label, score, *box], and for each its place in the input."""

    def __init__(self, like: Tensor) -> None:
        self.rows = [_tensor.fill([0, 6], like.dtype, 0)]
        self.places = [_tensor.fill(0, int64, 0)]

    def add(self, rows: Tensor, places: Tensor) -> None:
        self.rows.append(rows)
        self.places.append(places)

    def add_class(self, label: int, scores: Tensor, boxes: Tensor, places: Tensor) -> None:
        labels = _tensor.fill([len(scores), 1], scores.dtype, label)
        self.add(_tensor.concat([labels, scores[:, None], boxes], 1), places)

    def joined(self) -> tuple[Tensor, Tensor]:
        return _tensor.concat(self.rows, 0), _tensor.concat(self.places, 0)

    def of_batch(self) -> tuple[Tensor, Tensor, Tensor]:
        """With how many came from each call of `add`."""
        rows, places = self.joined()
        counts = _tensor.from_data([len(each) for each in self.rows[1:]], int32)
        return rows, _tensor.cast(places[:, None], int32), counts


def _check_batch(op: str, bboxes: Tensor, scores: Tensor) -> None:
    if scores.ndim != 3 or bboxes.shape != [scores.shape[0], scores.shape[2], 4]:
        raise ValueError(f"{op}: boxes of shape {bboxes.shape} do not suit shape {scores.shape}")


def _spans(op: str, counts: Tensor) -> list[tuple[int, int]]:
    ends = _tensor.read_sizes(_tensor.cumsum(counts, 0), op)
    return list(zip([0, *ends], ends, strict=False))


def multiclass_nms3(
    bboxes: Tensor,
    scores: Tensor,
    rois_num: Tensor | None,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    nms_threshold: float = 0.3,
    normalized: bool = True,
    nms_eta: float = 1.0,
    background_label: int = 0,
) -> tuple[Tensor, Tensor, Tensor]:
    """Takes boxes [batch, n, 4] with scores [batch, class, n], or else a box for each class:
    [n, class, 4] with [n, class], where `rois_num` divides n among the images."""
    op, bboxes, scores = "multiclass_nms3", bboxes.detach(), scores.detach()
    refuse(op, polygons=bboxes.shape[-1] in (8, 16, 24, 32))
    shares_boxes = scores.ndim != 2
    if shares_boxes:
        _check_batch(op, bboxes, scores)
        batch, classes, count = scores.shape
        spans = [(image * count, (image + 1) * count) for image in range(batch)]
        scores = _tensor.reshape(_tensor.permute(scores, [0, 2, 1]), [batch * count, classes])
        bboxes = _tensor.expand(_tensor.reshape(bboxes, [len(scores), 1, 4]), [*scores.shape, 4])
    elif rois_num is None or bboxes.shape != [*scores.shape, 4]:
        raise ValueError(f"{op}: shape {scores.shape} needs rois_num, and a box for each score")
    else:
        classes, spans = scores.shape[1], _spans(op, rois_num)

    found = _Detections(scores)
    for start, stop in spans:
        image = _Detections(scores)
        for label in range(classes):
            if label == background_label:
                continue
            places = _candidates(op, scores[start:stop, label], score_threshold, nms_top_k) + start
            boxes = bboxes[:, label]
            places = places[_survivors(op, boxes[places], nms_threshold, 1 - normalized, nms_eta)]
            places = places if shares_boxes else places.sort()
            index = places if shares_boxes else places * classes + label
            image.add_class(label, scores[:, label][places], boxes[places], index)
        rows, places = image.joined()
        kept = _best(rows[:, 1], keep_top_k).sort()
        found.add(rows[kept], places[kept])
    return found.of_batch()


def _decays(boxes: Tensor, pixel: int, sigma: float | None) -> Tensor:
    """A box fades by its overlap with each better one, and less if that has faded itself."""
    order = _tensor.iota(len(boxes), int64)
    is_better = order[:, None] < order
    overlaps = _tensor.where(is_better, _overlaps(boxes[:, None], boxes, pixel), 0)
    worst = _tensor.max(overlaps, 0)[:, None]
    if sigma is None:
        decays = (1 - overlaps) / (1 - worst)
    else:
        decays = _tensor.exp((worst * worst - overlaps * overlaps) * sigma)
    return _tensor.min(_tensor.where(is_better & (decays < 1), decays, 1), 0)


def matrix_nms(
    bboxes: Tensor,
    scores: Tensor,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    return_rois_num: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    op, bboxes, scores = "matrix_nms", bboxes.detach(), scores.detach()
    _check_batch(op, bboxes, scores)
    batch, classes, count = scores.shape
    found = _Detections(scores)
    for number in range(batch):
        image = _Detections(scores)
        for label in range(classes):
            places = _candidates(op, scores[number, label], score_threshold, nms_top_k)
            if label == background_label or not len(places):
                continue
            boxes = bboxes[number][places]
            decays = _decays(boxes, 1 - normalized, gaussian_sigma if use_gaussian else None)
            faded = scores[number, label][places] * decays
            image.add_class(label, faded, boxes, places + number * count)
        rows, places = image.joined()
        kept = _candidates(op, rows[:, 1], post_threshold, keep_top_k)
        found.add(rows[kept], places[kept])
    rows, places, counts = found.of_batch()
    return rows, counts if return_rois_num else None, places if return_index else None


def generate_proposals(
    scores: Tensor,
    bbox_deltas: Tensor,
    img_size: Tensor,
    anchors: Tensor,
    variances: Tensor,
    pre_nms_top_n: int = 6000,
    post_nms_top_n: int = 1000,
    nms_thresh: float = 0.5,
    min_size: float = 0.1,
    eta: float = 1.0,
    pixel_offset: bool = False,
    return_rois_num: bool = False,
    name: Name = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """The regions of Faster R-CNN. An image that has none gets one of zeros."""
    op, pixel = "generate_proposals", int(pixel_offset)
    assert return_rois_num, f"{op}: return_rois_num must be true"
    anchors, variances = [_tensor.reshape(each.detach(), [-1, 4]) for each in (anchors, variances)]
    found = []
    for number in range(len(scores)):
        chances = _tensor.reshape(_tensor.permute(scores[number].detach(), [1, 2, 0]), -1)
        deltas = _tensor.reshape(_tensor.permute(bbox_deltas[number].detach(), [1, 2, 0]), [-1, 4])
        best = _best(chances, pre_nms_top_n or None)
        boxes = decoded(anchors[best], deltas[best] * variances[best], pixel, math.log(1000 / 16))
        image = img_size[number].detach()[[1, 0, 1, 0]]
        boxes = _tensor.maximum(_tensor.minimum(boxes, image - pixel), 0)
        sides = boxes[:, 2:] - boxes[:, :2] + pixel
        fits = sides >= max(min_size, 1.0)
        if pixel_offset:
            fits = fits & (boxes[:, :2] + sides / 2 <= image[:2])
        kept = _places(op, _tensor.min(fits, 1))
        if nms_thresh > 0:
            kept = kept[_survivors(op, boxes[kept], nms_thresh, pixel, eta)]
            kept = kept[:post_nms_top_n] if post_nms_top_n > 0 else kept
        rows = _tensor.concat([boxes[kept], chances[best][kept][:, None]], 1)
        found.append(rows if len(rows) else _tensor.fill([1, 5], rows.dtype, 0))
    counts = _tensor.from_data([len(rows) for rows in found], int32)
    rows = _tensor.concat(found, 0)
    return _tensor.cast(rows[:, :4]), _tensor.cast(rows[:, 4:]), counts


def distribute_fpn_proposals(
    fpn_rois: Tensor,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = False,
    rois_num: Tensor | None = None,
    name: Name = None,
) -> tuple[list[Tensor], Tensor, list[Tensor]]:
    """The regions of each level, where each region went, and how many each image has in each."""
    op, regions = "distribute_fpn_proposals", fpn_rois.detach()
    assert 0 < min_level < max_level, f"{op}: there are no levels {min_level} to {max_level}"
    assert rois_num is not None, f"{op}: rois_num is needed"
    scales = _tensor.sqrt(_areas(regions, int(pixel_offset))) / refer_scale
    levels = _tensor.floor((scales + 1e-8).log2() + refer_level).clip(min_level, max_level)
    members = [_places(op, levels == level) for level in range(min_level, max_level + 1)]
    ends = _tensor.cumsum(_tensor.cast(rois_num, int64), 0)[:, None]
    starts = ends - _tensor.cast(rois_num, int64)[:, None]
    counts = [_tensor.sum(_tensor.cast((starts <= m) & (m < ends), int32), 1) for m in members]
    restored = _tensor.cast(argsort(_tensor.concat(members, 0))[:, None], int32)
    return [regions[each] for each in members], restored, counts

"""Choosing among boxes.

How many there will be depends on their values. Each function works on shapes that do not, with a
mask of those still in the running, and picks the results out once at the end.
"""

from __future__ import annotations

import math

import _tensor

from paddle._api import Name, Sequence, Tensor, refuse
from paddle.framework import boolean, converted, float32, float64, int32, int64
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


def _best(scores: Tensor, limit: int | None, among: Tensor | None = None) -> Tensor:
    """The places of the highest scores in each row, best first. A negative limit is none."""
    scores = scores if among is None else _tensor.where(among, scores, -math.inf)
    return argsort(scores.detach(), -1, True)[..., : None if limit is None or limit < 0 else limit]


def _rows(x: Tensor) -> Tensor:
    """One row for each image."""
    return _tensor.reshape(x, [len(x), math.prod(x.shape[1:])])


def _boxes_at(boxes: Tensor, places: Tensor) -> Tensor:
    return _tensor.gather(boxes, -2, _tensor.expand(places[..., None], [*places.shape, 4]))


def _survives(
    boxes: Tensor,
    among: Tensor,
    threshold: float,
    pixel: int = 0,
    eta: float = 1.0,
    spares_empty: bool = False,
) -> Tensor:
    """Which of the boxes `among` each row overlap no earlier survivor by more than `threshold`."""
    dtype = float64 if boxes.dtype is float64 else float32
    *rows, count = among.shape
    boxes = _tensor.expand(converted(boxes.detach(), dtype), [*rows, count, 4])
    entries = _tensor.concat([boxes, _tensor.cast(among[..., None], dtype)], -1)
    settings = [_tensor.fill([*rows, 1], dtype, n) for n in (threshold, eta, pixel, spares_empty)]
    packed = _tensor.concat([*settings, _tensor.reshape(entries, [*rows, count * 5])], -1)
    return _tensor.suppress(packed, -1)[..., len(settings) :: 5] != 0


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
    order = _tensor.iota(len(boxes), int64) if scores is None else _best(scores, None)
    among = _tensor.fill([1, len(boxes)], boolean, True)
    if scores is None or category_idxs is None:
        top_k = None
    else:
        assert categories is not None, "nms: category_idxs needs categories"
        assert top_k is None or top_k <= len(scores), f"nms: there are not {top_k} boxes"
        own = category_idxs[order][None]
        among = _tensor.concat([~among, *[own == category for category in categories]], 0)
    survives = _survives(boxes[order], among, iou_threshold, spares_empty=True)
    kept = order[_places("nms", _tensor.max(survives, 0))]
    kept = kept if scores is None else _tensor.found_in(kept, scores)
    return kept if top_k is None or top_k < 0 else kept[:top_k]


def _detections(
    op: str, is_chosen: Tensor, labels: Tensor, scores: Tensor, boxes: Tensor, places: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Rows of [label, score, *box], the place of each in the input, and how many each image has."""
    chosen = _places(op, _tensor.reshape(is_chosen, is_chosen.size))
    columns = [_tensor.cast(labels, scores.dtype)[..., None], scores[..., None], boxes]
    rows = _tensor.reshape(_tensor.concat(columns, -1), [is_chosen.size, 6])[chosen]
    places = _tensor.reshape(places, [is_chosen.size, 1])[chosen]
    return rows, _tensor.cast(places, int32), _tensor.sum(_tensor.cast(is_chosen, int32), 1)


def _check_batch(op: str, bboxes: Tensor, scores: Tensor) -> None:
    if scores.ndim != 3 or bboxes.shape != [scores.shape[0], scores.shape[2], 4]:
        raise ValueError(f"{op}: boxes of shape {bboxes.shape} do not suit shape {scores.shape}")


def _belongs(counts: Tensor, places: Tensor) -> Tensor:
    """[image, place]: whether it is one of that image's, where each has the next `counts`."""
    counts = _tensor.cast(counts, int64)[:, None]
    ends = _tensor.cumsum(counts, 0)
    return (ends - counts <= places) & (places < ends)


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
        bboxes, among = bboxes[:, None], scores > score_threshold
    elif rois_num is None or bboxes.shape != [*scores.shape, 4]:
        raise ValueError(f"{op}: shape {scores.shape} needs rois_num, and a box for each score")
    else:
        batch, (count, classes) = len(rois_num), scores.shape
        bboxes = _tensor.permute(bboxes, [1, 0, 2])
        scores = _tensor.expand(scores.T, [batch, classes, count])
        among = (scores > score_threshold) & _belongs(rois_num, _tensor.iota(count, int64))[:, None]
    bboxes = _tensor.expand(bboxes, [batch, classes, count, 4])
    labels = _tensor.iota([classes, 1], int64)
    among = among & (labels != background_label)

    order = _best(scores, nms_top_k, among)
    among = _tensor.gather(among, -1, order)
    among = _survives(_boxes_at(bboxes, order), among, nms_threshold, 1 - normalized, nms_eta)
    if shares_boxes:
        places = order + _tensor.iota([batch, 1, 1], int64) * count
    else:
        by_place = argsort(order)
        order, among = _tensor.gather(order, -1, by_place), _tensor.gather(among, -1, by_place)
        places = order * classes + labels
    scores, among = _tensor.gather(scores, -1, order), _rows(among)
    best = _best(_rows(scores), keep_top_k, among)
    none = _tensor.fill(among.shape, boolean, False)
    is_chosen = _tensor.scatter(none, -1, best, _tensor.gather(among, -1, best))
    labels = _tensor.expand(labels, order.shape)
    return _detections(op, is_chosen, labels, scores, _boxes_at(bboxes, order), places)


def _decays(boxes: Tensor, pixel: int, sigma: float | None) -> Tensor:
    """A box fades by its overlap with each better one, and less if that has faded itself."""
    order = _tensor.iota(boxes.shape[1], int64)
    is_better = order[:, None] < order
    overlaps = _tensor.where(is_better, _overlaps(boxes[:, :, None], boxes[:, None], pixel), 0)
    worst = _tensor.max(overlaps, 1)[..., None]
    if sigma is None:
        decays = (1 - overlaps) / (1 - worst)
    else:
        decays = _tensor.exp((worst * worst - overlaps * overlaps) * sigma)
    return _tensor.min(_tensor.where(is_better & (decays < 1), decays, 1), 1)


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
    labels = _tensor.iota([classes, 1], int64)
    among = (scores > score_threshold) & (labels != background_label)
    order = _best(scores, nms_top_k, among)
    if order.size:  # the work is quadratic, so it stops where the candidates do
        most = _tensor.max(_tensor.sum(_tensor.cast(among, int64), -1))
        order = order[..., : _tensor.maximum(most, 2)]
    boxes = _boxes_at(_tensor.expand(bboxes[:, None], [batch, classes, count, 4]), order)
    faded = _tensor.gather(scores, -1, order)
    sigma = gaussian_sigma if use_gaussian else None
    for label in range(classes if order.size else 0):
        faded[:, label] = faded[:, label] * _decays(boxes[:, label], 1 - normalized, sigma)
    among = _rows(_tensor.gather(among, -1, order) & (faded > post_threshold))
    best = _best(_rows(faded), keep_top_k, among)
    boxes = _boxes_at(_tensor.reshape(boxes, [*among.shape, 4]), best)
    places = order + _tensor.iota([batch, 1, 1], int64) * count
    among, labels, faded, places = [
        _tensor.gather(_rows(each), -1, best)
        for each in (among, _tensor.expand(labels, order.shape), faded, places)
    ]
    rows, places, counts = _detections(op, among, labels, faded, boxes, places)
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
    found, masks = [], []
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
        is_kept = _tensor.min(fits, 1)
        if nms_thresh > 0:
            is_kept = _survives(boxes, is_kept, nms_thresh, pixel, eta)
            if post_nms_top_n > 0:
                is_kept = is_kept & (is_kept.cumsum(0) <= post_nms_top_n)
        found.append(_tensor.concat([boxes, chances[best][:, None]], 1))
        found.append(_tensor.fill([1, 5], boxes.dtype, 0))
        masks.append(_tensor.concat([is_kept, ~is_kept.any()[None]], 0)[None])
    is_chosen = _tensor.concat(masks, 0)
    counts = _tensor.sum(_tensor.cast(is_chosen, int32), 1)
    rows = _tensor.concat(found, 0)[_places(op, _tensor.reshape(is_chosen, -1))]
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
    counts = [_tensor.sum(_tensor.cast(_belongs(rois_num, each), int32), 1) for each in members]
    restored = _tensor.cast(argsort(_tensor.concat(members, 0))[:, None], int32)
    return [regions[each] for each in members], restored, counts

"""Pooling regions of interest over bins of whole pixels."""

from __future__ import annotations

import _tensor

from paddle import nn
from paddle._api import Name, Shape, Tensor
from paddle.framework import int64, require
from paddle.nn.functional.checks import check_alike
from paddle.nn.functional.windows import is_channel_last, per_axis


def owners(op: str, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
    """[region, image]: whether it is in that image, where each has the next `boxes_num`."""
    is_channel_last(op, x, 2, "NCHW")
    check_alike(op, x, boxes)
    batch = x.shape[0]
    if boxes.ndim != 2 or boxes.shape[1] != 4 or boxes_num.shape != [batch]:
        raise ValueError(
            f"{op}: shapes {boxes.shape} and {boxes_num.shape} are not {batch} lists of boxes"
        )
    counts, region = _tensor.cast(boxes_num, int64), _tensor.iota([boxes.shape[0], 1], int64)
    require(_tensor.sum(counts) == boxes.shape[0], f"{op}: boxes_num does not count the boxes")
    ends = _tensor.cumsum(counts, 0)
    return (ends - counts <= region) & (region < ends)


def _rounded(x: Tensor) -> Tensor:
    """Halves go away from 0."""
    whole = x.trunc()
    return whole + (2 * (x - whole)).trunc()


def _edges(length: Tensor, bins: int) -> Tensor:
    """How far into each region its bins begin and end: [region, bins + 1]"""
    return _tensor.iota(bins + 1, length.dtype) * (length / bins)[:, None]


def _peaks(flat: Tensor, bounds: Tensor, channels: int, height: int, width: int) -> Tensor:
    """Where in its channel each bin's first maximum is. A row of `bounds` has a bin's image, top,
    bottom, left and right."""
    x, places = _tensor.reshape(flat, [channels, -1, height, width]), []
    for image, top, bottom, left, right in bounds.tolist():
        place = _tensor.fill([channels, 1], int64, 0)
        if top < bottom and left < right:
            inside = _tensor.reshape(x[:, image, top:bottom, left:right], [channels, -1])
            within, across = _tensor.argmax(inside, 1, True), right - left
            place = (image * height + top + within // across) * width + left + within % across
        places.append(place)
    return _tensor.concat(places, 1)


def roi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Shape,
    spatial_scale: float = 1.0,
    name: Name = None,
) -> Tensor:
    is_own = owners("roi_pool", x, boxes, boxes_num)
    rows, columns = per_axis("roi_pool", "output_size", output_size, 2)
    (_, channels, height, width), shape = x.shape, [boxes.shape[0], rows, columns]
    if _tensor.count(boxes) == 0 or _tensor.count(x) == 0:
        return _tensor.expand(_tensor.sum(x[:0]), [shape[0], channels, rows, columns]).clone()
    corners = _rounded(boxes.detach() * spatial_scale)
    sides = _tensor.maximum(corners[:, 2:] - corners[:, :2] + 1, 1)
    bounds = [_tensor.argmax(is_own, 1)[:, None, None]]
    for axis, bins, size in (1, rows, height), (0, columns, width):
        edges = _edges(sides[:, axis], bins)
        for end in _tensor.floor(edges[:, :-1]), _tensor.ceil(edges[:, 1:]):
            end = _tensor.cast(end + corners[:, axis, None], int64).clip(0, size)
            bounds.append(end[:, :, None] if axis else end[:, None])
    table = _tensor.concat([_tensor.expand(each, shape)[..., None] for each in bounds], -1)
    table, planes = _tensor.reshape(table, [-1, 5]), x.transpose([1, 0, 2, 3]).flatten(1)
    sizes, found = [channels, height, width], [channels, table.shape[0]]
    places = _tensor.routine(_peaks, planes.detach(), table, None, sizes, found, int64)
    has_pixels = (table[:, 1] < table[:, 2]) & (table[:, 3] < table[:, 4])
    peaks = _tensor.where(has_pixels, _tensor.gather(planes, 1, places), 0)
    return _tensor.cast(_tensor.reshape(peaks, [channels, *shape]).transpose([1, 0, 2, 3]))


def _shares(start: Tensor, length: Tensor, bins: int, size: int) -> Tensor:
    """Along one axis, the share that each pixel has in each bin's mean: [region, bin, pixel]"""
    edges, pixel = (
        (_edges(length, bins) + start[:, None])[..., None],
        _tensor.iota(size, start.dtype),
    )
    is_inside = (_tensor.floor(edges[:, :-1]) <= pixel) & (pixel < _tensor.ceil(edges[:, 1:]))
    ones = _tensor.cast(is_inside, start.dtype)
    return ones / _tensor.maximum(_tensor.sum(ones, -1, True), 1)


def psroi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Shape,
    spatial_scale: float = 1.0,
    name: Name = None,
) -> Tensor:
    """Each bin is a mean over channels of its own."""
    is_own = owners("psroi_pool", x, boxes, boxes_num)[..., None]
    rows, columns = per_axis("psroi_pool", "output_size", output_size, 2)
    (batch, channels, height, width), regions = x.shape, boxes.shape[0]
    if min(rows, columns) < 1 or channels % (rows * columns):
        raise ValueError(f"psroi_pool: {channels} channels do not fill {rows} by {columns} bins")
    corners, kept = _rounded(boxes.detach()), channels // (rows * columns)
    start = corners[:, :2] * spatial_scale
    sides = _tensor.maximum((corners[:, 2:] + 1) * spatial_scale - start, 0.1)
    across = _shares(start[:, 0], sides[:, 0], columns, width)[:, None]
    down = _shares(start[:, 1], sides[:, 1], rows, height)
    grid = _tensor.reshape(x, [batch, kept, rows, columns, height, width])
    bands = []
    for row in range(rows):
        lines = grid[:, :, row].transpose([0, 3, 1, 2, 4]).flatten(2).flatten(0, 1)
        band = _tensor.where(is_own, down[:, row, None], 0).flatten(1) @ lines
        band = _tensor.reshape(band, [regions, kept, columns, width])
        bands.append(_tensor.sum(band * across, -1)[:, :, None])
    return _tensor.concat(bands, 2)


class RoIPool(nn.Layer):
    def __init__(self, output_size: Shape, spatial_scale: float = 1.0) -> None:
        super().__init__()
        self._output_size, self._spatial_scale = output_size, spatial_scale

    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
        return roi_pool(x, boxes, boxes_num, self._output_size, self._spatial_scale)

    def extra_repr(self) -> str:
        return f"output_size={self._output_size}, spatial_scale={self._spatial_scale}"


class PSRoIPool(nn.Layer):
    def __init__(self, output_size: Shape, spatial_scale: float = 1.0) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale

    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
        return psroi_pool(x, boxes, boxes_num, self.output_size, self.spatial_scale)

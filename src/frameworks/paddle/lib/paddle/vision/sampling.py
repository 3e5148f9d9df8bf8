"""Reading images between their pixels: deformable convolution, and regions of interest."""

from __future__ import annotations

import math

import _tensor
from _composites.resampling import sampled

from paddle import nn
from paddle._api import Any, Name, Shape, Tensor
from paddle.framework import converted
from paddle.nn.functional.checks import check_alike, check_shape
from paddle.nn.functional.windows import is_channel_last, per_axis, per_channel, read_windows
from paddle.vision.regions import owners


def deform_conv2d(
    x: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Shape = 0,
    dilation: Shape = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    mask: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """`offset` moves each place of each window down and then right, and `mask` scales it."""
    op = "deform_conv2d"
    is_channel_last(op, x, 2, "NCHW")
    check_alike(op, x, offset, weight, mask)
    batch, channels, *extent = x.shape
    filters, depth, *kernel = weight.shape
    if depth * groups != channels or filters % groups or channels % deformable_groups:
        raise ValueError(f"{op}: a weight of shape {weight.shape} does not suit shape {x.shape}")
    check_shape(op, "the bias", bias, [filters])
    windows = read_windows(
        op, extent, kernel, stride, per_axis(op, "padding", padding, 2, 0), dilation
    )
    area, count = math.prod(kernel), math.prod(windows.counts)
    for each, fields in (offset, 2), (mask, 1):
        expected = [batch, deformable_groups * area * fields, *windows.counts]
        if each is not None and each.shape != expected:
            raise ValueError(f"{op}: expected shape {expected}, not {each.shape}")

    lead = [batch * deformable_groups, 1]
    moves = _tensor.reshape(converted(offset, x.dtype), [*lead, *kernel, 2, *windows.counts])
    coordinates = []
    for axis, ones in enumerate([[1], []]):
        within = _tensor.iota([kernel[axis], *ones, 1, 1], x.dtype) * windows.dilation[axis]
        between = _tensor.iota([windows.counts[axis], *ones], x.dtype) * windows.stride[axis]
        at = moves[:, :, :, :, axis] + (within + between - windows.margins[axis][0])
        coordinates.append(_tensor.reshape(at, [*lead, area * count]))
    planes = _tensor.reshape(x, [lead[0], channels // deformable_groups, *extent])
    columns = sampled(planes, coordinates, "bilinear")
    if mask is not None:
        columns = columns * _tensor.reshape(converted(mask, x.dtype), [*lead, area * count])
    result = _tensor.matmul(
        _tensor.reshape(converted(weight, x.dtype), [groups, filters // groups, depth * area]),
        _tensor.reshape(columns, [batch, groups, depth * area, count]),
    )
    result = _tensor.reshape(result, [batch, filters, *windows.counts])
    return result if bias is None else result + per_channel(op, bias, result)


class DeformConv2D(nn.Layer):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Shape = 0,
        dilation: Shape = 1,
        deformable_groups: int = 1,
        groups: int = 1,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        super().__init__()
        op = "DeformConv2D"
        if in_channels % groups != 0:
            raise ValueError(f"{op}: {in_channels} channels do not make {groups} groups")
        self._in_channels, self._out_channels = in_channels, out_channels
        self._deformable_groups, self._groups = deformable_groups, groups
        self._weight_attr, self._bias_attr, self._channel_dim = weight_attr, bias_attr, 1
        self._kernel_size = per_axis(op, "kernel_size", kernel_size, 2)
        self._stride = per_axis(op, "stride", stride, 2)
        self._padding = per_axis(op, "padding", padding, 2, 0)
        self._dilation = per_axis(op, "dilation", dilation, 2)
        std = math.sqrt(2 / (in_channels * math.prod(self._kernel_size)))
        self.weight = self.create_parameter(
            [out_channels, in_channels // groups, *self._kernel_size],
            weight_attr,
            default_initializer=nn.initializer.Normal(0.0, std),
        )
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)

    def forward(self, x: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        options = self._stride, self._padding, self._dilation, self._deformable_groups, self._groups
        return deform_conv2d(x, offset, self.weight, self.bias, *options, mask)


# A bin's own samples are over half a pixel apart, so this many cover all that touch one pixel.
_NEAR_A_PIXEL = 6


def _shares(start: Tensor, length: Tensor, bins: int, size: int, samples: int) -> Tensor:
    """Along one axis, the share that each pixel has in each bin's mean: [region, bin, pixel]

    Unless `samples` is positive, a bin has as many as it is long. Going through the pixels, and
    not through the samples, gives shapes that do not depend on that.
    """
    width = (length / bins)[:, None, None, None]
    start = start[:, None, None, None] + width * _tensor.iota([bins, 1, 1], start.dtype)
    pixel = _tensor.iota([size, 1], start.dtype)
    count = _tensor.fill((), start.dtype, samples) if samples > 0 else _tensor.ceil(width)
    step = width / count
    sample = _tensor.iota(samples if samples > 0 else _NEAR_A_PIXEL, start.dtype)
    if samples <= 0:
        sample = sample + _tensor.maximum(_tensor.floor((pixel - 1 - start) / step - 0.5), 0)
    at = start + (sample + 0.5) * step
    nearness = 1 - abs(at.clip(0, size - 1) - pixel)
    counts = (sample < count) & (at >= -1) & (at <= size) & (nearness > 0)
    return _tensor.sum(_tensor.where(counts, nearness / count, 0), -1)


def roi_align(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Shape,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
    name: Name = None,
) -> Tensor:
    """Bilinear sampling is separable, so a region is two matrix products with its image."""
    is_own = owners("roi_align", x, boxes, boxes_num)[:, :, None]
    batch, channels, height, width = x.shape
    rows, columns = per_axis("roi_align", "output_size", output_size, 2)
    regions = boxes.shape[0]
    corners = converted(boxes.detach(), x.dtype) * spatial_scale - (0.5 if aligned else 0)
    sides = corners[:, 2:] - corners[:, :2]
    sides = sides if aligned else _tensor.maximum(sides, 1)
    across = _shares(corners[:, 0], sides[:, 0], columns, width, sampling_ratio)
    down = _shares(corners[:, 1], sides[:, 1], rows, height, sampling_ratio)

    lines = _tensor.reshape(_tensor.permute(x, [0, 2, 1, 3]), [batch * height, channels * width])
    bands = []
    for row in range(rows):  # one at a time, to bound the memory
        shares = _tensor.where(is_own, down[:, row, None], 0)
        band = _tensor.reshape(shares, [regions, batch * height]) @ lines
        bands.append((_tensor.reshape(band, [regions, channels, width]) @ across.mT)[:, :, None])
    return _tensor.concat(bands, 2)


class RoIAlign(nn.Layer):
    def __init__(self, output_size: Shape, spatial_scale: float = 1.0) -> None:
        super().__init__()
        self._output_size, self._spatial_scale = output_size, spatial_scale

    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor, aligned: bool = True) -> Tensor:
        return roi_align(x, boxes, boxes_num, self._output_size, self._spatial_scale, -1, aligned)

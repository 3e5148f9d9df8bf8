"""Convolution, and the patches that it multiplies."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites.convolution import convolved, spread_back
from _composites.windows import Windows, same_margins

from paddle._api import Any, Name, Shape, Tensor
from paddle.nn.functional.checks import check_float, check_shape
from paddle.nn.functional.windows import (
    channels_first,
    channels_restored,
    is_channel_last,
    margins_of,
    per_axis,
    per_channel,
    read_windows,
)


def _check_weight(op: str, x: Tensor, weight: Tensor, groups: int, transposed: bool) -> None:
    if weight.dtype is not x.dtype:
        raise ValueError(f"{op}: the input is {x.dtype} but the weight is {weight.dtype}")
    check_float(op, x)
    if (
        weight.ndim != x.ndim
        or weight.shape[0] == 0
        or groups < 1
        or weight.shape[0] % groups != 0
        or x.shape[1] != (weight.shape[0] if transposed else weight.shape[1] * groups)
    ):
        raise ValueError(
            f"{op}: a weight of shape {weight.shape} does not suit "
            f"{x.shape[1]} channels in {groups} groups"
        )


def _finished(op: str, result: Tensor, bias: Tensor | None, channel_last: bool) -> Tensor:
    if bias is not None:
        bias = _tensor.expand(bias, [result.shape[1]]) if bias.shape == [1] else bias
        check_shape(op, "the bias", bias, [result.shape[1]])
        result = result + per_channel(op, bias, result)
    return channels_restored(result, channel_last)


def convolve(
    rank: int,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Shape,
    padding: Any,
    dilation: Shape,
    groups: int,
    data_format: str,
) -> Tensor:
    op = f"conv{rank}d"
    channel_last = is_channel_last(op, x, rank, data_format)
    x = channels_first(x, channel_last)
    _check_weight(op, x, weight, groups, False)
    stride = [_sotto.constant(step) for step in per_axis(op, "stride", stride, rank)]
    windows = read_windows(
        op, x.shape[2:], weight.shape[2:], stride, padding, dilation, channel_last
    )
    return _finished(op, convolved(windows, x, weight, groups), bias, channel_last)


def convolve_transposed(
    rank: int,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Shape,
    padding: Any,
    output_padding: Shape,
    dilation: Shape,
    groups: int,
    output_size: Shape,
    data_format: str,
) -> Tensor:
    op = f"conv{rank}d_transpose"
    channel_last = is_channel_last(op, x, rank, data_format)
    x = channels_first(x, channel_last)
    _check_weight(op, x, weight, groups, True)
    counts, kernel = list(x.shape[2:]), list(weight.shape[2:])
    steps, gaps = per_axis(op, "stride", stride, rank), per_axis(op, "dilation", dilation, rank)
    padding = padding.upper() if isinstance(padding, str) else padding
    if padding == "SAME":
        margins, gaps = same_margins(counts, kernel, steps), [1] * rank
    else:
        margins = margins_of(op, 0 if padding == "VALID" else padding, rank, channel_last)
    least = [
        (count - 1) * step + gap * (size - 1) + 1 - before - after
        for count, step, gap, size, (before, after) in zip(
            counts, steps, gaps, kernel, margins, strict=True
        )
    ]
    extra = per_axis(op, "output_padding", output_padding, rank, 0)
    if output_size is not None:
        if any(extra):
            raise ValueError(f"{op}: give output_size or output_padding, not both")
        extra = [
            n - low
            for n, low in zip(per_axis(op, "output_size", output_size, rank), least, strict=True)
        ]
    extent = [low + more for low, more in zip(least, extra, strict=True)]
    if any(size < 1 for size in extent) or not all(
        0 <= more < step for more, step in zip(extra, steps, strict=True)
    ):
        raise ValueError(f"{op}: {counts} cannot become {extent} with a stride of {steps}")
    kernel = per_axis(op, "kernel_size", kernel, rank)
    windows = Windows(op, extent, kernel, steps, gaps, margins, "to zero")
    return _finished(op, spread_back(windows, x, weight, groups), bias, channel_last)


def conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Any = 0,
    dilation: Shape = 1,
    groups: int = 1,
    data_format: str = "NCL",
    name: Name = None,
) -> Tensor:
    return convolve(1, x, weight, bias, stride, padding, dilation, groups, data_format)


def conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Any = 0,
    dilation: Shape = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    return convolve(2, x, weight, bias, stride, padding, dilation, groups, data_format)


def conv3d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Any = 0,
    dilation: Shape = 1,
    groups: int = 1,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    return convolve(3, x, weight, bias, stride, padding, dilation, groups, data_format)


def conv1d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Any = 0,
    output_padding: Shape = 0,
    groups: int = 1,
    dilation: Shape = 1,
    output_size: Shape = None,
    data_format: str = "NCL",
    name: Name = None,
) -> Tensor:
    options = stride, padding, output_padding, dilation, groups, output_size, data_format
    return convolve_transposed(1, x, weight, bias, *options)


def conv2d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Any = 0,
    output_padding: Shape = 0,
    dilation: Shape = 1,
    groups: int = 1,
    output_size: Shape = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    options = stride, padding, output_padding, dilation, groups, output_size, data_format
    return convolve_transposed(2, x, weight, bias, *options)


def conv3d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Shape = 1,
    padding: Any = 0,
    output_padding: Shape = 0,
    groups: int = 1,
    dilation: Shape = 1,
    output_size: Shape = None,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    options = stride, padding, output_padding, dilation, groups, output_size, data_format
    return convolve_transposed(3, x, weight, bias, *options)


def _patches(
    op: str, extent: list[int], kernel: Shape, stride: Shape, padding: Shape, dilation: Shape
) -> Windows:
    if not isinstance(padding, int) and len(padding) == 4:
        top, left, bottom, right = padding
        padding = [top, bottom, left, right]
    return read_windows(op, extent, kernel, stride, padding, dilation)


def unfold(
    x: Tensor,
    kernel_sizes: Shape,
    strides: Shape = 1,
    paddings: Shape = 0,
    dilations: Shape = 1,
    name: Name = None,
) -> Tensor:
    check_float("unfold", x)
    is_channel_last("unfold", x, 2, "NCHW")
    batch, channels, *extent = x.shape
    windows = _patches("unfold", extent, kernel_sizes, strides, paddings, dilations)
    shape = [batch, channels * math.prod(windows.kernel), math.prod(windows.counts)]
    return _tensor.reshape(_tensor.cast(windows.of(x)), shape)


def fold(
    x: Tensor,
    output_sizes: Shape,
    kernel_sizes: Shape,
    strides: Shape = 1,
    paddings: Shape = 0,
    dilations: Shape = 1,
    name: Name = None,
) -> Tensor:
    check_float("fold", x)
    extent = per_axis("fold", "output_sizes", output_sizes, 2)
    windows = _patches("fold", extent, kernel_sizes, strides, paddings, dilations)
    area, places = math.prod(windows.kernel), math.prod(windows.counts)
    if x.ndim != 3 or x.shape[1] % area != 0 or x.shape[2] != places:
        raise ValueError(
            f"fold: shape {x.shape} does not hold {places} windows of {windows.kernel}"
        )
    return windows.added_up(_tensor.reshape(x, [x.shape[0], x.shape[1] // area, area * places]))

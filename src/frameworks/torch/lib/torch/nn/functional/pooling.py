"""Pooling, as a reduction of each window."""

from __future__ import annotations

import math

import _tensor
from _composites import converted, int64, pooling, widened
from _composites.windows import Windows, extended

import torch
from torch._api import Any, Flag, Shape, Tensor
from torch.nn.functional.checks import (
    batched,
    batched_as,
    check_float,
    check_shape,
    of_each_rank,
    per_axis,
)
from torch.nn.functional.conv import read_windows


def _windows(
    op: str,
    x: Tensor,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    ceil_mode: bool,
) -> Windows:
    stride = kernel if stride is None or stride == () or stride == [] else stride
    sides = per_axis(op, "padding", padding, x.ndim - 2, 0)
    rounding = "up inside" if ceil_mode else "down"
    windows = read_windows(op, x.shape[2:], kernel, stride, sides, dilation, rounding)
    if any([side > size // 2 for side, size in zip(sides, windows.kernel, strict=True)]):
        raise RuntimeError(f"{op}: padding {padding} is over half of the kernel {kernel}")
    return windows


def _average(op: str, rank: int) -> Any:
    def pool(
        input: Tensor,
        kernel_size: Shape,
        stride: Shape = None,
        padding: Shape = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Tensor:
        x = batched(op, input, rank)
        if x.dtype is not int64:
            check_float(op, x)
        if divisor_override == 0:
            raise RuntimeError(f"{op}: the divisor cannot be 0")
        windows = _windows(op, x, kernel_size, stride, padding, 1, ceil_mode)
        wide = x.double() if x.dtype is int64 else widened(x)
        if divisor_override is None:
            result = pooling.averaged(windows, wide, count_include_pad, ceil_mode)
        else:
            result = (
                pooling.reduced(windows, windows.padded(wide), _tensor.add, _tensor.sum)
                / divisor_override
            )
        return batched_as(input, converted(result, x.dtype))

    return pool


def _peaks(input: Tensor, values: Tensor, rank: int, places: Tensor | None) -> Any:
    if places is not None:
        peaks, indices = pooling.first_peaks(values, rank, places)
        return batched_as(input, peaks), batched_as(input, indices)
    if values.requires_grad:
        return batched_as(input, pooling.first_peaks(values, rank))
    return batched_as(input, _tensor.max(values, list(range(-2 * rank, -rank))))


def _maximum(op: str, rank: int) -> Any:
    def pool(
        input: Tensor,
        kernel_size: Shape,
        stride: Shape = None,
        padding: Shape = 0,
        dilation: Shape = 1,
        ceil_mode: bool = False,
        return_indices: Flag = False,
    ) -> Any:
        x = batched(op, input, rank)
        windows = _windows(op, x, kernel_size, stride, padding, dilation, ceil_mode)
        x = windows.padded(x, -math.inf if x.dtype.is_floating_point else torch.iinfo(x.dtype).min)
        if not (x.requires_grad or return_indices) and windows.dilation == [1] * rank:
            return batched_as(input, pooling.reduced(windows, x, _tensor.maximum, _tensor.max))
        places = None
        if return_indices:  # padding that ties with the lowest value yields the nearest place
            places = _tensor.iota(windows.extent, int64)
            for axis, margins in enumerate(windows.reach):
                places = extended(places, axis, *margins, "replicate")
            places = windows.of_padded(places)
        return _peaks(input, windows.of_padded(x), rank, places)

    return pool


def _cell_counts(op: str, x: Tensor, output_size: Any) -> list[int]:
    check_float(op, x)
    extent = x.shape[2:]
    if isinstance(output_size, (list, tuple)):
        if len(output_size) != len(extent):
            raise RuntimeError(f"{op}: output_size {output_size} does not suit {list(x.shape)}")
        output_size = [
            size if n is None else n for n, size in zip(output_size, extent, strict=True)
        ]
    if 0 in extent:
        raise RuntimeError(f"{op}: there is nothing to pool in {list(x.shape)}")
    return per_axis(op, "output_size", output_size, len(extent))


def _adaptive_average(op: str, rank: int) -> Any:
    def pool(input: Tensor, output_size: Any) -> Tensor:
        x = batched(op, input, rank)
        result = pooling.cell_averages(widened(x), _cell_counts(op, x, output_size))
        return batched_as(input, converted(result, x.dtype))

    return pool


def _adaptive_maximum(op: str, rank: int) -> Any:
    def pool(input: Tensor, output_size: Any, return_indices: Flag = False) -> Any:
        x = batched(op, input, rank)
        axes = zip(x.shape[2:], _cell_counts(op, x, output_size), strict=True)
        values, places = pooling.in_cells(x, [pooling.even_cells(*each) for each in axes])
        return _peaks(input, values, rank, places if return_indices else None)

    return pool


def _by_norm(op: str, rank: int) -> Any:
    average, maximum = _average(op, rank), _maximum(op, rank)

    def pool(
        input: Tensor,
        norm_type: float,
        kernel_size: Shape,
        stride: Shape = None,
        ceil_mode: bool = False,
    ) -> Tensor:
        if norm_type == 0:
            raise ValueError(f"{op}: norm_type cannot be 0")
        if abs(norm_type) == math.inf:
            sign = 1 if norm_type > 0 else -1
            return sign * maximum(sign * abs(input), kernel_size, stride, ceil_mode=ceil_mode)
        mean = average(input**norm_type, kernel_size, stride, 0, ceil_mode)
        total = _tensor.where(mean == 0, 0, mean) * math.prod(
            per_axis(op, "kernel_size", kernel_size, rank)
        )
        return total ** (1 / norm_type)

    return pool


def _unpooling(op: str, rank: int) -> Any:
    def unpool(
        input: Tensor,
        indices: Tensor,
        kernel_size: Shape,
        stride: Shape = None,
        padding: Shape = 0,
        output_size: Shape = None,
    ) -> Tensor:
        check_shape(op, "indices", indices, input.shape)
        x, kernel = batched(op, input, rank), per_axis(op, "kernel_size", kernel_size, rank)
        steps, sides = (
            per_axis(op, "stride", stride or kernel, rank),
            per_axis(op, "padding", padding, rank, 0),
        )
        extent = [(x.shape[2 + i] - 1) * steps[i] + kernel[i] - 2 * sides[i] for i in range(rank)]
        asked = extent if output_size is None else list(output_size)
        asked = asked[2:] if len(asked) == rank + 2 else asked
        if len(asked) != rank or any([abs(asked[i] - extent[i]) >= steps[i] for i in range(rank)]):
            raise ValueError(f"{op}: output_size {asked} is not within a stride of {extent}")
        return batched_as(input, pooling.put_back(x, indices, asked, x.requires_grad))

    return unpool


avg_pool1d, avg_pool2d, avg_pool3d = of_each_rank("avg_pool{}d", _average)
max_pool1d, max_pool2d, max_pool3d = of_each_rank("max_pool{}d", _maximum)
lp_pool1d, lp_pool2d, lp_pool3d = of_each_rank("lp_pool{}d", _by_norm)
max_unpool1d, max_unpool2d, max_unpool3d = of_each_rank("max_unpool{}d", _unpooling)
adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d = of_each_rank(
    "adaptive_avg_pool{}d", _adaptive_average
)
adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = of_each_rank(
    "adaptive_max_pool{}d", _adaptive_maximum
)

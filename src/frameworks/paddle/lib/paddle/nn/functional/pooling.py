"""Pooling, as a reduction of each window."""

from __future__ import annotations

import math

import _tensor
from _composites.pooling import averaged, cell_averages, even_cells, first_peaks, in_cells, reduced

from paddle._api import Any, Name, Shape, Tensor
from paddle.framework import converted, int32, widened
from paddle.nn.functional.checks import check_float
from paddle.nn.functional.windows import (
    FORMATS,
    channels_first,
    channels_restored,
    is_channel_last,
    per_axis,
    read_windows,
)

_NO_PEAK = -3.4028234663852886e38  # what Paddle gives a window that holds only padding


def _average(
    rank: int,
    x: Tensor,
    kernel: Shape,
    stride: Shape,
    padding: Any,
    ceil_mode: bool,
    exclusive: bool,
    divisor: float | None,
    data_format: str,
) -> Tensor:
    op = f"avg_pool{rank}d"
    check_float(op, x)
    channel_last = is_channel_last(op, x, rank, data_format)
    wide = channels_first(widened(x), channel_last)
    windows = read_windows(op, wide.shape[2:], kernel, stride, padding, 1, channel_last, ceil_mode)
    result = averaged(windows, wide, not exclusive, ceil_mode)
    if divisor is not None:
        result = result * math.prod(windows.kernel) / divisor
    return channels_restored(converted(result, x.dtype), channel_last)


def _maximum(
    rank: int,
    x: Tensor,
    kernel: Shape,
    stride: Shape,
    padding: Any,
    return_mask: bool,
    ceil_mode: bool,
    data_format: str,
) -> Any:
    op = f"max_pool{rank}d"
    channel_last = is_channel_last(op, x, rank, data_format)
    if channel_last and return_mask:
        raise ValueError(f"{op}: return_mask needs the channels first, not {data_format}")
    check_float(op, x)
    if return_mask and isinstance(padding, str) and padding.upper() == "SAME":
        padding = 0  # as in Paddle
    x = channels_first(x, channel_last)
    windows = read_windows(op, x.shape[2:], kernel, stride, padding, 1, channel_last, ceil_mode)
    x = windows.padded(x, _NO_PEAK)
    if x.stop_gradient and not return_mask:
        return channels_restored(reduced(windows, x, _tensor.maximum, _tensor.max), channel_last)
    values = windows.of_padded(x)
    if return_mask:
        return first_peaks(values, rank, windows.of(_tensor.iota(windows.extent, int32), -1))
    return channels_restored(first_peaks(values, rank), channel_last)


def _cell_counts(op: str, extent: list[int], output_size: Any) -> list[int]:
    if isinstance(output_size, (list, tuple)) and len(output_size) == len(extent):
        output_size = [
            size if n is None else n for n, size in zip(output_size, extent, strict=True)
        ]
    if 0 in extent:
        raise ValueError(f"{op}: there is nothing to pool in an extent of {extent}")
    return per_axis(op, "output_size", output_size, len(extent))


def adaptive_average(rank: int, x: Tensor, output_size: Any, data_format: str) -> Tensor:
    op = f"adaptive_avg_pool{rank}d"
    check_float(op, x)
    channel_last = is_channel_last(op, x, rank, data_format)
    wide = channels_first(widened(x), channel_last)
    result = cell_averages(wide, _cell_counts(op, wide.shape[2:], output_size))
    return channels_restored(converted(result, x.dtype), channel_last)


def _adaptive_maximum(rank: int, x: Tensor, output_size: Any, return_mask: bool) -> Any:
    op = f"adaptive_max_pool{rank}d"
    check_float(op, x)
    is_channel_last(op, x, rank, FORMATS[rank][0])
    axes = zip(x.shape[2:], _cell_counts(op, x.shape[2:], output_size), strict=True)
    values, places = in_cells(x, [even_cells(size, count) for size, count in axes])
    if values.stop_gradient and not return_mask:
        return _tensor.max(values, list(range(-2 * rank, -rank)))
    return first_peaks(values, rank, _tensor.cast(places, int32) if return_mask else None)


def avg_pool1d(
    x: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    exclusive: bool = True,
    ceil_mode: bool = False,
    name: Name = None,
) -> Tensor:
    return _average(1, x, kernel_size, stride, padding, ceil_mode, exclusive, None, "NCL")


def avg_pool2d(
    x: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    return _average(
        2, x, kernel_size, stride, padding, ceil_mode, exclusive, divisor_override, data_format
    )


def avg_pool3d(
    x: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    return _average(
        3, x, kernel_size, stride, padding, ceil_mode, exclusive, divisor_override, data_format
    )


def max_pool1d(
    x: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    name: Name = None,
) -> Any:
    return _maximum(1, x, kernel_size, stride, padding, return_mask, ceil_mode, "NCL")


def max_pool2d(
    x: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: Name = None,
) -> Any:
    return _maximum(2, x, kernel_size, stride, padding, return_mask, ceil_mode, data_format)


def max_pool3d(
    x: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Any:
    return _maximum(3, x, kernel_size, stride, padding, return_mask, ceil_mode, data_format)


def adaptive_avg_pool1d(x: Tensor, output_size: Any, name: Name = None) -> Tensor:
    return adaptive_average(1, x, output_size, "NCL")


def adaptive_avg_pool2d(
    x: Tensor, output_size: Any, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    return adaptive_average(2, x, output_size, data_format)


def adaptive_avg_pool3d(
    x: Tensor, output_size: Any, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    return adaptive_average(3, x, output_size, data_format)


def adaptive_max_pool1d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None
) -> Any:
    return _adaptive_maximum(1, x, output_size, return_mask)


def adaptive_max_pool2d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None
) -> Any:
    return _adaptive_maximum(2, x, output_size, return_mask)


def adaptive_max_pool3d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None
) -> Any:
    return _adaptive_maximum(3, x, output_size, return_mask)

"""Pooling, as a reduction of each window."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, Name, Shape, Tensor
from paddle.framework import converted, int32, int64, widened
from paddle.nn.functional.checks import (
    check_float,
)
from paddle.nn.functional.windows import (
    FORMATS,
    Windows,
    channels_first,
    channels_restored,
    is_channel_last,
    padded,
    per_axis,
)
from paddle.tensor.manipulation import along

# Along an axis where windows are no longer than this, joining shifted views beats a reduction.
_SHORT_WINDOW = 8
_NO_PEAK = -3.4028234663852886e38  # what Paddle gives a window that holds only padding


def _reduced(windows: Windows, x: Tensor, join: Any, reduce: Any) -> Tensor:
    """Reduces the windows on `x`, which is padded already, along one axis after another."""
    axes = range(x.ndim - len(windows.kernel), x.ndim)
    for axis, size, step, count in zip(
        axes, windows.kernel, windows.stride, windows.counts, strict=True
    ):
        if 1 < size <= _SHORT_WINDOW:
            span = (count - 1) * step + 1
            x, *others = [x[along(axis, slice(first, first + span, step))] for first in range(size)]
            for other in others:
                x = join(x, other)
        else:
            shape = x.shape
            strides = [math.prod(shape[later:]) for later in range(1, x.ndim + 1)]
            unit = strides[axis]
            shape[axis], strides[axis] = count, unit * step
            x = reduce(_tensor.strided(x, [*shape, size], [*strides, unit], 0), -1)
    return x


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
    windows = Windows(op, wide.shape[2:], kernel, stride, padding, 1, channel_last, ceil_mode)
    area = math.prod(windows.kernel)
    counted = area
    is_padded = any(before or after for before, after in windows.reach)
    if is_padded and (exclusive or ceil_mode or windows.reach != windows.margins):
        # Windows at the edges are smaller. An overhang never counts.
        ones = _tensor.fill(windows.extent, wide.dtype, 1)
        ones = padded(ones, windows.margins, 0 if exclusive else 1)
        overhang = [
            (0, far - near)
            for (_, far), (_, near) in zip(windows.reach, windows.margins, strict=True)
        ]
        counted = _reduced(windows, padded(ones, overhang), _tensor.add, _tensor.sum)
    result = _reduced(windows, padded(wide, windows.reach), _tensor.add, _tensor.sum) / counted
    if divisor is not None:
        result = result * area / divisor
    return channels_restored(converted(result, x.dtype), channel_last)


def _first_peaks(values: Tensor, rank: int, places: Tensor | None = None) -> Any:
    """Reduces [batch, channel, *kernel, *counts]. Of equal peaks, the first gets the gradient."""
    if places is None and values.stop_gradient:
        return _tensor.max(values, list(range(-2 * rank, -rank)))
    lead, counts = values.shape[:2], values.shape[-rank:]
    stacked = [math.prod(values.shape[2:-rank]), *counts]
    values = _tensor.reshape(values, lead + stacked)
    chosen = _tensor.argmax(values, 2, True)
    peaks = _tensor.gather(values, 2, chosen)[:, :, 0]
    if places is None:
        return peaks
    places = _tensor.expand(_tensor.reshape(places, stacked), values.shape)
    return peaks, _tensor.gather(places, 2, chosen)[:, :, 0]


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
    if return_mask and padding in ("SAME", "same"):
        padding = 0  # as in Paddle
    x = channels_first(x, channel_last)
    windows = Windows(op, x.shape[2:], kernel, stride, padding, 1, channel_last, ceil_mode)
    x = padded(x, windows.reach, _NO_PEAK)
    if x.stop_gradient and not return_mask:
        return channels_restored(_reduced(windows, x, _tensor.maximum, _tensor.max), channel_last)
    values = windows.of_padded(x)
    if return_mask:
        return _first_peaks(values, rank, windows.of(_tensor.iota(windows.extent, int32), -1))
    return channels_restored(_first_peaks(values, rank), channel_last)


def _cell_counts(op: str, extent: list[int], output_size: Any) -> list[int]:
    if isinstance(output_size, (list, tuple)) and len(output_size) == len(extent):
        output_size = [
            size if n is None else n for n, size in zip(output_size, extent, strict=True)
        ]
    if 0 in extent:
        raise ValueError(f"{op}: there is nothing to pool in an extent of {extent}")
    return per_axis(op, "output_size", output_size, len(extent))


def _cells(size: int, count: int) -> tuple[Tensor, Tensor]:
    """Divides an axis into cells that may overlap and differ in length.

    Gives the places [longest, count], where a short cell repeats its last, and which are no repeat.
    """
    cell = _tensor.iota(count, int64)
    start, stop = cell * size // count, ((cell + 1) * size + count - 1) // count
    longest = size // count + (2 if size % count else 0)
    places = start + _tensor.iota([longest, 1], int64)
    return _tensor.minimum(places, stop - 1), places < stop


def adaptive_average(rank: int, x: Tensor, output_size: Any, data_format: str) -> Tensor:
    op = f"adaptive_avg_pool{rank}d"
    check_float(op, x)
    channel_last = is_channel_last(op, x, rank, data_format)
    result = channels_first(widened(x), channel_last)
    extent = result.shape[2:]
    counts = _cell_counts(op, extent, output_size)
    if all(size % count == 0 for size, count in zip(extent, counts, strict=True)):
        split = [
            n for size, count in zip(extent, counts, strict=True) for n in (count, size // count)
        ]
        cells = _tensor.reshape(result, result.shape[:2] + split)
        result = _tensor.sum(cells, range(3, cells.ndim, 2)) / math.prod(split[1::2])
    else:
        for axis, (size, count) in enumerate(zip(extent, counts, strict=True), 2):
            places, inside = _cells(size, count)
            inside = _tensor.reshape(inside, inside.shape + [1] * (rank + 1 - axis))
            total = _tensor.sum(_tensor.where(inside, result[along(axis, places)], 0), axis)
            result = total / _tensor.sum(_tensor.cast(inside, total.dtype), 0)
    return channels_restored(converted(result, x.dtype), channel_last)


def _adaptive_maximum(rank: int, x: Tensor, output_size: Any, return_mask: bool) -> Any:
    op = f"adaptive_max_pool{rank}d"
    check_float(op, x)
    is_channel_last(op, x, rank, FORMATS[rank][0])
    extent = x.shape[2:]
    places = _tensor.fill((), int64, 0)
    for axis, (size, count) in enumerate(
        zip(extent, _cell_counts(op, extent, output_size), strict=True)
    ):
        cells, _ = _cells(size, count)
        shape = [1] * (2 * rank)
        shape[axis], shape[rank + axis] = cells.shape
        places = places * size + _tensor.reshape(cells, shape)
    values = _tensor.reshape(x, [*x.shape[:2], math.prod(extent)])[:, :, places]
    return _first_peaks(values, rank, _tensor.cast(places, int32) if return_mask else None)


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

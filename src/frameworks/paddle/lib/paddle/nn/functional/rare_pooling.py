"""Pooling by a norm, over random cells, and across channels."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites.pooling import first_peaks, fractional_cells, in_cells, reduced

from paddle._api import Any, Name, Shape, Tensor
from paddle.framework import converted, float32, int32, widened
from paddle.nn.functional.checks import check_float
from paddle.nn.functional.pooling import _cell_counts, _maximum
from paddle.nn.functional.windows import (
    FORMATS,
    channels_first,
    channels_restored,
    is_channel_last,
    per_axis,
    read_windows,
)


def _by_norm(
    rank: int,
    x: Tensor,
    p: float,
    kernel: Shape,
    stride: Shape,
    padding: Any,
    ceil_mode: bool,
    data_format: str,
) -> Tensor:
    """As in Paddle, the powers are of the values, and not of their sizes."""
    if isinstance(padding, bool):  # PyTorch has `ceil_mode` in this place
        padding, ceil_mode = 0, padding
    op = f"lp_pool{rank}d"
    if p == 0:
        raise ValueError(f"{op}: norm_type cannot be 0")
    if p == math.inf:
        return _maximum(rank, x, kernel, stride, padding, False, ceil_mode, data_format)
    check_float(op, x)
    channel_last = is_channel_last(op, x, rank, data_format)
    wide = channels_first(widened(x), channel_last)
    windows = read_windows(op, wide.shape[2:], kernel, stride, padding, 1, channel_last, ceil_mode)
    total = reduced(windows, windows.padded(wide**p), _tensor.add, _tensor.sum)
    if p > 1:  # The root has no finite derivative at zero, so it is not taken there.
        root = _tensor.where(total == 0, 0, _tensor.where(total == 0, 1, total) ** (1 / p))
    else:
        root = total ** (1 / p)
    return channels_restored(converted(root, x.dtype), channel_last)


def lp_pool1d(
    x: Tensor,
    norm_type: float,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    data_format: str = "NCL",
    name: Name = None,
) -> Tensor:
    return _by_norm(1, x, norm_type, kernel_size, stride, padding, ceil_mode, data_format)


def lp_pool2d(
    x: Tensor,
    norm_type: float,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    return _by_norm(2, x, norm_type, kernel_size, stride, padding, ceil_mode, data_format)


def _fractional(
    rank: int, x: Tensor, output_size: Any, kernel: Shape, offset: float | None, return_mask: bool
) -> Any:
    op = f"fractional_max_pool{rank}d"
    check_float(op, x)
    is_channel_last(op, x, rank, FORMATS[rank][0])
    if offset is not None and not 0 < offset < 1:
        raise ValueError(f"{op}: random_u {offset} is not between 0 and 1")
    u = _tensor.random([], float32) if offset is None else _tensor.fill([], float32, offset)
    extent = x.shape[2:]
    lengths = per_axis(op, "kernel_size", kernel or 0, rank, 0)
    axes = list(zip(extent, _cell_counts(op, extent, output_size), lengths, strict=True))
    if any([count > size or length > size for size, count, length in axes]):
        raise _sotto.unsupported(f"{op} with an output or a kernel larger than its input")
    values, places = in_cells(x, [fractional_cells(*axis, u) for axis in axes])
    return first_peaks(values, rank, _tensor.cast(places, int32) if return_mask else None)


def fractional_max_pool2d(
    x: Tensor,
    output_size: Any,
    kernel_size: Shape = None,
    random_u: float | None = None,
    return_mask: bool = False,
    name: Name = None,
) -> Any:
    return _fractional(2, x, output_size, kernel_size, random_u, return_mask)


def fractional_max_pool3d(
    x: Tensor,
    output_size: Any,
    kernel_size: Shape = None,
    random_u: float | None = None,
    return_mask: bool = False,
    name: Name = None,
) -> Any:
    return _fractional(3, x, output_size, kernel_size, random_u, return_mask)


def maxout(x: Tensor, groups: int, axis: int = 1, name: Name = None) -> Tensor:
    """The greatest of each run of `groups` channels. Of equal ones, the first gets the gradient."""
    check_float("maxout", x)
    if x.ndim != 4 or axis not in (1, 3, -1) or groups < 2 or x.shape[axis] % groups != 0:
        raise ValueError(f"maxout: axis {axis} of {x.shape} is not channels in runs of {groups}")
    x = channels_first(x, axis != 1)
    batch, channels, *extent = x.shape
    runs = _tensor.reshape(x, [batch, channels // groups, groups, *extent])
    return channels_restored(first_peaks(runs, 2), axis != 1)

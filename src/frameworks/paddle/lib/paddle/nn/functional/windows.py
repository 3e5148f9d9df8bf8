"""Paddle's layouts, and its ways to describe sliding windows."""

from __future__ import annotations

import _tensor
from _composites.windows import Windows, same_margins

from paddle._api import Any, Tensor
from paddle.tensor.manipulation import integers

FORMATS = {1: ("NCL", "NLC"), 2: ("NCHW", "NHWC"), 3: ("NCDHW", "NDHWC")}


def is_channel_last(op: str, x: Tensor, rank: int, data_format: str) -> bool:
    """Also checks that `x` has a batch, channels, and `rank` more axes."""
    if x.ndim != rank + 2:
        raise ValueError(f"{op}: shape {x.shape} does not have {rank + 2} axes")
    if data_format not in FORMATS[rank]:
        raise ValueError(f"{op}: data_format must be one of {FORMATS[rank]}, not {data_format!r}")
    return data_format[-1] == "C"


def channels_first(x: Tensor, channel_last: bool) -> Tensor:
    return _tensor.permute(x, [0, x.ndim - 1, *range(1, x.ndim - 1)]) if channel_last else x


def channels_restored(x: Tensor, channel_last: bool) -> Tensor:
    return _tensor.permute(x, [0, *range(2, x.ndim), 1]) if channel_last else x


def per_channel(op: str, values: Tensor, x: Tensor) -> Tensor:
    """One value for each channel of `x`, shaped to broadcast over it."""
    if values.size != x.shape[1]:
        raise ValueError(f"{op}: shape {values.shape} does not suit {x.shape[1]} channels")
    return _tensor.reshape(values, [x.shape[1]] + [1] * (x.ndim - 2))


def per_axis(op: str, option: str, given: Any, rank: int, least: int = 1) -> list[int]:
    values = [given] * rank if isinstance(given, int) else integers(given)
    if len(values) != rank or any(value < least for value in values):
        raise ValueError(f"{op}: {option} must be {rank} ints of {least} or more, not {given}")
    return values


def margins_of(op: str, padding: Any, rank: int, channel_last: bool) -> list[tuple[int, int]]:
    """The padding before and after each axis, from any of Paddle's numeric forms."""
    if isinstance(padding, (list, tuple)) and padding and isinstance(padding[0], (list, tuple)):
        others = [*padding[0], *padding[-1 if channel_last else 1]]
        if len(padding) != rank + 2 or any(others):
            raise ValueError(f"{op}: padding {padding} must leave the batch and channels alone")
        padding = [n for pair in (padding[1:-1] if channel_last else padding[2:]) for n in pair]
    if not isinstance(padding, int) and len(padding) == 2 * rank:
        sides = per_axis(op, "padding", padding, 2 * rank, 0)
        return list(zip(sides[::2], sides[1::2], strict=True))
    return [(n, n) for n in per_axis(op, "padding", padding, rank, 0)]


def read_windows(
    op: str,
    extent: list[int],
    kernel: Any,
    stride: Any,
    padding: Any,
    dilation: Any = 1,
    channel_last: bool = False,
    ceil_mode: bool = False,
) -> Windows:
    rank = len(extent)
    kernel = per_axis(op, "kernel_size", kernel, rank)
    stride = kernel if stride is None else per_axis(op, "stride", stride, rank)
    dilation = per_axis(op, "dilation", dilation, rank)
    if not isinstance(padding, str):
        margins = margins_of(op, padding, rank, channel_last)
    elif padding.upper() == "VALID" and not ceil_mode:
        margins = [(0, 0)] * rank
    elif padding.upper() == "SAME":
        dilation = [1] * rank  # as in Paddle
        margins = same_margins(extent, kernel, stride)
    else:
        raise ValueError(f"{op}: padding cannot be {padding!r} here")
    rounding = "up" if ceil_mode else "to zero"
    is_same = isinstance(padding, str) and padding.upper() == "SAME"
    return Windows(op, extent, kernel, stride, dilation, margins, rounding, is_same)

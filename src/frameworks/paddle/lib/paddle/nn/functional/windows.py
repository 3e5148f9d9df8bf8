"""Sliding windows, which convolution and pooling share.

Inside these families a tensor is always [batch, channel, *extent]. Its windows are one strided
view that overlaps itself, and the gradient of such a view adds up where it does.
"""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, Tensor
from paddle.framework import int64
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
    if len(values) != rank or min(values) < least:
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


def padded(x: Tensor, margins: list[tuple[int, int]], value: float = 0) -> Tensor:
    """The margins are those of the last axes. A negative one crops."""
    if not any(before or after for before, after in margins):
        return x
    shape = x.shape
    source: list[Any] = [...]
    target: list[Any] = [...]
    for axis, (before, after) in enumerate(margins, x.ndim - len(margins)):
        size = shape[axis]
        shape[axis] = before + size + after
        source.append(slice(max(-before, 0), size + min(after, 0)))
        target.append(slice(max(before, 0), shape[axis] - max(after, 0)))
    result = _tensor.fill(shape, x.dtype, value)
    result[tuple(target)] = x[tuple(source)]
    return result


class Windows:
    """How a kernel slides over `extent`. It stops at `counts` places along each axis."""

    def __init__(
        self,
        op: str,
        extent: list[int],
        kernel: Any,
        stride: Any,
        padding: Any,
        dilation: Any = 1,
        channel_last: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        rank = len(extent)
        self.extent = extent
        self.kernel = per_axis(op, "kernel_size", kernel, rank)
        self.stride = self.kernel if stride is None else per_axis(op, "stride", stride, rank)
        self.dilation = per_axis(op, "dilation", dilation, rank)
        if not isinstance(padding, str):
            self.margins = margins_of(op, padding, rank, channel_last)
        elif padding.upper() == "VALID" and not ceil_mode:
            self.margins = [(0, 0)] * rank
        elif padding.upper() == "SAME":
            self.dilation = [1] * rank  # as in Paddle
            self.margins = same_margins(extent, self.kernel, self.stride)
        else:
            raise ValueError(f"{op}: padding cannot be {padding!r} here")

        self.counts: list[int] = []
        self.reach: list[tuple[int, int]] = []  # the margins, and the overhang of the last window
        for axis, (before, after) in enumerate(self.margins):
            step, span = self.stride[axis], self.dilation[axis] * (self.kernel[axis] - 1) + 1
            room = before + extent[axis] + after - span
            # Paddle divides towards zero, so a first window may overhang by less than a step.
            overhang = -room % step if ceil_mode or room < 0 < extent[axis] else 0
            if room + overhang < 0:
                raise ValueError(f"{op}: a kernel of {self.kernel} does not fit in {extent}")
            self.counts.append((room + overhang) // step + 1)
            self.reach.append((before, after + overhang))

    def of(self, x: Tensor, outside: float = 0) -> Tensor:
        """[..., *extent] -> [..., *kernel, *counts]"""
        return self.of_padded(padded(x, self.reach, outside))

    def of_padded(self, x: Tensor) -> Tensor:
        shape, lead = x.shape, x.ndim - len(self.extent)
        dense = [math.prod(shape[axis + 1 :]) for axis in range(x.ndim)]
        within = [unit * gap for unit, gap in zip(dense[lead:], self.dilation, strict=True)]
        between = [unit * step for unit, step in zip(dense[lead:], self.stride, strict=True)]
        sizes = shape[:lead] + self.kernel + self.counts
        return _tensor.strided(x, sizes, dense[:lead] + within + between, 0)

    def at(self, x: Tensor, place: tuple[int, ...]) -> Tensor:
        """One place of every window on `x`, which is padded: [..., *extent] -> [..., *counts]"""
        ranges = [
            slice(index * gap, index * gap + (count - 1) * step + 1, step)
            for index, gap, count, step in zip(
                place, self.dilation, self.counts, self.stride, strict=True
            )
        ]
        return x[(..., *ranges)]

    def added_up(self, windows: Tensor) -> Tensor:
        """The transpose of `of`: [batch, channel, kernel * counts] -> [batch, channel, *extent]"""
        lead = windows.shape[:2]
        whole = [
            before + size + after
            for size, (before, after) in zip(self.extent, self.reach, strict=True)
        ]
        places = _tensor.reshape(self.of_padded(_tensor.iota(whole, int64)), windows.shape[2])
        canvas = _tensor.fill([*lead, math.prod(whole)], windows.dtype, 0)
        total = _tensor.scatter_add(canvas, 2, _tensor.expand(places, windows.shape), windows)
        inner = [
            slice(before, before + size)
            for size, (before, _) in zip(self.extent, self.reach, strict=True)
        ]
        return _tensor.reshape(total, lead + whole)[(..., *inner)]


def same_margins(extent: list[int], kernel: list[int], stride: list[int]) -> list[tuple[int, int]]:
    """The least padding that gives ceil(size / stride) windows."""
    totals = [
        max((n - 1) // s * s + k - n, 0) for n, k, s in zip(extent, kernel, stride, strict=True)
    ]
    return [(total // 2, total - total // 2) for total in totals]

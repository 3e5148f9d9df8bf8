"""Padding, and the sliding windows that convolution and pooling share.

Inside these families a tensor is always [batch, channel, *extent]. Its windows are one strided
view that overlaps itself, and the gradient of such a view adds up where it does.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import greater, lesser

from _composites import Any, Tensor, along, int64


def padded(x: Tensor, margins: list[tuple[int, int]], value: float = 0) -> Tensor:
    """A new tensor. The margins are those of the last axes, and a negative one crops."""
    shape = list(x.shape)
    source: list[Any] = [...]
    target: list[Any] = [...]
    for axis, (before, after) in enumerate(margins, x.ndim - len(margins)):
        size = shape[axis]
        shape[axis] = before + size + after
        source.append(slice(greater(-before, 0), size + lesser(after, 0)))
        target.append(slice(greater(before, 0), shape[axis] - greater(after, 0)))
    result = _tensor.fill(shape, x.dtype, value)
    result[tuple(target)] = x[tuple(source)]
    return result


def extended(x: Tensor, axis: int, before: int, after: int, mode: str) -> Tensor:
    """Pads an axis from its own values: "reflect", "replicate" or "circular"."""
    size = x.shape[axis]
    places = _tensor.iota(before + size + after, "int64") - before
    if mode == "reflect":
        places = size - 1 - abs(size - 1 - abs(places))
    elif mode == "replicate":
        places = _tensor.minimum(_tensor.maximum(places, 0), size - 1)
    else:
        places = places % size
    return x[along(axis, places)]


def same_margins(extent: list[int], kernel: list[int], stride: list[int]) -> list[tuple[int, int]]:
    """The least padding that gives ceil(size / stride) windows."""
    totals = [
        greater((n - 1) // s * s + k - n, 0) for n, k, s in zip(extent, kernel, stride, strict=True)
    ]
    return [(total // 2, total - total // 2) for total in totals]


class Windows:
    """How a kernel slides over `extent`. It stops at `counts` places along each axis.

    `rounding` is "down", "up", "up inside" or "to zero". Steps that are rounded up let a window
    overhang, but with "up inside" none starts after the extent.
    Margins that `are_fitted` to the extent may be 0 for one size and not for the next. So that both
    take the same steps, such windows always pad.
    """

    def __init__(
        self,
        op: str,
        extent: Any,
        kernel: list[int],
        stride: list[int],
        dilation: list[int],
        margins: list[tuple[int, int]],
        rounding: str = "down",
        are_fitted: bool = False,
        misfit: type[Exception] = ValueError,
    ) -> None:
        self.extent, self.kernel, self.stride = extent, kernel, stride
        self.dilation, self.margins = dilation, margins
        self.rounds_up, self.are_fitted = rounding in ("up", "up inside"), are_fitted
        self.counts: list[int] = []
        self.reach: list[tuple[int, int]] = []  # the margins, and the overhang of the last window
        for axis, (before, after) in enumerate(margins):
            step, span = stride[axis], dilation[axis] * (kernel[axis] - 1) + 1
            room = before + extent[axis] + after - span
            is_up = self.rounds_up or (rounding == "to zero" and room < 0 < extent[axis])
            overhang = -room % step if is_up else 0
            if room + overhang < 0:
                raise misfit(f"{op}: a kernel of {self.kernel} does not fit in {extent}")
            steps = (room + overhang) // step
            if rounding == "up inside":
                steps = lesser(steps, (before + extent[axis] - 1) // step)
                overhang = greater(steps * step - room, 0)
            self.counts.append(steps + 1)
            self.reach.append((before, after + overhang))

    @property
    def pads(self) -> bool:
        for step, size, (before, after) in zip(self.stride, self.kernel, self.reach, strict=True):
            may_vary = step > 1 and (self.rounds_up or (self.are_fitted and size > 1))
            if may_vary or before or after:
                return True
        return False

    def padded(self, x: Tensor, outside: float = 0) -> Tensor:
        return padded(x, self.reach, outside) if self.pads else x

    def of(self, x: Tensor, outside: float = 0) -> Tensor:
        """[..., *extent] -> [..., *kernel, *counts]"""
        return self.of_padded(self.padded(x, outside))

    def of_padded(self, x: Tensor) -> Tensor:
        shape, lead = list(x.shape), x.ndim - len(self.extent)
        dense = [math.prod(shape[later:]) for later in range(1, len(shape) + 1)]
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
        return _tensor.reshape(total, [*lead, *whole])[(..., *inner)]

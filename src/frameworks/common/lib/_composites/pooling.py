"""Pooling, as a reduction of each window, or of each cell when only their number is given."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, along, float32, int64
from _composites.windows import Windows, padded

# Along an axis where windows are no longer than this, joining shifted views beats a reduction.
_SHORT_WINDOW = 8


def reduced(windows: Windows, x: Tensor, join: Any, reduce: Any) -> Tensor:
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
            shape = list(x.shape)
            strides = [math.prod(shape[later:]) for later in range(1, x.ndim + 1)]
            unit = strides[axis]
            shape[axis], strides[axis] = count, unit * step
            x = reduce(_tensor.strided(x, [*shape, size], [*strides, unit], 0), -1)
    return x


def averaged(windows: Windows, x: Tensor, counts_margins: bool, ceil_mode: bool = False) -> Tensor:
    counted = math.prod(windows.kernel)
    if windows.pads and (not counts_margins or ceil_mode or windows.reach != windows.margins):
        # Windows at the edges are smaller. An overhang never counts.
        ones = _tensor.fill(windows.extent, x.dtype, 1)
        ones = padded(ones, windows.margins, 1 if counts_margins else 0)
        overhang = [
            (0, far - near)
            for (_, far), (_, near) in zip(windows.reach, windows.margins, strict=True)
        ]
        counted = reduced(windows, padded(ones, overhang), _tensor.add, _tensor.sum)
    return reduced(windows, windows.padded(x), _tensor.add, _tensor.sum) / counted


def first_peaks(values: Tensor, rank: int, places: Tensor | None = None) -> Any:
    """Reduces [batch, channel, *kernel, *counts]. Of equal peaks, the first gets the gradient."""
    lead, counts = values.shape[:2], values.shape[-rank:]
    stacked = [math.prod(values.shape[2:-rank]), *counts]
    values = _tensor.reshape(values, [*lead, *stacked])
    chosen = _tensor.argmax(values, 2, True)
    peaks = _tensor.gather(values, 2, chosen)[:, :, 0]
    if places is None:
        return peaks
    places = _tensor.expand(_tensor.reshape(places, stacked), values.shape)
    return peaks, _tensor.found_in(_tensor.gather(places, 2, chosen)[:, :, 0], values)


def _cells(size: int, count: int) -> tuple[Tensor, Tensor]:
    """Divides an axis into cells that may overlap and differ in length.

    Gives the places [longest, count], where a short cell repeats its last, and which are no repeat.
    """
    cell = _tensor.iota(count, int64)
    start, stop = cell * size // count, ((cell + 1) * size + count - 1) // count
    longest = size // count + 2 * _tensor.lesser(size % count, 1)
    places = start + _tensor.iota([longest, 1], int64)
    return _tensor.minimum(places, stop - 1), places < stop


def cell_averages(x: Tensor, counts: list[int]) -> Tensor:
    batch, channels, *extent = x.shape
    if math.prod(counts) == 1:
        return _tensor.sum(x, range(2, x.ndim), True) / math.prod(extent)
    shape, unused = [batch, channels, *counts], _tensor.fill((), int64, 0)
    return _tensor.routine(_averages, x, unused, extent + counts, [batch * channels], shape)


def _averages(flat: Tensor, _: Tensor, *sizes: int) -> Tensor:
    """The sizes are the extent, the counts, and the number of planes."""
    rank = len(sizes) // 2
    x, counts = _tensor.reshape(flat, [1, sizes[-1], *sizes[:rank]]), sizes[rank:-1]
    axes = list(zip(x.shape[2:], counts, strict=True))
    if all(size % count == 0 for size, count in axes):
        split = [n for size, count in axes for n in (count, size // count)]
        cells = _tensor.reshape(x, [*x.shape[:2], *split])
        return _tensor.sum(cells, range(3, cells.ndim, 2)) / math.prod(split[1::2])
    for axis, (size, count) in enumerate(axes, 2):
        places, inside = _cells(size, count)
        inside = _tensor.reshape(inside, [*inside.shape, *[1] * (x.ndim - 1 - axis)])
        total = _tensor.sum(_tensor.where(inside, x[along(axis, places)], 0), axis)
        x = total / _tensor.sum(_tensor.cast(inside, total.dtype), 0)
    return x


def even_cells(size: int, count: int) -> Tensor:
    return _cells(size, count)[0]


def fractional_cells(size: int, count: int, length: int, offset: Tensor) -> Tensor:
    """Graham's pseudo-random cells. They adjoin, unless they are given a `length`."""
    gaps = _tensor.greater(count - 1, 1) if length else count
    step = _tensor.fill([], float32, size - length) / gaps
    if not length:  # the offset must leave the first cell short, and the last within the axis
        short = size // count
        first, last = [_tensor.fill([], float32, n) / step for n in (short + 2, size + 1 - short)]
        offset = offset * _tensor.minimum(first - 1, last - (count - 1))
    edges = _tensor.cast((_tensor.iota(count + 1, float32) + offset) * step, int64)
    edges = edges - edges[:1]
    stop = _tensor.minimum(edges[:-1] + length if length else edges[1:], size)
    places = edges[:-1] + _tensor.iota([length or size // count + 2, 1], int64)
    return _tensor.minimum(places, stop - 1)


def in_cells(x: Tensor, axes: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The values and their places, as `first_peaks` takes them, from the cells of each axis."""
    extent, rank = x.shape[2:], len(axes)
    places = _tensor.fill((), int64, 0)
    for axis, (size, cells) in enumerate(zip(extent, axes, strict=True)):
        shape = [1] * (2 * rank)
        shape[axis], shape[rank + axis] = cells.shape
        places = places * size + _tensor.reshape(cells, shape)
    return _tensor.reshape(x, [*x.shape[:2], math.prod(extent)])[:, :, places], places


def put_back(x: Tensor, indices: Tensor, extent: list[int], needs_gradient: bool) -> Tensor:
    """Puts peaks in their places, among zeros."""
    lead, size = x.shape[:2], math.prod(extent)
    flat = [*lead, math.prod(x.shape[2:])]
    places = _tensor.check_index(_tensor.reshape(indices, flat), size)
    values = _tensor.reshape(x, flat)
    zeros = _tensor.fill([*lead, size], x.dtype, 0)
    result = _tensor.scatter(zeros, 2, places, values.detach())
    if needs_gradient:  # windows that share a peak each get its whole gradient
        result = _tensor.scatter_add(result, 2, places, values - values.detach())
    return _tensor.reshape(result, [*lead, *extent])

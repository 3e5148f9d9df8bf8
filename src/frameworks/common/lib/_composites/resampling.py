"""Each way of sampling is a list of taps: whole-numbered places near a coordinate, with weights."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, along, converted, int64, widened

_SHARPNESS = -0.75  # the parameter of Keys's cubic kernel


def _linear_taps(at: Tensor) -> list[tuple[Tensor, Tensor]]:
    below = _tensor.floor(at.detach())
    return [(below, 1 - (at - below)), (below + 1, at - below)]


def _cubic_taps(at: Tensor) -> list[tuple[Tensor, Tensor]]:
    def near(distance: Tensor) -> Tensor:
        return ((_SHARPNESS + 2) * distance - (_SHARPNESS + 3)) * distance * distance + 1

    def far(distance: Tensor) -> Tensor:
        return (((distance - 5) * distance + 8) * distance - 4) * _SHARPNESS

    below = _tensor.floor(at)
    past = at - below
    weights = far(past + 1), near(past), near(1 - past), far(2 - past)
    return [(below + offset, weight) for offset, weight in enumerate(weights, -1)]


def _nearest_taps(at: Tensor) -> list[tuple[Tensor, Tensor]]:
    return [(_tensor.rint(at), at * 0 + 1)]


_TAPS = {"nearest": _nearest_taps, "bilinear": _linear_taps, "bicubic": _cubic_taps}


def _index(place: Tensor, size: int) -> Tensor:
    return _tensor.minimum(_tensor.maximum(_tensor.cast(place, int64), 0), size - 1)


def resampled(x: Tensor, axis: int, at: Tensor, mode: str, blends: int = 1) -> Tensor:
    """Reads one axis at a vector of coordinates.

    `blends` is 0 if they are whole and no neighbour is to count, not even an infinite one.
    """
    size = x.shape[axis]
    if mode == "nearest":
        return x[along(axis, _index(at, size))]
    taps = _cubic_taps(at) if mode == "bicubic" else _linear_taps(at)
    shape = [*at.shape, *[1] * (x.ndim - 1 - axis)]
    values = [x[along(axis, _index(place, size))] for place, _ in taps]
    terms = [
        value * _tensor.reshape(weight, shape)
        for value, (_, weight) in zip(values, taps, strict=True)
    ]
    is_blended = _tensor.iota(1, int64) < blends
    return _tensor.where(is_blended, sum(terms[1:], terms[0]), values[len(taps) // 2 - 1])


def filtered(x: Tensor, axis: int, count: int, step: float, mode: str) -> Tensor:
    """Resamples one axis with no aliasing: the kernel widens to take in all that lies between."""
    width = _tensor.maximum(_tensor.fill([], x.dtype, step), 1)
    centres = (_tensor.iota(count, x.dtype) + 0.5) * step
    far = abs(_tensor.iota([x.shape[axis], 1], x.dtype) + 0.5 - centres) / width
    if mode == "bicubic":  # Keys's kernel, here with a parameter of -0.5
        outer = _tensor.where(far < 2, (far - 1) * (far - 2) ** 2 * -0.5, 0)
        weights = _tensor.where(far < 1, (1.5 * far - 2.5) * far * far + 1, outer)
    else:
        weights = _tensor.maximum(1 - far, 0)
    order = list(range(x.ndim))
    order[axis], order[-1] = order[-1], order[axis]
    result = _tensor.matmul(_tensor.permute(x, order), weights / _tensor.sum(weights, 0))
    return _tensor.permute(result, order)


def sampled(x: Tensor, coordinates: list[Tensor], mode: str, moved: Any = None) -> Tensor:
    """Reads `x`, with zeros around it, at points given as [batch, 1, count] for each axis.

    `moved(place, size)` redirects each tap.
    """
    batch, channels, *extent = x.shape
    count = coordinates[0].shape[2]
    corners: list[tuple[Any, Any]] = [(0, 1)]  # each has a row-major place and a weight
    for at, size in zip(coordinates, extent, strict=True):
        taps = [(moved(p, size) if moved else p, w) for p, w in _TAPS[mode](at)]
        inside = [(_index(p, size), _tensor.where((p >= 0) & (p < size), w, 0)) for p, w in taps]
        corners = [(place * size + p, weight * w) for place, weight in corners for p, w in inside]

    pixels = _tensor.reshape(widened(x), [batch, channels, math.prod(extent)])
    terms = [
        _tensor.gather(pixels, 2, _tensor.expand(place, [batch, channels, count])) * weight
        for place, weight in corners
    ]
    return converted(sum(terms[1:], terms[0]), x.dtype)


def sampled_on_grid(
    x: Tensor, grid: Tensor, mode: str, padding_mode: str, align_corners: bool, clip: Any
) -> Tensor:
    """-1 and 1 in `grid` are the centres of an axis's outer pixels, or else their far edges."""
    batch, channels, *extent = x.shape
    points = _tensor.reshape(widened(grid), [batch, 1, math.prod(grid.shape[1:-1]), len(extent)])

    def bounded(at: Tensor, size: int) -> Tensor:
        """`at` counts from where -1 is."""
        span = size - 1 if align_corners else size
        if padding_mode == "reflection":
            at = span - abs(span - at % _tensor.greater(2 * span, 1))
        return at + low if padding_mode == "zeros" else clip(at + low, 0, size - 1)

    # A cubic bounds each of its taps, and the others their point.
    low, coordinates = 0 if align_corners else -0.5, []
    for axis, size in enumerate(extent):
        at = (points[..., -1 - axis] + 1) * ((size - 1 if align_corners else size) / 2)
        coordinates.append(at + low if mode == "bicubic" else bounded(at, size))
    moved = (lambda place, size: bounded(place - low, size)) if mode == "bicubic" else None
    result = sampled(x, coordinates, mode, moved)
    return _tensor.reshape(result, [batch, channels, *grid.shape[1:-1]])


def mapped_centres(theta: Tensor, extent: list[int], align_corners: bool, lone: int = -1) -> Tensor:
    """The grid that affine maps, [batch, rank, rank + 1], make of the centres of all pixels.

    With aligned corners, the only pixel of an axis is at `lone`.
    """
    rank = len(extent)
    rows = _tensor.reshape(theta, [theta.shape[0], *[1] * rank, rank, rank + 1])
    grid = rows[..., rank]
    for column, size in enumerate(reversed(extent)):
        at, gaps = _tensor.iota(size, theta.dtype), _tensor.greater(size - 1, 1)
        first = lone - (lone + 1) * _tensor.lesser(size - 1, 1)
        centres = at * (2 / gaps) + first if align_corners else (2 * at + 1) / size - 1
        grid = grid + rows[..., column] * _tensor.reshape(centres, [size] + [1] * (column + 1))
    return grid


def _regrouped(x: Tensor, split: list[int], order: list[int], shape: list[int]) -> Tensor:
    return _tensor.reshape(_tensor.cast(_tensor.permute(_tensor.reshape(x, split), order)), shape)


def pixels_shuffled(x: Tensor, r: int) -> Tensor:
    *lead, c, h, w = x.shape
    n, c = math.prod(lead), c // (r * r)
    return _regrouped(x, [n, c, r, r, h, w], [0, 1, 4, 2, 5, 3], [*lead, c, h * r, w * r])


def pixels_unshuffled(x: Tensor, r: int) -> Tensor:
    *lead, c, h, w = x.shape
    n, h, w = math.prod(lead), h // r, w // r
    return _regrouped(x, [n, c, h, r, w, r], [0, 1, 3, 5, 2, 4], [*lead, c * r * r, h, w])


def channels_shuffled(x: Tensor, groups: int) -> Tensor:
    n, c, *extent = x.shape
    return _regrouped(x, [n, groups, c // groups, math.prod(extent)], [0, 2, 1, 3], x.shape)

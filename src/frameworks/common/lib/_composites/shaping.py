"""Moving elements about. Axes arrive resolved."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, along, int64


def narrowed(x: Tensor, axis: int, start: int | None, stop: int | None) -> Tensor:
    return x[along(axis, slice(start, stop))]


def edges_of(x: Tensor, edge: int, threshold: float) -> tuple[Tensor, list[bool]]:
    """What a `repr` shows, and for each axis whether it leaves out the middle."""
    is_cut = [_tensor.count(x) > threshold and size > 2 * edge for size in x.shape]
    for axis, size in enumerate(x.shape):
        if is_cut[axis]:
            edges = narrowed(x, axis, None, edge), narrowed(x, axis, size - edge, None)
            x = _tensor.concat(edges, axis)
    return x, is_cut


def swapped(x: Tensor, a: int, b: int) -> Tensor:
    order = list(range(x.ndim))
    order[a], order[b] = b, a
    return _tensor.permute(x, order)


def moved(x: Tensor, sources: list[int], places: list[int]) -> Tensor:
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
    return _tensor.permute(x, order)


def merged(x: Tensor, start: int, stop: int) -> Tensor:
    """With one axis in place of these."""
    shape = x.shape
    return _tensor.reshape(x, [*shape[:start], math.prod(shape[start:stop]), *shape[stop:]])


def repeated(x: Tensor, axis: int, count: int, each_in_turn: bool) -> Tensor:
    """Repeats the whole of an axis, or each of its places in turn."""
    shape = x.shape
    added = axis + 1 if each_in_turn else axis
    before, after = shape[:added], shape[added:]
    copies = _tensor.expand(_tensor.reshape(x, [*before, 1, *after]), [*before, count, *after])
    return merged(_tensor.cast(copies), axis, axis + 2)


def tiled(x: Tensor, counts: Any) -> Tensor:
    result = _tensor.cast(_tensor.reshape(x, [*[1] * (len(counts) - x.ndim), *x.shape]))
    for axis, count in enumerate(counts, result.ndim - len(counts)):
        if count != 1:
            result = repeated(result, axis, count, False)
    return result


def repeated_places(counts: Tensor, total: int) -> Tensor:
    """Each place as often as its count says. A result is the number of runs that end before it."""
    ends, ones = _tensor.cumsum(counts, 0), _tensor.fill(counts.shape, int64, 1)
    marks = _tensor.scatter_add(_tensor.fill(total + 1, int64, 0), 0, ends, ones)
    return _tensor.cumsum(marks, 0)[:total]


def flipped(x: Tensor, axes: list[int]) -> Tensor:
    for axis in axes:
        x = x[along(axis, slice(None, None, -1))]
    return _tensor.cast(x)


def rolled(x: Tensor, axis: int, shift: int) -> Tensor:
    cut = -shift % (x.shape[axis] or 1)
    return _tensor.concat([narrowed(x, axis, cut, None), narrowed(x, axis, None, cut)], axis)


def masked(x: Tensor, mask: Tensor, op: str) -> Tensor:
    """The elements where `mask` holds. The two broadcast."""
    shape = _tensor.where(mask, x, x).shape
    places = _tensor.nonzero(merged(_tensor.expand(mask, shape), 0, len(shape)), op)
    return merged(_tensor.expand(x, shape), 0, len(shape))[places[:, 0]]


def descending_order(x: Tensor, axis: int) -> Tensor:
    """As stable as `argsort` is."""
    return x.shape[axis] - 1 - flipped(_tensor.argsort(flipped(x, [axis]), axis), [axis])


def diagonals(rows: int, columns: int) -> Tensor:
    """For each place in a matrix, how far above the main diagonal it is."""
    return _tensor.iota(columns, int64) - _tensor.iota((rows, 1), int64)


def grids(vectors: Any) -> list[Tensor]:
    """A view of each vector along an axis of its own, and repeated along the others'."""
    shape = [_tensor.count(vector) for vector in vectors]
    return [
        _tensor.expand(_tensor.reshape(vector, [shape[i]] + [1] * (len(shape) - 1 - i)), shape)
        for i, vector in enumerate(vectors)
    ]

"""Diagonals, blocks, windows and tuples: the rarer ways to lay out elements. Axes are resolved."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, concat, fill, greater, iota, lesser, reshape, where

from _composites import Any, int64
from _composites.shaping import diagonals, flipped, merged, narrowed, rolled, swapped


def at_end(x: Tensor, axes: Any) -> Tensor:
    """With these axes last, in their order."""
    return _tensor.permute(x, [*[axis for axis in range(x.ndim) if axis not in axes], *axes])


def flat(x: Tensor, start: int = 0) -> Tensor:
    """With all axes from `start` as one."""
    return merged(x, start, x.ndim)


def _dense_strides(shape: Any) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def _view(x: Tensor, shape: list[int], strides: list[int], offset: int) -> Tensor:
    """The strides and the offset count elements in the order of `x`'s own axes."""
    if not x.dtype.is_complex:
        return _tensor.strided(x, shape, strides, offset, True)
    from _complex import from_pairs, pairs_of

    return from_pairs(_view(pairs_of(x), [*shape, 2], [*[n * 2 for n in strides], 1], offset * 2))


def diagonal(x: Tensor, offset: int, down: int, across: int) -> Tensor:
    """A view, whose last axis runs along the diagonal."""
    shape, strides = x.shape, _dense_strides(x.shape)
    row, column = max(-offset, 0), max(offset, 0)
    size = greater(lesser(shape[down] - row, shape[across] - column), 0)
    others = [axis for axis in range(x.ndim) if axis != down and axis != across]
    return _view(
        x,
        [shape[axis] for axis in others] + [size],
        [strides[axis] for axis in others] + [strides[down] + strides[across]],
        row * strides[down] + column * strides[across] if size else 0,
    )


def embedded(x: Tensor, offset: int, padding: float = 0) -> Tensor:
    """Square matrices, with the last axis of `x` on a diagonal."""
    margin = fill([*x.shape[:-1], abs(offset)], x.dtype, 0)
    rows = concat([x, margin] if offset > 0 else [margin, x], -1)
    offsets = diagonals(rows.shape[-1], rows.shape[-1])
    return where(offsets == offset, rows[..., None], fill((), x.dtype, padding))


def _up_to_diagonal(row: int, col: int, offset: int) -> int:
    """How many places of a matrix lie on that diagonal or below it."""

    def in_rows_up_to(length: int) -> int:
        """In rows of 1, 2, ... `length` places, each cut to `col`."""
        whole = lesser(greater(length, 0), col)
        return whole * (whole + 1) // 2 + greater(length - col, 0) * col

    return in_rows_up_to(offset + row) - in_rows_up_to(offset)


def band(row: int, col: int, lowest: int, highest: int) -> Tensor:
    """The rows, and then the columns, of the places on these diagonals and between them."""
    count = _up_to_diagonal(row, col, highest) - _up_to_diagonal(row, col, lowest - 1)
    offsets = diagonals(row, col)
    is_outside = reshape((offsets < lowest) | (offsets > highest), row * col)
    places = _tensor.argsort(is_outside, 0)[None, : greater(count, 0)]
    return concat([places // col, places % col], 0)


def unfolded(x: Tensor, axis: int, size: int, step: int) -> Tensor:
    """A view of windows along an axis, whose elements lie along a new last one."""
    shape, strides = list(x.shape), _dense_strides(x.shape)
    strides.append(strides[axis])
    strides[axis] *= step
    shape[axis] = (shape[axis] - size) // step + 1
    return _view(x, [*shape, size], strides, 0)


def rotated(x: Tensor, turns: int, first: int, second: int) -> Tensor:
    """A copy, after quarter turns from the first axis towards the second."""
    x = flipped(x, [[], [second], [first, second], [first]][turns % 4])
    return swapped(x, first, second) if turns % 2 else x


def kron(x: Tensor, y: Tensor) -> Tensor:
    outer, inner = [*[1] * (y.ndim - x.ndim), *x.shape], [*[1] * (x.ndim - y.ndim), *y.shape]
    blocks = reshape(x, [n for size in outer for n in (size, 1)])
    blocks = blocks * reshape(y, [n for size in inner for n in (1, size)])
    return reshape(blocks, [a * b for a, b in zip(outer, inner, strict=True)])


def cut(x: Tensor, axis: int, places: Any) -> list[Tensor]:
    """Views between these places, or this many that are as equal as can be."""
    if isinstance(places, int):
        size, longer = divmod(x.shape[axis], places)
        places = [part * size + lesser(part, longer) for part in range(1, places)]
    cuts = [0, *places, x.shape[axis]]
    return [narrowed(x, axis, cuts[i], cuts[i + 1]) for i in range(len(cuts) - 1)]


def of_rank(x: Tensor, rank: int) -> Tensor:
    """At least of that rank, which is 3 at most. A vector becomes a row."""
    shape = [*[1] * (min(rank, 2) - x.ndim), *x.shape]
    return reshape(x, shape + [1] * (rank - len(shape))) if x.ndim < rank else x


def joint_shape(first: Any, second: Any) -> list[int] | None:
    """What two shapes broadcast to, if they do."""
    shape = [*[1] * (len(second) - len(first)), *first]
    for axis, size in enumerate(second, len(shape) - len(second)):
        shape[axis] = _tensor.joint_size(shape[axis], size)
        if shape[axis] is None:
            return None
    return shape


def block_diagonal(blocks: list[Tensor]) -> Tensor:
    width, start, rows = sum([block.shape[1] for block in blocks]), 0, []
    for block in blocks:
        height, stop = block.shape[0], start + block.shape[1]
        left, right = [fill([height, n], block.dtype, 0) for n in (start, width - stop)]
        rows.append(concat([left, block, right], 1))
        start = stop
    return concat(rows, 0)


def combinations(x: Tensor, r: int, may_repeat: bool) -> Tensor:
    if r == 0:
        return fill(0, x.dtype, 0)
    size, gap = x.shape[0], 0 if may_repeat else 1
    places = iota([size, 1], int64)
    for length in range(2, r + 1):  # each choice goes on with every place that may follow its last
        pool = size if gap else size + length - 1
        count = math.prod([pool - k for k in range(length)]) // math.factorial(length)
        is_barred = iota(size, int64) < places[:, -1:] + gap
        pairs = _tensor.argsort(flat(is_barred), 0)[:count]
        places = concat([places[pairs // size], (pairs % size)[:, None]], 1)
    return x[places]


def differences_of_pairs(rows: Tensor) -> Tensor:
    """Each row less each later one."""
    pairs = band(rows.shape[0], rows.shape[0], 1, rows.shape[0])
    return rows[pairs[0]] - rows[pairs[1]]


def powers(x: Tensor, count: int, is_rising: bool) -> Tensor:
    """From the power 0, along a new last axis."""
    rising = _tensor.cumprod(where(iota(count, int64) == 0, 1, x[..., None]), -1)
    return rising if is_rising else flipped(rising, [x.ndim])


def cross(x: Tensor, y: Tensor, axis: int) -> Tensor:
    return rolled(x, axis, -1) * rolled(y, axis, 1) - rolled(x, axis, 1) * rolled(y, axis, -1)


def contraction(x: Tensor, y: Tensor, ours: Any, theirs: Any) -> str:
    """The equation for `einsum` that sums over these pairs of axes, which need not be resolved."""
    left = [chr(ord("a") + axis) for axis in range(x.ndim)]
    right = [chr(ord("A") + axis) for axis in range(y.ndim)]
    for a, b in zip(ours, theirs, strict=True):
        label = left[_tensor.resolve_axis("tensordot", a, x.ndim)]
        right[_tensor.resolve_axis("tensordot", b, y.ndim)] = label
    kept = [label for label in left + right if (left + right).count(label) == 1]
    return f"{''.join(left)},{''.join(right)}->{''.join(kept)}"

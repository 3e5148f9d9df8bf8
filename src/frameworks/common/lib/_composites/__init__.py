"""What layers compute, from primitives alone. Here are the steps that all families take.

Arguments arrive checked and in one form. Signatures, defaults and quirks are each framework's own.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Any
else:
    Any = object

boolean, int64, float32, float64 = map(dtype, ("bool", "int64", "float32", "float64"))


def converted(x: Tensor, to: Any) -> Tensor:
    """`x` itself, unless `to` is given and differs."""
    return x if to is None or x.dtype is dtype(to) else _tensor.cast(x, to)


def widened(x: Tensor) -> Tensor:
    """A composite of several steps computes in float32 at least, and rounds once."""
    return x if x.dtype is float32 or x.dtype is float64 else _tensor.cast(x, float32)


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """The subscript that applies `index` to a resolved axis."""
    return (slice(None),) * axis + (index,)


def rows_of(x: Tensor) -> list[Tensor]:
    """Views along the first axis. Without halving, their gradient takes quadratic time."""
    count = x.shape[0]
    if count <= 2 or x.is_leaf:
        return [x[row] for row in range(count)]
    return rows_of(x[: count // 2]) + rows_of(x[count // 2 :])


def unpacked(flat: Tensor, shapes: list[list[int]]) -> list[Tensor]:
    """The tensors that were flattened and joined, as the operand of a routine is."""
    parts, start = [], 0
    for shape in shapes:
        stop = start + math.prod(shape)
        parts.append(_tensor.reshape(flat[start:stop], shape))
        start = stop
    return parts


def transposed(x: Tensor) -> Tensor:
    return _tensor.permute(x, [*range(x.ndim - 2), x.ndim - 1, x.ndim - 2])

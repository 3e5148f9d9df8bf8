"""What ranks compute together, as composites of `exchange`.

Each takes a name, which all `ranks` must give alike, and which messages and graphs show. All have
gradients. A reduction goes in the order of the ranks, so each of them gets the same bits.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_BOOL, _UINT8, _INT64 = map(_tensor.dtype, ("bool", "uint8", "int64"))

_OF_NUMBERS = {"sum": _tensor.add, "product": _tensor.mul}
_OF_ANY = {"max": _tensor.maximum, "min": _tensor.minimum}
_OF_ANY |= {"and": _tensor.bit_and, "or": _tensor.bit_or, "xor": _tensor.bit_xor}
_OF_BOOLS = {"sum": _tensor.bit_or, "product": _tensor.bit_and}


def repeated(x: Tensor, count: int) -> Tensor:
    return _tensor.expand(x, [count, *x.shape])


def gathered(x: Tensor, name: str, ranks: Sequence[int]) -> Tensor:
    """Has a row for each rank."""
    return _tensor.exchange(repeated(x, len(ranks)), name, ranks)


def folded(rows: Tensor, how: str) -> Tensor:
    """`how` is "mean", or a key of the tables above."""
    if how == "mean":
        return _tensor.cast(folded(rows, "sum") / rows.shape[0], rows.dtype)
    combine = _OF_ANY.get(how) or (_OF_BOOLS if rows.dtype is _BOOL else _OF_NUMBERS)[how]
    total = rows[0]
    for place in range(1, rows.shape[0]):
        total = combine(total, rows[place])
    return total


def reduced(x: Tensor, how: str, name: str, ranks: Sequence[int]) -> Tensor:
    return folded(gathered(x, name, ranks), how)


def meet(name: str, ranks: Sequence[int]) -> None:
    gathered(_tensor.fill([0], _BOOL, 0), name, ranks)


def exchanged_objects(objects: Sequence[Any], name: str, ranks: Sequence[int]) -> list[Any]:
    """As `exchange`, for anything that can be pickled."""
    import pickle

    texts = [pickle.dumps(each) for each in objects]
    longest = _tensor.fill([], _INT64, max(map(len, texts)))
    width = int(reduced(longest, "max", name, ranks))
    rows = _tensor.from_bytes(b"".join([text.ljust(width, b"\0") for text in texts]), _UINT8)
    rows = _tensor.exchange(_tensor.reshape(rows, [len(ranks), width]), name, ranks)
    return [pickle.loads(_tensor.to_bytes(row)) for row in rows]


def standardised_together(
    x: Tensor, axes: list[int], epsilon: float, name: str, ranks: Sequence[int]
) -> tuple[Tensor, Tensor, Tensor]:
    """As `standardised`, over the batches of all ranks, which may differ in size."""
    own = _tensor.fill([], x.dtype, math.prod([x.shape[axis] for axis in axes]))
    count = reduced(own, "sum", name, ranks)
    mean = reduced(_tensor.sum(x, axes, True), "sum", name, ranks) / count
    centred = x - mean
    variance = reduced(_tensor.sum(centred * centred, axes, True), "sum", name, ranks) / count
    return centred * (1 / _tensor.sqrt(variance + epsilon)), mean, variance

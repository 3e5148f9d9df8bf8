"""PyTorch's functions, where Paddle's of the same name mean something else."""

from __future__ import annotations

import os

import _tensor

import paddle.framework
from paddle._api import Any, Tensor
from paddle.framework import converted
from paddle.tensor import manipulation, math, search, sets, statistics
from paddle.tensor.creation import delivered


class MinMaxRetType(search.TopKRetType):
    __slots__ = ()


class MedianRetType(search.TopKRetType):
    __slots__ = ()


class SortRetType(search.TopKRetType):
    __slots__ = ()


class SlogdetResult(tuple):
    __slots__ = ()
    _fields = "sign", "logabsdet"
    sign, logabsdet = property(lambda self: self[0]), property(lambda self: self[1])


def _pair(kind: type, results: Any, out: Any) -> Any:
    if out is not None and not isinstance(out, (list, tuple)):
        raise TypeError(f"`out` must be two tensors, not a {type(out).__name__}")
    return kind([delivered(*each) for each in zip(results, out or (None, None), strict=True)])


def _extreme(is_max: bool, input: Tensor, dim: Any, keepdim: bool, other: Any, out: Any) -> Any:
    other = dim if isinstance(dim, Tensor) else other
    if other is not None:
        return delivered((math.maximum if is_max else math.minimum)(input, other), out)
    if dim is None:
        return delivered(input.max() if is_max else input.min(), out)
    places = (search.argmax if is_max else search.argmin)(input, dim, True)
    results = (_tensor.gather(input, dim, places), places) if input.ndim else (input, places[0])
    return _pair(MinMaxRetType, [each if keepdim else each.squeeze(dim) for each in results], out)


def max(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None, out: Any = None
) -> Any:
    return _extreme(True, input, dim, keepdim, other, out)


def min(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None, out: Any = None
) -> Any:
    return _extreme(False, input, dim, keepdim, other, out)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None) -> Any:
    found = statistics.median(input, dim, keepdim, "min")
    return delivered(found, out) if dim is None else _pair(MedianRetType, found, out)


def nanmedian(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None
) -> Any:
    found = statistics.nanmedian(input, dim, keepdim, "min")
    if dim is None:
        return delivered(found, out)
    return _pair(MedianRetType, (found[0], _tensor.maximum(found[1], 0)), out)


def sort(
    input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False, out: Any = None
) -> SortRetType:
    order = search.argsort(input, dim, descending)
    values = _tensor.gather(input, dim, order) if input.ndim else input.clone()
    return _pair(SortRetType, (values, order), out)


def split(tensor: Tensor, split_size_or_sections: Any, dim: int = 0) -> tuple[Tensor, ...]:
    """An int is the size of a part. The last may be shorter."""
    sizes = split_size_or_sections
    if isinstance(sizes, int):
        if sizes <= 0:
            raise AssertionError(f"split: a part cannot have the size {sizes}")
        count, rest = divmod(tensor.shape[_tensor.resolve_axis("split", dim, tensor.ndim)], sizes)
        sizes = [sizes] * count + ([rest] if rest or not count else [])
    if -1 in manipulation.integers(sizes):
        raise ValueError("split: a part cannot have the size -1")
    return tuple(manipulation.split(tensor, sizes, dim))


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    return sets.unique(input, False, return_inverse, return_counts, dim)


def equal(input: Tensor, other: Tensor) -> bool:
    if input.dtype is not other.dtype:  # of two kinds, the higher decides
        floats = [each.dtype for each in (input, other) if each.dtype.is_floating_point]
        common = (*floats, "int64")[0] if len(floats) < 2 else "float64"
        input, other = converted(input, common), converted(other, common)
    return input.equal_all(other).item()


def slogdet(x: Tensor, out: Any = None) -> SlogdetResult:
    return _pair(SlogdetResult, x.slogdet().unbind(), out)


def seed() -> int:
    """Seeds the random numbers afresh, from the system."""
    chosen = int.from_bytes(os.urandom(6), "little")
    paddle.framework.seed(chosen)
    return chosen

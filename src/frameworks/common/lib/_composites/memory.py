"""How a tensor lies in memory."""

from __future__ import annotations

import _tensor
from _tensor import Tensor


def strides_of(x: Tensor) -> list[int]:
    """That of an axis of size 1 means nothing, and is given as in a dense tensor."""
    strides, span = list(_tensor.strides(x)), 1
    is_interleaved = x.dtype.is_complex and _tensor.strides(_tensor.retyped(x, Tensor))[-1] == 1
    for axis in range(x.ndim - 1, -1, -1):
        step = strides[axis] // 2 if is_interleaved else strides[axis]
        strides[axis] = span if x.shape[axis] == 1 else step
        span = strides[axis] * x.shape[axis]
    return strides


def address_of(x: Tensor) -> int:
    """Equal for tensors that start at one element. It is no address: a graph may move elements."""
    storage, offset = _tensor.whereabouts(x)
    return (storage << 48) + offset

"""Reading and checking the arguments of layers' functions."""

from __future__ import annotations

import operator

import _tensor

from torch._api import Any, Callable, Tensor, named
from torch._checks import in_format_of


def check_float(op: str, x: Tensor) -> None:
    if not x.dtype.is_floating_point and not x.dtype.is_complex:
        raise NotImplementedError(f"{op}: expected floats, not {x.dtype}")


def check_alike(op: str, x: Tensor, *others: Tensor | None) -> None:
    for other in others:
        if other is not None and other.dtype is not x.dtype:
            raise RuntimeError(f"{op}: expected one dtype, not {x.dtype} and {other.dtype}")


def check_shape(op: str, what: str, x: Tensor | None, shape: Any) -> None:
    if x is not None and x.shape != tuple(shape):
        raise RuntimeError(f"{op}: {what} has shape {list(x.shape)}, not {list(shape)}")


def integer(value: Any) -> int:
    return value if type(value) is int else operator.index(value)


def per_axis(op: str, what: str, value: Any, rank: int, least: int = 1) -> list[int]:
    """An option that is given once, or for each axis."""
    if isinstance(value, bool):
        raise TypeError(f"{op}: {what} must be one or more ints, not a bool")
    values = [integer(each) for each in (value if isinstance(value, (tuple, list)) else (value,))]
    if len(values) not in (1, rank) or any([each < least for each in values]):
        raise RuntimeError(f"{op}: {what} must be 1 or {rank} ints of {least} or more, not {value}")
    return values * rank if len(values) == 1 else values


def batched(op: str, x: Tensor, rank: int) -> Tensor:
    """[batch, channel, *extent], from a tensor that may lack the first."""
    if x.ndim not in (rank + 1, rank + 2):
        raise RuntimeError(f"{op}: expected {rank + 1} or {rank + 2} axes, not {list(x.shape)}")
    return x if x.ndim == rank + 2 else x[None]


def batched_as(x: Tensor, result: Tensor) -> Tensor:
    return in_format_of(result, x) if result.ndim == x.ndim else result[0]


def per_channel(vector: Tensor, rank: int) -> Tensor:
    """To broadcast along the second of `rank` axes."""
    return _tensor.reshape(vector, [_tensor.count(vector), *[1] * (rank - 2)])


def in_place(compute: Any, x: Tensor, *options: Any) -> Tensor:
    """The derivative may save the operand, which is about to change, so it gets a copy."""
    _tensor.write(x, compute(_tensor.cast(x) if x.requires_grad else x, *options))
    return x


def of_each_rank(name: str, make: Callable[[str, int], Any]) -> list[Any]:
    """The functions for 1, 2 and 3 axes. `name` has braces for the number."""
    return [named(name.format(rank), make(name.format(rank), rank)) for rank in (1, 2, 3)]

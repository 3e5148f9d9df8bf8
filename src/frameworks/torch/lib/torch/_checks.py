"""Reading and checking the arguments that many functions take."""

from __future__ import annotations

import math

import _tensor
import _torch
from _composites import boolean, converted, int64
from _tensor import default_dtype, resolve_axis

from torch._api import Any, Dims, DType, Shape, Tensor
from torch._settings import TYPE_NAMES, finfo

_LARGEST = {dtype: finfo(dtype).max for dtype in TYPE_NAMES if dtype.is_floating_point}


def is_exact(dtype: DType) -> bool:
    return not dtype.is_floating_point and not dtype.is_complex


def as_floats(x: Tensor) -> Tensor:
    """Integers and bools take the default dtype."""
    return _tensor.cast(x, default_dtype.cell_contents) if is_exact(x.dtype) else x


def check_tensors(op: str, *operands: object) -> None:
    for operand in operands:
        if not isinstance(operand, Tensor):
            raise TypeError(f"{op}: expected a Tensor, not {type(operand).__name__}")


def check_alike(op: str, x: Tensor, y: Tensor) -> None:
    """For functions that do not promote."""
    if not (isinstance(x, Tensor) and isinstance(y, Tensor) and x.dtype is y.dtype):
        check_tensors(op, x, y)
        raise RuntimeError(f"{op}: dtypes {x.dtype} and {y.dtype} differ")


def check_floats(op: str, x: Tensor) -> None:
    if is_exact(x.dtype):
        raise RuntimeError(f"{op}: expected floats, not {x.dtype}")


def check_numbers(op: str, x: Tensor) -> None:
    if x.dtype is boolean:
        raise NotImplementedError(f"{op}: bool is not a number")


def check_real(op: str, x: Tensor) -> None:
    if x.dtype.is_complex:
        raise NotImplementedError(f"{op}: {x.dtype} is not real")


def check_dtype(dtype: DType) -> DType:
    """Python's types may stand for dtypes. Names and NumPy's dtypes may not."""
    if dtype is None or type(dtype) is _tensor.dtype:
        return dtype
    if dtype in (bool, int, float, complex):
        return _tensor.dtype(dtype)
    raise TypeError(f"expected a torch.dtype, not {type(dtype).__name__}")


def require(holds: Tensor, complaint: str, error: type = RuntimeError) -> None:
    """Raises unless every element is true. It is no break: a graph checks indices."""
    try:
        _tensor.check_index(_tensor.cast(~holds, int64), 1)
    except IndexError:
        raise error(complaint) from None


def number(op: str, given: Any) -> Any:
    """Python's number, for one that only ops will see. A graph computes it, so it is no break."""
    if isinstance(given, (int, float, complex)):
        return given
    if isinstance(given, Tensor) and not given.dtype.is_complex:
        element = _tensor.measure(given, op)
        return element != 0 if given.dtype is boolean else element
    if not hasattr(given, "item"):
        raise TypeError(f"{op}: expected a number, not {type(given).__name__}")
    return given.item()


def filler(op: str, value: Any, dtype: DType) -> Tensor:
    """A tensor of rank 0, from such a tensor or from a number that fits the dtype."""
    if isinstance(value, Tensor):
        if value.ndim:
            raise RuntimeError(f"{op}: the value must have rank 0, not shape {list(value.shape)}")
        return converted(value, dtype)
    return _tensor.fill((), dtype, fitting(op, value, dtype))


def fitting(op: str, value: Any, dtype: DType) -> Any:
    """Python's number, which must not overflow. A float may be infinite or NaN."""
    value = number(op, value)
    if dtype.is_complex:
        return value
    if not dtype.is_floating_point:
        _torch.check_range(dtype, value)
    elif _LARGEST[dtype] < abs(value) < math.inf:
        raise RuntimeError(f"{op}: {value} cannot be converted to {dtype} without overflow")
    return value


def sizes_of(sizes: tuple[Any, ...], named: Shape = None) -> Shape:
    """The shape that `f(2, 3)`, `f((2, 3))` and `f(size=(2, 3))` all mean."""
    if len(sizes) == 1 and isinstance(sizes[0], (tuple, list)):
        return sizes[0]
    if not sizes and named is None:
        raise TypeError("the sizes are missing")
    if sizes and isinstance(sizes[0], bool):
        raise TypeError("a size is an int, not a bool")
    return sizes or named


def axes_of(op: str, dims: Dims, rank: int) -> list[int]:
    """Resolved, from one or a sequence. A tensor of rank 0 answers to 0 and -1."""
    given: Any = dims if isinstance(dims, (tuple, list)) else [dims]
    axes = [resolve_axis(op, dim, rank or 1) for dim in given]
    if len(axes) > 1 and len(set(axes)) < len(axes):
        raise RuntimeError(f"{op}: {given} names an axis twice")
    return axes


def in_format_of(result: Tensor, *operands: Tensor) -> Tensor:
    """For an op on images, whose result has its channels last if all these operands have."""
    return _tensor.in_order_of(result, operands, True)


def in_axis_order(result: Tensor, order: list[int]) -> Tensor:
    """With these axes outermost first in memory, so that a `view` fails where PyTorch's does."""
    if result.dtype.is_complex:
        from _complex import from_pairs, pairs_of

        return from_pairs(in_axis_order(pairs_of(result), [*order, len(order)]))
    model = _tensor.fill([2] * len(order), boolean, False)
    places = [order.index(axis) for axis in range(len(order))]
    return _tensor.in_order_of(result, [_tensor.permute(model, places)])


def by_columns(result: Tensor) -> Tensor:
    rank = result.ndim
    return in_axis_order(result, [*range(rank - 2), rank - 1, rank - 2]) if rank > 1 else result


def unsaved(x: Tensor) -> Tensor:
    """A copy for a derivative to save, where PyTorch's leaves the program free to change `x`."""
    return _tensor.cast(x) if x.requires_grad else x

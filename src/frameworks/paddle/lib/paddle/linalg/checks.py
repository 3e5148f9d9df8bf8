"""What the functions of matrices ask of their operands, and the dtypes of their results."""

from __future__ import annotations

from paddle._api import Tensor
from paddle.framework import check_alike, check_tensors, dtype_name


def check_matrices(op: str, x: Tensor, *others: Tensor) -> None:
    check_tensors(op, x, x)
    for each in x, *others:
        check_alike(op, x, each)
        if each.ndim < 2:
            raise ValueError(f"{op}: shape {each.shape} is not that of matrices")
    if not (x.dtype.is_floating_point or x.dtype.is_complex):
        raise TypeError(f"{op}: {dtype_name(x.dtype)} is not a float")


def check_square(op: str, x: Tensor, sides: Tensor | None = None) -> None:
    """`sides` are the right-hand sides of a system."""
    check_matrices(op, x, *([] if sides is None else [sides]))
    if x.shape[-1] != x.shape[-2]:
        raise ValueError(f"{op}: shape {x.shape} is not that of square matrices")
    if sides is not None and sides.shape[-2] != x.shape[-1]:
        raise ValueError(f"{op}: shapes {x.shape} and {sides.shape} do not fit")

"""What the functions of matrices ask of their operands."""

from __future__ import annotations

from torch._api import Tensor
from torch._checks import check_alike, check_floats, require


class LinAlgError(RuntimeError):
    __module__ = "torch.linalg"


def check_matrices(op: str, x: Tensor, *others: Tensor) -> None:
    for each in x, *others:
        check_alike(op, x, each)
        if each.ndim < 2:
            raise RuntimeError(f"{op}: shape {list(each.shape)} is not that of matrices")
    check_floats(op, x)
    if x.dtype.itemsize == 2:
        raise RuntimeError(f"{op}: {x.dtype} has too few digits")


def check_square(op: str, x: Tensor, sides: Tensor | None = None) -> None:
    """`sides` are the right-hand sides of a system."""
    check_matrices(op, x, *([] if sides is None else [sides]))
    if x.shape[-1] != x.shape[-2]:
        raise RuntimeError(f"{op}: shape {list(x.shape)} is not that of square matrices")
    if sides is not None and sides.shape[-2] != x.shape[-1]:
        raise RuntimeError(f"{op}: shapes {list(x.shape)} and {list(sides.shape)} do not fit")


def check_done(op: str, failed: Tensor, why: str = "is not finite, or ill-conditioned") -> None:
    require(~failed, f"{op}: the matrix {why}", LinAlgError)

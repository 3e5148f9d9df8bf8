"""What Paddle's kernels demand of their operands, and the primitives would let pass.

The half floats count as floats, although Paddle has few kernels for them on the CPU.
"""

from __future__ import annotations

from paddle._api import DType, Tensor
from paddle.framework import float32, int32, int64


def check_float(op: str, x: Tensor) -> None:
    if not x.dtype.is_floating_point and not x.is_complex():
        raise TypeError(f"{op}: {x.dtype} is not a float")


def check_alike(op: str, x: Tensor, *others: Tensor | None) -> None:
    """All are floats of one dtype, but float32 may go with half floats."""
    for other in others:
        if other is not None and other.dtype is not x.dtype:
            if other.dtype is not float32 or not x.dtype.is_floating_point or x.dtype.itemsize > 2:
                raise ValueError(f"{op}: dtypes {x.dtype} and {other.dtype} differ")
    check_float(op, x)


def check_dtype(op: str, role: str, x: Tensor, *allowed: DType) -> None:
    if x.dtype not in allowed:
        raise TypeError(f"{op}: {role} must be {' or '.join(map(str, allowed))}, not {x.dtype}")


def check_integers(op: str, role: str, x: Tensor) -> None:
    check_dtype(op, role, x, int64, int32)


def check_shape(op: str, role: str, x: Tensor | None, shape: list[int]) -> None:
    if x is not None and x.shape != shape:
        raise ValueError(f"{op}: {role} must have shape {shape}, not {x.shape}")

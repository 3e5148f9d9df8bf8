"""Putting the peaks that `max_pool` found back in their places, among zeros."""

from __future__ import annotations

from _composites.pooling import put_back

from paddle._api import Name, Shape, Tensor
from paddle.framework import int64
from paddle.nn.functional.checks import (
    check_float,
    check_integers,
)
from paddle.nn.functional.windows import is_channel_last, per_axis
from paddle.tensor.manipulation import integers


def _unpooled(
    rank: int,
    x: Tensor,
    indices: Tensor,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    data_format: str,
    output_size: Shape,
) -> Tensor:
    op = f"max_unpool{rank}d"
    if is_channel_last(op, x, rank, data_format) or indices.shape != x.shape:
        raise ValueError(
            f"{op}: indices of shape {indices.shape} do not suit {data_format} {x.shape}"
        )
    check_integers(op, "indices", indices)
    if x.dtype is not int64:
        check_float(op, x)
    kernel = per_axis(op, "kernel_size", kernel, rank)
    stride = kernel if stride is None else per_axis(op, "stride", stride, rank)
    margins = per_axis(op, "padding", padding, rank, 0)
    extent = [(x.shape[2 + i] - 1) * stride[i] + kernel[i] - 2 * margins[i] for i in range(rank)]
    if output_size is not None:
        asked = integers(output_size)
        asked = asked[2:] if len(asked) == rank + 2 else asked
        if len(asked) != rank or any(abs(asked[i] - extent[i]) >= stride[i] for i in range(rank)):
            raise ValueError(f"{op}: output_size {asked} is not within a stride of {extent}")
        extent = asked
    return put_back(x, indices, extent, not x.stop_gradient)


def max_unpool1d(
    x: Tensor,
    indices: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Shape = 0,
    data_format: str = "NCL",
    output_size: Shape = None,
    name: Name = None,
) -> Tensor:
    return _unpooled(1, x, indices, kernel_size, stride, padding, data_format, output_size)


def max_unpool2d(
    x: Tensor,
    indices: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Shape = 0,
    data_format: str = "NCHW",
    output_size: Shape = None,
    name: Name = None,
) -> Tensor:
    return _unpooled(2, x, indices, kernel_size, stride, padding, data_format, output_size)


def max_unpool3d(
    x: Tensor,
    indices: Tensor,
    kernel_size: Shape,
    stride: Shape = None,
    padding: Shape = 0,
    data_format: str = "NCDHW",
    output_size: Shape = None,
    name: Name = None,
) -> Tensor:
    return _unpooled(3, x, indices, kernel_size, stride, padding, data_format, output_size)

"""Padding with a constant, or with a tensor's own edges."""

from __future__ import annotations

import _tensor
from _composites.windows import extended, padded

from paddle._api import Name, Shape, Tensor
from paddle.framework import measured
from paddle.nn.functional.windows import FORMATS, is_channel_last
from paddle.tensor.manipulation import integers


def pad(
    x: Tensor,
    pad: Shape,
    mode: str = "constant",
    value: float = 0.0,
    data_format: str | None = None,
    pad_from_left_axis: bool = True,
    name: Name = None,
) -> Tensor:
    """Pairs run from the last axis backwards, unless there is a pair for every axis."""
    if mode not in ("constant", "reflect", "replicate", "circular"):
        raise ValueError(f"pad: there is no mode {mode!r}")
    sides, rank = integers(pad), x.ndim - 2
    if len(sides) % 2 != 0 or len(sides) > 2 * x.ndim:
        raise ValueError(f"pad: {sides} is not a pair for some axes of shape {x.shape}")
    margins = list(zip(sides[::2], sides[1::2], strict=True))
    if len(margins) != x.ndim or not pad_from_left_axis:
        margins.reverse()
    if len(margins) == rank and rank in FORMATS:
        if is_channel_last("pad", x, rank, (data_format or FORMATS[rank][0]).upper()):
            margins.append((0, 0))
    elif mode != "constant":
        raise ValueError(f"pad: mode {mode!r} needs a pair for each spatial axis of {x.shape}")
    elif len(margins) == x.ndim and any(side < 0 for side in sides):
        raise ValueError(f"pad: with a pair for every axis, none of {sides} may be negative")

    if mode == "constant":
        return padded(x, margins, measured("pad", value))
    if 0 in x.shape and not any(sides):
        return _tensor.cast(x)
    first = x.ndim - len(margins)
    for axis, (before, after) in enumerate(margins[:rank], first):
        size, widest = x.shape[axis], _tensor.greater(before, after)
        if (size == 0 and (before or after)) or (mode == "reflect" and widest >= size > 0):
            raise ValueError(f"pad: cannot {mode} {(before, after)} on an axis of size {size}")
        x = extended(x, axis, before, after, mode)
    return x


def zeropad2d(x: Tensor, padding: Shape, data_format: str = "NCHW", name: Name = None) -> Tensor:
    return pad(x, padding, data_format=data_format)

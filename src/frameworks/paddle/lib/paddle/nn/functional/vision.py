"""Resampling and rearranging images."""

from __future__ import annotations

import _sotto
import _tensor
from _composites.resampling import (
    channels_shuffled,
    filtered,
    mapped_centres,
    pixels_shuffled,
    pixels_unshuffled,
    resampled,
    sampled_on_grid,
)

from paddle._api import Any, Name, Shape, Tensor, respelled
from paddle.framework import converted, float32, measured, widened
from paddle.nn.functional.checks import check_alike, check_float
from paddle.nn.functional.pooling import adaptive_average
from paddle.nn.functional.windows import (
    FORMATS,
    channels_first,
    channels_restored,
    is_channel_last,
    per_axis,
)
from paddle.tensor.creation import zeros_like
from paddle.tensor.manipulation import concat, integers
from paddle.tensor.math import clip

# The numbers of spatial axes that each mode takes.
_RANKS = {
    "nearest": (2, 3),
    "linear": (1,),
    "bilinear": (2,),
    "trilinear": (3,),
    "bicubic": (2,),
    "area": (1, 2, 3),
}


def _targets(extent: list[int], size: Shape, scale_factor: Any) -> tuple[list[int], list[Any]]:
    """The new extent, and the scale of each axis if it was given."""
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate: give either size or scale_factor")
    if size is not None:
        return per_axis("interpolate", "size", size, len(extent)), [None] * len(extent)
    scales = scale_factor
    if isinstance(scales, Tensor):
        each_axis = scales if scales.ndim else [scales] * len(extent)
        scales = [measured("interpolate", each) for each in each_axis]
    scales = list(scales) if isinstance(scales, (list, tuple)) else [scales] * len(extent)
    if len(scales) != len(extent) or any(scale <= 0 for scale in scales):
        raise ValueError(f"interpolate: cannot scale {extent} by {scales}")
    return [int(n * scale) for n, scale in zip(extent, scales, strict=True)], scales


@respelled
def interpolate(
    x: Tensor,
    size: Shape = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
    name: Name = None,
) -> Tensor:
    mode, rank = mode.lower(), x.ndim - 2
    # Paddle also takes PyTorch's order, where `recompute_scale_factor` and `antialias` come sixth.
    if align_mode is True:
        raise _sotto.unsupported("interpolate with True as `align_mode`, or in its place")
    if align_mode is None or align_mode is False:
        align_mode = 0
        if isinstance(data_format, bool):
            antialias, data_format = data_format, None
    if antialias and mode not in ("bilinear", "bicubic"):
        raise ValueError(f"interpolate: mode {mode!r} has no antialias")
    if rank not in _RANKS.get(mode, ()) or (align_corners and mode == "nearest"):
        raise ValueError(
            f"interpolate: cannot use {mode!r} with {align_corners=} on shape {x.shape}"
        )
    if align_mode not in (0, 1):
        raise ValueError(f"interpolate: there is no align_mode {align_mode}")
    if mode != "nearest" and x.dtype is not _tensor.dtype("uint8"):
        check_float("interpolate", x)
    layout = (data_format or FORMATS[rank][0]).upper()
    channel_last = is_channel_last(
        "interpolate", x, rank, layout.replace("W", "L") if rank == 1 else layout
    )
    result = channels_first(x if mode == "nearest" else widened(x), channel_last)
    extent = result.shape[2:]
    counts, scales = _targets(extent, size, scale_factor)
    if mode == "area":
        return adaptive_average(rank, x, counts, FORMATS[rank][channel_last])
    if all(scale == 1 for scale in scales):
        return _tensor.cast(x)

    # Factors of 0 or 1 stand for branches, which a trace would have to guard.
    changes = _tensor.lesser(sum(abs(n - m) for n, m in zip(counts, extent, strict=True)), 1)
    is_centred = mode == "bicubic" or (mode != "nearest" and align_mode == 0)
    for axis, (old, new, scale) in enumerate(zip(extent, counts, scales, strict=True), 2):
        at = _tensor.iota(new, float32 if mode == "nearest" else result.dtype)
        step = old / new if scale is None or recompute_scale_factor else 1 / scale
        step = step * changes + (1 - changes)  # Paddle copies, whatever the scale
        if antialias:
            if align_corners:
                step = (old - 1) / _tensor.greater(new - 1, 1) * _tensor.lesser(new - 1, 1)
                step = step * changes + (1 - changes)
            result = filtered(result, axis, new, step, mode)
            continue
        step *= _tensor.lesser(new - 1, 1)  # Paddle takes a lone sample from the edge
        if align_corners:
            at = at * ((old - 1) / _tensor.greater(new - 1, 1))
        else:
            at = (at + 0.5) * step - 0.5 if is_centred else at * step
        result = resampled(result, axis, at, mode, changes)
    return channels_restored(converted(result, x.dtype), channel_last)


def upsample(
    x: Tensor,
    size: Shape = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    name: Name = None,
) -> Tensor:
    return interpolate(x, size, scale_factor, mode, align_corners, align_mode, data_format)


@respelled
def grid_sample(
    x: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
    name: Name = None,
) -> Tensor:
    """The last axis of `grid` holds coordinates for the axes of `x`, from its last backwards."""
    if mode not in ("bilinear", "nearest") or padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(f"grid_sample: there is no mode {mode!r} with padding {padding_mode!r}")
    if (
        x.ndim not in (4, 5)
        or grid.ndim != x.ndim
        or grid.shape[0] != x.shape[0]
        or grid.shape[-1] != x.ndim - 2
    ):
        raise ValueError(f"grid_sample: a grid of shape {grid.shape} does not suit {x.shape}")
    check_alike("grid_sample", x, grid)
    return sampled_on_grid(x, grid, mode, padding_mode, align_corners, clip)


def affine_grid(
    theta: Tensor, out_shape: Shape, align_corners: bool = True, name: Name = None
) -> Tensor:
    batch, _, *extent = integers(out_shape)
    rank = len(extent)
    if theta.shape != [batch, rank, rank + 1]:
        raise ValueError(f"affine_grid: shape {theta.shape} does not suit an extent of {extent}")
    return mapped_centres(theta, extent, align_corners)


def _image(op: str, x: Tensor, data_format: str, factor: int) -> tuple[Tensor, bool]:
    check_float(op, x)
    if factor < 1:
        raise ValueError(f"{op}: the factor {factor} is not positive")
    channel_last = is_channel_last(op, x, 2, data_format)
    return channels_first(x, channel_last), channel_last


def pixel_shuffle(
    x: Tensor, upscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    x, channel_last = _image("pixel_shuffle", x, data_format, upscale_factor)
    return channels_restored(pixels_shuffled(x, upscale_factor), channel_last)


def pixel_unshuffle(
    x: Tensor, downscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    x, channel_last = _image("pixel_unshuffle", x, data_format, downscale_factor)
    return channels_restored(pixels_unshuffled(x, downscale_factor), channel_last)


def channel_shuffle(x: Tensor, groups: int, data_format: str = "NCHW", name: Name = None) -> Tensor:
    x, channel_last = _image("channel_shuffle", x, data_format, groups)
    return channels_restored(channels_shuffled(x, groups), channel_last)


def temporal_shift(
    x: Tensor, seg_num: int, shift_ratio: float = 0.25, name: Name = None, data_format: str = "NCHW"
) -> Tensor:
    """A first share of the channels comes from the frame before, and a second from the next."""
    x, channel_last = _image("temporal_shift", x, data_format, seg_num)
    if not 0 < shift_ratio < 0.5:
        raise ValueError(f"temporal_shift: shift_ratio {shift_ratio} is not between 0 and 0.5")
    n, c, h, w = x.shape
    clips = _tensor.reshape(x, [n // seg_num, seg_num, c, h, w])
    blank = zeros_like(clips[:, :1])
    padded = concat([blank, clips, blank], 1)
    first, second = int(c * shift_ratio), int(c * 2 * shift_ratio)
    parts = [padded[:, :-2, :first], padded[:, 2:, first:second], clips[:, :, second:]]
    return channels_restored(_tensor.reshape(concat(parts, 2), x.shape), channel_last)

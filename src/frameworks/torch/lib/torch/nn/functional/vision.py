"""Resampling and rearranging images."""

from __future__ import annotations

import _tensor
from _composites import converted, float32, float64, resampling, widened
from _composites.activations import hardtanh
from _composites.pooling import cell_averages
from _tensor import greater, lesser

from torch._api import Any, Flag, Shape, Tensor, refuse
from torch._checks import in_format_of, number
from torch.nn.functional.checks import check_alike, check_float, integer, per_axis

_RANKS = {"linear": (1,), "bilinear": (2,), "bicubic": (2,), "trilinear": (3,)}
_UNALIGNED = ("nearest", "nearest-exact", "area")  # which take any of those ranks


def _targets(extent: Any, size: Shape, scale_factor: Any) -> tuple[list[int], list[Any]]:
    """The new extent, and the scale of each axis if it was given."""
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate: give either size or scale_factor")
    given = scale_factor if size is None else size
    given = given if isinstance(given, (list, tuple)) else [given] * len(extent)
    if len(given) != len(extent):
        raise ValueError(f"interpolate: {given} does not suit an extent of {list(extent)}")
    scales: list[Any] = [None] * len(extent)
    if size is None:
        scales = [number("interpolate", each) for each in given]
        given = [int(n * scale) for n, scale in zip(extent, scales, strict=True)]
    return per_axis("interpolate", "size", given, len(extent)), scales


def _nearest(x: Tensor, counts: list[int], axis: int, step: float, mode: str) -> Tensor:
    """Where to read. PyTorch's kernel for small images ignores a scale that acts as 1 or 2 does."""
    old, new = x.shape[axis], counts[axis - 2]
    if mode == "nearest" and len(counts) == 2:
        heeds = lesser(abs((new - old) * (new - 2 * old)) + greater(sum(counts) - 128, 0), 1)
        step = step * heeds + old / new * (1 - heeds)
    at = _tensor.iota(new, float64 if x.dtype is float64 else float32)
    return converted((at if mode == "nearest" else at + 0.5) * step, float32)


def interpolate(
    input: Tensor,
    size: Shape = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: Flag = None,
    antialias: Flag = False,
) -> Tensor:
    extent = input.shape[2:]
    counts, scales = _targets(extent, size, scale_factor)
    if (
        (align_corners is not None and mode in _UNALIGNED)
        or (recompute_scale_factor and size is not None)
        or (antialias and (mode not in ("bilinear", "bicubic", "lanczos") or len(extent) != 2))
    ):
        raise ValueError(f"interpolate: mode {mode!r} does not go with these options")
    refuse("interpolate", lanczos=mode == "lanczos")
    if len(extent) not in ((1, 2, 3) if mode in _UNALIGNED else _RANKS.get(mode, ())):
        raise NotImplementedError(f"interpolate: no mode {mode!r} takes {list(input.shape)}")
    is_nearest = mode.startswith("nearest")
    if input.dtype is _tensor.dtype("uint8"):
        refuse("interpolate on uint8", mode=not is_nearest)
    else:
        check_float("interpolate", input)
    if mode == "area":
        return converted(cell_averages(widened(input), counts), input.dtype)

    result = input if is_nearest else widened(input)
    for axis, (old, new, scale) in enumerate(zip(extent, counts, scales, strict=True), 2):
        step = old / new if scale is None or recompute_scale_factor else 1 / scale
        if align_corners:
            step = (old - 1) / greater(new - 1, 1) * lesser(new - 1, 1)
        if is_nearest:
            at = _nearest(input, counts, axis, step, mode)
            result = resampling.resampled(result, axis, at, "nearest")
            continue
        # An axis that keeps its size is copied. A factor of 0 or 1 stands for that branch.
        changes = 1 if mode == "bicubic" and not antialias else lesser(abs(new - old), 1)
        step = step * changes + (1 - changes)
        if antialias:
            result = resampling.filtered(result, axis, new, step, mode)
            continue
        at = _tensor.iota(new, result.dtype)
        at = at * step if align_corners else (at + 0.5) * step - 0.5
        result = resampling.resampled(result, axis, at, mode, changes)
    return in_format_of(_tensor.packed(converted(result, input.dtype)), input)


def upsample(
    input: Tensor,
    size: Shape = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size: Shape = None, scale_factor: Any = None) -> Tensor:
    return interpolate(input, size, scale_factor)


def upsample_bilinear(input: Tensor, size: Shape = None, scale_factor: Any = None) -> Tensor:
    return interpolate(input, size, scale_factor, "bilinear", True)


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """The last axis of `grid` holds coordinates for the input's axes, from its last backwards."""
    if mode not in ("bilinear", "nearest", "bicubic") or padding_mode not in (
        "zeros",
        "border",
        "reflection",
    ):
        raise ValueError(f"grid_sample: there is no mode {mode!r} with padding {padding_mode!r}")
    if (
        input.ndim not in (4, 5)
        or grid.ndim != input.ndim
        or (grid.shape[0], grid.shape[-1]) != (input.shape[0], input.ndim - 2)
    ):
        raise RuntimeError(f"grid_sample: a grid of shape {grid.shape} does not suit {input.shape}")
    check_alike("grid_sample", input, grid)
    check_float("grid_sample", input)
    return resampling.sampled_on_grid(
        input, grid, mode, padding_mode, bool(align_corners), hardtanh
    )


def affine_grid(theta: Tensor, size: Shape, align_corners: bool | None = None) -> Tensor:
    batch, _, *extent = [integer(each) for each in size]
    rank = len(extent)
    if (
        rank not in (2, 3)
        or theta.shape != (batch, rank, rank + 1)
        or not theta.dtype.is_floating_point
    ):
        raise ValueError(f"affine_grid: shape {list(theta.shape)} does not suit {size}")
    return resampling.mapped_centres(theta, extent, bool(align_corners), 0)


def _check_factor(op: str, x: Tensor, factor: int, *axes: int) -> None:
    if x.ndim < 3 or factor < 1 or any([x.shape[axis] % factor != 0 for axis in axes]):
        raise RuntimeError(f"{op}: shape {list(x.shape)} does not divide by {factor}")


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    _check_factor("pixel_shuffle", input, upscale_factor * abs(upscale_factor), -3)
    return in_format_of(resampling.pixels_shuffled(input, upscale_factor), input)


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    _check_factor("pixel_unshuffle", input, downscale_factor, -2, -1)
    return in_format_of(resampling.pixels_unshuffled(input, downscale_factor), input)


def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    _check_factor("channel_shuffle", input, groups, 1)
    return in_format_of(resampling.channels_shuffled(input, groups), input)

"""Convolution, the patches that it multiplies, and padding."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites.convolution import convolved, spread_back
from _composites.windows import Windows, extended, padded

from torch._api import Any, Shape, Tensor
from torch._checks import in_format_of
from torch.nn.functional.checks import (
    batched,
    batched_as,
    check_alike,
    check_shape,
    integer,
    of_each_rank,
    per_axis,
    per_channel,
)


def read_windows(
    op: str,
    extent: Any,
    kernel: Shape,
    stride: Shape,
    padding: Any,
    dilation: Shape,
    rounding: str = "down",
) -> Windows:
    rank = len(extent)
    sizes, gaps = (
        per_axis(op, "kernel_size", kernel, rank),
        per_axis(op, "dilation", dilation, rank),
    )
    steps = [_sotto.constant(step) for step in per_axis(op, "stride", stride, rank)]
    if not isinstance(padding, str):
        margins = [(side, side) for side in per_axis(op, "padding", padding, rank, 0)]
    elif padding == "valid" or (padding == "same" and steps == [1] * rank):
        totals = [
            gap * (size - 1) * (padding == "same") for gap, size in zip(gaps, sizes, strict=True)
        ]
        margins = [(total // 2, total - total // 2) for total in totals]
    else:
        raise RuntimeError(f"{op}: there is no padding {padding!r} for a stride of {stride}")
    return Windows(op, list(extent), sizes, steps, gaps, margins, rounding, misfit=RuntimeError)


def _check_weight(op: str, x: Tensor, weight: Tensor, groups: int, is_transposed: bool) -> None:
    if (
        weight.ndim != x.ndim
        or not 1 <= groups <= weight.shape[0]
        or weight.shape[0] % groups != 0
        or x.shape[1] != (weight.shape[0] if is_transposed else weight.shape[1] * groups)
    ):
        raise RuntimeError(
            f"{op}: a weight of shape {list(weight.shape)} does not suit "
            f"an input of shape {list(x.shape)} in {groups} groups"
        )


def _biased(op: str, result: Tensor, bias: Tensor | None) -> Tensor:
    check_shape(op, "the bias", bias, result.shape[1:2])
    return _tensor.packed(result) if bias is None else result + per_channel(bias, result.ndim)


def _convolution(op: str, rank: int) -> Any:
    def convolve(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Shape = 1,
        padding: Any = 0,
        dilation: Shape = 1,
        groups: int = 1,
    ) -> Tensor:
        x = batched(op, input, rank)
        check_alike(op, x, weight, bias)
        _check_weight(op, x, weight, groups, False)
        windows = read_windows(op, x.shape[2:], weight.shape[2:], stride, padding, dilation)
        result = _biased(op, convolved(windows, x, weight, groups), bias)
        return _tensor.watching(batched_as(input, in_format_of(result, weight)), input)

    return convolve


def _transposition(op: str, rank: int) -> Any:
    def convolve(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Shape = 1,
        padding: Shape = 0,
        output_padding: Shape = 0,
        groups: int = 1,
        dilation: Shape = 1,
    ) -> Tensor:
        x = batched(op, input, rank)
        check_alike(op, x, weight, bias)
        _check_weight(op, x, weight, groups, True)
        kernel, steps = list(weight.shape[2:]), per_axis(op, "stride", stride, rank)
        gaps, sides = (
            per_axis(op, "dilation", dilation, rank),
            per_axis(op, "padding", padding, rank, 0),
        )
        extent, margins = [], []
        for axis, more in enumerate(per_axis(op, "output_padding", output_padding, rank, 0)):
            whole = (x.shape[axis + 2] - 1) * steps[axis] + gaps[axis] * (kernel[axis] - 1) + 1
            if more >= max(steps[axis], gaps[axis]) or whole + more <= 2 * sides[axis]:
                raise RuntimeError(f"{op}: {padding=} and {output_padding=} do not suit {x.shape}")
            extent.append(whole)
            margins.append((-sides[axis], more - sides[axis]))
        result = spread_back(
            Windows(op, extent, kernel, steps, gaps, [(0, 0)] * rank), x, weight, groups
        )
        return batched_as(input, in_format_of(_biased(op, padded(result, margins), bias), weight))

    return convolve


conv1d, conv2d, conv3d = of_each_rank("conv{}d", _convolution)
conv_transpose1d, conv_transpose2d, conv_transpose3d = of_each_rank(
    "conv_transpose{}d", _transposition
)


def unfold(
    input: Tensor, kernel_size: Shape, dilation: Shape = 1, padding: Shape = 0, stride: Shape = 1
) -> Tensor:
    x = batched("unfold", input, 2)
    windows = read_windows("unfold", x.shape[2:], kernel_size, stride, padding, dilation)
    shape = [*input.shape[:-3], x.shape[1] * math.prod(windows.kernel), math.prod(windows.counts)]
    return _tensor.reshape(_tensor.cast(windows.of(x)), shape)


def fold(
    input: Tensor,
    output_size: Shape,
    kernel_size: Shape,
    dilation: Shape = 1,
    padding: Shape = 0,
    stride: Shape = 1,
) -> Tensor:
    x, extent = batched("fold", input, 1), per_axis("fold", "output_size", output_size, 2)
    windows = read_windows("fold", extent, kernel_size, stride, padding, dilation)
    area, places = math.prod(windows.kernel), math.prod(windows.counts)
    if x.shape[1] % area != 0 or x.shape[2] != places:
        raise RuntimeError(f"fold: {x.shape} does not hold {places} windows of {windows.kernel}")
    result = windows.added_up(_tensor.reshape(x, [x.shape[0], x.shape[1] // area, area * places]))
    return _tensor.packed(result if input.ndim == 3 else result[0])


def pad(input: Tensor, pad: Shape, mode: str = "constant", value: float | None = None) -> Tensor:
    """Pairs run from the last axis backwards."""
    sides = [integer(side) for side in pad]
    if len(sides) % 2 != 0 or len(sides) > 2 * input.ndim:
        raise RuntimeError(f"pad: {sides} is not a pair for some axes of {list(input.shape)}")
    margins = list(zip(sides[-2::-2], sides[::-2], strict=True))
    first = input.ndim - len(margins)
    if mode == "constant":
        for size, (before, after) in zip(input.shape[first:], margins, strict=True):
            if size + _tensor.lesser(before, 0) + _tensor.lesser(after, 0) < 0:
                raise RuntimeError(f"pad: {sides} takes more than all of {list(input.shape)}")
        return in_format_of(padded(input, margins, 0 if value is None else value), input)
    if (
        mode not in ("reflect", "replicate", "circular")
        or first not in (1, 2)
        or not 0 < len(margins) < 4
    ):
        raise NotImplementedError(f"pad: no mode {mode!r} pads {list(input.shape)} by {sides}")
    if value:
        raise RuntimeError(f"pad: mode {mode!r} takes no value")
    given = input
    for axis, (before, after) in enumerate(margins, first):
        size, widest = input.shape[axis], _tensor.greater(before, after)
        if before + size + after < 1 or (
            mode != "replicate" and widest + (mode == "reflect") > size
        ):
            raise RuntimeError(f"pad: cannot {mode} {(before, after)} on an axis of size {size}")
        if mode == "circular":  # which wraps around what is left after cropping
            cropped = slice(_tensor.greater(-before, 0), size + _tensor.lesser(after, 0))
            input = input[(*[slice(None)] * axis, cropped)]
            before, after = _tensor.greater(before, 0), _tensor.greater(after, 0)
        input = extended(input, axis, before, after, mode)
    return input if mode == "circular" else in_format_of(input, given)

"""Normalisation."""

from __future__ import annotations

import _tensor
from _composites.normalisation import standardised, standardised_groups, track, vector_norm

from paddle._api import Any, Name, Shape, Tensor, refuse, respelled
from paddle.framework import converted, widened
from paddle.nn.functional.checks import check_alike, check_shape
from paddle.nn.functional.windows import (
    channels_first,
    channels_restored,
    per_channel,
    read_windows,
)
from paddle.tensor.creation import assign
from paddle.tensor.manipulation import flatten, integers
from paddle.tensor.math import clip

_FORMATS = ("NC", "NCL", "NCHW", "NCDHW", "NLC", "NHWC", "NDHWC")


def _check_vectors(op: str, x: Tensor, size: int, *vectors: Tensor | None) -> None:
    """The weight, the bias and the statistics of a norm."""
    check_alike(op, x, *vectors)
    for vector in vectors:
        if vector is not None and vector.shape != [size]:
            raise ValueError(f"{op}: shape {vector.shape} does not suit {size} features")


def _rows(op: str, x: Tensor, normalized_shape: Shape) -> Tensor:
    tail = integers(normalized_shape)
    if not 0 < len(tail) < x.ndim or x.shape[-len(tail) :] != tail:
        raise ValueError(f"{op}: shape {x.shape} is not a batch of {tail}")
    return widened(x if len(tail) == 1 else flatten(x, -len(tail)))


def _rescaled_rows(rows: Tensor, weight: Tensor | None, bias: Tensor | None, x: Tensor) -> Tensor:
    if weight is not None:
        rows = rows * weight
    if bias is not None:
        rows = rows + bias
    return _tensor.reshape(converted(rows, x.dtype), x.shape)


def layer_norm(
    x: Tensor,
    normalized_shape: Shape,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-05,
    name: Name = None,
) -> Tensor:
    if not 0 <= epsilon <= 0.001:
        raise ValueError(f"layer_norm: epsilon {epsilon} is not between 0 and 0.001")
    rows = _rows("layer_norm", x, normalized_shape)
    _check_vectors("layer_norm", x, rows.shape[-1], weight, bias)
    return _rescaled_rows(standardised(rows, [-1], epsilon)[0], weight, bias, x)


def rms_norm(
    input: Tensor,
    normalized_shape: Shape,
    weight: Tensor | None = None,
    eps: float = 1e-05,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """Also gives the factor of each row."""
    rows = _rows("rms_norm", input, normalized_shape)
    check_alike("rms_norm", input, weight)
    check_shape("rms_norm", "the weight", weight, integers(normalized_shape))
    factors = 1 / _tensor.sqrt(_tensor.sum(rows * rows, -1) / rows.shape[-1] + eps)
    weight = None if weight is None else flatten(weight)
    return _rescaled_rows(rows * factors[..., None], weight, None, input), factors


def _is_channel_last(op: str, x: Tensor, data_format: str) -> bool:
    """Here a format says only where the channels are, and not how many axes there are."""
    if x.ndim < 2 or data_format not in _FORMATS:
        raise ValueError(f"{op}: shape {x.shape} is not in a format {data_format!r}")
    return data_format[1] != "C"


def _rescaled_channels(
    op: str, result: Tensor, weight: Tensor | None, bias: Tensor | None, x: Tensor, last: bool
) -> Tensor:
    if weight is not None:
        result = result * per_channel(op, weight, result)
    if bias is not None:
        result = result + per_channel(op, bias, result)
    return channels_restored(converted(result, x.dtype), last)


def batch_norm(
    x: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-05,
    data_format: str = "NCHW",
    use_global_stats: bool | None = None,
    name: Name = None,
) -> Tensor:
    channel_last = _is_channel_last("batch_norm", x, data_format)
    wide = channels_first(widened(x), channel_last)
    _check_vectors("batch_norm", x, wide.shape[1], running_mean, running_var, weight, bias)
    mean = per_channel("batch_norm", running_mean.detach(), wide)
    variance = per_channel("batch_norm", running_var.detach(), wide)
    if (not training if use_global_stats is None else use_global_stats) or x.size == 0:
        result = (wide - mean) * (1 / _tensor.sqrt(widened(variance) + epsilon))
    elif x.size == wide.shape[1]:  # one value has no spread, so Paddle passes it through
        zeros = _tensor.fill(wide.shape, wide.dtype, 0)
        return x + 0 * _rescaled_channels("batch_norm", zeros, weight, bias, x, channel_last)
    else:
        result, mean, variance = standardised(wide, [0, *range(2, x.ndim)], epsilon)
        track(running_mean, mean, momentum)
        track(running_var, variance, momentum)
    return _rescaled_channels("batch_norm", result, weight, bias, x, channel_last)


def batch_norm_of_ranks(
    x: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    momentum: float,
    epsilon: float,
    data_format: str,
) -> Tensor:
    from _collectives import standardised_together

    from paddle.distributed.communication.group import chosen

    op = "SyncBatchNorm"
    channel_last = _is_channel_last(op, x, data_format)
    wide = channels_first(widened(x), channel_last)
    _check_vectors(op, x, wide.shape[1], running_mean, running_var, weight, bias)
    axes, ranks = [0, *range(2, x.ndim)], chosen(op, None).ranks
    result, mean, variance = standardised_together(wide, axes, epsilon, op, ranks)
    track(running_mean, mean, momentum)
    track(running_var, variance, momentum)
    return _rescaled_channels(op, result, weight, bias, x, channel_last)


@respelled
def group_norm(
    x: Tensor,
    num_groups: int,
    epsilon: float = 1e-05,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    if epsilon is None or isinstance(epsilon, Tensor):  # PyTorch's order of arguments
        if isinstance(bias, float):
            weight, bias, epsilon = epsilon, weight, bias
        else:
            weight, bias, epsilon = epsilon, weight if bias is None else bias, 1e-05
    channel_last = _is_channel_last("group_norm", x, data_format)
    wide = channels_first(widened(x), channel_last)
    channels = wide.shape[1]
    _check_vectors("group_norm", x, channels, weight, bias)
    if num_groups < 1 or channels % num_groups != 0:
        raise ValueError(f"group_norm: {channels} channels do not make {num_groups} groups")
    result = standardised_groups(wide, num_groups, epsilon)
    return _rescaled_channels("group_norm", result, weight, bias, x, channel_last)


def instance_norm(
    x: Tensor,
    running_mean: Any = None,
    running_var: Any = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.9,
    eps: float = 1e-05,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """As in Paddle, running statistics play no part."""
    channel_last = _is_channel_last("instance_norm", x, data_format)
    refuse("instance_norm", use_input_stats=not use_input_stats, data_format=channel_last)
    return group_norm(x, x.shape[1], eps, weight, bias)


def local_response_norm(
    x: Tensor,
    size: int,
    alpha: float = 0.0001,
    beta: float = 0.75,
    k: float = 1.0,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    op = "local_response_norm"
    if x.ndim < 3:
        raise ValueError(f"{op}: shape {x.shape} has fewer than 3 axes")
    axis = -1 if _is_channel_last(op, x, data_format) else 1
    squares = (x * x).swapaxes(axis, -1)
    windows = read_windows(op, squares.shape[-1:], size, 1, [size // 2, (size - 1) // 2])
    nearby = _tensor.sum(windows.of(squares), -2).swapaxes(axis, -1)
    return x / (nearby * (alpha / size) + k) ** beta


def normalize(
    x: Tensor,
    p: float = 2,
    axis: int = 1,
    epsilon: float = 1e-12,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    result = x / clip(vector_norm(x, p, axis), epsilon)
    return result if out is None else assign(result, out)


def cosine_similarity(x1: Tensor, x2: Tensor, axis: int = 1, eps: float = 1e-08) -> Tensor:
    if x1.ndim != x2.ndim and axis >= 0:
        raise ValueError(
            f"cosine_similarity: axis {axis} is not the same one of {x1.shape} and {x2.shape}"
        )
    product = x1 * x2
    x1, x2 = _tensor.expand(x1, product.shape), _tensor.expand(x2, product.shape)
    squares = _tensor.sum(x1 * x1, axis) * _tensor.sum(x2 * x2, axis)
    return _tensor.sum(product, axis) / _tensor.sqrt(clip(squares, eps * eps))

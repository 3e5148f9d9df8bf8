"""Normalisation, and the distances between vectors."""

from __future__ import annotations

import math

import _tensor
from _composites import converted, float64, widened
from _composites.activations import at_least
from _composites.normalisation import standardised, standardised_groups, track, vector_norm
from _composites.windows import Windows

from torch._api import Any, Shape, Tensor, respelled
from torch._checks import in_format_of
from torch.nn.functional.checks import check_alike, check_float, check_shape, per_channel


def _check_members(op: str, x: Tensor, shape: Any, *members: Tensor | None) -> None:
    """The weight, the bias and the statistics. Those of 16-bit floats may be float32."""
    check_float(op, x)
    for member in members:
        check_shape(op, "a parameter", member, shape)
        if member is not None and member.dtype is not x.dtype:
            check_alike(op, widened(x), member)


def _rescaled(result: Tensor, weight: Tensor | None, bias: Tensor | None, x: Tensor) -> Tensor:
    result = result if weight is None else result * weight
    return _tensor.watching(converted(result if bias is None else result + bias, x.dtype), x)


def _rescaled_channels(result: Tensor, weight: Any, bias: Any, x: Tensor) -> Tensor:
    weight, bias = [None if each is None else per_channel(each, x.ndim) for each in (weight, bias)]
    return _rescaled(result, weight, bias, x)


def _last_axes(op: str, x: Tensor, normalized_shape: Shape) -> list[int]:
    count = len(normalized_shape)
    if count == 0 or x.shape[-count:] != tuple(normalized_shape):
        raise RuntimeError(f"{op}: shape {list(x.shape)} does not end in {list(normalized_shape)}")
    return list(range(-count, 0))


def layer_norm(
    input: Tensor,
    normalized_shape: Shape,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    axes = _last_axes("layer_norm", input, normalized_shape)
    _check_members("layer_norm", input, normalized_shape, weight, bias)
    return _rescaled(standardised(widened(input), axes, eps)[0], weight, bias, input)


def rms_norm(
    input: Tensor, normalized_shape: Shape, weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    axes, wide = _last_axes("rms_norm", input, normalized_shape), widened(input)
    check_float("rms_norm", input)
    check_shape("rms_norm", "the weight", weight, normalized_shape)
    if eps is None:
        eps = 2.0 ** (-52 if wide.dtype is float64 else -23)
    power = _tensor.sum(wide * wide, axes, True) / math.prod(normalized_shape)
    return _rescaled(wide * (1 / _tensor.sqrt(power + eps)), weight, None, input)


def _by_statistics(
    op: str,
    x: Tensor,
    axes: list[int] | None,
    means: Any,
    variances: Any,
    momentum: Any,
    eps: float,
) -> Tensor:
    """Standardises over `axes` and tracks what it finds; or with none, by what was tracked."""
    wide = widened(x)
    if axes is None:
        if means is None or variances is None:
            raise RuntimeError(f"{op}: there are no running statistics to use")
        factors = 1 / _tensor.sqrt(widened(variances.detach()) + eps)
        return (wide - per_channel(means.detach(), x.ndim)) * per_channel(factors, x.ndim)
    count = math.prod([x.shape[axis] for axis in axes])
    if count == 1:
        raise ValueError(f"{op}: training needs more than 1 value per channel, not {x.shape}")
    result, mean, variance = standardised(wide, axes, eps)
    if means is not None and _tensor.count(x) != 0:
        for running, latest in (means, mean), (variances, variance * (count / (count - 1))):
            track(
                running, latest if 0 in axes else _tensor.sum(latest, 0) / x.shape[0], 1 - momentum
            )
    return result


def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    if eps < 0 or (training and eps == 0):
        raise ValueError(f"batch_norm: eps is {eps}, which is not positive")
    _check_members("batch_norm", input, [input.shape[1]], running_mean, running_var, weight, bias)
    axes = [0, *range(2, input.ndim)] if training else None
    result = _by_statistics("batch_norm", input, axes, running_mean, running_var, momentum, eps)
    return in_format_of(_rescaled_channels(result, weight, bias, input), input)


def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    op = "instance_norm"
    _check_members(op, input, [input.shape[1]], running_mean, running_var, weight, bias)
    axes = list(range(2, input.ndim)) if use_input_stats else None
    result = _by_statistics(op, input, axes, running_mean, running_var, momentum, eps)
    return _rescaled_channels(result, weight, bias, input)


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    if input.ndim < 2 or num_groups < 1 or input.shape[1] % num_groups != 0:
        raise RuntimeError(f"group_norm: shape {list(input.shape)} has no {num_groups} groups")
    if _tensor.count(input) == num_groups:
        raise ValueError(f"group_norm: shape {list(input.shape)} has only 1 value per group")
    _check_members("group_norm", input, [input.shape[1]], weight, bias)
    result = standardised_groups(widened(input), num_groups, eps)
    return in_format_of(_rescaled_channels(result, weight, bias, input), input)


def local_response_norm(
    input: Tensor, size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    if input.ndim < 3:
        raise ValueError(f"local_response_norm: shape {list(input.shape)} has fewer than 3 axes")
    margins = [(size // 2, (size - 1) // 2)]
    windows = Windows("local_response_norm", [input.shape[1]], [size], [1], [1], margins)
    nearby = _tensor.sum(windows.of((input * input).transpose(1, -1)), -2).transpose(1, -1)
    return input / (nearby * (alpha / size) + k) ** beta


@respelled
def normalize(input: Tensor, p: float = 2.0, dim: Any = 1, eps: float = 1e-12) -> Tensor:
    check_float("normalize", input)
    return input / at_least(input.norm(p, dim, True), eps)


@respelled
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08) -> Tensor:
    product = x1 * x2
    check_float("cosine_similarity", product)
    units = []
    for x in (x1, x2):
        whole = _tensor.expand(widened(converted(x, product.dtype)), product.shape)
        length = vector_norm(whole, 2, dim)  # whose gradient passes its bound
        units.append(whole / (at_least(length.detach(), eps) + (length - length.detach())))
    return converted(_tensor.sum(units[0] * units[1], dim), product.dtype)


@respelled
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-06, keepdim: bool = False
) -> Tensor:
    return (x1 - x2 + eps).norm(p, -1, keepdim)


def pdist(input: Tensor, p: float = 2.0) -> Tensor:
    import torch

    if input.ndim != 2 or p < 0:
        raise RuntimeError(f"pdist: expected a matrix and p >= 0, not {input.shape} and {p}")
    first, second = torch.triu_indices(input.shape[0], input.shape[0], 1)
    return (input[first] - input[second]).norm(p, -1)

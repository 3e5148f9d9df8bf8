"""Activations."""

from __future__ import annotations

import _tensor
from _composites import activations

from paddle._api import Any, DType, Name, Tensor, respelled
from paddle.framework import converted
from paddle.nn.functional.checks import check_alike, check_float, check_shape
from paddle.nn.functional.windows import channels_first, channels_restored, per_channel
from paddle.tensor.manipulation import split
from paddle.tensor.math import sigmoid, tanh


def in_place(compute: Any, x: Tensor, *options: Any) -> Tensor:
    """The derivative may save the operand, which is about to change, so it gets a copy."""
    _tensor.write(x, compute(x if x.stop_gradient else _tensor.cast(x), *options))
    return x


def relu(x: Tensor, name: Name = None) -> Tensor:
    check_float("relu", x)
    return activations.relu(x)


def relu6(x: Tensor, name: Name = None) -> Tensor:
    check_float("relu6", x)
    return _tensor.where(x >= 6, 6, relu(x))


def leaky_relu(x: Tensor, negative_slope: float = 0.01, name: Name = None) -> Tensor:
    check_float("leaky_relu", x)
    return _tensor.where(x >= 0, x, x * negative_slope)


def elu(x: Tensor, alpha: float = 1.0, name: Name = None) -> Tensor:
    return activations.elu(x, alpha)


def celu(x: Tensor, alpha: float = 1.0, name: Name = None) -> Tensor:
    if alpha == 0:
        raise ZeroDivisionError("celu: alpha cannot be 0")
    return activations.celu(x, alpha)


def selu(
    x: Tensor,
    scale: float = 1.0507009873554805,
    alpha: float = 1.6732632423543772,
    name: Name = None,
) -> Tensor:
    if scale <= 1 or alpha < 0:
        raise ValueError(f"selu: scale {scale} must be over 1, and alpha {alpha} at least 0")
    return scale * elu(x, alpha)


def prelu(x: Tensor, weight: Tensor, data_format: str = "NCHW", name: Name = None) -> Tensor:
    check_alike("prelu", x, weight)
    if weight.ndim > 1:
        raise ValueError(f"prelu: a weight of shape {weight.shape} is not a vector")
    if weight.size == 1:
        return activations.sloped(x, _tensor.reshape(weight, []))
    channel_last = data_format[1] != "C"
    x = channels_first(x, channel_last)
    return channels_restored(activations.sloped(x, per_channel("prelu", weight, x)), channel_last)


def thresholded_relu(
    x: Tensor, threshold: float = 1.0, value: float = 0.0, name: Name = None
) -> Tensor:
    check_float("thresholded_relu", x)
    return _tensor.where(x > threshold, x, value)


def hardshrink(x: Tensor, threshold: float = 0.5, name: Name = None) -> Tensor:
    check_float("hardshrink", x)
    return _tensor.where(abs(x) < threshold, 0, x)


def softshrink(x: Tensor, threshold: float = 0.5, name: Name = None) -> Tensor:
    if threshold < 0:
        raise ValueError(f"softshrink: the threshold {threshold} is negative")
    check_float("softshrink", x)
    return activations.softshrink(x, threshold)


def tanhshrink(x: Tensor, name: Name = None) -> Tensor:
    return x - tanh(x)


def softsign(x: Tensor, name: Name = None) -> Tensor:
    check_float("softsign", x)
    return x / (1 + abs(x))


def glu(x: Tensor, axis: int = -1, name: Name = None) -> Tensor:
    value, gate = split(x, 2, axis)
    return value * sigmoid(gate)


def swiglu(x: Tensor, y: Tensor | None = None, name: Name = None) -> Tensor:
    gate, value = split(x, 2, -1) if y is None else (x, y)
    check_alike("swiglu", gate, value)
    check_shape("swiglu", "y", value, gate.shape)
    return silu(gate) * value


def silu(x: Tensor, inplace: bool = False, name: Name = None) -> Tensor:
    if not inplace:
        return activations.silu(x)
    _tensor.count_change(in_place(silu, x))
    return x


def swish(x: Tensor, name: Name = None) -> Tensor:
    return silu(x)


def mish(x: Tensor, name: Name = None) -> Tensor:
    return activations.mish(x)


def log_sigmoid(x: Tensor, name: Name = None) -> Tensor:
    return activations.log_sigmoid(x)


def hardtanh(x: Tensor, min: float = -1.0, max: float = 1.0, name: Name = None) -> Tensor:
    check_float("hardtanh", x)
    return activations.hardtanh(x, min, max)


def hardsigmoid(
    x: Tensor, slope: float = 0.1666667, offset: float = 0.5, name: Name = None
) -> Tensor:
    check_float("hardsigmoid", x)
    return hardtanh(x * slope + offset, 0.0, 1.0)


def hardswish(x: Tensor, name: Name = None) -> Tensor:
    check_float("hardswish", x)
    return activations.hardswish(x)


@respelled
def softplus(x: Tensor, beta: float = 1, threshold: float = 20, name: Name = None) -> Tensor:
    return activations.softplus(x, beta, threshold)


@respelled
def gelu(x: Tensor, approximate: bool | str = False, name: Name = None) -> Tensor:
    check_float("gelu", x)
    if isinstance(approximate, str) and approximate not in ("tanh", "none"):
        raise ValueError(f"gelu: there is no approximation {approximate!r}")
    return activations.gelu(x, bool(approximate) and approximate != "none")


def softmax(x: Tensor, axis: int = -1, dtype: DType = None, name: Name = None) -> Tensor:
    x = x if dtype is None else converted(x, dtype)
    check_float("softmax", x)
    return activations.softmax(x, axis)


def log_softmax(x: Tensor, axis: int = -1, dtype: DType = None, name: Name = None) -> Tensor:
    x = x if dtype is None else converted(x, dtype)
    check_float("log_softmax", x)
    return activations.log_softmax(x, axis)

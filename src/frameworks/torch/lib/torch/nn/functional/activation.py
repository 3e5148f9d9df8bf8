"""Activations."""

from __future__ import annotations

import _tensor
from _composites import activations, boolean, converted, widened

from torch._api import Any, DType, Flag, Tensor, named, respelled
from torch.nn.functional.checks import check_alike, check_float, in_place, per_channel


def _of_floats(op: str, formula: Any, x: Tensor, inplace: Flag, *options: Any) -> Tensor:
    """Rounds once."""
    check_float(op, x)
    if inplace:
        return in_place(lambda x: _of_floats(op, formula, x, False, *options), x)
    return converted(formula(widened(x), *options), x.dtype)


def _plain(op: str, formula: Any) -> Any:
    def activation(input: Tensor, inplace: Flag = False) -> Tensor:
        return _of_floats(op, formula, input, inplace)

    return named(op, activation)


silu, mish = _plain("silu", activations.silu), _plain("mish", activations.mish)
selu = _plain("selu", lambda x: activations.elu(x, 1.6732632423543772) * 1.0507009873554805)
hardsigmoid = _plain("hardsigmoid", lambda x: activations.hardtanh(x + 3, 0, 6) / 6)
hardswish = _plain("hardswish", activations.hardswish)


def relu(input: Tensor, inplace: Flag = False) -> Tensor:
    if input.dtype is boolean:
        raise RuntimeError("relu: expected numbers, not bools")
    if not inplace:
        return _tensor.watching(activations.relu(input))
    _tensor.write(input, _tensor.watching(activations.relu(input), input, 1))
    return input


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: Flag = False
) -> Tensor:
    if min_val > max_val:
        raise ValueError(f"hardtanh: min_val {min_val} is greater than max_val {max_val}")
    bounds = (min_val, max_val) if input.dtype.is_floating_point else (int(min_val), int(max_val))
    if inplace:
        return in_place(activations.hardtanh, input, *bounds)
    return activations.hardtanh(input, *bounds)


def relu6(input: Tensor, inplace: Flag = False) -> Tensor:
    return hardtanh(input, 0, 6, inplace)


def threshold(input: Tensor, threshold: float, value: float, inplace: Flag = False) -> Tensor:
    def compute(x: Tensor) -> Tensor:
        return _tensor.where(x <= threshold, _tensor.fill((), x.dtype, value), x)

    return in_place(compute, input) if inplace else compute(input)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: Flag = False) -> Tensor:
    return _of_floats("leaky_relu", activations.sloped, input, inplace, negative_slope)


def prelu(input: Tensor, weight: Tensor) -> Tensor:
    check_alike("prelu", input, weight)
    count = _tensor.count(weight)
    if weight.ndim > 1 or (count != 1 and (input.ndim < 2 or input.shape[1] != count)):
        raise RuntimeError(f"prelu: a weight of shape {weight.shape} does not suit {input.shape}")
    slopes = per_channel(weight, input.ndim) if input.ndim else _tensor.reshape(weight, ())
    return activations.sloped(input, slopes)


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: Flag = False,
) -> Tensor:
    if lower > upper:
        raise RuntimeError(f"rrelu: {lower} to {upper} is not a range")
    share = _tensor.random(input.shape, widened(input).dtype) if training else 0.5
    return _of_floats("rrelu", activations.sloped, input, inplace, share * (upper - lower) + lower)


def elu(input: Tensor, alpha: float = 1.0, inplace: Flag = False) -> Tensor:
    return _of_floats("elu", activations.elu, input, inplace, alpha)


def celu(input: Tensor, alpha: float = 1.0, inplace: Flag = False) -> Tensor:
    if alpha == 0:
        raise RuntimeError("celu: alpha cannot be 0")
    return _of_floats("celu", activations.celu, input, inplace, alpha)


def _writing(function: Any) -> Any:
    def activation(input: Tensor, *options: Any, **named: Any) -> Tensor:
        return function(input, *options, **named, inplace=True)

    return named(function.__name__ + "_", activation)


relu_, hardtanh_, threshold_, leaky_relu_ = map(_writing, (relu, hardtanh, threshold, leaky_relu))
rrelu_, elu_, celu_, selu_ = map(_writing, (rrelu, elu, celu, selu))


@respelled
def gelu(input: Tensor, *, approximate: str = "none") -> Tensor:
    check_float("gelu", input)
    if approximate not in ("none", "tanh"):
        raise RuntimeError(f"gelu: there is no approximation {approximate!r}")
    return activations.gelu(input, approximate == "tanh")


@respelled
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    return _of_floats("softplus", activations.softplus, input, False, beta, threshold)


@respelled
def logsigmoid(input: Tensor) -> Tensor:
    return _of_floats("logsigmoid", activations.log_sigmoid, input, False)


@respelled
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    check_float("hardshrink", input)
    return _tensor.where(abs(input) <= lambd, 0, input)


@respelled
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    if lambd < 0:
        raise RuntimeError(f"softshrink: lambd {lambd} is negative")
    return _of_floats("softshrink", activations.softshrink, input, False, lambd)


def softsign(input: Tensor) -> Tensor:
    return input / (1 + abs(input))


def tanhshrink(input: Tensor) -> Tensor:
    return input - _tensor.tanh(input)


def tanh(input: Tensor) -> Tensor:
    return input.tanh()


def sigmoid(input: Tensor) -> Tensor:
    return input.sigmoid()


def glu(input: Tensor, dim: int = -1) -> Tensor:
    if input.ndim == 0 or input.shape[dim] % 2:
        raise RuntimeError(f"glu: axis {dim} of shape {list(input.shape)} has no halves")
    check_float("glu", input)
    value, gate = input.chunk(2, dim)
    return value * gate.sigmoid()


def _normalising(op: str, formula: Any) -> Any:
    def along(
        input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None
    ) -> Tensor:
        x = converted(input, dtype)
        check_float(op, x)
        return formula(x, int(x.ndim not in (0, 1, 3)) if dim is None else dim)

    return named(op, along)


softmax = _normalising("softmax", activations.softmax)
log_softmax = _normalising("log_softmax", activations.log_softmax)
softmin = _normalising("softmin", lambda x, axis: activations.softmax(-x, axis))


def gumbel_softmax(
    logits: Tensor, tau: float = 1, hard: Flag = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    check_float("gumbel_softmax", logits)
    return activations.gumbel_softmax(logits, tau, hard, dim)

"""Filling a tensor with its first values."""

from __future__ import annotations

import math

import _tensor
from _composites import converted, float64
from _composites.sources import normal_between
from _training.grad_mode import no_grad

import torch
from torch._api import Any, Tensor
from torch._families.random import drawn

_GAINS = {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4, "linear": 1, "sigmoid": 1}
_GAINS |= {f"conv{kind}{rank}d": 1 for kind in ("", "_transpose") for rank in (1, 2, 3)}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    if nonlinearity == "leaky_relu" and (param is None or type(param) in (int, float)):
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"there is no gain for {nonlinearity!r} with {param!r}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim < 2:
        raise ValueError(f"shape {tensor.shape} has no fan in and fan out")
    outputs, inputs, *kernel = tensor.shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"there is no mode {mode!r}")
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def _filled(tensor: Tensor, values: Tensor) -> Tensor:
    with no_grad():
        _tensor.write(tensor, _tensor.reshape(converted(values, tensor.dtype), tensor.shape))
    return tensor


def constant_(tensor: Tensor, val: float) -> Tensor:
    with no_grad():
        return tensor.fill_(val)


def zeros_(tensor: Tensor) -> Tensor:
    return _no_grad_fill_(tensor, 0)


def ones_(tensor: Tensor) -> Tensor:
    return _no_grad_fill_(tensor, 1)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Any = None) -> Tensor:
    with no_grad():
        return tensor.uniform_(a, b, generator=generator)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Any = None) -> Tensor:
    with no_grad():
        return tensor.normal_(mean, std, generator=generator)


def trunc_normal_(
    tensor: Tensor,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Any = None,
) -> Tensor:
    """Keeps to [a, b], which are values and not multiples of `std`."""
    bounds = (a - mean) / std, (b - mean) / std
    values = drawn(generator, normal_between, tensor.shape, tensor.dtype, *bounds, std)
    values = values + mean if mean else values
    is_out_of_reach = bounds[0] < -9 and bounds[1] > 9  # No draw lies that far out.
    return _filled(tensor, values if is_out_of_reach else values.clamp(a, b))


# Libraries replace the public functions, one by one, to skip initialisation.
_no_grad_fill_, _no_grad_uniform_, _no_grad_normal_ = constant_, uniform_, normal_
_no_grad_trunc_normal_ = trunc_normal_


def _spread(tensor: Tensor, is_uniform: bool, gain: float, fan: float, generator: Any) -> Tensor:
    std = gain / math.sqrt(fan or 1)
    if is_uniform:
        return _no_grad_uniform_(tensor, -math.sqrt(3) * std, math.sqrt(3) * std, generator)
    return _no_grad_normal_(tensor, 0.0, std, generator)


def xavier_uniform_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    return _spread(tensor, True, gain, sum(_calculate_fan_in_and_fan_out(tensor)) / 2, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    return _spread(tensor, False, gain, sum(_calculate_fan_in_and_fan_out(tensor)) / 2, generator)


def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Any = None,
) -> Tensor:
    fan = _calculate_correct_fan(tensor, mode)
    return _spread(tensor, True, calculate_gain(nonlinearity, a), fan, generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Any = None,
) -> Tensor:
    fan = _calculate_correct_fan(tensor, mode)
    return _spread(tensor, False, calculate_gain(nonlinearity, a), fan, generator)


def _check_rank(op: str, tensor: Tensor, least: int, most: float) -> None:
    if not least <= tensor.ndim <= most:
        raise ValueError(f"{op}: cannot fill a tensor of shape {tensor.shape}")


def eye_(tensor: Tensor) -> Tensor:
    _check_rank("eye_", tensor, 2, 2)
    return _filled(tensor, torch.eye(*tensor.shape))


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    """Makes a convolution pass each group's channels through."""
    _check_rank("dirac_", tensor, 3, 5)
    outputs, inputs, *kernel = tensor.shape
    if outputs % groups:
        raise ValueError(f"dirac_: {outputs} channels do not make {groups} groups")
    values = _tensor.fill([groups, outputs // groups, inputs, *kernel], None, 0)
    values[(..., *[size // 2 for size in kernel])] = torch.eye(outputs // groups, inputs)
    return _filled(tensor, values)


def orthogonal_(tensor: Tensor, gain: float = 1, generator: Any = None) -> Tensor:
    _check_rank("orthogonal_", tensor, 2, math.inf)
    if _tensor.count(tensor) == 0:
        return tensor
    rows, columns = tensor.shape[0], math.prod(tensor.shape[1:])
    tall = torch.randn(max(rows, columns), min(rows, columns), dtype=float64, generator=generator)
    q, r = torch.linalg.qr(tall)
    q = q * r.diagonal().sign() * gain  # which makes all such matrices equally likely
    return _filled(tensor, q.T if rows < columns else q)


def sparse_(tensor: Tensor, sparsity: float, std: float = 0.01, generator: Any = None) -> Tensor:
    _check_rank("sparse_", tensor, 2, 2)
    ranks = torch.rand(tensor.shape, generator=generator).argsort(0)
    values = torch.randn(tensor.shape, generator=generator) * std
    return _filled(tensor, _tensor.where(ranks < math.ceil(sparsity * len(tensor)), 0, values))


constant, uniform, normal, eye, dirac = constant_, uniform_, normal_, eye_, dirac_
xavier_uniform, xavier_normal, orthogonal = xavier_uniform_, xavier_normal_, orthogonal_
kaiming_uniform, kaiming_normal, sparse = kaiming_uniform_, kaiming_normal_, sparse_

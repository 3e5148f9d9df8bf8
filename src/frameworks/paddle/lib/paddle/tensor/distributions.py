"""The rarer random tensors."""

from __future__ import annotations

import _tensor
from _composites import sampling

from paddle._api import Any, Name, Operand, Shape, Tensor, function, method, refuse, tensor_method
from paddle.framework import converted, finfo, float64, iinfo, int64
from paddle.tensor.arrangement import broadcast_tensors
from paddle.tensor.inplace import drawn
from paddle.tensor.random import normal, randint, randn


def _parameter(op: str, x: Tensor) -> Tensor:
    if not x.dtype.is_floating_point:
        raise TypeError(f"{op}: {x.dtype} is not a float")
    return converted(x.detach(), float64)


@function
def poisson(x: Tensor, name: Name = None) -> Tensor:
    counts = sampling.poisson(_parameter("poisson", x))
    # Through the branch that is never taken, `x` gets a gradient of zero.
    return _tensor.where(counts < 0, x, converted(counts, x.dtype))


@function
def binomial(count: Tensor, prob: Tensor, name: Name = None) -> Tensor:
    trials = _tensor.maximum(_tensor.floor(converted(count.detach(), float64)), 0)
    trials, chance = broadcast_tensors([trials, _parameter("binomial", prob)])
    return converted(sampling.binomial(trials, chance), int64)


@function
def standard_gamma(x: Tensor, name: Name = None) -> Tensor:
    shape = _parameter("standard_gamma", x)
    values = converted(_tensor.where(shape <= 0, 0, sampling.gamma(shape)), x.dtype)
    return _tensor.maximum(values, finfo(x.dtype).tiny)


@function
def log_normal(
    mean: Operand = 1.0, std: Operand = 2.0, shape: Shape = None, name: Name = None
) -> Tensor:
    return _tensor.exp(normal(mean, std, shape))


@method
def log_normal_(x: Tensor, mean: float = 1.0, std: float = 2.0, name: Name = None) -> Tensor:
    return drawn(x, _tensor.exp(randn(x.shape, x.dtype) * std + mean), 2)


@method
def cauchy_(x: Tensor, loc: Any = 0, scale: Any = 1, name: Name = None) -> Tensor:
    slope = sampling.cauchy(_parameter("cauchy_", x).shape)
    return drawn(x, slope * _tensor.from_data(scale, float64) + _tensor.from_data(loc, float64), 6)


@method
def geometric_(x: Tensor, probs: Any, name: Name = None) -> Tensor:
    """As in Paddle, this is the continuous waiting time. Its ceiling is the number of trials."""
    return drawn(x, sampling.waiting_time(_parameter("geometric_", x).shape, probs), 3)


@tensor_method
def random_(x: Tensor, from_: int = 0, to: int | None = None, *, generator: Any = None) -> Tensor:
    """With no bounds, it draws from the integers from 0 that the dtype can count through."""
    refuse("Tensor.random_", generator=generator is not None)
    if to is None and from_ == 0:
        to = int(2 / finfo(x.dtype).eps) if x.dtype.is_floating_point else iinfo(x.dtype).max
    return drawn(x, randint(from_, to, x.shape))

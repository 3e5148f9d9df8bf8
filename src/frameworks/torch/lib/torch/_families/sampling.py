"""The rarer random tensors."""

from __future__ import annotations

import _tensor
from _composites import converted, float64, sampling, special
from _tensor import exp, log, where

from torch._api import Any, Tensor, function, tensor_method
from torch._checks import check_alike, check_floats, require
from torch._families.random import drawn
from torch._settings import finfo


def _parameter(op: str, x: Tensor) -> Tensor:
    check_floats(op, x)
    return converted(x.detach(), float64)


@function
def poisson(input: Tensor, generator: Any = None) -> Tensor:
    require(input >= 0, "poisson: a rate is negative or NaN")
    counts = drawn(generator, sampling.poisson, _parameter("poisson", input))
    # Through the branch that is never taken, the rates get a gradient of zero.
    return where(counts < 0, input, converted(counts, input.dtype))


@function
def binomial(count: Tensor, prob: Tensor, generator: Any = None) -> Tensor:
    check_alike("binomial", count, prob)
    both = [_tensor.expand(_parameter("binomial", it), count.shape) for it in (count, prob)]
    return converted(drawn(generator, sampling.binomial, *both), count.dtype)


def _gamma(op: str, shapes: Tensor, generator: Any) -> Tensor:
    """In float64. As its shape changes, a draw keeps its quantile: that gives the gradient."""
    a = _parameter(op, shapes)
    x = _tensor.maximum(drawn(generator, sampling.gamma, a), finfo(shapes.dtype).tiny)
    if not shapes.requires_grad:
        return x
    share = special.incomplete_gamma(converted(shapes, float64), x, False)
    return x - (share - share.detach()) * exp(x + _tensor.lgamma(a) - (a - 1) * log(x))


@function
def _standard_gamma(input: Tensor, generator: Any = None) -> Tensor:
    return converted(_gamma("_standard_gamma", input, generator), input.dtype)


@function
def _sample_dirichlet(input: Tensor, generator: Any = None) -> Tensor:
    parts, limits = _gamma("_sample_dirichlet", input, generator), finfo(input.dtype)
    shares = converted(parts / _tensor.sum(parts, -1, True), input.dtype)
    return shares.clamp(limits.tiny, 1 - limits.eps / 2)


@tensor_method
def cauchy_(self: Tensor, median: float = 0, sigma: float = 1, *, generator: Any = None) -> Tensor:
    check_floats("cauchy_", self)
    if not sigma > 0:
        raise RuntimeError(f"cauchy_: sigma is {sigma}, which is not positive")
    return self.copy_(drawn(generator, sampling.cauchy, self.shape) * sigma + median)


@tensor_method
def geometric_(self: Tensor, p: float, *, generator: Any = None) -> Tensor:
    if not 0 < p < 1:
        raise RuntimeError(f"geometric_: the probability {p} is not between 0 and 1")
    return self.copy_(_tensor.floor(drawn(generator, sampling.waiting_time, self.shape, p)) + 1)


@tensor_method
def log_normal_(self: Tensor, mean: float = 1, std: float = 2, *, generator: Any = None) -> Tensor:
    return self.normal_(mean, std, generator=generator).exp_()

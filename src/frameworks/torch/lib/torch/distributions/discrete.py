"""Distributions of choices and counts, and their relaxed forms."""

from __future__ import annotations

import math

import _sotto

import torch
from torch._api import Any, Shape, Tensor
from torch._casts import in_full
from torch.distributions import constraints
from torch.distributions.constraints import nonnegative_integer, real, unit_interval
from torch.distributions.distribution import Distribution
from torch.distributions.transforms import SigmoidTransform
from torch.distributions.utils import (
    clamp_probs,
    lazy_property,
    logits_to_probs,
    probs_to_logits,
    softplus,
)

_SIGMOID = SigmoidTransform()


def _lacking(name: str) -> Any:
    def lack(*args: Any, **kwargs: Any) -> Any:
        raise _sotto.unsupported(f"torch.distributions.{name}")

    return lack


def _either(probs: Any, logits: Any) -> dict[str, Any]:
    if (probs is None) == (logits is None):
        raise ValueError("give either `probs` or `logits`")
    return {"logits": logits} if probs is None else {"probs": probs}


class _Chances(Distribution):
    """Given `probs` or `logits`, it works out the other when that is asked for."""

    _is_binary = True

    @lazy_property
    def probs(self) -> Tensor:
        return logits_to_probs(self.logits, self._is_binary)

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs, self._is_binary)

    param_shape = property(lambda self: self.probs.shape)

    def _listed(self, outcomes: Tensor, expand: bool) -> Tensor:
        outcomes = outcomes[(slice(None), *[None] * len(self.batch_shape))]
        return outcomes.expand(self._extended_shape([-1])) if expand else outcomes


class Bernoulli(_Chances):
    arg_constraints, support = {"probs": unit_interval, "logits": real}, constraints.boolean
    has_enumerate_support = True

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self._adopt(validate_args, **_either(probs, logits))

    mean = property(lambda self: self.probs)
    mode = property(lambda s: torch.where(s.probs == 0.5, math.nan, s.probs.detach().round()))
    variance = property(lambda self: self.probs * (1 - self.probs))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return torch.bernoulli(self.probs.detach().expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        logits, value = in_full(self.logits, self._checked(value))
        return -softplus(-logits) - (1 - value) * logits

    def entropy(self) -> Tensor:
        logits, probs = in_full(self.logits, self.probs)
        return softplus(-logits) + (1 - probs) * logits

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._listed(torch.arange(2, dtype=self.probs.dtype), expand)


class Binomial(_Chances):
    arg_constraints = {"total_count": nonnegative_integer, "probs": unit_interval, "logits": real}
    entropy = _lacking("Binomial.entropy")
    enumerate_support = _lacking("Binomial.enumerate_support")
    total_count: Tensor

    def __init__(
        self, total_count: Any = 1, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self._adopt(validate_args, **_either(probs, logits), total_count=total_count)
        self.total_count = self.total_count.to(self.probs.dtype)

    support = property(lambda self: constraints.integer_interval(0, self.total_count))
    mean = property(lambda self: self.total_count * self.probs)
    mode = property(lambda self: (self.mean + self.probs).floor().clamp(max=self.total_count))
    variance = property(lambda self: self.mean * (1 - self.probs))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return torch.binomial(self.total_count.expand(shape), self.probs.expand(shape)).detach()

    def log_prob(self, value: Tensor) -> Tensor:
        n, k = self.total_count, self._checked(value)
        ways = (n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()
        return ways - k * softplus(-self.logits) - (n - k) * softplus(self.logits)


class NegativeBinomial(_Chances):
    arg_constraints = {**Binomial.arg_constraints, "total_count": constraints.nonnegative}
    support = nonnegative_integer
    total_count: Tensor

    def __init__(
        self, total_count: Any, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self._adopt(validate_args, **_either(probs, logits), total_count=total_count)
        self.total_count = self.total_count.to(self.probs.dtype)

    mean = property(lambda self: self.total_count * self.logits.exp())
    mode = property(lambda self: (self.mean - self.logits.exp()).floor().clamp(min=0))
    variance = property(lambda self: self.mean / (-self.logits).sigmoid())

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shapes = self.total_count.detach().expand(self._extended_shape(sample_shape))
        return torch.poisson(torch._standard_gamma(shapes) * self.logits.detach().exp())

    def log_prob(self, value: Tensor) -> Tensor:
        n, k = self.total_count, self._checked(value)
        ways = torch.where(n + k == 0, 0, (n + k).lgamma() - (k + 1).lgamma() - n.lgamma())
        return ways - k * softplus(-self.logits) - n * softplus(self.logits)


class Poisson(Distribution):
    arg_constraints, support = {"rate": constraints.nonnegative}, nonnegative_integer
    rate: Tensor

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, rate=rate)

    mean = variance = property(lambda self: self.rate)
    mode = property(lambda self: self.rate.floor())

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return torch.poisson(self.rate.detach().expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._checked(value).xlogy(self.rate) - self.rate - (value + 1).lgamma()


class _Choice(_Chances):
    """The chances lie along the last axis."""

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    has_enumerate_support, _is_binary, _event_rank = True, False, 1

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        ((name, given),) = _either(probs, logits).items()
        if given.ndim < 1:
            raise ValueError(f"`{name}` of {type(self).__name__} needs an axis")
        is_log = probs is None
        setattr(
            self, name, given - given.logsumexp(-1, True) if is_log else given / given.sum(-1, True)
        )
        self._num_events = given.shape[-1]
        super().__init__(given.shape[:-1], given.shape[-1:] * self._event_rank, validate_args)

    def _drawn(self, sample_shape: Shape) -> Tensor:
        rows = self.probs.detach().reshape(-1, self._num_events)
        choices = torch.multinomial(rows, math.prod(sample_shape), True)
        return choices.T.reshape([*sample_shape, *self.batch_shape])

    def _hot(self, choices: Tensor) -> Tensor:
        return (choices[..., None] == torch.arange(self._num_events)).to(self.probs.dtype)

    def _log_chance(self, choices: Tensor) -> Tensor:
        choices, logits = torch.broadcast_tensors(choices.long()[..., None], self.logits)
        return logits.gather(-1, choices[..., :1])[..., 0]

    def entropy(self) -> Tensor:
        return -(self.probs * self.logits.clamp(min=torch.finfo(self.logits.dtype).min)).sum(-1)


class Categorical(_Choice):
    _event_rank = 0
    support = property(lambda self: constraints.integer_interval(0, self._num_events - 1))
    mean = variance = property(lambda s: torch.full(s.batch_shape, math.nan, dtype=s.probs.dtype))
    mode = property(lambda self: self.probs.argmax(-1))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._drawn(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_chance(self._checked(value))

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._listed(torch.arange(self._num_events), expand)


class OneHotCategorical(_Choice):
    support = constraints.one_hot
    mean, variance = Bernoulli.mean, Bernoulli.variance
    mode = property(lambda self: self._hot(self.probs.argmax(-1)))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._hot(self._drawn(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_chance(self._checked(value).argmax(-1))

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._listed(self._hot(torch.arange(self._num_events)), expand)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    has_rsample = True

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.sample(sample_shape) + (self.probs - self.probs.detach())


class Multinomial(_Choice):
    has_enumerate_support, entropy = False, _lacking("Multinomial.entropy")

    def __init__(
        self, total_count: int = 1, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    support = property(lambda self: constraints.multinomial(self.total_count))
    mean = property(lambda self: self.probs * self.total_count)
    variance = property(lambda self: self.mean * (1 - self.probs))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._hot(self._drawn([self.total_count, *sample_shape])).sum(0)

    def log_prob(self, value: Tensor) -> Tensor:
        terms = value * torch.where(self._checked(value) == 0, 0, self.logits)
        return (value.sum(-1) + 1).lgamma() + (terms - (value + 1).lgamma()).sum(-1)


class RelaxedOneHotCategorical(_Choice):
    support, has_rsample, has_enumerate_support = constraints.simplex, True, False
    entropy = Distribution.entropy

    def __init__(
        self, temperature: Tensor, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        unit = clamp_probs(torch.rand(self._extended_shape(sample_shape), dtype=self.logits.dtype))
        return ((self.logits - (-unit.log()).log()) / self.temperature).softmax(-1)

    def log_prob(self, value: Tensor) -> Tensor:
        logs, count = self._checked(value).log(), self._num_events
        terms = (self.logits - self.temperature * logs).log_softmax(-1) - logs
        return terms.sum(-1) + self.temperature.log() * (count - 1) + math.lgamma(count)


class RelaxedBernoulli(_Chances):
    arg_constraints, support, has_rsample = Bernoulli.arg_constraints, unit_interval, True

    def __init__(
        self, temperature: Tensor, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self.temperature = temperature
        self._adopt(validate_args, **_either(probs, logits))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        unit = clamp_probs(torch.rand(self._extended_shape(sample_shape), dtype=self.logits.dtype))
        return _SIGMOID((self.logits + unit.logit()) / self.temperature)

    def log_prob(self, value: Tensor) -> Tensor:
        x = _SIGMOID.inv(self._checked(value))
        slope = _SIGMOID.log_abs_det_jacobian
        return (
            self.temperature.log()
            + slope(self.logits - self.temperature * x, value)
            - slope(x, value)
        )

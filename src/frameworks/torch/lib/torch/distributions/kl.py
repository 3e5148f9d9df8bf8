"""Kullback and Leibler's divergence, by a rule for each pair of classes."""

from __future__ import annotations

import math

import _sotto

import torch
from torch._api import Any, Tensor
from torch.distributions import continuous, derived, discrete
from torch.distributions.utils import _sum_rightmost, softplus

_RULES: dict[tuple[type, type], Any] = {}


def register_kl(type_p: type, type_q: type) -> Any:
    def register(rule: Any) -> Any:
        _RULES[type_p, type_q] = rule
        return rule

    return register


def kl_divergence(p: Any, q: Any) -> Tensor:
    for first in type(p).__mro__:
        for second in type(q).__mro__:
            if (first, second) in _RULES:
                return _RULES[first, second](p, q)
    raise _sotto.unsupported(f"kl_divergence of {type(p).__name__} from {type(q).__name__}")


def _within(family: type) -> Any:
    return register_kl(family, family)


@_within(continuous.Normal)
def _normal(p: Any, q: Any) -> Tensor:
    ratio = p.scale / q.scale
    return (ratio**2 + ((p.loc - q.loc) / q.scale) ** 2 - 1) / 2 - ratio.log()


@_within(continuous.MultivariateNormal)
def _multivariate_normal(p: Any, q: Any) -> Tensor:
    squares = q._squares(p._factor) + q._squares((p.loc - q.loc)[..., None])
    entropy = continuous.MultivariateNormal.entropy
    return entropy(q) - entropy(p) + (squares - p.event_shape[0]) / 2


@_within(continuous.Laplace)
def _laplace(p: Any, q: Any) -> Tensor:
    ratio, gap = p.scale / q.scale, abs(p.loc - q.loc)
    return ratio * (-gap / p.scale).exp() + gap / q.scale - ratio.log() - 1


@_within(continuous.Uniform)
def _uniform(p: Any, q: Any) -> Tensor:
    ratio = (q.high - q.low) / (p.high - p.low)
    return torch.where((p.low < q.low) | (p.high > q.high), math.inf, ratio.log())


@_within(continuous.Exponential)
def _exponential(p: Any, q: Any) -> Tensor:
    return q.rate / p.rate - (q.rate / p.rate).log() - 1


@_within(continuous.Gamma)
def _gamma(p: Any, q: Any) -> Tensor:
    a, b, ratio = p.concentration, q.concentration, q.rate / p.rate
    return (a - b) * a.digamma() + b.lgamma() - a.lgamma() + a * (ratio - 1) - b * ratio.log()


@_within(continuous.Dirichlet)
def _dirichlet(p: Any, q: Any) -> Tensor:
    a, b = p.concentration, q.concentration
    mean_logs = a.digamma() - a.sum(-1, True).digamma()
    return ((a - b) * mean_logs).sum(-1) + continuous.log_beta(b) - continuous.log_beta(a)


@_within(continuous.Beta)
def _beta(p: Any, q: Any) -> Tensor:
    return _dirichlet(p._dirichlet, q._dirichlet)


def _term(p: Tensor, q: Tensor, log_ratio: Tensor) -> Tensor:
    """That of one outcome, which may be impossible."""
    return torch.where(p == 0, 0, torch.where(q == 0, math.inf, p * log_ratio))


@_within(discrete.Categorical)
@_within(discrete.OneHotCategorical)
def _categorical(p: Any, q: Any) -> Tensor:
    return _term(p.probs, q.probs, p.logits - q.logits).sum(-1)


@_within(discrete.Bernoulli)
def _bernoulli(p: Any, q: Any) -> Tensor:
    ones = _term(p.probs, q.probs, softplus(-q.logits) - softplus(-p.logits))
    return ones + _term(1 - p.probs, 1 - q.probs, softplus(q.logits) - softplus(p.logits))


@_within(discrete.Poisson)
def _poisson(p: Any, q: Any) -> Tensor:
    return p.rate * (p.rate / q.rate).log() + q.rate - p.rate


@_within(derived.Independent)
def _independent(p: Any, q: Any) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("kl_divergence: the events have different ranks")
    return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


@_within(derived.LogNormal)
def _log_normal(p: Any, q: Any) -> Tensor:
    return _normal(p.base_dist, q.base_dist)

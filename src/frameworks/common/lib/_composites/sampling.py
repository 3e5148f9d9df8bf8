"""Draws from distributions with a parameter for each element. All are float64, with no gradient.

A graph cannot loop until every element has been accepted, so each gets a fixed number of tries.
Fewer than one in a hundred million fail them all, and are given a typical value instead.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, exp, floor, lgamma, log, sqrt, where

from _composites import Any, float64


def _unit(like: Tensor) -> Tensor:
    """Uniform on (0, 1]."""
    return 1 - _tensor.random(like.shape, float64)


def _accepted(propose: Any, tries: int, typical: Tensor) -> Tensor:
    result = typical
    for _ in range(tries):
        proposal, is_good = propose()
        result = where(is_good, proposal, result)
    return result


def gamma(shape: Tensor) -> Tensor:
    """By Marsaglia and Tsang's method, which accepts 95% or more."""
    centre = where(shape < 1, shape + 1, shape) - 1 / 3

    def propose() -> tuple[Tensor, Tensor]:
        normal = sqrt(log(_unit(shape)) * -2) * _tensor.cos(_unit(shape) * math.tau)
        cube = (1 + normal / sqrt(centre * 9)) ** 3
        bound = normal * normal / 2 + centre * (1 - cube + log(cube))
        return centre * cube, log(_unit(shape)) < bound

    return _accepted(propose, 7, centre) * where(shape < 1, _unit(shape) ** (1 / shape), 1)


def _by_inversion(chance: Tensor, ratio: Any) -> Tensor:
    """A count whose mean is below 10, from the chance of 0 and the ratio of each to the last."""
    left, count = _tensor.random(chance.shape, float64), _tensor.fill((), float64, 0)
    for k in range(1, 45):
        left = left - chance
        count = where((left >= 0) & (chance > 0), k, count)
        chance = chance * ratio(k)
    return count


def _by_rejection(centre: Tensor, a: Tensor, b: Tensor, log_ratio: Any) -> Tensor:
    """A count whose mean is 10 or more, by Hörmann's transformed rejection, which accepts 70%.

    `a` and `b` shape the hat, and `log_ratio` is of a count's chance to the hat's factor.
    """

    def propose() -> tuple[Tensor, Tensor]:
        u = _unit(centre) - 0.5
        margin = 0.5 - abs(u)
        count = floor((a * 2 / margin + b) * u + centre)
        height = log(_unit(centre) / (a / (margin * margin) + b))
        return count, (count >= 0) & (height < log_ratio(count))

    return _accepted(propose, 16, floor(centre))


def poisson(rate: Tensor) -> Tensor:
    b = sqrt(rate) * 2.53 + 0.931
    log_rate, offset = log(rate), rate + log(1.1239 + 1.1328 / (b - 3.4))
    many = _by_rejection(
        rate + 0.43, b * 0.02483 - 0.059, b, lambda k: k * log_rate - offset - lgamma(k + 1)
    )
    return where(rate >= 10, many, _by_inversion(exp(-rate), lambda k: rate / k))


def binomial(trials: Tensor, chance: Tensor) -> Tensor:
    """Counts the rarer outcome."""
    p = _tensor.maximum(_tensor.minimum(chance, 1 - chance), 0)
    odds, spread, mode = p / (1 - p), sqrt(trials * p * (1 - p)), floor((trials + 1) * p)
    b, log_odds = spread * 2.53 + 1.15, log(odds)

    def log_weight(k: Tensor) -> Tensor:
        return k * log_odds - lgamma(k + 1) - lgamma(trials - k + 1)

    offset = log_weight(mode) + log((2.83 + 5.1 / b) * spread)
    a = b * 0.0248 + p * 0.01 - 0.0873
    many = _by_rejection(trials * p + 0.5, a, b, lambda k: log_weight(k) - offset)
    few = _by_inversion(exp(trials * _tensor.log1p(-p)), lambda k: odds * (trials + 1 - k) / k)
    count = where(trials * p >= 10, many, few)
    return where(chance > 0.5, trials - count, count)


def cauchy(shape: Any) -> Tensor:
    angle = (_tensor.random(shape, float64) - 0.5) * math.pi
    return _tensor.sin(angle) / _tensor.cos(angle)


def waiting_time(shape: Any, chance: Any) -> Tensor:
    """Its ceiling is the number of trials up to the first success."""
    rate = _tensor.log1p(-_tensor.from_data(chance, float64))
    return _tensor.log1p(-_tensor.random(shape, float64)) / rate

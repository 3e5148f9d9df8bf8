"""Distributions with a density. A method calls another by its class, since people override them."""

from __future__ import annotations

import math

import torch
from torch._api import Any, Shape, Tensor
from torch.distributions import constraints
from torch.distributions.constraints import nonnegative, positive, real
from torch.distributions.distribution import Distribution
from torch.distributions.utils import clamp_probs, lazy_property

_EULER = 0.5772156649015329


class _Continuous(Distribution):
    has_rsample = True

    def _unit(self, sample_shape: Shape, like: Tensor) -> Tensor:
        """Uniform, and neither 0 nor 1."""
        return clamp_probs(torch.rand(self._extended_shape(sample_shape), dtype=like.dtype))


class _Located(_Continuous):
    """A standard distribution, shifted and stretched. Its methods are of the standard one."""

    arg_constraints, support = {"loc": real, "scale": positive}, real
    loc: Tensor
    scale: Tensor
    _log_prob: Any
    _cdf: Any
    _icdf: Any
    _mean, _variance, _entropy = 0.0, 1.0, 0.0

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, loc=loc, scale=scale)

    mean = property(lambda self: self.loc + self.scale * self._mean if self._mean else self.loc)
    mode = property(lambda self: self.loc)
    variance = property(lambda self: self.scale**2 * self._variance)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return _Located.icdf(self, self._unit(sample_shape, self.loc))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_prob((self._checked(value) - self.loc) / self.scale) - self.scale.log()

    def cdf(self, value: Tensor) -> Tensor:
        return self._cdf((self._checked(value) - self.loc) / self.scale)

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * self._icdf(value)

    def entropy(self) -> Tensor:
        return self.scale.log() + self._entropy


class Normal(_Located):
    _entropy = math.log(math.tau * math.e) / 2
    _log_prob = staticmethod(lambda z: (z * z + math.log(math.tau)) / -2)
    _cdf = staticmethod(lambda z: ((z / math.sqrt(2)).erf() + 1) / 2)
    _icdf = staticmethod(lambda p: (p * 2 - 1).erfinv() * math.sqrt(2))
    stddev = property(lambda self: self.scale)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = torch.randn(self._extended_shape(sample_shape), dtype=self.loc.dtype)
        return self.loc + self.scale * noise

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return Normal.rsample(self, sample_shape).detach()


class Laplace(_Located):
    _variance, _entropy = 2.0, 1 + math.log(2)
    _log_prob = staticmethod(lambda z: -abs(z) - math.log(2))
    _cdf = staticmethod(lambda z: (1 - z.sign() * (-abs(z)).expm1()) / 2)
    _icdf = staticmethod(lambda p: (0.5 - p).sign() * (-abs(p * 2 - 1)).log1p())


class Cauchy(_Located):
    _entropy = math.log(4 * math.pi)
    _log_prob = staticmethod(lambda z: -(z * z).log1p() - math.log(math.pi))
    _cdf = staticmethod(lambda z: z.atan() / math.pi + 0.5)
    _icdf = staticmethod(lambda p: ((p - 0.5) * math.pi).tan())
    mean = property(lambda self: torch.full_like(self.loc, math.nan))
    variance = property(lambda self: torch.full_like(self.loc, math.inf))


class Gumbel(_Located):
    _mean, _variance, _entropy = _EULER, math.pi**2 / 6, 1 + _EULER
    _log_prob = staticmethod(lambda z: -z - (-z).exp())
    _cdf = staticmethod(lambda z: (-(-z).exp()).exp())
    _icdf = staticmethod(lambda p: -(-p.log()).log())


class StudentT(_Located):
    arg_constraints = {"df": positive, "loc": real, "scale": positive}
    df: Tensor
    cdf, icdf = Distribution.cdf, Distribution.icdf

    def __init__(
        self, df: Any, loc: Any = 0.0, scale: Any = 1.0, validate_args: bool | None = None
    ) -> None:
        self._adopt(validate_args, df=df, loc=loc, scale=scale)

    mean = property(lambda self: torch.where(self.df > 1, self.loc, math.nan))

    @property
    def variance(self) -> Tensor:
        finite = self.scale**2 * self.df / torch.where(self.df > 2, self.df - 2, 1)
        return torch.where(self.df > 1, torch.where(self.df > 2, finite, math.inf), math.nan)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        spread = (Chi2(self.df, False).rsample(sample_shape) / self.df).sqrt()
        return self.loc + self.scale * torch.randn_like(spread) / spread

    def _log_area(self) -> Tensor:
        return (self.df * math.pi).log() / 2 + (self.df / 2).lgamma() - (self.df / 2 + 0.5).lgamma()

    def _log_prob(self, z: Tensor) -> Tensor:
        return (z * z / self.df).log1p() * (self.df + 1) / -2 - self._log_area()

    def entropy(self) -> Tensor:
        half = self.df / 2
        slope = (half + 0.5).digamma() - half.digamma()
        return self.scale.log() + (half + 0.5) * slope + self._log_area()


class Uniform(_Continuous):
    low: Tensor
    high: Tensor

    def __init__(self, low: Any, high: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, low=low, high=high)

    arg_constraints = property(lambda s: {"low": real, "high": constraints.greater_than(s.low)})
    support = property(lambda self: constraints.interval(self.low, self.high))
    mean = property(lambda self: (self.low + self.high) / 2)
    mode = property(lambda self: self.high * math.nan)
    variance = property(lambda self: (self.high - self.low) ** 2 / 12)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return Uniform.icdf(self, self._unit(sample_shape, self.low))

    def log_prob(self, value: Tensor) -> Tensor:
        is_inside = (self.low <= self._checked(value)) & (value < self.high)
        return is_inside.to(self.low.dtype).log() - Uniform.entropy(self)

    def cdf(self, value: Tensor) -> Tensor:
        return ((self._checked(value) - self.low) / (self.high - self.low)).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return self.low + value * (self.high - self.low)

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()


class Exponential(_Continuous):
    arg_constraints, support = {"rate": positive}, nonnegative
    rate: Tensor

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, rate=rate)

    mean = property(lambda self: 1 / self.rate)
    mode = property(lambda self: torch.zeros_like(self.rate))
    variance = property(lambda self: self.rate**-2)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return Exponential.icdf(self, self._unit(sample_shape, self.rate))

    def log_prob(self, value: Tensor) -> Tensor:
        return self.rate.log() - self.rate * self._checked(value)

    def cdf(self, value: Tensor) -> Tensor:
        return -(-self.rate * self._checked(value)).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        return -(-value).log1p() / self.rate

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()


class Gamma(_Continuous):
    arg_constraints, support = {"concentration": positive, "rate": positive}, nonnegative
    concentration: Tensor
    rate: Tensor

    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, concentration=concentration, rate=rate)

    mean = property(lambda self: self.concentration / self.rate)
    mode = property(lambda self: ((self.concentration - 1) / self.rate).clamp(min=0))
    variance = property(lambda self: self.concentration / self.rate**2)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        shapes = self.concentration.expand(self._extended_shape(sample_shape))
        return (torch._standard_gamma(shapes) / self.rate).clamp(torch.finfo(shapes.dtype).tiny)

    def log_prob(self, value: Tensor) -> Tensor:
        a, x = self.concentration, self._checked(torch.as_tensor(value, dtype=self.rate.dtype))
        return a.xlogy(self.rate) + (a - 1).xlogy(x) - self.rate * x - a.lgamma()

    def cdf(self, value: Tensor) -> Tensor:
        return self.concentration.igamma(self.rate * self._checked(value))

    def entropy(self) -> Tensor:
        a = self.concentration
        return a + a.lgamma() + (1 - a) * a.digamma() - self.rate.log()


class Chi2(Gamma):
    def __init__(self, df: Any, validate_args: bool | None = None) -> None:
        super().__init__(df / 2, 0.5, validate_args)

    df = property(lambda self: self.concentration * 2)


def log_beta(a: Tensor) -> Tensor:
    """Of the last axis."""
    return a.lgamma().sum(-1) - a.sum(-1).lgamma()


class Dirichlet(_Continuous):
    arg_constraints = {"concentration": constraints.independent(positive, 1)}
    support = constraints.simplex
    concentration: Tensor

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, 1, concentration=concentration)

    mean = property(lambda self: self.concentration / self.concentration.sum(-1, True))
    variance = property(lambda s: s.mean * (1 - s.mean) / (s.concentration.sum(-1, True) + 1))

    @property
    def mode(self) -> Tensor:
        excess = (self.concentration - 1).clamp(min=0)
        corner = (torch.arange(excess.shape[-1]) == 0).to(excess.dtype)
        is_hollow = (self.concentration < 1).all(-1, True)
        return torch.where(is_hollow, corner, excess / excess.sum(-1, True))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return torch._sample_dirichlet(
            self.concentration.expand(self._extended_shape(sample_shape))
        )

    def log_prob(self, value: Tensor) -> Tensor:
        a = self.concentration
        return (a - 1).xlogy(self._checked(value)).sum(-1) - log_beta(a)

    def entropy(self) -> Tensor:
        a = self.concentration
        return log_beta(a) - ((a - 1) * (a.digamma() - a.sum(-1, True).digamma())).sum(-1)


class Beta(_Continuous):
    arg_constraints = {"concentration1": positive, "concentration0": positive}
    support = constraints.unit_interval

    def __init__(
        self, concentration1: Any, concentration0: Any, validate_args: bool | None = None
    ) -> None:
        self._adopt(validate_args, concentration1=concentration1, concentration0=concentration0)

    _dirichlet = property(
        lambda self: Dirichlet(torch.stack([self.concentration1, self.concentration0], -1), False)
    )
    mean = property(lambda self: self._dirichlet.mean[..., 0])
    mode = property(lambda self: self._dirichlet.mode[..., 0])
    variance = property(lambda self: self._dirichlet.variance[..., 0])

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._dirichlet.rsample(sample_shape)[..., 0]

    def log_prob(self, value: Tensor) -> Tensor:
        return self._dirichlet.log_prob(torch.stack([self._checked(value), 1 - value], -1))

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()


class MultivariateNormal(_Continuous):
    arg_constraints = {
        "loc": constraints.real_vector,
        "covariance_matrix": constraints.positive_definite,
        "precision_matrix": constraints.positive_definite,
        "scale_tril": constraints.lower_cholesky,
    }
    support = constraints.real_vector

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        forms = dict(covariance_matrix=covariance_matrix, precision_matrix=precision_matrix)
        forms["scale_tril"] = scale_tril
        given = [(name, matrix) for name, matrix in forms.items() if matrix is not None]
        if len(given) != 1 or loc.ndim < 1 or given[0][1].ndim < 2:
            raise ValueError("MultivariateNormal needs a vector, and one of the three matrices")
        name, matrix = given[0]
        batch = torch.broadcast_shapes(loc.shape[:-1], matrix.shape[:-2])
        self.loc = loc.expand([*batch, -1])
        setattr(self, name, matrix.expand([*batch, -1, -1]))
        super().__init__(batch, loc.shape[-1:], validate_args)
        if precision_matrix is not None:
            matrix = torch.cholesky_inverse(torch.linalg.cholesky(matrix))
        self._factor = torch.linalg.cholesky(matrix) if scale_tril is None else matrix

    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: (self.scale_tril**2).sum(-1))

    @lazy_property
    def scale_tril(self) -> Tensor:
        return self._factor.expand([*self.batch_shape, -1, -1])

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        return self.scale_tril @ self.scale_tril.mT

    @lazy_property
    def precision_matrix(self) -> Tensor:
        return torch.cholesky_inverse(self.scale_tril)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = torch.randn([*self._extended_shape(sample_shape), 1], dtype=self.loc.dtype)
        return self.loc + (self._factor @ noise)[..., 0]

    def _squares(self, columns: Tensor) -> Tensor:
        """The total of their squared lengths, in units of the spread."""
        return (torch.linalg.solve_triangular(self._factor, columns, upper=False) ** 2).sum(
            (-2, -1)
        )

    def log_prob(self, value: Tensor) -> Tensor:
        squares = self._squares((self._checked(value) - self.loc)[..., None])
        return (self.event_shape[0] - squares) / 2 - MultivariateNormal.entropy(self)

    def entropy(self) -> Tensor:
        spreads = self._factor.diagonal(0, -2, -1).log() + Normal._entropy
        return spreads.sum(-1).expand(self.batch_shape)

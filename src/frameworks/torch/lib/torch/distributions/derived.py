"""Distributions that are made from others."""

from __future__ import annotations

import torch
from torch._api import Any, Shape, Tensor
from torch.distributions import constraints
from torch.distributions.continuous import Normal
from torch.distributions.discrete import Categorical
from torch.distributions.distribution import Distribution
from torch.distributions.transforms import ComposeTransform, ExpTransform, Transform
from torch.distributions.utils import _sum_rightmost


class _Based(Distribution):
    base_dist: Any
    has_rsample = property(lambda self: self.base_dist.has_rsample)

    def _expanded(self, batch_shape: Shape) -> dict[str, Any]:
        absorbed = self.base_dist.batch_shape[len(self.batch_shape) :]
        return {"base_dist": self.base_dist.expand([*batch_shape, *absorbed])}


class Independent(_Based):
    def __init__(
        self, base_distribution: Any, reinterpreted_batch_ndims: int, validate_args: Any = None
    ) -> None:
        self.base_dist = base = base_distribution
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        shape, cut = base._extended_shape(), len(base.batch_shape) - reinterpreted_batch_ndims
        if cut < 0:
            raise ValueError(f"a batch of {base.batch_shape} has too few axes to give to the event")
        super().__init__(shape[:cut], shape[cut:], validate_args)

    support = property(
        lambda self: constraints.independent(self.base_dist.support, self.reinterpreted_batch_ndims)
    )
    mean = property(lambda self: self.base_dist.mean)
    mode = property(lambda self: self.base_dist.mode)
    variance = property(lambda self: self.base_dist.variance)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_dist}, {self.reinterpreted_batch_ndims})"


class TransformedDistribution(_Based):
    def __init__(self, base_distribution: Any, transforms: Any, validate_args: Any = None) -> None:
        self.transforms = [transforms] if isinstance(transforms, Transform) else list(transforms)
        self._whole = whole = ComposeTransform(self.transforms)
        base, rank = base_distribution, len(base_distribution.event_shape)
        if len(base._extended_shape()) < whole.event_dim:
            raise ValueError(f"the transforms need samples of rank {whole.event_dim}")
        shape = whole.forward_shape(base._extended_shape())
        if shape != base._extended_shape():
            base = base.expand(shape[: len(shape) - rank])
        self.base_dist = (
            Independent(base, whole.event_dim - rank) if whole.event_dim > rank else base
        )
        super().__init__(self.base_dist.batch_shape, self.base_dist.event_shape, validate_args)

    @property
    def support(self) -> Any:
        inner = self._whole.codomain if self.transforms else self.base_dist.support
        return constraints.independent(inner, len(self.event_shape) - inner.event_dim)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with torch.no_grad():
            return self._whole(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._whole(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        x = self._whole.inv(self._checked(value))
        stretch = self._whole.log_abs_det_jacobian(x, value)
        rank = len(self.event_shape) - self._whole.event_dim
        return self.base_dist.log_prob(x) - _sum_rightmost(stretch, rank)

    def cdf(self, value: Tensor) -> Tensor:
        return (self.base_dist.cdf(self._whole.inv(value)) - 0.5) * self._whole.sign + 0.5

    def icdf(self, value: Tensor) -> Tensor:
        return self._whole(self.base_dist.icdf((value - 0.5) * self._whole.sign + 0.5))


class LogNormal(TransformedDistribution):
    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(Normal(loc, scale, validate_args), ExpTransform(), validate_args)

    loc = property(lambda self: self.base_dist.loc)
    scale = property(lambda self: self.base_dist.scale)
    mean = property(lambda self: (self.loc + self.scale**2 / 2).exp())
    mode = property(lambda self: (self.loc - self.scale**2).exp())
    variance = property(lambda self: (self.scale**2).expm1() * self.mean**2)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc


class MixtureSameFamily(Distribution):
    """The components lie along the last axis of their batch."""

    def __init__(
        self, mixture_distribution: Any, component_distribution: Any, validate_args: Any = None
    ) -> None:
        self.mixture_distribution = choice = mixture_distribution
        self.component_distribution = parts = component_distribution
        if not isinstance(choice, Categorical) or parts.batch_shape[-1:] != (choice._num_events,):
            raise ValueError("a mixture needs a Categorical, with a chance for each component")
        self._axis = -1 - len(parts.event_shape)
        super().__init__(parts.batch_shape[:-1], parts.event_shape, validate_args)

    def _average(self, values: Tensor) -> Tensor:
        chances = self.mixture_distribution.probs[(..., *[None] * len(self.event_shape))]
        return (values * chances).sum(self._axis)

    mean = property(lambda self: self._average(self.component_distribution.mean))

    @property
    def variance(self) -> Tensor:
        parts = self.component_distribution
        return self._average(parts.variance + (parts.mean - self.mean.unsqueeze(self._axis)) ** 2)

    def _expanded(self, batch_shape: Shape) -> dict[str, Any]:
        parts = self.component_distribution
        return {
            "mixture_distribution": self.mixture_distribution.expand(batch_shape),
            "component_distribution": parts.expand([*batch_shape, parts.batch_shape[-1]]),
        }

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        choices = self.mixture_distribution.expand(self.batch_shape).sample(sample_shape)
        places = choices[(..., *[None] * -self._axis)]
        draws = self.component_distribution.sample(sample_shape)
        return draws.take_along_dim(places, self._axis).squeeze(self._axis)

    def log_prob(self, value: Tensor) -> Tensor:
        each = self.component_distribution.log_prob(value.unsqueeze(self._axis))
        return (each + self.mixture_distribution.logits.log_softmax(-1)).logsumexp(-1)

    def cdf(self, value: Tensor) -> Tensor:
        return self._average(self.component_distribution.cdf(value.unsqueeze(self._axis)))

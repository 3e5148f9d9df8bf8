"""The normal, uniform, categorical and Bernoulli distributions."""

from __future__ import annotations

import math

import _sotto
import _tensor

from paddle._api import Any, Name, Sequence, Tensor, refuse
from paddle.framework import finfo
from paddle.nn.functional import log_sigmoid, log_softmax, softmax
from paddle.tensor.arrangement import broadcast_tensors
from paddle.tensor.creation import to_tensor
from paddle.tensor.random import bernoulli, multinomial, rand, randn, uniform


def _parameters(*given: Any) -> list[Tensor]:
    """Tensors stay as they are. Others are broadcast, in float32 unless one is a float64 array."""
    tensors = [each for each in given if isinstance(each, Tensor)]
    if len(tensors) == len(given):
        return tensors
    if tensors:
        raise ValueError("if one argument is a Tensor, all must be")
    dtypes = [str(getattr(each, "dtype", "")) for each in given]
    dtype = next((each for each in dtypes if each in ("float32", "float64")), "float32")
    return broadcast_tensors([to_tensor(each, dtype) for each in given])


class Distribution:
    def __init__(self, batch_shape: Sequence[int] = (), event_shape: Sequence[int] = ()) -> None:
        self._batch_shape, self._event_shape = tuple(batch_shape), tuple(event_shape)

    batch_shape = property(lambda self: self._batch_shape)
    event_shape = property(lambda self: self._event_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def prob(self, value: Tensor) -> Tensor:
        return _tensor.exp(self.log_prob(value))


class Normal(Distribution):
    def __init__(self, loc: Any, scale: Any, name: Name = None) -> None:
        self.loc, self.scale = _parameters(loc, scale)
        super().__init__(self.loc.shape)

    mean = property(lambda self: self.loc)
    variance = property(lambda self: self.scale**2)

    def sample(self, shape: Sequence[int] = (), seed: int = 0) -> Tensor:
        refuse("Normal.sample", seed=seed or None)
        return self.loc + self.scale * randn(
            [*shape, *(self.loc + self.scale).shape], self.loc.dtype
        )

    def rsample(self, shape: Sequence[int] = ()) -> Tensor:
        return self.loc + self.scale * randn([*shape, *self.batch_shape], self.loc.dtype)

    def entropy(self) -> Tensor:
        return self.loc * 0 + _tensor.log(self.scale) + math.log(2 * math.pi * math.e) / 2

    def log_prob(self, value: Tensor) -> Tensor:
        distance = (value.astype(self.loc.dtype) - self.loc) / self.scale
        return -(distance**2) / 2 - _tensor.log(self.scale) - math.log(2 * math.pi) / 2

    def probs(self, value: Tensor) -> Tensor:
        return self.prob(value)

    def kl_divergence(self, other: Normal) -> Tensor:
        ratio, distance = (self.scale / other.scale) ** 2, (self.loc - other.loc) / other.scale
        return (ratio + distance**2 - 1 - _tensor.log(ratio)) / 2


class Uniform(Distribution):
    def __init__(self, low: Any, high: Any, name: Name = None) -> None:
        self.low, self.high = _parameters(low, high)
        super().__init__(self.low.shape)

    def sample(self, shape: Sequence[int] = (), seed: int = 0) -> Tensor:
        width = self.high - self.low
        return self.low + width * uniform([*shape, *width.shape], width.dtype, 0.0, 1.0, seed)

    def entropy(self) -> Tensor:
        return _tensor.log(self.high - self.low)

    def log_prob(self, value: Tensor) -> Tensor:
        return _tensor.log(self.probs(value))

    def probs(self, value: Tensor) -> Tensor:
        value = value.astype(self.low.dtype)
        return ((self.low < value) & (value < self.high)).astype(value.dtype) / (
            self.high - self.low
        )


class Categorical(Distribution):
    """As in Paddle, `logits` are weights to `probs` and `log_prob`, and logarithms to the rest."""

    def __init__(self, logits: Any, name: Name = None) -> None:
        (self.logits,) = _parameters(logits)
        super().__init__(self.logits.shape[:-1])

    def sample(self, shape: Sequence[int] = ()) -> Tensor:
        rows = _tensor.reshape(softmax(self.logits), [-1, self.logits.shape[-1]])
        drawn = multinomial(rows, math.prod(shape), True)
        return _tensor.reshape(drawn.T, [*shape, *self.logits.shape[:-1]])

    def entropy(self) -> Tensor:
        return -_tensor.sum(softmax(self.logits) * log_softmax(self.logits), -1)

    def kl_divergence(self, other: Categorical) -> Tensor:
        surprise = log_softmax(self.logits) - log_softmax(other.logits)
        return _tensor.sum(softmax(self.logits) * surprise, -1, True)

    def probs(self, value: Tensor) -> Tensor:
        shares = self.logits / _tensor.sum(self.logits, -1, True)
        if shares.ndim == 1:
            return shares[value]
        places = value[(None,) * (shares.ndim - 1)] if value.ndim == 1 else value
        return shares.take_along_axis(places, -1)

    def log_prob(self, value: Tensor) -> Tensor:
        return _tensor.log(self.probs(value))


class Bernoulli(Distribution):
    def __init__(self, probs: Any, name: Name = None) -> None:
        (probs,) = _parameters(probs)
        margin = finfo(probs.dtype).eps
        self.probs = probs.clip(margin, 1 - margin)
        self.logits = _tensor.log(self.probs) - _tensor.log1p(-self.probs)
        super().__init__(self.probs.shape)

    mean = property(lambda self: self.probs)
    variance = property(lambda self: self.probs * (1 - self.probs))

    def sample(self, shape: Sequence[int] = ()) -> Tensor:
        return bernoulli(_tensor.expand(self.probs.detach(), [*shape, *self.probs.shape]))

    def rsample(self, shape: Sequence[int] = (), temperature: float = 1.0) -> Tensor:
        """The logits of a relaxed sample."""
        unit = rand([*shape, *self.probs.shape], self.probs.dtype)
        return (self.logits + _tensor.log(unit) - _tensor.log1p(-unit)) / temperature

    def cdf(self, value: Tensor) -> Tensor:
        return _tensor.where(value < 0, 0, _tensor.where(value < 1, 1 - self.probs, 1))

    def log_prob(self, value: Tensor) -> Tensor:
        value = value.detach().astype(self.probs.dtype)
        return log_sigmoid(self.logits) - (1 - value) * self.logits

    def entropy(self) -> Tensor:
        return -log_sigmoid(self.logits) + (1 - self.probs) * self.logits

    def kl_divergence(self, other: Bernoulli) -> Tensor:
        ones = log_sigmoid(self.logits) - log_sigmoid(other.logits)
        zeros = log_sigmoid(-self.logits) - log_sigmoid(-other.logits)
        return self.probs * ones + (1 - self.probs) * zeros


def kl_divergence(p: Any, q: Any) -> Tensor:
    for kind in Bernoulli, Categorical, Normal:
        if isinstance(p, kind) and isinstance(q, kind):
            return kind.kl_divergence(p, q)  # type: ignore[arg-type]
    raise _sotto.unsupported(f"kl_divergence of {type(p).__name__} from {type(q).__name__}")

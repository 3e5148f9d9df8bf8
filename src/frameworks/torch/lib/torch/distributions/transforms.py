"""Invertible functions of samples, and their Jacobians."""

from __future__ import annotations

import math

import _sotto

import torch
from torch._api import Any, Tensor
from torch.distributions import constraints
from torch.distributions.utils import _sum_rightmost, softplus


class Transform:
    bijective = False
    domain: Any
    codomain: Any
    sign: Any

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"cache_size is 0 or 1, not {cache_size}")
        self._cache_size, self._last = cache_size, (None, None)

    event_dim = property(lambda self: self.domain.event_dim)
    inv = property(lambda self: _Inverse(self))

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        raise NotImplementedError

    def __call__(self, x: Tensor) -> Tensor:
        y = self._last[1] if x is self._last[0] else self._call(x)
        if self._cache_size:
            self._last = x, y
        return y

    def _inv_call(self, y: Tensor) -> Tensor:
        x = self._last[0] if y is self._last[1] else self._inverse(y)
        if self._cache_size:
            self._last = x, y
        return x

    def forward_shape(self, shape: Any) -> Any:
        return shape

    inverse_shape = forward_shape


class _Inverse(Transform):
    def __init__(self, base: Transform) -> None:
        super().__init__()
        self._base, self.bijective = base, base.bijective
        self.domain, self.codomain = base.codomain, base.domain

    inv = property(lambda self: self._base)
    sign = property(lambda self: self._base.sign)

    def _call(self, x: Tensor) -> Tensor:
        return self._base._inv_call(x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._base.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Any) -> Any:
        return self._base.inverse_shape(shape)


class ComposeTransform(Transform):
    def __init__(self, parts: list[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts, self.bijective = parts, all([part.bijective for part in parts])
        if any([part.domain.event_dim != part.codomain.event_dim for part in parts]):
            raise _sotto.unsupported("composing a transform that changes the rank of an event")
        rank = max([0, *[part.domain.event_dim for part in parts]])
        ends = (parts[0].domain, parts[-1].codomain) if parts else [constraints.real] * 2
        self.domain, self.codomain = [constraints.independent(e, rank - e.event_dim) for e in ends]

    sign = property(lambda self: math.prod([part.sign for part in self.parts]))

    def _call(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y: Tensor) -> Tensor:
        for part in self.parts[::-1]:
            y = part.inv(y)
        return y

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        total = torch.zeros_like(_sum_rightmost(x, self.event_dim))
        for place, part in enumerate(self.parts, 1):
            before, x = x, y if place == len(self.parts) else part(x)
            term = part.log_abs_det_jacobian(before, x)
            total = total + _sum_rightmost(term, self.event_dim - part.event_dim)
        return total

    def forward_shape(self, shape: Any) -> Any:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape


class _Rising(Transform):
    bijective, sign, domain = True, 1, constraints.real


class ExpTransform(_Rising):
    codomain = constraints.positive
    _call, _inverse = staticmethod(torch.exp), staticmethod(torch.log)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class TanhTransform(_Rising):
    codomain = constraints.interval(-1.0, 1.0)
    _call, _inverse = staticmethod(torch.tanh), staticmethod(torch.atanh)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return math.log(4) - softplus(x * 2) - softplus(x * -2)


def _inside_unit(y: Tensor) -> Tensor:
    return y.clamp(torch.finfo(y.dtype).tiny, 1 - torch.finfo(y.dtype).eps)


class SigmoidTransform(_Rising):
    codomain = constraints.unit_interval
    _call = staticmethod(lambda x: _inside_unit(x.sigmoid()))
    _inverse = staticmethod(lambda y: _inside_unit(y).logit())

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(x) - softplus(-x)


class AffineTransform(Transform):
    bijective = True

    def __init__(self, loc: Any, scale: Any, event_dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale = loc, scale
        self.domain = self.codomain = constraints.independent(constraints.real, event_dim)

    sign = property(lambda self: (self.scale > 0) * 1 - (self.scale < 0) * 1)

    def _call(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _sum_rightmost(abs(torch.zeros_like(x) + self.scale).log(), self.event_dim)

    def forward_shape(self, shape: Any) -> Any:
        own = [getattr(each, "shape", ()) for each in (self.loc, self.scale)]
        return torch.broadcast_shapes(shape, *own)

    inverse_shape = forward_shape

"""Gradient clipping, for the `grad_clip` of an optimizer."""

from __future__ import annotations

import _tensor

from paddle._api import Tensor
from paddle.framework import converted, widened


def _squared_norm(grad: Tensor) -> Tensor:
    return _tensor.sum(widened(grad) ** 2)


def _scaled(grad: Tensor, factor: Tensor) -> Tensor:
    return converted(widened(grad) * factor, grad.dtype)


class ClipGradBase:
    def __call__(self, params_grads: list[tuple[Tensor, Tensor]]) -> list[tuple[Tensor, Tensor]]:
        return self._dygraph_clip(params_grads)

    def _dygraph_clip(
        self, params_grads: list[tuple[Tensor, Tensor]]
    ) -> list[tuple[Tensor, Tensor]]:
        """Pairs each parameter that has a gradient with that gradient, clipped."""
        pairs = [(param, grad) for param, grad in params_grads if grad is not None]
        places = [i for i, (param, _) in enumerate(pairs) if getattr(param, "need_clip", True)]
        if places:
            for i, grad in zip(places, self._clip([pairs[i][1] for i in places]), strict=True):
                pairs[i] = pairs[i][0], grad
        return pairs

    def _clip(self, grads: list[Tensor]) -> list[Tensor]:
        raise NotImplementedError(f"{type(self).__name__} has no _clip method")


class ClipGradByValue(ClipGradBase):
    def __init__(self, max: float, min: float | None = None) -> None:
        if min is None and max <= 0:
            raise ValueError(f"ClipGradByValue: without a min, max must be positive, not {max}")
        self.max = float(max)
        self.min = float(-max if min is None else min)

    def _clip(self, grads: list[Tensor]) -> list[Tensor]:
        return [grad.clip(self.min, self.max) for grad in grads]


class ClipGradByNorm(ClipGradBase):
    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = float(clip_norm)

    def _factor(self, squared_norm: Tensor) -> Tensor:
        return self.clip_norm / _tensor.maximum(_tensor.sqrt(squared_norm), self.clip_norm)

    def _clip(self, grads: list[Tensor]) -> list[Tensor]:
        return [_scaled(grad, self._factor(_squared_norm(grad))) for grad in grads]


class ClipGradByGlobalNorm(ClipGradByNorm):
    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        """`auto_skip_clip` only spares Paddle a product with 1."""
        super().__init__(clip_norm)
        self.group_name = group_name

    def _clip(self, grads: list[Tensor]) -> list[Tensor]:
        factor = self._factor(sum([_squared_norm(grad) for grad in grads]))
        scaled = [_scaled(grad, factor) for grad in grads]
        for grad, values in zip(grads, scaled, strict=True):
            if grad.ndim > 0:  # Paddle scales those in place
                _tensor.write(grad.detach(), values.detach())
        return scaled

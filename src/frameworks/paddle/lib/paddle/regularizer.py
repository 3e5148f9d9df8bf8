"""Weight decay, as a term that an optimizer adds to each gradient."""

from __future__ import annotations

from paddle._api import Tensor


class WeightDecayRegularizer:
    def __init__(self, coeff: float = 0.0) -> None:
        self._coeff = coeff

    def __call__(self, param: Tensor, grad: Tensor, block: object) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no __call__ method")


class L1Decay(WeightDecayRegularizer):
    def __call__(self, param: Tensor, grad: Tensor, block: object) -> Tensor:
        return param.sign() * self._coeff


class L2Decay(WeightDecayRegularizer):
    def __call__(self, param: Tensor, grad: Tensor, block: object) -> Tensor:
        return param * self._coeff

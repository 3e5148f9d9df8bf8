"""Loss functions, and other measures of two tensors, as layers."""

from __future__ import annotations

from paddle._api import Tensor
from paddle.nn import functional
from paddle.nn.layer import FunctionLayer


class _Measure(FunctionLayer):
    def forward(self, input: Tensor, label: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, label)


class BCELoss(_Measure):
    compute = staticmethod(functional.binary_cross_entropy)


class BCEWithLogitsLoss(_Measure):
    compute = staticmethod(functional.binary_cross_entropy_with_logits)


class CrossEntropyLoss(_Measure):
    compute = staticmethod(functional.cross_entropy)


class KLDivLoss(_Measure):
    compute = staticmethod(functional.kl_div)


class L1Loss(_Measure):
    compute = staticmethod(functional.l1_loss)


class MSELoss(_Measure):
    compute = staticmethod(functional.mse_loss)


class NLLLoss(_Measure):
    compute = staticmethod(functional.nll_loss)


class SmoothL1Loss(_Measure):
    compute = staticmethod(functional.smooth_l1_loss)


class CosineSimilarity(_Measure):
    compute = staticmethod(functional.cosine_similarity)


class MarginRankingLoss(FunctionLayer):
    compute = staticmethod(functional.margin_ranking_loss)

    def forward(self, input: Tensor, other: Tensor, label: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, other, label)

"""Loss functions, and other measures of two tensors, as layers."""

from __future__ import annotations

from paddle._api import Tensor
from paddle.nn import functional as F
from paddle.nn.options import FunctionLayer


class _Measure(FunctionLayer):
    def forward(self, input: Tensor, label: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, label)

    def extra_repr(self) -> str:
        return ""


class _Loss(_Measure):
    """One whose constructor checks the reduction."""

    def _accept_options(self) -> None:
        reduction = getattr(self, self._keeps["reduction"])
        if reduction not in ("sum", "mean", "none"):
            raise ValueError(f"{type(self).__name__}: there is no reduction {reduction!r}")


class BCELoss(_Loss, of=F.binary_cross_entropy, keeps="weight reduction name"): ...


class BCEWithLogitsLoss(
    _Loss, of=F.binary_cross_entropy_with_logits, keeps="weight reduction pos_weight name"
): ...


class L1Loss(_Loss, of=F.l1_loss, keeps="reduction name"): ...


class MSELoss(_Loss, of=F.mse_loss, keeps="reduction"): ...


class NLLLoss(_Loss, of=F.nll_loss, keeps="_weight _ignore_index _reduction _name"): ...


class SoftMarginLoss(_Loss, of=F.soft_margin_loss, keeps="reduction name"): ...


class CrossEntropyLoss(
    _Measure,
    of=F.cross_entropy,
    keeps="weight ignore_index reduction soft_label axis use_softmax label_smoothing name",
): ...


class KLDivLoss(_Measure, of=F.kl_div, keeps="reduction log_target"): ...


class SmoothL1Loss(_Measure, of=F.smooth_l1_loss, keeps="reduction delta is_huber name"): ...


class CosineSimilarity(_Measure, of=F.cosine_similarity, keeps="_axis _eps", dim="_axis"):
    extra_repr = FunctionLayer.extra_repr


class MarginRankingLoss(_Loss, of=F.margin_ranking_loss, keeps="margin reduction name"):
    def forward(self, input: Tensor, other: Tensor, label: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, other, label)

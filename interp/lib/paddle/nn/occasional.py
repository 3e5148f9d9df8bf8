"""The layers that most models do without, which `paddle.nn` loads on first use."""

from __future__ import annotations

from paddle._api import Tensor
from paddle.nn import functional
from paddle.nn.layer import FunctionLayer, Layer


class _MaxUnPool(FunctionLayer):
    def forward(self, x: Tensor, indices: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(x, indices)


class MaxUnPool1D(_MaxUnPool):
    compute = staticmethod(functional.max_unpool1d)


class MaxUnPool2D(_MaxUnPool):
    compute = staticmethod(functional.max_unpool2d)


class MaxUnPool3D(_MaxUnPool):
    compute = staticmethod(functional.max_unpool3d)


class CTCLoss(Layer):
    def __init__(
        self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False
    ) -> None:
        super().__init__()
        self.blank, self.reduction, self.zero_infinity = blank, reduction, zero_infinity

    def forward(
        self,
        log_probs: Tensor,
        labels: Tensor,
        input_lengths: Tensor,
        label_lengths: Tensor,
        norm_by_times: bool = False,
    ) -> Tensor:
        options = self.blank, self.reduction, norm_by_times, self.zero_infinity
        return functional.ctc_loss(log_probs, labels, input_lengths, label_lengths, *options)


class PairwiseDistance(FunctionLayer):
    compute = staticmethod(functional.pairwise_distance)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(x, y)


class SoftMarginLoss(FunctionLayer):
    compute = staticmethod(functional.soft_margin_loss)

    def forward(self, input: Tensor, label: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, label)

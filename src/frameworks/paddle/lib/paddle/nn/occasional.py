"""The layers that most models do without, which `paddle.nn` loads on first use."""

from __future__ import annotations

from paddle._api import Shape, Tensor
from paddle.nn import functional as F
from paddle.nn.layer import Layer
from paddle.nn.options import FunctionLayer

_UNPOOL = "ksize stride padding data_format output_size name"


class _MaxUnPool(FunctionLayer):
    def forward(self, x: Tensor, indices: Tensor, output_size: Shape = None) -> Tensor:  # type: ignore[override]
        return self._apply_to(x, indices, output_size=output_size or self.output_size)


class MaxUnPool1D(_MaxUnPool, of=F.max_unpool1d, keeps=_UNPOOL, shows="output_size"): ...


class MaxUnPool2D(_MaxUnPool, of=F.max_unpool2d, keeps=_UNPOOL, shows="output_size"): ...


class MaxUnPool3D(_MaxUnPool, of=F.max_unpool3d, keeps=_UNPOOL, shows="output_size"): ...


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
        return F.ctc_loss(log_probs, labels, input_lengths, label_lengths, *options)


class PairwiseDistance(
    FunctionLayer,
    of=F.pairwise_distance,
    keeps="p epsilon keepdim name",
    shows="p",
    eps="epsilon",
    norm="p",
):
    def forward(self, x: Tensor, y: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(x, y)

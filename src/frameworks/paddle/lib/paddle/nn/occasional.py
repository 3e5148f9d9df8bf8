"""The layers that most models do without, which `paddle.nn` loads on first use."""

from __future__ import annotations

import math

from _composites.normalisation import greatest_singular_value

from paddle._api import DType, Shape, Tensor
from paddle.framework import ParamAttr
from paddle.nn import functional as F
from paddle.nn.functional.checks import check_alike, check_shape
from paddle.nn.initializer import Normal
from paddle.nn.layer import Layer
from paddle.nn.options import FunctionLayer
from paddle.tensor.arrangement import unflatten

_UNPOOL = "ksize stride padding data_format output_size name"
_FRACTIONAL = {
    "keeps": "_output_size _kernel_size _random_u _return_mask _name",
    "shows": "_output_size _return_mask",
}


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


class Maxout(FunctionLayer, of=F.maxout, keeps="_groups _axis _name"): ...


class Unflatten(FunctionLayer, of=unflatten, keeps="axis shape name"): ...


class Softmax2D(FunctionLayer, of=F.softmax, keeps="_name"):
    def forward(self, x: Tensor) -> Tensor:
        if x.ndim not in (3, 4):
            raise AssertionError(f"Softmax2D: shape {x.shape} does not have 3 or 4 axes")
        return self._apply_to(x, axis=-3)


class _Random(FunctionLayer):
    def forward(self, x: Tensor) -> Tensor:
        return self._apply_to(x, training=self.training)


class AlphaDropout(_Random, of=F.alpha_dropout, keeps="p name"): ...


class FeatureAlphaDropout(_Random, of=F.feature_alpha_dropout, keeps="p name"): ...


class RReLU(
    _Random, of=F.rrelu, keeps="_lower _upper _name", shows="_lower _upper training _dtype"
): ...


class _LPPool(FunctionLayer):
    norm_type: float
    padding: Shape

    def _accept_options(self) -> None:
        self.norm_type = float(self.norm_type)
        if isinstance(self.padding, bool):  # PyTorch has `ceil_mode` in this place
            self.padding, self.ceil_mode = 0, self.padding


class LPPool1D(
    _LPPool,
    of=F.lp_pool1d,
    keeps="norm_type kernel_size stride padding ceil_mode data_format name",
    shows="norm_type kernel_size stride padding",
): ...


class LPPool2D(
    _LPPool,
    of=F.lp_pool2d,
    keeps="norm_type ksize stride padding ceil_mode data_format name",
    shows="norm_type ksize stride padding",
):
    stride: Shape

    def _accept_options(self) -> None:
        super()._accept_options()
        self.stride = self.ksize if self.stride is None else self.stride


class FractionalMaxPool2D(FunctionLayer, of=F.fractional_max_pool2d, **_FRACTIONAL): ...


class FractionalMaxPool3D(FunctionLayer, of=F.fractional_max_pool3d, **_FRACTIONAL): ...


class SpectralNorm(Layer):
    """Divides a weight by its greatest singular value. As in Paddle, every call starts afresh."""

    def __init__(
        self,
        weight_shape: Shape,
        dim: int = 0,
        power_iters: int = 1,
        eps: float = 1e-12,
        dtype: DType = "float32",
    ) -> None:
        super().__init__(dtype=dtype)
        self._weight_shape = shape = list(weight_shape)
        if math.prod(shape) <= 0 or dim >= len(shape):
            raise AssertionError(
                f"SpectralNorm: shape {shape} must have elements, and an axis {dim}"
            )
        self._dim, self._power_iters, self._eps = dim, power_iters, eps
        attr = ParamAttr(trainable=False)
        self.weight_u, self.weight_v = [
            self.create_parameter([size], attr, dtype, default_initializer=Normal())
            for size in (shape[dim], math.prod(shape) // shape[dim])
        ]

    def forward(self, x: Tensor) -> Tensor:
        if self._dim not in (0, 1) or not 2 <= x.ndim <= 5 or self._power_iters < 0:
            raise ValueError(f"SpectralNorm: axis {self._dim} of shape {x.shape} will not do")
        matrix = x.swapaxes(0, self._dim).flatten(1)
        check_alike("SpectralNorm", x, self.weight_u, self.weight_v)
        check_shape("SpectralNorm", "the matrix", matrix, self.weight_u.shape + self.weight_v.shape)
        estimates = self.weight_u.detach(), self.weight_v.detach()
        return x / greatest_singular_value(matrix, *estimates, self._power_iters, self._eps)

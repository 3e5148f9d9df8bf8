"""The losses that most models do without, as layers."""

from __future__ import annotations

from paddle._api import Any, Name, Sequence, Tensor
from paddle.framework import float32, get_default_dtype
from paddle.nn import functional as F
from paddle.nn.functional.many_classes import clustered_logs
from paddle.nn.layer import Layer
from paddle.nn.loss import _Loss, _Measure


class HingeEmbeddingLoss(_Measure, of=F.hinge_embedding_loss, keeps="margin reduction name"): ...


class MultiLabelMarginLoss(_Loss, of=F.multi_label_margin_loss, keeps="reduction name"): ...


class MultiLabelSoftMarginLoss(
    _Loss, of=F.multi_label_soft_margin_loss, keeps="weight reduction name"
): ...


class MultiMarginLoss(_Loss, of=F.multi_margin_loss, keeps="p margin weight reduction name"): ...


class PoissonNLLLoss(
    _Loss, of=F.poisson_nll_loss, keeps="_log_input _full _epsilon _reduction _name"
):
    def _accept_options(self) -> None:
        super()._accept_options()
        if self._epsilon <= 0:
            raise ValueError(f"PoissonNLLLoss: epsilon {self._epsilon} is not positive")


class GaussianNLLLoss(_Loss, of=F.gaussian_nll_loss, keeps="full epsilon reduction name"):
    def forward(self, input: Tensor, label: Tensor, variance: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, label, variance)


class CosineEmbeddingLoss(_Loss, of=F.cosine_embedding_loss, keeps="margin reduction name"):
    def _accept_options(self) -> None:
        super()._accept_options()
        if not -1 <= self.margin <= 1:
            raise ValueError(f"CosineEmbeddingLoss: margin {self.margin} is not a cosine")

    def forward(self, input1: Tensor, input2: Tensor, label: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input1, input2, label)


class TripletMarginLoss(
    _Loss, of=F.triplet_margin_loss, keeps="margin p epsilon swap reduction name"
):
    def forward(self, input: Tensor, positive: Tensor, negative: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(input, positive, negative)


class TripletMarginWithDistanceLoss(
    _Loss,
    of=F.triplet_margin_with_distance_loss,
    keeps="distance_function margin swap reduction name",
):
    def forward(self, input: Tensor, positive: Tensor, negative: Tensor) -> Tensor:  # type: ignore[override]
        """As in Paddle, the layer keeps its `distance_function` but does not use it."""
        return self._apply_to(input, positive, negative, distance_function=None)


class RNNTLoss(_Measure, of=F.rnnt_loss, keeps="blank fastemit_lambda reduction name"):
    def forward(  # type: ignore[override]
        self, input: Tensor, label: Tensor, input_lengths: Tensor, label_lengths: Tensor
    ) -> Tensor:
        return self._apply_to(input, label, input_lengths, label_lengths)


class HSigmoidLoss(Layer):
    def __init__(
        self,
        feature_size: int,
        num_classes: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        is_custom: bool = False,
        is_sparse: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        if num_classes < 2 and not is_custom:
            raise ValueError(f"HSigmoidLoss: a tree needs 2 classes or more, not {num_classes}")
        self._feature_size, self._num_classes, self._name = feature_size, num_classes, name
        self._is_custom, self._is_sparse = is_custom, is_sparse and is_custom
        self._weight_attr, self._bias_attr = weight_attr, bias_attr
        nodes = num_classes if is_custom else num_classes - 1
        self.weight = self.create_parameter([nodes, feature_size], weight_attr)
        self.bias = self.create_parameter([nodes, 1], bias_attr, is_bias=True)

    def forward(
        self,
        input: Tensor,
        label: Tensor,
        path_table: Tensor | None = None,
        path_code: Tensor | None = None,
    ) -> Tensor:
        tree = self._num_classes, self.weight, self.bias, path_table, path_code
        return F.hsigmoid_loss(input, label, *tree, self._is_sparse)


class AdaptiveLogSoftmaxWithLoss(Layer):
    """As in Paddle, `tail_weights` is a plain list, so those are not among the parameters."""

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        weight_attr: Any = None,
        bias_attr: Any = None,
        div_value: float = 4.0,
        head_bias: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        self.cutoffs = bounds = [*cutoffs, n_classes]
        if len(bounds) < 2 or bounds[0] < 1 or bounds != sorted({int(each) for each in bounds}):
            raise ValueError(f"cutoffs must be ints that rise within 1 to {n_classes - 1}")
        self.in_features, self.n_classes, self.div_value = in_features, n_classes, div_value
        self._weight_attr, self._bias_attr, self.is_head_bias = weight_attr, bias_attr, head_bias
        self.shortlist_size, self.n_clusters = bounds[0], len(bounds) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        self.head_weight = self.create_parameter([in_features, self.head_size], weight_attr)
        self.head_bias = self.create_parameter(
            [self.head_size], bias_attr if head_bias else False, is_bias=True
        )
        self.tail_weights = []
        for tail in range(1, len(bounds)):
            width = int(in_features // div_value**tail)
            shapes = [in_features, width], [width, bounds[tail] - bounds[tail - 1]]
            self.tail_weights.append([self.create_parameter(each, weight_attr) for each in shapes])

    def forward(self, input: Tensor, label: Tensor) -> tuple[Tensor, Tensor]:
        weights = self.head_weight, self.tail_weights, self.cutoffs, self.head_bias
        return F.adaptive_log_softmax_with_loss(input, label, *weights)

    def log_prob(self, input: Tensor) -> Tensor:
        return clustered_logs(input, self.head_weight, self.tail_weights, self.head_bias)

    def predict(self, input: Tensor) -> Tensor:
        """As in Paddle, the classes are floats, unless the head sends every row to a tail."""
        chosen = F.linear(input, self.head_weight, self.head_bias).argmax(1)
        best = self.log_prob(input).argmax(1)
        return best if (chosen >= self.shortlist_size).all() else best.astype(float32)

"""Layers that normalise."""

from __future__ import annotations

import math

from paddle._api import Any, DType, Name, Shape, Tensor, refuse
from paddle.nn import functional
from paddle.nn.initializer import Constant
from paddle.nn.layer import FunctionLayer, Layer
from paddle.tensor.manipulation import integers


def _scale_and_shift(layer: Layer, size: int, weight_attr: Any, bias_attr: Any) -> tuple[Any, Any]:
    scale = layer.create_parameter([size], weight_attr, default_initializer=Constant(1.0))
    return scale, layer.create_parameter([size], bias_attr, is_bias=True)


def _check_rank(layer: Any, x: Tensor) -> None:
    if x.ndim not in layer._ranks:
        raise ValueError(f"{type(layer).__name__}: shape {x.shape} has the wrong number of axes")


class LayerNorm(Layer):
    def __init__(
        self,
        normalized_shape: Shape,
        epsilon: float = 1e-05,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: Name = None,
        *,
        elementwise_affine: bool = True,
        bias: bool = True,
        dtype: DType = None,
    ) -> None:
        super().__init__(dtype=dtype)
        self._normalized_shape = integers(normalized_shape)
        self._epsilon = epsilon
        size = math.prod(self._normalized_shape)
        weight_attr = weight_attr if elementwise_affine else False
        bias_attr = bias_attr if elementwise_affine and bias else False
        self.weight, self.bias = _scale_and_shift(self, size, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        return functional.layer_norm(
            input, self._normalized_shape, self.weight, self.bias, self._epsilon
        )


class GroupNorm(Layer):
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-05,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
        *,
        affine: bool = True,
        dtype: DType = None,
    ) -> None:
        super().__init__(dtype=dtype)
        self._num_groups, self._num_channels = num_groups, num_channels
        self._epsilon, self._data_format = epsilon, data_format
        if not affine:
            weight_attr = bias_attr = False
        self.weight, self.bias = _scale_and_shift(self, num_channels, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        return functional.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )


class _BatchNormBase(Layer):
    """The running statistics are parameters that do not train, under Paddle's names for them."""

    _ranks: tuple[int, ...] = (2, 3, 4, 5)

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        use_global_stats: bool | None = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format, self._use_global_stats = data_format, use_global_stats
        self._weight_attr, self._bias_attr, self._name = weight_attr, bias_attr, name
        self.weight, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)
        self._mean = self.create_parameter([num_features], Constant(0.0))
        self._variance = self.create_parameter([num_features], Constant(1.0))
        self._mean.trainable = self._variance.trainable = False

    def forward(self, input: Tensor) -> Tensor:
        _check_rank(self, input)
        return functional.batch_norm(
            input,
            self._mean,
            self._variance,
            self.weight,
            self.bias,
            self.training,
            self._momentum,
            self._epsilon,
            self._data_format,
            self._use_global_stats,
        )

    def extra_repr(self) -> str:
        return (
            f"num_features={self._num_features}, momentum={self._momentum}, epsilon={self._epsilon}"
        )


class BatchNorm1D(_BatchNormBase):
    _ranks = (2, 3)


class BatchNorm2D(_BatchNormBase):
    _ranks = (4,)


class BatchNorm3D(_BatchNormBase):
    _ranks = (5,)


class SyncBatchNorm(_BatchNormBase):
    """With one device there is nothing to synchronise."""

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """As in Paddle, the new layers are in training mode, and the older `BatchNorm` stays."""
        result = layer
        if isinstance(layer, _BatchNormBase) and not isinstance(layer, BatchNorm):
            options = layer._momentum, layer._epsilon, False, False, layer._data_format
            result = SyncBatchNorm(layer._num_features, *options)
            result.weight, result.bias = layer.weight, layer.bias
            result._mean, result._variance = layer._mean, layer._variance
        for name, child in layer.named_children():
            result.add_sublayer(name, cls.convert_sync_batchnorm(child))
        return result


class BatchNorm(_BatchNormBase):
    """The older spelling, which may end in an activation."""

    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        param_attr: Any = None,
        bias_attr: Any = None,
        dtype: DType = "float32",
        data_layout: str = "NCHW",
        in_place: bool = False,
        moving_mean_name: Name = None,
        moving_variance_name: Name = None,
        do_model_average_for_mean_and_var: bool = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        fixed = True if use_global_stats else False if trainable_statistics else None
        super().__init__(num_channels, momentum, epsilon, param_attr, bias_attr, data_layout, fixed)
        self._act = act and getattr(functional, act)
        refuse("BatchNorm", dtype=dtype != "float32")

    def forward(self, input: Tensor) -> Tensor:
        result = super().forward(input)
        return self._act(result) if self._act else result


class _InstanceNormBase(Layer):
    _ranks: tuple[int, ...]

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        self._epsilon, self._data_format = epsilon, data_format
        self.scale, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        _check_rank(self, input)
        return functional.instance_norm(
            input,
            weight=self.scale,
            bias=self.bias,
            eps=self._epsilon,
            data_format=self._data_format,
        )


class InstanceNorm1D(_InstanceNormBase):
    _ranks = (2, 3)


class InstanceNorm2D(_InstanceNormBase):
    _ranks = (4,)


class InstanceNorm3D(_InstanceNormBase):
    _ranks = (5,)


class LocalResponseNorm(FunctionLayer):
    compute = staticmethod(functional.local_response_norm)

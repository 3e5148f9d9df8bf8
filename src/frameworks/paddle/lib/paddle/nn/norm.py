"""Layers that normalise."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, DType, Name, Shape, Tensor
from paddle.framework import ParamAttr, get_default_dtype
from paddle.nn import functional
from paddle.nn.functional.norm import batch_norm_of_ranks
from paddle.nn.initializer import Constant
from paddle.nn.layer import Layer
from paddle.nn.options import FunctionLayer, shown, unusual
from paddle.tensor.manipulation import integers


def _scale_and_shift(layer: Layer, size: int, weight_attr: Any, bias_attr: Any) -> tuple[Any, Any]:
    layer._weight_attr, layer._bias_attr = weight_attr, bias_attr
    scale = layer.create_parameter([size], weight_attr, layer._dtype, False, Constant(1.0))
    return scale, layer.create_parameter([size], bias_attr, layer._dtype, True)


def _add_statistics(layer: Layer, size: int, names: tuple[Name, Name] = (None, None)) -> None:
    """They are parameters that do not train."""
    layer._mean = layer.create_parameter([size], ParamAttr(names[0], Constant(0.0)), layer._dtype)
    layer._variance = layer.create_parameter(
        [size], ParamAttr(names[1], Constant(1.0)), layer._dtype
    )
    layer._mean.trainable = layer._variance.trainable = False


def _at_least_single(dtype: DType) -> DType:
    return "float32" if dtype == "float16" else dtype


class _Ranked(Layer):
    _ranks: tuple[int, ...] = (2, 3, 4, 5)
    _first_format = "NCHW"

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._ranks:
            op = type(self).__name__
            raise ValueError(f"{op}: shape {input.shape} has the wrong number of axes")


class LayerNorm(Layer):
    def __init__(
        self,
        normalized_shape: Shape,
        epsilon: float = 1e-05,
        *,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: Name = None,
        elementwise_affine: bool = True,
        bias: bool = True,
        dtype: DType = None,
    ) -> None:
        super().__init__(dtype=dtype or get_default_dtype())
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

    def extra_repr(self) -> str:
        return shown(self, "_normalized_shape _epsilon")


class GroupNorm(Layer):
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-05,
        *,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
        affine: bool = True,
        dtype: DType = None,
    ) -> None:
        super().__init__(dtype=dtype or get_default_dtype())
        self._num_groups, self._num_channels = num_groups, num_channels
        if data_format not in ("NCL", "NCHW", "NCDHW", "NLC", "NHWC", "NDHWC"):
            raise ValueError(f"GroupNorm: there is no data_format {data_format!r}")
        self._epsilon, self._data_format = epsilon, "NCHW" if data_format[1] == "C" else "NHWC"
        if not affine:
            weight_attr = bias_attr = False
        self.weight, self.bias = _scale_and_shift(self, num_channels, weight_attr, bias_attr)
        for parameter, attr in ((self.weight, weight_attr), (self.bias, bias_attr)):
            if parameter is not None:  # as in Paddle, this overrides `trainable`
                parameter.stop_gradient = getattr(attr, "learning_rate", 1.0) == 0

    def forward(self, input: Tensor) -> Tensor:
        return functional.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )

    def extra_repr(self) -> str:
        return shown(self, "_num_groups _num_channels _epsilon")


class _BatchNormBase(_Ranked):
    _formats: tuple[str, ...] = ("NC", "NCL", "NCHW", "NCDHW", "NLC", "NHWC", "NDHWC")

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str | None = None,
        use_global_stats: bool | None = None,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=_at_least_single(get_default_dtype()))
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format = data_format or self._first_format
        self._use_global_stats, self._name = use_global_stats, name
        self.weight, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)
        _add_statistics(self, num_features)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        if self._data_format not in self._formats:
            raise ValueError(f"{type(self).__name__}: there is no format {self._data_format!r}")
        tensors = input, self._mean, self._variance, self.weight, self.bias
        options = self._momentum, self._epsilon, self._data_format, self._use_global_stats
        return functional.batch_norm(*tensors, self.training, *options)

    def extra_repr(self) -> str:
        options = shown(self, "_num_features _momentum _epsilon")
        return options + unusual(data_format=(self._data_format, "NCHW"))


class BatchNorm1D(_BatchNormBase):
    _ranks, _first_format = (2, 3), "NCL"
    _formats = "NC", "NCL", "NCHW", "NLC", "NHWC"


class BatchNorm2D(_BatchNormBase):
    _ranks, _formats = (4,), ("NCHW", "NHWC")


class BatchNorm3D(_BatchNormBase):
    _ranks, _first_format = (5,), "NCDHW"
    _formats = "NCHW", "NCDHW", "NHWC", "NDHWC"


class SyncBatchNorm(_BatchNormBase):
    """In training, its statistics are those of all ranks' batches."""

    def forward(self, input: Tensor) -> Tensor:
        if _tensor.rank_count == 1 or not self.training:
            return super().forward(input)
        self._check_input_dim(input)
        tensors = input, self._mean, self._variance, self.weight, self.bias
        return batch_norm_of_ranks(*tensors, self._momentum, self._epsilon, self._data_format)

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        options = momentum, epsilon, weight_attr, bias_attr, data_format
        super().__init__(num_features, *options, None, name)

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """As in Paddle, the new layers are in training mode, and the older `BatchNorm` stays."""
        result = layer
        if isinstance(layer, _BatchNormBase):
            options = layer._momentum, layer._epsilon, None, None, layer._data_format
            result = SyncBatchNorm(layer._num_features, *options)
            result.weight, result.bias = layer.weight, layer.bias
            result._weight_attr, result._bias_attr = layer._weight_attr, layer._bias_attr
            result._mean, result._variance = layer._mean, layer._variance
        for name, child in layer.named_children():
            result.add_sublayer(name, cls.convert_sync_batchnorm(child))
        return result


class BatchNorm(Layer):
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
        super().__init__(dtype=_at_least_single(dtype))
        self._act, self._momentum, self._epsilon = act, momentum, epsilon
        self._param_attr, self._data_layout, self._in_place = param_attr, data_layout, in_place
        self._use_global_stats, self._trainable_statistics = use_global_stats, trainable_statistics
        self._is_test, self.training = is_test, not is_test
        self.weight, self.bias = _scale_and_shift(self, num_channels, param_attr, bias_attr)
        _add_statistics(self, num_channels, (moving_mean_name, moving_variance_name))

    def forward(self, input: Tensor) -> Tensor:
        measures = (self.training or self._trainable_statistics) and not self._use_global_stats
        tensors = self._mean, self._variance, self.weight, self.bias
        result = functional.batch_norm(
            input, *tensors, measures, self._momentum, self._epsilon, self._data_layout
        )
        return result if self._act is None else getattr(functional, self._act)(result)


class _InstanceNormBase(_Ranked):
    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str | None = None,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        if (weight_attr is False) != (bias_attr is False):
            raise AssertionError("weight_attr and bias_attr must both be False, or neither")
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format = data_format or self._first_format
        self.scale, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return functional.instance_norm(
            input, None, None, self.scale, self.bias, True, 0.9, self._epsilon, self._data_format
        )

    def extra_repr(self) -> str:
        return shown(self, "_num_features _epsilon")


class InstanceNorm1D(_InstanceNormBase):
    _ranks, _first_format = (2, 3), "NCL"


class InstanceNorm2D(_InstanceNormBase):
    _ranks = (4,)


class InstanceNorm3D(_InstanceNormBase):
    _ranks, _first_format = (5,), "NCDHW"


class LocalResponseNorm(
    FunctionLayer,
    of=functional.local_response_norm,
    keeps="size alpha beta k data_format name",
    shows="size alpha beta k",
): ...

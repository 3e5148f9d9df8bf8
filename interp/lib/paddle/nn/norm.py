"""Layers that normalise."""

from __future__ import annotations

import math

from paddle._api import Any, DType, Name, Shape, Tensor
from paddle.nn.functional import layer_norm
from paddle.nn.initializer import Constant
from paddle.nn.layer import Layer
from paddle.tensor.manipulation import integers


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
        shape = [math.prod(self._normalized_shape)]
        weight_attr = weight_attr if elementwise_affine else False
        bias_attr = bias_attr if elementwise_affine and bias else False
        self.weight = self.create_parameter(shape, weight_attr, default_initializer=Constant(1.0))
        self.bias = self.create_parameter(shape, bias_attr, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)

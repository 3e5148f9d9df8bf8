"""Activations as layers."""

from __future__ import annotations

from paddle._api import Any, Name, Tensor
from paddle.nn import functional
from paddle.nn.initializer import Constant
from paddle.nn.layer import FunctionLayer, Layer


class ELU(FunctionLayer):
    compute = staticmethod(functional.elu)


class GELU(FunctionLayer):
    compute = staticmethod(functional.gelu)


class Hardtanh(FunctionLayer):
    compute = staticmethod(functional.hardtanh)


class Hardsigmoid(FunctionLayer):
    compute = staticmethod(functional.hardsigmoid)


class Hardswish(FunctionLayer):
    compute = staticmethod(functional.hardswish)


class LeakyReLU(FunctionLayer):
    compute = staticmethod(functional.leaky_relu)


class LogSigmoid(FunctionLayer):
    compute = staticmethod(functional.log_sigmoid)


class LogSoftmax(FunctionLayer):
    compute = staticmethod(functional.log_softmax)


class Mish(FunctionLayer):
    compute = staticmethod(functional.mish)


class ReLU(FunctionLayer):
    compute = staticmethod(functional.relu)


class ReLU6(FunctionLayer):
    compute = staticmethod(functional.relu6)


class Sigmoid(FunctionLayer):
    compute = staticmethod(functional.sigmoid)


class Silu(FunctionLayer):
    compute = staticmethod(functional.silu)


class Softmax(FunctionLayer):
    compute = staticmethod(functional.softmax)


class Softplus(FunctionLayer):
    compute = staticmethod(functional.softplus)


class Swish(FunctionLayer):
    compute = staticmethod(functional.swish)


class Tanh(FunctionLayer):
    compute = staticmethod(functional.tanh)


class CELU(FunctionLayer):
    compute = staticmethod(functional.celu)


class GLU(FunctionLayer):
    compute = staticmethod(functional.glu)


class Hardshrink(FunctionLayer):
    compute = staticmethod(functional.hardshrink)


class SELU(FunctionLayer):
    compute = staticmethod(functional.selu)


class Softshrink(FunctionLayer):
    compute = staticmethod(functional.softshrink)


class Softsign(FunctionLayer):
    compute = staticmethod(functional.softsign)


class Tanhshrink(FunctionLayer):
    compute = staticmethod(functional.tanhshrink)


class ThresholdedReLU(FunctionLayer):
    compute = staticmethod(functional.thresholded_relu)


class PReLU(Layer):
    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        self._data_format = data_format
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, default_initializer=Constant(init)
        )

    def forward(self, x: Tensor) -> Tensor:
        return functional.prelu(x, self._weight, self._data_format)

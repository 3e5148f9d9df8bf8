"""Activations as layers."""

from __future__ import annotations

from paddle._api import Any, Name, Tensor
from paddle.nn import functional as F
from paddle.nn.initializer import Constant
from paddle.nn.layer import Layer
from paddle.nn.options import FunctionLayer, shown


class CELU(FunctionLayer, of=F.celu, keeps="_alpha _name"): ...


class ELU(FunctionLayer, of=F.elu, keeps="_alpha _name"): ...


class GELU(FunctionLayer, of=F.gelu, keeps="_approximate _name"): ...


class GLU(FunctionLayer, of=F.glu, keeps="_axis _name", dim="_axis"): ...


class Hardshrink(FunctionLayer, of=F.hardshrink, keeps="_threshold _name", lambd="_threshold"): ...


class Hardsigmoid(FunctionLayer, of=F.hardsigmoid, keeps="name"): ...


class Hardswish(FunctionLayer, of=F.hardswish, keeps="_name"): ...


class Hardtanh(FunctionLayer, of=F.hardtanh, keeps="_min _max _name"): ...


class LeakyReLU(FunctionLayer, of=F.leaky_relu, keeps="_negative_slope _name"): ...


class LogSigmoid(FunctionLayer, of=F.log_sigmoid, keeps="_name"): ...


class LogSoftmax(FunctionLayer, of=F.log_softmax, keeps="_axis _name"): ...


class Mish(FunctionLayer, of=F.mish, keeps="_name"): ...


class ReLU(FunctionLayer, of=F.relu, keeps="_name"): ...


class ReLU6(FunctionLayer, of=F.relu6, keeps="_name"): ...


class SELU(FunctionLayer, of=F.selu, keeps="_scale _alpha _name"): ...


class Sigmoid(FunctionLayer, of=F.sigmoid, keeps="name"): ...


class Silu(FunctionLayer, of=F.silu, keeps="_inplace _name"): ...


class Softmax(FunctionLayer, of=F.softmax, keeps="_axis _name"): ...


class Softplus(FunctionLayer, of=F.softplus, keeps="_beta _threshold _name"): ...


class Softshrink(FunctionLayer, of=F.softshrink, keeps="_threshold _name", lambd="_threshold"): ...


class Softsign(FunctionLayer, of=F.softsign, keeps="_name"): ...


class Swish(FunctionLayer, of=F.swish, keeps="_name"): ...


class Tanh(FunctionLayer, of=F.tanh, keeps="_name"): ...


class Tanhshrink(FunctionLayer, of=F.tanhshrink, keeps="_name"): ...


class ThresholdedReLU(FunctionLayer, of=F.thresholded_relu, keeps="_threshold _value _name"): ...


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
        self._num_parameters, self._init, self._weight_attr = num_parameters, init, weight_attr
        self._data_format, self._name = data_format, name
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, default_initializer=Constant(init)
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.prelu(x, self._weight, self._data_format)

    def extra_repr(self) -> str:
        return shown(self, "_num_parameters _data_format _init _dtype")

"""Activations as layers."""

from __future__ import annotations

from paddle._api import Any, Callable, Tensor
from paddle.nn import functional
from paddle.nn.layer import Layer


class _Activation(Layer):
    """Its arguments are those that `compute` takes after the tensor."""

    compute: Callable[..., Tensor]

    def __init__(self, *options: Any, **named_options: Any) -> None:
        super().__init__()
        self._options, self._named_options = options, named_options

    def forward(self, x: Tensor) -> Tensor:
        return type(self).compute(x, *self._options, **self._named_options)


class ELU(_Activation):
    compute = staticmethod(functional.elu)


class GELU(_Activation):
    compute = staticmethod(functional.gelu)


class Hardtanh(_Activation):
    compute = staticmethod(functional.hardtanh)


class Hardsigmoid(_Activation):
    compute = staticmethod(functional.hardsigmoid)


class Hardswish(_Activation):
    compute = staticmethod(functional.hardswish)


class LeakyReLU(_Activation):
    compute = staticmethod(functional.leaky_relu)


class LogSigmoid(_Activation):
    compute = staticmethod(functional.log_sigmoid)


class LogSoftmax(_Activation):
    compute = staticmethod(functional.log_softmax)


class Mish(_Activation):
    compute = staticmethod(functional.mish)


class ReLU(_Activation):
    compute = staticmethod(functional.relu)


class ReLU6(_Activation):
    compute = staticmethod(functional.relu6)


class Sigmoid(_Activation):
    compute = staticmethod(functional.sigmoid)


class Silu(_Activation):
    compute = staticmethod(functional.silu)


class Softmax(_Activation):
    compute = staticmethod(functional.softmax)


class Softplus(_Activation):
    compute = staticmethod(functional.softplus)


class Swish(_Activation):
    compute = staticmethod(functional.swish)


class Tanh(_Activation):
    compute = staticmethod(functional.tanh)

"""Activations as layers."""

from paddle.nn import functional
from paddle.nn.layer import FunctionLayer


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

"""Layers."""
# ruff: noqa: F401

from paddle.nn import functional, initializer
from paddle.nn.activation import (
    ELU,
    GELU,
    Hardsigmoid,
    Hardswish,
    Hardtanh,
    LeakyReLU,
    LogSigmoid,
    LogSoftmax,
    Mish,
    ReLU,
    ReLU6,
    Sigmoid,
    Silu,
    Softmax,
    Softplus,
    Swish,
    Tanh,
)
from paddle.nn.common import Dropout, Embedding, Flatten, Identity, Linear
from paddle.nn.container import LayerDict, LayerList, ParameterList, Sequential
from paddle.nn.layer import Layer
from paddle.nn.loss import CrossEntropyLoss, L1Loss, MSELoss
from paddle.nn.norm import LayerNorm

"""What layers compute, as plain functions."""
# ruff: noqa: F401

from paddle.nn.functional.activation import (
    elu,
    gelu,
    hardsigmoid,
    hardswish,
    hardtanh,
    leaky_relu,
    log_sigmoid,
    log_softmax,
    mish,
    relu,
    relu6,
    silu,
    softmax,
    softplus,
    swish,
)
from paddle.nn.functional.common import dropout, embedding, linear, one_hot
from paddle.nn.functional.loss import cross_entropy, l1_loss, mse_loss
from paddle.nn.functional.norm import layer_norm, normalize
from paddle.tensor.math import sigmoid, tanh

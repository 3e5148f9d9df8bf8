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
from paddle.nn.functional.conv import (
    conv1d,
    conv1d_transpose,
    conv2d,
    conv2d_transpose,
    conv3d,
    conv3d_transpose,
    fold,
    unfold,
)
from paddle.nn.functional.loss import cross_entropy, l1_loss, mse_loss
from paddle.nn.functional.norm import (
    batch_norm,
    cosine_similarity,
    group_norm,
    instance_norm,
    layer_norm,
    local_response_norm,
    normalize,
)
from paddle.nn.functional.padding import pad, zeropad2d
from paddle.nn.functional.pooling import (
    adaptive_avg_pool1d,
    adaptive_avg_pool2d,
    adaptive_avg_pool3d,
    adaptive_max_pool1d,
    adaptive_max_pool2d,
    adaptive_max_pool3d,
    avg_pool1d,
    avg_pool2d,
    avg_pool3d,
    max_pool1d,
    max_pool2d,
    max_pool3d,
)
from paddle.tensor.math import sigmoid, tanh

"""The names that `torch` itself and `Tensor` have for these functions."""

from __future__ import annotations

from torch._api import Any, Flag, Shape, Tensor, function, method, named
from torch.nn import functional as F

for _name in """avg_pool1d adaptive_avg_pool1d bilinear celu celu_ channel_shuffle conv1d conv2d
    conv3d conv_transpose1d conv_transpose2d conv_transpose3d cosine_similarity max_pool1d
    max_pool2d max_pool3d pairwise_distance pdist pixel_shuffle pixel_unshuffle rms_norm rrelu
    rrelu_ selu selu_ threshold threshold_""".split():
    function(getattr(F, _name))
for _each in (F.hardshrink, F.prelu, F.relu_):
    method(_each)


@method
def relu(input: Tensor) -> Tensor:
    return F.relu(input)


def _dropout(name: str, drop: Any, inplace: Flag) -> None:
    function(named(name, lambda input, p, train: drop(input, p, train, inplace)))


for _name in ("dropout", "alpha_dropout", "feature_alpha_dropout", "feature_dropout"):
    _each = F.dropout2d if _name == "feature_dropout" else getattr(F, _name)
    _dropout(_name, _each, False)
    _dropout(_name + "_", _each, True)


@function
def layer_norm(
    input: Tensor,
    normalized_shape: Shape,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-05,
    cudnn_enable: bool = True,
) -> Tensor:
    return F.layer_norm(input, normalized_shape, weight, bias, eps)


@function
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-05,
    cudnn_enabled: bool = True,
) -> Tensor:
    return F.group_norm(input, num_groups, weight, bias, eps)


def _of_channels(norm: Any) -> None:
    def call(
        input: Tensor,
        weight: Any,
        bias: Any,
        running_mean: Any,
        running_var: Any,
        training: bool,
        momentum: float,
        eps: float,
        cudnn_enabled: bool,
    ) -> Tensor:
        return norm(input, running_mean, running_var, weight, bias, training, momentum, eps)

    function(named(norm.__name__, call))


_of_channels(F.batch_norm)
_of_channels(F.instance_norm)


@function
def embedding(
    weight: Tensor,
    indices: Tensor,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    padding = None if padding_idx < 0 else padding_idx
    return F.embedding(indices, weight, padding, None, 2.0, scale_grad_by_freq, sparse)


@function
def constant_pad_nd(input: Tensor, pad: Shape, value: float = 0) -> Tensor:
    return F.pad(input, pad, "constant", value)

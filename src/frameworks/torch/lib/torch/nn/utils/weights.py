"""Making, flattening and merging the weights of whole modules."""

from __future__ import annotations

import copy

import _tensor
from _composites import unpacked

from torch._api import Any, Tensor
from torch.nn.parameter import Parameter


def skip_init(module_cls: Any, *args: Any, **kwargs: Any) -> Any:
    """The values are unspecified, so the usual ones will do."""
    return module_cls(*args, **kwargs)


def parameters_to_vector(parameters: Any) -> Tensor:
    return _tensor.concat([each.reshape(-1) for each in parameters], 0)


def vector_to_parameters(vec: Tensor, parameters: Any) -> None:
    parameters = list(parameters)
    parts = unpacked(vec.detach(), [each.shape for each in parameters])
    for parameter, part in zip(parameters, parts, strict=True):
        parameter.data = part


def fuse_conv_bn_eval(conv: Any, bn: Any, transpose: bool = False) -> Any:
    if conv.training or bn.training or bn.running_mean is None:
        raise AssertionError("only modules in eval mode, with running statistics, can be fused")
    factors = (bn.running_var + bn.eps).rsqrt() * (1 if bn.weight is None else bn.weight)
    shifts = ((0 if conv.bias is None else conv.bias) - bn.running_mean) * factors
    fused, spread = copy.deepcopy(conv), [None] * (conv.weight.ndim - 1 - transpose)
    fused.weight = Parameter(conv.weight * factors[(..., *spread)], conv.weight.requires_grad)
    is_learnt = conv.bias is not None and conv.bias.requires_grad
    fused.bias = Parameter(shifts if bn.bias is None else shifts + bn.bias, is_learnt)
    return fused


def fuse_linear_bn_eval(linear: Any, bn: Any) -> Any:
    return fuse_conv_bn_eval(linear, bn)

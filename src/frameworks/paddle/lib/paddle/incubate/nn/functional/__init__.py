"""Fused functions. Here they are composites, which the compiler fuses."""

from __future__ import annotations

import _tensor
from _composites.normalisation import standardised

from paddle._api import Name, Tensor, refuse
from paddle.framework import converted, widened
from paddle.nn.functional import dropout
from paddle.nn.functional.activation import swiglu as swiglu
from paddle.tensor.linalg import matmul
from paddle.tensor.manipulation import flatten


def fused_matmul_bias(
    x: Tensor,
    y: Tensor,
    bias: Tensor | None = None,
    transpose_x: bool = False,
    transpose_y: bool = False,
    name: Name = None,
) -> Tensor:
    product = matmul(x, y, transpose_x, transpose_y)
    return product if bias is None else product + bias


def fused_linear(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    transpose_weight: bool = False,
    name: Name = None,
) -> Tensor:
    return fused_matmul_bias(x, weight, bias, False, transpose_weight)


def fused_dropout_add(
    x: Tensor,
    y: Tensor,
    p: float = 0.5,
    training: bool = True,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    return dropout(x, p, training=training, mode=mode) + y


def _rows(op: str, x: Tensor, axis: int, bias: Tensor | None, residual: Tensor | None) -> Tensor:
    """The sum that is to be normalised. As in Paddle, a bias comes only with a residual."""
    axis = _tensor.resolve_axis(op, axis, x.ndim)
    rows = flatten(widened(x), axis)
    if residual is None:
        refuse(f"{op} with no residual", bias=bias is not None)
        return rows
    rows = rows + flatten(widened(residual), axis)
    return rows if bias is None else rows + widened(bias)


def _shaped(rows: Tensor, x: Tensor) -> Tensor:
    return _tensor.reshape(converted(rows, x.dtype), x.shape)


def fused_rms_norm(
    x: Tensor,
    norm_weight: Tensor,
    norm_bias: Tensor | None,
    epsilon: float,
    begin_norm_axis: int = 1,
    bias: Tensor | None = None,
    residual: Tensor | None = None,
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> tuple[Tensor, Tensor]:
    """Also gives what it normalised, which is empty if there is no residual."""
    refuse("fused_rms_norm", quant_scale=quant_scale > 0)
    rows = _rows("fused_rms_norm", x, begin_norm_axis, bias, residual)
    result = rows * ((rows * rows).mean(-1, True) + epsilon).rsqrt() * widened(norm_weight)
    result = result if norm_bias is None else result + widened(norm_bias)
    result = _shaped(result, x)
    return result, result.flatten()[:0] if residual is None else _shaped(rows, x)


def fused_layer_norm(
    x: Tensor,
    norm_weight: Tensor | None,
    norm_bias: Tensor | None,
    epsilon: float,
    residual_alpha: float = 1.0,
    begin_norm_axis: int = 1,
    bias: Tensor | None = None,
    residual: Tensor | None = None,
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> tuple[Tensor, ...]:
    """Also gives what it normalised, and each row's mean and inverse deviation.

    As in Paddle, nothing gets a gradient.
    """
    refuse("fused_layer_norm", quant_scale=quant_scale > 0)
    refuse("fused_layer_norm with no norm_weight", norm_weight=norm_weight is None)
    kept = None if residual is None else residual * residual_alpha
    rows = _rows("fused_layer_norm", x, begin_norm_axis, bias, kept)
    result, mean, variance = standardised(rows, [-1], epsilon)
    result = result * widened(norm_weight) + (0 if norm_bias is None else widened(norm_bias))
    statistics = flatten(mean), flatten((variance + epsilon).rsqrt())
    return tuple([each.detach() for each in (_shaped(result, x), _shaped(rows, x), *statistics)])

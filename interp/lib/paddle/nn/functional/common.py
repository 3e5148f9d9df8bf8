"""Linear maps, embeddings and dropout."""

from __future__ import annotations

import _tensor

from paddle._api import Axes, Name, Tensor, refuse
from paddle.framework import float32, int64
from paddle.tensor.manipulation import integers


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
    product = _tensor.matmul(x, weight)
    return product if bias is None else product + bias


def embedding(
    x: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    sparse: bool = False,
    scale_grad_by_freq: bool = False,
    name: Name = None,
) -> Tensor:
    refuse("embedding", max_norm=max_norm is not None, scale_grad_by_freq=scale_grad_by_freq)
    count = len(weight)
    rows = weight[_tensor.check_index(x, count)]
    if padding_idx is None:
        return rows
    if not -count <= padding_idx < count:
        raise ValueError(f"embedding: padding_idx {padding_idx} is not one of {count} rows")
    return _tensor.where((x == padding_idx % count)[..., None], 0, rows)


def one_hot(x: Tensor, num_classes: int = -1, name: Name = None) -> Tensor:
    if num_classes == -1:
        num_classes = int(_tensor.max(x)) + 1
    chosen = _tensor.check_index(x, num_classes)
    return _tensor.cast(chosen[..., None] == _tensor.iota(num_classes, int64), float32)


def dropout(
    x: Tensor,
    p: float = 0.5,
    axis: Axes = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    refuse("dropout", inplace=inplace)
    if not 0 <= p <= 1:
        raise ValueError(f"dropout: {p} is not a probability")
    if mode not in ("upscale_in_train", "downscale_in_infer"):
        raise ValueError(f"dropout: there is no mode {mode!r}")
    upscales = mode == "upscale_in_train"
    if p == 0:
        return x
    if not training:
        return _tensor.cast(x) if upscales else x * (1 - p)
    shape = x.shape
    if axis is not None:
        axes = [_tensor.resolve_axis("dropout", each, x.ndim) for each in integers(axis)]
        shape = [size if i in axes else 1 for i, size in enumerate(shape)]
    kept = x / (1 - p) if upscales and p < 1 else x
    return _tensor.where(_tensor.random(shape, float32) < p, 0, kept)

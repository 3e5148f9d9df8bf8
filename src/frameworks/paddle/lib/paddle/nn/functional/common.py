"""Linear maps, embeddings and dropout."""

from __future__ import annotations

import _tensor
from _composites.activations import dropped
from _composites.normalisation import shared_gradient, shorten_rows

from paddle._api import Axes, DType, Name, Tensor, refuse
from paddle.framework import float32, int64, measured
from paddle.nn.functional.activation import in_place
from paddle.nn.functional.checks import check_alike, check_float, check_integers, check_shape
from paddle.nn.functional.windows import is_channel_last
from paddle.nn.sparse import noting_lookups
from paddle.tensor.manipulation import integers


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
    if x.dtype is not weight.dtype:
        raise ValueError(f"linear: the input is {x.dtype} but the weight is {weight.dtype}")
    product = _tensor.matmul(x, weight)
    return product if bias is None else product + bias


def bilinear(
    x1: Tensor, x2: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None
) -> Tensor:
    """The weight is [out, in1, in2]."""
    check_alike("bilinear", x1, x2, weight, bias)
    if weight.ndim != 3 or x1.ndim != 2:
        raise ValueError(f"bilinear: a weight of shape {weight.shape} does not suit {x1.shape}")
    check_shape("bilinear", "x2", x2, [x1.shape[0], weight.shape[2]])
    check_shape("bilinear", "the bias", bias, [1, weight.shape[0]])
    product = _tensor.sum(_tensor.matmul(x1, weight) * x2, -1).T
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
    check_integers("embedding", "the index", x)
    check_float("embedding", weight)
    if weight.ndim != 2:
        raise ValueError(f"embedding: a weight of shape {weight.shape} is not a matrix")
    count = weight.shape[0]
    index = _tensor.check_index(x, count)
    if max_norm:
        shorten_rows(weight.detach(), index, max_norm, norm_type)
    rows = weight[index]
    if sparse:
        rows = noting_lookups(rows, weight, index)
    if scale_grad_by_freq:
        rows = shared_gradient(rows, index, weight)
    if padding_idx is None:
        return rows
    if not -count <= padding_idx < count:
        raise ValueError(f"embedding: padding_idx {padding_idx} is not one of {count} rows")
    return _tensor.where((x == padding_idx % count)[..., None], 0, rows)


def one_hot(x: Tensor, num_classes: int = -1, name: Name = None) -> Tensor:
    check_integers("one_hot", "x", x)
    num_classes = measured("one_hot", num_classes)
    if num_classes == -1:
        num_classes = measured("one_hot", _tensor.max(x)) + 1
    chosen = _tensor.check_index(x, num_classes)
    return _tensor.cast(chosen[..., None] == _tensor.iota(num_classes, int64), float32)


def sequence_mask(
    x: Tensor, maxlen: int | None = None, dtype: DType = "int64", name: Name = None
) -> Tensor:
    length = measured("sequence_mask", maxlen)
    if length is None or length == -1:
        length = int(measured("sequence_mask", _tensor.max(x)))
    return _tensor.cast(_tensor.iota(length, x.dtype) < x[..., None], dtype)


def dropout(
    x: Tensor,
    p: float = 0.5,
    axis: Axes = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    if not 0 <= p <= 1:
        raise ValueError(f"dropout: {p} is not a probability")
    if mode not in ("upscale_in_train", "downscale_in_infer"):
        raise ValueError(f"dropout: there is no mode {mode!r}")
    upscales = mode == "upscale_in_train"
    if p == 0:
        return x
    if inplace:
        refuse("dropout in place", axis=axis is not None)
        _tensor.count_change(x)
        return in_place(dropout, x, p, None, training, False, mode)
    check_float("dropout", x)
    if not training:
        return _tensor.cast(x) if upscales else x * (1 - p)
    shape = x.shape
    if axis is not None:
        axes = [_tensor.resolve_axis("dropout", each, x.ndim) for each in integers(axis)]
        shape = [size if i in axes else 1 for i, size in enumerate(shape)]
    result = dropped(x, p, shape, upscales)
    return result if axis is None else _tensor.tie(result, True)


def _drop_channels(rank: int, x: Tensor, p: float, training: bool, data_format: str) -> Tensor:
    channel_last = is_channel_last(f"dropout{rank}d", x, rank, data_format)
    return dropout(x, p, [0, -1 if channel_last else 1], training)


def dropout2d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    return _drop_channels(2, x, p, training, data_format)


def dropout3d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    return _drop_channels(3, x, p, training, data_format)


def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return input.diag_embed(offset, dim1, dim2)

"""Linear maps, embeddings and dropout."""

from __future__ import annotations

import _tensor
from _composites import activations, int64, transposed
from _composites.normalisation import shared_gradient, shorten_rows

from torch._api import Any, Flag, Tensor, named, refuse, respelled
from torch._checks import require
from torch.nn.functional.checks import check_alike, check_float, in_place, of_each_rank


@respelled
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    check_alike("linear", input, weight, bias)
    if weight.ndim > 2:
        raise RuntimeError(f"linear: a weight of shape {list(weight.shape)} is not a matrix")
    product = _tensor.matmul(input, transposed(weight) if weight.ndim == 2 else weight)
    return product if bias is None else product + bias


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    check_alike("bilinear", input1, input2, weight, bias)
    if input1.shape[:-1] != input2.shape[:-1] or input2.shape[-1] != weight.shape[2]:
        raise RuntimeError(f"bilinear: shapes {input1.shape} and {input2.shape} do not agree")
    mapped = _tensor.matmul(input1[..., None, None, :], weight)[..., 0, :]
    product = _tensor.sum(mapped * input2[..., None, :], -1)
    return product if bias is None else product + bias


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The row `padding_idx` is read as any other, but gets no gradient."""
    if input.dtype is not int64 and input.dtype is not _tensor.dtype("int32"):
        raise RuntimeError(f"embedding: indices must be int64 or int32, not {input.dtype}")
    if weight.ndim != 2:
        raise RuntimeError(f"embedding: a weight of shape {list(weight.shape)} is not a matrix")
    count = weight.shape[0]
    if padding_idx is not None and not -count <= padding_idx < count:
        raise AssertionError(f"embedding: padding_idx {padding_idx} is not one of {count} rows")
    index = _tensor.check_index(input, count)
    if max_norm is not None:
        shorten_rows(weight.detach(), index, max_norm, norm_type)
    rows = weight[index] if index.ndim else weight[index[None]][0]
    if not rows.requires_grad:
        return rows
    if scale_grad_by_freq:
        rows = shared_gradient(rows, index, weight)
    if sparse:
        rows.register_hook(lambda grad: refuse("the gradient of an embedding", sparse=True))
    if padding_idx is None:
        return rows
    return _tensor.where((input == padding_idx % count)[..., None], rows.detach(), rows)


def one_hot(input: Tensor, num_classes: int = -1) -> Tensor:
    if input.dtype is not int64:
        raise RuntimeError(f"one_hot: expected int64, not {input.dtype}")
    if isinstance(num_classes, Tensor):
        num_classes = _tensor.measure(num_classes, "one_hot")
    if num_classes == -1:
        num_classes = _tensor.measure(_tensor.max(input), "one_hot") + 1
    require((input >= 0) & (input < num_classes), "one_hot: a class is out of range")
    return _tensor.cast(input[..., None] == _tensor.iota(num_classes, int64), int64)


def _dropped(
    op: str, formula: Any, x: Tensor, p: float, training: bool, inplace: Flag, shared: int
) -> Tensor:
    """The last `shared` axes are dropped together."""
    if not 0 <= p <= 1:
        raise ValueError(f"{op}: {p} is not a probability")
    if not training or p == 0:
        return x
    check_float(op, x)
    shape = [*x.shape[: x.ndim - shared], *[1] * shared]
    return (
        in_place(formula, x, p, shape)
        if inplace
        else _tensor.in_order_of(formula(x, p, shape), [x])
    )


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: Flag = False) -> Tensor:
    return _dropped("dropout", activations.dropped, input, p, training, inplace, 0)


def _of_channels(op: str, rank: int) -> Any:
    def drop(input: Tensor, p: float = 0.5, training: bool = True, inplace: Flag = False) -> Tensor:
        if input.ndim not in (2, 3) if rank == 1 else input.ndim < 2 and training:
            raise RuntimeError(f"{op}: shape {list(input.shape)} has no channels")
        has_batch = rank == 2 or input.ndim == rank + 2
        return _dropped(
            op, activations.dropped, input, p, training, inplace, input.ndim - 1 - has_batch
        )

    return drop


dropout1d, dropout2d, dropout3d = of_each_rank("dropout{}d", _of_channels)


def _alpha(op: str, by_channel: bool) -> Any:
    def drop(
        input: Tensor, p: float = 0.5, training: bool = False, inplace: Flag = False
    ) -> Tensor:
        shared = (input.ndim - 2) * by_channel
        return _dropped(op, activations.alpha_dropped, input, p, training, inplace, shared)

    return named(op, drop)


alpha_dropout = _alpha("alpha_dropout", False)
feature_alpha_dropout = _alpha("feature_alpha_dropout", True)

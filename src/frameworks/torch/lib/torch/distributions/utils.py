"""Steps that distributions share."""

from __future__ import annotations

import torch
from torch._api import Any, Tensor


def broadcast_all(*values: Any) -> tuple[Tensor, ...]:
    """A number takes the dtype of the first tensor."""
    if not all([isinstance(each, (Tensor, int, float)) for each in values]):
        raise ValueError("a parameter of a distribution must be a tensor or a number")
    dtypes = [each.dtype for each in values if isinstance(each, Tensor)]
    dtype = dtypes[0] if dtypes else torch.get_default_dtype()
    tensors = [x if isinstance(x, Tensor) else torch.full((), x, dtype=dtype) for x in values]
    return torch.broadcast_tensors(*tensors)


def _standard_normal(shape: Any, dtype: Any, device: Any) -> Tensor:
    return torch.randn(shape, dtype=dtype, device=device)


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    return value.flatten(-dim).sum(-1) if dim else value


def clamp_probs(probs: Tensor) -> Tensor:
    margin = torch.finfo(probs.dtype).eps
    return probs.clamp(margin, 1 - margin)


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    probs = clamp_probs(probs)
    return probs.log() - (-probs).log1p() if is_binary else probs.log()


def softplus(x: Tensor) -> Tensor:
    return torch.logaddexp(x, torch.zeros_like(x))


class lazy_property:
    """Computed on first use, with gradients, and then an ordinary attribute."""

    def __init__(self, wrapped: Any) -> None:
        self.wrapped = wrapped

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        with torch.enable_grad():
            value = self.wrapped(instance)
        setattr(instance, self.wrapped.__name__, value)
        return value

"""Limits on gradients, which are changed in place."""

from __future__ import annotations

import _tensor
from _training.grad_mode import no_grad

import torch
from torch._api import Any, Tensor


def _listed(tensors: Any) -> list[Tensor]:
    return [tensors] if isinstance(tensors, Tensor) else list(tensors)


def _gradients(parameters: Any) -> list[Tensor]:
    return [param.grad for param in _listed(parameters) if param.grad is not None]


def get_total_norm(
    tensors: Any,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
    dtype: Any = None,
) -> Tensor:
    order = float(norm_type)
    with no_grad():
        norms = [torch.linalg.vector_norm(x, order, dtype=dtype) for x in _listed(tensors)]
        if not norms:
            return _tensor.fill([], dtype, 0.0)
        total = torch.linalg.vector_norm(torch.stack(norms), order)
    if error_if_nonfinite and not total.isfinite():
        raise RuntimeError(f"the total norm of order {order} is non-finite, so cannot be clipped")
    return total


def clip_grads_with_norm_(
    parameters: Any, max_norm: float, total_norm: Tensor, foreach: bool | None = None
) -> None:
    with no_grad():
        factor = _tensor.minimum(float(max_norm) / (total_norm + 1e-6), 1.0)
        for grad in _gradients(parameters):
            _tensor.write(grad, grad * factor)


def clip_grad_norm_(
    parameters: Any,
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    parameters = _listed(parameters)
    total = get_total_norm(_gradients(parameters), norm_type, error_if_nonfinite)
    clip_grads_with_norm_(parameters, max_norm, total)
    return total


def clip_grad_value_(parameters: Any, clip_value: float, foreach: bool | None = None) -> None:
    with no_grad():
        for grad in _gradients(parameters):
            grad.clamp_(-float(clip_value), float(clip_value))


clip_grad_norm = clip_grad_norm_

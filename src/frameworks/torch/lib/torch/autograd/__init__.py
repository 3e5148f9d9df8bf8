"""Gradients, and the mode that says whether ops record what they need."""

from __future__ import annotations

import _tensor
from _training.grad_mode import enable_grad, is_grad_enabled, no_grad, set_grad_enabled

from torch._api import Tensor, function, tensor_method

for _shared in (is_grad_enabled, no_grad, enable_grad, set_grad_enabled):
    function(_shared)


@tensor_method
def backward(self: Tensor, gradient: Tensor | None = None, retain_graph: bool = False) -> None:
    _tensor.backward((self,), (gradient,), (), retain_graph, False)

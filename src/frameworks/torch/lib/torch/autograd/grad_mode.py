"""The modes that say whether ops record what their gradients need."""

from __future__ import annotations

import _tensor
from _tensor import inference
from _training.grad_mode import GradMode, enable_grad, is_grad_enabled, no_grad, set_grad_enabled

from torch._api import Any, Tensor, function, method

for _shared in (is_grad_enabled, no_grad, enable_grad, set_grad_enabled):
    function(_shared)


@function
class inference_mode(GradMode):
    """Like `no_grad`, but the tensors that are made can never be saved, nor changed later."""

    def __new__(cls, mode: Any = True) -> Any:
        return super().__new__(cls) if isinstance(mode, bool) else cls()(mode)

    def __init__(self, mode: bool = True) -> None:
        self.mode = not mode

    def __enter__(self) -> None:
        super().__enter__()
        self._was_on, inference.cell_contents = inference.cell_contents, not self.mode

    def __exit__(self, *exception: object) -> None:
        inference.cell_contents = self._was_on
        super().__exit__()

    def _again(self) -> Any:
        return inference_mode(not self.mode)


@function
def is_inference_mode_enabled() -> bool:
    return inference.cell_contents


@method
def is_inference(input: Tensor) -> bool:
    return _tensor.is_inferred(input)

"""Starting a backward pass, and the hooks that it calls."""

from __future__ import annotations

import _tensor
from _composites import Any
from _tensor import Tensor

# Once ranks share gradients, this is given a function to run each pass that accumulates them.
around_pass: Any = None


def listed(tensors: Any) -> list[Tensor]:
    return list(tensors) if isinstance(tensors, (list, tuple)) else [tensors]


def accumulate(outputs: Any, seeds: Any, retains: bool, creates: bool = False) -> None:
    if around_pass is None:
        _tensor.backward(outputs, seeds, (), retains, creates)
    else:
        around_pass(lambda: _tensor.backward(outputs, seeds, (), retains, creates))

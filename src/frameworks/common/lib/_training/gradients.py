"""Starting a backward pass."""

from __future__ import annotations

import _sotto
import _tensor
from _composites import Any
from _tensor import Tensor

# Once ranks share gradients, this is given a function to run each pass that accumulates them.
around_pass: Any = None


def listed(tensors: Any) -> list[Tensor]:
    return list(tensors) if isinstance(tensors, (list, tuple)) else [tensors]


def accumulate(
    outputs: Any, seeds: Any, retains: bool, creates: bool = False, inputs: Any = ()
) -> None:
    """In the `inputs`, or else in all leaves."""
    if around_pass is None:
        _tensor.accumulate(outputs, seeds, inputs, retains, creates)
    else:
        around_pass(lambda: _tensor.accumulate(outputs, seeds, inputs, retains, creates))


def refuse_stale_gradient(gradient: Tensor, creates_graph: bool) -> Tensor:
    """The hook for the history that a leaf had before."""
    raise _sotto.unsupported(
        "a backward pass to a tensor that has changed its dtype or shape since"
    )

"""Capturing functions and modules."""

from __future__ import annotations

import _capture
from _capturing import captured_with

from torch._api import Any, function


@function
def compile(model: Any = None, *, fullgraph: bool = False, backend: Any = "inductor") -> Any:
    if model is None:
        return lambda model: compile(model, fullgraph=fullgraph, backend=backend)
    return captured_with(model, None)


def reset() -> None:
    _capture.clear_cache()


is_compiling = _capture.in_trace

"""For tests that count Dynamo's compilations."""

from __future__ import annotations

from torch._api import Any


class CompileCounter:
    def __init__(self) -> None:
        self.frame_count = 0

    def __call__(self, gm: Any, example_inputs: Any) -> Any:
        self.frame_count += 1
        return gm.forward

    def clear(self) -> None:
        self.frame_count = 0

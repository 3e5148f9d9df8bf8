"""Paddle's switches for its tracer. Each has a `guard`, which sets it for a block or a function."""

from __future__ import annotations

from contextlib import contextmanager

import _capture

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class _Switch:
    def __init__(self, value: object, apply: Callable[[object], object] = bool) -> None:
        self._value, self._apply = value, apply

    def get(self) -> Any:
        return self._value

    def set(self, value: object) -> None:
        self._apply(value)
        self._value = value

    @contextmanager
    def guard(self, value: object) -> Iterator[None]:
        previous = self.get()
        self.set(value)
        try:
            yield
        finally:
            self.set(previous)


# Whether a number or size that changes between calls becomes symbolic.
ENV_SOT_ALLOW_DYNAMIC_SHAPE = _Switch(True, _capture.set_generalizes)
# Whether `psdb.fallback()` raises.
ENV_STRICT_MODE = _Switch(False, _capture.set_strict)

# These tune when Paddle gives up on a graph, or how it checks guards. Sotto captures every graph,
# however small, and has one kind of guard, so they have nothing to change.
ENV_COST_MODEL = _Switch(False)
ENV_MIN_GRAPH_SIZE = _Switch(0)
ENV_SOT_ENABLE_FASTER_GUARD = _Switch(False)
ENV_SOT_WITH_CONTROL_FLOW = _Switch(True)

allow_dynamic_shape_guard = ENV_SOT_ALLOW_DYNAMIC_SHAPE.guard
cost_model_guard = ENV_COST_MODEL.guard
faster_guard_guard = ENV_SOT_ENABLE_FASTER_GUARD.guard
min_graph_size_guard = ENV_MIN_GRAPH_SIZE.guard
strict_mode_guard = ENV_STRICT_MODE.guard
with_control_flow_guard = ENV_SOT_WITH_CONTROL_FLOW.guard

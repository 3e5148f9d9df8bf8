"""Switches for the tracer. Each is a context manager and a decorator."""

from __future__ import annotations

from contextlib import contextmanager

import _capture

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@contextmanager
def allow_dynamic_shape_guard(value: bool) -> Iterator[None]:
    """Whether a number or size that changes between calls becomes symbolic. By default it does."""
    previous = _capture.set_generalizes(value)
    try:
        yield
    finally:
        _capture.set_generalizes(previous)


@contextmanager
def _inert_guard(value: object) -> Iterator[None]:
    yield


# These tune when Paddle gives up on a graph, or how it checks guards. Sotto captures every graph,
# however small, and has one kind of guard, so they have nothing to change.
cost_model_guard = _inert_guard
faster_guard_guard = _inert_guard
min_graph_size_guard = _inert_guard
strict_mode_guard = _inert_guard
with_control_flow_guard = _inert_guard

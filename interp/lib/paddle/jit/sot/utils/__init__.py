"""Paddle's switches for its tracer, and its errors."""

from __future__ import annotations

from paddle.jit.sot.utils.envs import (
    allow_dynamic_shape_guard,
    cost_model_guard,
    faster_guard_guard,
    min_graph_size_guard,
    strict_mode_guard,
    with_control_flow_guard,
)
from paddle.jit.sot.utils.exceptions import FallbackError, InnerError, SotErrorBase

__all__ = [
    "FallbackError",
    "InnerError",
    "SotErrorBase",
    "allow_dynamic_shape_guard",
    "cost_model_guard",
    "faster_guard_guard",
    "min_graph_size_guard",
    "strict_mode_guard",
    "with_control_flow_guard",
]

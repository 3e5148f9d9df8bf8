"""Paddle's switches for its tracer, and its errors."""

from __future__ import annotations

from paddle.jit.sot.utils.envs import (
    ENV_COST_MODEL,
    ENV_MIN_GRAPH_SIZE,
    ENV_SOT_ALLOW_DYNAMIC_SHAPE,
    ENV_SOT_ENABLE_FASTER_GUARD,
    ENV_SOT_WITH_CONTROL_FLOW,
    ENV_STRICT_MODE,
    allow_dynamic_shape_guard,
    cost_model_guard,
    faster_guard_guard,
    min_graph_size_guard,
    strict_mode_guard,
    with_control_flow_guard,
)
from paddle.jit.sot.utils.exceptions import FallbackError, InnerError, SotErrorBase

__all__ = [
    "ENV_COST_MODEL",
    "ENV_MIN_GRAPH_SIZE",
    "ENV_SOT_ALLOW_DYNAMIC_SHAPE",
    "ENV_SOT_ENABLE_FASTER_GUARD",
    "ENV_SOT_WITH_CONTROL_FLOW",
    "ENV_STRICT_MODE",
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

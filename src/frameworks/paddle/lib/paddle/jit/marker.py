"""Telling the tracer which sizes will vary."""

from __future__ import annotations

import _capture

from paddle._api import Any, Tensor
from paddle.jit import not_to_static as not_to_static


def dynamic_dims(tensor: Tensor, dims: Any) -> None:
    """Makes these sizes symbolic from the first translation. No axis counts from the end."""
    if not isinstance(tensor, Tensor):
        raise TypeError(f"dynamic_dims: expected a Tensor, not {type(tensor).__name__}")
    dims = (dims,) if isinstance(dims, int) else dims
    if not isinstance(dims, (list, tuple)) or not all(isinstance(axis, int) for axis in dims):
        raise TypeError(f"dynamic_dims: {dims!r} is not an int, or a list or tuple of them")
    _capture.mark_axes(tensor, sum(1 << axis for axis in range(tensor.ndim) if axis in dims))

"""Telling the tracer which sizes will vary, and how to treat a function."""

from __future__ import annotations

import _capture
import _sotto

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


def _code_of(marked: Any) -> Any:
    """That of a layer class is its own `forward`."""
    function = vars(marked).get("forward") if isinstance(marked, type) else marked
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    if code is None:
        raise _sotto.unsupported(f"marking {marked!r}, which has no Python code of its own,")
    return code


def unified(fn: Any = None, *, for_sot: bool = True, for_ast: bool = True) -> Any:
    """Paddle runs such a function in its static-graph mode. Sotto traces it as any other."""
    if fn is None:
        return lambda fn: unified(fn, for_sot=for_sot)
    if for_sot:
        _capture.promise_opaque(_code_of(fn))
    return fn


def capture_control_flow(fn: Any = None) -> Any:
    """In such a function, a branch or a loop that depends on a tensor is no break."""
    if fn is None:
        return capture_control_flow
    _capture.promise_data_flow(_code_of(fn))
    return unified(fn)


def force_dynamic(fn: Any = None) -> Any:
    if not callable(fn):
        raise TypeError(f"force_dynamic: expected a function or a layer class, not {fn!r}")
    _capture.promise_break(_code_of(fn))
    return fn

"""Making and checking claims about capture, from inside the program."""

from __future__ import annotations

import builtins

import _capture

from paddle.jit.sot.utils.exceptions import InnerError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

breakgraph = _capture.break_graph  # ends the graph here
fallback = _capture.fall_back  # the rest of the caller runs eagerly, but not what it calls
in_sot = _capture.in_trace  # whether this call is being captured

_capture.set_promise_error(InnerError, is_sottos=False)


def assert_true(input: object) -> None:
    assert input


def print(*args: Any, **kwargs: Any) -> None:
    builtins.print("[Dygraph]", *args, **kwargs)


def _code_of(fn: Any) -> Any:
    is_ours = isinstance(fn, _capture.Captured) or fn.__code__.co_filename.startswith("<sotto>")
    return (getattr(fn, "__wrapped__", fn) if is_ours else fn).__code__


def check_no_breakgraph(fn: Any) -> Any:
    """Makes a captured call raise InnerError if its graph breaks while `fn` is running.

    As in Paddle, a branch on a tensor or an outside iterator in `fn` itself is let pass.
    """
    _capture.promise_no_break(_code_of(fn))
    return fn


def check_no_fallback(fn: Any) -> Any:
    """Makes a captured call raise InnerError if it falls back to eager while `fn` is running."""
    _capture.promise_no_fallback(_code_of(fn))
    return fn

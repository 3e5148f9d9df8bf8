"""Wrapping any callable so that it runs through the translation cache."""

from __future__ import annotations

import _capture
from _sotto import FunctionType, MethodType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _runs_python(fn: object) -> bool:
    if isinstance(fn, MethodType):
        return _runs_python(fn.__func__)
    return isinstance(fn, FunctionType) or isinstance(type(fn).__call__, FunctionType)


def _with_frame(fn: Callable[..., Any]) -> Callable[..., Any]:
    """A trace starts in a Python frame, so a native callable is given one."""

    def call(*args: Any, **kwargs: Any) -> Any:
        return fn(*args, **kwargs)

    return call


def captured_with(fn: Callable[..., Any], varying_axes: dict[str, Any] | None) -> Any:
    if isinstance(fn, _capture.Captured):
        return fn
    if not callable(fn):
        raise TypeError(f"cannot capture a '{type(fn).__name__}' object, which is not callable")
    captured = _capture.Captured(fn if _runs_python(fn) else _with_frame(fn), varying_axes)
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        if hasattr(fn, name):
            setattr(captured, name, getattr(fn, name))
    captured.__wrapped__ = fn
    return captured

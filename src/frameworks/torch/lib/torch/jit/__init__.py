"""TorchScript's marks. Nothing is ever scripted or traced, so marked code runs as it is written."""

from __future__ import annotations

from torch._api import Any


def is_scripting() -> bool:
    return False


def is_tracing() -> bool:
    return False


def export(fn: Any) -> Any:
    return fn


def ignore(drop: Any = False, **kwargs: Any) -> Any:
    return drop if callable(drop) or isinstance(drop, property) else export


def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value


unused = script_if_tracing = _script_if_tracing = export
_overload = _overload_method = export  # The definition that follows replaces these.


def __getattr__(name: str) -> Any:
    if name != "Final":
        raise AttributeError(f"module 'torch.jit' has no attribute '{name}'")
    return __import__("typing").Final

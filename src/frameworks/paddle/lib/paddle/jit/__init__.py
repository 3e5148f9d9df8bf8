"""Capturing functions and layers."""

from __future__ import annotations

import _capture
from _publishing import on_demand

from paddle.jit import sot as sot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__getattr__ = on_demand(__name__, "marker")

_TAKES_VARARGS = 4


def _open_axes(spec: Any) -> Any:
    """The same nest, with the axes of each `InputSpec` that have no size, as bits."""
    if isinstance(spec, dict):
        return {key: _open_axes(part) for key, part in spec.items()}
    if isinstance(spec, (list, tuple)):
        return tuple([_open_axes(part) for part in spec])
    return sum(1 << axis for axis, size in enumerate(getattr(spec, "shape", ())) if size == -1)


def _by_parameter(function: Any, input_spec: Any) -> dict[str, Any]:
    code = getattr(function, "__code__", None)
    if code is None:
        return {}
    names, axes = code.co_varnames[: code.co_argcount], _open_axes(input_spec)
    names = names[1:] if hasattr(function, "__self__") or names[:1] == ("self",) else names
    found = dict(zip(names, axes, strict=False))
    if code.co_flags & _TAKES_VARARGS:
        found[code.co_varnames[code.co_argcount + code.co_kwonlyargcount]] = axes[len(names) :]
    return found


def to_static(
    function: Any = None,
    input_spec: Any = None,
    build_strategy: Any = None,
    backend: str | None = None,
    full_graph: bool = False,
) -> Any:
    """Captures a function, or the `forward` of a layer. Also works as a decorator.

    As in Paddle, `input_spec` counts only with `full_graph`: its open sizes are then symbolic from
    the first translation. The other arguments choose among Paddle's compilers, and change no
    result. Sotto's back end is chosen on its command line.
    """
    from paddle.nn import Layer

    if input_spec is not None and not isinstance(input_spec, (list, tuple)):
        raise TypeError(f"input_spec must be a list, not {type(input_spec).__name__}")
    if backend not in (None, "CINN", "PHI"):
        raise ValueError(f"backend must be 'CINN' or None, not {backend!r}")
    if build_strategy is not None:  # which can be no BuildStrategy, as Sotto makes none
        raise TypeError(f"build_strategy cannot be a {type(build_strategy).__name__}")

    def capture(function: Any) -> Any:
        target = function.forward if isinstance(function, Layer) else function
        axes = _by_parameter(target, input_spec) if full_graph and input_spec else None
        captured = sot.captured_with(target, axes)
        captured._full_graph = bool(full_graph)  # for Paddle's verdict
        captured._obeys_switch = True
        if not isinstance(function, Layer):
            return captured
        object.__setattr__(function, "forward", captured)
        return function

    return capture if function is None else capture(function)


def not_to_static(func: Any = None) -> Any:
    """Exempts a function from Paddle's source rewriting, which Sotto does not do."""
    return not_to_static if func is None else func


def enable_to_static(enable_to_static_bool: bool) -> None:
    """While this is off, what `to_static` has wrapped runs eagerly, and counts as a fallback."""
    _capture.set_switched_off(not enable_to_static_bool)


def ignore_module(modules: list[Any]) -> None:
    """Exempts modules from that rewriting."""


def set_code_level(level: int = 100, also_to_stdout: bool = False) -> None:
    """Chooses the stage of that rewriting whose output is logged."""
    _check_level(level)


def set_verbosity(level: int = 0, also_to_stdout: bool = False) -> None:
    _check_level(level)


def _check_level(level: object) -> None:
    if level is not None and not isinstance(level, int):
        raise TypeError(f"a level is an int, not {type(level).__name__}")

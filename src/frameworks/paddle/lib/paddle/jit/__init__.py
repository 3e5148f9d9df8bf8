"""Capturing functions and layers."""

from __future__ import annotations

from paddle.jit import sot as sot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["not_to_static", "sot", "to_static"]


def to_static(
    function: Any = None,
    input_spec: Any = None,
    build_strategy: Any = None,
    backend: str | None = None,
    full_graph: bool = False,
) -> Any:
    """Captures a function, or the `forward` of a layer. Also works as a decorator.

    The other arguments choose among Paddle's compilers, and change no result. Sotto's back end is
    chosen on its command line.
    """
    from paddle.nn import Layer

    if input_spec is not None and not isinstance(input_spec, (list, tuple)):
        raise TypeError(f"input_spec must be a list, not {type(input_spec).__name__}")
    if backend not in (None, "CINN", "PHI"):
        raise ValueError(f"backend must be 'CINN' or None, not {backend!r}")
    if build_strategy is not None:  # which can be no BuildStrategy, as Sotto makes none
        raise TypeError(f"build_strategy cannot be a {type(build_strategy).__name__}")
    if function is None:
        return to_static
    if isinstance(function, Layer):
        object.__setattr__(function, "forward", sot.symbolic_translate(function.forward))
        return function
    return sot.symbolic_translate(function)


def not_to_static(func: Any = None) -> Any:
    """Exempts a function from Paddle's source rewriting, which Sotto does not do."""
    return not_to_static if func is None else func

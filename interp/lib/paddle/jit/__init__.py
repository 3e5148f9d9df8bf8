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

    if function is None:
        return to_static
    if isinstance(function, Layer):
        object.__setattr__(function, "forward", sot.symbolic_translate(function.forward))
        return function
    return sot.symbolic_translate(function)


def not_to_static(func: Any = None) -> Any:
    """Exempts a function from Paddle's source rewriting, which Sotto does not do."""
    return not_to_static if func is None else func

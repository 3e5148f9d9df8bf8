"""The bytecode tracer, under Paddle's names."""

from __future__ import annotations

from _capturing import captured_with as captured_with

from paddle.jit.sot import psdb as psdb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["psdb", "symbolic_translate"]


def symbolic_translate(
    fn: Callable[..., Any],
    training: bool = True,
    build_strategy: Any = None,
    backend: Any = None,
) -> Any:
    """Returns a callable that runs `fn` through the translation cache.

    The other arguments choose among Paddle's compilers, and change no result.
    """
    return captured_with(fn, None)

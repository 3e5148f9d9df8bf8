"""Functions to call when the program ends, the last registered first."""

from __future__ import annotations

import sys

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_calls: list[tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]] = []


@_sotto.as_builtin
def register(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Callable[..., Any]:
    _calls.append((function, args, kwargs))
    return function


@_sotto.as_builtin
def unregister(function: Callable[..., Any], /) -> None:
    _calls[:] = [call for call in _calls if call[0] != function]


def _run_exitfuncs() -> None:
    """The interpreter calls this as it shuts down, if this module was ever imported."""
    while _calls:
        function, args, kwargs = _calls.pop()
        try:
            function(*args, **kwargs)
        except (Exception, SystemExit) as error:
            sys.stderr.write(f"Exception ignored in atexit callback: {function!r}\n")
            sys.stderr.write(_sotto.format_exception(error))

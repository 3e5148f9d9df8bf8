"""Keeps the `repr` of an object that contains itself finite."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_in_progress: list[tuple[object, object]] = []


def _unless_nested(show: Callable[[Any], str], subject: object, placeholder: str) -> str:
    """`show(subject)`, or `placeholder` if that very call is already under way."""
    code = getattr(show, "__code__", show)
    for other_code, other in _in_progress:
        if other_code is code and other is subject:
            return placeholder
    _in_progress.append((code, subject))
    try:
        return show(subject)
    finally:
        _in_progress.pop()


def recursive_repr(fillvalue: str = "...") -> Callable[[Any], Any]:
    def decorate(show: Callable[[Any], str]) -> Callable[[Any], str]:
        def __repr__(self: object) -> str:
            return _unless_nested(show, self, fillvalue)

        return __repr__

    return decorate

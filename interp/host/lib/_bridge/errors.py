"""Exceptions. One crosses as any object does; its frames and its causes follow it here."""

from __future__ import annotations

from _bridge.link import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_CHAIN = 50


def describe(error: BaseException) -> tuple[Any, ...]:
    """A row for the exception, and one for each that led to it."""
    chain, rows = [error], []
    for link in chain:
        causes = link.__cause__, link.__context__
        rows.append((link, side.frames_of(link), *causes, link.__suppress_context__))
        for cause in causes:
            if cause is not None and len(chain) < _LONGEST_CHAIN:
                if not any(cause is known for known in chain):
                    chain.append(cause)
    return tuple(rows)


def restore(rows: tuple[Any, ...]) -> Any:
    """An exception that comes home has its innermost frames already."""
    for error, frames, cause, context, suppresses_context in rows:
        new = frames[: max(len(frames) - len(side.frames_of(error)), 0)]
        for frame in reversed(new):
            side.add_frame(error, *frame)
        error.__cause__, error.__context__ = cause, context
        error.__suppress_context__ = suppresses_context
    return rows[0][0]

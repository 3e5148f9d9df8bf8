"""The conversation. A side that waits for a reply serves the requests that come before it.

Besides its own content, a message brings the other side up to date: it defines the objects that
cross for the first time, and says which twins and settings have changed. A *quiet* exchange leaves
out the changes. It is for a side that asks in the middle of something that it may yet undo, or has
not finished reading.
"""

from __future__ import annotations

from _bridge import IN_SOTTO, generators, loggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    F = TypeVar("F", bound=Callable[..., Any])

_FRAMES_TO_ANSWER = 40

services: dict[str, Callable[..., Any]] = {}
_quiet = 0  # how many reasons there are to be quiet
_settings: dict[str, Any] = {}  # as the other side has them


def service(function: F) -> F:
    """Lets the other side ask for `function` by name."""
    services[function.__name__] = function
    return function


def quietly(function: Callable[..., Any], *args: Any) -> Any:
    global _quiet
    _quiet += 1
    try:
        return function(*args)
    finally:
        _quiet -= 1


def _changed_settings() -> tuple[Any, ...]:
    changed = []
    for name, value in side.settings().items():
        known = _settings.get(name)
        if value is not known and not (type(value) is dict and value == known):
            _settings[name] = value.copy() if type(value) is dict else value
            changed.append((name, tuple(value.items()) if type(value) is dict else value))
    return tuple(changed)


def _changes() -> tuple[Any, ...]:
    return _changed_settings(), loggers.changes(), filters.changes()


def _pack(verb: str, payload: Any, is_loud: bool) -> tuple[Any, ...]:
    settings = values.encode(_changes()) if is_loud else ()
    news = (generators.changes(), side.callers()) if is_loud else None
    contents = twins.contents_to_send(is_loud)
    dropped = twins.sweep() if is_loud else ()
    released = values.sweep() if is_loud else ()
    return (
        verb,
        is_loud,
        values.definitions_to_send(),
        contents,
        settings,
        news,
        payload,
        dropped,
        released,
    )


def _unpack(message: tuple[Any, ...]) -> Any:
    _, _, definitions, contents, settings, news, payload, dropped, released = message
    alive = values.define(definitions)
    try:
        twins.take_contents(contents)
        changed, changed_loggers, rows = values.decode(settings) if settings else ((), (), None)
        if news:
            generators.adopt(news[0])
            side.note_callers(news[1])
            loggers.adopt(changed_loggers)
            filters.adopt(rows)
        if changed:
            side.adopt(dict(changed))
            _changed_settings()
        return values.decode(payload)
    finally:
        twins.forget(dropped)
        values.release(released)
        del alive


def _answer(request: tuple[Any, ...]) -> tuple[str, Any]:
    """Nothing here outlives the call, so what only the result refers to is seen to be fresh."""
    try:
        result = side.perform(services[request[0]], quietly(_unpack, request))
        return "return", quietly(values.encode, result)
    except BaseException as error:
        return "raise", quietly(values.encode, errors.describe(error))


def serve(message: tuple[Any, ...]) -> tuple[Any, ...]:
    """Answers requests until a reply comes."""
    while message[0] in services:
        is_loud = message[1]
        verb, payload = _answer(message) if is_loud else quietly(_answer, message)
        message = side.exchange(quietly(_pack, verb, payload, is_loud))
    return message


def _descend(frames: int) -> None:
    if frames:
        _descend(frames - 1)


def converse(name: str, args: tuple[Any, ...]) -> Any:
    """Has the other side call one of its services. Go through `side.ask` to get here."""
    _descend(_FRAMES_TO_ANSWER)  # A `RecursionError` must come now, and not with a reply owed.
    is_loud = not _quiet
    reply = serve(side.exchange(quietly(_pack, name, quietly(values.encode, args), is_loud)))
    if reply[0] == "return":
        return quietly(_unpack, reply)
    raise errors.restore(quietly(_unpack, reply))


# These need `service`, and each other.
if IN_SOTTO:
    from _bridge.in_sotto import side as side
else:
    from _bridge.in_host import side as side  # type: ignore[no-redef]
from _bridge import errors, twins, values  # noqa: E402
from _bridge import filters as filters  # noqa: E402

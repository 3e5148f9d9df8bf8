"""Frames that stand for the program's, for hosted code that looks at who has called it.

A call from Sotto passes through one real frame for each of the program's, with its file, line and
name. Its variables and its function are fetched only if they are asked for.
"""

from __future__ import annotations

import gc
from functools import partial
from types import CodeType

from _bridge.in_host import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FIELDS, _MOST_KEPT = 5, 4096

current = b""  # the program's frames, as `_host.callers` gives them

_chains: dict[bytes, list[Any]] = {}
_links: dict[tuple[bytes, ...], Any] = {}


class _Pending(list):
    """What the frames are to call, from the last: each a function, arguments and keywords."""

    __hash__ = object.__hash__  # type: ignore[assignment]


_pending = _Pending()
_TEMPLATE = compile("'pending'.pop()(*'pending'.pop(), **'pending'.pop())", "", "eval")


class Variables(dict):
    """A frame's globals or locals. It holds only what native code reads without asking."""

    def __init__(self, fetch: Callable[[], Any], **known: str) -> None:
        super().__init__(known)
        self.fetch = fetch

    def __missing__(self, name: str) -> Any:
        return self.fetch()[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if dict.__contains__(self, name) else self.fetch().get(name, default)


def _forwarder(name: str) -> Any:
    return lambda self, /, *args, **keywords: getattr(self.fetch(), name)(*args, **keywords)


for _name in """__contains__ __delitem__ __eq__ __iter__ __len__ __ne__ __or__ __repr__ __setitem__
    copy items keys pop setdefault update values""".split():
    setattr(Variables, _name, _forwarder(_name))


def _part(fields: tuple[bytes, ...], part: str) -> Any:
    name = fields[3].decode(errors="replace")
    return side.ask(name, "part_of_caller", int(fields[0]), name, part)


def _link(fields: tuple[bytes, ...]) -> Any:
    _, line, file, name, module = [field.decode(errors="replace") for field in fields]
    code = _TEMPLATE.replace(
        co_filename=file, co_name=name, co_firstlineno=int(line), co_consts=(_pending, fields)
    )
    if hasattr(code, "co_qualname"):
        code = code.replace(co_qualname=name)
    known = {"__name__": module, "__file__": file} if int(fields[0]) else {}
    shared = Variables(partial(_part, fields, "f_globals"), **known)
    return partial(eval, code, shared, Variables(partial(_part, fields, "f_locals")))


def _get_referrers(*objects: Any, search: Any = gc.get_referrers) -> Any:
    """This is how the function of a frame is found from its code, as typeguard does."""
    code = objects[0] if len(objects) == 1 else None
    if type(code) is CodeType and code.co_consts and code.co_consts[0] is _pending:
        return [_part(code.co_consts[1], "function")]
    return [each for each in search(*objects) if each is not objects]


gc.get_referrers = _get_referrers


def _chain(callers: bytes) -> list[Any]:
    if len(_chains) > _MOST_KEPT:
        _chains.clear()
        _links.clear()
    fields = callers.split(b"\0")
    chain: list[Any] = []
    for frame in zip(*[iter(fields)] * _FIELDS, strict=False):
        if frame not in _links:
            _links[frame] = _link(frame)
        chain += {}, (), _links[frame]
    _chains[callers] = chain
    return chain


def call(function: Any, /, *args: Any, **keywords: Any) -> Any:
    chain = _chains.get(current) or _chain(current)
    start = len(_pending)
    try:
        _pending.extend((keywords, args, function, *chain))
        return _pending.pop()(*_pending.pop(), **_pending.pop())
    finally:
        del _pending[start:]

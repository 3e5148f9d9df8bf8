"""How values cross.

A message holds only None, bools, numbers, strings, bytes, tuples and lists. All but the last stand
for themselves. `[handle]` is an object that both sides know by that number, and
`[maker, *arguments]` is one to be made afresh. An object gets its handle from a *definition*, which
has the same form, and travels ahead of whatever refers to it.

An original lives until the other side has released it as often as it was sent.
"""

from __future__ import annotations

from _weakref import ref

from _bridge import IN_SOTTO, common, mirrors, twins
from _bridge.link import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Classes go by address throughout, since a metaclass may hash them in its own way.
_SCALAR_IDS = frozenset(map(id, (type(None), bool, int, float, str, bytes)))
_FEW = 64

handles: dict[int, int] = {}  # by `id`, for originals, proxies, twins and classes alike
objects: dict[int, Any] = {}  # by handle, for all of those but the proxies in `_weak`
_weak: dict[int, Any] = {}
_kept: set[int] = set()  # proxies that take no weak reference, so have to be looked at
_counts: dict[int, int] = {}  # how often an original was sent, or a proxy received
_failures: dict[int, BaseException] = {}
_definitions: list[Any] = []
_released: list[tuple[int, int]] = []
_last_handle = 0
_sweep_at = 0


def enrol(handle: int, value: object) -> None:
    handles[id(value)], objects[handle] = handle, value


def forget(handle: int) -> None:
    _failures.pop(handle, None)
    if handle in objects:
        del handles[id(objects.pop(handle))]


def is_ours(handle: int) -> bool:
    return (handle > 0) == IN_SOTTO


def is_proxy(value: object) -> bool:
    return id(value) in handles and not is_ours(handles[id(value)])


def introduce(value: object, maker: str, *arguments: Any) -> int:
    """Queues a definition, whose arguments are already encoded."""
    global _last_handle
    handle = handles.get(id(value))
    if handle is None:
        handle = _last_handle = _last_handle + (1 if IN_SOTTO else -1)
        enrol(handle, value)
    _definitions.append((handle, maker, arguments))
    return handle


def lend(value: object, maker: str, *arguments: Any) -> list[Any]:
    """Sends an original that has to live as long as what `maker` makes of it."""
    handle = introduce(value, "proxy", maker, *arguments)
    _counts[handle] = _counts.get(handle, 0) + 1
    return [handle]


def encode(value: Any) -> Any:
    kind = type(value)
    if id(kind) in _SCALAR_IDS:
        return value
    if kind is tuple:
        return tuple([item if id(type(item)) in _SCALAR_IDS else encode(item) for item in value])
    name = common.name_of(value)
    if name is not None:
        return ["common", *name]
    handle = handles.get(id(value))
    if handle is not None and not (handle in _counts and is_ours(handle)):
        return [handle]
    if issubclass(kind, type):
        return mirrors.encode_class(value)
    if mirrors.module_of(kind) == "builtins" and kind.__name__ == "traceback":
        return ["traceback", side.frames_of(Exception().with_traceback(value))]
    parts = common.take_apart(value)
    if parts is not None:
        return ["copy", *encode(parts)]
    if mirrors.module_of(kind) in ("numpy", "numpy.dtypes"):
        array = side.arrays().encode(value)
        if array is not None:
            return array
    return twins.encode(value) or lend(value, "instance", *mirrors.describe_instance(value))


def find(handle: int) -> Any:
    if handle in objects:
        return objects[handle]
    if handle in _failures:
        raise _failures[handle]
    return _weak[handle]()


def decode(value: Any) -> Any:
    kind = type(value)
    if kind is tuple:
        return tuple([decode(item) if type(item) in (tuple, list) else item for item in value])
    if kind is not list:
        return value
    return find(value[0]) if len(value) == 1 else _make(value[0], value[1:])


def _make(maker: str, arguments: Any) -> Any:
    return _MAKERS[maker](*decode(tuple(arguments)))


def _traceback(frames: Any) -> Any:
    """A real one, since an exception takes no other."""
    holder = Exception()
    for frame in reversed(frames):
        side.add_frame(holder, *frame)
    return holder.__traceback__


_MAKERS: dict[str, Callable[..., Any]] = {
    "traceback": _traceback,
    "common": lambda *name: common.find(*name),
    "copy": lambda *parts: common.put_together(*parts),
    "class": lambda *description: mirrors.make_class(*description),
    "instance": lambda *description: mirrors.make_instance(*description),
    "array": lambda *description: side.arrays().decode(*description),
}


def _hold(handle: int, proxy: Any) -> None:
    address, kind = id(proxy), type(proxy)

    def let_go(reference: object) -> None:
        del handles[address], _weak[handle]
        _released.append((handle, _counts.pop(handle)))
        side.proxy_died(kind)

    try:
        _weak[handle] = ref(proxy, let_go)
        handles[address] = handle
    except TypeError:
        enrol(handle, proxy)
        _kept.add(handle)


def _define_proxy(handle: int, maker: str, *arguments: Any) -> Any:
    if handle in _counts:
        proxy = find(handle)
    else:
        proxy = _make(maker, arguments)
        _hold(handle, proxy)
    _counts[handle] = _counts.get(handle, 0) + 1
    return proxy


def define(definitions: tuple[Any, ...]) -> list[Any]:
    """Returns the proxies, to be kept while the message is read. A failure waits for a use."""
    proxies = []
    for handle, maker, arguments in definitions:
        try:
            if maker == "proxy":
                proxies.append(_define_proxy(handle, *arguments))
            elif maker == "twin":
                twins.receive(handle, _make(arguments[0], arguments[1:]))
            else:
                enrol(handle, _make(maker, arguments))
        except Exception as error:
            _failures[handle] = error
    return proxies


def definitions_to_send() -> tuple[Any, ...]:
    sent = tuple(_definitions)
    _definitions.clear()
    return sent


def live_proxies() -> list[Any]:
    held = [objects[handle] for handle in (*_kept, *twins.pairs) if not is_ours(handle)]
    return held + [reference() for reference in list(_weak.values())]


def _references(table: dict[int, Any], handle: int) -> int:
    return side.references(table[handle])


_ALONE = _references({0: object()}, 0)


def is_unused(handle: int) -> bool:
    """Whether nothing but `objects` refers to it."""
    return _references(objects, handle) == _ALONE


def has_released() -> bool:
    return bool(_released)


def sweep() -> tuple[tuple[int, int], ...]:
    """The proxies that have gone since the last time, and how often each had been received."""
    global _sweep_at
    if len(_kept) < _FEW or len(_kept) > _sweep_at:
        for handle in [handle for handle in _kept if is_unused(handle)]:
            _kept.remove(handle)
            _released.append((handle, _counts.pop(handle)))
            forget(handle)
        _sweep_at = 2 * len(_kept)
    count = len(_released)  # a collection may add to it meanwhile
    gone = tuple(_released[:count])
    del _released[:count]
    return gone


def release(released: tuple[tuple[int, int], ...]) -> None:
    for handle, count in released:
        _counts[handle] -= count
        if not _counts[handle]:
            del _counts[handle]
            forget(handle)

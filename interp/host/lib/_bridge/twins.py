"""Mutable containers. Native code wants a real list, so each side has one, and the two are twins.

Before a side hands over control, it compares each twin with a snapshot, and sends what has changed.
As soon as either side has no more use for its twin, the other is on its own. So a list that a call
returns fresh, or only reads, costs nothing afterwards.

An instance of a subclass is a twin and a proxy at once. Its original has state besides its items,
so only the side with the proxy can part the two.
"""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict

from _bridge import mirrors, values
from _bridge.link import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Twin:
    """The kind for lists. `native` has the methods to use, whatever a subclass overrides."""

    def __init__(self, native: Any, may_part: bool) -> None:
        self.native, self.may_part = native, may_part
        self.snapshot: Any = ((), ())

    def look(self, twin: Any) -> Any:
        return tuple(self.native.__iter__(twin)), ()

    def has_changed(self, twin: Any) -> bool:
        (keys, items), (old_keys, old_items) = self.look(twin), self.snapshot
        return not (side.same_items(keys, old_keys) and side.same_items(items, old_items))

    def changes(self, twin: Any) -> Any:
        """How many items at the start are as they were, and what follows them."""
        old_keys, old_items = self.snapshot
        keys, items = self.snapshot = self.look(twin)
        kept = len(old_keys)
        if self.native is set or not (
            side.same_items(keys[:kept], old_keys) and side.same_items(items[:kept], old_items)
        ):
            kept = 0
        return kept, keys[kept:], items[kept:]

    def update(self, twin: Any, kept: int, keys: Any, items: Any) -> None:
        if not kept:
            self.native.clear(twin)
        (set.update if self.native is set else self.native.extend)(twin, keys)

    def is_unused(self, handle: int) -> bool:
        return self.may_part and values.is_unused(handle)


class DictTwin(Twin):
    def look(self, twin: Any) -> Any:
        keys = tuple(self.native.__iter__(twin))
        if dict.__contains__(twin, "__builtins__"):  # `eval` adds them, and each side has its own
            keys = tuple([key for key in keys if type(key) is not str or key != "__builtins__"])
        elif self.native is dict:
            return keys, tuple(dict.values(twin))
        return keys, tuple([dict.__getitem__(twin, key) for key in keys])

    def update(self, twin: Any, kept: int, keys: Any, items: Any) -> None:
        if not kept and self.look(twin)[0] != keys:  # A loop over it may be under way.
            self.native.clear(twin)
        for key, item in zip(keys, items, strict=True):
            self.native.__setitem__(twin, key, item)


class BytesTwin(Twin):
    def look(self, twin: Any) -> Any:
        return bytes(twin)

    def has_changed(self, twin: Any) -> bool:
        return bool(self.look(twin) != self.snapshot)

    def changes(self, twin: Any) -> Any:
        self.snapshot = self.look(twin)
        return (self.snapshot,)

    def update(self, twin: Any, *contents: Any) -> None:
        bytearray.__setitem__(twin, slice(None), contents[0])


KINDS: dict[Any, type[Twin]] = {
    list: Twin,
    set: Twin,
    dict: DictTwin,
    Counter: DictTwin,
    OrderedDict: DictTwin,
    defaultdict: DictTwin,
    bytearray: BytesTwin,
}

pairs: dict[int, Twin] = {}  # by handle, each after the twins that led to it
_unsent: list[int] = []


def pair(value: object, twin: Twin, maker: str, *arguments: Any) -> int:
    handle = values.introduce(value, "twin", maker, *arguments)
    pairs[handle] = twin
    _unsent.append(handle)
    return handle


def _methods_of(native: Any) -> Any:
    return dict if native in (Counter, defaultdict) else native


def encode(value: Any) -> list[Any] | None:
    native = mirrors.native_base(type(value))
    if native not in KINDS:
        return None
    twin = KINDS[native](_methods_of(native), type(value) is native)
    return [pair(value, twin, "instance", *mirrors.describe_instance(value))]


def receive(handle: int, value: Any) -> None:
    native = mirrors.native_base(type(value))
    kind = KINDS.get(native) or side.arrays().BufferTwin
    values.enrol(handle, value)
    pairs[handle] = kind(_methods_of(native), True)


def changed() -> list[int]:
    objects = values.objects
    return [handle for handle, twin in list(pairs.items()) if twin.has_changed(objects[handle])]


def contents_to_send(includes_changes: bool) -> tuple[Any, ...]:
    if includes_changes:
        fresh = set(_unsent)
        _unsent.extend([handle for handle in changed() if handle not in fresh])
    contents = []
    while _unsent:
        handle = _unsent.pop()
        contents.append((handle, values.encode(pairs[handle].changes(values.objects[handle]))))
    return tuple(contents)


def take_contents(contents: tuple[Any, ...]) -> None:
    failure = None
    for handle, changes in contents:
        if handle in pairs:
            twin, value = pairs[handle], values.objects[handle]
            try:
                twin.update(value, *values.decode(changes))
            except Exception as error:
                failure = failure or error
            twin.snapshot = twin.look(value)
    if failure is not None:
        raise failure


def sweep() -> tuple[int, ...]:
    """Parts the twins that this side has no more use for."""
    parted = []
    for handle in list(pairs):
        if pairs[handle].is_unused(handle):
            parted.append(handle)
            forget((handle,))
    return tuple(parted)


def forget(parted: tuple[int, ...]) -> None:
    for handle in parted:
        pairs.pop(handle, None)
        values.forget(handle)

"""The interfaces of containers, with the methods that follow from a few abstract ones."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _alias(cls: type, arguments: Any) -> Any:
    from types import GenericAlias

    return GenericAlias(cls, arguments)


_subscript: Any = classmethod(_alias)


def _provides(cls: type, name: str) -> bool:
    """Whether instances of `cls` have the method. Setting it to None opts out."""
    for base in cls.__mro__:
        members = base.__dict__
        if name in members:
            return members[name] is not None
    return False


def _recognised_by(*names: str) -> Any:
    """Makes any class that has these methods count as a subclass of the decorated one."""

    def decorate(interface: Any) -> Any:
        def hook(cls: type, candidate: type) -> Any:
            if cls is not interface:
                return NotImplemented
            for name in names:
                if not _provides(candidate, name):
                    return NotImplemented
            return True

        interface.__subclasshook__ = classmethod(hook)
        return interface

    return decorate


def _pairs(source: Any, named: dict[str, Any]) -> list[Any]:
    """The items that `update(source, **named)` stores."""
    if hasattr(source, "keys"):
        return [(key, source[key]) for key in source.keys()] + [*named.items()]
    return [*source, *named.items()]


@_recognised_by("__hash__")
class Hashable(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __hash__(self) -> int: ...


@_recognised_by("__len__")
class Sized(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __len__(self) -> int: ...


@_recognised_by("__call__")
class Callable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscript

    @abstractmethod
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...


@_recognised_by("__contains__")
class Container(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscript

    @abstractmethod
    def __contains__(self, item: Any) -> bool: ...


@_recognised_by("__iter__")
class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscript

    @abstractmethod
    def __iter__(self) -> Any: ...


@_recognised_by("__iter__", "__next__")
class Iterator(Iterable):
    __slots__ = ()

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


@_recognised_by("__iter__", "__reversed__")
class Reversible(Iterable):
    __slots__ = ()

    @abstractmethod
    def __reversed__(self) -> Any: ...


@_recognised_by("__iter__", "__next__", "send", "throw", "close")
class Generator(Iterator):
    __slots__ = ()

    @abstractmethod
    def send(self, value: Any) -> Any: ...

    @abstractmethod
    def throw(self, error: Any, /, *details: Any) -> Any:
        raise error

    def __next__(self) -> Any:
        return self.send(None)

    def close(self) -> None:
        try:
            self.throw(GeneratorExit)
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")


@_recognised_by("__len__", "__iter__", "__contains__")
class Collection(Sized, Iterable, Container):
    __slots__ = ()


def _set_comparison(holds: Any) -> Any:
    return lambda self, other: holds(self, other) if isinstance(other, Set) else NotImplemented


def _set_operator(members: Any) -> Any:
    def operate(self: Set, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(members(self, self._as_set(other)))

    return operate


def _within(part: Any, whole: Any) -> bool:
    return len(part) <= len(whole) and all(item in whole for item in part)


def _without(items: Any, unwanted: Any) -> list[Any]:
    return [item for item in items if item not in unwanted]


class Set(Collection):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls: Any, items: Any) -> Any:
        return cls(items)

    def _as_set(self, items: Any) -> Any:
        return items if isinstance(items, Set) else self._from_iterable(items)

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    __le__ = _set_comparison(_within)
    __ge__ = _set_comparison(lambda a, b: _within(b, a))
    __lt__ = _set_comparison(lambda a, b: len(a) != len(b) and _within(a, b))
    __gt__ = _set_comparison(lambda a, b: len(a) != len(b) and _within(b, a))
    __eq__ = _set_comparison(lambda a, b: len(a) == len(b) and _within(a, b))
    __and__ = __rand__ = _set_operator(lambda a, b: [item for item in b if item in a])
    __or__ = __ror__ = _set_operator(lambda a, b: [*a, *b])
    __xor__ = __rxor__ = _set_operator(lambda a, b: _without(a, b) + _without(b, a))
    __sub__ = _set_operator(_without)
    __rsub__ = _set_operator(lambda a, b: _without(b, a))


class MutableSet(Set):
    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None: ...

    @abstractmethod
    def discard(self, value: Any) -> None: ...

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for value in self:
            self.discard(value)
            return value
        raise KeyError

    def clear(self) -> None:
        self.__isub__(self)

    def __ior__(self, other: Any) -> MutableSet:  # type: ignore[misc]
        for value in other:
            self.add(value)
        return self

    def __isub__(self, other: Any) -> MutableSet:  # type: ignore[misc]
        for value in list(other):
            self.discard(value)
        return self

    def __iand__(self, other: Any) -> MutableSet:  # type: ignore[misc]
        return self.__isub__(self - other)

    def __ixor__(self, other: Any) -> MutableSet:  # type: ignore[misc]
        for value in list(self._as_set(other)):
            (self.discard if value in self else self.add)(value)
        return self


class Mapping(Collection):
    __slots__ = ()
    __match_kind__ = "mapping"
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError(key)

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, _ABSENT) is not _ABSENT

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def keys(self) -> Any:
        return KeysView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Mapping):
            return dict(self.items()) == dict(other.items())
        return NotImplemented


_ABSENT = object()


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__ = _subscript

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable: Any = set

    def __iter__(self) -> Any:
        return iter(self._mapping)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable: Any = set

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)

    def __contains__(self, item: Any) -> bool:
        key, value = item
        return value in (Mapping.get(self._mapping, key, _ABSENT),)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)


class MutableMapping(Mapping):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None: ...

    @abstractmethod
    def __delitem__(self, key: Any) -> None: ...

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        value = Mapping.get(self, key, _ABSENT)
        if value is not _ABSENT:
            del self[key]
            return value
        if default is _ABSENT:
            raise KeyError(key)
        return default

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self) -> None:
        for key in list(self):
            del self[key]

    def update(self, source: Any = (), /, **named: Any) -> None:
        for key, value in _pairs(source, named):
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = Mapping.get(self, key, _ABSENT)
        if value is _ABSENT:
            value = self[key] = default
        return value


class Sequence(Reversible, Collection):
    __slots__ = ()
    __match_kind__ = "sequence"

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError(index)

    def __iter__(self) -> Any:
        index = 0
        while True:
            try:
                item = self[index]
            except IndexError:
                return
            yield item
            index += 1

    def __reversed__(self) -> Any:
        return (self[index] for index in range(len(self) - 1, -1, -1))

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        for index in range(len(self))[start:stop]:
            if value in (self[index],):
                return index
        raise ValueError

    def count(self, value: Any) -> int:
        return list(self).count(value)


class MutableSequence(Sequence):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None: ...

    @abstractmethod
    def __delitem__(self, index: Any) -> None: ...

    @abstractmethod
    def insert(self, index: int, value: Any) -> None: ...

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values):
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        for _ in range(len(self)):
            self.pop()

    def reverse(self) -> None:
        for index, value in enumerate(list(self)[::-1]):
            self[index] = value

    def __iadd__(self, values: Any) -> MutableSequence:
        self.extend(values)
        return self


def _register_builtins() -> None:
    members: dict[ABCMeta, list[type]] = {
        Sequence: [tuple, str, range, bytes],
        MutableSequence: [list, bytearray],
        Set: [frozenset],
        MutableSet: [set],
        Mapping: [_sotto.MappingProxyType],
        MutableMapping: [dict],
        KeysView: [type({}.keys())],
        ValuesView: [type({}.values())],
        ItemsView: [type({}.items())],
    }
    for interface, classes in members.items():
        for cls in classes:
            interface.register(cls)


_register_builtins()

"""Containers that keep their items in other containers."""

from __future__ import annotations

from reprlib import recursive_repr

from .abc import Mapping, MutableMapping, MutableSequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class ChainMap(MutableMapping):
    def __init__(self, *maps: Any) -> None:
        self.maps = [*maps] if maps else [{}]

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __contains__(self, key: object) -> bool:
        return any(key in layer for layer in self.maps)

    def get(self, key: Any, default: Any = None) -> Any:
        return default if key not in self else self[key]

    def __keys(self) -> dict[Any, None]:
        return {key: None for layer in reversed(self.maps) for key in layer}

    def __iter__(self) -> Iterator[Any]:
        return iter(self.__keys())

    def __len__(self) -> int:
        return len(self.__keys())

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        return self.maps[0].pop(key, *default)

    def popitem(self) -> tuple[Any, Any]:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def new_child(self, m: Any = None, **named: Any) -> ChainMap:
        if m is not None and named:
            m.update(named)
        return type(self)(named if m is None else m, *self.maps)

    @property
    def parents(self) -> ChainMap:
        return type(self)(*self.maps[1:])

    def copy(self) -> ChainMap:
        first, *others = self.maps
        return type(self)(first.copy(), *others)

    __copy__ = copy

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        merged = self.copy()
        merged.update(other)
        return merged

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(self.maps)[1:-1]})"


def _unwrapped(value: Any) -> Any:
    return value.data if isinstance(value, _Wrapper) else value


def _forwarded(name: str) -> Any:
    def method(self: _Wrapper, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(self.data, name)(*args, **kwargs)

    return method


def _compared(name: str) -> Any:
    return lambda self, other: getattr(self.data, name)(_unwrapped(other))


class _Wrapper:
    data: Any

    __len__ = _forwarded("__len__")
    __contains__ = _forwarded("__contains__")
    __setitem__ = _forwarded("__setitem__")
    __delitem__ = _forwarded("__delitem__")
    __repr__ = _forwarded("__repr__")

    def copy(self) -> Any:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), data=self.data.copy())
        return twin

    __copy__ = copy


class UserDict(_Wrapper, MutableMapping):
    def __init__(self, source: Any = None, /, **named: Any) -> None:
        self.data = {}
        self.update(() if source is None else source, **named)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)  # type: ignore[attr-defined]
        return self.data[key]

    __iter__ = _forwarded("__iter__")

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> UserDict:
        return cls(dict.fromkeys(iterable, value))

    def __or__(self, other: Any) -> UserDict:
        return type(self)(self.data | _unwrapped(other))

    def __ror__(self, other: Any) -> UserDict:
        return type(self)(_unwrapped(other) | self.data)

    def __ior__(self, other: Any) -> UserDict:
        self.data |= _unwrapped(other)
        return self


class UserList(_Wrapper, MutableSequence):
    def __init__(self, initlist: Iterable[Any] | None = None) -> None:
        self.data = [] if initlist is None else list(initlist)

    def __getitem__(self, index: Any) -> Any:
        found = self.data[index]
        return type(self)(found) if isinstance(index, slice) else found

    def __add__(self, other: Iterable[Any]) -> UserList:
        return type(self)([*self.data, *other])

    def __radd__(self, other: Iterable[Any]) -> UserList:
        return type(self)([*other, *self.data])

    def __mul__(self, times: int) -> UserList:
        return type(self)(self.data * times)

    def __imul__(self, times: int) -> UserList:
        self.data *= times
        return self

    def extend(self, values: Iterable[Any]) -> None:
        self.data.extend(_unwrapped(values))

    __rmul__ = __mul__
    __eq__ = _compared("__eq__")
    __lt__ = _compared("__lt__")
    __le__ = _compared("__le__")
    __gt__ = _compared("__gt__")
    __ge__ = _compared("__ge__")
    append = _forwarded("append")
    clear = _forwarded("clear")
    count = _forwarded("count")
    index = _forwarded("index")
    insert = _forwarded("insert")
    pop = _forwarded("pop")
    remove = _forwarded("remove")
    reverse = _forwarded("reverse")
    sort = _forwarded("sort")

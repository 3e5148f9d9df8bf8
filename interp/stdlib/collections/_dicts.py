"""The subclasses of `dict`. Their items are in the dict itself, where the tracer sees them."""

from __future__ import annotations

from reprlib import recursive_repr

from .abc import ItemsView, KeysView, Mapping, ValuesView, _pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any


class _OrderedView:
    """One of the views of a dict, under the name that it has for an `OrderedDict`."""

    __slots__ = ()
    _mapping: Any

    def __iter__(self) -> Iterator[Any]:
        return iter(self._mapping)

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self._mapping)

    def __contains__(self, item: object) -> bool:
        return item in self._mapping

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"


class odict_keys(_OrderedView, KeysView):
    __slots__ = ()


class odict_values(_OrderedView, ValuesView):
    __slots__ = ()


class odict_items(_OrderedView, ItemsView):
    __slots__ = ()


class OrderedDict(dict):
    """Every insertion goes through `__setitem__`, since subclasses count on seeing each one."""

    def __init__(self, source: Any = (), /, **named: Any) -> None:
        OrderedDict.update(self, source, **named)

    def update(self, source: Any = (), /, **named: Any) -> None:
        for key, value in _pairs(source, named):
            self[key] = value

    def keys(self) -> Any:
        return odict_keys(dict.keys(self))

    def values(self) -> Any:
        return odict_values(dict.values(self))

    def items(self) -> Any:
        return odict_items(dict.items(self))

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> Any:
        result = cls()
        for key in iterable:
            result[key] = value
        return result

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("dictionary is empty")
        if last:
            return dict.popitem(self)
        key = next(dict.__iter__(self))
        return key, dict.pop(self, key)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        value = dict.pop(self, key)
        if last:
            dict.__setitem__(self, key, value)
            return
        reordered = [(key, value), *dict.items(self)]
        dict.clear(self)
        dict.update(self, reordered)

    def copy(self) -> OrderedDict:
        return type(self)(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), vars(self) or None, None, iter(self.items())

    def __eq__(self, other: object) -> bool:
        equal = dict.__eq__(self, other)
        if equal is True and isinstance(other, OrderedDict):
            return list(self) == list(other)
        return equal

    def __ne__(self, other: object) -> bool:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal

    def __ior__(self, other: Any) -> OrderedDict:
        self.update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return type(self)({**self, **other}) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)({**other, **self}) if isinstance(other, dict) else NotImplemented

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.items()) if self else ''})"


class defaultdict(dict):
    default_factory: Any = None

    def __init__(self, default_factory: Any = None, /, *args: Any, **named: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        dict.__init__(self, *args, **named)
        object.__setattr__(self, "default_factory", default_factory)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def copy(self) -> defaultdict:
        return type(self)(self.default_factory, self)

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = () if self.default_factory is None else (self.default_factory,)
        return type(self), arguments, None, None, iter(self.items())

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return type(self)(self.default_factory, {**self, **other})

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return type(self)(self.default_factory, {**other, **self})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"


def _multiset_operators(combine: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """An operator and its in-place form. Both keep only the counts that come out positive."""

    def fresh(self: Counter, other: object) -> Any:
        return in_place(Counter(self), other) if isinstance(other, Counter) else NotImplemented

    def in_place(self: Counter, other: Any) -> Counter:
        for key in {**self, **other}:
            count = combine(self[key], other.get(key, 0))
            if count > 0:
                self[key] = count
            else:
                del self[key]
        return self

    return fresh, in_place


def _multiset_comparison(holds: Callable[[list[Any]], bool]) -> Any:
    """`holds` judges the differences between the two counts of each key."""

    def compare(self: Counter, other: object) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return holds([self[key] - other[key] for key in {**self, **other}])

    return compare


class Counter(dict):
    def __init__(self, iterable: Any = None, /, **counts: Any) -> None:
        self.update(iterable, **counts)

    @classmethod
    def fromkeys(cls, *args: Any) -> Any:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def __tally(self, source: Any, sign: int) -> None:
        if isinstance(source, Mapping):
            for key, count in source.items():
                self[key] = self.get(key, 0) + sign * count
        elif source is not None:
            for key in source:
                self[key] = self.get(key, 0) + sign

    def update(self, iterable: Any = None, /, **counts: Any) -> None:
        self.__tally(iterable, 1)
        self.__tally(counts or None, 1)

    def subtract(self, iterable: Any = None, /, **counts: Any) -> None:
        self.__tally(iterable, -1)
        self.__tally(counts or None, -1)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def copy(self) -> Counter:
        return type(self)(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    __add__, __iadd__ = _multiset_operators(lambda a, b: a + b)
    __sub__, __isub__ = _multiset_operators(lambda a, b: a - b)
    __or__, __ior__ = _multiset_operators(max)
    __and__, __iand__ = _multiset_operators(min)
    __eq__ = _multiset_comparison(lambda gaps: not any(gaps))
    __ne__ = _multiset_comparison(any)
    __le__ = _multiset_comparison(lambda gaps: max(gaps, default=0) <= 0)
    __ge__ = _multiset_comparison(lambda gaps: min(gaps, default=0) >= 0)
    __lt__ = _multiset_comparison(lambda gaps: any(gaps) and max(gaps) <= 0)
    __gt__ = _multiset_comparison(lambda gaps: any(gaps) and min(gaps) >= 0)

    def __pos__(self) -> Counter:
        return self + Counter()

    def __neg__(self) -> Counter:
        return Counter() - self

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"

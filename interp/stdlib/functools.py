"""Functions that make or change functions."""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__")
WRAPPER_UPDATES = ("__dict__",)
_ABSENT: Any = object()


def update_wrapper(
    wrapper: Any,
    wrapped: Any,
    assigned: Iterable[str] = WRAPPER_ASSIGNMENTS,
    updated: Iterable[str] = WRAPPER_UPDATES,
) -> Any:
    for name in assigned:
        value = getattr(wrapped, name, _ABSENT)
        if value is not _ABSENT:
            setattr(wrapper, name, value)
    for name in updated:
        if entries := getattr(wrapped, name, None):
            getattr(wrapper, name).update(entries)
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(
    wrapped: Any,
    assigned: Iterable[str] = WRAPPER_ASSIGNMENTS,
    updated: Iterable[str] = WRAPPER_UPDATES,
) -> Callable[[Any], Any]:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


@_sotto.as_builtin
def reduce(function: Callable[..., Any], iterable: Iterable[Any], total: Any = _ABSENT, /) -> Any:
    for item in iterable:
        total = item if total is _ABSENT else function(total, item)
    if total is _ABSENT:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


class partial:
    __slots__ = ("__dict__", "__weakref__", "args", "func", "keywords")
    func: Callable[..., Any]
    args: tuple[Any, ...]
    keywords: dict[str, Any]

    def __new__(cls, func: Any, /, *args: Any, **keywords: Any) -> partial:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        self = object.__new__(cls)
        if type(func) is partial and not vars(func):
            args, keywords, func = func.args + args, func.keywords | keywords, func.func
        self.func, self.args, self.keywords = func, args, keywords
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.func,)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **(self.keywords | keywords))

    def __class_getitem__(cls, arguments: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, arguments)

    def __repr__(self) -> str:
        shown = [repr(value) for value in (self.func, *self.args)]
        shown += [f"{name}={value!r}" for name, value in self.keywords.items()]
        title = "functools.partial" if type(self) is partial else type(self).__name__
        return f"{title}({', '.join(shown)})"


def _bind(member: Any, instance: Any, owner: type | None) -> Any:
    """What `member` becomes when it is found on the class of `instance`."""
    if hasattr(member, "__get__"):
        return member.__get__(instance, owner)
    return member if instance is None else _sotto.MethodType(member, instance)


class partialmethod:
    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None and not isinstance(self.func, (classmethod, staticmethod)):
            return lambda first, /, *args, **kwargs: self.__get__(first, owner)(*args, **kwargs)
        return partial(_bind(self.func, instance, owner), *self.args, **self.keywords)


class cached_property:
    def __init__(self, func: Callable[[Any], Any]) -> None:
        self.func = func
        self.attrname: str | None = None
        self.__doc__ = func.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.attrname = name

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        if self.attrname is None or not hasattr(instance, "__dict__"):
            raise TypeError("cached_property needs a name in its class and an instance `__dict__`")
        known = instance.__dict__
        if self.attrname not in known:
            known[self.attrname] = self.func(instance)
        return known[self.attrname]


class _Comparable:
    __slots__ = ("compare", "obj")

    def __init__(self, compare: Callable[[Any, Any], Any], obj: Any) -> None:
        self.compare, self.obj = compare, obj

    def __lt__(self, other: Any) -> bool:
        return self.compare(self.obj, other.obj) < 0

    def __le__(self, other: Any) -> bool:
        return self.compare(self.obj, other.obj) <= 0

    def __eq__(self, other: Any) -> bool:
        return self.compare(self.obj, other.obj) == 0


@_sotto.as_builtin
def cmp_to_key(mycmp: Callable[[Any, Any], Any]) -> Callable[[Any], Any]:
    return partial(_Comparable, mycmp)


# For each ordering: whether it holds when the left side is the smaller, and when both are equal.
_ORDERINGS = {
    "__lt__": (True, False),
    "__le__": (True, True),
    "__gt__": (False, False),
    "__ge__": (False, True),
}


def _derive_ordering(wanted: str, known: str) -> Callable[[Any, Any], Any]:
    same_direction = _ORDERINGS[wanted][0] == _ORDERINGS[known][0]
    wanted_if_equal, known_if_equal = _ORDERINGS[wanted][1], _ORDERINGS[known][1]

    def ordering(self: Any, other: Any) -> Any:
        holds = getattr(type(self), known)(self, other)
        if holds is NotImplemented:
            return holds
        if_unequal = bool(holds) == same_direction
        may_be_equal = bool(holds) == known_if_equal
        if may_be_equal and if_unequal != wanted_if_equal and self == other:
            return wanted_if_equal
        return if_unequal

    ordering.__name__ = wanted
    return ordering


def total_ordering(cls: Any) -> Any:
    defined = [
        name for name in _ORDERINGS if getattr(cls, name, None) is not getattr(object, name, None)
    ]
    if not defined:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in _ORDERINGS:
        if name not in defined:
            setattr(cls, name, _derive_ordering(name, defined[0]))
    return cls


class _CacheInfo(tuple):
    __slots__ = ()
    hits = property(lambda self: self[0])
    misses = property(lambda self: self[1])
    maxsize = property(lambda self: self[2])
    currsize = property(lambda self: self[3])

    def __repr__(self) -> str:
        return "CacheInfo(hits={}, misses={}, maxsize={}, currsize={})".format(*self)


class _Memoized:
    """A function with its results, the least recently used first.

    An object that a trace has made has no address to hash yet. A result for it waits in a list,
    as do those that follow, until a later call can file them.
    """

    __slots__ = "__dict__ __weakref__ _hits _limit _misses _results _typed _unfiled".split()
    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any], limit: int | None, typed: bool) -> None:
        self._limit, self._typed = limit, typed
        self.cache_clear()
        update_wrapper(self, function)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        key = (*args, _ABSENT, *kwargs.items()) if kwargs else args
        if self._typed:
            key += tuple([type(value) for value in (*args, *kwargs.values())])
        elif len(key) == 1 and type(key[0]) in (int, str):
            key = key[0]
        results = self._results
        while self._unfiled and not _sotto.awaits_address(self._unfiled[0][0]):
            self._file(*self._unfiled.pop(0))
        result = _ABSENT if _sotto.awaits_address(key) else results.get(key, _ABSENT)
        for other, waiting in self._unfiled:
            result = waiting if other == key else result
        if result is _ABSENT:
            self._misses += 1
            result = self.__wrapped__(*args, **kwargs)
        else:
            self._hits += 1
            if not self._unfiled and (self._limit is None or len(results) == 1):
                return result
        if self._unfiled or _sotto.awaits_address(key):
            self._unfiled.append((key, result))
        else:
            self._file(key, result)
        return result

    def _file(self, key: Any, result: Any) -> None:
        self._results.pop(key, None)
        self._results[key] = result
        if self._limit is not None and len(self._results) > self._limit:
            del self._results[next(iter(self._results))]

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else _sotto.MethodType(self, instance)

    def __deepcopy__(self, memo: Any) -> _Memoized:
        return self

    def __copy__(self) -> _Memoized:
        return self

    def cache_clear(self) -> None:
        self._results: dict[Any, Any] = {}
        self._unfiled: list[tuple[Any, Any]] = []
        self._hits = self._misses = 0

    def cache_info(self) -> _CacheInfo:
        while self._unfiled:
            self._file(*self._unfiled.pop(0))
        return _CacheInfo((self._hits, self._misses, self._limit, len(self._results)))

    def cache_parameters(self) -> dict[str, Any]:
        return {"maxsize": self._limit, "typed": self._typed}


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _Memoized(maxsize, 128, typed)
    if maxsize is not None and not isinstance(maxsize, int):
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda function: _Memoized(function, maxsize and max(maxsize, 0), typed)


def cache(function: Callable[..., Any], /) -> _Memoized:
    return _Memoized(function, None, False)


class _Dispatcher:
    """Implementations of one function, chosen by the class of an argument."""

    def __init__(self, default: Any) -> None:
        self.registry: dict[type, Any] = {object: default}

    def dispatch(self, cls: type) -> Any:
        """The implementation for the nearest base, unless an abstract class is nearer still."""
        best = next(base for base in cls.__mro__ if base in self.registry)
        for candidate in self.registry:
            if issubclass(cls, candidate) and issubclass(candidate, best):
                best = candidate
        return self.registry[best]

    def register(self, cls: Any, func: Any = None) -> Any:
        choices = getattr(cls, "__args__", (cls,))
        if all(isinstance(choice, type) for choice in choices):
            if func is None:
                return lambda function: self.register(cls, function)
            self.registry.update(dict.fromkeys(choices, func))
            return func
        from typing import get_type_hints

        hints = get_type_hints(getattr(cls, "__func__", cls)) if func is None else None
        if not hints:
            raise TypeError(f"Invalid first argument to `register()`: {cls!r}")
        return self.register(next(iter(hints.values())), cls)


def singledispatch(func: Callable[..., Any]) -> Any:
    table = _Dispatcher(func)

    def generic(*args: Any, **kwargs: Any) -> Any:
        if not args:
            raise TypeError(f"{func.__name__} requires at least 1 positional argument")
        return table.dispatch(args[0].__class__)(*args, **kwargs)

    vars(generic).update(register=table.register, dispatch=table.dispatch, registry=table.registry)
    return update_wrapper(generic, func)


class singledispatchmethod(_Dispatcher):
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        def generic(*args: Any, **kwargs: Any) -> Any:
            return _bind(self.dispatch(args[0].__class__), instance, owner)(*args, **kwargs)

        vars(generic).update(register=self.register)
        return update_wrapper(generic, self.registry[object])

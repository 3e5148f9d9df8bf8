"""Python's operators as functions, and callables that pick items, attributes and methods."""

from __future__ import annotations

from _operator import index, invert

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any
else:
    from _operator import *  # noqa: F403

inv = invert


def _check_concatenable(a: Any) -> None:
    if not hasattr(type(a), "__getitem__") or isinstance(a, dict):
        raise TypeError(f"{type(a).__name__!r} object can't be concatenated")


@_sotto.as_builtin
def concat(a: Any, b: Any, /) -> Any:
    _check_concatenable(a)
    return a + b


@_sotto.as_builtin
def iconcat(a: Any, b: Any, /) -> Any:
    _check_concatenable(a)
    a += b
    return a


@_sotto.as_builtin
def countOf(a: Iterable[Any], b: Any, /) -> int:
    return sum(1 for item in a if item is b or item == b)


@_sotto.as_builtin
def indexOf(a: Iterable[Any], b: Any, /) -> int:
    for position, item in enumerate(a):
        if item is b or item == b:
            return position
    raise ValueError("sequence.index(x): x not in sequence")


@_sotto.as_builtin
def call(obj: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return obj(*args, **kwargs)


@_sotto.as_builtin
def _may_have_hint(obj: Any) -> bool:
    """Whether CPython's version of it might. Some of its iterators are generators here."""
    kind = type(obj)
    if kind.__module__ != "builtins":
        return (kind.__module__, kind.__name__) == ("itertools", "repeat")
    if kind.__name__ == "generator":
        return bool(_sotto.is_in_library(obj.gi_code.co_filename.partition("/")[2]))
    return kind is reversed or kind.__name__.endswith("iterator")


def length_hint(obj: Any, default: int = 0, /) -> int:
    default = index(default)
    try:
        return len(obj)
    except TypeError:
        pass
    method = getattr(type(obj), "__length_hint__", None)
    if method is None and _may_have_hint(obj):
        raise _sotto.unsupported(f"operator.length_hint of a '{type(obj).__name__}'")
    try:
        hint = NotImplemented if method is None else method(obj)
    except TypeError:
        return default
    if hint is NotImplemented:
        return default
    if not isinstance(hint, int):
        raise TypeError(f"__length_hint__ must be an integer, not {type(hint).__name__}")
    if hint < 0:
        raise ValueError("__length_hint__() should return >= 0")
    return hint


def _spell(picker: object, args: Iterable[Any], /, **kwargs: Any) -> str:
    parts = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
    return f"operator.{type(picker).__name__}({', '.join(parts)})"


def _follow(obj: Any, path: list[str]) -> Any:
    for name in path:
        obj = getattr(obj, name)
    return obj


class attrgetter:
    """`attrgetter("a.b", "c")(x)` is `(x.a.b, x.c)`; with one name, the result is no tuple."""

    __slots__ = ("_paths",)

    def __init__(self, attr: str, /, *attrs: str) -> None:
        names = (attr, *attrs)
        if not all(isinstance(name, str) for name in names):
            raise TypeError("attribute name must be a string")
        self._paths = tuple(name.split(".") for name in names)

    def __call__(self, obj: Any, /) -> Any:
        if len(self._paths) == 1:
            return _follow(obj, self._paths[0])
        return tuple([_follow(obj, path) for path in self._paths])

    def __repr__(self) -> str:
        return _spell(self, map(".".join, self._paths))


class itemgetter:
    """`itemgetter(1, "k")(x)` is `(x[1], x["k"])`; with one key, the result is no tuple."""

    __slots__ = ("_keys",)

    def __init__(self, item: Any, /, *items: Any) -> None:
        self._keys = (item, *items)

    def __call__(self, obj: Any, /) -> Any:
        if len(self._keys) == 1:
            return obj[self._keys[0]]
        return tuple([obj[key] for key in self._keys])

    def __repr__(self) -> str:
        return _spell(self, self._keys)


class methodcaller:
    """`methodcaller("f", 1, k=2)(x)` is `x.f(1, k=2)`."""

    __slots__ = ("_args", "_kwargs", "_name")

    def __init__(self, name: str, /, *args: Any, **kwargs: Any) -> None:
        if not isinstance(name, str):
            raise TypeError("method name must be a string")
        self._name, self._args, self._kwargs = name, args, kwargs

    def __call__(self, obj: Any, /) -> Any:
        return getattr(obj, self._name)(*self._args, **self._kwargs)

    def __repr__(self) -> str:
        return _spell(self, (self._name, *self._args), **self._kwargs)


_WITHOUT_DUNDER = (
    "attrgetter countOf indexOf is_ is_not itemgetter length_hint methodcaller truth".split()
)
__all__ = sorted(name for name in globals() if name[0].islower() and name != "annotations")
globals().update(
    {f"__{name.rstrip('_')}__": globals()[name] for name in __all__ if name not in _WITHOUT_DUNDER}
)

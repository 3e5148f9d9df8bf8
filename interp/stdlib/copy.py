"""Shallow and deep copies."""

from __future__ import annotations

from _weakref import ref

import _sotto
from _reduce import contents, native_recipe, new_arguments, override

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Error(Exception):
    pass


error = Error

# Instances of these are their own copies.
_ATOMIC = (
    int,
    float,
    complex,
    str,
    bool,
    type(None),
    bytes,
    range,
    property,
    ref,
    type(...),
    type(NotImplemented),
    _sotto.FunctionType,
    _sotto.BuiltinFunctionType,
    _sotto.CodeType,
)
_ABSENT: Any = object()
_SEARCH_LIMIT = 64


class _Memo(dict):
    """The copies made so far.

    A `__deepcopy__` method expects a dict keyed by `id`, but asking for an address breaks a trace.
    So the first copies go in a list that is searched with `is`, and enter the dict only when
    someone looks there.
    """

    def __init__(self) -> None:
        self.unfiled: list[tuple[Any, Any]] = []

    def _file(self) -> None:
        while self.unfiled:
            _file_by_address(self, *self.unfiled.pop())

    def __contains__(self, key: object) -> bool:
        self._file()
        return dict.__contains__(self, key)

    def __getitem__(self, key: Any) -> Any:
        self._file()
        return dict.__getitem__(self, key)

    def get(self, key: Any, default: Any = None, /) -> Any:
        self._file()
        return dict.get(self, key, default)


def _file_by_address(memo: dict[Any, Any], original: Any, twin: Any) -> None:
    memo[id(original)] = twin
    # While the original lives, nothing else can take its address.
    memo.setdefault(id(memo), []).append(original)


def _remember(memo: dict[Any, Any], original: Any, twin: Any) -> Any:
    if type(memo) is _Memo and len(memo.unfiled) < _SEARCH_LIMIT and not memo:
        memo.unfiled.append((original, twin))
    else:
        _file_by_address(memo, original, twin)
    return twin


def _recall(memo: dict[Any, Any], original: Any) -> Any:
    if memo:
        return memo.get(id(original), _ABSENT)
    if type(memo) is _Memo:
        for known, twin in memo.unfiled:
            if known is original:
                return twin
    return _ABSENT


def _allocate(cls: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return cls.__new__(cls, *args, **kwargs)


def _recipe(original: Any) -> Any:
    """What `__reduce_ex__` would return, but with no need of `copyreg`."""
    cls = type(original)
    if override(cls, "__reduce_ex__") or override(cls, "__reduce__"):
        return original.__reduce_ex__(4)
    if recipe := native_recipe(original):
        return recipe
    if cls is _sotto.MethodType:
        return cls, (original.__func__, original.__self__)
    if cls.__module__ == "builtins" and cls is not object:
        raise _sotto.unsupported(f"copying a '{cls.__name__}' object")
    return _allocate, (cls, *new_arguments(original)), *contents(original)


def _restore(twin: Any, state: Any) -> None:
    if hasattr(type(twin), "__setstate__"):
        twin.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    if attributes:
        twin.__dict__.update(attributes)
    for name, value in slots.items() if slots else ():
        object.__setattr__(twin, name, value)


def _rebuild(original: Any, memo: dict[Any, Any] | None) -> Any:
    """Follows the recipe, with deep copies of its parts if there is a memo."""

    def part(value: Any) -> Any:
        return value if memo is None else deepcopy(value, memo)

    recipe = _recipe(original)
    if isinstance(recipe, str):
        return original
    make, arguments, *optional = recipe
    state, items, pairs = [*optional, None, None, None][:3]
    twin = make(*[part(argument) for argument in arguments])
    if memo is not None:
        _remember(memo, original, twin)
    items = [] if items is None else map(part, items)
    pairs = [] if pairs is None else ((part(key), part(value)) for key, value in pairs)
    return _fill(twin, part(state), items, pairs)


def _fill(twin: Any, state: Any, items: Any, pairs: Any) -> Any:
    if state is not None:
        _restore(twin, state)
    for item in items:
        twin.append(item)
    for key, value in pairs:
        twin[key] = value
    return twin


def copy(x: Any) -> Any:
    cls = type(x)
    if cls in (list, dict, set):
        return x.copy()
    if cls in _ATOMIC or cls in (tuple, frozenset, slice) or isinstance(x, type):
        return x
    return cls.__copy__(x) if hasattr(cls, "__copy__") else _rebuild(x, None)


def _deep_tuple(original: tuple[Any, ...], memo: dict[Any, Any]) -> tuple[Any, ...]:
    items = [deepcopy(item, memo) for item in original]
    if all([new is old for new, old in zip(items, original, strict=True)]):
        return original
    # If the tuple is part of a cycle, copying its items has copied it too.
    twin = _recall(memo, original)
    return _remember(memo, original, tuple(items)) if twin is _ABSENT else twin


def deepcopy(x: Any, memo: dict[Any, Any] | None = None) -> Any:
    cls = type(x)
    if cls in _ATOMIC or isinstance(x, type):
        return x
    if memo is None:
        memo = _Memo()
    twin = _recall(memo, x)
    if twin is not _ABSENT:
        return twin
    if cls is tuple:
        return _deep_tuple(x, memo)
    if cls is list:
        twin = _remember(memo, x, [])
        for item in x:
            twin.append(deepcopy(item, memo))
    elif cls is dict:
        twin = _remember(memo, x, {})
        for key, value in x.items():
            twin[deepcopy(key, memo)] = deepcopy(value, memo)
    elif hasattr(cls, "__deepcopy__"):
        twin = _remember(memo, x, x.__deepcopy__(memo))
    else:
        twin = _rebuild(x, memo)
    return twin

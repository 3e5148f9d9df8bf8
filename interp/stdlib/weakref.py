"""References and containers that do not keep their objects alive."""

from __future__ import annotations

from _weakref import ref
from collections.abc import MutableMapping, MutableSet

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

ReferenceType = ref


def _forgetter(container: Any, *key: Any) -> Callable[[Any], None]:
    """A callback that drops a dead entry, without keeping its container alive."""
    weak_container = ref(container)

    def forget(dead: Any) -> None:
        owner = weak_container()
        if owner is not None:
            owner._forget(dead, *key)

    return forget


class _WeakDictionary(MutableMapping):
    """Iteration works on a copy, since an entry may vanish at any moment."""

    def __init__(self, source: Any = None, /, **named: Any) -> None:
        self.data: dict[Any, Any] = {}
        self.update(() if source is None else source, **named)

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self.items())

    def keys(self) -> Any:
        return iter(self)

    def values(self) -> Any:
        return (value for _, value in self.items())

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return type(self)(self.items())

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"


class WeakKeyDictionary(_WeakDictionary):
    def _forget(self, dead: Any) -> None:
        self.data.pop(dead, None)

    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[ref(key, _forgetter(self))] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]

    def __contains__(self, key: object) -> bool:
        try:
            return ref(key) in self.data
        except TypeError:
            return False

    def items(self) -> Any:
        for weak_key, value in list(self.data.items()):
            if (key := weak_key()) is not None:
                yield key, value

    def keyrefs(self) -> list[Any]:
        return list(self.data)


class WeakValueDictionary(_WeakDictionary):
    def _forget(self, dead: Any, key: Any) -> None:
        if self.data.get(key) is dead:
            del self.data[key]

    def __getitem__(self, key: Any) -> Any:
        value = self.data[key]()
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = ref(value, _forgetter(self, key))

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def items(self) -> Any:
        for key, weak_value in list(self.data.items()):
            if (value := weak_value()) is not None:
                yield key, value

    def valuerefs(self) -> list[Any]:
        return list(self.data.values())


class WeakSet(MutableSet):
    def __init__(self, data: Iterable[Any] | None = None) -> None:
        self.__members = WeakKeyDictionary()
        self.update(() if data is None else data)

    def __len__(self) -> int:
        return len(self.__members)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.__members)

    def __contains__(self, item: object) -> bool:
        return item in self.__members

    def add(self, item: Any) -> None:
        self.__members[item] = None

    def discard(self, item: Any) -> None:
        self.__members.pop(item, None)

    def update(self, other: Iterable[Any]) -> None:
        for item in other:
            self.add(item)

    def copy(self) -> WeakSet:
        return type(self)(self)

    __copy__ = copy


class WeakMethod(ref):
    """A reference to the instance, which binds the method to it again when called."""

    __function: Any

    def __new__(cls, method: Any, callback: Any = None) -> WeakMethod:
        if not isinstance(method, _sotto.MethodType):
            raise TypeError(f"argument should be a bound method, not {type(method)}")
        self = ref.__new__(cls, method.__self__, callback)
        self.__function = method.__func__
        return self

    def __call__(self) -> Any:
        instance = ref.__call__(self)
        return None if instance is None else _sotto.MethodType(self.__function, instance)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WeakMethod):
            return NotImplemented
        return self is other or (self() is not None and self() == other())

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = ref.__hash__


def _referent(weak: ProxyType) -> Any:
    target = object.__getattribute__(weak, "_target")()
    if target is None:
        raise ReferenceError("weakly-referenced object no longer exists")
    return target


def _through(operation: Callable[..., Any]) -> Any:
    return lambda self, /, *args, **kwargs: operation(_referent(self), *args, **kwargs)


class ProxyType:
    __slots__ = ("_target",)

    __getattribute__ = _through(getattr)
    __setattr__ = _through(setattr)
    __delattr__ = _through(delattr)
    __bool__ = _through(bool)
    __str__ = _through(str)
    __len__ = _through(len)
    __iter__ = _through(iter)
    __next__ = _through(next)
    __eq__ = _through(lambda target, other: target == other)
    __contains__ = _through(lambda target, item: item in target)
    __getitem__ = _through(lambda target, key: target[key])
    __setitem__ = _through(lambda target, key, value: target.__setitem__(key, value))
    __delitem__ = _through(lambda target, key: target.__delitem__(key))


class CallableProxyType(ProxyType):
    __slots__ = ()
    __call__ = _through(lambda target, /, *args, **kwargs: target(*args, **kwargs))


ProxyTypes = (ProxyType, CallableProxyType)


@_sotto.as_builtin
def proxy(target: Any, callback: Any = None, /) -> Any:
    weak = CallableProxyType() if callable(target) else ProxyType()
    object.__setattr__(weak, "_target", ref(target, callback and (lambda _: callback(weak))))
    return weak


# The finalizers that have yet to run, oldest first, each with its reference and its call.
_pending: dict[finalize, tuple[Any, ...]] = {}


class finalize:
    _runs_at_exit = False

    def __init__(self, obj: Any, func: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        self.atexit = True
        _pending[self] = (ref(obj, self), func, args, kwargs)
        if not finalize._runs_at_exit:
            import atexit

            atexit.register(_finalize_survivors)
            finalize._runs_at_exit = True

    def __call__(self, dead: Any = None) -> Any:
        if self not in _pending:
            return None
        _, func, args, kwargs = _pending.pop(self)
        return func(*args, **kwargs)

    @property
    def alive(self) -> bool:
        return self in _pending

    def peek(self) -> tuple[Any, ...] | None:
        if self not in _pending:
            return None
        weak, *call = _pending[self]
        return (weak(), *call)

    def detach(self) -> tuple[Any, ...] | None:
        details = self.peek()
        _pending.pop(self, None)
        return details


def _finalize_survivors() -> None:
    for finalizer in list(_pending)[::-1]:
        if finalizer.atexit:
            finalizer()

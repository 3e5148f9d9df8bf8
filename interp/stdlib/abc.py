"""Abstract base classes.

A subclass test writes nothing, so that `isinstance` traces like any other read. In place of a
cache, `register` records a virtual subclass in every abstract ancestor at once.
"""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function


@_sotto.as_builtin
def abstractclassmethod(function: Any) -> Any:
    return classmethod(abstractmethod(function))


@_sotto.as_builtin
def abstractstaticmethod(function: Any) -> Any:
    return staticmethod(abstractmethod(function))


class abstractproperty(property):
    __isabstractmethod__ = True


def _is_abstract(member: Any) -> bool:
    if getattr(member, "__isabstractmethod__", False):
        return True
    if isinstance(member, property):
        return any(_is_abstract(part) for part in (member.fget, member.fset, member.fdel))
    return isinstance(member, (classmethod, staticmethod)) and _is_abstract(member.__func__)


def _abstract_names(cls: type) -> frozenset[str]:
    own = vars(cls)
    names = {name for name, member in own.items() if _is_abstract(member)}
    for base in cls.__bases__:
        for name in getattr(base, "__abstractmethods__", ()):
            if name not in own and _is_abstract(getattr(cls, name, None)):
                names.add(name)
    return frozenset(names)


def update_abstractmethods(cls: Any) -> Any:
    if isinstance(cls, ABCMeta):
        cls.__abstractmethods__ = _abstract_names(cls)
    return cls


class ABCMeta(type):
    _abc_registered: tuple[type, ...]
    __abstractmethods__: frozenset[str]

    def __new__(
        mcls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **options: Any
    ) -> Any:
        cls = super().__new__(mcls, name, bases, {**namespace, "_abc_registered": ()}, **options)
        return update_abstractmethods(cls)

    def register(cls, subclass: Any) -> Any:
        """Makes `subclass` count as a subclass without inheriting anything."""
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if cls in subclass.__mro__:
            return subclass
        if issubclass(cls, subclass):
            raise RuntimeError("Refusing to create an inheritance cycle")
        for ancestor in cls.__mro__:
            if isinstance(ancestor, ABCMeta) and subclass not in ancestor._abc_registered:
                ancestor._abc_registered += (subclass,)
        kind = getattr(cls, "__match_kind__", None)
        if kind and subclass.__module__ != "builtins":
            subclass.__match_kind__ = kind  # type: ignore[attr-defined]
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        actual, claimed = type(instance), instance.__class__
        if cls.__subclasscheck__(actual):
            return True
        return claimed is not actual and cls.__subclasscheck__(claimed)

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        hook = getattr(cls, "__subclasshook__", None)
        verdict = hook(subclass) if hook else NotImplemented
        if verdict is not NotImplemented:
            return bool(verdict)
        return cls in subclass.__mro__ or issubclass(subclass, cls._abc_registered)


class ABC(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()

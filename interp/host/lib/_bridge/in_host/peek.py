"""Which reads are plain: those that only find what an object holds, and give the same each time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import (
    BuiltinMethodType,
    DynamicClassAttribute,
    MethodType,
    MethodWrapperType,
    ModuleType,
)

from _bridge import mirrors, reads
from _bridge.link import service

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT = object()

# Descriptors that run no code of the class's own.
_PLAIN = frozenset(
    "_tuplegetter builtin_function_or_method classmethod classmethod_descriptor function"
    " member_descriptor method_descriptor staticmethod wrapper_descriptor".split()
)


def _is_container(owner: Any) -> bool:
    kind = type(owner)
    is_like_a_mapping = hasattr(kind, "keys") and hasattr(kind, "__getitem__")
    return is_like_a_mapping or issubclass(kind, (Mapping, Sequence))


def _is_stored(owner: Any, name: str) -> bool:
    kind = type(owner)
    members = [mirrors.inherited(kind, name, _ABSENT)]
    if issubclass(kind, type):
        members.append(mirrors.inherited(owner, name, _ABSENT))
    for member in members:
        is_of_an_enum = isinstance(member, DynamicClassAttribute)
        if hasattr(type(member), "__get__") and not is_of_an_enum:
            if type(member).__name__ not in _PLAIN and not name.startswith("__"):
                return False
    if type(mirrors.inherited(kind, "__getattribute__")).__name__ != "wrapper_descriptor":
        return False
    held = getattr(owner, "__dict__", ()) if kind.__dictoffset__ else ()
    if name in held or any(member is not _ABSENT for member in members):
        return True
    hooks = held if isinstance(owner, ModuleType) else ()
    return "__getattr__" not in hooks and mirrors.inherited(kind, "__getattr__", None) is None


def _read(owner: Any, name: str, args: tuple[Any, ...]) -> Any:
    if name == "__getattribute__":
        return getattr(owner, args[0], _ABSENT)
    if name == "get":
        return owner.get(*args, _ABSENT)
    found = mirrors.invoke(None, name, owner, args, ())
    return tuple(found) if name in reads.SNAPSHOTS else found


def _is_same(a: Any, b: Any) -> bool:
    if type(a) is tuple and type(b) is tuple:
        return len(a) == len(b) and all(map(_is_same, a, b))
    is_value = type(a) in (int, float, str, bytes, MethodType, BuiltinMethodType, MethodWrapperType)
    return a is b or (is_value and type(a) is type(b) and a == b)


def _answer(owner: Any, name: str, *args: Any) -> Any:
    is_plain = name == "__subclasscheck__" or _is_container(owner)
    try:
        if is_plain or (name == "__getattribute__" and _is_stored(owner, *args)):
            found = _read(owner, name, args)
            if _is_same(found, _read(owner, name, args)):
                return () if found is _ABSENT else (found,)
    except Exception:
        pass  # The real call will raise it again.
    return None


@service
def peek(*questions: Any) -> tuple[Any, ...]:
    """For each: the answer in a tuple, an empty one if it is missing, or None if not plain."""
    return tuple([_answer(*question) for question in questions])

"""Names for the interpreter's own types, and the objects behind `list[int]` and `int | None`."""

from __future__ import annotations

from _sotto import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MappingProxyType,
    MethodType,
    ModuleType,
    TracebackType,
    unsupported,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = [
    "AsyncGeneratorType",
    "BuiltinFunctionType",
    "BuiltinMethodType",
    "CellType",
    "CodeType",
    "CoroutineType",
    "EllipsisType",
    "FrameType",
    "FunctionType",
    "GeneratorType",
    "GenericAlias",
    "GetSetDescriptorType",
    "LambdaType",
    "MappingProxyType",
    "MemberDescriptorType",
    "MethodDescriptorType",
    "MethodType",
    "ModuleType",
    "NoneType",
    "NotImplementedType",
    "SimpleNamespace",
    "TracebackType",
    "UnionType",
    "WrapperDescriptorType",
    "new_class",
    "prepare_class",
    "resolve_bases",
]

BuiltinMethodType = BuiltinFunctionType
LambdaType = FunctionType
NoneType = type(None)
EllipsisType = type(...)
NotImplementedType = type(NotImplemented)
MethodDescriptorType = type(list.append)
WrapperDescriptorType = type(int.__add__)
GetSetDescriptorType = type(vars(FunctionType)["__code__"])


class _Slotted:
    __slots__ = ("member",)


MemberDescriptorType = type(vars(_Slotted)["member"])

# Sotto refuses to call an `async def`, so these have no instances.
CoroutineType = type("coroutine", (), {"__module__": "builtins"})
AsyncGeneratorType = type("async_generator", (), {"__module__": "builtins"})


class SimpleNamespace:
    def __init__(self, /, **attributes: Any) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        from reprlib import _unless_nested  # type: ignore[attr-defined]

        title = "namespace" if type(self) is SimpleNamespace else type(self).__name__

        def fields(namespace: SimpleNamespace) -> str:
            return ", ".join([f"{name}={value!r}" for name, value in vars(namespace).items()])

        return f"{title}({_unless_nested(fields, self, '...')})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SimpleNamespace):
            return NotImplemented
        return vars(self) == vars(other)


def resolve_bases(bases: Iterable[Any]) -> tuple[Any, ...]:
    written = tuple(bases)
    resolved: list[Any] = []
    for base in written:
        if not isinstance(base, type) and hasattr(base, "__mro_entries__"):
            resolved.extend(base.__mro_entries__(written))
        else:
            resolved.append(base)
    return tuple(resolved)


def prepare_class(
    name: str, bases: tuple[Any, ...] = (), kwds: dict[str, Any] | None = None
) -> tuple[Any, Any, dict[str, Any]]:
    options = dict(kwds or {})
    metaclass = options.pop("metaclass", type)
    for base in bases:
        if isinstance(metaclass, type) and issubclass(type(base), metaclass):
            metaclass = type(base)
    prepare = getattr(metaclass, "__prepare__", None)
    return metaclass, prepare(name, bases, **options) if prepare else {}, options


def _join_metaclasses(given: type, bases: tuple[Any, ...]) -> type | None:
    """Settles a conflict that is only with the metaclass of a stand-in or of a hosted class."""
    found = list(dict.fromkeys([given, *map(type, bases)]))
    leaves = [a for a in found if not any(a is not b and issubclass(b, a) for b in found)]
    artificial = [each for each in leaves if hasattr(each, "__sotto_yields__")]
    real = [each for each in leaves if each not in artificial]
    return type(leaves[0].__name__, (*artificial, *real), {}) if len(real) < 2 else None


def new_class(
    name: str,
    bases: tuple[Any, ...] = (),
    kwds: dict[str, Any] | None = None,
    exec_body: Callable[[Any], object] | None = None,
) -> Any:
    resolved = resolve_bases(bases)
    metaclass, namespace, options = prepare_class(name, resolved, kwds)
    if exec_body:
        exec_body(namespace)
    if resolved != bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **options)


def _show_type(hint: Any) -> str:
    """How `hint` is written inside another hint."""
    if hint is ...:
        return "..."
    if type(hint) is list:
        return f"[{', '.join(map(_show_type, hint))}]"
    if isinstance(hint, (type, FunctionType)):
        module = hint.__module__
        return hint.__qualname__ if module == "builtins" else f"{module}.{hint.__qualname__}"
    return repr(hint)


def _variables_in(hints: Iterable[Any]) -> tuple[Any, ...]:
    """The type variables that `hints` mention, in order of first appearance."""
    found: list[Any] = []
    for hint in hints:
        if isinstance(hint, type):
            continue
        if hasattr(hint, "__typing_subst__"):
            found.append(hint)
        elif type(hint) is list:
            found.extend(_variables_in(hint))
        else:
            found.extend(getattr(hint, "__parameters__", ()))
    return tuple(dict.fromkeys(found))


def _substitute(alias: Any, given: Any) -> tuple[Any, ...]:
    """The arguments of `alias`, with its type variables replaced by those in `alias[given]`."""
    variables = alias.__parameters__
    values = given if isinstance(given, tuple) else (given,)
    if not variables:
        raise TypeError(f"{alias!r} is not a generic class")
    if any(type(variable).__name__ == "TypeVarTuple" for variable in variables):
        raise unsupported("substituting for a TypeVarTuple")
    if len(values) != len(variables):
        amount = "many" if len(values) > len(variables) else "few"
        raise TypeError(
            f"Too {amount} arguments for {alias!r}; actual {len(values)}, expected {len(variables)}"
        )
    chosen = dict(zip(variables, values, strict=True))

    def replace(hint: Any) -> Any:
        inner = _variables_in([hint])
        if not inner:
            return hint
        if type(hint) is list:
            return [replace(item) for item in hint]
        if inner[0] is hint:
            return hint.__typing_subst__(chosen[hint])
        return hint[tuple([chosen[variable] for variable in inner])]

    return tuple([replace(hint) for hint in alias.__args__])


class _Hint:
    """What can stand on either side of `|` in an annotation."""

    __args__: tuple[Any, ...]

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        return _variables_in(self.__args__)

    def __or__(self, other: Any) -> Any:
        return UnionType(self, other)

    def __ror__(self, other: Any) -> Any:
        return UnionType(other, self)

    def __deepcopy__(self, memo: Any) -> Any:
        return self


class GenericAlias(_Hint):
    def __init__(self, origin: Any, args: Any, /) -> None:
        self.__origin__ = origin
        self.__args__ = args if isinstance(args, tuple) else (args,)

    def __repr__(self) -> str:
        return f"{_show_type(self.__origin__)}[{', '.join(map(_show_type, self.__args__)) or '()'}]"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GenericAlias):
            return NotImplemented
        return self.__origin__ == other.__origin__ and self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash(self.__origin__)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__origin__(*args, **kwargs)

    def __getitem__(self, given: Any) -> GenericAlias:
        return GenericAlias(self.__origin__, _substitute(self, given))

    def __getattr__(self, name: str) -> Any:
        if name in ("__origin__", "__bases__"):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        return (self.__origin__,)

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError("isinstance() argument 2 cannot be a parameterized generic")

    def __subclasscheck__(self, subclass: type) -> bool:
        raise TypeError("issubclass() argument 2 cannot be a parameterized generic")


class UnionType(_Hint):
    def __new__(cls, *choices: Any) -> Any:
        members: list[Any] = []
        for choice in choices:
            if choice is None:
                choice = NoneType
            elif not isinstance(choice, (type, _Hint)):
                return NotImplemented
            for member in choice.__args__ if isinstance(choice, UnionType) else (choice,):
                if member not in members:
                    members.append(member)
        if len(members) == 1:
            return members[0]
        union = object.__new__(cls)
        union.__args__ = tuple(members)
        return union

    def __repr__(self) -> str:
        return " | ".join(["None" if t is NoneType else _show_type(t) for t in self.__args__])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, UnionType):
            return NotImplemented
        return set(self.__args__) == set(other.__args__)

    def __hash__(self) -> int:
        return hash(frozenset(self.__args__))

    def __getitem__(self, given: Any) -> Any:
        union, *others = _substitute(self, given)
        for other in others:
            union |= other
        return union

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self.__args__)

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self.__args__)

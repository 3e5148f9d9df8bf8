"""Type hints. They can be written, printed and taken apart; nothing here checks a value."""

from __future__ import annotations

import collections
import contextlib
import sys
from abc import ABCMeta
from collections import abc as interfaces
from types import (  # type: ignore[attr-defined]
    GenericAlias,
    NoneType,
    UnionType,
    _Hint,
    _show_type,
    _substitute,
    _variables_in,
)

TYPE_CHECKING = False


def _as_hint(value: object) -> object:
    if type(value) is list:
        return [_as_hint(item) for item in value]
    if issubclass(type(value), str):
        return ForwardRef(str(value))
    if hasattr(type(value), "__sotto_hint__"):  # a stand-in, which may not be compared
        return value.__sotto_hint__()  # type: ignore[attr-defined]
    return NoneType if value is None else value


def _as_tuple(given: object) -> tuple:
    return given if isinstance(given, tuple) else (given,)


def _as_hints(given: object) -> tuple:
    return tuple([_as_hint(item) for item in _as_tuple(given)])


class _Form(_Hint):
    """A hint from this module. Joining it with `|` gives a `Union`."""

    __args__: tuple = ()

    def __or__(self, other: object) -> object:
        return Union[self, other]

    def __ror__(self, other: object) -> object:
        return Union[other, self]


class _AnyType(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return cls in type(instance).__mro__

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyType):
    pass


class ForwardRef(_Form):
    def __init__(self, arg: str) -> None:
        self.__forward_arg__ = arg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ForwardRef) and self.__forward_arg__ == other.__forward_arg__

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __repr__(self) -> str:
        return f"ForwardRef({self.__forward_arg__!r})"


class TypeVar(_Form):
    def __init__(
        self,
        name: str,
        *constraints: object,
        bound: object = None,
        covariant: bool = False,
        contravariant: bool = False,
    ) -> None:
        self.__name__ = name
        self.__constraints__ = _as_hints(constraints)
        self.__bound__ = None if bound is None else _as_hint(bound)
        self.__covariant__, self.__contravariant__ = covariant, contravariant

    def __typing_subst__(self, value: object) -> object:
        return _as_hint(value)

    def __repr__(self) -> str:
        return (
            "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        ) + self.__name__


class ParamSpec(TypeVar):
    args = property(lambda self: _Special(f"{self.__name__}.args", prefix=""))
    kwargs = property(lambda self: _Special(f"{self.__name__}.kwargs", prefix=""))


class TypeVarTuple(_Form):
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __iter__(self) -> object:
        return iter([Unpack[self]])

    def __typing_subst__(self, value: object) -> object:
        return value

    def __repr__(self) -> str:
        return self.__name__


class NewType(_Form):
    def __init__(self, name: str, tp: object) -> None:
        self.__name__, self.__supertype__ = name, tp
        self.__module__ = sys._getframe(1).f_globals.get("__name__", "__main__")

    def __call__(self, value: object) -> object:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__name__}"


class _Alias(_Form):
    """A subscripted hint. `title` is how the part before the bracket prints."""

    def __init__(self, origin, title: str, args: tuple = ()) -> None:  # type: ignore[no-untyped-def]
        self.__origin__, self._title, self.__args__ = origin, title, args

    def _with(self, args: tuple) -> object:
        return (
            _union(args) if self.__origin__ is Union else _Alias(self.__origin__, self._title, args)
        )

    def __getitem__(self, given: object) -> object:
        return self._with(_substitute(self, given))

    def _identity(self) -> tuple:
        if self.__origin__ in (Union, Literal):
            return self.__origin__, frozenset([(type(arg), arg) for arg in self.__args__])
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, UnionType):
            other = _union(other.__args__)
        return isinstance(other, _Alias) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(frozenset(self.__args__) if self.__origin__ is Union else self.__origin__)

    def __repr__(self) -> str:
        title, args = self._title, self.__args__
        if self.__origin__ is Union and len(args) == 2 and NoneType in args:
            title, args = "typing.Optional", tuple([arg for arg in args if arg is not NoneType])
        return f"{title}[{', '.join(map(_show_type, args)) or '()'}]"

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        if self.__origin__ in (list, tuple, dict, set, frozenset):
            name = self._title.removeprefix("typing.")
            raise TypeError(
                f"Type {name} cannot be instantiated; use {self.__origin__.__name__}() instead"
            )
        return self.__origin__(*args, **kwargs)

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") and name not in ("__name__", "__qualname__"):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: tuple) -> tuple:
        origin, later = self.__origin__, bases[bases.index(self) + 1 :]
        generic_follows = any(isinstance(base, _Alias) or base is Protocol for base in later)
        if origin is Generic:
            return () if generic_follows or Protocol in bases else (Generic,)
        return (origin,) if generic_follows or issubclass(origin, Generic) else (origin, Generic)

    def __instancecheck__(self, instance: object) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls: type) -> bool:
        if self.__origin__ is not Union:
            raise TypeError("Subscripted generics cannot be used with class and instance checks")
        return issubclass(cls, self.__args__)


class _Synonym(_Alias):
    """A name such as `List`, which stands for a class until it is subscripted."""

    def __getitem__(self, given: object) -> object:
        return self._with(_as_hints(given))

    def __subclasscheck__(self, cls: type) -> bool:
        return issubclass(cls, self.__origin__)

    def __repr__(self) -> str:
        return self._title


class _Annotated(_Alias):
    def __init__(self, hint: object, *metadata: object) -> None:
        if isinstance(hint, _Annotated):
            metadata, hint = hint.__metadata__ + metadata, hint.__origin__
        super().__init__(hint, "typing.Annotated", (hint,))
        self.__metadata__: tuple = metadata

    def _with(self, args: tuple) -> object:
        return _Annotated(args[0], *self.__metadata__)

    def _identity(self) -> tuple:
        return Annotated, self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        return f"{self._title}[{_show_type(self.__origin__)}, {repr([*self.__metadata__])[1:-1]}]"


class _Special(_Form):
    """A name that is not a class. `subscript` makes the hint from what stands in its brackets."""

    def __init__(self, name: str, subscript: object = None, prefix: str = "typing.") -> None:
        self.__name__, self._title, self._subscript = name, prefix + name, subscript

    def __getitem__(self, given: object) -> object:
        if not callable(self._subscript):
            raise TypeError(f"{self} is not subscriptable")
        return self._subscript(self, given)

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __repr__(self) -> str:
        return self._title


def _union(hints: tuple) -> object:
    members: list = []
    for hint in hints:
        for choice in hint.__args__ if get_origin(hint) in (Union, UnionType) else (hint,):
            if choice not in members:
                members.append(choice)
    if not members:
        raise TypeError("Cannot take a Union of no types.")
    return members[0] if len(members) == 1 else _Alias(Union, "typing.Union", tuple(members))


def _literal(form: _Special, given: object) -> _Alias:
    values: list = []
    for item in _as_tuple(given):
        values += item.__args__ if get_origin(item) is Literal else [item]
    return _Alias(form, form._title, tuple({(type(v), v): v for v in values}.values()))


def _wrap(form: _Special, given: object) -> _Alias:
    return _Alias(form, form._title, _as_hints(given))


Union = _Special("Union", lambda form, given: _union(_as_hints(given)))
Optional = _Special("Optional", lambda form, given: _union(_as_hints((given, None))))
Literal = _Special("Literal", _literal)
Annotated = _Special("Annotated", lambda form, given: _Annotated(_as_hint(given[0]), *given[1:]))
ClassVar = _Special("ClassVar", _wrap)
Concatenate = _Special("Concatenate", _wrap)
Final = _Special("Final", _wrap)
NotRequired = _Special("NotRequired", _wrap)
Required = _Special("Required", _wrap)
TypeGuard = _Special("TypeGuard", _wrap)
Unpack = _Special("Unpack", _wrap)
LiteralString = _Special("LiteralString")
Never = _Special("Never")
NoReturn = _Special("NoReturn")
Self = _Special("Self")
TypeAlias = _Special("TypeAlias")
AnyStr = TypeVar("AnyStr", bytes, str)
Text = str

globals().update(
    {
        name: _Synonym(origin, f"typing.{name}")
        for name, origin in {
            **{name: cls for name, cls in vars(interfaces).items() if type(cls) is ABCMeta},
            "AbstractSet": interfaces.Set,
            "ChainMap": collections.ChainMap,
            "ContextManager": contextlib.AbstractContextManager,
            "Counter": collections.Counter,
            "DefaultDict": collections.defaultdict,
            "Deque": collections.deque,
            "Dict": dict,
            "FrozenSet": frozenset,
            "List": list,
            "OrderedDict": collections.OrderedDict,
            "Set": set,
            "Tuple": tuple,
            "Type": type,
        }.items()
    }
)


class Generic:
    __slots__ = ()

    def __class_getitem__(cls, given: object) -> _Alias:
        return _Alias(cls, _show_type(cls), _as_hints(given))

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        written = cls.__dict__.get("__orig_bases__", ())
        declared = [base for base in written if get_origin(base) is Generic]
        cls.__parameters__ = _variables_in(declared or written)  # type: ignore[attr-defined]


class IO(Generic):
    pass


class BinaryIO(IO):
    pass


class TextIO(IO):
    pass


# What every class has, and so no protocol asks for.
_CLASS_FURNITURE = frozenset(
    "__abstractmethods__ __annotations__ __class_getitem__ __dict__ __doc__ __init__ __module__ "
    "__new__ __orig_bases__ __parameters__ __qualname__ __slots__ __weakref__ _abc_registered "
    "_is_runtime_protocol _required_names".split()
)


class _ProtocolType(ABCMeta):
    # None in a class that merely implements a protocol.
    _required_names: tuple | None
    _is_runtime_protocol = False

    def __init__(cls, name: str, bases: tuple, namespace: dict, **options: object) -> None:
        cls._required_names = None
        if bases == (Generic,) or Protocol in bases:
            names = [*namespace, *namespace.get("__annotations__", ())]
            for base in bases:
                names += getattr(base, "_required_names", getattr(base, "__abstractmethods__", ()))
            cls._required_names = tuple([name for name in names if name not in _CLASS_FURNITURE])

    def __call__(cls, /, *args: object, **kwargs: object) -> object:
        if cls._required_names is not None:
            raise TypeError("Protocols cannot be instantiated")
        return super().__call__(*args, **kwargs)

    def _fits(cls, candidate: object) -> bool:
        if cls._required_names is None or cls is Protocol:
            return False
        if not cls._is_runtime_protocol:
            raise TypeError(
                "Instance and class checks can only be used with @runtime_checkable protocols"
            )
        return all([hasattr(candidate, name) for name in cls._required_names])

    def __instancecheck__(cls, instance: object) -> bool:
        return ABCMeta.__subclasscheck__(cls, type(instance)) or cls._fits(instance)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return ABCMeta.__subclasscheck__(cls, subclass) or cls._fits(subclass)


class Protocol(Generic, metaclass=_ProtocolType):
    __slots__ = ()


def runtime_checkable(cls: _ProtocolType) -> _ProtocolType:
    if getattr(cls, "_required_names", None) is None:
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    return cls


def _supports(name: str) -> _ProtocolType:
    members = {"__module__": __name__, f"__{name.lower()}__": lambda self: None}
    return runtime_checkable(_ProtocolType(f"Supports{name}", (Protocol,), members))


SupportsAbs = _supports("Abs")
SupportsBytes = _supports("Bytes")
SupportsComplex = _supports("Complex")
SupportsFloat = _supports("Float")
SupportsIndex = _supports("Index")
SupportsInt = _supports("Int")
SupportsRound = _supports("Round")


class _RecordType(type):
    """Lets a call such as `NamedTuple("Point", [("x", int)])` stand for a class statement."""

    def _define(cls, module: str, name: str, hints: dict, **options: object) -> type:
        namespace = {"__module__": module, "__annotations__": hints}
        return type(cls)(name, (cls,), namespace, **options)


class _NamedTupleType(_RecordType):
    def __new__(mcls, name: str, bases: tuple, namespace: dict):  # type: ignore[no-untyped-def]
        if not bases:
            return super().__new__(mcls, name, bases, namespace)
        hints = namespace.get("__annotations__", {})
        defaults = []
        for field in hints:
            if field in namespace:
                defaults.append(namespace[field])
            elif defaults:
                raise TypeError(f"Non-default namedtuple field {field} cannot follow default field")
        cls = collections.namedtuple(name, hints, defaults=defaults)  # type: ignore[misc]
        for key, value in namespace.items():
            if key in (
                "__new__",
                "__init__",
                "__slots__",
                "_fields",
                "_make",
                "_replace",
                "_asdict",
            ):
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key not in hints:
                setattr(cls, key, value)
        if Generic in bases:
            cls.__class_getitem__ = vars(Generic)["__class_getitem__"]  # type: ignore[method-assign]
        return cls

    def __call__(cls, typename: str, fields: tuple = (), /, **named: object) -> type:
        return cls._define(
            sys._getframe(1).f_globals.get("__name__", "__main__"), typename, dict(fields, **named)
        )


class NamedTuple(metaclass=_NamedTupleType):
    pass


class _TypedDictType(_RecordType):
    def __new__(
        mcls, name: str, bases: tuple, namespace: dict, total: bool = True
    ) -> _TypedDictType:
        hints: dict = {}
        required: set = set()
        for base in bases:
            if isinstance(base, _TypedDictType):
                hints |= base.__annotations__
                required |= vars(base)["__required_keys__"]
        for key, hint in namespace.get("__annotations__", {}).items():
            hints[key] = _as_hint(hint)
            if get_origin(hint) is Required or (total and get_origin(hint) is not NotRequired):
                required.add(key)
        facts = {
            "__annotations__": hints,
            "__total__": total,
            "__required_keys__": frozenset(required),
            "__optional_keys__": frozenset(hints) - required,
        }
        return super().__new__(mcls, name, (dict,), namespace | facts)

    def __call__(cls, /, *args, **named):  # type: ignore[no-untyped-def]
        if cls is not TypedDict:
            return dict(*args, **named)
        name, *fields = args
        total = named.pop("total", True)
        module = sys._getframe(1).f_globals.get("__name__", "__main__")
        return cls._define(module, name, dict(*fields, **named), total=total)

    def __instancecheck__(cls, candidate: object) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")


class TypedDict(metaclass=_TypedDictType):
    pass


def is_typeddict(tp: object) -> bool:
    return isinstance(tp, _TypedDictType) and tp is not TypedDict


def get_origin(tp: object) -> object:
    if isinstance(tp, _Annotated):
        return Annotated
    if isinstance(tp, (_Alias, GenericAlias)):
        return tp.__origin__
    return UnionType if isinstance(tp, UnionType) else Generic if tp is Generic else None


def get_args(tp: object) -> tuple:
    if isinstance(tp, _Annotated):
        return (tp.__origin__, *tp.__metadata__)
    return tp.__args__ if isinstance(tp, _Hint) else ()


def _evaluate(hint: object, scopes: tuple, extras: bool, pending: tuple = ()) -> object:
    """Resolves the strings in `hint`, but for those of a recursive alias that are `pending`."""
    text = hint.__forward_arg__ if isinstance(hint, ForwardRef) else hint
    if isinstance(text, str):
        if text in pending:
            return _as_hint(text)
        return _evaluate(_as_hint(eval(text, *scopes)), scopes, extras, (*pending, text))
    if type(hint) is list:
        return [_evaluate(item, scopes, extras, pending) for item in hint]
    origin = get_origin(hint)
    if origin is Literal or not get_args(hint):
        return hint
    args = tuple([_evaluate(arg, scopes, extras, pending) for arg in vars(hint)["__args__"]])
    if not extras and origin in (Annotated, Required, NotRequired):
        return args[0]
    if isinstance(hint, _Alias):
        return hint._with(args)
    return UnionType(*args) if origin is UnionType else GenericAlias(origin, args)  # type: ignore


def get_type_hints(
    obj: object,
    globalns: dict | None = None,
    localns: dict | None = None,
    include_extras: bool = False,
) -> dict:
    hints = {}
    for owner in obj.__mro__[::-1] if isinstance(obj, type) else [obj]:
        if isinstance(owner, type):
            written = owner.__dict__.get("__annotations__")
            home = {**owner.__dict__, **getattr(sys.modules.get(owner.__module__), "__dict__", {})}
        else:
            written = getattr(owner, "__annotations__", None)
            while hasattr(owner, "__wrapped__"):
                owner = owner.__wrapped__
            home = getattr(owner, "__globals__", None) or getattr(owner, "__dict__", {})
        scopes = (home if globalns is None else globalns, localns)
        for name, hint in written.items() if isinstance(written, dict) else ():
            hints[name] = _evaluate(_as_hint(hint), scopes, include_extras)
    return hints


def cast(typ: object, val: object) -> object:
    return val


def assert_type(val: object, typ: object, /) -> object:
    return val


def assert_never(value: object, /) -> None:
    raise AssertionError(f"Expected code to be unreachable, but got: {value!r}")


def _only_an_overload(*args: object, **kwargs: object) -> None:
    raise NotImplementedError("an @overload was called; no implementation follows it")


def overload(function: object) -> object:
    return _only_an_overload


def _marker(attribute: str, value: object = True) -> interfaces.Callable:
    """A decorator that leaves a note for type checkers, where the object has room for one."""

    def mark(target: object) -> object:
        with contextlib.suppress(AttributeError, TypeError):
            setattr(target, attribute, value)
        return target

    return mark


final = _marker("__final__")
no_type_check = _marker("__no_type_check__")


def dataclass_transform(**options: object) -> interfaces.Callable:
    return _marker("__dataclass_transform__", options)


__all__ = [
    *[
        name
        for name, value in dict(globals()).items()
        if name[0].isupper() and isinstance(value, _Form)
    ],
    *"""Any BinaryIO ForwardRef Generic IO NamedTuple NewType ParamSpec Protocol SupportsAbs
    SupportsBytes SupportsComplex
    SupportsFloat SupportsIndex SupportsInt SupportsRound TYPE_CHECKING Text TextIO TypeVar
    TypeVarTuple TypedDict assert_never assert_type cast dataclass_transform final get_args
    get_origin get_type_hints is_typeddict no_type_check overload runtime_checkable""".split(),
]

"""Classes with a fixed set of named instances."""

from __future__ import annotations

import sys

import _host
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class auto:
    value: Any  # once it has one, so that `first = alias = auto()` makes one member


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


class _Body(dict):
    """The namespace of a class statement, which notes the members as they are assigned."""

    def __init__(self, class_name: str, next_value: Any) -> None:
        self.private_prefix = f"_{class_name}__"
        self.next_value, self.has_counted = next_value, False
        self.members: dict[str, Any] = {}

    def _is_member(self, name: str, value: Any) -> bool:
        ignored = self.get("_ignore_", ())
        return not (
            (len(name) > 2 and name[0] == name[-1] == "_")
            or name.startswith(self.private_prefix)
            or name in (ignored.replace(",", " ").split() if isinstance(ignored, str) else ignored)
            or isinstance(value, (nonmember, _sotto.FunctionType, property))
            or isinstance(value, (classmethod, staticmethod))
            or hasattr(type(value), "__get__")
        )

    def _resolve(self, name: str, value: Any) -> Any:
        if type(value) is tuple:
            return tuple([self._resolve(name, item) for item in value])
        if not isinstance(value, auto):
            return value
        if not hasattr(value, "value"):
            self.has_counted = True
            value.value = self.next_value(name, 1, len(self.members), list(self.members.values()))
        return value.value

    def update(self, *source: Any, **named: Any) -> None:
        for name, value in dict(*source, **named).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.members:
            raise TypeError(f"{name!r} already defined as {self[name]!r}")
        if name == "_generate_next_value_":
            if self.has_counted:
                raise TypeError("_generate_next_value_ must be defined before members")
            self.next_value = getattr(value, "__func__", value)
        is_member = self._is_member(name, value)
        if isinstance(value, (member, nonmember)):
            value = value.value
        if is_member:
            if name in self:
                raise TypeError(f"{name!r} already defined as {self[name]!r}")
            value = self.members[name] = self._resolve(name, value)
        dict.__setitem__(self, name, value)


class _Attribute:
    """A property of members, which leaves its name free for a member of the class."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self.read = read

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            return self.read(instance)
        if self.read.__name__ not in owner._member_map_:
            raise AttributeError(self.read.__name__)
        return owner._member_map_[self.read.__name__]

    def __set__(self, instance: Any, value: Any) -> None:
        raise AttributeError(f"<enum 'Enum'> cannot set attribute {self.read.__name__!r}")


def _data_type(cls: type) -> Any:
    """The class that is mixed in to hold the value, such as `int`; otherwise `object`."""
    for base in cls.__mro__[:-1]:
        builds_values = "__new__" in base.__dict__ or base.__module__ == "builtins"
        if builds_values and not isinstance(base, EnumType):
            return base
    return object


def _blank(cls: Any, arguments: tuple[Any, ...]) -> Any:
    data_type = cls._member_type_
    return object.__new__(cls) if data_type is object else data_type.__new__(cls, *arguments)


def _find(cls: Any, value: Any) -> Any:
    """The member with that value, or None."""
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        return next((known for known in cls._member_map_.values() if known._value_ == value), None)


def _add_member(cls: Any, name: str, value: Any) -> None:
    data_type = cls._member_type_
    arguments = value if isinstance(value, tuple) and data_type is not tuple else (value,)
    instance = cls._new_member_(cls, *arguments) if cls._new_member_ else _blank(cls, arguments)
    if "_value_" not in vars(instance):
        instance._value_ = value if data_type is object else data_type(*arguments)
    instance._name_ = name
    if cls._init_member_:
        instance.__init__(*arguments)
    if (original := _find(cls, instance._value_)) is not None:
        instance = original
    else:
        if cls._is_listed_(instance._value_):
            cls._member_names_.append(name)
        try:
            cls._value2member_map_[instance._value_] = instance
        except TypeError:
            pass
    if name not in ("name", "value"):
        setattr(cls, name, instance)
    cls._member_map_[name] = instance


def _prefer_enum_methods(cls: Any) -> None:
    """A mixed-in type comes first among the bases, but must not decide how members print, or how
    flags combine."""
    enums = [base for base in cls.__mro__[1:] if isinstance(base, EnumType)]
    printers = {name: getattr(enums[0], name) for name in ("__repr__", "__str__", "__format__")}
    operators = {
        name: vars(base)[name]
        for base in reversed(enums)
        for name in "__or__ __ror__ __and__ __rand__ __xor__ __rxor__ __invert__".split()
        if name in vars(base)
    }
    for name, method in (printers | operators).items():
        definer = next((base for base in cls.__mro__ if name in base.__dict__), object)
        if definer in cls._member_type_.__mro__:
            setattr(cls, name, method)


class EnumType(type):
    _member_map_: dict[str, Any]
    _member_names_: list[str]

    @classmethod
    def __prepare__(mcls, name: str, bases: tuple[type, ...], /, **options: Any) -> Any:
        for base in bases:
            if isinstance(base, EnumType) and base._member_map_:
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        return _Body(name, getattr(bases[-1], "_generate_next_value_", None) if bases else None)

    def __new__(mcls, name: str, bases: tuple[type, ...], body: Any, **options: Any) -> Any:
        if "boundary" in options:
            raise _sotto.unsupported("enum.Flag boundaries")
        if any(_host.is_proxy(sys.modules.get(base.__module__)) for base in bases[:-1]):
            raise _sotto.unsupported("mixing a hosted class into an enum")
        namespace = {key: value for key, value in body.items() if key not in body.members}
        namespace.update(_member_map_={}, _member_names_=[], _value2member_map_={})
        if "__new__" in namespace:
            new = namespace.pop("__new__")
            namespace["_new_member_"] = staticmethod(getattr(new, "__func__", new))
        cls: Any = super().__new__(mcls, name, bases, namespace, **options)
        cls._member_type_ = _data_type(cls)
        cls._init_member_ = isinstance(getattr(cls, "__init__", None), _sotto.FunctionType)
        if bases:
            _prefer_enum_methods(cls)
        for key, value in body.members.items():
            _add_member(cls, key, value)
        return cls

    def __call__(cls: Any, value: Any, names: Any = None, **options: Any) -> Any:
        if names is not None:
            options.setdefault("module", sys._getframe(1).f_globals.get("__name__"))
            return _define(cls, value, names, **options)
        found = value if type(value) is cls else _find(cls, value)
        if found is None:
            found = cls._missing_(value)
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return found

    @property
    def __members__(cls) -> Any:
        return _sotto.MappingProxyType(cls._member_map_)

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Iterator[Any]:
        return iter([cls._member_map_[name] for name in cls._member_names_])

    def __reversed__(cls) -> Iterator[Any]:
        return reversed(list(cls))

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, candidate: object) -> bool:
        if not isinstance(candidate, Enum):
            raise TypeError(
                f"unsupported operand type(s) for 'in': '{type(candidate).__qualname__}' and "
                f"'{type(cls).__qualname__}'"
            )
        return isinstance(candidate, cls) and candidate._name_ in cls._member_map_

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)

    def __repr__(cls) -> str:
        return f"<{'flag' if issubclass(cls, Flag) else 'enum'} {cls.__name__!r}>"


EnumMeta = EnumType


def _define(
    parent: Any,
    name: str,
    names: Any,
    *,
    module: str,
    qualname: str | None = None,
    type: Any = None,
    start: int = 1,
) -> Any:
    """Makes the class that a call such as `Enum("Color", "RED GREEN")` describes."""
    bases = (parent,) if type is None else (type, parent)
    body = parent.__class__.__prepare__(name, bases)
    body.update(__module__=module, __qualname__=qualname or name)
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    for count, item in enumerate(names.items() if hasattr(names, "items") else names):
        if isinstance(item, str):
            item = item, body.next_value(item, start, count, list(body.members.values()))
        body[item[0]] = item[1]
    return parent.__class__(name, bases, body)


class Enum(metaclass=EnumType):
    _name_: Any
    _value_: Any
    _new_member_: Any = None

    @_Attribute
    def name(self) -> Any:
        return self._name_

    @_Attribute
    def value(self) -> Any:
        return self._value_

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return max(last_values) + 1 if last_values else start

    @staticmethod
    def _is_listed_(value: Any) -> bool:
        return True

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def __repr__(self) -> str:
        name = "" if self._name_ is None else f".{self._name_}"
        return f"<{type(self).__name__}{name}: {self._value_!r}>"

    def __str__(self) -> str:
        suffix = f"({self._value_!r})" if self._name_ is None else f".{self._name_}"
        return type(self).__name__ + suffix

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __hash__(self) -> int:
        return hash(self._name_)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return type(self), (self._value_,)

    def __copy__(self) -> Enum:
        return self

    def __deepcopy__(self, memo: Any) -> Enum:
        return self


class ReprEnum(Enum):
    """Members print as their values do, except for `repr`."""

    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec) if spec else str(self)


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    def __new__(cls, value: str) -> StrEnum:
        if not isinstance(value, str):
            raise TypeError(f"{value!r} is not a string")
        return str.__new__(cls, value)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()


def _flag_operator(combine: Callable[[int, int], int]) -> Any:
    def operate(self: Any, other: Any) -> Any:
        if isinstance(other, type(self)):
            other = other._value_
        elif not (isinstance(self, int) and isinstance(other, int)):
            return NotImplemented
        return type(self)(combine(self._value_, int(other)))

    return operate


def _all_bits(cls: Any) -> int:
    bits = 0
    for known in cls._member_map_.values():
        bits |= known._value_
    return bits


class Flag(Enum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return 1 << max(last_values).bit_length() if last_values else start

    @staticmethod
    def _is_listed_(value: Any) -> bool:
        return value > 0 and value & (value - 1) == 0

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        """Makes a combination of members, once, so that equal flags are identical."""
        if not isinstance(value, int):
            return None
        if value < 0:
            return cls(value % (1 << max(_all_bits(cls), -value - 1).bit_length()))
        stray = value & ~_all_bits(cls)
        if stray and not issubclass(cls, int):
            raise ValueError(f"{cls!r} invalid value {value!r}")
        combination = cls._value2member_map_[value] = _blank(cls, (value,))
        combination._value_ = value
        names = [part._name_ for part in combination]
        combination._name_ = "|".join([*names, str(stray)] if names and stray else names) or None
        return combination

    def __iter__(self) -> Iterator[Any]:
        return iter([known for known in type(self) if known._value_ & self._value_])

    def __len__(self) -> int:
        return bin(self._value_).count("1")

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            raise TypeError(
                f"unsupported operand type(s) for 'in': {type(other).__qualname__!r} and "
                f"{type(self).__qualname__!r}"
            )
        return other._value_ & ~self._value_ == 0

    def __invert__(self: Any) -> Any:
        return type(self)(_all_bits(type(self)) & ~self._value_)

    __or__ = __ror__ = _flag_operator(lambda a, b: a | b)
    __and__ = __rand__ = _flag_operator(lambda a, b: a & b)
    __xor__ = __rxor__ = _flag_operator(lambda a, b: a ^ b)


class IntFlag(int, ReprEnum, Flag):
    def __invert__(self: Any) -> Any:
        return type(self)(~self._value_)


def unique(enumeration: Any) -> Any:
    aliases = [
        f"{name} -> {known._name_}"
        for name, known in enumeration._member_map_.items()
        if name != known._name_
    ]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration

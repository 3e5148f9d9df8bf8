"""Classes whose common methods follow from their annotated fields."""

from __future__ import annotations

from abc import update_abstractmethods
from copy import deepcopy
from reprlib import recursive_repr

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


class FrozenInstanceError(AttributeError):
    pass


class _Marker:
    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


MISSING: Any = _Marker("MISSING")
KW_ONLY: Any = _Marker("KW_ONLY")
_FIELD = _Marker("_FIELD")  # by which CPython's own `dataclasses` knows a field
_FROM_FACTORY = _Marker("<factory>")


class InitVar:
    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> InitVar:
        return cls(type)

    def __repr__(self) -> str:
        return f"dataclasses.InitVar[{getattr(self.type, '__name__', self.type)}]"


class Field:
    name: str
    type: Any
    default: Any
    default_factory: Any
    init: bool
    repr: bool
    hash: bool | None
    compare: bool
    kw_only: Any
    # "field", or the name of the annotation that makes it something else: InitVar or ClassVar.
    _role = "field"
    _field_type = property(lambda self: _FIELD if self._role == "field" else self._role)

    def __init__(self, **options: Any) -> None:
        vars(self).update(name=None, type=None, **options)

    def __set_name__(self, owner: Any, name: str) -> None:
        if hasattr(type(self.default), "__set_name__"):
            self.default.__set_name__(owner, name)

    def __repr__(self) -> str:
        shown = [f"{name}={value!r}" for name, value in vars(self).items() if name != "_role"]
        return f"Field({','.join(shown)})"


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Any:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(
        default=default,
        default_factory=default_factory,
        init=init,
        repr=repr,
        hash=hash,
        compare=compare,
        metadata=_sotto.MappingProxyType(metadata or {}),
        kw_only=kw_only,
    )


def _role_of(annotation: Any) -> str:
    """Judges by spelling, which serves for string annotations too, and without `typing`."""
    if annotation is InitVar:
        return "InitVar"
    spelling = annotation if isinstance(annotation, str) else repr(annotation)
    head = spelling.partition("[")[0].rpartition(".")[2].strip()
    return head if head in ("InitVar", "ClassVar", "KW_ONLY") else "field"


def _adopted(entry: Any) -> Any:
    """Hosted code makes its fields with CPython's own `field`."""
    kind = type(entry)
    if kind is Field or (kind.__name__, kind.__module__) != ("Field", "dataclasses"):
        return entry
    options = "default default_factory init repr hash compare kw_only".split()
    return field(metadata=dict(entry.metadata), **{name: getattr(entry, name) for name in options})


def _own_fields(cls: Any, kw_only: bool) -> dict[str, Field]:
    """Reads the class body, and leaves plain defaults in the place of its `field(...)` values."""
    found = {}
    for name, annotation in cls.__dict__.get("__annotations__", {}).items():
        role = _role_of(annotation)
        if role == "KW_ONLY":
            kw_only = True
            continue
        entry = _adopted(getattr(cls, name, MISSING))
        if not isinstance(entry, Field):
            entry = field(default=MISSING if _is_slot(cls, name) else entry)
        elif entry.default is MISSING:
            delattr(cls, name)
        else:
            setattr(cls, name, entry.default)
        entry.name, entry.type, entry._role = name, annotation, role
        if entry.kw_only is MISSING:
            entry.kw_only = kw_only
        if role == "field" and type(entry.default).__hash__ is None:
            raise ValueError(
                f"mutable default {type(entry.default)} for field {name} is not allowed: "
                "use default_factory"
            )
        found[name] = entry
    for name, value in cls.__dict__.items():
        if isinstance(value, Field):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return found


def _is_slot(cls: type, name: str) -> bool:
    return any(name in base.__dict__.get("__slots__", ()) for base in cls.__mro__)


def _init_fields(cls: Any) -> list[Field]:
    entries = cls.__dataclass_fields__.values()
    return [entry for entry in entries if entry.init and entry._role != "ClassVar"]


def _parameters(entries: list[Field]) -> list[str]:
    positional: list[str] = []
    named: list[str] = []
    for entry in entries:
        text = entry.name
        if entry.default_factory is not MISSING:
            text += "=__from_factory__"
        elif entry.default is not MISSING:
            text += f"=__fields__[{entry.name!r}].default"
        elif not entry.kw_only and positional and "=" in positional[-1]:
            raise TypeError(f"non-default argument {entry.name!r} follows default argument")
        (named if entry.kw_only else positional).append(text)
    return [*positional, "*", *named] if named else positional


def _initial_value(entry: Field, slots: bool) -> str | None:
    """The expression that `__init__` stores in a field, if any."""
    source = f"__fields__[{entry.name!r}]"
    if entry.default_factory is not MISSING:
        made = f"{source}.default_factory()"
        return (
            f"{made} if {entry.name} is __from_factory__ else {entry.name}" if entry.init else made
        )
    if entry.init:
        return entry.name
    # Without slots, the default is found on the class.
    return f"{source}.default" if slots and entry.default is not MISSING else None


def _make_init(cls: Any, frozen: bool, slots: bool) -> Any:
    """Compiles `__init__`, so that the interpreter binds its arguments and words its errors."""
    table = cls.__dataclass_fields__
    this = "__self__" if "self" in table else "self"
    given = _init_fields(cls)
    lines = [f"def __init__({', '.join([this, *_parameters(given)])}):", "pass"]
    for entry in fields(cls):
        if value := _initial_value(entry, slots):
            plain = f"{this}.{entry.name} = {value}"
            lines.append(f"__store__({this}, {entry.name!r}, {value})" if frozen else plain)
    if hasattr(cls, "__post_init__"):
        passed = [entry.name for entry in given if entry._role == "InitVar"]
        lines.append(f"{this}.__post_init__({', '.join(passed)})")
    scope = {
        "__name__": cls.__module__,
        "__fields__": table,
        "__from_factory__": _FROM_FACTORY,
        "__store__": object.__setattr__,
    }
    exec("\n ".join(lines), scope)
    init = scope["__init__"]
    init.__qualname__ = f"{cls.__qualname__}.__init__"
    init.__annotations__ = {entry.name: entry.type for entry in given} | {"return": None}
    return init


def _values(instance: Any, names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple([getattr(instance, name) for name in names])


def _make_repr(names: tuple[str, ...]) -> Any:
    def show(self: Any) -> str:
        shown = ", ".join([f"{name}={getattr(self, name)!r}" for name in names])
        return f"{type(self).__qualname__}({shown})"

    return recursive_repr()(show)


def _make_comparison(method: str, names: tuple[str, ...]) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return getattr(_values(self, names), method)(_values(other, names))

    return compare


def _make_refusal(cls: Any, method: str, verb: str) -> Any:
    table = cls.__dataclass_fields__

    def refuse(self: Any, name: str, *value: Any) -> None:
        if name in table or type(self).__dict__.get("__dataclass_fields__") is table:
            raise FrozenInstanceError(f"cannot {verb} field {name!r}")
        getattr(object, method)(self, name, *value)

    return refuse


def _add_new(cls: type, name: str, method: Any) -> None:
    if cls.__dict__.get(name) is not None:
        raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}")
    setattr(cls, name, method)


def _add_methods(cls: Any, options: Any) -> None:
    def names(wanted: Callable[[Field], Any]) -> tuple[str, ...]:
        return tuple([entry.name for entry in fields(cls) if wanted(entry)])

    own = dict(cls.__dict__)
    compared = names(lambda entry: entry.compare)
    hashed = names(lambda entry: entry.compare if entry.hash is None else entry.hash)
    if options.init and "__init__" not in own:
        cls.__init__ = _make_init(cls, options.frozen, options.slots)
    if options.repr and "__repr__" not in own:
        cls.__repr__ = _make_repr(names(lambda entry: entry.repr))
    if options.eq and "__eq__" not in own:
        cls.__eq__ = _make_comparison("__eq__", compared)
    for method in ("__lt__", "__le__", "__gt__", "__ge__") if options.order else ():
        _add_new(cls, method, _make_comparison(method, compared))
    if options.frozen:
        _add_new(cls, "__setattr__", _make_refusal(cls, "__setattr__", "assign to"))
        _add_new(cls, "__delattr__", _make_refusal(cls, "__delattr__", "delete"))
    hash_follows_eq = options.eq and own.get("__hash__") is None
    if options.unsafe_hash or (hash_follows_eq and options.frozen):
        _add_new(cls, "__hash__", lambda self: hash(_values(self, hashed)))
    elif hash_follows_eq:
        cls.__hash__ = None
    if options.match_args and "__match_args__" not in own:
        positional = [entry.name for entry in _init_fields(cls) if not entry.kw_only]
        _add_new(cls, "__match_args__", tuple(positional))


def _with_slots(cls: Any, weakref_slot: bool) -> Any:
    """Slots are fixed when a class is made, so this makes it again."""
    if "__slots__" in cls.__dict__:
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    names = [entry.name for entry in fields(cls)]
    dropped = {*names, "__dict__", "__weakref__"}
    members = {name: value for name, value in cls.__dict__.items() if name not in dropped}
    wanted = [*names, "__weakref__"] if weakref_slot else names
    members["__slots__"] = tuple(name for name in wanted if not _is_slot(cls, name))
    members["__qualname__"] = cls.__qualname__
    return type(cls)(cls.__name__, cls.__bases__, members)


class _Options:
    init = repr = eq = match_args = True
    order = unsafe_hash = frozen = kw_only = slots = weakref_slot = False

    def __init__(self, given: dict[str, bool]) -> None:
        for name, value in given.items():
            if name.startswith("_") or not hasattr(_Options, name):
                raise TypeError(f"dataclass() got an unexpected keyword argument {name!r}")
            setattr(self, name, value)
        if self.order and not self.eq:
            raise ValueError("eq must be true if order is true")
        if self.weakref_slot and not self.slots:
            raise TypeError("weakref_slot is True but slots is False")


def dataclass(cls: Any = None, /, **given: bool) -> Any:
    if cls is None:
        return lambda cls: dataclass(cls, **given)
    options = _Options(given)
    parents = [base for base in cls.__mro__[:0:-1] if is_dataclass(base)]
    if parents and any(base.__dataclass_params__.frozen for base in parents) != options.frozen:
        child, parent = ("frozen", "non-frozen") if options.frozen else ("non-frozen", "frozen")
        raise TypeError(f"cannot inherit {child} dataclass from a {parent} one")
    table: dict[str, Field] = {}
    for base in parents:
        table.update(base.__dataclass_fields__)
    cls.__dataclass_fields__ = table | _own_fields(cls, options.kw_only)
    cls.__dataclass_params__ = options
    _add_methods(cls, options)
    return update_abstractmethods(_with_slots(cls, options.weakref_slot) if options.slots else cls)


def make_dataclass(
    cls_name: str,
    fields: Iterable[Any],
    *,
    bases: tuple[type, ...] = (),
    namespace: dict[str, Any] | None = None,
    **options: bool,
) -> Any:
    from keyword import iskeyword
    from types import new_class

    members = {**(namespace or {}), "__annotations__": {}}
    for item in fields:
        name, annotation, *default = (item, "typing.Any") if isinstance(item, str) else item
        if not name.isidentifier() or iskeyword(name) or name in members["__annotations__"]:
            raise TypeError(f"Field names must be distinct identifiers: {name!r}")
        members["__annotations__"][name] = annotation
        if default:
            members[name] = default[0]
    return dataclass(new_class(cls_name, bases, {}, lambda body: body.update(members)), **options)


def is_dataclass(obj: Any) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    table = class_or_instance.__dataclass_fields__
    return tuple([entry for entry in table.values() if entry._role == "field"])


def _require_instance(obj: Any, caller: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{caller}() should be called on dataclass instances")


def _convert(value: Any, build: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    """A deep copy in which `build` has replaced each dataclass instance."""
    cls = type(value)
    if hasattr(cls, "__dataclass_fields__"):
        return build([(f.name, _convert(getattr(value, f.name), build)) for f in fields(value)])
    if isinstance(value, (list, tuple)):
        items = [_convert(item, build) for item in value]
        return cls(*items) if hasattr(cls, "_fields") else cls(items)
    if isinstance(value, dict):
        return cls([(_convert(key, build), _convert(item, build)) for key, item in value.items()])
    return deepcopy(value)


def asdict(obj: Any, *, dict_factory: Callable[[Any], Any] = dict) -> Any:
    _require_instance(obj, "asdict")
    return _convert(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Callable[[Any], Any] = tuple) -> Any:
    _require_instance(obj, "astuple")
    return _convert(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    _require_instance(obj, "replace")
    for name, entry in obj.__dataclass_fields__.items():
        if not entry.init and name in changes:
            raise ValueError(
                f"field {name} is declared with init=False, it cannot be specified with replace()"
            )
        if entry.init and entry._role != "ClassVar" and name not in changes:
            if entry._role == "InitVar" and entry.default is MISSING:
                raise ValueError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(obj, name)
    return type(obj)(**changes)

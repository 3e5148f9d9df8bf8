"""The classes of proxies.

Each class that crosses gets a *mirror*, with the same name and the same line of descent. So
`isinstance`, `except` and `super()` work on proxies with no help. A mirror of a subclass of `dict`,
`tuple`, `Exception` and the like derives from this side's own, and inherits its methods; for each
member that the original class adds, it has a stub that asks the other side.

A class whose bases are mirrors is made by the other side, and its instances live there. If it also
has a base of this side's making, such as a layer, it is made here, and the mirrors lend it their
stubs.
"""

from __future__ import annotations

import sys
from abc import ABCMeta
from collections import defaultdict
from operator import contains, getitem

from _bridge import IN_SOTTO, common, reads, twins, values
from _bridge.link import service, side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The immutable types, and how to get what one is made from without running a subclass's code.
_EXACT: dict[type, Any] = {
    str: lambda text: "".join(str.__iter__(text)),
    bytes: lambda data: bytes(bytes.__iter__(data)),
    int: lambda number: int.__add__(number, 0),
    float: lambda number: float.__mul__(number, 1.0),
    tuple: lambda items: tuple(tuple.__iter__(items)),
    frozenset: lambda items: tuple(frozenset.__iter__(items)),
}
_HOOKS = ("__getattribute__", "__setattr__", "__delattr__", "__dir__")

# What a class says about its own making or layout, which has no meaning for its mirror.
_NOT_MIRRORED = frozenset(
    "__abstractmethods__ __annotations__ __class__ __class_getitem__ __del__ __dict__ __doc__"
    " __getattr__ __init_subclass__ __module__ __name__ __new__ __qualname__ __slots__"
    " __subclasshook__ __weakref__ _abc_impl _abc_registered".split()
) | frozenset(_HOOKS)
_OWN_TO_A_MIRROR = frozenset(
    "__abstractmethods__ __base__ __bases__ __class__ __module__ __mro__ __name__"
    " __qualname__ __subclasses__ _abc_impl _abc_registered mro".split()
)
_OWN_TO_AN_EXCEPTION = frozenset(
    "__cause__ __context__ __suppress_context__ __traceback__ with_traceback".split()
)

# Native types that can have no subclass, so that a proxy can only claim to be one.
_CLAIMED = {"function": "FunctionType", "generator": "GeneratorType", "module": "ModuleType"}
_FUNCTIONS = ("function", "method_descriptor", "wrapper_descriptor")

# A class can be registered with these, rather than derive from them.
_INTERFACES = {
    "collections.abc": common.ABSTRACT_CONTAINERS.split(),
    "io": ["BufferedIOBase", "IOBase", "TextIOBase"],
    "numbers": ["Integral", "Number", "Real"],
}

_natives: dict[int, tuple[type, Any]] = {}
_mixins: dict[int, type] = {}


def own(cls: type, name: str) -> Any:
    """An attribute of a class, as this side has it."""
    return type.__getattribute__(cls, name)


def module_of(cls: type) -> Any:
    return own(cls, "__module__")


def _is_native(cls: type) -> bool:
    if issubclass(cls, BaseException):
        return common.name_of(cls) is not None
    return cls is object or any(cls is native for native in (*_EXACT, *twins.KINDS))


def native_base(cls: type) -> Any:
    """The nearest ancestor whose instances both sides can make."""
    if id(cls) not in _natives:
        _natives[id(cls)] = cls, next(base for base in own(cls, "__mro__") if _is_native(base))
    return _natives[id(cls)][1]


# On the side that has the original.


def _describe_member(member: Any) -> Any:
    """What the other side defined goes back as itself, so that it is called without crossing."""
    kind = type(member)
    if member is None or (values.is_proxy(member) and kind.__name__ == "function"):
        return "value", member
    if kind is property and values.is_proxy(member.fget):
        return "value", member
    return "function" if kind.__name__ in _FUNCTIONS else "other", None


def _interfaces_of(cls: type) -> tuple[tuple[str, str], ...]:
    found = []
    for module, names in _INTERFACES.items():
        for name in names if module in sys.modules else ():
            interface = common.find(module, name)
            if issubclass(cls, interface) and not issubclass(own(cls, "__bases__")[0], interface):
                found.append((module, name))
    return tuple(found)


def encode_class(cls: type) -> list[Any]:
    """Even a class that both sides have by name needs a mirror for its instances."""
    if _is_native(cls) or cls is type:
        return ["common", *common.name_of(cls)]  # type: ignore[misc]
    if id(cls) in values.handles:
        return [values.handles[id(cls)]]
    held = dict(own(cls, "__dict__"))
    if "__eq__" in held:  # A mirror that had only that would lose the hash that the class inherits.
        held["__hash__"] = inherited(cls, "__hash__", None)
    members = [
        (name, *_describe_member(member))
        for name, member in held.items()
        if type(name) is str and name not in _NOT_MIRRORED and not issubclass(cls, type)
    ]
    traits = {
        "finalizes": any("__del__" in own(base, "__dict__") for base in own(cls, "__mro__")),
        "judges": type(cls).__instancecheck__ is not type.__instancecheck__,
        "interfaces": _interfaces_of(cls),
    }
    bases = tuple([encode_class(base) for base in own(cls, "__bases__")])
    names = own(cls, "__name__"), own(cls, "__qualname__"), str(module_of(cls))
    rest = values.encode((names, tuple(members), tuple(traits.items())))
    return [values.introduce(cls, "class", bases, *rest)]


def _title_of(value: Any) -> str | None:
    if type(value) is not type(_title_of) and type(value) is not type(len):
        return None
    return f"{value.__module__}.{value.__qualname__}".removeprefix("None.")


def describe_instance(value: Any) -> tuple[Any, ...]:
    """Its class, and what the native base of that class is made from."""
    native = native_base(type(value))
    if issubclass(native, BaseException):
        state: Any = side.describe_exception(value, native)
    elif native in _EXACT:
        state = _EXACT[native](value)
    else:
        state = value.default_factory if native is defaultdict else _title_of(value)
    return encode_class(type(value)), values.encode(state)


def _bind(member: Any, instance: Any, owner: type) -> Any:
    binder = getattr(type(member), "__get__", None)
    return member if binder is None else binder(member, instance, owner)


def inherited(cls: type, name: str, *default: Any) -> Any:
    for base in own(cls, "__mro__"):
        if name in own(base, "__dict__"):
            return own(base, "__dict__")[name]
    if default:
        return default[0]
    raise AttributeError(f"type object '{cls.__name__}' has no attribute '{name}'")


@service
def invoke(cls: Any, name: str, instance: Any, args: Any, keywords: Any) -> Any:
    """Calls a method as `cls` has it. With no class, it is whatever the instance's own has."""
    if cls is None and name in _PROTOCOLS:
        return side.call(_PROTOCOLS[name], instance, *args, **dict(keywords))
    if cls is None and name == "__call__":
        return side.call(instance, *args, **dict(keywords))
    method = _bind(inherited(cls or type(instance), name), instance, type(instance))
    return side.call(method, *args, **dict(keywords))


_PROTOCOLS: dict[str, Callable[..., Any]] = {
    "__getattribute__": getattr,
    "__getitem__": getitem,
    "__setattr__": setattr,
    "__delattr__": delattr,
    "__dir__": dir,
    "__bool__": bool,
    "__iter__": iter,
    "__len__": len,
    "__reversed__": reversed,
    "__contains__": contains,
    "__instancecheck__": lambda cls, instance: isinstance(instance, cls),
    "__subclasscheck__": lambda cls, subclass: issubclass(subclass, cls),
    "plainly set": object.__setattr__,
    "plainly delete": object.__delattr__,
}


@service
def read_member(cls: type, name: str, instance: Any, owner: type) -> Any:
    return _bind(inherited(cls, name), instance, owner)


@service
def derive(metaclass: Any, name: str, bases: Any, members: Any, keywords: Any, module: Any) -> Any:
    import types

    def fill(namespace: Any) -> None:
        for key, member in members:
            if key in ("__init_subclass__", "__class_getitem__", "__new__") and callable(member):
                member = staticmethod(member) if key == "__new__" else classmethod(member)
            namespace[key] = member

    if module is not None:  # Annotations are looked up there.
        sys.modules.setdefault(dict(members)["__module__"], module)
    options = dict(keywords) if metaclass is None else {**dict(keywords), "metaclass": metaclass}
    return types.new_class(name, bases, options, fill)


# On the side that has the mirror.


def forward(cls: Any, name: str, proxy: Any, args: Any, keywords: Any = ()) -> Any:
    return side.ask(side.title(proxy, name), "invoke", cls, name, proxy, args, keywords)


def _stub(cell: list[Any], name: str) -> Any:
    def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
        if name in reads.READERS and not keywords:
            return reads.call(cell[0], name, self, args)
        return forward(cell[0], name, self, args, tuple(keywords.items()))

    method.__name__ = method.__qualname__ = name
    return method


def is_stub(member: Any) -> bool:
    return type(member) is type(_stub) and member.__code__ is _STUB_CODE


_STUB_CODE = _stub([], "").__code__


class _Member:
    """Found only by `super()`, or through an instance that lives on this side."""

    def __init__(self, cell: list[Any], name: str) -> None:
        self.cell, self.name = cell, name

    def __get__(self, instance: Any, owner: Any) -> Any:
        owner = owner if values.is_proxy(owner) or instance is not None else self.cell[0]
        return side.ask(self.name, "read_member", self.cell[0], self.name, instance, owner)


def _hooks(cell: list[Any], own_names: frozenset[str], claim: Any) -> dict[str, Any]:
    """Called for a proxy of a subclass, a hook has been reached through `super()`."""

    def ask(self: Any, name: str, *args: Any) -> Any:
        return forward(None if type(self) is cell[0] else cell[0], name, self, args)

    def __getattribute__(self: Any, name: str) -> Any:
        if name in own_names:
            if name == "__class__":
                return claim or side.class_of(self)
            return object.__getattribute__(self, name)
        if type(self) is cell[0]:
            return reads.attribute(self, name)
        return ask(self, "__getattribute__", name)

    def __setattr__(self: Any, name: str, value: Any) -> None:
        if name in _OWN_TO_AN_EXCEPTION and isinstance(self, BaseException):
            vars(BaseException)[name].__set__(self, value)
        else:
            ask(self, "__setattr__", name, value)

    def __new__(cls: type, /, *args: Any, **keywords: Any) -> Any:
        return reads.attribute(cell[0], "__new__")(cls, *args, **keywords)

    return {
        "__getattribute__": __getattribute__,
        "__setattr__": __setattr__,
        "__delattr__": lambda self, name: ask(self, "__delattr__", name),
        "__dir__": lambda self: ask(self, "__dir__"),
        "__new__": staticmethod(__new__),
    }


def _as_mixin(mirror: type) -> type:
    """A plain class with a mirror's stubs, which crosses back as the original."""
    if not isinstance(mirror, Mirror):
        return mirror
    if id(mirror) not in _mixins:
        left_out = (*_HOOKS, "__new__", "__dict__", "__weakref__", "__slots__", "__mirror__")
        members = {key: it for key, it in own(mirror, "__dict__").items() if key not in left_out}
        bases = tuple([_as_mixin(base) for base in own(mirror, "__bases__")])
        mixin = _mixins[id(mirror)] = type(own(mirror, "__name__"), bases, members)
        values.handles[id(mixin)] = values.handles[id(mirror)]
    return _mixins[id(mirror)]


def _derive(metaclass: Any, name: str, bases: Any, namespace: Any, keywords: Any) -> Any:
    import types

    own_parts = [
        part for part in (*bases, keywords.get("metaclass", type)) if not isinstance(part, Mirror)
    ]
    if any(common.name_of(part) is None for part in own_parts):
        mixed = tuple([_as_mixin(base) for base in bases])
        return types.new_class(name, mixed, keywords, lambda made: made.update(namespace))
    members = dict(namespace)
    cell = members.pop("__classcell__", None)
    members.pop("__orig_bases__", None)
    module = sys.modules.get(members.get("__module__", "")) if IN_SOTTO else None
    arguments = name, bases, tuple(members.items()), tuple(keywords.items()), module
    made = side.ask(name, "derive", metaclass, *arguments)
    if cell is not None:
        cell.cell_contents = made
    return made


class Facts:
    """What a mirror knows, in its attribute `__mirror__`."""

    def __init__(self, finalizes: bool, judges: bool, properties: frozenset[str]) -> None:
        self.finalizes = finalizes  # so the original should go as soon as its proxy does
        self.judges = judges  # `isinstance` is up to the metaclass of the original
        self.properties = properties  # those that this side defined
        self.answers: dict[Any, Any] = {}  # what traces have read from the class itself


class Mirror(ABCMeta):
    __sotto_yields__ = True  # to the metaclass of another base

    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **keywords: Any) -> Any:
        joined = [each for each in mcls.__bases__ if not issubclass(each, Mirror)]
        if mcls is not Mirror and not isinstance(mcls, Mirror) and joined:
            keywords["metaclass"] = joined[0]
        return _derive(None, name, bases, namespace, keywords)

    def __init__(cls, /, *args: Any, **keywords: Any) -> None:
        pass

    def __call__(cls, /, *args: Any, **keywords: Any) -> Any:
        if len(args) == 3 and Mirror in own(cls, "__mro__"):
            return _derive(cls, args[0], args[1], args[2], keywords)
        return forward(None, "__call__", cls, args, tuple(keywords.items()))

    def __getattribute__(cls, name: str) -> Any:
        if name in _OWN_TO_A_MIRROR or (name == "__prepare__" and Mirror in own(cls, "__mro__")):
            return own(cls, name)
        return reads.attribute(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        forward(None, "__setattr__", cls, (name, value))
        if name not in _NOT_MIRRORED and name not in own(cls, "__dict__"):
            type.__setattr__(cls, name, _Member([cls], name))

    def __instancecheck__(cls, instance: Any) -> bool:
        if own(cls, "__mirror__").judges and not side.is_tracing():
            return type(instance) is cls or reads.ask(None, "__instancecheck__", cls, (instance,))
        return Mirror.__subclasscheck__(cls, type(instance))

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        mixin = _mixins.get(id(cls))
        if any(base is cls or base is mixin for base in own(subclass, "__mro__")):
            return True
        return own(cls, "__mirror__").judges and reads.is_subclass(subclass, cls)

    def __bool__(cls) -> bool:
        return True

    def __or__(cls, other: Any) -> Any:
        return common.find("typing", "Union")[cls, other]

    def __ror__(cls, other: Any) -> Any:
        return common.find("typing", "Union")[other, cls]


def _forwarder(name: str) -> Any:
    return lambda cls, *args: forward(None, name, cls, args)


for _name in "contains delattr dir getitem iter len mul repr reversed".split():
    setattr(Mirror, f"__{_name}__", _forwarder(f"__{_name}__"))


def _metaclass_for(bases: tuple[type, ...]) -> Any:
    others = {type(base) for base in bases if not issubclass(Mirror, type(base))}
    if len(others) == 1 and issubclass(next(iter(others)), Mirror):
        return others.pop()
    return type("Mirror", (Mirror, *others), {}) if others else Mirror


def _registered(interfaces: Any) -> type:
    """Were the mirror itself registered, each test of an interface would have to ask it."""
    base = type("Registered", (), {"__slots__": ()})
    for interface in interfaces:
        common.find(*interface).register(base)
    return base


def _bound_here(function: Any, instance: Any, owner: Any = None) -> Any:
    return function if instance is None else common.put_together("method", function, instance)


def make_class(bases: Any, names: Any, members: Any, traits: Any) -> type:
    name, qualified_name, module = names
    traits = dict(traits)
    bases = tuple([Mirror if base is type else base for base in bases])
    if module == "logging" and hasattr(__import__(module), name):  # Handlers serve on both sides.
        bases = (*[base for base in bases if base is not object], common.find(module, name))
    if traits["interfaces"]:
        bases = (*[base for base in bases if base is not object], _registered(traits["interfaces"]))
    cell: list[Any] = []
    namespace: dict[str, Any] = {"__module__": module, "__qualname__": qualified_name}
    properties = {
        key
        for base in bases
        if isinstance(base, Mirror)
        for key in own(base, "__mirror__").properties
    }
    for key, kind, value in members:
        properties.discard(key)
        if type(value) is property:
            properties.add(key)
        namespace[key] = (
            value if kind == "value" else (_stub if kind == "function" else _Member)(cell, key)
        )
    namespace["__mirror__"] = Facts(traits["finalizes"], traits["judges"], frozenset(properties))

    if counterpart := side.counterpart(module, name):
        namespace["__counterpart__"] = counterpart

    own_names = {"__class__", *properties}
    if any(issubclass(base, BaseException) for base in bases):
        own_names |= _OWN_TO_AN_EXCEPTION
    claimed = _CLAIMED.get(name) if module == "builtins" else None
    if claimed == "FunctionType":  # `pickle` knows a function by its type, and writes its name.
        own_names.add("__reduce_ex__")
        namespace["__reduce_ex__"] = lambda function, protocol: function.__qualname__
    if not any(Mirror in own(base, "__mro__") for base in bases):
        claim = common.find("types", claimed) if claimed else None
        for key, hook in _hooks(cell, frozenset(own_names), claim).items():
            namespace.setdefault(key, hook)
        namespace.update(side.proxy_layout(bases))
    if claimed == "FunctionType":
        namespace["__get__"] = _bound_here

    mirror: Any = type.__new__(_metaclass_for(bases), name, bases, namespace)
    cell.append(mirror)
    side.mark_mirror(mirror)
    return mirror


def make_instance(cls: Any, state: Any) -> Any:
    native = native_base(cls)
    if issubclass(native, BaseException):
        return side.make_exception(cls, native, *state)
    if native in _EXACT:
        return native.__new__(cls, state)
    instance = native.__new__(cls)
    if native is defaultdict:
        defaultdict.__init__(instance, state)
    elif state is not None:
        side.entitle(instance, state)
    return instance

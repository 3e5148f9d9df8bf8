"""What both sides have: objects that cross by name, and immutable ones that cross in parts."""

from __future__ import annotations

import builtins
import sys

from _bridge import IN_SOTTO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ABSTRACT_CONTAINERS = "Mapping MutableMapping Sequence MutableSequence Set MutableSet"

# A module is looked at once something else has loaded it. The builtins are those that Sotto has.
_waiting = {
    "abc": "ABC ABCMeta",
    "collections": "Counter OrderedDict defaultdict deque",
    "collections.abc": ABSTRACT_CONTAINERS + " Callable Collection Container Generator Hashable"
    " Iterable Iterator Sized",
    "dataclasses": "MISSING _FIELD",
    "enum": "Enum Flag IntEnum IntFlag",
    "functools": "partial",
    "numbers": "Complex Integral Number Rational Real",
    "numpy": "bool_ dtype float16 float32 float64 floating generic int16 int32 int64 int8 integer"
    " ndarray number uint8",
    "os": "PathLike environ",
    "sys": "__stderr__ __stdin__ __stdout__ __stderr__.buffer __stdin__.buffer __stdout__.buffer",
    "types": "FunctionType GeneratorType MethodType ModuleType NoneType SimpleNamespace",
    "typing": "Annotated Any Callable ClassVar Dict Final Generic Iterable List Literal Mapping"
    " NoReturn Optional Sequence Set Tuple Type Union",
}
_names: dict[int, tuple[str, str]] = {}
_named: list[object] = []  # so that no address in `_names` is used again


def find(module: str, name: str) -> Any:
    __import__(module)
    found = sys.modules[module]
    for part in name.split("."):
        found = getattr(found, part)
    return found


def share(module: str, names: Any) -> None:
    found = [find(module, name) for name in names]
    _named.extend(found)
    _names.update(
        {id(it): (module, name) for it, name in zip(found, names, strict=True) if it is not None}
    )


def builtin_names() -> tuple[str, ...]:
    """Those that mean the same wherever they are called from."""
    looks_at_frames = ("dir", "eval", "exec", "globals", "locals", "super", "vars")
    return tuple(
        [name for name in vars(builtins) if name[0] != "_" and name not in looks_at_frames]
    )


def name_of(value: object) -> tuple[str, str] | None:
    for module in [module for module in _waiting if module in sys.modules]:
        try:
            share(module, _waiting[module].split())
            del _waiting[module]
        except AttributeError:
            pass  # It is still loading.
    return _names.get(id(value))


class _Sample:
    def method(self) -> None: ...


Method: Any = type(_Sample().method)
_Native: Any = type([].append)


def _native_method(kind: type, name: str, owner: object) -> Any:
    return getattr(kind, name).__get__(owner, type(owner))


def _hint(origin: Any, *arguments: Any) -> Any:
    if isinstance(origin, find("_bridge.mirrors", "Mirror")):  # whose subscript would cross back
        return find("types", "GenericAlias")(origin, arguments)
    return origin[arguments[0] if len(arguments) == 1 else arguments]


def _take_hint_apart(hint: Any) -> tuple[Any, ...] | None:
    import types
    import typing

    if isinstance(hint, typing.ForwardRef):
        return "forward", hint.__forward_arg__
    origin = typing.get_origin(hint)
    # Subscripting the proxy of any other would only bring the hint back.
    if not (isinstance(origin, type) or (origin is not None and name_of(origin))):
        return None
    return "hint", typing.Union if origin is types.UnionType else origin, *typing.get_args(hint)


def take_apart(value: Any) -> tuple[Any, ...] | None:
    """The arguments from which `put_together` makes an equal value, if it is of such a kind."""
    kind = type(value)
    if kind is Method:
        return "method", value.__func__, value.__self__
    if kind is slice or kind is range:
        return kind, value.start, value.stop, value.step
    if kind is frozenset:
        return kind, tuple(value)
    if kind is property:
        return kind, value.fget, value.fset, value.fdel, value.__doc__
    if kind is classmethod or kind is staticmethod:
        return kind, value.__func__
    if kind is _Native:  # One of a twin can run on either side.
        for native in (dict, list, set):
            if issubclass(type(value.__self__), native) and value.__qualname__.endswith(
                f".{value.__name__}"
            ):
                own = getattr(native, value.__name__, None)
                if own is not None and own.__get__(value.__self__, native) == value:
                    return "native method", native, value.__name__, value.__self__
        unbound = getattr(type(value.__self__), value.__name__, None) if not IN_SOTTO else None
        if type(unbound) is type(list.append) and unbound.__get__(value.__self__) == value:
            return "method", unbound, value.__self__  # so its owner's proxy lives as long
    module, name = type.__getattribute__(kind, "__module__"), kind.__name__
    if module == "builtins" and name == "complex":
        return kind, value.real, value.imag
    if IN_SOTTO and (module, name) == ("re", "Pattern"):
        return "pattern", value.pattern, value.flags
    if (module, name) == ("re", "RegexFlag"):
        return "flag", int(value)
    if (module, name) in (("builtins", "memoryview"), ("pickle", "PickleBuffer")):
        return bytes, bytes(value)
    return _take_hint_apart(value) if module in ("typing", "types") else None


_BUILDERS = {
    "flag": lambda value: find("re", "RegexFlag")(value),
    "forward": lambda text: find("typing", "ForwardRef")(text),
    "hint": _hint,
    "method": Method,
    "pattern": lambda text, flags: find("re", "compile")(text, flags),
    "native method": _native_method,
}


def put_together(maker: Any, *parts: Any) -> Any:
    return (_BUILDERS[maker] if type(maker) is str else maker)(*parts)

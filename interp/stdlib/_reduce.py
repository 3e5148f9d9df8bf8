"""How to make an object again: what `object.__reduce_ex__` tells `pickle`, and `copy` shares."""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An instance of these is rebuilt from the arguments of `__new__`, its items and its state.
_PLAIN = (object, list, dict, tuple, int, float, complex, str, bytes)


def override(cls: type, name: str) -> Any:
    """The method of that name, unless it is missing or merely the one that all objects have."""
    method = getattr(cls, name, None)
    return None if method is getattr(object, name, None) else method


def _slot_values(original: Any) -> dict[str, Any]:
    values = {}
    for cls in type(original).__mro__:
        slots = cls.__dict__.get("__slots__", ())
        for name in (slots,) if isinstance(slots, str) else slots:
            if name.startswith("__") and not name.endswith("__"):
                name = f"_{cls.__name__.lstrip('_')}{name}"
            if name not in ("__dict__", "__weakref__") and hasattr(original, name):
                values[name] = getattr(original, name)
    return values


def default_state(original: Any) -> Any:
    attributes = getattr(original, "__dict__", None) or None
    slots = _slot_values(original)
    return (attributes, slots) if slots else attributes


def new_arguments(original: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    if hasattr(type(original), "__getnewargs_ex__"):
        return original.__getnewargs_ex__()
    return original.__getnewargs__() if hasattr(type(original), "__getnewargs__") else (), {}


def contents(original: Any) -> tuple[Any, Any, Any]:
    """What goes into the new object: its state, its items and its pairs."""
    return (
        original.__getstate__(),
        iter(original) if isinstance(original, list) else None,
        iter(original.items()) if isinstance(original, dict) else None,
    )


def native_recipe(original: Any) -> Any:
    """For the builtin types that are made by an ordinary call. None for any other."""
    cls = type(original)
    if isinstance(original, BaseException):
        return (cls, original.args, vars(original)) if vars(original) else (cls, original.args)
    if isinstance(original, (set, frozenset, bytearray)):
        return cls, (list(original),), original.__getstate__()
    if cls is slice or cls is range:
        return cls, (original.start, original.stop, original.step)
    if cls in (_sotto.GeneratorType, _sotto.ModuleType, _sotto.MappingProxyType, _sotto.FrameType):
        raise TypeError(f"cannot pickle '{cls.__name__}' object")
    return None


def _in_early_protocols(original: Any, base: type) -> tuple[Any, ...]:
    from copyreg import _reconstructor  # type: ignore[attr-defined]

    cls = type(original)
    if cls is base and cls is not object:
        raise TypeError(f"cannot pickle '{cls.__name__}' object")
    if getattr(cls, "__slots__", None) and not override(cls, "__getstate__"):
        raise TypeError(
            "a class that defines __slots__ without defining __getstate__ cannot be pickled"
        )
    arguments = cls, base, None if base is object else base(original)
    state = original.__getstate__()
    return (_reconstructor, arguments, state) if state else (_reconstructor, arguments)


def reduce(original: Any, protocol: int = 0) -> Any:
    cls = type(original)
    if recipe := native_recipe(original):
        return recipe
    if cls is _sotto.MethodType:
        return getattr, (original.__self__, original.__name__)
    if cls is _sotto.BuiltinFunctionType:
        return original.__name__
    if original is ... or original is NotImplemented:
        return repr(original)
    if cls is _sotto.FunctionType:
        raise TypeError("cannot pickle 'function' object")
    if (base := _sotto.native_base(cls)) not in _PLAIN:
        raise _sotto.unsupported(f"pickling a '{cls.__name__}' object")
    if protocol < 2:
        return _in_early_protocols(original, base)

    from copyreg import __newobj__, __newobj_ex__  # type: ignore[attr-defined]

    args, kwargs = new_arguments(original)
    maker = (__newobj_ex__, (cls, args, kwargs)) if kwargs else (__newobj__, (cls, *args))
    return *maker, *contents(original)


def reduce_ex(original: Any, protocol: int) -> Any:
    has_own = override(type(original), "__reduce__")
    return original.__reduce__() if has_own else reduce(original, protocol)

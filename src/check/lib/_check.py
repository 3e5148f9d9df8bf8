"""What `sotto check` does for `--capture`. A target is the index of a name that was given.

Under `--confirm` this runs in the project's Python too, where `_confirm` supplies what it imports.
"""

from __future__ import annotations

import sys
from functools import wraps

import _capture
import _targets
from _frameworks import in_use, tracers
from _sotto import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAMES: list[str] = _targets.names()


def _is_layer_class(value: Any) -> bool:
    """To ask the traits before the program has imported its framework would choose one for it."""
    is_class = issubclass(type(value), type)
    return is_class and _has_framework() and issubclass(value, in_use().layer_class())


def _has_framework() -> bool:
    return any(name in sys.modules for name in tracers())


def _is_wrapped_for(target: int, function: Any) -> bool:
    return target in getattr(function, "_capture_targets", ())


def _mark(target: int, wrapper: Any) -> Any:
    wrapper._capture_targets = (*getattr(wrapper, "_capture_targets", ()), target)
    return wrapper


def _capture_for(target: int, function: Any) -> Any:
    """Always a new wrapper, so that each name that asked for one hears of its own calls."""
    captured = _targets.watch(target, function)
    if _has_framework():
        vars(captured).update(vars(in_use().capture(function)))
    return _mark(target, captured)


def _is_users(definition: Any) -> bool:
    return _targets.is_users(sys.modules.get(definition.__module__))


def _names_a_layer_class(function: Any, seen: set[Any]) -> bool:
    """Whether it, or a function of the user's that it names, names a class of layers."""
    seen.add(function)
    names = function.__code__.co_names
    values = [function.__globals__.get(name) for name in names]
    for module in [each for each in values if type(each) is type(sys)]:
        values += [vars(module).get(name) for name in names]
    return any(
        _is_layer_class(each)
        or type(each) is FunctionType
        and each not in seen
        and _is_users(each)
        and _names_a_layer_class(each, seen)
        for each in values
    )


def _has_tensor(value: Any) -> bool:
    if isinstance(value, (dict, list, tuple)):
        return any(map(_has_tensor, value.values() if isinstance(value, dict) else value))
    return isinstance(value, in_use().package.Tensor)


def _may_be_factory(function: Any) -> bool:
    return (
        type(function) is FunctionType
        and "." not in function.__qualname__.rpartition("<locals>.")[2]
        and _targets.returns_value(function)
        and _names_a_layer_class(function, set())
    )


def _capture_function(target: int, function: Any) -> Any:
    """A factory is not captured itself: the layers that it returns are."""
    if not _may_be_factory(function):
        return _capture_for(target, function)
    inlined = _targets.watch(target, lambda args, kwargs: function(*args, **kwargs))

    @wraps(function)
    def factory(*args: Any, **kwargs: Any) -> Any:
        if _capture.in_trace():
            return inlined(args, kwargs)
        if _has_tensor((args, kwargs)):
            return _capture_for(target, function)(*args, **kwargs)
        layer = function(*args, **kwargs)
        if isinstance(layer, in_use().layer_class()):
            object.__setattr__(layer, "forward", _capture_for(target, layer.forward))
        else:
            _targets.misjudged(target)
        return layer

    return _mark(target, factory)


def _capture_method(target: int, cls: type, name: str | None) -> Any:
    """Captures a method, by default the one that calling an instance runs, or gives None."""
    name = name or ("forward" if _is_layer_class(cls) else "__call__")
    owner = next((each for each in cls.__mro__ if name in vars(each)), None)
    method = None if owner is None else vars(owner)[name]
    if not isinstance(getattr(method, "__wrapped__", method), FunctionType):
        return None
    if isinstance(method, (staticmethod, classmethod)):
        return None  # Its function was offered as it was defined.
    captured = _capture_for(target, method)
    setattr(cls, name, captured)
    return captured


def _capture_export(target: int, names: dict[str, Any], path: str) -> Any:
    """Captures what `Class`, `Class.method` or `function` means in a module, or gives None."""
    name, _, method = path.partition(".")
    value = names[name]
    if issubclass(type(value), type) and _is_users(value):
        usual = "forward" if _is_layer_class(value) else "__call__"
        is_done = _is_wrapped_for(target, getattr(value, method or usual, None))
        return None if is_done else _capture_method(target, value, method)
    if method or type(value) is not FunctionType or not _is_users(value):
        return None
    if not _is_wrapped_for(target, value):
        names[name] = _capture_function(target, value)
    return names[name]


def _ends_with(name: str, wanted: str) -> bool:
    return bool(wanted) and f".{name}".endswith(f".{wanted}")


def _lies_below(name: str, wanted: str) -> bool:
    """Whether `wanted` names a package above the module of `name`, and then its last part.

    A registry keeps a function as it was defined, so there is no waiting to see if it is exported.
    """
    package, _, last = wanted.rpartition(".")
    return bool(package) and _ends_with(name, last) and f".{package}." in f".{name}"


def offer_definition(definition: Any, module: object) -> Any:
    """Gives what is to stand for a function or class that has just been made."""
    module = module if isinstance(module, str) and module != "__main__" else _targets.main_name()
    qualified = definition.__qualname__
    name = f"{module}.{qualified}".replace("<locals>.", "")
    for target, wanted in enumerate(_NAMES):
        owner, _, method = wanted.rpartition(".")
        captured = None
        if not isinstance(definition, type):
            if _ends_with(name, wanted) or ("." not in qualified and _lies_below(name, wanted)):
                definition = captured = _capture_function(target, definition)
        elif _ends_with(name, wanted):
            captured = _capture_method(target, definition, None)
        elif _ends_with(name, owner):  # The method may be an inherited one.
            captured = _capture_method(target, definition, method)
        if captured is not None:
            _targets.found(target)
    return definition


def offer_exports(names: dict[str, Any]) -> None:
    """Tries each way to read a name as the end of this module's, and a path from its globals."""
    for target, wanted in enumerate(_NAMES):
        parts = wanted.split(".")
        for at, first in enumerate(parts):
            if first in names and (not at or _ends_with(names["__name__"], ".".join(parts[:at]))):
                if _capture_export(target, names, ".".join(parts[at:])) is not None:
                    _targets.found(target)

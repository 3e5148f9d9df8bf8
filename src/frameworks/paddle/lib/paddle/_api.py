"""How a family of functions joins the API, and the types that their signatures share."""

from __future__ import annotations

import sys

import _sotto
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeAlias, TypeVar

    T = TypeVar("T")
    Operand: TypeAlias = Tensor | float
    DType: TypeAlias = Any
    Shape: TypeAlias = Any  # an int, a sequence of ints, or a tensor of them
    Axes: TypeAlias = int | Sequence[int] | None
    Name: TypeAlias = str | None  # Paddle labels nodes of static graphs with it
else:
    Any = Axes = Callable = DType = Iterator = Name = Operand = Sequence = Shape = object

__all__ = ["Any", "Axes", "Callable", "DType", "Iterator", "Name", "Operand", "Sequence", "Shape"]
__all__ += ["Tensor", "also_named", "defer", "function", "method", "publish", "refuse"]
__all__ += ["respelled", "tensor_method"]

_namespace = vars(sys.modules["paddle"])

# For each attribute of `paddle` that is loaded on first use, the module that publishes it.
deferred: dict[str, str] = {}


class _DeferredMethod:
    """Stands in `Tensor` until its module has been loaded, which replaces it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: Tensor | None, owner: type) -> object:
        __import__(deferred[self.name])
        return getattr(owner if instance is None else instance, self.name)


def defer(module: str, methods: str = "", functions: str = "", tensor_methods: str = "") -> None:
    """Promises that `module` publishes these names, so that start-up need not compile it."""
    for name in functions.split():
        deferred[name] = module
    for name in methods.split() + tensor_methods.split():
        deferred[name] = module
        setattr(Tensor, name, _DeferredMethod(name))


def _call_respelled(function: Any, error: TypeError, /, *args: Any, **kwargs: Any) -> Any:
    from paddle._aliases import call

    return call(function, error, args, kwargs)


def _set_function(name: str, definition: Any) -> None:
    definition.__fallback__ = _call_respelled
    # Here and below, a module that is loaded late leaves alone what the program has put there.
    if name not in deferred or name not in _namespace:
        _namespace[name] = definition


def _set_method(name: str, definition: Any) -> None:
    definition.__fallback__ = _call_respelled
    if name not in deferred or isinstance(vars(Tensor).get(name), _DeferredMethod):
        setattr(Tensor, name, definition)


def respelled(definition: T) -> T:
    """Lets a function of a submodule take PyTorch's keywords, as those of `paddle` do."""
    definition.__fallback__ = _call_respelled  # type: ignore[attr-defined]
    return definition


def publish(**names: object) -> None:
    """Makes each an attribute of `paddle`."""
    _namespace.update(names)


def function(definition: T) -> T:
    """Publishes `paddle.f(...)`."""
    _set_function(definition.__name__, definition)  # type: ignore[attr-defined]
    return definition


def tensor_method(definition: T) -> T:
    """Publishes `x.f(...)`."""
    _set_method(definition.__name__, definition)  # type: ignore[attr-defined]
    return definition


def method(definition: T) -> T:
    """Publishes both `paddle.f(x, ...)` and `x.f(...)`."""
    return tensor_method(function(definition))


def also_named(**names: object) -> None:
    """Publishes functions as `method` does, under other names than their own."""
    for name, definition in names.items():
        _set_function(name, definition)
        _set_method(name, definition)


def refuse(api: str, **options: object) -> None:
    """Reports as unsupported the first of these options that is true."""
    for option, is_used in options.items():
        if is_used:
            raise _sotto.unsupported(f"the `{option}` option of {api}")

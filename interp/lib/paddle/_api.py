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
__all__ += ["Tensor", "function", "method", "publish", "refuse", "tensor_method"]

_namespace = vars(sys.modules["paddle"])


def publish(**names: object) -> None:
    """Makes each an attribute of `paddle`."""
    _namespace.update(names)


def function(definition: T) -> T:
    """Publishes `paddle.f(...)`."""
    _namespace[definition.__name__] = definition  # type: ignore[attr-defined]
    return definition


def tensor_method(definition: T) -> T:
    """Publishes `x.f(...)`."""
    setattr(Tensor, definition.__name__, definition)  # type: ignore[attr-defined]
    return definition


def method(definition: T) -> T:
    """Publishes both `paddle.f(x, ...)` and `x.f(...)`."""
    return tensor_method(function(definition))


def refuse(api: str, **options: object) -> None:
    """Reports as unsupported the first of these options that is true."""
    for option, is_used in options.items():
        if is_used:
            raise _sotto.unsupported(f"the `{option}` option of {api}")

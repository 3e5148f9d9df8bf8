"""How a function joins `numpy`, and the types that signatures share."""

from __future__ import annotations

import sys

from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeAlias, TypeVar

    T = TypeVar("T")
    Array: TypeAlias = Any  # an array or a scalar; as an argument, whatever converts to one
    Axes: TypeAlias = Any  # None, an int or a sequence of ints
    DType: TypeAlias = Any  # whatever `numpy.dtype` accepts
    Shape: TypeAlias = Any  # an int or a sequence of ints
else:
    Any = Array = Axes = Callable = DType = Iterator = Shape = object

__all__ = ["Any", "Array", "Axes", "Callable", "DType", "Iterator", "Shape", "Tensor"]
__all__ += ["function", "publish"]

_namespace = vars(sys.modules["numpy"])


def publish(**names: object) -> None:
    """Makes each an attribute of `numpy`."""
    _namespace.update(names)


def function(definition: T) -> T:
    """Publishes a function or a class as `numpy.f`."""
    definition.__module__ = "numpy"
    _namespace[definition.__name__] = definition  # type: ignore[attr-defined]
    return definition

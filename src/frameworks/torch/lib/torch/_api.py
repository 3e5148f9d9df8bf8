"""How a family of functions joins the API, and the types that their signatures share.

A program's arguments are held to these annotations, and to `bool` and `int`: see signatures.c.
"""

from __future__ import annotations

import _torch
from _publishing import Api, refuse
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeAlias

    Operand: TypeAlias = Tensor | float
    DType: TypeAlias = Any
    Shape: TypeAlias = Any  # an int, or a sequence of them
    Ints: TypeAlias = Sequence[int]  # a tuple or a list
    Tensors: TypeAlias = Sequence[Tensor]  # likewise
    Flag: TypeAlias = Any  # only its truth counts
    Dims: TypeAlias = int | Sequence[int] | None | Any
else:
    Any = Callable = Dims = DType = Flag = Ints = Iterator = Operand = Sequence = Shape = object
    Tensors = object

__all__ = ["Any", "Callable", "Dims", "DType", "Iterator", "Operand", "Sequence", "Shape", "Tensor"]
__all__ += ["also_named", "defer", "function", "method", "publish", "refuse", "respelled"]
__all__ += ["Flag", "Ints", "Tensors", "named", "tensor_method"]

_api = Api("torch", _torch.check_calls)
defer, deferred, loader, publish = _api.defer, _api.deferred, _api.loader, _api.publish
function, method, tensor_method = _api.function, _api.method, _api.tensor_method
also_named, respelled = _api.also_named, _api.respelled


def named(name: str, definition: Any) -> Any:
    """For a function that a table makes."""
    definition.__name__ = definition.__qualname__ = name
    return definition

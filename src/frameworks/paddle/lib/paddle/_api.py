"""How a family of functions joins the API, and the types that their signatures share."""

from __future__ import annotations

from _publishing import Api, refuse
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeAlias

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

_api = Api("paddle")
defer, deferred, loader, publish = _api.defer, _api.deferred, _api.loader, _api.publish
function, method, tensor_method = _api.function, _api.method, _api.tensor_method
also_named, respelled = _api.also_named, _api.respelled

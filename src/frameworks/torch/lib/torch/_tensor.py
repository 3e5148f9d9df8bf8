"""How a tensor is pickled: as a call that rebuilds it on its storage."""

from __future__ import annotations

import sys
from collections import OrderedDict

import _tensor

from torch._api import Any, Tensor, tensor_method
from torch._utils import _rebuild_tensor_v2, _with_state
from torch.storage import window_of


def _rebuild_from_type_v2(func: Any, new_type: Any, args: Any, state: Any) -> Tensor:
    x = func(*args)
    if new_type is not Tensor:
        x = x.detach().as_subclass(new_type).requires_grad_(x.requires_grad)
    return _with_state(x, state)


def _class_of(x: Tensor) -> type:
    is_plain = type(x) is getattr(sys.modules.get("_complex"), "ComplexTensor", None)
    return Tensor if is_plain else type(x)


def _from_bytes(data: bytes, dtype: Any, shape: Any, requires_grad: bool) -> Tensor:
    return _tensor.reshape(_tensor.from_bytes(data, dtype), shape).requires_grad_(requires_grad)


@tensor_method
def _from_elements(self: Tensor) -> Any:
    """The call that makes it again, with no more of its storage, after a worker has fetched it."""
    arguments = _tensor.to_bytes(self.detach()), self.dtype, tuple(self.shape), self.requires_grad
    return _rebuild_from_type_v2, (_from_bytes, _class_of(self), arguments, self.__getstate__())


@tensor_method
def __reduce_ex__(self: Tensor, protocol: int) -> Any:
    arguments: Any = *window_of(self.detach()), self.requires_grad, OrderedDict()
    kind = _class_of(self)
    if kind is Tensor and not vars(self):
        return _rebuild_tensor_v2, arguments
    return _rebuild_from_type_v2, (_rebuild_tensor_v2, kind, arguments, self.__getstate__())

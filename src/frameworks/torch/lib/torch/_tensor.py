"""How a tensor is pickled and copied: as a call that rebuilds it on its storage."""

from __future__ import annotations

from collections import OrderedDict

import _tensor

from torch._api import Any, Tensor, tensor_method
from torch._families.attributes import class_of
from torch._utils import _rebuild_tensor_v2, _with_state
from torch.storage import Stored, window_of


def _rebuild_from_type_v2(func: Any, new_type: Any, args: Any, state: Any) -> Tensor:
    x = func(*args)
    if new_type is not Tensor:
        x = x.detach().as_subclass(new_type).requires_grad_(x.requires_grad)
    return _with_state(x, state)


def copied(x: Tensor, memo: dict[Any, Any]) -> Tensor:
    """Tensors that share a storage share its copy."""
    if x.is_meta:
        return _tensor.cast(x)
    stored, *window = window_of(x)
    if stored.key not in memo:  # The original is kept, so that no other takes its key.
        memo[stored.key] = Stored(_tensor.cast(stored.flat)), stored
    return _rebuild_tensor_v2(memo[stored.key][0], *window)


def _from_bytes(data: bytes, dtype: Any, shape: Any, requires_grad: bool) -> Tensor:
    return _tensor.reshape(_tensor.from_bytes(data, dtype), shape).requires_grad_(requires_grad)


@tensor_method
def _from_elements(self: Tensor) -> Any:
    """The call that makes it again, with no more of its storage, after a worker has fetched it."""
    arguments = _tensor.to_bytes(self.detach()), self.dtype, tuple(self.shape), self.requires_grad
    return _rebuild_from_type_v2, (_from_bytes, class_of(self), arguments, self.__getstate__())


@tensor_method
def __reduce_ex__(self: Tensor, protocol: int) -> Any:
    arguments: Any = *window_of(self.detach()), self.requires_grad, OrderedDict()
    kind = class_of(self)
    if kind is Tensor and not vars(self):
        return _rebuild_tensor_v2, arguments
    return _rebuild_from_type_v2, (_rebuild_tensor_v2, kind, arguments, self.__getstate__())

"""The tensors that a module takes as members when they are assigned to it."""

from __future__ import annotations

import _tensor

from torch._api import Any, Tensor
from torch._families.attributes import _disabled_torch_function_impl


def _shared(cls: type, data: Tensor | None) -> Any:
    if data is not None and not isinstance(data, Tensor):
        raise TypeError(f"a {cls.__name__} is made from a tensor, not {type(data).__name__}")
    return Tensor.__new__(cls, _tensor.fill([0], None, 0) if data is None else data.detach())


class Parameter(Tensor):
    """A tensor that a module learns. It shares the elements of `data`."""

    __torch_function__ = _disabled_torch_function_impl

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        self = _shared(cls, data)
        self.requires_grad = requires_grad
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Parameter:
        return type(self)(_tensor.cast(self.detach()), self.requires_grad)

    def __reduce_ex__(self, protocol: Any) -> Any:
        from collections import OrderedDict

        from torch._utils import _rebuild_parameter, _rebuild_parameter_with_state

        arguments: Any = self.detach(), self.requires_grad, OrderedDict()
        if state := self.__getstate__():
            return _rebuild_parameter_with_state, (*arguments, state)
        return _rebuild_parameter, arguments

    def __repr__(self) -> str:
        plain = self.detach()
        plain.requires_grad = self.requires_grad
        return f"Parameter containing:\n{plain!r}"


def _is_buffer(value: object) -> bool:
    return isinstance(value, Tensor) and getattr(value, "_is_buffer", False)


class _BufferMeta(type):
    def __instancecheck__(cls, value: object) -> bool:
        return _is_buffer(value) if cls is Buffer else issubclass(type(value), cls)


class Buffer(Tensor, metaclass=_BufferMeta):
    """What it makes is a plain tensor with a mark."""

    __torch_function__, _is_buffer = _disabled_torch_function_impl, True

    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Buffer:
        self = _shared(Tensor, data)
        self._is_buffer = True
        self.requires_grad, self.persistent = data is not None and data.requires_grad, persistent
        return self

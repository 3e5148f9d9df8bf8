"""How a tensor is pickled: as a call of one of these, which files know by name."""

from __future__ import annotations

from collections import OrderedDict

import _tensor

from torch._api import Any, Tensor, tensor_method
from torch.storage import Stored


def _rebuild_tensor_v2(
    storage: Any,
    offset: int,
    size: Any,
    stride: Any,
    requires_grad: bool = False,
    hooks: Any = None,
    metadata: Any = None,
) -> Tensor:
    """The metadata may say that the elements are those of the conjugate, or of the negative."""
    flat = storage.flat
    if min([offset, *stride]) < 0:
        raise ValueError("a tensor in it has a negative stride or offset")
    if flat.dtype.is_complex:
        from _complex import from_pairs, pairs_of

        steps = [2 * step for step in stride]
        x = from_pairs(_tensor.strided(pairs_of(flat), [*size, 2], [*steps, 1], 2 * offset))
    else:
        x = _tensor.strided(flat, size, stride, offset)
    x = x.conj() if metadata and metadata.get("conj") else x
    return (-x if metadata and metadata.get("neg") else x).detach().requires_grad_(requires_grad)


_rebuild_tensor = _rebuild_tensor_v2


def _with_state(x: Tensor, state: Any) -> Tensor:
    if state and hasattr(type(x), "__setstate__"):
        x.__setstate__(state)
        return x
    for attributes in state if isinstance(state, tuple) else [state]:
        for name, value in (attributes or {}).items():
            setattr(x, name, value)
    return x


def _rebuild_parameter(data: Tensor, requires_grad: bool, hooks: Any) -> Tensor:
    from torch.nn.parameter import Parameter

    return Parameter(data, requires_grad)


def _rebuild_parameter_with_state(data: Tensor, requires_grad: bool, hooks: Any, state: Any) -> Any:
    return _with_state(_rebuild_parameter(data, requires_grad, hooks), state)


def _rebuild_from_type_v2(func: Any, new_type: Any, args: Any, state: Any) -> Tensor:
    x = func(*args)
    if new_type is not Tensor:
        x = x.detach().as_subclass(new_type).requires_grad_(x.requires_grad)
    return _with_state(x, state)


def _window(x: Tensor) -> tuple[Any, ...]:
    """Its storage, offset, shape and strides. The parts of a complex number must be neighbours."""
    strides, offset = _tensor.strides(x), _tensor.whereabouts(x)[1] // x.dtype.itemsize
    if x.dtype.is_complex:
        from _complex import pairs_of

        *strides, gap = _tensor.strides(pairs_of(x))
        is_whole = gap == 1 and _tensor.whereabouts(x)[1] % x.dtype.itemsize == 0
        if not is_whole or any([step % 2 for step in strides]):
            from _complex import from_pairs

            return _window(from_pairs(_tensor.cast(pairs_of(x))))
        strides = [step // 2 for step in strides]
    if min([0, *strides]) < 0:
        return _window(_tensor.cast(x))
    return Stored(x), offset, tuple(x.shape), tuple(strides)


@tensor_method
def __reduce_ex__(self: Tensor, protocol: int) -> Any:
    arguments: Any = *_window(self.detach()), self.requires_grad, OrderedDict()
    kind = Tensor if type(self).__module__ == "_complex" else type(self)
    if kind is Tensor and not vars(self):
        return _rebuild_tensor_v2, arguments
    return _rebuild_from_type_v2, (_rebuild_tensor_v2, kind, arguments, self.__getstate__())

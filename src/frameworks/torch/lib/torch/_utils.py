"""The functions that a pickle calls, by these names, to rebuild a tensor."""

from __future__ import annotations

import _tensor

from torch._api import Any, Tensor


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
    last = offset + sum([(count - 1) * step for count, step in zip(size, stride, strict=True)])
    if min([offset, *size, *stride]) < 0 or (0 not in size and last >= len(flat)):
        raise ValueError("a tensor in it reaches outside its storage")
    if flat.dtype.is_complex:
        from _complex import from_pairs, pairs_of

        steps = [2 * step for step in stride]
        x = from_pairs(_tensor.strided(pairs_of(flat), [*size, 2], [*steps, 1], 2 * offset))
    else:
        x = _tensor.strided(flat, size, stride, offset)
    x = x.conj_physical() if metadata and metadata.get("conj") else x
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

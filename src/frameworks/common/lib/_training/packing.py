"""Hooks that hold what ops save for their derivatives, in whatever form they like.

A composite saves other tensors than a framework's kernel does. That changes no gradient so long as
the hooks give back what they got, so there they are held to it.
"""

from __future__ import annotations

import _sotto
import _tensor
from _composites import Any
from _tensor import Tensor, grad_enabled

from _training import grad_mode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# These save just what kernels do, unless they broadcast. Operators go by their primitives' names.
_ALIKE = "cos div divide exp log mul multiply sin sqrt tanh".split()


def _is_broadcast(x: Tensor) -> bool:
    return any([step == 0 and n != 1 for step, n in zip(_tensor.strides(x), x.shape, strict=True)])


def _restored(unpacked: Tensor, original: Tensor, size: int) -> Tensor:
    unpacked = _tensor.reshape(unpacked, original.shape)
    is_same = (unpacked == original) | ((unpacked != unpacked) & (original != original))
    if size and not _tensor.min(is_same):
        raise _sotto.unsupported(
            "saved_tensors_hooks that give back other values, for an op that saves other tensors "
            "than the framework's kernel,"
        )
    return original


class Packing:
    """While it is in force it is the grad mode, and `_tensor` calls it for each op that saves."""

    def __init__(
        self, pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor | None]
    ) -> None:
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def __enter__(self) -> None:
        self._outer = grad_mode.recording
        _record_with(self)

    def __exit__(self, *exception: object) -> None:
        _record_with(self._outer)

    def __call__(self, tensors: list[Tensor | None], op: str | None) -> Callable[[int], Tensor]:
        """With no `op`, the program itself has chosen the tensors."""
        with grad_mode.no_grad():
            held = [None if x is None else self._hold(x, op) for x in tensors]
        return lambda place: held[place]()  # type: ignore[misc]

    def _hold(self, x: Tensor, op: str | None) -> Callable[[], Tensor]:
        if op is None or (op in _ALIKE and not _is_broadcast(x)):
            return self._packed(x)
        original = _tensor.cast(x)
        if not x.dtype.is_floating_point:  # a mask or an index
            return lambda: original
        unpack = self._packed(x)
        sizes = [_tensor.count(x)], x.shape
        return lambda: _tensor.routine(_restored, unpack().detach(), original, None, *sizes)

    def _packed(self, x: Tensor) -> Callable[[], Tensor]:
        shape, dtype, packed = x.shape, x.dtype, self.pack_hook(x)

        def unpack() -> Tensor:
            y = self.unpack_hook(packed)
            if not isinstance(y, Tensor):
                raise TypeError(f"unpack_hook returned a {type(y).__name__}, not a tensor")
            if y.shape != shape or y.dtype is not dtype:
                raise ValueError(f"unpack_hook returned {y.dtype}{y.shape} for {dtype}{shape}")
            return y

        return unpack


def _record_with(hooks: Any) -> None:
    grad_mode.recording = hooks
    grad_enabled.cell_contents = grad_mode.is_grad_enabled() and hooks

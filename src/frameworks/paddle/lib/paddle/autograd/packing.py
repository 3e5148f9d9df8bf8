"""Hooks that hold what ops save for their derivatives, in whatever form they like.

A composite saves other tensors than Paddle's kernel does. That changes no gradient so long as the
hooks give back what they got, so there they are held to it.
"""

from __future__ import annotations

import _sotto
import _tensor
from _tensor import grad_enabled
from _training import grad_mode

from paddle._api import Any, Callable, Tensor

# These use just what Paddle's do, unless they broadcast. Operators go by their primitives' names.
_ALIKE = "cos div divide exp log mul multiply sin sqrt tanh".split()


def _restored(unpacked: Tensor, original: Tensor, size: int) -> Tensor:
    unpacked = unpacked.reshape(original.shape)
    if not ((unpacked == original) | (unpacked.isnan() & original.isnan())).all():
        raise _sotto.unsupported(
            "saved_tensors_hooks that give back other values, for an op that saves other tensors "
            "than Paddle's,"
        )
    return original


class saved_tensors_hooks:
    """While it is in force it is the grad mode, and `_tensor` calls it for each op that saves."""

    def __init__(
        self, pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor | None]
    ) -> None:
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def __enter__(self) -> None:
        if grad_mode.recording is not True:
            raise ValueError("saved_tensors_hooks: another pair of hooks is in force")
        _record_with(self)

    def __exit__(self, *exception: object) -> None:
        _record_with(True)

    def __call__(self, tensors: list[Tensor | None], op: str | None) -> Callable[[int], Tensor]:
        """With no `op`, the program itself has chosen the tensors."""
        with grad_mode.no_grad():
            held = [None if x is None else self._hold(x, op) for x in tensors]
        return lambda place: held[place]()  # type: ignore[misc]

    def _hold(self, x: Tensor, op: str | None) -> Callable[[], Tensor]:
        if op is None or (op in _ALIKE and 0 not in x.strides):
            return self._packed(x)
        original = _tensor.cast(x)
        if not x.dtype.is_floating_point:  # a mask or an index
            return lambda: original
        unpack = self._packed(x)
        return lambda: _tensor.routine(
            _restored, unpack().detach(), original, None, [original.size], original.shape
        )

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


class Recomputing(saved_tensors_hooks):
    """Hooks that compute each tensor again, whichever it is."""

    def _hold(self, x: Tensor, op: str | None) -> Callable[[], Tensor]:
        return self._packed(x)


def _record_with(hooks: Any) -> None:
    grad_mode.recording = hooks
    grad_enabled.cell_contents = grad_mode.is_grad_enabled() and hooks

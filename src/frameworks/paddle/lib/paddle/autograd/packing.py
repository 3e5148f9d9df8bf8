"""Hooks that hold what ops save for their derivatives, in whatever form they like."""

from __future__ import annotations

from _tensor import grad_enabled
from _training import grad_mode

from paddle._api import Any, Callable, Tensor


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

    def __call__(self, tensors: list[Tensor | None]) -> Callable[[int], Tensor]:
        with grad_mode.no_grad():
            held = [None if x is None else (self.pack_hook(x), x.shape, x.dtype) for x in tensors]
        return lambda place: self._unpacked(*held[place])  # type: ignore[misc]

    def _unpacked(self, packed: Any, shape: list[int], dtype: Any) -> Tensor:
        x = self.unpack_hook(packed)
        if not isinstance(x, Tensor):
            raise TypeError(f"unpack_hook returned a {type(x).__name__}, not a tensor")
        if x.shape != shape or x.dtype is not dtype:
            raise ValueError(f"unpack_hook returned {x.dtype}{x.shape} for {dtype}{shape}")
        return x


def _record_with(hooks: Any) -> None:
    grad_mode.recording = hooks
    grad_enabled.cell_contents = grad_mode.is_grad_enabled() and hooks

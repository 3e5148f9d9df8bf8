"""Hooks on gradients, and on the tensors that ops save."""

from __future__ import annotations

import weakref

import _tensor
from _training.grad_mode import set_grad_enabled
from _training.packing import Packing

from torch._api import Any, Callable, Tensor, tensor_method
from torch.autograd import Node as Node
from torch.utils.hooks import RemovableHandle, register


class _Hooks:
    """Those of one tensor. A pass calls it with the gradient, and with None once that is stored."""

    def __init__(self) -> None:
        self.before: dict[int, Any] = {}
        self.after: dict[int, Any] = {}
        self.owner: Any = None  # a weak reference, since its history holds this

    def __call__(self, gradient: Tensor | None, creates_graph: bool) -> Tensor | None:
        with set_grad_enabled(creates_graph):
            if gradient is not None:
                for hook in list(self.before.values()):
                    gradient = _replaced(gradient, hook(gradient))
            elif self.after and self.owner() is not None:
                for hook in list(self.after.values()):
                    if hook(self.owner()) is not None:
                        raise RuntimeError("a hook that follows accumulation must return None")
        return gradient


def _replaced(gradient: Tensor, other: Any) -> Tensor:
    if other is None:
        return gradient
    if not isinstance(other, Tensor):
        raise TypeError(f"a hook returned a {type(other).__name__}, not a tensor")
    if other.dtype is not gradient.dtype or other.shape != gradient.shape:
        raise RuntimeError("a hook has changed the dtype or the shape of a gradient")
    return other


@tensor_method
def register_hook(self: Tensor, hook: Callable[[Tensor], Any]) -> RemovableHandle:
    return register(_tensor.ensure_hook(self, _Hooks()).before, hook)


@tensor_method
def register_post_accumulate_grad_hook(self: Tensor, hook: Any) -> RemovableHandle:
    if not self.is_leaf:
        raise RuntimeError("only a leaf accumulates its gradient")
    hooks = _tensor.ensure_hook(self, _Hooks())
    hooks.owner = weakref.ref(self)
    return register(hooks.after, hook)


class saved_tensors_hooks(Packing):
    pass


class save_on_cpu:
    """That is where they are already."""

    def __init__(self, pin_memory: bool = False, device_type: str = "cuda") -> None:
        pass

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

"""Gradients, and the mode that says whether ops record what they need."""

from __future__ import annotations

import _tensor
from _publishing import on_demand
from _training.grad_mode import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from _training.gradients import accumulate, listed

from paddle._api import Any, Callable, Tensor, function, refuse, tensor_method

__getattr__ = on_demand(
    __name__,
    "py_layer",
    jacobians="hessian jacobian",
    packing="saved_tensors_hooks",
    py_layer="Function PyLayer PyLayerContext",
)

for _shared in (is_grad_enabled, no_grad, enable_grad, set_grad_enabled):
    function(_shared)


def _seeds(given: Any, outputs: list[Tensor]) -> list[Tensor | None]:
    return [None] * len(outputs) if given is None else listed(given)


def backward(tensors: Any, grad_tensors: Any = None, retain_graph: bool = False) -> None:
    outputs = listed(tensors)
    accumulate(outputs, _seeds(grad_tensors, outputs), retain_graph)


def _backward(self: Tensor, grad_tensor: Tensor | None = None, retain_graph: bool = False) -> None:
    accumulate((self,), (grad_tensor,), retain_graph)


Tensor.backward = _backward


@function
def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Any = None,
) -> list[Tensor | None]:
    refuse("paddle.grad", only_inputs=not only_inputs, no_grad_vars=no_grad_vars is not None)
    outputs, inputs = listed(outputs), listed(inputs)
    if not inputs:
        raise ValueError("grad: there are no inputs")
    retains = create_graph if retain_graph is None else retain_graph
    found = _tensor.backward(outputs, _seeds(grad_outputs, outputs), inputs, retains, create_graph)
    for place, gradient in enumerate(found):
        if gradient is None and not allow_unused:
            raise ValueError(f"grad: no output depends on input {place}; see `allow_unused`")
        if gradient is not None and create_graph and gradient.stop_gradient:
            gradient.stop_gradient = False
        if gradient is not None and inputs[place]._grad_class:
            found[place] = inputs[place]._grad_class(gradient)
    return found


@tensor_method
def clear_gradient(self: Tensor, set_to_zero: bool = True) -> None:
    if set_to_zero:
        _tensor.clear_grad(self)
    elif self.grad is not None:
        self.grad = None


Tensor.clear_grad = clear_gradient


@tensor_method
def gradient(self: Tensor) -> Any:
    if self.grad is None:
        return None
    refuse("Tensor.gradient", sparse=self._grad_class is not None)
    return self.grad.numpy()


@tensor_method
def _bump_inplace_version(self: Tensor) -> None:
    _tensor.count_change(self)


Tensor._grad_class = None  # if set, what the program gets a gradient as
Tensor.inplace_version = property(_tensor.changes)


def fitting(gradient: Any, shape: list[int], dtype: Any, source: str) -> Tensor:
    if not isinstance(gradient, Tensor):
        raise TypeError(f"{source} returned a {type(gradient).__name__}, not a tensor")
    if gradient.shape != shape:
        raise ValueError(f"{source} returned a gradient of shape {gradient.shape}, not {shape}")
    return gradient if dtype is None or gradient.dtype is dtype else _tensor.cast(gradient, dtype)


class _Hooks:
    """The hooks of one tensor, in the order that they were registered."""

    def __init__(self) -> None:
        self.hooks: dict[int, Callable[..., Any]] = {}
        self.registered = 0

    def __call__(self, gradient: Tensor, creates_graph: bool) -> Tensor:
        for hook in list(self.hooks.values()):
            other = hook(gradient)
            if other is not None:
                gradient = fitting(other, gradient.shape, gradient.dtype, "a hook")
        return gradient


class TensorHookRemoveHelper:
    def __init__(self, hooks: _Hooks) -> None:
        self._hooks, self._hook_id = hooks.hooks, hooks.registered

    def remove(self) -> bool:
        return self._hooks.pop(self._hook_id, None) is not None


@tensor_method
def register_hook(self: Tensor, hook: Callable[[Tensor], Tensor | None]) -> TensorHookRemoveHelper:
    hooks = _tensor.ensure_hook(self, _Hooks())
    helper = TensorHookRemoveHelper(hooks)
    hooks.hooks[hooks.registered] = hook
    hooks.registered += 1
    return helper

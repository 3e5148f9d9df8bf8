"""Backward passes, and what a tensor says of its place in them."""

from __future__ import annotations

import _tensor
import _torch
from _training.grad_mode import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from _training.gradients import accumulate, listed

from torch._api import Any, Tensor, function, refuse, tensor_method

for _shared in (is_grad_enabled, no_grad, enable_grad, set_grad_enabled):
    function(_shared)


@function
class inference_mode(set_grad_enabled):
    def __new__(cls, mode: Any = True) -> Any:
        return super().__new__(cls) if isinstance(mode, bool) else cls()(mode)

    def __init__(self, mode: bool = True) -> None:
        self.mode = not mode

    __enter__ = no_grad.__enter__
    __call__ = no_grad.__call__


def _seeds(given: Any, outputs: list[Tensor]) -> list[Tensor | None]:
    """The gradient that each output starts with. None stands for 1."""
    seeds: list[Any] = [None] * len(outputs) if given is None else listed(given)
    if len(seeds) != len(outputs):
        raise RuntimeError(f"{len(seeds)} gradients were given for {len(outputs)} tensors")
    for place, y in enumerate(outputs):
        seed = seeds[place]
        if not y.requires_grad:
            raise RuntimeError(f"tensor {place} does not require grad and does not have a grad_fn")
        if seed is None and (_tensor.count(y) != 1 or not y.dtype.is_floating_point):
            raise RuntimeError("a gradient is implied only for real scalar outputs")
        if seed is not None and not isinstance(seed, Tensor):
            raise TypeError(f"a gradient is a tensor or None, not a {type(seed).__name__}")
        if seed is not None and seed.dtype is not y.dtype:
            seeds[place] = _tensor.cast(seed, y.dtype)
    return seeds


def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    grad_variables: Any = None,
    inputs: Any = None,
) -> None:
    refuse("backward", inputs=inputs is not None, create_graph=create_graph)
    outputs = listed(tensors)
    seeds = _seeds(grad_tensors if grad_variables is None else grad_variables, outputs)
    accumulate(outputs, seeds, create_graph if retain_graph is None else retain_graph, create_graph)


def _backward(
    self: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Any = None,
) -> None:
    backward(self, gradient, retain_graph, create_graph, None, inputs)


tensor_method(_backward, "backward")


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> Any:
    refuse("torch.autograd.grad", is_grads_batched=is_grads_batched)
    outputs, inputs = listed(outputs), [inputs] if isinstance(inputs, Tensor) else list(inputs)
    seeds = _seeds(grad_outputs, outputs)
    if not inputs or not all([x.requires_grad for x in inputs]):
        raise RuntimeError("grad: there must be inputs, and each must require grad")
    retains = create_graph if retain_graph is None else retain_graph
    found = _tensor.backward(outputs, seeds, inputs, retains, create_graph)
    for place, x in enumerate(inputs):
        if found[place] is None and materialize_grads:
            found[place] = _tensor.fill(x.shape, x.dtype, 0).requires_grad_(create_graph)
        if found[place] is None and not allow_unused:
            raise RuntimeError(f"grad: no output depends on input {place}; see `allow_unused`")
    return tuple(found)


@tensor_method
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    self.requires_grad = requires_grad
    return self


@tensor_method
def retain_grad(self: Tensor) -> None:
    if not self.requires_grad:
        raise RuntimeError("retain_grad: the tensor does not require grad")
    _torch.retain_grad(self)


@tensor_method
def detach_(self: Tensor) -> Tensor:
    _tensor.become(self, self.detach())
    return self


def Variable(data: Tensor, requires_grad: bool = False) -> Tensor:
    return data.detach().requires_grad_(requires_grad)


class Node:
    def name(self) -> str:
        return "Backward"


Tensor.grad_fn = property(lambda self: None if self.is_leaf else Node())

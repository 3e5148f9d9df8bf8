"""Backward passes, and what a tensor says of its place in them."""

from __future__ import annotations

import _publishing
import _tensor
import _torch
from _training.gradients import accumulate, listed

from torch import _casts
from torch._api import Any, Tensor, defer, named, refuse, tensor_method

_publishing.at_once(__name__, grad_mode="enable_grad inference_mode no_grad set_grad_enabled")
__getattr__ = _publishing.on_demand(
    __name__,
    "anomaly_mode function functional graph profiler",
    anomaly_mode="detect_anomaly set_detect_anomaly",
    checks="GradcheckError gradcheck gradgradcheck",
    function="Function",
)
defer("torch.autograd.graph", tensor_methods="register_hook register_post_accumulate_grad_hook")
defer("torch.autograd.anomaly_mode", functions="is_anomaly_enabled set_anomaly_enabled")

selective_passes = 0  # those under way that want the gradients of chosen tensors alone


def _seeds(given: Any, outputs: list[Tensor]) -> list[Tensor | None]:
    """The gradient that each output starts with. None stands for 1."""
    _casts.refuse("a backward pass")  # whose own products PyTorch would lower
    seeds: list[Any] = [None] * len(outputs) if given is None else listed(given)
    if len(seeds) != len(outputs):
        raise RuntimeError(f"{len(seeds)} gradients were given for {len(outputs)} tensors")
    for place, y in enumerate(outputs):
        seed = seeds[place]
        if not isinstance(y, Tensor) or not (seed is None or isinstance(seed, Tensor)):
            raise TypeError("a backward pass takes tensors, and a tensor or None for each")
        if not y.requires_grad:
            raise RuntimeError(f"tensor {place} does not require grad and does not have a grad_fn")
        if seed is None and (_tensor.count(y) != 1 or y.dtype.is_complex):
            raise RuntimeError("a gradient is implied only for real scalar outputs")
        if seed is not None and seed.dtype is not y.dtype:
            seeds[place] = _tensor.cast(seed, y.dtype)
    return seeds


def _chosen(inputs: Any) -> list[Tensor]:
    values = inputs.values() if isinstance(inputs, dict) else inputs
    chosen = [inputs] if isinstance(inputs, Tensor) else list(values)
    if not chosen or not all([isinstance(x, Tensor) and x.requires_grad for x in chosen]):
        raise RuntimeError("there must be inputs, and each must be a tensor that requires grad")
    return chosen


def _selectively(start: Any, *args: Any) -> Any:
    global selective_passes
    selective_passes += 1
    try:
        return start(*args)
    finally:
        selective_passes -= 1


def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    grad_variables: Any = None,
    inputs: Any = None,
) -> None:
    outputs = listed(tensors)
    seeds = _seeds(grad_tensors if grad_variables is None else grad_variables, outputs)
    retains = create_graph if retain_graph is None else retain_graph
    if inputs is None:
        accumulate(outputs, seeds, retains, create_graph)
        return
    inputs = _chosen(inputs)
    for x in inputs:
        x.retain_grad()
    _selectively(accumulate, outputs, seeds, retains, create_graph, inputs)


def _backward(
    self: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Any = None,
) -> None:
    backward(self, gradient, retain_graph, create_graph, None, inputs)


tensor_method(named("backward", _backward))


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
    if materialize_grads and allow_unused is False:
        raise ValueError("grad: materialize_grads is for inputs that are allowed to be unused")
    outputs, chosen = listed(outputs), _chosen(inputs)
    seeds = _seeds(grad_outputs, outputs)
    retains = create_graph if retain_graph is None else retain_graph
    found = _selectively(_tensor.backward, outputs, seeds, chosen, retains, create_graph)
    for place, x in enumerate(chosen):
        if found[place] is None and materialize_grads:
            found[place] = _tensor.fill(x.shape, x.dtype, 0).requires_grad_(create_graph)
        if found[place] is None and not allow_unused:
            raise RuntimeError(f"grad: no output depends on input {place}; see `allow_unused`")
    return dict(zip(inputs, found, strict=True)) if isinstance(inputs, dict) else tuple(found)


@tensor_method
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    if self.is_leaf or requires_grad is not True:
        self.requires_grad = requires_grad
    return self


@tensor_method
def retain_grad(self: Tensor) -> None:
    if not self.requires_grad:
        raise RuntimeError("retain_grad: the tensor does not require grad")
    _torch.retain_grad(self)


@tensor_method
def detach_(self: Tensor) -> Tensor:
    _tensor.drop_history(self)
    return self


class _AnyTensor(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor)


class Variable(metaclass=_AnyTensor):
    """An older name for a tensor. Calling it gives a new leaf with the same elements."""

    def __new__(cls, data: Any = None, requires_grad: bool = False, volatile: bool = False) -> Any:
        if data is not None and not isinstance(data, Tensor):
            raise TypeError(f"a Variable is made from a tensor, not {type(data).__name__}")
        leaf = _tensor.fill(0, None, 0) if data is None else data.detach()
        return leaf.requires_grad_(bool(requires_grad))


class Node:
    """Stands for the last step that made a tensor."""

    def __init__(self, result: Tensor) -> None:
        self._result = result

    def name(self) -> str:
        step = _tensor.last_step(self._result)[0]
        return f"{step.title().replace('_', '')}Backward0"

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"


def _version(self: Tensor) -> int:
    if _tensor.is_inferred(self):
        raise RuntimeError("a tensor that was made for inference has no version counter")
    return _tensor.changes(self, True)


Tensor.grad_fn = property(lambda self: None if self.is_leaf else Node(self))
Tensor.retains_grad = property(lambda self: _tensor.last_step(self)[1])
Tensor._version = property(_version)
Tensor._grad = Tensor.grad

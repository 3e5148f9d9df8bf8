"""Gradients, and the mode that says whether ops record what they need."""

from __future__ import annotations

import _tensor
from _tensor import grad_enabled

from paddle._api import Any, Callable, Tensor, function, refuse, tensor_method


@function
def is_grad_enabled() -> bool:
    return grad_enabled.cell_contents


class _GradMode:
    """A context manager, and a decorator too."""

    mode: bool

    def __enter__(self) -> None:
        self._outer = grad_enabled.cell_contents
        grad_enabled.cell_contents = self.mode

    def __exit__(self, *exception: object) -> None:
        grad_enabled.cell_contents = self._outer

    def __call__(self, body: Callable[..., Any]) -> Callable[..., Any]:
        import functools

        mode = self.mode

        def call(*args: Any, **kwargs: Any) -> Any:
            with set_grad_enabled(mode):
                return body(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Any:
            # The mode holds while the generator runs, and not while it is suspended.
            generator, reply = body(*args, **kwargs), None
            try:
                while True:
                    with set_grad_enabled(mode):
                        item = generator.send(reply)
                    reply = yield item
            except StopIteration as end:
                return end.value

        is_generator = hasattr(body, "__code__") and body.__code__.co_flags & 0x20
        return functools.wraps(body)(generate if is_generator else call)


@function
class no_grad(_GradMode):
    mode = False

    def __new__(cls, func: Callable[..., Any] | None = None) -> Any:
        self = super().__new__(cls)
        return self if func is None else self(func)


@function
class enable_grad(_GradMode):
    mode = True


@function
class set_grad_enabled(_GradMode):
    """Takes effect at once, with or without `with`."""

    def __init__(self, mode: bool) -> None:
        self.mode = bool(mode)
        super().__enter__()

    def __enter__(self) -> None:
        pass

    def __call__(self, body: Callable[..., Any]) -> Callable[..., Any]:
        self.__exit__()
        return super().__call__(body)


def _listed(tensors: Any) -> list[Tensor]:
    return list(tensors) if isinstance(tensors, (list, tuple)) else [tensors]


def _seeds(given: Any, outputs: list[Tensor]) -> list[Tensor | None]:
    return [None] * len(outputs) if given is None else _listed(given)


def backward(tensors: Any, grad_tensors: Any = None, retain_graph: bool = False) -> None:
    outputs = _listed(tensors)
    _tensor.backward(outputs, _seeds(grad_tensors, outputs), (), retain_graph, False)


def _backward(self: Tensor, grad_tensor: Tensor | None = None, retain_graph: bool = False) -> None:
    _tensor.backward((self,), (grad_tensor,), (), retain_graph, False)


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
    outputs, inputs = _listed(outputs), _listed(inputs)
    if not inputs:
        raise ValueError("grad: there are no inputs")
    retains = create_graph if retain_graph is None else retain_graph
    found = _tensor.backward(outputs, _seeds(grad_outputs, outputs), inputs, retains, create_graph)
    for place, gradient in enumerate(found):
        if gradient is None and not allow_unused:
            raise ValueError(f"grad: no output depends on input {place}; see `allow_unused`")
    return found


@tensor_method
def clear_gradient(self: Tensor, set_to_zero: bool = True) -> None:
    if self.grad is not None:
        self.grad = _tensor.fill(self.shape, self.dtype, 0) if set_to_zero else None


Tensor.clear_grad = clear_gradient

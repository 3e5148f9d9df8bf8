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

        def call(*args: Any, **kwargs: Any) -> Any:
            with set_grad_enabled(self.mode):
                return body(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Any:
            # The mode holds while the generator runs, and not while it is suspended.
            generator, reply = body(*args, **kwargs), None
            try:
                while True:
                    with set_grad_enabled(self.mode):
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


# Once ranks share gradients, this runs each pass that accumulates them.
around_pass: Callable[[Callable[[], object]], None] | None = None


def _accumulate(outputs: Any, seeds: Any, retains: bool) -> None:
    if around_pass is None:
        _tensor.backward(outputs, seeds, (), retains, False)
    else:
        around_pass(lambda: _tensor.backward(outputs, seeds, (), retains, False))


def backward(tensors: Any, grad_tensors: Any = None, retain_graph: bool = False) -> None:
    outputs = _listed(tensors)
    _accumulate(outputs, _seeds(grad_tensors, outputs), retain_graph)


def _backward(self: Tensor, grad_tensor: Tensor | None = None, retain_graph: bool = False) -> None:
    _accumulate((self,), (grad_tensor,), retain_graph)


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
        if gradient is not None and create_graph and gradient.stop_gradient:
            gradient.stop_gradient = False
    return found


@tensor_method
def clear_gradient(self: Tensor, set_to_zero: bool = True) -> None:
    if set_to_zero:
        _tensor.clear_grad(self)
    elif self.grad is not None:
        self.grad = None


Tensor.clear_grad = clear_gradient


def _fitting(gradient: Any, shape: list[int], dtype: Any, source: str) -> Tensor:
    if not isinstance(gradient, Tensor):
        raise TypeError(f"{source} returned a {type(gradient).__name__}, not a tensor")
    if gradient.shape != shape:
        raise ValueError(f"{source} returned a gradient of shape {gradient.shape}, not {shape}")
    return gradient if gradient.dtype is dtype else _tensor.cast(gradient, dtype)


class _Hooks:
    """The hooks of one tensor, in the order that they were registered."""

    def __init__(self) -> None:
        self.hooks: dict[int, Callable[..., Any]] = {}
        self.registered = 0

    def __call__(self, gradient: Tensor, creates_graph: bool) -> Tensor:
        for hook in list(self.hooks.values()):
            other = hook(gradient)
            if other is not None:
                gradient = _fitting(other, gradient.shape, gradient.dtype, "a hook")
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


class PyLayerContext:
    """What `forward` leaves for `backward`."""

    _saved: tuple[Tensor, ...] = ()
    _constants: tuple[Tensor, ...] = ()
    _materializes = True

    def save_for_backward(self, *tensors: Tensor) -> None:
        self._saved = tensors

    def saved_tensor(self) -> tuple[Tensor, ...]:
        return self._saved

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self._constants = args

    def set_materialize_grads(self, value: bool) -> None:
        self._materializes = value


class _Application:
    """One call of a PyLayer, made of three kinds of hooked step, which a pass meets in this order.

    Each output notes its gradient. One step behind them all calls `backward`. Behind that, a view
    of each input takes what `backward` gave it.
    """

    def __init__(self, layer: type[PyLayer], context: PyLayerContext, inputs: list[Tensor]) -> None:
        self.layer, self.context = layer, context
        self.input_kinds = [(x.shape, x.dtype) for x in inputs]
        self.output_kinds: list[tuple[list[int], Any]] = []
        self.received: dict[int, Tensor] = {}
        self.returned: list[Tensor | None] = []

    def connect(self, inputs: list[Tensor], outputs: list[Any]) -> list[Any]:
        hub = _tensor.fill([], "float32", 0)
        for place, x in enumerate(inputs):
            if not x.stop_gradient:
                view = _tensor.relay(x)
                _tensor.ensure_hook(view, lambda _, creates_graph, place=place: self.give(place))
                hub = _tensor.after(hub, hub, view)
        _tensor.ensure_hook(hub, self.differentiate)
        return [self.tap(y, hub) if isinstance(y, Tensor) else y for y in outputs]

    def tap(self, output: Tensor, hub: Tensor) -> Tensor:
        place = len(self.output_kinds)
        self.output_kinds.append((output.shape, output.dtype))
        if any(output is y for y in self.context._constants):
            return output.detach()
        noted = _tensor.after(output, hub, hub)
        _tensor.ensure_hook(noted, lambda gradient, _: self.note(place, gradient))
        return _tensor.relay(noted)  # whose own hook is still free

    def note(self, place: int, gradient: Tensor) -> Tensor:
        self.received[place] = gradient
        return gradient

    def differentiate(self, token: Tensor, creates_graph: bool) -> Tensor:
        gradients = [self.received.pop(place, None) for place in range(len(self.output_kinds))]
        for place, kind in enumerate(self.output_kinds):
            if gradients[place] is None and self.context._materializes:
                gradients[place] = _tensor.fill(*kind, 0)
        with set_grad_enabled(creates_graph):
            self.returned = [*_listed(self.layer.backward(self.context, *gradients))]
        if len(self.returned) != len(self.input_kinds):
            counts = f"{len(self.returned)} gradients for {len(self.input_kinds)} tensors"
            raise ValueError(f"{self.layer.__name__}.backward returned {counts}")
        return token

    def give(self, place: int) -> Tensor | None:
        gradient, self.returned[place] = self.returned[place], None
        if gradient is None:
            return None
        return _fitting(gradient, *self.input_kinds[place], f"{self.layer.__name__}.backward")


class PyLayer:
    """An op whose derivative is Python code. A subclass defines both as static methods."""

    @staticmethod
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a PyLayer must define forward")

    @staticmethod
    def backward(ctx: Any, *args: Any) -> Any:
        raise NotImplementedError("a PyLayer must define backward")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        context = PyLayerContext()
        with no_grad():
            result = cls.forward(context, *args, **kwargs)
        given = [*args, *kwargs.values()]
        for value in [*given, *_listed(result)]:
            items = value if isinstance(value, (list, tuple)) else ()
            refuse("PyLayer", lists_of_tensors=any(isinstance(item, Tensor) for item in items))
        inputs = [x for x in given if isinstance(x, Tensor)]
        if not is_grad_enabled() or all(x.stop_gradient for x in inputs):
            return result
        outputs = _Application(cls, context, inputs).connect(inputs, _listed(result))
        return tuple(outputs) if isinstance(result, (list, tuple)) else outputs[0]

"""Ops whose derivative is Python code, which gets a context from their forward pass."""

from __future__ import annotations

import _tensor
from _composites import Any
from _tensor import Tensor

from _training.grad_mode import set_grad_enabled
from _training.gradients import listed


def tensors_in(value: Any) -> list[Tensor]:
    return [x for x in listed(value) if isinstance(x, Tensor)]


def is_among(x: Any, tensors: Any) -> bool:
    return any([x is other for other in tensors])


def swapped(value: Any, old: list[Tensor], new: list[Tensor]) -> Any:
    """A value, or a list or tuple of them, with each tensor of `old` replaced."""
    if type(value) in (list, tuple):
        return type(value)([swapped(item, old, new) for item in value])
    for before, after in zip(old, new, strict=True) if isinstance(value, Tensor) else ():
        if value is before:
            return after
    return value


def contents(context: Any, old: list[Tensor], new: list[Tensor]) -> dict[str, Any]:
    """Those attributes that hold any of `old`, as they would be with `new` in their place."""
    return {
        name: swapped(value, old, new)
        for name, value in vars(context).items()
        if name != "non_differentiable" and any([is_among(x, old) for x in tensors_in(value)])
    }


class Application:
    """One call of such an op, made of three kinds of hooked step, which a pass meets in this order.

    Each output notes its gradient. One step behind them all calls `derive`. Behind that, a view of
    each input takes what `derive` gave it. No hook may hold a tensor that has these steps in its
    history, or neither would ever be freed.

    The context has `non_differentiable` and `materialize_grads`. A framework adds the next four.
    """

    def needs_gradient(self, x: Tensor) -> bool:
        raise NotImplementedError

    def derive(self, gradients: list[Any]) -> list[Tensor | None]:
        """From the gradient of each output, that of each input."""
        raise NotImplementedError

    def fitted(self, place: int, gradient: Tensor) -> Tensor:
        """The gradient for an input, once it has been checked."""
        raise NotImplementedError

    def again(self) -> Application:
        """A new one for the same call."""
        raise NotImplementedError

    def __init__(self, context: Any) -> None:
        self.context = context
        self.received: dict[int, Tensor] = {}
        self.returned: list[Tensor | None] = []
        self.call: tuple[list[Tensor], list[Tensor]] | None = None

    def connect(
        self, inputs: list[Tensor], outputs: list[Tensor], watched: Any = ()
    ) -> list[Tensor]:
        """The outputs with their history. A pass fails if one of `watched` has changed."""
        self.output_kinds = [(y.shape, y.dtype) for y in outputs]
        if contents(self.context, outputs, outputs):
            self.call = inputs, outputs
        hub = _tensor.fill([], "float32", 0)
        for place, x in enumerate(inputs):
            if self.needs_gradient(x):
                view = _tensor.relay(x)
                _tensor.ensure_hook(view, lambda _, creates_graph, place=place: self.give(place))
                hub = _tensor.after(hub, hub, view)
        _tensor.ensure_hook(hub, self.differentiate)
        for x in watched:
            hub = _tensor.watching(hub, x)
        return [self.tap(place, y, hub) for place, y in enumerate(outputs)]

    def tap(self, place: int, output: Tensor, hub: Tensor) -> Tensor:
        if is_among(output, self.context.non_differentiable):
            return output.detach() if self.needs_gradient(output) else output
        noted = _tensor.after(output, hub, hub)
        _tensor.ensure_hook(noted, lambda gradient, _: self.note(place, gradient))
        return _tensor.relay(noted)  # whose own hook is still free

    def note(self, place: int, gradient: Tensor) -> Tensor:
        self.received[place] = gradient
        return gradient

    def differentiate(self, token: Tensor, creates_graph: bool) -> Tensor:
        gradients = [self.received.pop(place, None) for place in range(len(self.output_kinds))]
        for place, kind in enumerate(self.output_kinds):
            if gradients[place] is None and self.context.materialize_grads:
                gradients[place] = _tensor.fill(*kind, 0)
        with set_grad_enabled(creates_graph):
            derive = self.derive_again if creates_graph and self.call else self.derive
            self.returned = derive(gradients)
        return token

    def derive_again(self, gradients: list[Any]) -> list[Tensor | None]:
        """For the next order, the outputs that the context has kept need their history."""
        assert self.call
        context, outputs = self.context, self.call[1]
        tapped = self.again().connect(*self.call)
        vars(context).update(contents(context, outputs, tapped))
        try:
            return self.derive(gradients)
        finally:
            vars(context).update(contents(context, tapped, outputs))

    def give(self, place: int) -> Tensor | None:
        gradient, self.returned[place] = self.returned[place], None
        return None if gradient is None else self.fitted(place, gradient)

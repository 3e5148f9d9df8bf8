"""Ops whose derivative is Python code."""

from __future__ import annotations

import _tensor
from _training import grad_mode
from _training.gradients import listed

from paddle._api import Any, Callable, Tensor, refuse
from paddle.autograd import fitting, is_grad_enabled, no_grad, set_grad_enabled


def _tensors_in(value: Any) -> list[Tensor]:
    return [x for x in listed(value) if isinstance(x, Tensor)]


def _is_among(x: Any, tensors: Any) -> bool:
    return any([x is other for other in tensors])


def _swapped(value: Any, old: list[Tensor], new: list[Tensor]) -> Any:
    """A value, or a list or tuple of them, with each tensor of `old` replaced."""
    if type(value) in (list, tuple):
        return type(value)([_swapped(item, old, new) for item in value])
    for before, after in zip(old, new, strict=True) if isinstance(value, Tensor) else ():
        if value is before:
            return after
    return value


class PyLayerContext:
    """What `forward` leaves for `backward`."""

    container: tuple[Any, ...] = ()
    non_differentiable: tuple[Tensor, ...] = ()
    not_inplace_tensors: tuple[Tensor, ...] = ()
    materialize_grads = grad_in_dtype_consistent = True
    _unpack: Callable[[int], Tensor] | None = None

    def save_for_backward(self, *tensors: Any) -> None:
        self.container, self._unpack = tensors, None
        if grad_mode.recording is not True:
            self._unpack = grad_mode.recording(
                [x if isinstance(x, Tensor) else None for x in tensors], None
            )
            self.container = tuple([Tensor if isinstance(x, Tensor) else x for x in tensors])

    def saved_tensor(self) -> tuple[Any, ...]:
        if self._unpack is None:
            return self.container
        return tuple([self._unpack(n) if x is Tensor else x for n, x in enumerate(self.container)])

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self.non_differentiable = args

    def mark_not_inplace(self, *args: Tensor) -> None:
        self.not_inplace_tensors = args

    def set_materialize_grads(self, value: bool) -> None:
        self.materialize_grads = value

    def set_grad_in_dtype_consistent(self, flag: bool) -> None:
        self.grad_in_dtype_consistent = flag


def _contents(context: PyLayerContext, old: list[Tensor], new: list[Tensor]) -> dict[str, Any]:
    """Those attributes that hold any of `old`, as they would be with `new` in their place."""
    return {
        name: _swapped(value, old, new)
        for name, value in vars(context).items()
        if name != "non_differentiable" and any([_is_among(x, old) for x in _tensors_in(value)])
    }


def _dtype_of_gradient(x: Tensor) -> Any:
    """None if it takes any, as a leaf does."""
    return None if x.is_leaf or getattr(x, "_takes_any_gradient", False) else x.dtype


class _Application:
    """One call of a PyLayer, made of three kinds of hooked step, which a pass meets in this order.

    Each output notes its gradient. One step behind them all calls `backward`. Behind that, a view
    of each input takes what `backward` gave it. No hook may hold a tensor that has these steps in
    its history, or neither would ever be freed.
    """

    def __init__(self, layer: type[PyLayer], context: PyLayerContext, counts: list[int]) -> None:
        self.layer, self.context = layer, context
        self.counts = counts  # of the tensors in each argument that has any
        self.received: dict[int, Tensor] = {}
        self.returned: list[Tensor | None] = []
        self.call: tuple[list[Tensor], list[Tensor]] | None = None

    def connect(self, inputs: list[Tensor], outputs: list[Tensor]) -> list[Tensor]:
        self.input_kinds = [(x.shape, _dtype_of_gradient(x), x.stop_gradient) for x in inputs]
        self.output_kinds = [(y.shape, y.dtype) for y in outputs]
        if _contents(self.context, outputs, outputs):
            self.call = inputs, outputs
        hub = _tensor.fill([], "float32", 0)
        for place, x in enumerate(inputs):
            if not x.stop_gradient:
                view = _tensor.relay(x)
                _tensor.ensure_hook(view, lambda _, creates_graph, place=place: self.give(place))
                hub = _tensor.after(hub, hub, view)
        _tensor.ensure_hook(hub, self.differentiate)
        return [self.tap(place, y, hub) for place, y in enumerate(outputs)]

    def tap(self, place: int, output: Tensor, hub: Tensor) -> Tensor:
        if _is_among(output, self.context.non_differentiable):
            return output if output.stop_gradient else output.detach()
        noted = _tensor.after(output, hub, hub)
        _tensor.ensure_hook(noted, lambda gradient, _: self.note(place, gradient))
        tapped = _tensor.relay(noted)  # whose own hook is still free
        if not self.context.grad_in_dtype_consistent:
            tapped._takes_any_gradient = True
        return tapped

    def note(self, place: int, gradient: Tensor) -> Tensor:
        self.received[place] = gradient
        return gradient

    def differentiate(self, token: Tensor, creates_graph: bool) -> Tensor:
        gradients = [self.received.pop(place, None) for place in range(len(self.output_kinds))]
        for place, kind in enumerate(self.output_kinds):
            if gradients[place] is None and self.context.materialize_grads:
                gradients[place] = _tensor.fill(*kind, 0)
        with set_grad_enabled(creates_graph):
            derive = self.derive_again if creates_graph and self.call else self.layer.backward
            self.returned = self.flattened(listed(derive(self.context, *gradients)))
        return token

    def derive_again(self, context: PyLayerContext, *gradients: Any) -> Any:
        """For the next order, the outputs that the context has kept need their history."""
        assert self.call
        outputs = self.call[1]
        tapped = _Application(self.layer, context, self.counts).connect(*self.call)
        vars(context).update(_contents(context, outputs, tapped))
        try:
            return self.layer.backward(context, *gradients)
        finally:
            vars(context).update(_contents(context, tapped, outputs))

    def flattened(self, returned: list[Any]) -> list[Tensor | None]:
        name = f"{self.layer.__name__}.backward"
        if len(returned) == len(self.counts):
            returned = [
                gradient
                for each, count in zip(returned, self.counts, strict=True)
                for gradient in ([None] * count if each is None else listed(each))
            ]
        if len(returned) != len(self.input_kinds):
            counts = f"{len(returned)} gradients for {len(self.input_kinds)} tensors"
            raise ValueError(f"{name} returned {counts}")
        for place, (_, _, is_stopped) in enumerate(self.input_kinds):
            if is_stopped and returned[place] is not None and len(returned) == len(self.counts):
                raise ValueError(f"{name} must return None for tensor {place}, which needs none")
        return returned

    def give(self, place: int) -> Tensor | None:
        gradient, self.returned[place] = self.returned[place], None
        if gradient is None:
            return None
        return fitting(gradient, *self.input_kinds[place][:2], f"{self.layer.__name__}.backward")


def _changed_inputs(context: PyLayerContext, inputs: list[Tensor], outputs: list[Tensor]) -> Any:
    """An input that `forward` returns counts as changed in place, unless it is marked."""
    marked = (*context.not_inplace_tensors, *context.non_differentiable)
    changed = [y for y in outputs if _is_among(y, inputs) and not _is_among(y, marked)]
    if any([x.is_leaf for x in changed]):
        raise ValueError("PyLayer: a leaf cannot be returned as it is; see `mark_not_inplace`")
    return changed


class PyLayer:
    """A subclass defines both as static methods."""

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
        groups = [group for group in map(_tensors_in, [*args, *kwargs.values()]) if group]
        inputs, outputs = [x for group in groups for x in group], _tensors_in(result)
        is_nested = any([_tensors_in(y) for y in listed(result) if not isinstance(y, Tensor)])
        if not outputs and not is_nested:
            raise ValueError(f"{cls.__name__}.forward returned no tensor")
        if not is_grad_enabled() or all([x.stop_gradient for x in inputs]):
            return result
        refuse("PyLayer", lists_among_results=is_nested)

        changed = _changed_inputs(context, inputs, outputs)
        before = [_tensor.relay(x) for x in changed]
        vars(context).update(_contents(context, changed, before))
        application = _Application(cls, context, [len(group) for group in groups])
        tapped = application.connect(*_swapped([inputs, outputs], changed, before))
        for place, y in enumerate(outputs):
            if _is_among(y, changed):
                _tensor.become(y, tapped[place])
                _tensor.count_change(y)
                tapped[place] = y
        results = [tapped.pop(0) if isinstance(y, Tensor) else y for y in listed(result)]
        if isinstance(result, Tensor):
            return results[0]
        return results if isinstance(result, list) else tuple(results)


Function = PyLayer


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    return no_grad(backward)

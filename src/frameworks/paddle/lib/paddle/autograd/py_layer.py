"""Ops whose derivative is Python code."""

from __future__ import annotations

import _tensor
from _training import grad_mode
from _training.custom import Application, contents, is_among, swapped, tensors_in
from _training.gradients import listed

from paddle._api import Any, Callable, Tensor, refuse
from paddle.autograd import fitting, is_grad_enabled, no_grad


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


def _dtype_of_gradient(x: Tensor) -> Any:
    """None if it takes any, as a leaf does."""
    return None if x.is_leaf or getattr(x, "_takes_any_gradient", False) else x.dtype


class _Application(Application):
    def __init__(self, layer: type[PyLayer], context: PyLayerContext, counts: list[int]) -> None:
        super().__init__(context)
        self.layer = layer
        self.counts = counts  # of the tensors in each argument that has any

    def again(self) -> Application:
        return _Application(self.layer, self.context, self.counts)

    def needs_gradient(self, x: Tensor) -> bool:
        return not x.stop_gradient

    def connect(
        self, inputs: list[Tensor], outputs: list[Tensor], watched: Any = ()
    ) -> list[Tensor]:
        self.input_kinds = [(x.shape, _dtype_of_gradient(x), x.stop_gradient) for x in inputs]
        tapped = super().connect(inputs, outputs)
        for y in () if self.context.grad_in_dtype_consistent else tapped:
            y._takes_any_gradient = True
        return tapped

    def derive(self, gradients: list[Any]) -> list[Tensor | None]:
        returned: list[Any] = listed(self.layer.backward(self.context, *gradients))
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

    def fitted(self, place: int, gradient: Tensor) -> Tensor:
        return fitting(gradient, *self.input_kinds[place][:2], f"{self.layer.__name__}.backward")


def _changed_inputs(context: PyLayerContext, inputs: list[Tensor], outputs: list[Tensor]) -> Any:
    """An input that `forward` returns counts as changed in place, unless it is marked."""
    marked = (*context.not_inplace_tensors, *context.non_differentiable)
    changed = [y for y in outputs if is_among(y, inputs) and not is_among(y, marked)]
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
        groups = [group for group in map(tensors_in, [*args, *kwargs.values()]) if group]
        inputs, outputs = [x for group in groups for x in group], tensors_in(result)
        is_nested = any([tensors_in(y) for y in listed(result) if not isinstance(y, Tensor)])
        if not outputs and not is_nested:
            raise ValueError(f"{cls.__name__}.forward returned no tensor")
        if not is_grad_enabled() or all([x.stop_gradient for x in inputs]):
            return result
        refuse("PyLayer", lists_among_results=is_nested)

        changed = _changed_inputs(context, inputs, outputs)
        before = [_tensor.relay(x) for x in changed]
        vars(context).update(contents(context, changed, before))
        application = _Application(cls, context, [len(group) for group in groups])
        tapped = application.connect(*swapped([inputs, outputs], changed, before))
        for place, y in enumerate(outputs):
            if is_among(y, changed):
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

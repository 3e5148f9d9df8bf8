"""Ops whose derivative is Python code."""

from __future__ import annotations

import functools

import _tensor
from _training import grad_mode
from _training.custom import Application, contents, is_among, swapped
from _training.grad_mode import is_grad_enabled, no_grad

from torch._api import Any, Tensor
from torch._checks import is_exact


def _with_history(elements: Tensor, original: Tensor) -> Tensor:
    with grad_mode.enable_grad():
        copy = _tensor.cast(original)
    _tensor.overwrite(copy, elements)
    return copy


class FunctionCtx:
    """What `forward` leaves for `backward`."""

    to_save: tuple[Any, ...] = ()
    non_differentiable: tuple[Tensor, ...] = ()
    dirty_tensors: tuple[Tensor, ...] = ()
    needs_input_grad: tuple[bool, ...] = ()
    materialize_grads = True
    _unpack: Any = None

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self.to_save = tensors

    def save_for_forward(self, *tensors: Tensor | None) -> None:
        """Only forward-mode differentiation would ask for them."""

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._unpack is None:
            return self.to_save
        saved = enumerate(self.to_save)
        return tuple([x if x is None else _with_history(self._unpack(n), x) for n, x in saved])

    saved_variables = saved_tensors

    def mark_dirty(self, *args: Tensor) -> None:
        self.dirty_tensors = args

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self.non_differentiable = args

    def set_materialize_grads(self, value: bool) -> None:
        self.materialize_grads = value


def _summed_to(gradient: Tensor, shape: Any, name: str) -> Tensor:
    """A gradient may have the shape that its input broadcasts to."""
    if gradient.shape == shape:
        return gradient
    full = [1] * (gradient.ndim - len(shape)) + list(shape)
    if len(full) > gradient.ndim or any(
        [n not in (1, gradient.shape[i]) for i, n in enumerate(full)]
    ):
        shapes = f"{list(gradient.shape)} for an input of {list(shape)}"
        raise RuntimeError(f"{name} returned a gradient of shape {shapes}")
    return gradient.sum([axis for axis, n in enumerate(full) if n == 1]).reshape(shape)


class _Application(Application):
    def __init__(self, function: Any, context: FunctionCtx, kinds: list[Any], given: Any) -> None:
        """There is a kind, a shape and a dtype, for each argument that is a tensor, and otherwise
        None. `given` says which results are tensors."""
        super().__init__(context)
        self.function, self.kinds, self.given = function, kinds, given
        self.name = f"{function.__name__}.backward"

    def again(self) -> Application:
        return _Application(self.function, self.context, self.kinds, self.given)

    def needs_gradient(self, x: Tensor) -> bool:
        return x.requires_grad

    def derive(self, gradients: list[Any]) -> list[Tensor | None]:
        function, count = self.function, len(self.kinds)
        backward = function.vjp if function.backward is Function.backward else function.backward
        found = backward(self.context, *[gradients.pop(0) if it else None for it in self.given])
        found = found if isinstance(found, tuple) else (found,)
        if len(found) < count or any([extra is not None for extra in found[count:]]):
            raise RuntimeError(f"{self.name} returned {len(found)} gradients for {count} inputs")
        if any([found[n] is not None for n, kind in enumerate(self.kinds) if kind is None]):
            raise RuntimeError(f"{self.name} returned a gradient for an input that is no tensor")
        return [found[n] for n, kind in enumerate(self.kinds) if kind is not None]

    def fitted(self, place: int, gradient: Tensor) -> Tensor:
        if not isinstance(gradient, Tensor):
            raise TypeError(f"{self.name} returned a {type(gradient).__name__}, not a tensor")
        shape, dtype = [kind for kind in self.kinds if kind is not None][place]
        with grad_mode.enable_grad():
            return _summed_to(gradient, shape, self.name).to(dtype)


def _kept(context: FunctionCtx) -> list[Tensor]:
    """The saved tensors that must not change. Hooks for saved tensors take them over instead."""
    saved = list(context.to_save)
    if not all([x is None or isinstance(x, Tensor) for x in saved]):
        raise TypeError("save_for_backward takes only tensors and None")
    if grad_mode.recording is True:
        return [x for x in saved if x is not None and not is_among(x, context.dirty_tensors)]
    context._unpack = grad_mode.recording(saved, None)
    return []


def _connected(function: Any, context: FunctionCtx, args: Any, results: Any) -> list[Any]:
    """The results, with their history."""
    inputs = [x for x in args if isinstance(x, Tensor)]
    outputs = [y for y in results if isinstance(y, Tensor)]
    watched, dirty = _kept(context), list(context.dirty_tensors)
    if not all([is_among(x, inputs) and is_among(x, outputs) for x in dirty]):
        raise RuntimeError("a tensor that is marked dirty must be an input, and be returned")
    context.non_differentiable += tuple([y for y in outputs if is_exact(y.dtype)])
    before = [_tensor.relay(x) for x in dirty]
    vars(context).update(contents(context, dirty, before))
    kinds = [(x.shape, x.dtype) if isinstance(x, Tensor) else None for x in args]
    application = _Application(function, context, kinds, [isinstance(y, Tensor) for y in results])
    sources, ends = swapped([inputs, outputs], dirty, before)
    tapped = application.connect(sources, ends, watched)
    for place, y in enumerate(outputs):
        if is_among(y, dirty):
            _tensor.write(y, tapped[place])
            tapped[place] = y
        elif tapped[place].requires_grad and (y.requires_grad or is_among(y, inputs)):
            _tensor.sealed(tapped[place], y)
    outputs, tapped = outputs[::-1], tapped[::-1]  # one that is returned twice counts as the last
    return [swapped(y, outputs, tapped) if isinstance(y, Tensor) else y for y in results]


class Function(FunctionCtx):
    """A subclass defines `forward` and `backward`. With `setup_context`, `forward` gets none."""

    generate_vmap_rule = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise RuntimeError("an autograd Function is not called; use its static method `apply`")

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("an autograd Function must define forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        raise NotImplementedError("this autograd Function does not define setup_context")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("an autograd Function must define backward or vjp")

    vjp = backward

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        context, takes_context = FunctionCtx(), cls.setup_context is Function.setup_context
        if kwargs or not takes_context:
            args = _positional(cls.forward, takes_context, args, kwargs)
        context.needs_input_grad = tuple([isinstance(x, Tensor) and x.requires_grad for x in args])
        with no_grad():
            result = cls.forward(context, *args) if takes_context else cls.forward(*args)
            if not takes_context:
                cls.setup_context(context, args, result)
        results = result if isinstance(result, tuple) else (result,)
        is_recorded = is_grad_enabled() and not _tensor.inference.cell_contents
        if is_recorded and True in context.needs_input_grad:
            found = _connected(cls, context, args, results)
        else:
            found = [
                y.detach() if isinstance(y, Tensor) and y.requires_grad else y for y in results
            ]
        return tuple(found) if isinstance(result, tuple) else found[0]


def _positional(forward: Any, skipped: int, args: Any, kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """The arguments in their places, with the defaults."""
    code, defaults = forward.__code__, forward.__defaults__ or ()
    names = code.co_varnames[skipped : code.co_argcount]
    known = dict(zip(names[len(names) - len(defaults) :], defaults, strict=True)) | kwargs
    rest = names[len(args) :]
    if any([name not in rest for name in kwargs]) or any([name not in known for name in rest]):
        raise TypeError(f"apply: the arguments do not fit {forward.__qualname__}{names}")
    return (*args, *[known[name] for name in rest])


class InplaceFunction(Function):
    def __init__(self, inplace: bool = False) -> None:
        self.inplace = inplace


class _Once(Function):
    """Gives gradients a history that fails."""

    @staticmethod
    def forward(ctx: Any, *gradients: Any) -> Any:
        return gradients

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        raise RuntimeError("a function that is once_differentiable is being differentiated twice")


def once_differentiable(fn: Any) -> Any:
    @functools.wraps(fn)
    def backward(ctx: Any, *args: Any) -> Any:
        with no_grad():
            found = fn(ctx, *args)
        if not is_grad_enabled() or not any([x is not None and x.requires_grad for x in args]):
            return found
        each = found if isinstance(found, tuple) else (found,)
        return _Once.apply(*[None if x is None else x.detach().requires_grad_() for x in each])

    return backward

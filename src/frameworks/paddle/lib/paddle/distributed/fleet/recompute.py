"""Running a part of a model again in the backward pass, in place of keeping what it saved."""

from __future__ import annotations

import _random
import inspect
import random

import _sotto
import _tensor
from _training.gradients import listed
from _training.recomputing import Chance, Repeatable, chained, without_reentry

from paddle._api import Any, Callable, Tensor
from paddle.autograd import PyLayer, enable_grad
from paddle.autograd.packing import refuse_nesting
from paddle.nn import Layer, Sequential

_watcher = _random.watcher  # type: ignore[attr-defined]
_python: Any = random.random.__self__  # type: ignore[attr-defined]


class _Chance(Chance):
    """It has the state of the other random generators too.

    Reading that of Python's or NumPy's is a break, so it waits until one of them is first used.
    """

    def __init__(self) -> None:
        super().__init__()
        self._spare = _python.gauss_next
        self._others: tuple[Any, Any] | None = None

    def read_others(self) -> None:
        import numpy

        self._others = self._others or (_python.getstate(), numpy.random.get_state())

    def __enter__(self) -> None:
        self._outer, _watcher.cell_contents = _watcher.cell_contents, self._on_use

    def _on_use(self) -> None:
        self.read_others()
        if self._outer:
            self._outer()

    def __exit__(self, *exception: object) -> None:
        _watcher.cell_contents, self._outer = self._outer, None

    def restore(self) -> None:
        super().restore()
        if self._others:
            import numpy

            _python.setstate(self._others[0])
            numpy.random.set_state(self._others[1])
        _python.gauss_next = self._spare


def _is_group(value: Any) -> bool:
    return type(value) is tuple and any([isinstance(item, Tensor) for item in value])


def _as_leaves(value: Any) -> Any:
    if _is_group(value):
        return tuple(map(_as_leaves, value))
    return (
        value.detach().requires_grad_(not value.stop_gradient)
        if isinstance(value, Tensor)
        else value
    )


class RecomputeFunction(PyLayer):
    """Its backward pass starts another, in which the parameters get their gradients."""

    @staticmethod
    def forward(ctx: Any, function: Callable[..., Any], *args: Any) -> Any:
        ctx.function, ctx.args = function, args
        return function(*args)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        args = list(map(_as_leaves, ctx.args))
        with enable_grad():
            outputs = listed(ctx.function(*args))
        if len(outputs) != len(gradients):
            raise AssertionError("recompute: each result of the function must be a tensor")
        pairs = [(y, g) for y, g in zip(outputs, gradients, strict=True) if not y.stop_gradient]
        if not pairs:
            raise RuntimeError("recompute: no result of the function needs a gradient")
        _tensor.backward([y for y, _ in pairs], [g for _, g in pairs], (), False, False)
        slopes = [(x, x.grad) for arg in args for x in listed(arg) if isinstance(x, Tensor)]
        return [None if g is None else g.requires_grad_() for _, g in slopes]


def _positional(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> list[Any]:
    """As in Paddle, keywords take their places, and those of `**kwargs` lose their names."""
    if not kwargs:
        return list(args)
    signature = inspect.signature(function.forward if isinstance(function, Layer) else function)
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    if any([it.kind == it.KEYWORD_ONLY for it in signature.parameters.values()]):
        raise ValueError("recompute: a keyword-only argument needs use_reentrant=False")
    return [*bound.args, *bound.kwargs.values()]


def _checked(arg: Any) -> Any:
    """A tensor becomes another object, which the function is then free to return."""
    if isinstance(arg, list) and any([isinstance(x, Tensor) for x in arg]):
        raise _sotto.unsupported("recompute with a list of tensors, where Paddle takes a tuple,")
    if _is_group(arg):
        if not all([isinstance(x, Tensor) for x in arg]):
            raise ValueError("recompute: a tuple mixes tensors with other values")
        if len({x.stop_gradient for x in arg}) > 1:
            raise ValueError("recompute: the tensors of a tuple differ in stop_gradient")
    return _tensor.relay(arg) if isinstance(arg, Tensor) else arg


def recompute(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    run = Repeatable(function, _Chance) if kwargs.pop("preserve_rng_state", True) else function
    if not kwargs.pop("use_reentrant", True):
        refuse_nesting()
        return without_reentry(lambda: run(*args, **kwargs))
    kwargs.pop("offload_indices", None)  # to the CPU, where they are already
    return RecomputeFunction.apply(run, *map(_checked, _positional(function, args, kwargs)))


def recompute_sequential(ctx: dict[str, Any], functions: Any, *args: Any, **kwargs: Any) -> Any:
    """The last segment takes what is left over, and is not computed again.

    As in Paddle, each result is unpacked for the next segment, even if it is a tensor.
    """
    steps = list(functions.children() if isinstance(functions, Sequential) else functions)
    *early, last = chained(steps, ctx.get("segments", 1))
    kwargs["preserve_rng_state"] = ctx.get("preserve_rng_state", True)
    for run in early:
        args = recompute(run, *args, **kwargs)
    return last(*args)

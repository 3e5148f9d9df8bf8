"""Running a part of a model again in the backward pass, in place of keeping what it saved."""

from __future__ import annotations

import warnings
from contextlib import nullcontext

import _tensor
from _training.custom import tensors_in
from _training.grad_mode import enable_grad, is_grad_enabled
from _training.recomputing import Repeatable, chained, without_reentry

from torch import autograd
from torch._api import Any, Tensor
from torch._casts import is_casting
from torch.amp.autocast_mode import autocast
from torch.autograd.function import Function


def detach_variable(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(
        [x.detach().requires_grad_(x.requires_grad) if isinstance(x, Tensor) else x for x in inputs]
    )


def check_backward_validity(inputs: Any) -> None:
    if not any([x.requires_grad for x in tensors_in(tuple(inputs))]):
        warnings.warn(
            "no input of the checkpoint requires grad, so it has no gradient", stacklevel=2
        )


def noop_context_fn() -> tuple[Any, Any]:
    return nullcontext(), nullcontext()


def _under_this_autocast(function: Any) -> Any:
    mode = autocast("cpu", enabled=is_casting())

    def run(*args: Any, **kwargs: Any) -> Any:
        with mode:
            return function(*args, **kwargs)

    return run


class CheckpointFunction(Function):
    """Its backward pass starts another, in which the parameters get their gradients."""

    @staticmethod
    def forward(ctx: Any, run_function: Any, preserve_rng_state: bool, *args: Any) -> Any:
        check_backward_validity(args)
        run_function = _under_this_autocast(run_function)
        ctx.run = Repeatable(run_function) if preserve_rng_state else run_function
        ctx.others = [Tensor if isinstance(x, Tensor) else x for x in args]
        ctx.save_for_backward(*tensors_in(args))
        return ctx.run(*args)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        if autograd.selective_passes:
            raise RuntimeError("`grad` and `inputs=` need a checkpoint with use_reentrant=False")
        saved = list(ctx.saved_tensors)
        args = detach_variable(tuple([saved.pop(0) if x is Tensor else x for x in ctx.others]))
        with enable_grad():
            result = ctx.run(*args)
        results = result if isinstance(result, tuple) else (result,)
        ends = [n for n, y in enumerate(results) if isinstance(y, Tensor) and y.requires_grad]
        if not ends:
            raise RuntimeError("checkpoint: no result of the function requires grad")
        autograd.backward([results[n] for n in ends], [gradients[n] for n in ends])
        return None, None, *[x.grad if isinstance(x, Tensor) else None for x in args]


def _without_reentry(run: Any, args: Any, kwargs: dict[str, Any], contexts: Any) -> Any:
    """A pass through `token` fails if an argument has changed since the first run."""
    start = token = _tensor.fill((), None, 0).requires_grad_()
    for x in tensors_in(args):
        token = _tensor.watching(token, x)
    has_run = False

    def once() -> Any:
        nonlocal has_run
        if has_run:
            _tensor.backward([token], [None], [start], True, False)
        context, has_run = contexts[has_run], True
        with context:
            return run(*args, **kwargs)

    return without_reentry(once, _tensor.cast)


def checkpoint(
    function: Any,
    *args: Any,
    use_reentrant: bool | None = None,
    preserve_rng_state: bool = True,
    context_fn: Any = noop_context_fn,
    determinism_check: str = "default",
    debug: bool = False,
    early_stop: bool = True,
    **kwargs: Any,
) -> Any:
    if use_reentrant is None:
        warnings.warn("checkpoint: use_reentrant is not given, so it is True", stacklevel=2)
    if use_reentrant or use_reentrant is None:
        if kwargs or debug or context_fn is not noop_context_fn:
            raise ValueError("checkpoint: keywords, debug and context_fn need use_reentrant=False")
        return CheckpointFunction.apply(function, preserve_rng_state, *args)
    contexts = context_fn()
    if not is_grad_enabled():
        with contexts[0]:
            return function(*args, **kwargs)
    function = _under_this_autocast(function)
    run = Repeatable(function) if preserve_rng_state else function
    return _without_reentry(run, args, kwargs, contexts)


def checkpoint_sequential(
    functions: Any, segments: int, input: Any, use_reentrant: bool | None = None, **kwargs: Any
) -> Any:
    """The last segment is not computed again."""
    if kwargs.keys() - {"preserve_rng_state"}:
        raise ValueError(f"checkpoint_sequential does not take all of {list(kwargs)}")
    steps = list(functions.children() if hasattr(functions, "children") else functions)
    *early, last = chained(steps, segments)
    for run in early:
        input = checkpoint(run, input, use_reentrant=use_reentrant, **kwargs)
    return last(input)

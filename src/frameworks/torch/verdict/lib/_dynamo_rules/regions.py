"""Functions that Dynamo traces as graphs of their own, even if this call does not run them."""

from __future__ import annotations

import _dynamo
import torch
from _dynamo import is_new, symbol_of
from torch._api import Any, Tensor
from torch._dynamo.eval_frame import in_frame

from _dynamo_rules import reasons, values
from _dynamo_rules.values import Call, holds, leaves, models


def invoke(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Calls it as the program's own code would, for Dynamo goes through that frame too."""
    return in_frame(function)(*args, **kwargs)


def _given(function: Any, args: Any) -> list[Any]:
    """Objects that this trace may have made, but that are older than the function's call."""
    cells = getattr(function, "__closure__", None) or ()
    given = [*args, getattr(function, "__self__", None), *[it.cell_contents for it in cells]]
    return [*given, *leaves(given)]


def _traced(function: Any, args: Any, kwargs: dict[str, Any], may_write: bool = True) -> Any:
    values.regions.append((_given(function, args), may_write))
    try:
        return invoke(function, *args, **kwargs)
    finally:
        values.regions.pop()


def _shares(tensor: Tensor, other: object) -> bool:
    return isinstance(other, Tensor) and _dynamo.share_elements(tensor, other)


def _form(result: Any) -> list[Any]:
    return [(it.dtype, it.ndim) if isinstance(it, Tensor) else type(it) for it in leaves(result)]


@models("torch.cond")
def _cond(call: Call) -> Any:
    condition, operands = call.argument(0, "pred"), call.argument(3, "operands", ())
    branches = call.argument(1, "true_fn"), call.argument(2, "false_fn")
    if not isinstance(condition, Tensor) and not symbol_of(condition):
        return invoke(branches[not condition], *operands)
    results = [_traced(it, operands, {}, not torch.is_grad_enabled()) for it in branches]
    for branch, result in zip(branches, results, strict=False):
        for part in leaves(result):
            if not isinstance(part, Tensor):
                reasons.unknown("a branch of `torch.cond` that returns no tensor")
            elif not is_new(part) or any([_shares(part, it) for it in _given(branch, operands)]):
                reasons.BRANCHES("one returns a tensor that it was given, or a view of that")
    if _form(results[0]) != _form(results[1]):
        reasons.BRANCHES("their results differ in number, dtype or rank")
    return results[0]


@models("torch.utils.checkpoint.checkpoint")
def _checkpoint(call: Call) -> Any:
    options = ("use_reentrant", "preserve_rng_state", "determinism_check", "debug")
    if "context_fn" in call.kwargs:
        reasons.unknown("the `context_fn` of `checkpoint`")
    kwargs = {name: it for name, it in call.kwargs.items() if name not in options}
    return _traced(call.args[0], call.args[1:], kwargs)


class Handle:
    def __init__(self, is_removable: bool) -> None:
        self.is_removable = is_removable

    def remove(self) -> None:
        if not self.is_removable:
            reasons.HOOK("the hook of a computed tensor is removed")


@models("Tensor.register_hook")
def _register_hook(call: Call) -> Any:
    tensor = call.args[0]
    if not tensor.requires_grad:
        return call.run()
    _dynamo.passes()
    if is_new(tensor):
        _traced(call.argument(1, "hook"), [torch.ones_like(tensor)], {})
    return Handle(not is_new(tensor))


class _Context:
    saved_tensors: tuple[Any, ...] = ()
    marks_some = False

    def __init__(self, args: Any) -> None:
        self.needs_input_grad = tuple([isinstance(it, Tensor) and it.requires_grad for it in args])

    def save_for_backward(self, *tensors: Any) -> None:
        self.saved_tensors = tensors

    def set_materialize_grads(self, value: bool) -> None:
        pass

    def mark_non_differentiable(self, *tensors: Any) -> None:
        self.marks_some = True

    def mark_dirty(self, *tensors: Any) -> None:
        reasons.unknown("`mark_dirty`")


@models("torch.autograd.Function.apply")
def _apply(call: Call) -> Any:
    kind, *args = call.args
    context = _Context(args)
    needs_backward = torch.is_grad_enabled() and any(context.needs_input_grad)
    measured = _dynamo.measured()
    with torch.no_grad():
        if _dynamo.is_programs(getattr(kind, "setup_context", None)):
            result = kind.forward(*args, **call.kwargs)
            kind.setup_context(context, tuple(args), result)
        else:
            result = kind.forward(context, *args, **call.kwargs)
    if not needs_backward:
        return result
    _dynamo.passes()
    tensors = [it for it in args if isinstance(it, Tensor)]
    if any([holds(tensors[:place], it) for place, it in enumerate(tensors)]):
        reasons.AUTOGRAD("a `Function` is given one tensor twice")
    if _dynamo.is_programs(getattr(kind, "jvp", None)):
        reasons.AUTOGRAD("a `Function` has its own `jvp`")
    if context.marks_some and type(result) is not tuple:
        reasons.AUTOGRAD("the only result of a `Function` is not differentiable")
    if _dynamo.measured() > measured:
        reasons.AUTOGRAD("the `forward` of a `Function` reads elements")
    outputs = result if type(result) is tuple else (result,)
    grads = [torch.ones_like(it) if isinstance(it, Tensor) else None for it in outputs]
    try:
        with torch.no_grad():
            _traced(lambda *grads: kind.backward(context, *grads), grads, {})
    except Exception as error:
        reasons.EXCEPTION(f"`backward` raises {type(error).__name__} while Dynamo compiles")
    outputs = tuple([_differentiable(it) for it in outputs])
    return outputs if type(result) is tuple else outputs[0]


def _differentiable(output: Any) -> Any:
    if not isinstance(output, Tensor) or not output.is_floating_point():
        return output
    return output.detach().requires_grad_().clone()


def run_unseen(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """For what `allow_in_graph` or `assume_constant_result` has marked."""
    reasons.unseen.append(function.__name__)
    try:
        result = function(*args, **kwargs)
    finally:
        reasons.unseen.pop()
    if function._is_constant:
        return _dynamo.plain(result)
    if not all([it is None or isinstance(it, Tensor) for it in leaves(result)]):
        reasons.NON_TENSOR(f"`{function.__name__}` is allowed in the graph")
    return result

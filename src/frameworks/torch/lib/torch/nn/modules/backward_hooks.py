"""The hooks that see the gradients of a module's results and positional arguments."""

from __future__ import annotations

import _sotto
from _training.custom import tensors_in
from _training.grad_mode import is_grad_enabled

from torch._api import Any, Tensor
from torch.autograd.function import Function


class _Through(Function):
    """Hands values on as they are, and their gradients as `change` leaves them."""

    @staticmethod
    def forward(ctx: Any, change: Any, *values: Any) -> Any:
        ctx.change = change
        ctx.mark_non_differentiable(*[x for x in tensors_in(values) if not x.requires_grad])
        return values

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        return None, *ctx.change(gradients)


class _Unknown:
    """The gradients of the operands of a module's last op, which is another here."""

    def __getitem__(self, place: Any = None) -> Any:
        raise _sotto.unsupported("grad_input of a backward hook that is not a full one")

    __len__ = __iter__ = __getitem__


def _need_gradient(values: Any) -> bool:
    return is_grad_enabled() and any([x.requires_grad for x in tensors_in(values)])


def _changed(old: tuple[Any, ...], new: Any) -> tuple[Any, ...]:
    if new is not None and len(new) != len(old):
        raise RuntimeError(f"a backward hook returned {len(new)} gradients, not {len(old)}")
    return old if new is None else tuple(new)


class Tap:
    """For one call of a module."""

    def __init__(self, module: Any, before: list[Any], after: list[Any], older: list[Any]) -> None:
        self.module, self.before, self.after, self.older = module, before, after, older
        self.grad_output: Any = None

    def inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        self.count = len(args)
        self.has_inputs = bool(self.before or self.after) and _need_gradient(args)
        return _Through.apply(self._leave, *args) if self.has_inputs else args

    def outputs(self, result: Any) -> Any:
        values = result if isinstance(result, tuple) else (result,)
        if self.older and _need_gradient(values):
            tensors_in(values)[0].register_hook(self._last_step)
        if not (self.before or self.after) or not _need_gradient(values):
            return result
        values = _Through.apply(self._enter, *values)
        if isinstance(result, tuple):
            return values if type(result) is tuple else type(result)(*values)
        return values[0]

    def _last_step(self, gradient: Tensor) -> None:
        for hook in self.older:
            if hook(self.module, _Unknown(), (gradient,)) is not None:
                raise _sotto.unsupported("a result from a backward hook that is not a full one")

    def _enter(self, gradients: tuple[Any, ...]) -> tuple[Any, ...]:
        for hook in self.before:
            gradients = _changed(gradients, hook(self.module, gradients))
        self.grad_output = gradients
        if not self.has_inputs and any([g is not None for g in self._leave((None,) * self.count)]):
            raise RuntimeError("a backward hook returned gradients for inputs that need none")
        return gradients

    def _leave(self, gradients: tuple[Any, ...]) -> tuple[Any, ...]:
        grad_output, self.grad_output = self.grad_output, None
        for hook in () if grad_output is None else self.after:
            gradients = _changed(gradients, hook(self.module, gradients, grad_output))
        return gradients

"""The step that PyTorch's own optimizers share, and the rules of the commonest.

`foreach`, `fused` and `capturable` choose among PyTorch's kernels, and change only its rounding.
The count of steps is a tensor, so it never becomes a guard.
"""

from __future__ import annotations

import _sotto
import _tensor
from _composites import converted, widened
from _training import updates
from _training.grad_mode import enable_grad, no_grad

from torch._api import Any, Tensor, refuse
from torch.optim.optimizer import Optimizer

_NEVER_NEGATIVE = """lr eps weight_decay momentum momentum_decay lr_decay
    initial_accumulator_value""".split()


def options_in(arguments: dict[str, Any]) -> dict[str, Any]:
    """The defaults for groups, from the `locals()` with which an `__init__` begins."""
    options = {k: v for k, v in arguments.items() if k not in ("self", "params", "__class__")}
    for name in _NEVER_NEGATIVE:
        value = options.get(name, 0)
        if isinstance(value, Tensor) and _tensor.count(value) != 1:
            raise ValueError(f"a tensor for {name} must have one element")
        if not isinstance(value, tuple) and not 0 <= value:
            raise ValueError(f"{name} cannot be negative, as {value} is")
    if not all([0 <= beta < 1 for beta in options.get("betas", ())]):
        raise ValueError(f"betas must be in [0, 1), not {options['betas']}")
    if options.get("fused") and options.get("foreach"):
        raise RuntimeError("`fused` and `foreach` cannot both be asked for")
    return options


def single(option: Any) -> Any:
    """An option may be a tensor of one element, of any rank."""
    return _tensor.reshape(option, []) if isinstance(option, Tensor) else option


def kept(state: Any, name: str, like: Tensor, start: Any = 0.0, shape: Any = None) -> Tensor:
    """A tensor that lasts from step to step."""
    if state.get(name) is None:
        state[name] = _tensor.fill(like.shape if shape is None else shape, like.dtype, start)
    return state[name]


def kept_number(state: Any, name: str, start: Any = 0.0) -> Tensor:
    if name not in state:
        state[name] = widened(_tensor.fill([], None, float(start)))
    return state[name]


def counted(state: Any) -> Tensor:
    """The number of this step. What follows from it alone is worked out in float64."""
    step = kept_number(state, "step")
    _tensor.write(step, step + 1)
    return _tensor.cast(step, "float64")


def average(state: Any, name: str, param: Tensor, sample: Tensor, beta: Any, step: Tensor) -> Any:
    """A moving average, with the share of it that is not its start at 0."""
    beta = single(beta)
    mean = updates.blended(kept(state, name, param), sample, beta)
    return mean, converted(1 - beta**step, sample.dtype)


class Rule(Optimizer):
    """A subclass defines `_updated`."""

    _opt_called = False
    _always_decouples = False

    def __init_subclass__(cls) -> None:
        if "_init_group" in vars(cls) and cls.step is Rule.step:  # which would pass it over
            raise _sotto.unsupported("an optimizer with its own `_init_group`, but no `step`")

    def step(self, closure: Any = None) -> Any:
        self._opt_called, loss = True, None
        if closure is not None:
            with enable_grad():
                loss = closure()
        with no_grad():
            for group in self.param_groups:
                refuse("an optimizer", differentiable=group.get("differentiable"))
                for param in group["params"]:
                    if param.grad is not None:
                        self._update(param, group)
        return loss

    def _update(self, param: Tensor, group: Any) -> None:
        if param.dtype.is_complex:
            raise _sotto.unsupported("an optimizer's step for a complex parameter")
        value, grad = widened(param), widened(param.grad)
        grad = -grad if group.get("maximize") else grad
        rate, decay = single(group["lr"]), group.get("weight_decay", 0)
        if decay != 0 and (self._always_decouples or group.get("decoupled_weight_decay")):
            value = value * (1 - rate * decay)
        elif decay != 0:
            grad = grad + value * decay
        _tensor.write(param, self._updated(param, value, grad, rate, group))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        """The parameter's next value. `value` and `grad` are float32 at least, and have decayed."""
        raise NotImplementedError

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older PyTorch saved fewer options, and plain numbers."""
        vars(self).update(state)
        for group in self.param_groups:
            group.update({**self.defaults, **group})
        for own in self.state.values():
            for name in ("step", "mu_product", "eta", "mu"):
                if isinstance(own, dict) and isinstance(own.get(name), (int, float)):
                    kept_number(own, name, own.pop(name))


class SGD(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: Any = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("Nesterov's method needs a momentum, and no dampening")
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        if (momentum := group["momentum"]) == 0:
            return value - grad * rate
        state = self.state[param]
        is_damped = group["dampening"] != 0 and state.get("momentum_buffer") is not None
        push = grad * (1 - group["dampening"]) if is_damped else grad
        velocity = kept(state, "momentum_buffer", param)
        return value - updates.with_momentum(velocity, push, momentum, group["nesterov"]) * rate


class Adam(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        betas: Any = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        betas = tuple(betas)
        if any([isinstance(beta, int) for beta in betas]):
            raise ValueError(f"betas must be floats or tensors, not {betas}")
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        state, (beta1, beta2) = self.state[param], group["betas"]
        step = counted(state)
        first = average(state, "exp_avg", param, grad, beta1, step)
        second = average(state, "exp_avg_sq", param, grad * grad, beta2, step)
        peak = kept(state, "max_exp_avg_sq", param) if group["amsgrad"] else None
        return value - updates.adam_step(first, second, peak, group["eps"], rate)


class AdamW(Adam):
    """Adam, but its weight decay shrinks the parameter and stays out of the averages."""

    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        betas: Any = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, **options_in(locals()), decoupled_weight_decay=True)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True

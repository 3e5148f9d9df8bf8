"""What all optimizers share: groups of parameters, the learning rate, clipping, decay and state.

All of it is in the attributes where Paddle keeps it, and is read at each step.
"""

from __future__ import annotations

import _sotto
import _tensor

from paddle._api import Any, Tensor, refuse
from paddle.autograd import no_grad
from paddle.framework import widened
from paddle.nn import sparse
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.lr import LambdaDecay, LRScheduler
from paddle.regularizer import L2Decay

# The steps of Paddle's `step`. Sotto's would pass over a subclass's own version of one.
_STAGES = """_append_optimize_op _apply_optimize _create_accumulators _create_optimization_pass
    _create_param_lr _create_regularization_of_grad _finish_update append_regularization_ops"""


def regularizer_of(decay: Any) -> Any:
    return L2Decay(float(decay)) if isinstance(decay, (int, float)) else decay


def _attribute_of(option: str) -> str:
    return option if option == "initial_accumulator_value" else f"_{option}"


def _are_groups(parameters: list[Any]) -> bool:
    return len(parameters) > 0 and isinstance(parameters[0], dict)


def _with_gradients(params: list[Tensor]) -> list[tuple[Tensor, Tensor]]:
    return [(p, p.grad) for p in params if not p.stop_gradient and p.grad is not None]


def _key(name: str, kind: str) -> str:
    """What Paddle calls an accumulator of the first optimizer that the parameter has."""
    return f"{name}_{kind}_0"


def _load(kept: Tensor, state: dict[str, Any], key: str) -> None:
    if key not in state:
        raise AssertionError(f"the optimizer's state lacks '{key}'")
    kept.set_value(state[key])


class Optimizer:
    """A subclass defines `_updated`. Its `options` are those that a group may override."""

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(learning_rate, (float, LRScheduler)):
            kind = type(learning_rate).__name__
            raise TypeError(f"learning_rate must be a float or an LRScheduler, not {kind}")
        if grad_clip is not None and not isinstance(grad_clip, ClipGradBase):
            raise TypeError(f"grad_clip cannot be a {type(grad_clip).__name__}")
        if parameters is None:
            raise AttributeError("an optimizer needs `parameters`")
        if isinstance(parameters, (Tensor, dict)):
            raise TypeError(f"`parameters` must be a list, not a {type(parameters).__name__}")
        for stage in _STAGES.split():
            if hasattr(type(self), stage):
                raise _sotto.unsupported(f"an optimizer with its own `{stage}`")
        self._learning_rate, self._grad_clip, self._name = learning_rate, grad_clip, name
        self._rate_in_force: float | None = None
        self.regularization = regularizer_of(weight_decay)
        self._multi_precision = self._master_grad = False
        self._master_grads: dict[str, Tensor] = {}  # only for mixed precision, which is off
        self._accumulators: dict[str, dict[str, Tensor]] = {}  # by kind and by parameter's name
        self._accumulators_holder: dict[str, Any] = {}  # a state that waits for the first step
        self._master_weights: dict[str, Tensor] = {}
        for option, value in options.items():
            setattr(self, _attribute_of(option), value)
        self._default_dict = {"weight_decay": self.regularization, "grad_clip": grad_clip}
        self._parameter_list = self._param_groups = list(parameters)
        if _are_groups(self._parameter_list):
            self._param_groups = []
            for group in self._parameter_list:
                self._add_param_group(group.copy())
        self._default_dict.update(options)
        self._options = tuple(options)
        owners: dict[str, Tensor] = {}
        for param in self._all_parameters():  # their state goes by their names
            if owners.setdefault(param.name, param) is not param:
                raise ValueError(f"two parameters are named '{param.name}'")

    def _add_param_group(self, param_group: dict[str, Any]) -> None:
        """As in Paddle, the group's share of the rate and its decay move into its parameters."""
        given = param_group["params"]
        if isinstance(given, set):
            raise TypeError("the parameters of a group must be in order, which a set is not")
        params = param_group["params"] = [given] if isinstance(given, Tensor) else list(given)
        if set(params) & {param for group in self._param_groups for param in group["params"]}:
            raise ValueError("a parameter is in more than one group")
        for option, value in self._default_dict.items():
            param_group.setdefault(option, value)
        for param in params:
            param.optimize_attr = {"learning_rate": param_group.get("learning_rate", 1.0)}
        self._take_decay(param_group)
        self._param_groups.append(param_group)

    def _take_decay(self, group: dict[str, Any]) -> None:
        for param in group["params"]:
            param.regularizer = regularizer_of(group["weight_decay"])

    def _all_parameters(self) -> list[Tensor]:
        if not _are_groups(self._parameter_list):
            return self._parameter_list
        return [param for group in self._param_groups for param in group["params"]]

    def get_lr(self) -> float:
        rate = self._learning_rate
        return rate() if isinstance(rate, LRScheduler) else rate

    def set_lr(self, value: float) -> None:
        if isinstance(self._learning_rate, LRScheduler):
            raise RuntimeError("set_lr: the learning rate is up to a scheduler")
        if not isinstance(value, (int, float)):
            raise TypeError(f"set_lr: expected a number, not {type(value).__name__}")
        self._learning_rate = self._rate_in_force = float(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        if not isinstance(scheduler, LRScheduler):
            raise TypeError(f"expected an LRScheduler, not {type(scheduler).__name__}")
        self._learning_rate = scheduler

    def clear_grad(self, set_to_zero: bool = True) -> None:
        for param in self._all_parameters():
            if not param.stop_gradient:
                sparse.clear_gradient(param, set_to_zero)

    clear_gradients = clear_grad

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_grad(not set_to_none)

    def _stepped(self) -> list[Any]:
        """The parameters or groups of a step. Without groups, both lists begin as one object."""
        return self._param_groups

    def _read_rate(self) -> None:
        """As in Paddle, a plain number is read at the first step, and later only by `set_lr`."""
        if isinstance(self._learning_rate, LRScheduler) or self._rate_in_force is None:
            self._rate_in_force = Optimizer.get_lr(self)

    def step(self) -> None:
        self._read_rate()
        stepped = self._stepped()
        if not stepped:
            raise IndexError("the optimizer has no parameters")
        if not _are_groups(stepped):
            self._step_over(_with_gradients(stepped), self._grad_clip)
            return
        for group in stepped:
            for option in self._options:
                setattr(self, _attribute_of(option), group.get(option, self._default_dict[option]))
            self._step_over(_with_gradients(group["params"]), group["grad_clip"])

    def _step_over(self, pairs: list[tuple[Tensor, Tensor]], clip: Any) -> None:
        with no_grad():
            for param, grad in pairs if clip is None else clip(pairs):
                self._update(param, grad)

    def backward(
        self,
        loss: Tensor,
        startup_program: object = None,
        parameters: Any = None,
        no_grad_set: object = None,
        callbacks: object = None,
    ) -> list[tuple[Tensor, Tensor]]:
        """As in Paddle's dynamic mode, this only lists what `loss.backward()` has left."""
        refuse("Optimizer.backward", no_grad_set=no_grad_set, callbacks=callbacks)
        params = parameters or self._parameter_list
        if not isinstance(loss, Tensor) or _are_groups(params):
            raise TypeError("expected a tensor for the loss, and no groups of parameters")
        return [(param, grad.detach().requires_grad_()) for param, grad in _with_gradients(params)]

    def apply_gradients(self, params_grads: list[tuple[Tensor, Tensor]]) -> list[object]:
        """A step with these gradients."""
        self._read_rate()
        pairs = [(p, grad) for p, grad in params_grads if grad is not None and not p.stop_gradient]
        self._step_over(pairs, self._grad_clip)
        return []

    def minimize(
        self,
        loss: Tensor,
        startup_program: object = None,
        parameters: Any = None,
        no_grad_set: object = None,
    ) -> tuple[list[object], list[tuple[Tensor, Tensor]]]:
        pairs = self.backward(loss, startup_program, parameters, no_grad_set)
        return Optimizer.apply_gradients(self, pairs), pairs

    def _update(self, param: Tensor, grad: Tensor) -> None:
        value = widened(param)
        has_master = value is not param and self._multi_precision
        if has_master:
            value = self._master_weights.setdefault(param.name, value)
        share = (getattr(param, "optimize_attr", None) or {}).get("learning_rate", 1.0)
        grad = self._decayed(param, value, widened(grad))
        updated = self._updated(param, value, grad, self._rate_in_force * share)
        if has_master:
            _tensor.overwrite(value, updated)
        _tensor.overwrite(param, updated)

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        """The parameter's next value. `value` and `grad` are float32 at least."""
        raise NotImplementedError(f"{type(self).__name__} has no rule for a step")

    def _decayed(self, param: Tensor, value: Tensor, grad: Tensor) -> Tensor:
        """A parameter's own regularizer comes before the optimizer's."""
        decay = getattr(param, "regularizer", None) or self.regularization
        return grad if decay is None else grad + decay(value, grad, None)

    def _kept(
        self, kind: str, param: Tensor, like: Tensor, start: float = 0.0, shape: Any = None
    ) -> Tensor:
        """A tensor that lasts from step to step."""
        if self._name is not None:
            kind = f"{self._name}_{kind}"
        if kind not in self._accumulators:
            self._accumulators[kind] = {}
        table, name = self._accumulators[kind], param.name
        if self._multi_precision and name in self._master_weights:
            name += "_fp32_master_0"  # what Paddle calls that copy
        if name not in table:
            table[name] = _tensor.fill(shape or like.shape, like.dtype, start)
            if self._accumulators_holder:
                _load(table[name], self._accumulators_holder, _key(name, kind))
        return table[name]

    def _keyed(self) -> dict[str, Any]:
        tables = self._accumulators.items()
        return {_key(name, kind): kept for kind, table in tables for name, kept in table.items()}

    def state_dict(self) -> dict[str, Any]:
        state = self._keyed() or dict(self._accumulators_holder)
        if self._master_weights:
            state["master_weights"] = self._master_weights
        if isinstance(self._learning_rate, LRScheduler):
            state["LR_Scheduler"] = self._learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: dict[str, Any]) -> None:
        state = dict(state_dict)
        schedule = state.pop("LR_Scheduler", None)
        if isinstance(self._learning_rate, LRScheduler):
            if schedule:
                self._learning_rate.set_state_dict(schedule)
            elif schedule is None and not isinstance(self._learning_rate, LambdaDecay):
                raise AssertionError("the optimizer's state lacks 'LR_Scheduler'")
        self._master_weights = state.pop("master_weights", self._master_weights)
        self._accumulators_holder = state
        for key, kept in self._keyed().items():
            _load(kept, state, key)

    load_state_dict = set_state_dict

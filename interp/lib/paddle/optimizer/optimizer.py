"""What all optimizers share: groups of parameters, the learning rate, clipping, decay and state."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Tensor, refuse
from paddle.autograd import no_grad
from paddle.framework import widened
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.lr import LRScheduler
from paddle.regularizer import L2Decay


class Slot:
    """One parameter, with the options of its group and the tensors kept for it between steps."""

    def __init__(self, param: Tensor, options: dict[str, Any]) -> None:
        self.param = param
        self.options = options
        self.state: dict[str, Tensor] = {}

    def kept(self, name: str, shape: list[int], dtype: Any, start: float = 0.0) -> Tensor:
        if name not in self.state:
            self.state[name] = _tensor.fill(shape, dtype, start)
        return self.state[name]


def _groups_of(parameters: Any, defaults: dict[str, Any]) -> list[dict[str, Any]]:
    if parameters is None:
        raise AttributeError("an optimizer needs `parameters`")
    if isinstance(parameters, (Tensor, dict)):
        raise TypeError(f"`parameters` must be a list, not a {type(parameters).__name__}")
    given = list(parameters)
    groups = given if given and isinstance(given[0], dict) else [{"params": given}]
    return [{**defaults, **group} for group in groups]


class Optimizer:
    """A subclass gives its options, which a group may override, and defines `_updated`."""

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
        self._learning_rate = learning_rate
        options.update(weight_decay=weight_decay, grad_clip=grad_clip)
        self._param_groups = _groups_of(parameters, options)
        self._slots: list[list[Slot]] = []
        for group in self._param_groups:
            params = group["params"]
            group["params"] = [params] if isinstance(params, Tensor) else list(params)
            self._slots.append([Slot(param, group) for param in group["params"]])
        self._parameter_list = [slot.param for slots in self._slots for slot in slots]
        if sum(len(set(group["params"])) for group in self._param_groups) > len(
            set(self._parameter_list)
        ):
            raise ValueError("a parameter is in more than one group")

    def get_lr(self) -> float:
        rate = self._learning_rate
        return rate() if isinstance(rate, LRScheduler) else rate

    def set_lr(self, value: float) -> None:
        if isinstance(self._learning_rate, LRScheduler):
            raise RuntimeError("set_lr: the learning rate is up to a scheduler")
        if not isinstance(value, (int, float)):
            raise TypeError(f"set_lr: expected a number, not {type(value).__name__}")
        self._learning_rate = float(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        if not isinstance(scheduler, LRScheduler):
            raise TypeError(f"expected an LRScheduler, not {type(scheduler).__name__}")
        self._learning_rate = scheduler

    def clear_grad(self, set_to_zero: bool = True) -> None:
        for param in self._parameter_list:
            if not param.stop_gradient:
                param.clear_gradient(set_to_zero)

    clear_gradients = clear_grad

    def step(self) -> None:
        with no_grad():
            for group, slots in zip(self._param_groups, self._slots, strict=True):
                live = [s for s in slots if not s.param.stop_gradient and s.param.grad is not None]
                pairs = [(slot.param, slot.param.grad) for slot in live]
                if group["grad_clip"] is not None:
                    pairs = group["grad_clip"](pairs)
                for slot, (_, grad) in zip(live, pairs, strict=True):
                    self._update(slot, grad)

    def minimize(
        self,
        loss: Tensor,
        startup_program: object = None,
        parameters: object = None,
        no_grad_set: object = None,
    ) -> None:
        """A step. As in Paddle's dynamic mode, `loss.backward()` has to come first."""
        refuse("Optimizer.minimize", parameters=parameters, no_grad_set=no_grad_set)
        self.step()

    def _update(self, slot: Slot, grad: Tensor) -> None:
        param, options = slot.param, slot.options
        value = widened(param)
        has_master = options.get("multi_precision") and value is not param
        if has_master:
            value = slot.state.setdefault("master_weight", value)
        own_share = getattr(param, "optimize_attr", {}).get("learning_rate", 1.0)
        rate = self.get_lr() * options.get("learning_rate", own_share)
        updated = self._updated(slot, value, widened(grad), rate)
        if has_master:
            _tensor.write(value, updated)
        _tensor.write(param, updated)

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        """The parameter's next value. `value` and `grad` are float32 at least."""
        raise NotImplementedError(f"{type(self).__name__} has no rule for a step")

    def _decayed(self, slot: Slot, value: Tensor, grad: Tensor, decay: Any) -> Tensor:
        """A parameter's own regularizer comes before `decay`."""
        decay = getattr(slot.param, "regularizer", None) or decay
        if isinstance(decay, (int, float)):
            decay = L2Decay(decay)
        return grad if decay is None else grad + decay(value)

    def _slots_by_prefix(self) -> dict[str, Slot]:
        slots = [slot for slots in self._slots for slot in slots]
        return {f"param_{place}": slot for place, slot in enumerate(slots)}

    def state_dict(self) -> dict[str, Any]:
        """Parameters go by their place, so the state also fits another copy of the model."""
        state: dict[str, Any] = {
            f"{prefix}.{name}": tensor
            for prefix, slot in self._slots_by_prefix().items()
            for name, tensor in slot.state.items()
        }
        if isinstance(self._learning_rate, LRScheduler):
            state["LR_Scheduler"] = self._learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: dict[str, Any]) -> None:
        slots = self._slots_by_prefix()
        for key, value in state_dict.items():
            prefix, _, name = key.partition(".")
            if prefix in slots:
                slots[prefix].state[name] = _tensor.cast(Tensor(value))
            elif key != "LR_Scheduler":
                raise ValueError(f"set_state_dict: '{key}' is for none of these parameters")
            elif isinstance(self._learning_rate, LRScheduler):
                self._learning_rate.set_state_dict(value)

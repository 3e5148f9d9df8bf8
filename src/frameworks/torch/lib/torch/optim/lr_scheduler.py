"""Learning rates that change with the epoch.

Most change the rate that they find, so that several can share an optimizer. Their attributes are
their saved state, and so have PyTorch's names. Each is written in arithmetic that a trace keeps
symbolic: a `step()` in captured code costs a translation only where its formula changes.
"""

from __future__ import annotations

import math
import warnings
from collections import Counter

from _sotto import FunctionType
from _training.updates import count_passed

from torch._api import Any, Tensor
from torch.optim.optimizer import Optimizer


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def _own(value: Any) -> Any:
    return value.clone() if isinstance(value, Tensor) else value


def _for_each_group(optimizer: Optimizer, value: Any) -> list[Any]:
    count = len(optimizer.param_groups)
    values = value if isinstance(value, (list, tuple)) else [value] * count
    _require(len(values) == count, f"there are {len(values)} values for {count} groups")
    return [_own(each) for each in values]


def _half_cosine(share: float) -> float:
    """Falls from 1 to 0, as `share` goes from 0 to 1."""
    return (1 + math.cos(math.pi * share)) / 2


def _count_met(epoch: int, milestones: Any) -> int:
    """One that is no epoch, such as 7.5, is never met."""
    whole = [each for each in milestones if each % 1 == 0]
    return count_passed(epoch, whole) - count_passed(epoch - 1, whole)


def _state_of(function: Any) -> Any:
    """What is saved of something callable."""
    return None if function is None or isinstance(function, FunctionType) else dict(vars(function))


class LRScheduler:
    """A subclass defines `get_lr`, and sets what that needs before it calls `__init__`."""

    _get_lr_called_within_step = _is_initial = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self._adopt(optimizer)
        for place, group in enumerate(optimizer.param_groups):
            if last_epoch != -1 and "initial_lr" not in group:
                raise KeyError(f"to resume at an epoch, group {place} needs an 'initial_lr'")
            group.setdefault("initial_lr", _own(group["lr"]))
        self.base_lrs, self.last_epoch = self._rates("initial_lr"), last_epoch
        self._initial_step()

    def _adopt(self, optimizer: Optimizer) -> None:
        if not isinstance(optimizer, Optimizer):
            raise TypeError(f"expected an Optimizer, not {type(optimizer).__name__}")
        self.optimizer = optimizer

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        self.step()
        self._is_initial = False

    def _rates(self, key: str = "lr") -> list[Any]:
        return [_own(group[key]) for group in self.optimizer.param_groups]

    def _set_rates(self, rates: Any) -> None:
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            if isinstance(group["lr"], Tensor):
                group["lr"][...] = rate
            else:
                group["lr"] = rate
        self._last_lr = self._rates()

    def get_lr(self) -> list[Any]:
        raise NotImplementedError(f"{type(self).__name__} has no get_lr method")

    def get_last_lr(self) -> list[Any]:
        return self._last_lr

    def step(self, epoch: Any = None) -> None:
        if not getattr(self.optimizer, "_opt_called", True) and self._step_count == 1:
            warnings.warn("`lr_scheduler.step()` came before `optimizer.step()`", stacklevel=2)
        self._step_count += 1
        self._update_lr(epoch)

    def _update_lr(self, epoch: Any = None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        formula = (
            self.get_lr if epoch is None else getattr(self, "_get_closed_form_lr", self.get_lr)
        )
        self._follow(formula)

    def _follow(self, formula: Any) -> None:
        self._get_lr_called_within_step = True
        self._set_rates(formula())
        self._get_lr_called_within_step = False

    def state_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)


class _LRScheduler(LRScheduler):
    pass


class _Scaling(LRScheduler):
    """`_share` is of the first rate, at an epoch. `_change` is its factor since the one before."""

    _share: Any
    _change: Any

    def get_lr(self) -> list[Any]:
        factor = self._share(0) if self.last_epoch == 0 else self._change(self.last_epoch)
        return [rate * factor for rate in self._rates()]

    def _get_closed_form_lr(self) -> list[Any]:
        return [rate * self._share(self.last_epoch) for rate in self.base_lrs]


class StepLR(_Scaling):
    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        _require(isinstance(step_size, int) and step_size > 0, "step_size must be a positive int")
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _share(self, epoch: int) -> float:
        return self.gamma ** (epoch // self.step_size)

    def _change(self, epoch: int) -> float:
        return self.gamma ** (epoch // self.step_size - (epoch - 1) // self.step_size)


class MultiStepLR(_Scaling):
    def __init__(
        self, optimizer: Optimizer, milestones: Any, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _share(self, epoch: int) -> float:
        return self.gamma ** count_passed(epoch, list(self.milestones.elements()))

    def _change(self, epoch: int) -> float:
        return self.gamma ** _count_met(epoch, self.milestones.elements())


class ExponentialLR(_Scaling):
    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _share(self, epoch: int) -> float:
        return self.gamma**epoch

    def _change(self, epoch: int) -> float:
        return 1 if self._is_initial else self.gamma


class ConstantLR(_Scaling):
    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        _require(0 <= factor <= 1, f"factor must be in [0, 1], not {factor}")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _share(self, epoch: int) -> float:
        return (
            self.factor ** (1 - count_passed(epoch, [self.total_iters])) if epoch else self.factor
        )

    def _change(self, epoch: int) -> float:
        ends = _count_met(epoch, [self.total_iters])
        _require(self.factor > 0 or not ends, "a factor of 0 cannot be undone")
        return self.factor**-ends


class _Ramp(_Scaling):
    """Its share follows a `_curve` for `total_iters` epochs."""

    total_iters: int
    _curve: Any

    def _share(self, epoch: int) -> float:
        return self._curve(min(epoch, self.total_iters) / self.total_iters if epoch else 0)

    def _change(self, epoch: int) -> float:
        if self._is_initial or epoch > self.total_iters:
            return 1
        return self._curve(epoch / self.total_iters) / self._curve((epoch - 1) / self.total_iters)


class LinearLR(_Ramp):
    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        _require(0 < start_factor <= 1 and 0 <= end_factor <= 1, "a factor is outside of (0, 1]")
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _curve(self, done: float) -> float:
        return self.start_factor * (1 - done) + self.end_factor * done


class PolynomialLR(_Ramp):
    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _curve(self, done: float) -> float:
        return (1 - done) ** self.power


class _ByFunctions(LRScheduler):
    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        self.lr_lambdas = _for_each_group(optimizer, lr_lambda)
        if not all([callable(each) for each in self.lr_lambdas]):
            raise TypeError("lr_lambda must be a function, or a list of them")
        super().__init__(optimizer, last_epoch)

    def _scaled(self, rates: list[Any]) -> list[Any]:
        return [rate * f(self.last_epoch) for rate, f in zip(rates, self.lr_lambdas, strict=True)]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"lr_lambdas": [_state_of(f) for f in self.lr_lambdas]}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict | {"lr_lambdas": self.lr_lambdas})
        for place, state in enumerate(state_dict["lr_lambdas"]):
            if state:
                vars(self.lr_lambdas[place]).update(state)


class LambdaLR(_ByFunctions):
    def get_lr(self) -> list[Any]:
        return self._scaled(self.base_lrs)


class MultiplicativeLR(_ByFunctions):
    def get_lr(self) -> list[Any]:
        return self._rates() if self._is_initial else self._scaled(self._rates())


class CosineAnnealingLR(LRScheduler):
    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def _get_closed_form_lr(self) -> list[Any]:
        height = _half_cosine(self.last_epoch / self.T_max)
        return [self.eta_min + (rate - self.eta_min) * height for rate in self.base_lrs]

    def get_lr(self) -> list[Any]:
        epoch, floor = self.last_epoch, self.eta_min
        if self._is_initial:
            return self._rates()
        if self._step_count == 1 and epoch > 0:
            return self._get_closed_form_lr()
        height = _half_cosine(epoch / self.T_max)
        if (epoch - 1) % (2 * self.T_max) == self.T_max:  # No factor leads up from the floor.
            pairs = zip(self._rates(), self.base_lrs, strict=True)
            return [rate + (first - floor) * height for rate, first in pairs]
        change = height / _half_cosine((epoch - 1) / self.T_max)
        return [floor + (rate - floor) * change for rate in self._rates()]


class _Several(LRScheduler):
    _schedulers: Any

    def _include(self, optimizer: Any, schedulers: Any) -> None:
        _require(len(schedulers) > 0, f"{type(self).__name__} needs a scheduler")
        self._adopt(optimizer or schedulers[0].optimizer)
        for each in schedulers:
            _require(each.optimizer is self.optimizer, "the schedulers must share one optimizer")
            _require(not isinstance(each, ReduceLROnPlateau), "ReduceLROnPlateau steps on its own")
        self._schedulers = schedulers

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"_schedulers": [it.state_dict() for it in self._schedulers]}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict | {"_schedulers": self._schedulers})
        for place, state in enumerate(state_dict["_schedulers"]):
            self._schedulers[place].load_state_dict(state)


class ChainedScheduler(_Several):
    def __init__(self, schedulers: Any, optimizer: Optimizer | None = None) -> None:
        self._include(optimizer, schedulers)
        self._last_lr = self._rates()

    def step(self) -> None:  # type: ignore[override]
        for each in self._schedulers:
            each.step()
        self._last_lr = self._rates()


class SequentialLR(_Several):
    def __init__(
        self, optimizer: Optimizer, schedulers: Any, milestones: list[int], last_epoch: int = -1
    ) -> None:
        self._include(optimizer, schedulers)
        _require(len(milestones) == len(schedulers) - 1, "a milestone parts each two schedulers")
        self._milestones, self.last_epoch = milestones, last_epoch + 1
        self._set_rates(self._rates("initial_lr"))
        undone = list(schedulers)  # Each has taken its first step already.
        for each in undone:
            if hasattr(each, "_schedulers"):
                undone += each._schedulers
            else:
                each.last_epoch -= 1
        first = schedulers[count_passed(0, milestones)]
        first._initial_step()
        self._last_lr = first.get_last_lr()

    def step(self) -> None:  # type: ignore[override]
        self.last_epoch += 1
        turn = count_passed(self.last_epoch, self._milestones)
        current = self._schedulers[turn]
        if turn and self.last_epoch == self._milestones[turn - 1]:
            current._update_lr(0)
        else:
            current.step()
        self._last_lr = current.get_last_lr()


class ReduceLROnPlateau(LRScheduler):
    """It decides by the value of a metric, so its step is a break if that is a tensor."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: Any = 0,
        eps: float = 1e-8,
    ) -> None:
        _require(factor < 1, f"factor must be less than 1, not {factor}")
        _require(mode in ("min", "max"), f"there is no mode {mode!r}")
        _require(threshold_mode in ("rel", "abs"), f"there is no threshold_mode {threshold_mode!r}")
        self._adopt(optimizer)
        self.mode, self.factor, self.patience, self.cooldown = mode, factor, patience, cooldown
        self.threshold, self.threshold_mode, self.eps = threshold, threshold_mode, eps
        self.min_lrs = _for_each_group(optimizer, min_lr)
        self.default_min_lr = None if isinstance(min_lr, (list, tuple)) else min_lr
        self.mode_worse = math.inf if mode == "min" else -math.inf
        self.last_epoch, self._last_lr = 0, self._rates()
        self._reset()

    def _reset(self) -> None:
        self.best, self.cooldown_counter, self.num_bad_epochs = self.mode_worse, 0, 0

    @property
    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def _is_better(self, a: float, best: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        bar = best * (1 + margin) if self.threshold_mode == "rel" else best + margin
        return a < bar if self.mode == "min" else a > bar

    def _reduce_lr(self, epoch: int) -> None:
        if len(self.min_lrs) != len(self.optimizer.param_groups):
            if self.default_min_lr is None:
                raise RuntimeError("the optimizer has gained a group, for which min_lrs has none")
            self.min_lrs = _for_each_group(self.optimizer, self.default_min_lr)
        rates = [float(rate) for rate in self._rates()]
        for place, rate in enumerate(rates):
            lower = max(rate * self.factor, self.min_lrs[place])
            rates[place] = lower if rate - lower > self.eps else rate
        self._set_rates(rates)

    def step(self, metrics: Any, epoch: int | None = None) -> None:  # type: ignore[override]
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if improves := self._is_better(float(metrics), self.best):
            self.best = float(metrics)
        self.num_bad_epochs = 0 if improves or self.in_cooldown else self.num_bad_epochs + 1
        self.cooldown_counter -= self.in_cooldown
        if self.num_bad_epochs > self.patience:
            self._reduce_lr(self.last_epoch)
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
        self._last_lr = self._rates()


class CosineAnnealingWarmRestarts(LRScheduler):
    """It is `T_cur` epochs into a period of `T_i`."""

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        are_counts = all([isinstance(each, int) and each > 0 for each in (T_0, T_mult)])
        _require(are_counts, "T_0 and T_mult must be positive ints")
        self.T_0, self.T_i, self.T_mult, self.eta_min = T_0, T_0, T_mult, eta_min
        self.T_cur = last_epoch
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        height = _half_cosine(self.T_cur / self.T_i)
        return [self.eta_min + (rate - self.eta_min) * height for rate in self.base_lrs]

    def step(self, epoch: Any = None) -> None:
        if epoch is None:
            self.last_epoch += 1
            restarts = count_passed(self.T_cur + 1, [self.T_i])
            self.T_cur, self.T_i = (self.T_cur + 1) % self.T_i, self.T_i * self.T_mult**restarts
        else:
            _require(epoch >= 0, f"an epoch cannot be negative, as {epoch} is")
            self.last_epoch, self.T_i = math.floor(epoch), self.T_0
            self.T_cur = epoch % self.T_0 if self.T_mult == 1 else epoch
            while self.T_cur >= self.T_i:
                self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        self._follow(self.get_lr)


class _Cycling(LRScheduler):
    """As the rate rises, the optimizer's momentum or first beta may fall."""

    def _cycle_momentum(self, cycles: bool, low: Any, high: Any, is_new: bool) -> Any:
        self.cycle_momentum, optimizer = cycles, self.optimizer
        if not cycles:
            return None
        self.use_beta1 = "betas" in optimizer.defaults
        _require(
            self.use_beta1 or "momentum" in optimizer.defaults, "there is no momentum to cycle"
        )
        lows, highs = _for_each_group(optimizer, low), _for_each_group(optimizer, high)
        for place, group in enumerate(optimizer.param_groups if is_new else ()):
            group.update(max_momentum=highs[place], base_momentum=lows[place])
        return lows, highs

    def _set_momentum(self, group: dict[str, Any], value: float) -> None:
        if self.use_beta1:
            group["betas"] = (value, *group["betas"][1:])
        else:
            group["momentum"] = value


def _between(start: Any, end: Any, share: float) -> Any:
    return start + (end - start) * share


class CyclicLR(_Cycling):
    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Any,
        max_lr: Any,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Any = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.8,
        max_momentum: Any = 0.9,
        last_epoch: int = -1,
    ) -> None:
        self._adopt(optimizer)
        if scale_fn is None:
            _require(
                mode in ("triangular", "triangular2", "exp_range"), f"there is no mode {mode!r}"
            )
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.mode, self.scale_mode, self._scale_fn_custom = mode, scale_mode, scale_fn
        self.total_size = float(step_size_up)
        self.total_size += step_size_up if step_size_down is None else step_size_down
        self.gamma, self.step_ratio = gamma, step_size_up / self.total_size
        lows, self.max_lrs = _for_each_group(optimizer, base_lr), _for_each_group(optimizer, max_lr)
        if last_epoch == -1:
            self._set_rates(lows)
        if ends := self._cycle_momentum(
            cycle_momentum, base_momentum, max_momentum, last_epoch < 0
        ):
            self.base_momentums, self.max_momentums = ends
        super().__init__(optimizer, last_epoch)
        self.base_lrs = lows

    def scale_fn(self, x: int) -> float:
        if self._scale_fn_custom is not None:
            return self._scale_fn_custom(x)
        if self.mode == "exp_range":
            return self.gamma**x
        return 0.5 ** (x - 1) if self.mode == "triangular2" else 1.0

    def get_lr(self) -> list[Any]:
        cycles, peak = math.floor(self.last_epoch / self.total_size), self.step_ratio
        into = self.last_epoch / self.total_size - cycles
        height = into / peak if into <= peak else (1 - into) / (1 - peak)
        height *= self.scale_fn(cycles + 1 if self.scale_mode == "cycle" else self.last_epoch)
        for at, group in enumerate(self.optimizer.param_groups if self.cycle_momentum else ()):
            ends = self.max_momentums[at], self.base_momentums[at]
            self._set_momentum(group, _between(*ends, height))
        return [_between(*ends, height) for ends in zip(self.base_lrs, self.max_lrs, strict=True)]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"_scale_fn_custom": _state_of(self._scale_fn_custom)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict | {"_scale_fn_custom": self._scale_fn_custom})
        if state := state_dict["_scale_fn_custom"]:
            vars(self._scale_fn_custom).update(state)


class OneCycleLR(_Cycling):
    """Each phase names the options of a group between which it goes."""

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: Any,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.85,
        max_momentum: Any = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self._adopt(optimizer)
        counts: Any = (epochs, steps_per_epoch) if total_steps is None else (total_steps,)
        are_counts = all([isinstance(count, int) and count > 0 for count in counts])
        _require(are_counts, "total_steps, or epochs and steps_per_epoch, must be positive ints")
        _require(isinstance(pct_start, float) and 0 <= pct_start <= 1, "pct_start must be a share")
        _require(anneal_strategy in ("cos", "linear"), f"there is no strategy {anneal_strategy!r}")
        self.total_steps, self._anneal_func_type = math.prod(counts), anneal_strategy
        rise = pct_start * self.total_steps - 1
        stops = [(0, "initial_lr", "max_momentum"), (rise, "max_lr", "base_momentum")]
        stops += [(2 * rise, "initial_lr", "max_momentum")] if three_phase else []
        stops += [(self.total_steps - 1, "min_lr", "max_momentum")]
        self._schedule_phases = [
            dict(end_step=b[0], start_lr=a[1], end_lr=b[1], start_momentum=a[2], end_momentum=b[2])
            for a, b in zip(stops, stops[1:], strict=False)
        ]
        peaks = _for_each_group(optimizer, max_lr)
        for at, group in enumerate(optimizer.param_groups if last_epoch == -1 else ()):
            first = peaks[at] / div_factor
            group.update(initial_lr=first, max_lr=peaks[at], min_lr=first / final_div_factor)
        self._cycle_momentum(cycle_momentum, base_momentum, max_momentum, last_epoch == -1)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        step, start = self.last_epoch, 0.0
        _require(step <= self.total_steps, "OneCycleLR has taken all of its total_steps")
        phases: Any = self._schedule_phases
        while len(phases) > 1 and step > phases[0]["end_step"]:
            start, phases = phases[0]["end_step"], phases[1:]
        phase, groups = phases[0], self.optimizer.param_groups
        done = (step - start) / (phase["end_step"] - start)
        left = _half_cosine(done) if self._anneal_func_type == "cos" else 1 - done
        for group in groups if self.cycle_momentum else ():
            ends = group[phase["end_momentum"]], group[phase["start_momentum"]]
            self._set_momentum(group, _between(*ends, left))
        return [_between(it[phase["end_lr"]], it[phase["start_lr"]], left) for it in groups]

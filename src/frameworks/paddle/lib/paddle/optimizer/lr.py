"""Learning rates that change with the epoch.

Each is written in arithmetic that a trace keeps symbolic. So a `step()` within captured code costs
one retranslation, and one more if the formula changes on the way.
"""

from __future__ import annotations

import math

from _training.updates import count_passed

from paddle._api import Any, Callable, Sequence, Tensor


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def _require_count(name: str, count: int) -> None:
    if not isinstance(count, int):
        raise TypeError(f"{name} must be an int, not {type(count).__name__}")
    _require(count > 0, f"{name} must be positive")


def _require_rate(name: str, rate: float) -> None:
    if not isinstance(rate, (int, float)):
        raise TypeError(f"{name} must be a number, not {type(rate).__name__}")
    _require(rate >= 0, f"{name} cannot be negative, as {rate} is")


class LRScheduler:
    """A subclass defines `get_lr`, and sets what that needs before it calls `__init__`."""

    def __init__(
        self, learning_rate: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        _require_rate("learning_rate", learning_rate)
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch = last_epoch
        self.verbose = verbose
        self.step()

    def __call__(self) -> float:
        return self.last_lr

    def get_lr(self) -> float:
        raise NotImplementedError(f"{type(self).__name__} has no get_lr method")

    def step(self, epoch: int | None = None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        jumps = epoch is not None and hasattr(self, "_get_closed_form_lr")
        self.last_lr = self._get_closed_form_lr() if jumps else self.get_lr()  # type: ignore[attr-defined]
        self._announce()

    def _announce(self) -> None:
        if self.verbose:
            name = type(self).__name__
            print(f"Epoch {self.last_epoch}: {name} set learning rate to {self.last_lr}.")

    def state_keys(self) -> None:
        self.keys = ["last_epoch", "last_lr"]

    def state_dict(self) -> dict[str, Any]:
        self.state_keys()
        state = {key: getattr(self, key) for key in self.keys if hasattr(self, key)}
        return {key: float(x) if isinstance(x, Tensor) else x for key, x in state.items()}

    def set_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.state_keys()
        for key in self.keys:
            if key not in state_dict:
                raise RuntimeError(f"set_state_dict: the state lacks '{key}'")
            setattr(self, key, state_dict[key])

    set_dict = set_state_dict


class _Decay(LRScheduler):
    _gammas: tuple[float, float] = (-math.inf, 1)

    def __init__(
        self, learning_rate: float, gamma: float, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        low, high = self._gammas
        _require(low < gamma < high, f"gamma must be between {low} and {high}, not {gamma}")
        self.gamma = gamma
        super().__init__(learning_rate, last_epoch, verbose)


class ExponentialDecay(_Decay):
    _gammas = (0, 1)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma**self.last_epoch


class NaturalExpDecay(_Decay):
    _gammas = (0, math.inf)

    def get_lr(self) -> float:
        return self.base_lr * math.exp(-self.gamma * self.last_epoch)


class InverseTimeDecay(_Decay):
    _gammas = (-math.inf, math.inf)

    def get_lr(self) -> float:
        return self.base_lr / (1 + self.gamma * self.last_epoch)


class StepDecay(_Decay):
    def __init__(
        self,
        learning_rate: float,
        step_size: int,
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require_count("step_size", step_size)
        self.step_size = step_size
        super().__init__(learning_rate, gamma, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma ** (self.last_epoch // self.step_size)


class MultiStepDecay(_Decay):
    def __init__(
        self,
        learning_rate: float,
        milestones: Sequence[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if not isinstance(milestones, (list, tuple)):
            raise TypeError(f"milestones must be a list, not {type(milestones).__name__}")
        _require(list(milestones) == sorted(set(milestones)), "milestones must increase")
        self.milestones = milestones
        super().__init__(learning_rate, gamma, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma ** count_passed(self.last_epoch, self.milestones)


class PiecewiseDecay(LRScheduler):
    def __init__(
        self,
        boundaries: Sequence[int],
        values: Sequence[float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require(0 < len(boundaries) < len(values), "there must be boundaries, and more values")
        self.boundaries, self.values = boundaries, values
        super().__init__(last_epoch=last_epoch, verbose=verbose)

    def get_lr(self) -> float:
        # None is passed before those ahead of it, as when a warm-up outlasts the first decay.
        limits = [self.boundaries[0]]
        for boundary in self.boundaries[1:]:
            limits.append(max(limits[-1], boundary))
        count, passed = len(limits), count_passed(self.last_epoch, limits)
        return self.values[passed + passed // count * (len(self.values) - 1 - count)]


class LambdaDecay(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        lr_lambda: Callable[[int], float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self.lr_lambda = lr_lambda
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.lr_lambda(self.last_epoch)


class MultiplicativeDecay(LRScheduler):
    """As in Paddle, each step asks for the factor of every epoch, which a trace unrolls."""

    def __init__(
        self,
        learning_rate: float,
        lr_lambda: Callable[[int], float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if not callable(lr_lambda):
            raise TypeError(f"lr_lambda must be a function, not {type(lr_lambda).__name__}")
        self.lr_lambda = lr_lambda
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        factors = [self.lr_lambda(epoch + 1) for epoch in range(self.last_epoch)]
        return math.prod([self.base_lr, *factors])


class LinearLR(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        total_steps: int,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require(0 < start_factor <= 1, f"start_factor must be in (0, 1], not {start_factor}")
        _require(0 <= end_factor <= 1, f"end_factor must be in [0, 1], not {end_factor}")
        _require(total_steps > 0, "total_steps must be positive")
        self.start_factor, self.end_factor, self.total_steps = start_factor, end_factor, total_steps
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        """As in Paddle, a step goes on from `last_lr`, whether or not that is on the line."""
        if self.last_epoch == 0:
            return self.base_lr * self.start_factor
        if self.last_epoch > self.total_steps:
            return self.last_lr
        rise = self.end_factor - self.start_factor
        before = self.start_factor * self.total_steps + rise * (self.last_epoch - 1)
        return self.last_lr * (1 + rise / before)


class NoamDecay(LRScheduler):
    def __init__(
        self,
        d_model: int,
        warmup_steps: int,
        learning_rate: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require(d_model > 0, "d_model must be positive")
        self.d_model, self.warmup_steps = d_model, warmup_steps
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        epoch, warmup = self.last_epoch, self.warmup_steps
        share = epoch * warmup**-1.5 if epoch < warmup else epoch**-0.5
        return self.base_lr * self.d_model**-0.5 * share


class PolynomialDecay(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        decay_steps: int,
        end_lr: float = 0.0001,
        power: float = 1.0,
        cycle: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require_count("decay_steps", decay_steps)
        _require(power > 0, "power must be positive")
        self.decay_steps, self.end_lr, self.power, self.cycle = decay_steps, end_lr, power, cycle
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        epoch, span = self.last_epoch, self.decay_steps
        if self.cycle and epoch > span:
            span *= (epoch + span - 1) // span
        left = 1 - epoch / span if epoch < span else 0.0
        return self.end_lr + (self.base_lr - self.end_lr) * left**self.power


class CosineAnnealingDecay(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        T_max: int,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require_count("T_max", T_max)
        self.T_max, self.eta_min = T_max, float(eta_min)
        super().__init__(learning_rate, last_epoch, verbose)

    def _height(self, epoch: int) -> float:
        return (1 + math.cos(math.pi * epoch / self.T_max)) / 2

    def _get_closed_form_lr(self) -> float:
        return self.eta_min + (self.base_lr - self.eta_min) * self._height(self.last_epoch)

    def get_lr(self) -> float:
        """As in Paddle, a step goes on from `last_lr`, whether or not that is on the curve."""
        epoch = self.last_epoch
        if epoch == 0:
            return self.base_lr
        if (epoch - 1) % (2 * self.T_max) == self.T_max:  # where the height before is 0
            return self.last_lr + (self.base_lr - self.eta_min) * self._height(epoch)
        change = self._height(epoch) / self._height(epoch - 1)
        return self.eta_min + (self.last_lr - self.eta_min) * change


def _by_cosine(start: float, end: float, share: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * share)) / 2


def _by_line(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


class CosineAnnealingWarmRestarts(LRScheduler):
    """`T_cur` is the place within a period, and `T_i` the length of that period."""

    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        for name, count in (("T_0", T_0), ("T_mult", T_mult)):
            _require(isinstance(count, int) and count > 0, f"{name} must be a positive int")
        self.T_0, self.T_i, self.T_mult, self.eta_min = T_0, T_0, T_mult, eta_min
        self.T_cur: float = last_epoch
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return _by_cosine(self.base_lr, self.eta_min, self.T_cur / self.T_i)

    def step(self, epoch: float | None = None) -> None:
        if epoch is None and self.last_epoch >= 0:
            self.last_epoch, self.T_cur = self.last_epoch + 1, self.T_cur + 1
            if self.T_cur >= self.T_i:
                self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        else:
            self._jump(epoch or 0)
        self.last_lr = self.get_lr()
        self._announce()

    def _jump(self, epoch: float) -> None:
        _require(epoch >= 0, f"epoch cannot be negative, as {epoch} is")
        self.last_epoch, self.T_i = math.floor(epoch), self.T_0
        self.T_cur = epoch % self.T_0 if self.T_mult == 1 else epoch
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult


class OneCycleLR(LRScheduler):
    """Phase i starts at `_step_config[i]` and `_lr_config[i]`, and lasts `_steps_size[i]`."""

    def __init__(
        self,
        max_learning_rate: float,
        total_steps: int,
        divide_factor: float = 25.0,
        end_learning_rate: float = 0.0001,
        phase_pct: float = 0.3,
        anneal_strategy: str = "cos",
        three_phase: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        _require_rate("max_learning_rate", max_learning_rate)
        _require_rate("end_learning_rate", end_learning_rate)
        _require_count("total_steps", total_steps)
        if not isinstance(phase_pct, float):
            raise TypeError(f"phase_pct must be a float, not {type(phase_pct).__name__}")
        _require(0 <= phase_pct <= 1, f"phase_pct must be in [0, 1], not {phase_pct}")
        _require(phase_pct < 0.5 or not three_phase, "three phases need a phase_pct below 0.5")
        _require(anneal_strategy in ("cos", "linear"), "anneal_strategy must be 'cos' or 'linear'")
        first, peak, count = max_learning_rate / divide_factor, phase_pct * total_steps - 1, 2
        marks, rates = [0, peak], [first, max_learning_rate]
        if three_phase:
            marks, rates, count = [*marks, 2 * peak], [*rates, first], 3
        self.total_steps, self._lr_config = total_steps, [*rates, float(end_learning_rate)]
        self._step_config = marks = [*marks, total_steps - 1, total_steps - 1]
        self._steps_size = [marks[i + 1] - marks[i] for i in [*range(count), count - 1]]
        self.anneal_func = _by_cosine if anneal_strategy == "cos" else _by_line
        super().__init__(first, last_epoch, verbose)

    def get_lr(self) -> float:
        epoch, phase, rates = self.last_epoch, 0, self._lr_config
        if epoch > self.total_steps:
            raise ValueError(f"OneCycleLR has {self.total_steps} steps, and this is step {epoch}")
        while phase < len(rates) - 2 and epoch > self._step_config[phase + 1]:
            phase += 1
        share = (epoch - self._step_config[phase]) / self._steps_size[phase]
        return self.anneal_func(rates[phase], rates[phase + 1], share)


class CyclicLR(LRScheduler):
    def __init__(
        self,
        base_learning_rate: float,
        max_learning_rate: float,
        step_size_up: int,
        step_size_down: int | None = None,
        mode: str = "triangular",
        exp_gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        step_size_down = step_size_up if step_size_down is None else step_size_down
        _require_rate("max_learning_rate", max_learning_rate)
        _require_count("step_size_up", step_size_up)
        _require_count("step_size_down", step_size_down)
        if not isinstance(exp_gamma, float):
            raise TypeError(f"exp_gamma must be a float, not {type(exp_gamma).__name__}")
        _require(scale_mode in ("cycle", "iterations"), f"there is no scale_mode {scale_mode!r}")
        if scale_fn is None:
            _require(
                mode in ("triangular", "triangular2", "exp_range"), f"there is no mode {mode!r}"
            )
            scale_fn = getattr(self, f"_{mode}_scale_fn")
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.mode, self.gamma, self.scale_fn, self.scale_mode = (
            mode,
            exp_gamma,
            scale_fn,
            scale_mode,
        )
        self.cycle_size = float(step_size_up + step_size_down)
        self.step_up_pct = step_size_up / self.cycle_size
        self.max_lr = float(max_learning_rate)
        self.amplitude = self.max_lr - base_learning_rate
        super().__init__(base_learning_rate, last_epoch, verbose)

    def _triangular_scale_fn(self, cycle: float) -> float:
        return 1.0

    def _triangular2_scale_fn(self, cycle: float) -> float:
        return 0.5 ** (cycle - 1)

    def _exp_range_scale_fn(self, epoch: float) -> float:
        return self.gamma**epoch

    def get_lr(self) -> float:
        epoch, peak = self.last_epoch, self.step_up_pct
        finished = epoch // self.cycle_size
        share = epoch / self.cycle_size - finished
        height = share / peak if share <= peak else (1 - share) / (1 - peak)
        scale = self.scale_fn(finished + 1 if self.scale_mode == "cycle" else epoch)
        return self.base_lr + self.amplitude * height * scale


class LinearWarmup(LRScheduler):
    """Climbs from `start_lr` to `end_lr`, and then hands over to `learning_rate`."""

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        warmup_steps: int,
        start_lr: float,
        end_lr: float,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if not isinstance(learning_rate, (int, float, LRScheduler)):
            raise TypeError(f"learning_rate cannot be a {type(learning_rate).__name__}")
        _require_count("warmup_steps", warmup_steps)
        _require(end_lr > start_lr, "end_lr must be greater than start_lr")
        self.learning_rate, self.warmup_steps = learning_rate, warmup_steps
        self.start_lr, self.end_lr = start_lr, end_lr
        super().__init__(start_lr, last_epoch, verbose)

    def get_lr(self) -> float:
        epoch, later = self.last_epoch, self.learning_rate
        if epoch < self.warmup_steps:
            return self.start_lr + (self.end_lr - self.start_lr) * epoch / self.warmup_steps
        if not isinstance(later, LRScheduler):
            return later
        later.step(epoch - self.warmup_steps)
        return later()

    def state_dict(self) -> dict[str, Any]:
        state = super().state_dict()
        if isinstance(self.learning_rate, LRScheduler):
            state["LinearWarmup_LR"] = self.learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().set_state_dict(state_dict)
        if isinstance(self.learning_rate, LRScheduler):
            self.learning_rate.set_state_dict(state_dict["LinearWarmup_LR"])


class ReduceOnPlateau(LRScheduler):
    """The exception: its rate depends on the metrics that `step` has been given."""

    def __init__(
        self,
        learning_rate: float,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float = 0,
        epsilon: float = 1e-8,
        verbose: bool = False,
    ) -> None:
        self.mode, self.threshold_mode = mode.lower(), threshold_mode.lower()
        _require(self.mode in ("min", "max"), f"mode must be 'min' or 'max', not '{mode}'")
        _require(self.threshold_mode in ("rel", "abs"), "threshold_mode must be 'rel' or 'abs'")
        _require(factor < 1, "factor must be less than 1")
        if not isinstance(learning_rate, (int, float)):
            raise TypeError(f"learning_rate must be a number, not {type(learning_rate).__name__}")
        self.factor, self.patience, self.threshold = factor, patience, threshold
        self.cooldown, self.min_lr, self.epsilon = cooldown, min_lr, epsilon
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch = self.cooldown_counter = self.num_bad_epochs = 0
        self.best: Any = None
        self.verbose = verbose

    def state_keys(self) -> None:
        self.keys = ["cooldown_counter", "best", "num_bad_epochs", "last_epoch", "last_lr"]

    def _is_better(self, current: Any, best: Any) -> Any:
        margin = best * self.threshold if self.threshold_mode == "rel" else self.threshold
        return current < best - margin if self.mode == "min" else current > best + margin

    def step(self, metrics: Any, epoch: int | None = None) -> None:  # type: ignore[override]
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if not isinstance(metrics, (int, float)):
            if not hasattr(metrics, "dtype"):
                raise TypeError(f"metrics must be a number or a tensor, not {type(metrics)}")
            if metrics.size != 1:
                raise AssertionError(f"metrics must have one element, not {metrics.size}")
        if self.cooldown_counter > 0:
            self.cooldown_counter -= 1
            return
        self.num_bad_epochs += 1
        if self.best is None or self._is_better(metrics, self.best):
            self.best, self.num_bad_epochs = metrics, 0
        if self.num_bad_epochs <= self.patience:
            return
        self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
        lower = max(self.last_lr * self.factor, self.min_lr)
        if self.last_lr - lower > self.epsilon:
            self.last_lr = lower
            self._announce()

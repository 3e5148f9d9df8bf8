"""The optimizers that few models use, which `paddle.optimizer` loads on first use."""

from __future__ import annotations

import _tensor
from _training import updates

from paddle._api import Any, Callable, Name, Tensor
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.lr import LRScheduler
from paddle.optimizer.optimizer import Optimizer
from paddle.optimizer.rules import Averaging
from paddle.tensor.creation import to_tensor


class _Plain(Averaging):
    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: Name = None,
    ) -> None:
        options = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, **options)
        self._accept_options()


class Adamax(_Plain):
    type = "adamax"

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        moment, peak = self._kept("moment", param, grad), self._kept("inf_norm", param, grad)
        beta = _tensor.fill([], grad.dtype, self._beta1)
        power = self._kept("beta1_pow_acc", param, beta[None], self._beta1)[0]
        first = updates.adam_average(moment, power, beta, grad, None)
        return value - updates.adamax_step(first, peak, grad, self._beta2, self._epsilon) * rate


class Lamb(Averaging):
    type = "lamb"
    _lamb_weight_decay: float
    _exclude_from_weight_decay_fn: Callable[[Tensor], bool] | None

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        lamb_weight_decay: float = 0.01,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-06,
        parameters: Any = None,
        grad_clip: ClipGradBase | None = None,
        exclude_from_weight_decay_fn: Callable[[Tensor], bool] | None = None,
        multi_precision: bool = False,
        always_adapt: bool = False,
        name: Name = None,
    ) -> None:
        options: dict[str, Any] = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}
        options.update(lamb_weight_decay=lamb_weight_decay)
        options.update(exclude_from_weight_decay_fn=exclude_from_weight_decay_fn)
        super().__init__(learning_rate, parameters, None, grad_clip, name, **options)
        self._multi_precision, self.always_adapt = multi_precision, always_adapt

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        excludes = self._exclude_from_weight_decay_fn
        decay = 0.0 if excludes is not None and excludes(param) else self._lamb_weight_decay
        first = self._average(param, 1, self._beta1, grad, None)
        second = self._average(param, 2, self._beta2, grad * grad, None)
        step = updates.adam_step(first, second, None, self._epsilon, 1.0) + value * decay
        adapts = decay > 0 or self.always_adapt
        return value - step * (updates.trust_ratio(value, step) * rate if adapts else rate)


class _Counting(Averaging):
    """Keeps three functions of the number of steps, which Paddle repeats for every element."""

    _counters: tuple[str, str, str]

    def _accept_options(self) -> None:
        super()._accept_options()
        if isinstance(self._learning_rate, float) and self._learning_rate < 0:
            raise ValueError(f"learning_rate cannot be negative, as {self._learning_rate} is")

    def _advanced(self, param: Tensor, grad: Tensor) -> list[Tensor]:
        """The counters as they were, and the new averages of the gradient and of its square."""
        kept = [self._kept(kind, param, grad, 1.0) for kind in self._counters]
        for order, beta, sample in ((1, self._beta1, grad), (2, self._beta2, grad * grad)):
            share = _tensor.fill([], grad.dtype, beta)
            kept.append(updates.blended(self._kept(f"moment{order}", param, grad), sample, share))
        return kept


class NAdam(_Counting):
    type, _counters = "nadam", ("momentum_decay_pow", "beta2_pow", "mu_product")
    _momentum_decay: float

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.002,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        momentum_decay: float = 0.004,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: Name = None,
    ) -> None:
        if momentum_decay < 0:
            raise ValueError(f"momentum_decay cannot be negative, as {momentum_decay} is")
        options = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}
        options.update(momentum_decay=momentum_decay)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, **options)
        self._accept_options()

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        fading, power, product, mean, square = self._advanced(param, grad)
        mean = updates.nadam_mean(mean, grad, fading, product, self._beta1, self._momentum_decay)
        square = square / (1 - updates.multiplied(power, self._beta2))
        return value - mean * rate / (_tensor.sqrt(square) + self._epsilon)


class RAdam(_Counting, _Plain):
    type, _counters = "radam", ("beta1_pow", "beta2_pow", "rho")

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        first_power, second_power, lag, mean, square = self._advanced(param, grad)
        mean = mean / (1 - updates.multiplied(first_power, self._beta1))
        beta = _tensor.fill([], grad.dtype, self._beta2)
        scale = updates.radam_scale(square, second_power, lag, beta, self._epsilon)
        return value - mean * rate * scale


class ASGD(Optimizer):
    """Despite its name, this goes by the mean of the last `batch_num` gradients."""

    type = "asgd"

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        batch_num: int = 1,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        if batch_num is None or batch_num <= 0:
            raise ValueError(f"batch_num must be positive, not {batch_num}")
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._multi_precision, self._n, self._n_tensor = multi_precision, batch_num, None

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        if self._n_tensor is None:
            self._n_tensor = _tensor.fill([1], "int64", self._n)
        total = self._kept("d", param, grad)
        recent = self._kept("y", param, grad, shape=[self._n, *grad.shape])
        count = self._kept("m", param, self._n_tensor)
        return value - updates.recent_mean(total, recent, count, self._n_tensor, grad) * rate


class Rprop(Optimizer):
    """Each element has a rate of its own. The optimizer's is only where those start."""

    type = "rprop"

    def __init__(
        self,
        learning_rate: float = 0.001,
        learning_rate_range: tuple[float, float] = (1e-05, 50),
        parameters: Any = None,
        etas: tuple[float, float] = (0.5, 1.2),
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        if not 0 < learning_rate_range[0] <= learning_rate <= learning_rate_range[1]:
            raise ValueError(f"{learning_rate_range} must be positive, and hold {learning_rate}")
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"etas must be positive, and on either side of 1, not {etas}")
        super().__init__(learning_rate, parameters, 0.0, grad_clip, name)
        self._multi_precision, self._initial_learning_rate = multi_precision, learning_rate
        self._learning_rate_range: Any = [learning_rate_range]
        self._etas: Any = [etas]

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        if not isinstance(self._etas, Tensor):  # as they are in Paddle from the first step on
            self._learning_rate_range = to_tensor(self._learning_rate_range, grad.dtype)
            self._etas = to_tensor(self._etas, grad.dtype)
        last = self._kept("prevs", param, grad)
        sizes = self._kept("learning_rates", param, grad, self._initial_learning_rate)
        etas, bounds = self._etas[0], self._learning_rate_range[0]
        return value - updates.rprop_step(last, sizes, grad, etas, bounds)

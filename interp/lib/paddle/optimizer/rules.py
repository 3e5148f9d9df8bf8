"""The rule of each optimizer.

`lazy_mode` and `use_multi_tensor` choose among Paddle's kernels, and change no dense result.
"""

from __future__ import annotations

import _tensor

from paddle._api import Any, Callable, Name, Tensor, refuse
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.lr import LRScheduler
from paddle.optimizer.optimizer import Optimizer, Slot


def _renewed(kept: Tensor, value: Tensor) -> Tensor:
    _tensor.write(kept, value)
    return value


class SGD(Optimizer):
    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(
            learning_rate, parameters, weight_decay, grad_clip, multi_precision=multi_precision
        )

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        return value - self._decayed(slot, value, grad, slot.options["weight_decay"]) * rate


class Momentum(Optimizer):
    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        momentum: float = 0.9,
        parameters: Any = None,
        use_nesterov: bool = False,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
        name: Name = None,
    ) -> None:
        options: dict[str, Any] = {"momentum": momentum, "use_nesterov": use_nesterov}
        options.update(multi_precision=multi_precision, rescale_grad=rescale_grad)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, **options)

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        options = slot.options
        refuse("Momentum", rescale_grad=options["rescale_grad"] != 1)
        grad = self._decayed(slot, value, grad, options["weight_decay"])
        velocity = slot.kept("velocity", value.shape, value.dtype)
        velocity = _renewed(velocity, velocity * options["momentum"] + grad)
        if options["use_nesterov"]:
            return value - (grad + velocity * options["momentum"]) * rate
        return value - velocity * rate


class Adam(Optimizer):
    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
        name: Name = None,
    ) -> None:
        if not (0 <= beta1 < 1 and 0 <= beta2 < 1):
            raise ValueError(f"beta1 and beta2 must be in [0, 1), not {beta1} and {beta2}")
        if epsilon < 0:
            raise ValueError(f"epsilon cannot be negative, as {epsilon} is")
        options: dict[str, Any] = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}
        options.update(multi_precision=multi_precision, amsgrad=amsgrad)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, **options)

    def _average(self, slot: Slot, order: int, sample: Tensor) -> tuple[Tensor, Tensor]:
        """Advances a moving average. Returns it, with the share of it that is not its start at 0.

        The power of beta is a tensor, so the number of steps never becomes a guard.
        """
        given = slot.options[f"beta{order}"]
        beta = _tensor.fill([], sample.dtype, given)
        moment = slot.kept(f"moment{order}", sample.shape, sample.dtype)
        power = slot.kept(f"beta{order}_pow_acc", [], sample.dtype, given)
        share = 1 - power
        _tensor.write(power, power * beta)
        return _renewed(moment, moment * beta + sample * (1 - beta)), share

    def _descent(self, slot: Slot, grad: Tensor, rate: float) -> Tensor:
        mean, mean_share = self._average(slot, 1, grad)
        square, square_share = self._average(slot, 2, grad * grad)
        if slot.options["amsgrad"]:
            peak = slot.kept("moment2_max", grad.shape, grad.dtype)
            square = _renewed(peak, _tensor.maximum(peak, square))
        correction = _tensor.sqrt(square_share)
        spread = _tensor.sqrt(square) + correction * slot.options["epsilon"]
        return mean / spread * (correction / mean_share * rate)

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        grad = self._decayed(slot, value, grad, slot.options["weight_decay"])
        return value - self._descent(slot, grad, rate)


class AdamW(Adam):
    """Adam, but its weight decay shrinks the parameter and stays out of the averages."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Any = None,
        weight_decay: float = 0.01,
        use_lowprecision_moment: bool = False,
        lr_ratio: Callable[[Tensor], float] | None = None,
        apply_decay_param_fun: Callable[[str], bool] | None = None,
        grad_clip: ClipGradBase | None = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
        name: Name = None,
    ) -> None:
        refuse("AdamW", use_lowprecision_moment=use_lowprecision_moment)
        if not isinstance(weight_decay, (int, float, Tensor)):
            raise TypeError(f"weight_decay must be a number, not {type(weight_decay).__name__}")
        super().__init__(
            learning_rate, beta1, beta2, epsilon, parameters, weight_decay, grad_clip,
            multi_precision=multi_precision, amsgrad=amsgrad,
        )  # fmt: skip
        self._lr_ratio = lr_ratio
        self._decays = apply_decay_param_fun

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        grad = self._decayed(slot, value, grad, None)
        if self._lr_ratio is not None:
            rate *= self._lr_ratio(slot.param)
        if self._decays is None or self._decays(slot.param.name):
            value = value - value * (rate * slot.options["weight_decay"])
        return value - self._descent(slot, grad, rate)


def _blended(slot: Slot, name: str, sample: Tensor) -> Tensor:
    """Advances the average of this name, of which a step keeps the share `rho`."""
    average, rho = slot.kept(name, sample.shape, sample.dtype), slot.options["rho"]
    return _renewed(average, average * rho + sample * (1 - rho))


class Adagrad(Optimizer):
    def __init__(
        self,
        learning_rate: float | LRScheduler,
        epsilon: float = 1e-06,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: Name = None,
        initial_accumulator_value: float = 0.0,
    ) -> None:
        options: dict[str, Any] = {"initial_accumulator_value": initial_accumulator_value}
        options.update(epsilon=epsilon)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, **options)

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        options = slot.options
        grad = self._decayed(slot, value, grad, options["weight_decay"])
        total = slot.kept("moment", grad.shape, grad.dtype, options["initial_accumulator_value"])
        spread = _tensor.sqrt(_renewed(total, total + grad * grad)) + options["epsilon"]
        return value - grad * rate / spread


class Adadelta(Optimizer):
    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        epsilon: float = 1e-06,
        rho: float = 0.95,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: Name = None,
    ) -> None:
        options: dict[str, Any] = {"epsilon": epsilon, "rho": rho}
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, **options)

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        epsilon = slot.options["epsilon"]
        grad = self._decayed(slot, value, grad, slot.options["weight_decay"])
        square = _blended(slot, "avg_squared_grad", grad * grad)
        past = slot.kept("avg_squared_update", grad.shape, grad.dtype)
        update = _tensor.sqrt((past + epsilon) / (square + epsilon)) * grad
        _blended(slot, "avg_squared_update", update * update)
        return value - update * rate


class RMSProp(Optimizer):
    def __init__(
        self,
        learning_rate: float | LRScheduler,
        rho: float = 0.95,
        epsilon: float = 1e-06,
        momentum: float = 0.0,
        centered: bool = False,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: Name = None,
    ) -> None:
        options: dict[str, Any] = {"rho": rho, "epsilon": epsilon, "momentum": momentum}
        if min(options.values()) < 0:
            raise ValueError(f"RMSProp: none of {options} may be negative")
        options.update(centered=centered)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, **options)

    def _updated(self, slot: Slot, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        options = slot.options
        grad = self._decayed(slot, value, grad, options["weight_decay"])
        square = _blended(slot, "mean_square", grad * grad)
        if options["centered"]:
            mean = _blended(slot, "mean_grad", grad)
            square = square - mean * mean
        step = grad * rate / _tensor.sqrt(square + options["epsilon"])
        velocity = slot.kept("momentum", grad.shape, grad.dtype)
        return value - _renewed(velocity, velocity * options["momentum"] + step)

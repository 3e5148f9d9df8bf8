"""The rule of each optimizer.

`use_multi_tensor` chooses among Paddle's kernels, and changes no result.
"""

from __future__ import annotations

import _sotto
import _tensor
from _training import updates

from paddle._api import Any, Callable, Name, Tensor, refuse
from paddle.nn import sparse
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.lr import LRScheduler
from paddle.optimizer.optimizer import Optimizer
from paddle.regularizer import L2Decay


class SGD(Optimizer):
    type = "sgd"

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._multi_precision = multi_precision

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        return value - grad * rate


def _fused_decay(decay: Any) -> dict[str, Any]:
    """The options for a decay, which is part of Momentum's own rule if it is L2."""
    coeff = decay._coeff if isinstance(decay, L2Decay) else decay
    is_fused = isinstance(coeff, (int, float))
    return {
        "weight_decay": None if is_fused else decay,
        "regularization_method": "l2_decay" if is_fused else "",
        "regularization_coeff": float(coeff) if is_fused else 0.0,
    }


class Momentum(Optimizer):
    type = "momentum"
    _momentum: float
    _use_nesterov: bool
    _rescale_grad: float
    _regularization_method: str
    _regularization_coeff: float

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
        options: dict[str, Any] = {"rescale_grad": rescale_grad, "momentum": momentum}
        options.update(use_nesterov=use_nesterov, **_fused_decay(weight_decay))
        super().__init__(learning_rate, parameters, grad_clip=grad_clip, name=name, **options)
        self._multi_precision = multi_precision

    def _add_param_group(self, param_group: dict[str, Any]) -> None:
        if "weight_decay" in param_group and "regularization_method" not in param_group:
            param_group.update(_fused_decay(param_group["weight_decay"]))
        for option in ("regularization_method", "regularization_coeff"):
            default = self._default_dict.get(option, getattr(self, f"_{option}"))
            param_group.setdefault(option, default)
        super()._add_param_group(param_group)

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        refuse("Momentum", rescale_grad=self._rescale_grad != 1)
        if self._regularization_method == "l2_decay" and not getattr(param, "regularizer", None):
            grad = grad + value * self._regularization_coeff
        velocity = self._kept("velocity", param, value)
        return (
            value - updates.with_momentum(velocity, grad, self._momentum, self._use_nesterov) * rate
        )


class Averaging(Optimizer):
    """What Adam and its kin share."""

    _beta1: float
    _beta2: float
    _epsilon: float

    def _accept_options(self) -> None:
        if not (0 <= self._beta1 < 1 and 0 <= self._beta2 < 1):
            raise ValueError(f"betas must be in [0, 1), not {self._beta1} and {self._beta2}")
        if self._epsilon < 0:
            raise ValueError(f"epsilon cannot be negative, as {self._epsilon} is")

    def _average(
        self, param: Tensor, order: int, given: Any, sample: Tensor, rows: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        if isinstance(given, Tensor):  # whose powers Paddle starts from the default
            beta, start = _tensor.cast(given.reshape([]), sample.dtype), (0.9, 0.999)[order - 1]
        else:
            beta, start = _tensor.fill([], sample.dtype, given), given
        moment = self._kept(f"moment{order}", param, sample)
        power = self._kept(f"beta{order}_pow_acc", param, beta[None], start)[0]
        return updates.adam_average(moment, power, beta, sample, rows)


class _Adaptive(Averaging):
    """What Adam and AdamW share."""

    _amsgrad: bool
    _lazy_mode: bool

    def _accept_options(self) -> None:
        super()._accept_options()
        groups = [each for each in self._param_groups if isinstance(each, dict)]
        if self._lazy_mode or any(group.get("lazy_mode") for group in groups):
            for param in self._all_parameters():
                if param.ndim == 2:
                    sparse.watch_lookups(param)

    def _stepped(self) -> list[Any]:
        has_groups = self._parameter_list and isinstance(self._parameter_list[0], dict)
        return self._param_groups if has_groups else self._parameter_list

    def _lazy_rows(self, param: Tensor, grad: Tensor) -> Tensor | None:
        """Those that a step changes, unless it changes all."""
        if self.regularization is not None and sparse.is_sparse(param):
            raise RuntimeError("Adam takes no weight_decay with a sparse gradient")
        if not self._lazy_mode or param.ndim != 2:
            return None
        if not hasattr(param, "_lookups"):
            raise _sotto.unsupported("`lazy_mode` for a parameter that did not begin with it")
        return sparse.take_reached_rows(param, grad) if sparse.is_sparse(param) else None

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        rows = self._lazy_rows(param, grad)
        first = self._average(param, 1, self._beta1, grad, rows)
        second = self._average(param, 2, self._beta2, grad * grad, rows)
        peak = self._kept("moment2_max", param, grad) if self._amsgrad else None
        return updates.only(
            rows, value - updates.adam_step(first, second, peak, self._epsilon, rate), value
        )


class Adam(_Adaptive):
    type = "adam"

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
        options = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "lazy_mode": lazy_mode}
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, **options)
        self._multi_precision, self._amsgrad = multi_precision, amsgrad
        self._accept_options()


class AdamW(_Adaptive):
    """Adam, but its weight decay shrinks the parameter and stays out of the averages."""

    type = "adamw"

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
        options = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "lazy_mode": lazy_mode}
        super().__init__(learning_rate, parameters, float(weight_decay), grad_clip, name, **options)
        self.regularization, self._options = None, (*self._options, "weight_decay")
        self._weight_decay = self._default_dict["weight_decay"] = float(weight_decay)
        self._multi_precision, self._amsgrad = multi_precision, amsgrad
        for group in self._param_groups:  # which here, unlike elsewhere, take every default at once
            if isinstance(group, dict):
                group.update({**self._default_dict, **group})
        self._lr_ratio, self._apply_decay_param_fun = lr_ratio, apply_decay_param_fun
        self._accept_options()

    def _take_decay(self, group: dict[str, Any]) -> None:
        if isinstance(group["weight_decay"], L2Decay):  # the default, as `Optimizer` has put it
            group["weight_decay"] = group["weight_decay"]._coeff

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        if self._lr_ratio is not None:
            rate *= self._lr_ratio(param)
        if self._apply_decay_param_fun is None or self._apply_decay_param_fun(param.name):
            value = value - value * (rate * self._weight_decay)
        return super()._updated(param, value, grad, rate)


class Adagrad(Optimizer):
    type = "adagrad"
    _epsilon: float
    initial_accumulator_value: float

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
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, **options)

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        total = self._kept("moment", param, grad, self.initial_accumulator_value)
        return value - updates.adagrad_step(total, grad, self._epsilon, rate)


class Adadelta(Optimizer):
    type = "adadelta"
    _epsilon: float
    _rho: float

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
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, **options)

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        square = self._kept("_avg_squared_grad", param, grad)
        past = self._kept("_avg_squared_update", param, grad)
        return value - updates.adadelta_step(square, past, grad, self._rho, self._epsilon) * rate


class RMSProp(Optimizer):
    type = "rmsprop"
    _epsilon: float
    _rho: float
    _momentum: float
    _centered: bool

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
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, **options)

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: float) -> Tensor:
        square = updates.blended(self._kept("mean_square", param, grad), grad * grad, self._rho)
        mean = self._kept("mean_grad", param, grad)
        if self._centered:
            mean = updates.blended(mean, grad, self._rho)
            square = square - mean * mean
        step = grad * rate / _tensor.sqrt(square + self._epsilon)
        velocity = self._kept("momentum", param, grad)
        return value - updates.with_momentum(velocity, step, self._momentum)

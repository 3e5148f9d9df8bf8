"""The optimizers that fewer models use, which `torch.optim` loads on first use."""

from __future__ import annotations

import math

import _tensor
from _composites import converted, transposed, widened
from _training import updates

import torch
from torch._api import Any, Tensor
from torch.optim.rules import Rule, average, counted, kept, kept_number, options_in


class RMSprop(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if alpha < 0:
            raise ValueError(f"alpha cannot be negative, as {alpha} is")
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        state, alpha, momentum = self.state[param], group["alpha"], group["momentum"]
        counted(state)
        square = updates.blended(kept(state, "square_avg", param), grad * grad, alpha)
        velocity = kept(state, "momentum_buffer", param) if momentum > 0 else None
        if group["centered"]:
            mean = updates.blended(kept(state, "grad_avg", param), grad, alpha)
            square = square - mean * mean
        step = grad / (_tensor.sqrt(square) + group["eps"])
        step = step if velocity is None else updates.with_momentum(velocity, step, momentum)
        return value - step * rate


class Adagrad(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, options_in(locals()))
        for group in self.param_groups:
            for param in group["params"]:
                self._total(param)

    def _total(self, param: Tensor) -> Tensor:
        kept_number(self.state[param], "step")
        return kept(self.state[param], "sum", param, self.defaults["initial_accumulator_value"])

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        total, step = self._total(param), counted(self.state[param])
        rate = converted(rate / (1 + (step - 1) * group["lr_decay"]), grad.dtype)
        return value - updates.adagrad_step(total, grad, group["eps"], rate)


class Adadelta(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 <= rho <= 1:
            raise ValueError(f"rho must be in [0, 1], not {rho}")
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        counted(state := self.state[param])
        square, past = kept(state, "square_avg", param), kept(state, "acc_delta", param)
        return value - updates.adadelta_step(square, past, grad, group["rho"], group["eps"]) * rate


class Adamax(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 2e-3,
        betas: Any = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        state, (beta1, beta2) = self.state[param], group["betas"]
        first = average(state, "exp_avg", param, grad, beta1, counted(state))
        peak, size = kept(state, "exp_inf", param), abs(grad) + group["eps"]
        return value - updates.adamax_step(first, peak, size, beta2, 0.0) * rate


class NAdam(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 2e-3,
        betas: Any = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        state, (beta1, beta2) = self.state[param], group["betas"]
        step, product = counted(state), kept_number(state, "mu_product", 1)
        mean = updates.blended(kept(state, "exp_avg", param), grad, beta1)
        square, share = average(state, "exp_avg_sq", param, grad * grad, beta2, step)
        decay = group["momentum_decay"]
        lack = converted(0.96 ** (step * decay) / 2, grad.dtype)
        mean = updates.looked_ahead(mean, grad, lack, product, beta1, decay)
        return value - mean * rate / (_tensor.sqrt(square / share) + group["eps"])


class RAdam(Rule):
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        betas: Any = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        state, (beta1, beta2) = self.state[param], group["betas"]
        step = counted(state)
        mean, share = average(state, "exp_avg", param, grad, beta1, step)
        square = updates.blended(kept(state, "exp_avg_sq", param), grad * grad, beta2)
        power = beta2**step
        scale = updates.rectified(square, power, step * power / (1 - power), beta2, group["eps"])
        return value - mean / share * rate * scale


class Rprop(Rule):
    """Each element has a rate of its own. The group's is only where those start."""

    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        etas: Any = (0.5, 1.2),
        step_sizes: Any = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"etas must be positive, and on either side of 1, not {etas}")
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        counted(state := self.state[param])
        last, sizes = kept(state, "prev", param), kept(state, "step_size", param, rate)
        return value - updates.rprop_step(last, sizes, grad, group["etas"], group["step_sizes"])


class ASGD(Rule):
    """The state `ax` is the mean of the parameter's values since step `t0`."""

    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        step = counted(state := self.state[param])
        eta, mu = kept_number(state, "eta", rate), kept_number(state, "mu", 1)
        value = value * (1 - group["lambd"] * converted(eta, grad.dtype)) - grad * eta
        updates.blended(kept(state, "ax", param), value, 1 - mu)
        _tensor.write(eta, rate / (1 + group["lambd"] * rate * step) ** group["alpha"])
        _tensor.write(mu, 1 / _tensor.maximum(step - group["t0"], 1))
        return value


def _typical(x: Tensor) -> Tensor:
    """The root of the mean square."""
    return _tensor.sqrt(_tensor.sum(x * x) / _tensor.count(x))


class Adafactor(Rule):
    """For a matrix, the average of squares is the product of one for rows and one for columns."""

    _always_decouples = True

    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        beta2_decay: float = -0.8,
        eps: Any = (None, 1e-3),
        d: float = 1.0,
        weight_decay: float = 0.0,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        if beta2_decay > 0 or d < 1 or min(eps[0] or 0, eps[1]) < 0:
            raise ValueError("Adafactor needs beta2_decay <= 0, d >= 1 and eps >= 0")
        eps = tuple(eps)
        super().__init__(params, options_in(locals()))

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        step, (tiny, least) = counted(state := self.state[param]), group["eps"]
        tiny = torch.finfo(param.dtype).eps if tiny is None else tiny
        beta, square = converted(1 - step ** group["beta2_decay"], grad.dtype), grad * grad
        if grad.ndim > 1:
            means = {"row_var": square.mean(-1, True), "col_var": square.mean(-2, True)}
            rows, columns = [
                updates.blended(kept(state, name, param, shape=mean.shape), mean, beta)
                for name, mean in means.items()
            ]
            square = rows * columns / _tensor.maximum(rows.mean(-2, True), tiny)
        else:
            square = updates.blended(kept(state, "variance", param), square, beta)
        update = grad / _tensor.sqrt(_tensor.maximum(square, tiny * tiny))
        rate = converted(_tensor.minimum(1 / _tensor.sqrt(step), rate), grad.dtype)
        rate = rate * _tensor.maximum(_typical(widened(param)), least)
        return value - update * (rate / _tensor.maximum(_typical(update) / group["d"], 1))


# The square of the factor by which Muon's rate suits a matrix of these sizes.
_MUON_SCALES: dict[str | None, Any] = {
    "match_rms_adamw": lambda rows, columns: 0.04 * max(rows, columns),
    "spectral_unclamped": lambda rows, columns: rows / columns,
} | dict.fromkeys([None, "original"], lambda rows, columns: max(rows / columns, 1))


def _orthogonalised(x: Tensor, group: Any) -> Tensor:
    """Takes the singular values towards 1 by an odd polynomial. Each product is in bfloat16."""

    def rounded(exact: Tensor) -> Tensor:
        return widened(converted(exact, "bfloat16"))

    if x.shape[0] > x.shape[1]:
        return transposed(_orthogonalised(transposed(x), group))
    x, (linear, cubic, quintic) = rounded(x), group["ns_coefficients"]
    x = rounded(x / _tensor.maximum(rounded(_tensor.sqrt(_tensor.sum(x * x))), group["eps"]))
    for _ in range(group["ns_steps"]):
        gram = rounded(x @ transposed(x))
        x = rounded(x * linear + rounded(gram * cubic + gram @ gram * quintic) @ x)
    return x


class Muon(Rule):
    _always_decouples = True

    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: Any = (3.4445, -4.775, 2.0315),
        eps: float = 1e-7,
        ns_steps: int = 5,
        adjust_lr_fn: str | None = None,
    ) -> None:
        super().__init__(params, options_in(locals()))
        if adjust_lr_fn not in _MUON_SCALES:
            raise ValueError(f"Muon: there is no adjustment {adjust_lr_fn!r}")
        if any([param.ndim != 2 for group in self.param_groups for param in group["params"]]):
            raise ValueError("Muon trains only matrices")

    def _updated(self, param: Tensor, value: Tensor, grad: Tensor, rate: Any, group: Any) -> Tensor:
        beta = group["momentum"]
        mean = updates.blended(kept(self.state[param], "momentum_buffer", param), grad, beta)
        heading = mean * beta + grad * (1 - beta) if group["nesterov"] else mean
        scale = math.sqrt(_MUON_SCALES[group["adjust_lr_fn"]](*param.shape))
        return value - converted(_orthogonalised(heading, group), grad.dtype) * (rate * scale)

"""The optimizers' formulas. Each advances the tensors that last from step to step, in place."""

from __future__ import annotations

import _tensor
from _composites import Any, Tensor


def _renewed(kept: Tensor, value: Tensor) -> Tensor:
    _tensor.write(kept, value)
    return value


def only(rows: Tensor | None, new: Tensor, old: Tensor) -> Tensor:
    return new if rows is None else _tensor.where(rows, new, old)


def blended(average: Tensor, sample: Tensor, kept: float) -> Tensor:
    return _renewed(average, average * kept + sample * (1 - kept))


def with_momentum(velocity: Tensor, grad: Tensor, kept: float, nesterov: bool = False) -> Tensor:
    velocity = _renewed(velocity, velocity * kept + grad)
    return grad + velocity * kept if nesterov else velocity


def adam_average(moment: Tensor, power: Tensor, beta: Tensor, sample: Tensor, rows: Any) -> Any:
    """Returns a moving average, with the share of it that is not its start at 0.

    The power of beta is a tensor, so the number of steps never becomes a guard.
    """
    share = 1 - power
    _tensor.write(power, power * beta)
    return _renewed(moment, only(rows, moment * beta + sample * (1 - beta), moment)), share


def adam_step(first: Any, second: Any, peak: Tensor | None, epsilon: float, rate: float) -> Tensor:
    """From two results of `adam_average`. With a `peak`, this is AMSGrad."""
    (mean, mean_share), (square, square_share) = first, second
    if peak is not None:
        square = _renewed(peak, _tensor.maximum(peak, square))
    correction = _tensor.sqrt(square_share)
    spread = _tensor.sqrt(square) + correction * epsilon
    return mean / spread * (correction / mean_share * rate)


def adagrad_step(total: Tensor, grad: Tensor, epsilon: float, rate: float) -> Tensor:
    spread = _tensor.sqrt(_renewed(total, total + grad * grad)) + epsilon
    return grad * rate / spread


def adadelta_step(square: Tensor, past: Tensor, grad: Tensor, rho: float, epsilon: float) -> Tensor:
    square = blended(square, grad * grad, rho)
    update = _tensor.sqrt((past + epsilon) / (square + epsilon)) * grad
    blended(past, update * update, rho)
    return update

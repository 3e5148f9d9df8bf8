"""The optimizers' formulas. Each advances the tensors that last from step to step, in place."""

from __future__ import annotations

import _tensor
from _composites import Any, Tensor, converted


def _renewed(kept: Tensor, value: Tensor) -> Tensor:
    _tensor.write(kept, value)
    return value


def count_passed(epoch: int, boundaries: Any) -> int:
    """Counts without comparing: a trace guards each comparison, but only records a division."""
    return int(sum([1 + (epoch - boundary) // 2**62 for boundary in boundaries]))


def only(rows: Tensor | None, new: Tensor, old: Tensor) -> Tensor:
    return new if rows is None else _tensor.where(rows, new, old)


def blended(average: Tensor, sample: Tensor, kept: Tensor | float) -> Tensor:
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


def adamax_step(first: Any, peak: Tensor, grad: Tensor, beta: float, epsilon: float) -> Tensor:
    """From a result of `adam_average`, and a fading maximum of the gradient's size."""
    mean, share = first
    return mean / _renewed(peak, _tensor.maximum(abs(grad), peak * beta + epsilon)) / share


def trust_ratio(value: Tensor, step: Tensor) -> Tensor:
    """LAMB's factor, which makes a step as long as its parameter."""
    size, length = [_tensor.sqrt(_tensor.sum(each * each)) for each in (value, step)]
    return _tensor.where((size > 0) & (length > 0), size / length, 1)


def multiplied(product: Tensor, factor: Any) -> Tensor:
    return _renewed(product, product * factor)


def nadam_mean(
    mean: Tensor, grad: Tensor, fading: Tensor, product: Tensor, beta: float, decay: float
) -> Tensor:
    """Looks one step ahead, with a momentum that grows from half of beta to all of it."""
    return looked_ahead(mean, grad, multiplied(fading, 0.96) ** decay / 2, product, beta, decay)


def looked_ahead(
    mean: Tensor, grad: Tensor, lack: Tensor, product: Tensor, beta: float, decay: float
) -> Tensor:
    """`lack` is the share of beta that this step's momentum lacks."""
    now, then = beta * (1 - lack), beta * (1 - lack * 0.96**decay)
    product = multiplied(product, now)
    return then * mean / (1 - product * then) + (1 - now) * grad / (1 - product)


def radam_scale(square: Tensor, power: Tensor, lag: Tensor, beta: Tensor, epsilon: float) -> Tensor:
    """What scales the mean: 1 until the average of squares spans more than 5 steps.

    After t steps, `power` is beta^t and `lag` is t beta^t / (1 - beta^t).
    """
    power = multiplied(power, beta)
    lag = _renewed(lag, (lag * (beta - power) + power) / (1 - power))
    return rectified(square, power, lag, beta, epsilon)


def rectified(square: Tensor, power: Tensor, lag: Tensor, beta: Any, epsilon: float) -> Tensor:
    """The same, from this step's `power` and `lag`, which may be wider than `square`."""
    limit = 2 / (1 - beta) - 1
    span = limit - 2 * lag
    trust = (span - 4) * (span - 2) * limit / ((limit - 4) * (limit - 2) * span)
    scale = converted(_tensor.sqrt(trust * (1 - power)), square.dtype) / (
        _tensor.sqrt(square) + epsilon
    )
    return _tensor.where(span > 5, scale, 1)


def recent_mean(total: Tensor, recent: Tensor, count: Tensor, room: Tensor, grad: Tensor) -> Tensor:
    """Of the last `room` gradients, which take turns in the rows of `recent`."""
    row = count % room
    total = _renewed(total, total - recent[row][0] + grad)
    recent[row] = grad[None]
    return total / _tensor.cast(_tensor.minimum(_renewed(count, count + 1), room)[0], total.dtype)


def rprop_step(last: Tensor, sizes: Tensor, grad: Tensor, etas: Any, bounds: Any) -> Tensor:
    """Steps grow while the gradient keeps its sign. Where that turns, they shrink and pause."""
    turn = grad * last
    changed = _tensor.where(turn > 0, sizes * etas[1], sizes)
    changed = _tensor.where(turn < 0, sizes * etas[0], changed)
    sizes = _renewed(sizes, _tensor.minimum(_tensor.maximum(changed, bounds[0]), bounds[1]))
    grad = _renewed(last, _tensor.where(turn < 0, 0, grad))
    return _tensor.where(grad > 0, sizes, _tensor.where(grad < 0, -sizes, 0))

"""The direction of L-BFGS, and the search along it."""

from __future__ import annotations

from collections import namedtuple

import _tensor
from _composites import Any, Tensor

# A point on the line: how far along it is, and the loss, the gradient and the slope there.
Trial = namedtuple("Trial", "at loss grad slope")

_DESCENT, _FLATNESS = 1e-4, 0.9  # the constants of Wolfe's two conditions
_MOST_TRIALS, _NARROWEST = 26, 1e-9


def dot(x: Tensor, y: Tensor) -> Tensor:
    return _tensor.sum(x * y)


def direction(grad: Tensor, history: list[Any], scale: Tensor, shares: list[Any]) -> Tensor:
    """Minus the gradient, times the inverse Hessian that the history suggests.

    Each item has a step, the change of gradient over it, and the reciprocal of their product.
    `shares` has room for a number for each.
    """
    result = -grad
    for age, (step, change, inverse) in reversed(list(enumerate(history))):
        shares[age] = dot(step, result) * inverse
        result = result - change * shares[age]
    result = result * scale
    for share, (step, change, inverse) in zip(shares, history, strict=False):
        result = result + step * (share - dot(change, result) * inverse)
    return result


def _cubic_minimum(a: Trial, b: Trial, low: Any, high: Any) -> Any:
    """Where the cubic with the losses and slopes of both is least, between two bounds."""
    a, b = (a, b) if a.at <= b.at else (b, a)
    bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.at - b.at)
    discriminant = bend * bend - a.slope * b.slope
    if not discriminant >= 0:
        return (low + high) / 2
    root = _tensor.sqrt(discriminant)
    at = b.at - (b.at - a.at) * ((b.slope + root - bend) / (b.slope - a.slope + 2 * root))
    return min(max(at, low), high)


class WolfeSearch:
    """Seeks a point where the loss has fallen enough, and the slope has flattened enough.

    `measure` gives the loss and the gradient at a distance along `heading`.
    """

    def __init__(self, measure: Any, heading: Tensor, loss: float, grad: Tensor) -> None:
        self.measure, self.heading, self.count = measure, heading, 0
        self.start = Trial(0, loss, grad, dot(grad, heading))

    def _tried(self, at: Any) -> Trial:
        self.count += 1
        loss, grad = self.measure(at)
        return Trial(at, loss, grad, dot(grad, self.heading))

    def _is_high(self, trial: Trial) -> bool:
        return bool(trial.loss > self.start.loss + _DESCENT * trial.at * self.start.slope)

    def _is_flat(self, trial: Trial) -> bool:
        return bool(abs(trial.slope) <= -_FLATNESS * self.start.slope)

    def found(self, guess: Any) -> Trial:
        """Goes outward until such a point lies between two trials."""
        last, trial = self.start, self._tried(guess)
        while self.count < _MOST_TRIALS:
            if self._is_high(trial) or (self.count > 2 and trial.loss >= last.loss):
                return self._between(last, trial)
            if self._is_flat(trial):
                return trial
            if trial.slope >= 0:
                return self._between(last, trial)
            reach = trial.at + 0.01 * (trial.at - last.at), trial.at * 10
            last, trial = trial, self._tried(_cubic_minimum(last, trial, *reach))
        return self.start if self.start.loss <= trial.loss else trial

    def _between(self, best: Trial, other: Trial) -> Trial:
        if not best.loss <= other.loss:
            best, other = other, best
        longest, was_near_end = _tensor.max(abs(self.heading)), False
        while self.count < _MOST_TRIALS and not abs(best.at - other.at) * longest < _NARROWEST:
            low, high = min(best.at, other.at), max(best.at, other.at)
            at, margin = _cubic_minimum(best, other, low, high), 0.1 * (high - low)
            is_near_end = bool(min(high - at, at - low) < margin)
            if is_near_end and (was_near_end or not low < at < high):  # which would gain little
                at, is_near_end = high - margin if high - at < at - low else low + margin, False
            trial, was_near_end = self._tried(at), is_near_end
            if self._is_high(trial) or trial.loss >= best.loss:
                best, other = (best, trial) if best.loss <= trial.loss else (trial, best)
            elif self._is_flat(trial):
                return trial
            else:
                best, other = trial, best if trial.slope * (other.at - best.at) >= 0 else other
        return best

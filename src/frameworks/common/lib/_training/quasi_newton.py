"""L-BFGS: its direction, the search along that, and the loop of a step."""

from __future__ import annotations

from collections import namedtuple

import _tensor
from _composites import Any, Tensor, unpacked

from _training.grad_mode import enable_grad, no_grad

# A point on the line: how far along it is, and the loss, the gradient and the slope there.
Trial = namedtuple("Trial", "at loss grad slope")

_DESCENT, _FLATNESS = 1e-4, 0.9  # the constants of Wolfe's two conditions
_NARROWEST = 1e-9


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

    `measure` gives the loss and the gradient at a distance along `heading`, at `most` times.
    """

    def __init__(self, measure: Any, heading: Tensor, loss: float, grad: Tensor, most: int) -> None:
        self.measure, self.heading, self.count, self.most = measure, heading, 0, most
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
        while self.count < self.most:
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
        while self.count < self.most and not abs(best.at - other.at) * longest < _NARROWEST:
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


def _largest(x: Tensor) -> Tensor:
    return _tensor.max(abs(x))


class Descent:
    """One step of the optimizer. A subclass says what three parts of the `state` are called."""

    LENGTH: str
    STEPS: str
    CHANGES: str

    def __init__(self, params: list[Tensor], state: Any, closure: Any, options: Any) -> None:
        self.params, self.state, self.closure, self.options = params, state, closure, options
        self.last_evaluation = state.setdefault("func_evals", 0) + options["max_eval"]
        self.sign = -1 if options.get("maximize") else 1
        state.setdefault("n_iter", 0)

    def most_trials(self) -> int:
        return 26

    def _evaluated(self) -> tuple[Tensor, Tensor]:
        """The loss, and all gradients as one vector."""
        with enable_grad():
            loss = self.closure()
        self.state["func_evals"] += 1
        grads = [
            _tensor.fill(p.shape, p.dtype, 0) if p.grad is None else p.grad for p in self.params
        ]
        return loss, _tensor.concat([_tensor.reshape(each, [-1]) for each in grads], 0) * self.sign

    def _move(self, step: Tensor) -> None:
        parts = unpacked(step, [param.shape for param in self.params])
        for param, part in zip(self.params, parts, strict=True):
            _tensor.overwrite(param, param + part)

    def _aim(self, grad: Tensor) -> None:
        """Learns from the last step, and chooses the direction `d` and the length."""
        state, rate, room = self.state, self.options["lr"], self.options["history_size"]
        if state["n_iter"] == 1:
            state.update({"d": -grad, self.LENGTH: min(1.0, 1 / _tensor.sum(abs(grad))) * rate})
            state.update({self.CHANGES: [], self.STEPS: []})
            state.update(ro=[], H_diag=_tensor.fill([], grad.dtype, 1))
            return
        step, change = state["d"] * state[self.LENGTH], grad - state["prev_flat_grad"]
        columns = [state[self.STEPS], state[self.CHANGES], state["ro"]]
        if (curvature := dot(step, change)) > 1e-10:
            for column, latest in zip(columns, (step, change, 1 / curvature), strict=True):
                if len(column) == room:
                    del column[0]
                column.append(latest)
            state["H_diag"] = curvature / dot(change, change)
        history, shares = list(zip(*columns, strict=True)), state.setdefault("al", [None] * room)
        state.update({"d": direction(grad, history, state["H_diag"], shares), self.LENGTH: rate})

    def _search(self, loss: float, grad: Tensor) -> Trial:
        if (kind := self.options["line_search_fn"]) != "strong_wolfe":
            raise RuntimeError(f"LBFGS: there is no line search {kind!r}")
        heading, origin = self.state["d"], [_tensor.cast(param) for param in self.params]

        def measure(distance: Any) -> tuple[float, Tensor]:
            self._move(heading * distance)
            loss, grad = self._evaluated()
            for param, value in zip(self.params, origin, strict=True):
                _tensor.overwrite(param, value)
            return float(loss) * self.sign, grad

        search = WolfeSearch(measure, heading, loss, grad, self.most_trials())
        return search.found(self.state[self.LENGTH])

    def run(self) -> Tensor:
        """Returns the first loss."""
        state, options = self.state, self.options
        least, searches = options["tolerance_change"], options["line_search_fn"] is not None
        with no_grad():
            first, grad = self._evaluated()
            loss = float(first) * self.sign
            for left in reversed(range(options["max_iter"])):
                if _largest(grad) <= options["tolerance_grad"]:
                    break
                state["n_iter"] += 1
                self._aim(grad)
                state.update(prev_flat_grad=grad, prev_loss=loss)
                if dot(grad, state["d"]) > -least:
                    break
                if searches:
                    state[self.LENGTH], loss, grad, _ = self._search(loss, grad)
                step = state["d"] * state[self.LENGTH]
                self._move(step)
                if not searches and left:
                    latest, grad = self._evaluated()
                    loss = float(latest) * self.sign
                if (
                    _largest(step) <= least
                    or abs(loss - state["prev_loss"]) < least
                    or state["func_evals"] >= self.last_evaluation
                ):
                    break
        return first

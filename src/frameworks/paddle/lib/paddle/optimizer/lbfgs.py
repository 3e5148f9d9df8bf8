"""L-BFGS. It decides by the values of losses, so a trace breaks at each of its decisions."""

from __future__ import annotations

from collections import defaultdict

import _tensor
from _composites import unpacked
from _training.quasi_newton import WolfeSearch, direction, dot

from paddle._api import Any, Callable, Name, Tensor
from paddle.autograd import enable_grad, no_grad
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.optimizer import Optimizer


def _largest(x: Tensor) -> Tensor:
    return _tensor.max(abs(x))


class LBFGS(Optimizer):
    """As in Paddle, decay and clipping play no part, and of groups only the last is trained."""

    def __init__(
        self,
        learning_rate: float = 1.0,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-07,
        tolerance_change: float = 1e-09,
        history_size: int = 100,
        line_search_fn: str | None = None,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: ClipGradBase | None = None,
        name: Name = None,
    ) -> None:
        super().__init__(1.0, parameters, weight_decay, grad_clip, name)
        self.learning_rate, self.line_search_fn = learning_rate, line_search_fn
        self.max_iter, self.max_eval = max_iter, max_iter * 5 // 4 if max_eval is None else max_eval
        self.tolerance_grad, self.tolerance_change = tolerance_grad, tolerance_change
        self.history_size = history_size
        self.state: dict[str, Any] = defaultdict(dict)
        last = self._param_groups[-1]
        self._params = last["params"] if isinstance(last, dict) else self._parameter_list

    def state_dict(self) -> dict[str, Any]:
        return {"state": dict(self.state)}

    def minimize(self, loss: Tensor, *options: Any, **named: Any) -> Any:
        raise NotImplementedError("LBFGS has no `minimize`: give `step` a closure")

    def _evaluated(self, closure: Callable[[], Tensor]) -> tuple[Tensor, Tensor]:
        """The loss, and all gradients as one vector."""
        with enable_grad():
            loss = closure()
        self.state["func_evals"] += 1
        grads = [
            _tensor.fill(p.shape, p.dtype, 0) if p.grad is None else p.grad for p in self._params
        ]
        return loss, _tensor.concat([grad.flatten() for grad in grads], 0)

    def _move(self, step: Tensor) -> None:
        parts = unpacked(step, [param.shape for param in self._params])
        for param, part in zip(self._params, parts, strict=True):
            _tensor.overwrite(param, param + part)

    def _aim(self, loss: Tensor, grad: Tensor) -> None:
        """Learns from the last step, and chooses the direction `d` and the length `alpha`."""
        state = self.state
        if state["n_iter"] == 1:
            state.update(d=-grad, alpha=min(1.0, 1 / _tensor.sum(abs(grad))) * self.learning_rate)
            state.update(old_yk=[], old_sk=[], ro=[], H_diag=_tensor.fill([], loss.dtype, 1))
            return
        step, change = state["d"] * state["alpha"], grad - state["prev_flat_grad"]
        columns, curvature = [state["old_sk"], state["old_yk"], state["ro"]], dot(step, change)
        if curvature > 1e-10:
            for column, latest in zip(columns, (step, change, 1 / curvature), strict=True):
                if len(column) == self.history_size:
                    del column[0]
                column.append(latest)
            state["H_diag"] = curvature / dot(change, change)
        history = list(zip(*columns, strict=True))
        shares = state.setdefault("al", [None] * self.history_size)
        state.update(d=direction(grad, history, state["H_diag"], shares), alpha=self.learning_rate)

    def _search(self, closure: Callable[[], Tensor], loss: float, grad: Tensor) -> Any:
        if self.line_search_fn != "strong_wolfe":
            raise RuntimeError(f"LBFGS: there is no line search {self.line_search_fn!r}")
        heading, origin = self.state["d"], [param.clone() for param in self._params]

        def measure(distance: Any) -> tuple[float, Tensor]:
            self._move(heading * distance)
            loss, grad = self._evaluated(closure)
            for param, value in zip(self._params, origin, strict=True):
                _tensor.overwrite(param, value)
            return float(loss), grad

        return WolfeSearch(measure, heading, loss, grad).found(self.state["alpha"])

    def step(self, closure: Callable[[], Tensor]) -> Tensor:  # type: ignore[override]
        """`closure` computes the loss and its gradients afresh. Returns the first loss."""
        state = self.state
        last_evaluation = state.setdefault("func_evals", 0) + self.max_eval
        state.setdefault("n_iter", 0)
        with no_grad():
            first, grad = self._evaluated(closure)
            loss = float(first)
            for left in reversed(range(self.max_iter)):
                if _largest(grad) <= self.tolerance_grad:
                    break
                state["n_iter"] += 1
                self._aim(first, grad)
                state.update(prev_flat_grad=grad, prev_loss=loss)
                if dot(grad, state["d"]) > -self.tolerance_change:
                    break
                if self.line_search_fn is not None:
                    state["alpha"], loss, grad, _ = self._search(closure, loss, grad)
                step = state["d"] * state["alpha"]
                self._move(step)
                if self.line_search_fn is None and left:
                    latest, grad = self._evaluated(closure)
                    loss = float(latest)
                if (
                    _largest(step) <= self.tolerance_change
                    or abs(loss - state["prev_loss"]) < self.tolerance_change
                    or state["func_evals"] >= last_evaluation
                ):
                    break
        return first

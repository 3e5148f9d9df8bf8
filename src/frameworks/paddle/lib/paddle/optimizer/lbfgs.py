"""L-BFGS. It decides by the values of losses, so a trace breaks at each of its decisions."""

from __future__ import annotations

from collections import defaultdict

from _training.quasi_newton import Descent

from paddle._api import Any, Callable, Name, Tensor
from paddle.nn.clip import ClipGradBase
from paddle.optimizer.optimizer import Optimizer


class _Descent(Descent):
    LENGTH, STEPS, CHANGES = "alpha", "old_sk", "old_yk"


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

    def step(self, closure: Callable[[], Tensor]) -> Tensor:  # type: ignore[override]
        """`closure` computes the loss and its gradients afresh. Returns the first loss."""
        options = vars(self) | {"lr": self.learning_rate}
        return _Descent(self._params, self.state, closure, options).run()

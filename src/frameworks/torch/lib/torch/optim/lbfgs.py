"""L-BFGS. It decides by the values of losses, so a trace breaks at each of its decisions."""

from __future__ import annotations

from _training.quasi_newton import Descent

from torch._api import Any, refuse
from torch.optim.optimizer import Optimizer
from torch.optim.rules import options_in, single


class _Descent(Descent):
    LENGTH, STEPS, CHANGES = "t", "old_stps", "old_dirs"

    def most_trials(self) -> int:
        return self.last_evaluation - self.state["func_evals"] + 1


class LBFGS(Optimizer):
    def __init__(
        self,
        params: Any,
        lr: Any = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
        *,
        maximize: bool = False,
    ) -> None:
        max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        super().__init__(params, options_in(locals()))
        if len(self.param_groups) != 1:
            raise ValueError("LBFGS takes only one group of parameters")
        self._params = self.param_groups[0]["params"]
        refuse("LBFGS", complex=any([param.dtype.is_complex for param in self._params]))

    def step(self, closure: Any) -> Any:  # type: ignore[override]
        """`closure` computes the loss and its gradients afresh. Returns the first loss."""
        (group,) = self.param_groups
        options = group | {"lr": single(group["lr"])}
        return _Descent(self._params, self.state[self._params[0]], closure, options).run()

"""Keeping the gradients of a model's replicas alike, when each rank has one."""

from __future__ import annotations

import _tensor
from _collectives import reduced
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# The replicas that have made a forward pass since their gradients were last averaged.
_waiting: list[Replica] = []
_is_in_pass = False


class Replica:
    def __init__(
        self, parameters: dict[str, Tensor], ranks: Sequence[int], may_differ: bool
    ) -> None:
        """`may_differ` lets ranks differ in which parameters a pass reaches."""
        self.names, self.parameters = list(parameters), list(parameters.values())
        self.ranks, self.may_differ = ranks, may_differ

    def expect_pass(self) -> None:
        if self not in _waiting:
            _waiting.append(self)

    def reached_anywhere(self, fed: list[bool]) -> list[bool]:
        if not self.may_differ:
            return fed
        own = _tensor.from_data(fed, "bool")
        anywhere = reduced(own, "sum", "the search for unused parameters", self.ranks)
        return fed if all(fed) else anywhere.tolist()

    def average(self, fed: list[bool]) -> None:
        for name, x, is_reached in zip(
            self.names, self.parameters, self.reached_anywhere(fed), strict=True
        ):
            if not is_reached:
                continue
            own = _tensor.fill(x.shape, x.dtype, 0) if x.grad is None else x.grad.detach()
            mean = reduced(own / len(self.ranks), "sum", f"the average for {name}", self.ranks)
            _tensor.supply_grad(x, mean)


def run_pass(accumulate: Callable[[], object]) -> None:
    """Runs a backward pass, and then averages for each waiting replica that it has reached."""
    global _is_in_pass
    if _is_in_pass or not _waiting:
        accumulate()
        return
    replicas = _waiting[:]
    _is_in_pass = True
    try:
        fed = _tensor.gradients_fed([x for each in replicas for x in each.parameters], accumulate)
    finally:
        _is_in_pass = False
    for replica in replicas:
        own, fed = fed[: len(replica.parameters)], fed[len(replica.parameters) :]
        if any(own):
            _waiting.remove(replica)
            replica.average(own)

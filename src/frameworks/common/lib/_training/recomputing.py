"""Running a part of a model again in the backward pass, in place of keeping what it saved."""

from __future__ import annotations

from _composites import Any
from _tensor import Tensor, random_counter, random_seed

from _training.grad_mode import enable_grad
from _training.packing import Packing


class Chance:
    """The state of the tensors' random generator at one moment. A call runs `with` it."""

    def __init__(self) -> None:
        self._state = random_seed.cell_contents, random_counter.cell_contents

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

    def restore(self) -> None:
        random_seed.cell_contents, random_counter.cell_contents = self._state


class Repeatable:
    """Each call after the first draws the same numbers again, and leaves the generators alone."""

    def __init__(self, function: Any, chance: type[Chance] = Chance) -> None:
        self._function, self._chance = function, chance
        self._start: Chance | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        now = self._chance()
        with now:
            if self._start is None:
                self._start = now
                return self._function(*args, **kwargs)
            self._start.restore()
            try:
                return self._function(*args, **kwargs)
            finally:
                now.restore()


class _Recomputing(Packing):
    """Hooks that compute each tensor again, whichever it is."""

    def _hold(self, x: Tensor, op: str | None) -> Any:
        return self._packed(x)


def without_reentry(run: Any, keep: Any = None) -> Any:
    """The graph is the usual one. The first op that asks for what it saved gets all of them.

    `keep` may make a copy of each, as it is computed again.
    """
    tickets: list[int] = []
    again: dict[int, Tensor] = {}

    def pack(x: Tensor) -> int:
        tickets.append(len(tickets))
        return tickets[-1]

    def unpack(ticket: int) -> Tensor:
        if ticket not in again:
            saved: list[Tensor] = []
            with (
                enable_grad(),
                _Recomputing(lambda x: saved.append(keep(x) if keep else x), unpack),
            ):
                run()
            if len(saved) != len(tickets):
                raise RuntimeError("the function took other steps when it was computed again")
            again.update(enumerate(saved))
        return again.pop(ticket)

    with _Recomputing(pack, unpack):
        return run()


def chained(steps: list[Any], count: int) -> list[Any]:
    """That many functions, which each apply some of the steps. The last takes what is left over."""

    def chain(links: list[Any]) -> Any:
        def run(input: Any) -> Any:
            for link in links:
                input = link(input)
            return input

        return run

    length = len(steps) // count
    last = length * (count - 1)
    return [*[chain(steps[n : n + length]) for n in range(0, last, length)], chain(steps[last:])]

"""The steps of recurrent layers, and their loop over time."""

from __future__ import annotations

import _tensor

from _composites import Any, Tensor, along


def each_state(compute: Any, *states: Any) -> Any:
    """Maps over states that are tensors, or sequences of them nested alike."""
    if isinstance(states[0], Tensor):
        return compute(*states)
    return tuple([each_state(compute, *parts) for parts in zip(*states, strict=True)])


def _gates(x: Tensor, count: int, axis: int) -> list[Tensor]:
    axis = _tensor.resolve_axis("split", axis, x.ndim)
    total = x.shape[axis]
    if total % count != 0:
        raise ValueError(f"split: a size of {total} does not divide into {count} parts")
    size = total // count
    return [_tensor.cast(x[along(axis, slice(i * size, (i + 1) * size))]) for i in range(count)]


# The rules of a step. `given` comes from the inputs, and `recall` weighs a hidden state.


def simple_step(given: Tensor, hidden: Tensor, recall: Any, _: Any, squash: Any) -> Any:
    hidden = squash(given + recall(hidden))
    return hidden, hidden


def gru_step(given: Tensor, hidden: Tensor, recall: Any, gate: Any, squash: Any) -> Any:
    new, old = _gates(given, 3, 1), _gates(recall(hidden), 3, 1)
    reset, keep = gate(new[0] + old[0]), gate(new[1] + old[1])
    candidate = squash(new[2] + reset * old[2])
    hidden = (hidden - candidate) * keep + candidate
    return hidden, hidden


def lstm_step(given: Tensor, states: Any, recall: Any, gate: Any, squash: Any) -> Any:
    hidden, memory = states
    admit, keep, candidate, reveal = _gates(given + recall(hidden), 4, -1)
    memory = gate(keep) * memory + gate(admit) * squash(candidate)
    hidden = gate(reveal) * squash(memory)
    return hidden, (hidden, memory)


def _advanced(is_live: Tensor, new: Any, old: Any) -> Any:
    def choose(new: Tensor, old: Tensor) -> Tensor:
        return _tensor.where(is_live[(..., *[None] * (new.ndim - 1))], new, old)

    return each_state(choose, new, old)


def scanned(cell: Any, steps: Any, states: Any, lengths: Any, is_reverse: bool, kwargs: Any) -> Any:
    """The output of each step, and the last states. Sequences that have ended keep theirs."""
    outputs, times = [None] * len(steps), range(len(steps))
    for time in reversed(times) if is_reverse else times:
        outputs[time], new = cell(steps[time], states, **kwargs)
        states = new if lengths is None else _advanced(lengths > time, new, states)
    return outputs, states

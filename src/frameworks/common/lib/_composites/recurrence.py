"""The steps of recurrent layers, and their loop over time."""

from __future__ import annotations

import _tensor

from _composites import Any, Tensor, along, rows_of, transposed, unpacked
from _composites.activations import relu
from _composites.pointwise import sigmoid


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


MODES = {
    "RNN_TANH": (simple_step, _tensor.tanh),
    "RNN_RELU": (simple_step, relu),
    "GRU": (gru_step, _tensor.tanh),
    "LSTM": (lstm_step, _tensor.tanh),
}


def looped(
    mode: str,
    given: Tensor,
    weight: Tensor,
    bias: Tensor,
    states: Any,
    lengths: Any,
    is_reverse: bool,
) -> tuple[Tensor, Any]:
    """`scanned` as one routine. `given` is [time, batch, gates * hidden]."""
    (steps, batch, rows), size = given.shape, weight.shape[1]
    parts = [given, weight, bias, *(states if mode == "LSTM" else [states])]
    flat = _tensor.concat([_tensor.reshape(part, _tensor.count(part)) for part in parts], 0)
    if not flat.is_leaf:
        flat = _tensor.routine(_watching, flat, weight, [], [1], flat.shape)
    results = _tensor.routine(
        _steps,
        flat,
        _tensor.fill((), "bool", 0) if lengths is None else lengths,
        [steps, list(MODES).index(mode), int(bool(is_reverse)), int(lengths is not None)],
        [batch, rows, size],
        [steps + len(parts) - 3, batch, size],
    )
    last = _tensor.cast(results[steps])
    return results[:steps], (last, _tensor.cast(results[steps + 1])) if mode == "LSTM" else last


def _watching(flat: Tensor, weight: Tensor, _: int) -> Tensor:
    """`flat` has a copy of the weight. This saves the original, so a write to it is noticed."""
    return flat


def _steps(flat: Tensor, lengths: Tensor, *sizes: int) -> Tensor:
    """The output of each step, and then the last states."""
    steps, mode, is_reverse, has_lengths, batch, rows, size = sizes
    rule, squash = list(MODES.values())[mode]
    shapes = [[steps, batch, rows], [rows, size], [rows], [batch, size], [batch, size]]
    given, weight, bias, *states = unpacked(flat, shapes if rule is lstm_step else shapes[:-1])
    weight = transposed(weight)

    def step(x: Tensor, states: Any) -> Any:
        return rule(x, states, lambda h: _tensor.matmul(h, weight) + bias, sigmoid, squash)

    first = tuple(states) if rule is lstm_step else states[0]
    limits = lengths if has_lengths else None
    outputs, last = scanned(step, rows_of(given), first, limits, bool(is_reverse), {})
    return _tensor.concat([*outputs, *(last if rule is lstm_step else [last])], 0)

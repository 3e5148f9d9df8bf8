"""Decoding step by step. The loop asks whether all have finished, which breaks a trace."""

from __future__ import annotations

from collections import namedtuple

import _tensor

from paddle._api import Any, Tensor
from paddle.framework import boolean, get_default_dtype, int64
from paddle.nn.functional import gather_tree, log_softmax
from paddle.tensor.manipulation import stack


def _mapped(compute: Any, *nests: Any) -> Any:
    """Maps over tensors in lists, tuples and dicts that are nested alike, and keeps those types."""
    first = nests[0]
    if isinstance(first, dict):
        return {key: _mapped(compute, *[nest[key] for nest in nests]) for key in first}
    if not isinstance(first, (list, tuple)):
        return compute(*nests)
    parts = [_mapped(compute, *group) for group in zip(*nests, strict=True)]
    return type(first)(*parts) if hasattr(first, "_fields") else type(first)(parts)


def _with_beams(x: Tensor, count: int) -> Tensor:
    return _tensor.cast(_tensor.expand(x[:, None], [x.shape[0], count, *x.shape[1:]]))


def _merged(x: Tensor) -> Tensor:
    return x.flatten(0, 1)


class Decoder:
    def initialize(self, inits: Any) -> Any:
        """The first inputs and states, and which sequences have finished."""
        raise NotImplementedError

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> Any:
        """The outputs, the next states and inputs, and which sequences have finished."""
        raise NotImplementedError

    def finalize(self, outputs: Any, final_states: Any, sequence_lengths: Tensor) -> Any:
        raise NotImplementedError

    @property
    def tracks_own_finished(self) -> bool:
        return False


class BeamSearchDecoder(Decoder):
    """Its tensors are [batch, beam, ...]. The cell sees those two axes as one."""

    OutputWrapper = namedtuple("OutputWrapper", "scores predicted_ids parent_ids")
    StateWrapper = namedtuple("StateWrapper", "cell_states log_probs finished lengths")

    def __init__(
        self,
        cell: Any,
        start_token: int,
        end_token: int,
        beam_size: int,
        embedding_fn: Any = None,
        output_fn: Any = None,
    ) -> None:
        self.cell, self.embedding_fn, self.output_fn = cell, embedding_fn, output_fn
        self.start_token, self.end_token, self.beam_size = start_token, end_token, beam_size

    @property
    def tracks_own_finished(self) -> bool:
        return True

    @staticmethod
    def tile_beam_merge_with_batch(x: Tensor, beam_size: int) -> Tensor:
        return _merged(_with_beams(x, beam_size))

    def _expand_to_beam_size(self, x: Tensor) -> Tensor:
        return _with_beams(x, self.beam_size)

    def _merge_batch_beams(self, x: Tensor) -> Tensor:
        return _merged(x)

    def _split_batch_beams(self, x: Tensor) -> Tensor:
        return x.unflatten(0, [-1, self.beam_size])

    def _embedded(self, tokens: Tensor) -> Tensor:
        return self.embedding_fn(tokens) if self.embedding_fn else tokens

    def initialize(self, initial_cell_states: Any) -> Any:
        """All beams start alike, so only the first has a chance."""
        self.kinf = 1e9
        leaves: list[Tensor] = []
        _mapped(leaves.append, initial_cell_states)
        shape = [leaves[0].shape[0], self.beam_size]
        logs = _tensor.fill(shape, get_default_dtype(), -self.kinf)
        logs[:, 0] = 0
        finished, lengths = _tensor.fill(shape, boolean, 0), _tensor.fill(shape, int64, 0)
        cells = _mapped(self._expand_to_beam_size, initial_cell_states)
        states = self.StateWrapper(cells, logs, finished, lengths)
        return self._embedded(lengths + self.start_token), states, finished

    def _beam_search_step(
        self, time: Tensor, logits: Tensor, next_cell_states: Any, beam_state: Any
    ) -> Any:
        """A beam that has finished goes on only with the end token, which costs it nothing."""
        batch, _, count = logits.shape
        ending = _tensor.fill(count, logits.dtype, -self.kinf)
        ending[self.end_token] = 0
        logs = _tensor.where(beam_state.finished[..., None], ending, log_softmax(logits))
        scores, places = (logs + beam_state.log_probs[..., None]).flatten(1).topk(self.beam_size)
        parents, tokens = places.detach() // count, places.detach() % count
        kept = next_cell_states, beam_state.finished, beam_state.lengths
        rows = _tensor.iota([batch, 1], int64)
        cells, finished, lengths = _mapped(lambda x: x[rows, parents], kept)
        lengths = lengths + _tensor.cast(~finished, int64)
        states = self.StateWrapper(cells, scores, finished | (tokens == self.end_token), lengths)
        return self.OutputWrapper(scores, tokens, parents), states

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> Any:
        given = _mapped(self._merge_batch_beams, (inputs, states.cell_states))
        logits, cells = _mapped(self._split_batch_beams, self.cell(*given, **kwargs))
        logits = logits if self.output_fn is None else self.output_fn(logits)
        outputs, states = self._beam_search_step(time, logits, cells, states)
        return outputs, states, self._embedded(outputs.predicted_ids), states.finished

    def finalize(self, outputs: Any, final_states: Any, sequence_lengths: Tensor) -> Any:
        return gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states


def _frozen(finished: Tensor, old: Any, new: Any) -> Any:
    return _mapped(lambda *pair: _tensor.where(finished[:, None], *pair), old, new)


def dynamic_decode(
    decoder: Decoder,
    inits: Any = None,
    max_step_num: int | None = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: bool = False,
    return_length: bool = False,
    **kwargs: Any,
) -> Any:
    """As in Paddle, it may take one step more than `max_step_num`. `is_test` changes no result."""
    inputs, states, finished = decoder.initialize(inits)
    lengths = _tensor.fill(finished.shape, int64, 0)
    steps: list[Any] = []
    while not finished.all() and (max_step_num is None or not steps or len(steps) <= max_step_num):
        time = _tensor.fill([1], int64, len(steps))
        outputs, latest, inputs, ended = decoder.step(time, inputs, states, **kwargs)
        steps.append(outputs)
        if decoder.tracks_own_finished:
            states, finished, lengths = latest, ended, getattr(latest, "lengths", lengths)
        else:  # where the step that ends a sequence does not count, as in Paddle
            finished = finished | ended
            lengths = lengths + _tensor.cast(~finished, int64)
            states = _frozen(finished, states, latest) if impute_finished else latest
    if not steps:
        raise ValueError("dynamic_decode: every sequence has finished before the first step")
    outputs = _mapped(lambda *parts: stack(parts), *steps)
    if type(decoder).finalize is not Decoder.finalize:
        outputs, states = decoder.finalize(outputs, states, lengths)
    if not output_time_major:
        outputs = _mapped(lambda x: x.swapaxes(0, 1), outputs)
    return (outputs, states, lengths) if return_length else (outputs, states)

"""Batches of sequences whose lengths differ."""

from __future__ import annotations

from collections import namedtuple

import _tensor
from _composites import int64

import torch
from torch._api import Any, Tensor, named
from torch._checks import require


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else permutation.argsort()


class PackedSequence(
    namedtuple("PackedSequence", "data batch_sizes sorted_indices unsorted_indices")
):
    """`data` has each step in turn, of the sequences that reach it, longest first."""

    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Any = None,
        sorted_indices: Any = None,
        unsorted_indices: Any = None,
    ) -> PackedSequence:
        if batch_sizes is None:
            data, batch_sizes = data
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        return PackedSequence(self.data.to(*args, **kwargs), *self[1:])

    is_cuda = False


def _conversion(name: str) -> Any:
    return named(name, lambda self: PackedSequence(getattr(self.data, name)(), *self[1:]))


for _name in "cpu cuda double float half long int short char byte".split():
    setattr(PackedSequence, _name, _conversion(_name))


def _reached(batch_sizes: Tensor) -> Tensor:
    """Whether each sequence, longest first, reaches each step: [time, batch]."""
    batch = _tensor.measure(batch_sizes[0], "PackedSequence")
    return _tensor.iota(batch, int64) < batch_sizes[:, None]


def unpacked(sequence: PackedSequence, padding: float = 0) -> tuple[Tensor, Tensor]:
    """[time, batch, ...] and the lengths, in the batch's own order."""
    data, order, mask = sequence.data, sequence.unsorted_indices, _reached(sequence.batch_sizes)
    x = _tensor.fill([*mask.shape, *data.shape[1:]], data.dtype, padding)
    x[mask] = data
    return (x, mask.sum(0)) if order is None else (x[:, order], mask.sum(0)[order])


def pack_like(sequence: PackedSequence, x: Tensor) -> PackedSequence:
    order = sequence.sorted_indices
    return PackedSequence(
        (x if order is None else x[:, order])[_reached(sequence.batch_sizes)], *sequence[1:]
    )


def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    op, order = "pack_padded_sequence", None
    x, lengths = input.transpose(0, 1) if batch_first else input, torch.as_tensor(lengths).long()
    if lengths.shape != x.shape[1:2] or _tensor.count(x) == 0:
        raise RuntimeError(f"{op}: lengths of shape {lengths.shape} do not suit {input.shape}")
    if not enforce_sorted:
        lengths, order = lengths.sort(descending=True)
    require(lengths[:-1] >= lengths[1:], f"{op}: with enforce_sorted, no length may increase")
    require((lengths > 0) & (lengths <= x.shape[0]), f"{op}: a length is out of range")
    steps = _tensor.measure(lengths[0], op)
    batch_sizes = (_tensor.iota([steps, 1], int64) < lengths).sum(1)
    return pack_like(PackedSequence(x, batch_sizes, order), x[:steps])


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    x, lengths = unpacked(sequence, padding_value)
    if total_length is not None:
        if total_length < x.shape[0]:
            raise ValueError(f"pad_packed_sequence: total_length {total_length} is too short")
        x = _tensor.concat(
            [x, _tensor.fill([total_length - x.shape[0], *x.shape[1:]], x.dtype, padding_value)], 0
        )
    return x.transpose(0, 1) if batch_first else x, lengths


def pad_sequence(
    sequences: Any,
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    sequences, longest = list(sequences), 0
    if not sequences or padding_side not in ("left", "right"):
        raise RuntimeError(
            f"pad_sequence: cannot pad {len(sequences)} sequences on the {padding_side}"
        )
    for each in sequences:
        longest = _tensor.greater(longest, each.shape[0])
    lead = [len(sequences), longest] if batch_first else [longest, len(sequences)]
    result = _tensor.fill([*lead, *sequences[0].shape[1:]], sequences[0].dtype, padding_value)
    for place, each in enumerate(sequences):
        steps = (
            slice(each.shape[0])
            if padding_side == "right"
            else slice(longest - each.shape[0], None)
        )
        result[(place, steps) if batch_first else (steps, place)] = each
    return result


def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False
) -> list[Tensor]:
    rows = padded_sequences.unbind(int(not batch_first))
    return [row[:length].clone() for row, length in zip(rows, lengths, strict=False)]


def pack_sequence(sequences: Any, enforce_sorted: bool = True) -> PackedSequence:
    lengths = [each.shape[0] for each in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, False, enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    return unpad_sequence(*unpacked(packed_sequences))

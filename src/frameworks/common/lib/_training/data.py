"""Dividing samples into subsets and batches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from _composites import Any


def batches(items: Any, size: int, drop_last: bool) -> Any:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []
    if batch and not drop_last:
        yield batch


def batch_count(samples: int, size: int, drop_last: bool) -> int:
    return (samples + (0 if drop_last else size - 1)) // size


def split_lengths(total: int, lengths: Any) -> Any:
    """The lengths may be shares that add up to 1. The first subsets then get what is left over."""
    if 1 - 1e-9 <= sum(lengths) <= 1:
        floors = [int(total * share) for share in lengths]
        lengths = [n + (place < total - sum(floors)) for place, n in enumerate(floors)]
    if sum(lengths) != total or min(lengths, default=0) < 0:
        raise ValueError(f"random_split: the lengths {lengths} do not add up to {total}")
    return lengths


def sample_among(datasets: list[Any], ends: list[int], place: int) -> Any:
    """Of datasets that are laid end to end."""
    if place < -ends[-1]:
        raise ValueError(f"ConcatDataset: there is no place {place} among {ends[-1]}")
    place += ends[-1] if place < 0 else 0
    before = [end for end in ends if end <= place]
    return datasets[len(before)][place - max(before, default=0)]


def by_field(batch: list[Any], collate: Any) -> Any:
    """Turns a list of containers into a container of what `collate` makes of each field."""
    first = batch[0]
    if isinstance(first, (str, bytes)):
        return batch
    if isinstance(first, Mapping):
        return {key: collate([sample[key] for sample in batch]) for key in first}
    if not isinstance(first, Sequence):
        raise TypeError(f"a batch cannot hold a {type(first).__name__}")
    if any(len(sample) != len(first) for sample in batch):
        raise RuntimeError("the samples of a batch differ in their number of fields")
    return [collate(list(field)) for field in zip(*batch, strict=True)]

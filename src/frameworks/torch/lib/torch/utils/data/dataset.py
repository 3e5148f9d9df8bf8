"""Collections of samples."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate
from typing import Generic, TypeVar

from _training.data import sample_among, split_lengths

import torch
from torch._api import Any, Iterator, Tensor

_T_co = TypeVar("_T_co", covariant=True)


def samples_at(dataset: Any, places: Any) -> Any:
    several = getattr(dataset, "__getitems__", None)
    return several(places) if several else [dataset[place] for place in places]


class Dataset(Generic[_T_co]):
    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no __getitem__ method")

    def __add__(self, other: Any) -> Any:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[_T_co], Iterable[_T_co]):
    def __add__(self, other: Any) -> Any:
        return ChainDataset([self, other])


class TensorDataset(Dataset[Any]):
    def __init__(self, *tensors: Tensor) -> None:
        lengths = [tensor.size(0) for tensor in tensors]
        assert len(set(lengths)) <= 1, f"TensorDataset: the lengths {lengths} differ"
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return self.tensors[0].shape[0]


class StackDataset(Dataset[_T_co]):
    """A sample is a tuple or a dict, of the samples that have its place."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        lengths = {len(dataset) for dataset in args or kwargs.values()}
        if len(lengths) != 1 or (args and kwargs):
            raise ValueError("StackDataset takes datasets of one length, all with names or none")
        self.datasets: Any = args or kwargs
        self._length = lengths.pop()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(self.datasets, dict):
            return {name: dataset[index] for name, dataset in self.datasets.items()}
        return tuple([dataset[index] for dataset in self.datasets])

    def __len__(self) -> int:
        return self._length


class ConcatDataset(Dataset[_T_co]):
    def __init__(self, datasets: Any) -> None:
        self.datasets = list(datasets)
        has_stream = any([isinstance(dataset, IterableDataset) for dataset in self.datasets])
        assert self.datasets and not has_stream, "ConcatDataset needs datasets, and takes no stream"
        self.cumulative_sizes = self.cumsum(self.datasets)

    @staticmethod
    def cumsum(sequence: Any) -> list[int]:
        return list(accumulate(map(len, sequence)))

    def __getitem__(self, idx: int) -> Any:
        return sample_among(self.datasets, self.cumulative_sizes, idx)

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[Any]):
    def __init__(self, datasets: Any) -> None:
        self.datasets = datasets

    def __iter__(self) -> Iterator[Any]:
        for dataset in self.datasets:
            assert isinstance(dataset, IterableDataset), "ChainDataset takes only streams"
            yield from dataset

    def __len__(self) -> int:
        return sum(map(len, self.datasets))


class Subset(Dataset[_T_co]):
    def __init__(self, dataset: Any, indices: Any) -> None:
        own = type(self)
        if own.__getitems__ is Subset.__getitems__ and own.__getitem__ is not Subset.__getitem__:
            raise NotImplementedError(
                f"{own.__name__} needs a __getitems__ to suit its __getitem__"
            )
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: Any) -> Any:
        places = self.indices
        return self.dataset[[places[it] for it in idx] if isinstance(idx, list) else places[idx]]

    def __getitems__(self, indices: list[int]) -> Any:
        return samples_at(self.dataset, [self.indices[place] for place in indices])

    def __len__(self) -> int:
        return len(self.indices)


def random_split(dataset: Any, lengths: Any, generator: Any = None) -> list[Subset[Any]]:
    lengths = split_lengths(len(dataset), lengths)
    order = iter(torch.randperm(len(dataset), generator=generator).tolist())
    return [Subset(dataset, [next(order) for _ in range(length)]) for length in lengths]

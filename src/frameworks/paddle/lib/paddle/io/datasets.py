"""Collections of samples."""

from __future__ import annotations

from _training.data import sample_among, split_lengths

from paddle._api import Any, Iterator, Sequence, Tensor
from paddle.tensor.random import randperm


class _Generic:
    def __class_getitem__(cls, sample_type: object) -> type:
        return cls


class Dataset(_Generic):
    def __init__(self) -> None:
        pass

    def __getitem__(self, idx: int) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no __getitem__ method")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} has no __len__ method")


class IterableDataset(Dataset):
    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} has no __iter__ method")

    def __getitem__(self, idx: int) -> Any:
        raise RuntimeError(f"{type(self).__name__} is an IterableDataset, which has no places")

    def __len__(self) -> int:
        raise RuntimeError(f"{type(self).__name__} is an IterableDataset, which has no length")


class TensorDataset(Dataset):
    def __init__(self, tensors: Sequence[Tensor]) -> None:
        lengths = [tensor.shape[0] for tensor in tensors]
        assert len(set(lengths)) <= 1, f"TensorDataset: the lengths {lengths} differ"
        self.tensors = tensors

    def __getitem__(self, index: int) -> tuple[Tensor, ...]:
        return tuple(tensor[index] for tensor in self.tensors)

    def __len__(self) -> int:
        return self.tensors[0].shape[0]


class ComposeDataset(Dataset):
    """Joins the fields of samples that have the same place."""

    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self.datasets = list(datasets)
        lengths = [len(dataset) for dataset in self.datasets]
        assert len(set(lengths)) == 1, f"ComposeDataset: {lengths} is not one length"

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        fields: list[Any] = []
        for dataset in self.datasets:
            sample = dataset[idx]
            fields += sample if isinstance(sample, (list, tuple)) else [sample]
        return tuple(fields)

    def __len__(self) -> int:
        return len(self.datasets[0])


class ChainDataset(IterableDataset):
    def __init__(self, datasets: Sequence[IterableDataset]) -> None:
        self.datasets = list(datasets)

    def __iter__(self) -> Iterator[Any]:
        for dataset in self.datasets:
            yield from dataset


class ConcatDataset(Dataset):
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self.datasets = list(datasets)
        lengths = [len(dataset) for dataset in self.datasets]
        self.cumulative_sizes = [sum(lengths[: place + 1]) for place in range(len(lengths))]

    def __getitem__(self, idx: int) -> Any:
        return sample_among(self.datasets, self.cumulative_sizes, idx)

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class Subset(Dataset):
    def __init__(self, dataset: Dataset, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: int) -> Any:
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


def random_split(dataset: Dataset, lengths: Sequence[Any], generator: Any = None) -> list[Subset]:
    total = len(dataset)
    lengths = split_lengths(total, lengths)
    order = iter(randperm(total).tolist())
    return [Subset(dataset, [next(order) for _ in range(length)]) for length in lengths]

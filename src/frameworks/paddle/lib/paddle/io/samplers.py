"""The orders in which to read a dataset. As in Paddle, NumPy's generator does the shuffling."""

from __future__ import annotations

from _training.data import batch_count, batches

from paddle._api import Any, Callable, Iterator, Sequence, function
from paddle.distributed import get_rank, get_world_size
from paddle.io.datasets import IterableDataset, _Generic
from paddle.tensor.creation import to_tensor
from paddle.tensor.random import randperm


def _numpy_random() -> Any:
    import numpy.random

    return numpy.random


class Sampler(_Generic):
    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} has no __iter__ method")


class SequenceSampler(Sampler):
    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler):
    def __init__(
        self,
        data_source: Any,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Any = None,
    ) -> None:
        self.data_source, self.replacement = data_source, replacement
        self._num_samples, self.generator = num_samples, generator
        if not 0 < self.num_samples or (not replacement and self.num_samples > len(data_source)):
            raise ValueError(f"cannot draw {self.num_samples} samples from {len(data_source)}")

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        if self.generator:
            return (place for _, place in zip(range(len(self)), self.generator, strict=False))
        drawn = _numpy_random().choice(len(self.data_source), len(self), self.replacement)
        return iter(drawn.tolist())

    def __len__(self) -> int:
        return self.num_samples


class WeightedRandomSampler(Sampler):
    def __init__(self, weights: Any, num_samples: int, replacement: bool = True) -> None:
        if not isinstance(num_samples, int) or num_samples <= 0:
            raise ValueError(f"num_samples must be a positive int, not {num_samples!r}")
        self.weights, self.num_samples, self.replacement = weights, num_samples, replacement

    def __iter__(self) -> Iterator[int]:
        weights = to_tensor(self.weights, "float64").numpy()
        shares = weights / weights.sum()
        return iter(
            _numpy_random().choice(len(shares), len(self), self.replacement, shares).tolist()
        )

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler):
    def __init__(self, indices: Sequence[int], generator: Any = None) -> None:
        if len(indices) == 0:
            raise ValueError("SubsetRandomSampler: there are no indices")
        self.indices = indices

    def __iter__(self) -> Iterator[int]:
        return iter([self.indices[place] for place in randperm(len(self)).tolist()])

    def __len__(self) -> int:
        return len(self.indices)


def _check_batch_size(size: int) -> None:
    assert isinstance(size, int) and size > 0, f"batch_size must be a positive int, not {size!r}"


@function
def batch(reader: Callable[[], Any], batch_size: int, drop_last: bool = False) -> Any:
    """A reader is a function that gives an iterable. This one gives lists of the other's items."""
    if int(batch_size) <= 0:
        raise ValueError(f"batch: batch_size must be positive, not {batch_size}")
    return lambda: batches(reader(), int(batch_size), drop_last)


class BatchSampler(Sampler):
    def __init__(
        self,
        dataset: Any = None,
        sampler: Any = None,
        shuffle: bool = False,
        batch_size: int = 1,
        drop_last: bool = False,
    ) -> None:
        assert (dataset is None) != (sampler is None), "give either a dataset or a sampler"
        assert sampler is None or not shuffle, "a sampler cannot be shuffled"
        assert not isinstance(dataset, IterableDataset), "an IterableDataset has no places"
        _check_batch_size(batch_size)
        if sampler is None:
            sampler = RandomSampler(dataset) if shuffle else SequenceSampler(dataset)
        self.sampler, self.shuffle = sampler, shuffle
        self.batch_size, self.drop_last = batch_size, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return batches(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return batch_count(len(self.sampler), self.batch_size, self.drop_last)


class DistributedBatchSampler(BatchSampler):
    """Deals whole batches to the ranks in turn, and then equal parts of what is left."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = False,
        drop_last: bool = False,
    ) -> None:
        _check_batch_size(batch_size)
        self.dataset, self.batch_size = dataset, batch_size
        self.shuffle, self.drop_last, self.epoch = shuffle, drop_last, 0
        self.nranks = get_world_size() if num_replicas is None else num_replicas
        self.local_rank = get_rank() if rank is None else rank
        self.num_samples = -(-len(dataset) // self.nranks)
        self.total_size = self.num_samples * self.nranks

    def __iter__(self) -> Iterator[list[int]]:
        order = [place % len(self.dataset) for place in range(self.total_size)]
        if self.shuffle:
            _numpy_random().RandomState(self.epoch).shuffle(order)
            self.epoch += 1
        own = []
        for deal in batches(order, self.batch_size * self.nranks, False):
            hand = len(deal) // self.nranks
            own += deal[self.local_rank * hand : (self.local_rank + 1) * hand]
        return batches(own, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return batch_count(self.num_samples, self.batch_size, self.drop_last)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

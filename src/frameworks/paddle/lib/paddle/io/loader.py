"""Batches of tensors. As in Paddle, each worker is a forked copy of the program."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from itertools import repeat

from _training.loading import Batches, WorkerInfo, fetcher, worker
from _training.loading import get_worker_info as get_worker_info
from numpy import ndarray

from paddle._api import Any, Callable, Iterator, Tensor
from paddle.device import require_cpu
from paddle.framework import set_rng_state
from paddle.io.dataloader.collate import default_collate_fn
from paddle.io.datasets import IterableDataset
from paddle.io.samplers import BatchSampler, _numpy_random
from paddle.tensor.creation import to_tensor


def _seed(info: WorkerInfo) -> None:
    import random

    seed = info.seed
    random.seed(seed + info.id)
    _numpy_random().seed(_numpy_random()._spread([info.id, seed % 2**32, seed >> 32])[:4])
    set_rng_state([((seed + info.id) % 2**63, 0)])


def _with_tensors(batch: Any) -> Any:
    if isinstance(batch, ndarray):
        return to_tensor(batch)
    if isinstance(batch, Tensor):
        return batch.detach()
    if isinstance(batch, Mapping):
        return {key: _with_tensors(field) for key, field in batch.items()}
    return [_with_tensors(field) for field in batch] if isinstance(batch, (list, tuple)) else batch


class DataLoader:
    """The options that only tune Paddle's buffers change no result."""

    def __init__(
        self,
        dataset: Any,
        feed_list: Any = None,
        places: Any = None,
        return_list: bool = True,
        batch_sampler: Any = None,
        batch_size: int | None = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        collate_fn: Callable[[Any], Any] | None = None,
        num_workers: int = 0,
        use_buffer_reader: bool = True,
        reader_buffer_size: int = 2,
        prefetch_factor: int = 2,
        use_shared_memory: bool = True,
        timeout: int = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        assert min(num_workers, timeout) >= 0, "num_workers and timeout cannot be negative"
        for place in places if isinstance(places, (list, tuple)) else [places]:
            require_cpu(place)
        self.dataset, self.collate_fn, self.num_workers = dataset, collate_fn, num_workers
        self.return_list, self.worker_init_fn = return_list, worker_init_fn
        self._persistent_workers, self.prefetch_factor = persistent_workers, prefetch_factor
        self.use_buffer_reader, self.reader_buffer_size = use_buffer_reader, reader_buffer_size
        self.use_shared_memory, self.timeout = use_shared_memory and num_workers > 0, timeout
        self.feed_list, self.pin_memory = feed_list, False
        self._workers: list[Any] = []  # those that persist
        self.batch_size, self.drop_last = batch_size, drop_last
        if isinstance(dataset, IterableDataset):
            if shuffle or batch_sampler is not None:
                raise ValueError("an IterableDataset takes neither shuffle nor a batch_sampler")
        elif batch_sampler is not None:
            is_plain = batch_size == 1 and not shuffle and not drop_last
            assert is_plain, "a batch_sampler replaces batch_size, shuffle and drop_last"
            self.batch_size = None
        elif batch_size is not None:
            batch_sampler = BatchSampler(dataset, None, shuffle, batch_size, drop_last)
        self.batch_sampler = batch_sampler

    def __len__(self) -> int:
        if isinstance(self.dataset, IterableDataset):
            raise ValueError("a DataLoader of an IterableDataset has no length")
        return len(self.dataset if self.batch_sampler is None else self.batch_sampler)

    def _requests(self) -> Iterator[Any]:
        """For each step: a list of places, one place, or None for the next of a stream."""
        if self.batch_sampler is not None:
            return iter(self.batch_sampler)
        is_stream = isinstance(self.dataset, IterableDataset)
        return repeat(None) if is_stream else iter(range(len(self.dataset)))

    def _fetcher(self) -> Callable[[Any], Any]:
        """What answers the requests of one pass."""
        has_batches = self.batch_sampler is not None or self.batch_size is not None
        collate = self.collate_fn or (default_collate_fn if has_batches else None)
        fetch = fetcher(self, isinstance(self.dataset, IterableDataset), has_batches)
        return lambda request: _with_tensors(collate(fetch(request)) if collate else fetch(request))

    def __iter__(self) -> Batches:
        is_stream, count = isinstance(self.dataset, IterableDataset), self.num_workers
        if not count:
            return Batches(self, [self._fetcher()], is_stream, 0)
        workers = self._workers
        if not workers:
            seed = _numpy_random().randint(0, sys.maxsize)
            infos = [WorkerInfo(id, count, self.dataset, seed) for id in range(count)]
            workers = [worker(self, info, _seed) for info in infos]
            self._workers = workers if self._persistent_workers else []
        for each in workers:
            each()
        return Batches(self, workers, is_stream, self.prefetch_factor * count)

    __call__ = __iter__

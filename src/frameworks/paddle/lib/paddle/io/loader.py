"""Batches of tensors. As in Paddle, each worker is a forked copy of the program."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from itertools import islice, repeat

from _training.data import batches
from numpy import ndarray

from paddle._api import Any, Callable, Iterator, Tensor
from paddle.device import require_cpu
from paddle.framework import set_rng_state
from paddle.io.dataloader.collate import default_collate_fn
from paddle.io.datasets import IterableDataset
from paddle.io.samplers import BatchSampler, _numpy_random
from paddle.tensor.creation import to_tensor


class WorkerInfo:
    def __init__(self, id: int, num_workers: int, dataset: Any, seed: int) -> None:
        self.id, self.num_workers, self.dataset, self.seed = id, num_workers, dataset, seed


_worker_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    return _worker_info


def _become_worker(info: WorkerInfo) -> None:
    global _worker_info
    import random

    _worker_info, seed = info, info.seed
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
        dataset, is_stream = self.dataset, isinstance(self.dataset, IterableDataset)
        has_batches = self.batch_sampler is not None or self.batch_size is not None
        collate = self.collate_fn or (default_collate_fn if has_batches else None)
        stream: Any = iter(dataset) if is_stream else None
        if is_stream and self.batch_size is not None:
            stream = batches(map(next, repeat(stream)), self.batch_size, self.drop_last)

        def fetch(request: Any) -> Any:
            if is_stream:
                samples = next(stream)
            else:
                samples = [dataset[place] for place in request] if has_batches else dataset[request]
            return _with_tensors(collate(samples) if collate else samples)

        return fetch

    def _worker(self, info: WorkerInfo) -> Any:
        """Called with no request, it begins a pass."""
        from paddle.io.workers import Worker

        fetch: Any = None

        def answer(*request: Any) -> Any:
            nonlocal fetch
            if request:
                return fetch(*request)
            if fetch is None:
                _become_worker(info)
                if self.worker_init_fn:
                    self.worker_init_fn(info.id)
            fetch = self._fetcher()

        return Worker(answer)

    def __iter__(self) -> _Batches:
        if not self.num_workers:
            return _Batches(self, [self._fetcher()])
        workers = self._workers
        if not workers:
            count, seed = self.num_workers, _numpy_random().randint(0, sys.maxsize)
            workers = [
                self._worker(WorkerInfo(id, count, self.dataset, seed)) for id in range(count)
            ]
            self._workers = workers if self._persistent_workers else []
        for worker in workers:
            worker()
        return _Batches(self, workers)

    __call__ = __iter__


class _Batches:
    """The sampler runs in the program, and some steps ahead of any workers."""

    def __init__(self, loader: DataLoader, fetchers: list[Any]) -> None:
        self._loader, self._requests, self._turns = loader, loader._requests(), list(fetchers)
        self._waiting = list(islice(self._requests, loader.prefetch_factor * loader.num_workers))

    def __iter__(self) -> _Batches:
        return self

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        self._waiting += islice(self._requests, 1)
        while self._waiting and self._turns:
            self._turns.append(self._turns.pop(0))
            request = self._waiting.pop(0)
            try:
                return self._turns[-1](request)
            except StopIteration:  # Each worker has its own stream, and the others go on.
                if not isinstance(self._loader.dataset, IterableDataset):
                    raise
                self._turns.pop()
                self._waiting.append(None)
        self._turns = []  # which lets the workers go
        raise StopIteration

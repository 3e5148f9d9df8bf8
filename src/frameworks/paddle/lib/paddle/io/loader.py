"""Batches of tensors. Workers take turns within this process, each with a copy of the dataset."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import nullcontext
from copy import copy
from itertools import cycle, islice, repeat
from numbers import Number

from _training.data import batches, by_field
from numpy import array, generic, ndarray

from paddle._api import Any, Callable, Iterator, Tensor, refuse
from paddle.device import require_cpu
from paddle.framework import get_rng_state, set_rng_state
from paddle.io.datasets import IterableDataset
from paddle.io.samplers import BatchSampler, _numpy_random
from paddle.tensor.creation import to_tensor
from paddle.tensor.manipulation import stack


class WorkerInfo:
    """While it works, its own random generators stand in for the program's."""

    def __init__(self, id: int, num_workers: int, dataset: Any, seed: int) -> None:
        import random

        self.id, self.num_workers, self.dataset, self.seed = id, num_workers, copy(dataset), seed
        words = _numpy_random()._spread([id, seed % 2**32, seed >> 32])[:4]
        source = _numpy_random().RandomState(words)._source
        self._idle = random.Random(seed + id).getstate(), source, [((seed + id) % 2**63, 0)]

    def _swap_generators(self) -> None:
        import random

        (python, source, tensors), shared = self._idle, _numpy_random()._shared
        self._idle = random.getstate(), shared._source, get_rng_state()
        random.setstate(python)
        shared._source = source
        set_rng_state(tensors)

    def __enter__(self) -> None:
        self._swap_generators()
        _working.append(self)

    def __exit__(self, *exception: object) -> None:
        self._swap_generators()
        _working.pop()


_working: list[WorkerInfo | None] = [None]


def get_worker_info() -> WorkerInfo | None:
    return _working[-1]


def default_collate_fn(batch: list[Any]) -> Any:
    """Stacks each field of the samples along a new first axis."""
    first = batch[0]
    if isinstance(first, Tensor):
        return stack(batch)
    if isinstance(first, (ndarray, generic, Number)):
        return array(batch)
    return by_field(batch, default_collate_fn)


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
        self._persistent_workers, self._prefetch_factor = persistent_workers, prefetch_factor
        self._workers: list[WorkerInfo] = []
        self.batch_size, self.drop_last = batch_size, drop_last
        if isinstance(dataset, IterableDataset):
            if shuffle or batch_sampler is not None:
                raise ValueError("an IterableDataset takes neither shuffle nor a batch_sampler")
            refuse("a DataLoader of an IterableDataset", num_workers=num_workers > 1)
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
        """For each step: a list of places, one place, or an iterator to take from."""
        if self.batch_sampler is not None:
            return iter(self.batch_sampler)
        if not isinstance(self.dataset, IterableDataset):
            return iter(range(len(self.dataset)))
        dataset = self._workers[0].dataset if self._workers else self.dataset
        if self.batch_size is None:
            return repeat(sample for each in [dataset] for sample in each)
        return repeat(batches(dataset, self.batch_size, self.drop_last))

    def _fetch(self, dataset: Any, request: Any) -> Any:
        if self.batch_sampler is not None:
            return [dataset[place] for place in request]
        return next(request) if isinstance(dataset, IterableDataset) else dataset[request]

    def __iter__(self) -> _Batches:
        if self.num_workers and not (self._persistent_workers and self._workers):
            count, seed = self.num_workers, _numpy_random().randint(0, sys.maxsize)
            self._workers = [WorkerInfo(id, count, self.dataset, seed) for id in range(count)]
            for worker in self._workers if self.worker_init_fn else ():
                with worker:
                    self.worker_init_fn(worker.id)  # type: ignore[misc]
        return _Batches(self)

    __call__ = __iter__


class _Batches:
    """The sampler runs in the program, and some steps ahead of any workers."""

    def __init__(self, loader: DataLoader) -> None:
        self._loader, self._requests = loader, loader._requests()
        self._waiting = list(islice(self._requests, loader._prefetch_factor * loader.num_workers))
        self._turns: Iterator[Any] = cycle(loader._workers or [None])
        has_batches = loader.batch_sampler is not None or loader.batch_size is not None
        self._collate = loader.collate_fn or (default_collate_fn if has_batches else None)

    def __iter__(self) -> _Batches:
        return self

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        self._waiting += islice(self._requests, 1)
        if not self._waiting:
            raise StopIteration
        loader, worker = self._loader, next(self._turns)
        with worker or nullcontext():
            samples = loader._fetch((worker or loader).dataset, self._waiting.pop(0))
            return _with_tensors(self._collate(samples) if self._collate else samples)

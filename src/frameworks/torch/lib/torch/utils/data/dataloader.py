"""Batches of tensors. Each worker is a forked copy of the program."""

from __future__ import annotations

from itertools import repeat
from typing import Generic

from _training.data import batch_count
from _training.loading import Batches, WorkerInfo, fetcher, worker
from _training.loading import get_worker_info as get_worker_info

import torch
from torch._api import Any, Iterator
from torch.utils.data._utils.collate import default_collate, default_convert
from torch.utils.data.dataset import IterableDataset, _T_co, samples_at
from torch.utils.data.sampler import BatchSampler, RandomSampler, Sampler, SequentialSampler

_SETTLED = "batch_sampler batch_size dataset drop_last persistent_workers sampler".split()


class _InfiniteConstantSampler(Sampler[None]):
    def __iter__(self) -> Iterator[None]:
        return repeat(None)


def _seed(info: WorkerInfo) -> None:
    import random

    import numpy.random

    random.seed(info.seed)
    torch.manual_seed(info.seed)
    numpy.random.seed([info.id, info.seed % 2**32, info.seed >> 32])  # type: ignore[attr-defined]


class DataLoader(Generic[_T_co]):
    """The options that concern pinned memory, waiting, or how a worker starts change no result."""

    __initialized = False

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Any = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Any = None,
        multiprocessing_context: Any = None,
        generator: Any = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        is_stream = isinstance(dataset, IterableDataset)
        orders = bool(shuffle) + (sampler is not None) + (batch_sampler is not None)
        for is_wrong, complaint in (
            (min(num_workers, timeout, prefetch_factor or 0) < 0, "a count or timeout is negative"),
            (prefetch_factor is not None and not num_workers, "prefetch_factor needs workers"),
            (persistent_workers and not num_workers, "persistent_workers needs workers"),
            (orders > 1, "shuffle, sampler and batch_sampler exclude each other"),
            (orders and is_stream, "an IterableDataset has its own order"),
            (batch_sampler is not None and (batch_size != 1 or drop_last), "two kinds of batching"),
            (batch_size is None and drop_last, "drop_last needs a batch_size"),
        ):
            if is_wrong:
                raise ValueError(f"DataLoader: {complaint}")
        if is_stream:
            sampler = _InfiniteConstantSampler()
        elif shuffle:
            sampler = RandomSampler(dataset, generator=generator)
        elif sampler is None:
            sampler = SequentialSampler(dataset)
        if batch_sampler is not None:
            batch_size = None
        elif batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        self.dataset, self.sampler, self.batch_sampler = dataset, sampler, batch_sampler
        self.batch_size, self.drop_last, self.collate_fn = batch_size, drop_last, collate_fn
        self.num_workers, self.worker_init_fn = num_workers, worker_init_fn
        self.prefetch_factor = 2 if num_workers and prefetch_factor is None else prefetch_factor
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        self.timeout, self.multiprocessing_context = timeout, multiprocessing_context
        self.generator, self.in_order = generator, in_order
        self.persistent_workers, self._is_stream = persistent_workers, is_stream
        self._workers: list[Any] = []  # those that persist
        self.__initialized = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self.__initialized and name in _SETTLED:
            raise ValueError(f"{name} cannot be changed once a DataLoader is made")
        super().__setattr__(name, value)

    @property
    def _index_sampler(self) -> Any:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __len__(self) -> int:
        if self._is_stream:
            return batch_count(len(self.dataset), self.batch_size or 1, self.drop_last)
        return len(self._index_sampler)

    def _requests(self) -> Iterator[Any]:
        return iter(self._index_sampler)

    def _fetcher(self) -> Any:
        has_batches = self.batch_sampler is not None
        if has_batches and not self._is_stream:
            return lambda places: self.collate_fn(samples_at(self.dataset, places))
        fetch = fetcher(self, self._is_stream, has_batches)
        return lambda request: self.collate_fn(fetch(request))

    def _get_iterator(self) -> Batches:
        """The seed is drawn even for no workers, so that their number changes no shuffle."""
        workers, count = self._workers, self.num_workers
        if not workers:
            seed = torch.randint(2**62, [], generator=self.generator)
            infos = [WorkerInfo(id, count, self.dataset, int(seed) + id) for id in range(count)]
            workers = [worker(self, info, _seed) for info in infos]
            self._workers = workers if self.persistent_workers else []
        for each in workers:
            each()
        ahead = (self.prefetch_factor or 0) * count
        return Batches(self, workers or [self._fetcher()], self._is_stream, ahead)

    def __iter__(self) -> Batches:
        return self._get_iterator()

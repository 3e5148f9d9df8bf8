"""A rank's share of a dataset."""

from __future__ import annotations

from _training.data import batch_count

import torch
from torch._api import Any, Iterator
from torch.utils.data.sampler import Sampler, _T_co


class DistributedSampler(Sampler[_T_co]):
    """Deals the samples to the ranks in turn. The last round is dropped, or is filled anew."""

    def __init__(
        self,
        dataset: Any,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        count = torch.distributed.get_world_size() if num_replicas is None else num_replicas
        self.rank = torch.distributed.get_rank() if rank is None else rank
        if not 0 <= self.rank < count:
            raise ValueError(f"there is no rank {self.rank} among {count}")
        self.dataset, self.num_replicas, self.epoch = dataset, count, 0
        self.shuffle, self.seed, self.drop_last = shuffle, seed, drop_last
        self.num_samples = batch_count(len(dataset), count, drop_last)
        self.total_size = self.num_samples * count

    def __iter__(self) -> Iterator[int]:
        size, source = len(self.dataset), torch.Generator().manual_seed(self.seed + self.epoch)
        order = torch.randperm(size, generator=source).tolist() if self.shuffle else range(size)
        own = range(self.rank, self.total_size, self.num_replicas)
        return iter([order[place % size] for place in own])

    def __len__(self) -> int:
        return self.num_samples

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

"""One pass of a loader over its dataset, in the program itself or by workers.

A loader has `_requests()`, which tells what each step is to fetch, and `_fetcher()`, which makes
the function that answers them.
"""

from __future__ import annotations

from itertools import islice, repeat

from _composites import Any

from _training.data import batches


class WorkerInfo:
    def __init__(self, id: int, num_workers: int, dataset: Any, seed: int) -> None:
        self.id, self.num_workers, self.dataset, self.seed = id, num_workers, dataset, seed


_worker_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    return _worker_info


def fetcher(loader: Any, is_stream: bool, has_batches: bool) -> Any:
    """Gives the samples for a list of places, for one place, or for the next step of a stream."""
    dataset = loader.dataset
    if not is_stream:
        return lambda asked: [dataset[place] for place in asked] if has_batches else dataset[asked]
    stream = iter(dataset)
    if has_batches:
        stream = batches(map(next, repeat(stream)), loader.batch_size, loader.drop_last)
    return lambda asked: next(stream)


def worker(loader: Any, info: WorkerInfo, seed: Any) -> Any:
    """Called with no request, it begins a pass. Before the first, `seed` is given its `info`."""
    from _training.workers import Worker

    fetch: Any = None

    def answer(*request: Any) -> Any:
        global _worker_info
        nonlocal fetch
        if request:
            return fetch(*request)
        if fetch is None:
            _worker_info = info
            seed(info)
            if loader.worker_init_fn:
                loader.worker_init_fn(info.id)
        fetch = loader._fetcher()

    return Worker(answer)


class Batches:
    """The sampler runs in the program, and some steps `ahead` of any workers."""

    def __init__(self, loader: Any, fetchers: list[Any], is_stream: bool, ahead: int) -> None:
        self._loader, self._requests, self._turns = loader, loader._requests(), list(fetchers)
        self._is_stream, self._waiting = is_stream, list(islice(self._requests, ahead))

    def __iter__(self) -> Batches:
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
                if not self._is_stream:
                    raise
                self._turns.pop()
                self._waiting.append(None)
        self._turns = []  # which lets the workers go
        raise StopIteration

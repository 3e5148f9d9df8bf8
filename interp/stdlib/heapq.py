"""Priority queues kept in lists: no item is less than its parent, at `(index - 1) // 2`."""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


def _rise(heap: list[Any], index: int, top: int) -> None:
    while index > top and heap[index] < heap[parent := (index - 1) // 2]:
        heap[index], heap[parent] = heap[parent], heap[index]
        index = parent


def _sink(heap: list[Any], top: int) -> None:
    """Goes all the way down and then back up, which orders equal items as CPython does."""
    index = top
    while (child := 2 * index + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[index], heap[child] = heap[child], heap[index]
        index = child
    _rise(heap, index, top)


@_sotto.as_builtin
def heapify(heap: list[Any], /) -> None:
    for index in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, index)


@_sotto.as_builtin
def heappush(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


@_sotto.as_builtin
def heapreplace(heap: list[Any], item: Any, /) -> Any:
    if not heap:
        raise IndexError("index out of range")
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@_sotto.as_builtin
def heappop(heap: list[Any], /) -> Any:
    if not heap:
        raise IndexError("index out of range")
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


@_sotto.as_builtin
def heappushpop(heap: list[Any], item: Any, /) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def nsmallest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def merge(*iterables: Iterable[Any], key: Any = None, reverse: bool = False) -> Iterator[Any]:
    sources = [iter(iterable) for iterable in iterables]
    # The next item of each source that has one, with the key that ranks it.
    fronts: dict[int, tuple[Any, Any]] = {}

    def advance(index: int) -> None:
        for item in sources[index]:
            fronts[index] = item if key is None else key(item), item
            return
        fronts.pop(index, None)

    for index in range(len(sources)):
        advance(index)
    while fronts:
        best = (max if reverse else min)(fronts, key=lambda index: fronts[index][0])
        yield fronts[best][1]
        advance(best)

"""Building blocks for iterators.

Each takes its arguments' iterators at once. Where CPython's goes on after an exception, it is a
class, a `map` or a `filter` here. Where that ends, it is a generator.
"""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

_END: Any = object()


class count:
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self._next, self._step = start, step

    def __iter__(self) -> count:
        return self

    def __next__(self) -> Any:
        value = self._next
        self._next = value + self._step
        return value

    def __repr__(self) -> str:
        step = "" if type(self._step) is int and self._step == 1 else f", {self._step!r}"
        return f"count({self._next!r}{step})"


class repeat:
    def __init__(self, object: Any, times: int | None = None) -> None:
        self._item = object
        self._left = None if times is None else len(range(times))

    def __iter__(self) -> repeat:
        return self

    def __next__(self) -> Any:
        if self._left is not None:
            if self._left == 0:
                raise StopIteration
            self._left -= 1
        return self._item

    def __repr__(self) -> str:
        return f"repeat({self._item!r}{'' if self._left is None else f', {self._left}'})"


class cycle:
    def __init__(self, iterable: Iterable[Any], /) -> None:
        self._source: Iterable[Any] = iter(iterable)
        self._seen: list[Any] = []
        self._place = -1

    def __iter__(self) -> cycle:
        return self

    def __next__(self) -> Any:
        for item in self._source:
            self._seen.append(item)
            return item
        self._source = ()
        if not self._seen:
            raise StopIteration
        self._place = (self._place + 1) % len(self._seen)
        return self._seen[self._place]


class chain:
    def __init__(self, *iterables: Iterable[Any]) -> None:
        self._rest: Iterator[Any] = iter(iterables)
        self._current: Iterator[Any] = iter(())

    @classmethod
    def from_iterable(cls, iterables: Iterable[Iterable[Any]], /) -> chain:
        joined = cls()
        joined._rest = iter(iterables)
        return joined

    def __iter__(self) -> chain:
        return self

    def __next__(self) -> Any:
        while True:
            for item in self._current:
                return item
            rest, self._rest, self._current = self._rest, iter(()), iter(())
            self._current = iter(next(rest))
            self._rest = rest


@_sotto.as_builtin
def accumulate(
    iterable: Iterable[Any], func: Callable[[Any, Any], Any] | None = None, *, initial: Any = None
) -> Iterator[Any]:
    total = _END

    def add(item: Any) -> Any:
        nonlocal total
        total = item if total is _END else total + item if func is None else func(total, item)
        return total

    return map(add, iterable if initial is None else chain([initial], iter(iterable)))


@_sotto.as_builtin
def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return map(
        lambda pair: pair[0], filter(lambda pair: pair[1], zip(data, selectors, strict=False))
    )


@_sotto.as_builtin
def filterfalse(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    test = bool if predicate is None else predicate
    return filter(lambda item: not test(item), iterable)


@_sotto.as_builtin
def starmap(function: Callable[..., Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return map(lambda arguments: function(*arguments), iterable)


class takewhile:
    def __init__(self, predicate: Callable[[Any], Any], iterable: Iterable[Any], /) -> None:
        self._predicate, self._source = predicate, iter(iterable)

    def __iter__(self) -> takewhile:
        return self

    def __next__(self) -> Any:
        item = next(self._source)
        if self._predicate(item):
            return item
        self._source = iter(())
        raise StopIteration


@_sotto.as_builtin
def dropwhile(predicate: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    dropping = True

    def keeps(item: Any) -> bool:
        nonlocal dropping
        dropping = dropping and bool(predicate(item))
        return not dropping

    return filter(keeps, iterable)


@_sotto.as_builtin
def pairwise(iterable: Iterable[Any], /) -> Iterator[tuple[Any, Any]]:
    def pairs(source: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        previous = _END
        for item in source:
            if previous is not _END:
                yield previous, item
            previous = item

    return pairs(iter(iterable))


@_sotto.as_builtin
def islice(iterable: Iterable[Any], /, *bounds: Any) -> Iterator[Any]:
    window = slice(*bounds)
    for bound in bounds:
        if bound is not None and (not hasattr(bound, "__index__") or bound < 0):
            raise ValueError(
                "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize."
            )
    if window.step == 0:
        raise ValueError("Step for islice() must be a positive integer or None.")
    start, stop, step = window.start or 0, window.stop, window.step or 1
    # The positions come first, so that no item is drawn beyond the last of them.
    positions = count() if stop is None else range(max(start, stop))
    return (
        item
        for position, item in zip(positions, iterable, strict=False)
        if position >= start and (position - start) % step == 0
    )


@_sotto.as_builtin
def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    def rows(sources: list[Any]) -> Iterator[tuple[Any, ...]]:
        for row in zip(*sources, strict=False):
            if all([item is _END for item in row]):
                return
            yield tuple([fillvalue if item is _END else item for item in row])

    return rows([chain(iter(iterable), repeat(_END)) for iterable in iterables])


class _tee:
    """Walks a shared linked list of [item, next link], extending it at its empty end."""

    def __init__(self, source: Iterator[Any], link: list[Any]) -> None:
        self._source, self._link = source, link

    def __iter__(self) -> _tee:
        return self

    def __next__(self) -> Any:
        if not self._link:
            self._link += [next(self._source), []]
        item, self._link = self._link
        return item

    def __copy__(self) -> _tee:
        return _tee(self._source, self._link)


@_sotto.as_builtin
def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Iterator[Any], ...]:
    if n < 0:
        raise ValueError("n must be >= 0")
    source = iter(iterable)
    first = source if isinstance(source, _tee) else _tee(source, [])
    return tuple([first.__copy__() if place else first for place in range(n)])


class groupby:
    def __init__(self, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> None:
        self._source = map(lambda item: (item if key is None else key(item), item), iterable)
        self._ahead: Any = None
        self._key = _END
        self._groups = 0

    def __iter__(self) -> groupby:
        return self

    def _take_from_group(self) -> Any:
        """The next item, if it has the current key; otherwise `_END`."""
        self._ahead = self._ahead or next(self._source, None)
        if self._ahead is None or self._key is _END or self._ahead[0] not in (self._key,):
            return _END
        item, self._ahead = self._ahead[1], None
        return item

    def _next_in_group(self, number: int) -> Any:
        item = self._take_from_group() if number == self._groups else _END
        if item is _END:
            raise StopIteration
        return item

    def __next__(self) -> tuple[Any, Iterator[Any]]:
        self._groups += 1
        while self._take_from_group() is not _END:
            pass
        if self._ahead is None:
            raise StopIteration
        self._key = self._ahead[0]
        return self._key, map(self._next_in_group, repeat(self._groups))


def _extend_each(rows: Iterable[tuple[Any, ...]], pool: tuple[Any, ...]) -> Iterator[Any]:
    return ((*row, item) for row in rows for item in pool)


@_sotto.as_builtin
def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    pools = [tuple(iterable) for iterable in iterables] * repeat
    rows: Iterator[tuple[Any, ...]] = iter([()] if all(pools) else [])
    for pool in pools:
        rows = _extend_each(rows, pool)
    return rows


def _selections(
    pool: tuple[Any, ...], size: int, rest_after: Callable[[Any, int], Any], distinct: bool
) -> Iterator[tuple[Any, ...]]:
    """Each way to pick `size` items in turn. `rest_after` gives the choices that a pick leaves."""
    if size < 0:
        raise ValueError("r must be non-negative")

    def complete(chosen: tuple[Any, ...], rest: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
        needed = size - len(chosen)
        if needed == 0:
            yield chosen
        elif needed == 1:
            for item in rest:
                yield (*chosen, item)
        elif len(rest) >= needed or not distinct:
            for index, item in enumerate(rest):
                yield from complete((*chosen, item), rest_after(rest, index))

    return complete((), pool)


@_sotto.as_builtin
def combinations(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _selections(tuple(iterable), r, lambda rest, i: rest[i + 1 :], True)


@_sotto.as_builtin
def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _selections(tuple(iterable), r, lambda rest, i: rest[i:], False)


@_sotto.as_builtin
def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[tuple[Any, ...]]:
    pool = tuple(iterable)
    size = len(pool) if r is None else r
    return _selections(pool, size, lambda rest, i: rest[:i] + rest[i + 1 :], True)

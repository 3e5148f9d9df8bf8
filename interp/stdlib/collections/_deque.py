"""A double-ended queue, as two lists that stand back to back.

The items are `reversed(_front)` and then `_back`. A short deque keeps everything in `_back`, so a
sliding window looks the same after each step, and the guards of a trace that read it still hold.
"""

from __future__ import annotations

from reprlib import recursive_repr

from .abc import MutableSequence, _subscript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# Up to this length, shifting a whole list is as quick as any bookkeeping.
_SHORT = 256


def _as_int(number: Any, complaint: str) -> int:
    if isinstance(number, int):
        return number
    if not hasattr(number, "__index__"):
        raise TypeError(complaint.format(type(number).__name__))
    return number.__index__()


def _move_half(source: list[Any], target: list[Any]) -> None:
    """Refills the empty side of a deque from the other."""
    half = (len(source) + 1) // 2
    target.extend(reversed(source[:half]))
    del source[:half]


def _by_items(name: str) -> Any:
    def compare(self: deque, other: object) -> Any:
        if not isinstance(other, deque):
            return NotImplemented
        return getattr(self._deque_items(), name)(other._deque_items())

    return compare


@MutableSequence.register
class deque:
    __slots__ = ("__weakref__", "__back", "__changes", "__front", "__maxlen")
    __front: list[Any]
    __back: list[Any]
    __maxlen: int | None
    __changes: int  # how often items have come, gone or moved, which ends any iteration

    def __new__(cls, /, *args: Any, **kwargs: Any) -> deque:
        self = object.__new__(cls)
        self.__front, self.__back, self.__maxlen = [], [], None
        self.__changes = 0
        return self

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and not isinstance(maxlen, int):
            raise TypeError("an integer is required")
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self.__front, self.__back, self.__maxlen = [], [], maxlen
        self.__changes += 1
        deque.extend(self, iterable)

    @property
    def maxlen(self) -> int | None:
        return self.__maxlen

    def _deque_items(self) -> list[Any]:
        return self.__front[::-1] + self.__back

    def __flattened(self) -> list[Any]:
        """The one list that holds all the items from now on, to be changed in place."""
        self.__changes += 1
        if self.__front:
            self.__front, self.__back = [], self._deque_items()
        return self.__back

    def __locate(self, index: Any) -> tuple[list[Any], int]:
        index = _as_int(index, "sequence index must be integer, not '{}'")
        size, split = deque.__len__(self), len(self.__front)
        if not -size <= index < size:
            raise IndexError("deque index out of range")
        if index < 0:
            index += size
        return (self.__front, split - 1 - index) if index < split else (self.__back, index - split)

    def append(self, item: Any, /) -> None:
        self.__changes += 1
        self.__back.append(item)
        if self.__maxlen is not None and deque.__len__(self) > self.__maxlen:
            deque.popleft(self)

    def appendleft(self, item: Any, /) -> None:
        self.__changes += 1
        if self.__front or len(self.__back) > _SHORT:
            self.__front.append(item)
        else:
            self.__back.insert(0, item)
        if self.__maxlen is not None and deque.__len__(self) > self.__maxlen:
            deque.pop(self)

    def pop(self) -> Any:
        if not self.__back:
            if not self.__front:
                raise IndexError("pop from an empty deque")
            _move_half(self.__front, self.__back)
        self.__changes += 1
        return self.__back.pop()

    def popleft(self) -> Any:
        if not self.__front:
            if not self.__back:
                raise IndexError("pop from an empty deque")
            if len(self.__back) <= _SHORT:
                self.__changes += 1
                return self.__back.pop(0)
            _move_half(self.__back, self.__front)
        self.__changes += 1
        return self.__front.pop()

    def extend(self, iterable: Iterable[Any], /) -> None:
        if self.__maxlen is None:
            items = list(iterable)
            self.__back.extend(items)
            self.__changes += len(items)
            return
        for item in self._deque_items() if iterable is self else iterable:
            deque.append(self, item)

    def extendleft(self, iterable: Iterable[Any], /) -> None:
        for item in self._deque_items() if iterable is self else iterable:
            deque.appendleft(self, item)

    def insert(self, index: int, item: Any, /) -> None:
        if deque.__len__(self) == self.__maxlen:
            raise IndexError("deque already at its maximum size")
        self.__flattened().insert(index, item)

    def remove(self, item: Any, /) -> None:
        del self.__flattened()[deque.index(self, item)]

    def index(self, item: Any, /, *bounds: int) -> int:
        try:
            return self._deque_items().index(item, *bounds)
        except ValueError:
            raise ValueError(f"{item!r} is not in deque") from None

    def count(self, item: Any, /) -> int:
        return self.__front.count(item) + self.__back.count(item)

    def rotate(self, steps: int = 1, /) -> None:
        steps = _as_int(steps, "'{}' object cannot be interpreted as an integer")
        size = deque.__len__(self)
        if size < 2:
            return
        steps %= size
        if steps <= size // 2:
            for _ in range(steps):
                deque.appendleft(self, deque.pop(self))
        else:
            for _ in range(size - steps):
                deque.append(self, deque.popleft(self))

    def reverse(self) -> None:
        self.__flattened().reverse()

    def clear(self) -> None:
        self.__changes += 1
        self.__front.clear()
        self.__back.clear()

    def copy(self) -> deque:
        return type(self)(self) if self.__maxlen is None else type(self)(self, self.__maxlen)

    __copy__ = copy
    __class_getitem__ = _subscript

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = () if self.__maxlen is None else ((), self.__maxlen)
        return type(self), arguments, getattr(self, "__dict__", None), iter(self)

    def __len__(self) -> int:
        return len(self.__front) + len(self.__back)

    def __walk(self, indices: range, changes: int) -> Iterator[Any]:
        for index in indices:
            if self.__changes != changes:
                break
            split = len(self.__front)
            yield self.__front[split - 1 - index] if index < split else self.__back[index - split]
        if self.__changes != changes:
            raise RuntimeError("deque mutated during iteration")

    def __iter__(self) -> Iterator[Any]:
        return self.__walk(range(deque.__len__(self)), self.__changes)

    def __reversed__(self) -> Iterator[Any]:
        return self.__walk(range(deque.__len__(self))[::-1], self.__changes)

    def __contains__(self, item: object) -> bool:
        return item in self.__front or item in self.__back

    def __getitem__(self, index: int) -> Any:
        side, position = self.__locate(index)
        return side[position]

    def __setitem__(self, index: int, item: Any) -> None:
        side, position = self.__locate(index)
        side[position] = item

    def __delitem__(self, index: int) -> None:
        side, position = self.__locate(index)
        del side[position]
        self.__changes += 1

    def __iadd__(self, other: Iterable[Any]) -> deque:
        deque.extend(self, other)
        return self

    def __add__(self, other: Iterable[Any]) -> deque:
        if not isinstance(other, deque):
            raise TypeError(f'can only concatenate deque (not "{type(other).__name__}") to deque')
        return self.copy().__iadd__(other)

    def __imul__(self, times: int) -> deque:
        items = self._deque_items() * times
        deque.clear(self)
        return self.__iadd__(items)

    def __mul__(self, times: int) -> deque:
        return self.copy().__imul__(times)

    __rmul__ = __mul__
    __eq__ = _by_items("__eq__")
    __lt__ = _by_items("__lt__")
    __le__ = _by_items("__le__")
    __gt__ = _by_items("__gt__")
    __ge__ = _by_items("__ge__")

    @recursive_repr("[...]")
    def __repr__(self) -> str:
        limit = "" if self.__maxlen is None else f", maxlen={self.__maxlen}"
        return f"{type(self).__name__}({self._deque_items()!r}{limit})"

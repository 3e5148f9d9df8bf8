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
        return getattr(self._items(), name)(other._items())

    return compare


@MutableSequence.register
class deque:
    __slots__ = ("__weakref__", "_back", "_front", "_maxlen")
    _front: list[Any]
    _back: list[Any]
    _maxlen: int | None

    def __new__(cls, /, *args: Any, **kwargs: Any) -> deque:
        self = object.__new__(cls)
        self._front, self._back, self._maxlen = [], [], None
        return self

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and not isinstance(maxlen, int):
            raise TypeError("an integer is required")
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._front, self._back, self._maxlen = [], [], maxlen
        deque.extend(self, iterable)

    @property
    def maxlen(self) -> int | None:
        return self._maxlen

    def _items(self) -> list[Any]:
        return self._front[::-1] + self._back

    def _flattened(self) -> list[Any]:
        """The one list that holds all the items from now on, to be changed in place."""
        if self._front:
            self._front, self._back = [], self._items()
        return self._back

    def _locate(self, index: Any) -> tuple[list[Any], int]:
        index = _as_int(index, "sequence index must be integer, not '{}'")
        size, split = deque.__len__(self), len(self._front)
        if not -size <= index < size:
            raise IndexError("deque index out of range")
        if index < 0:
            index += size
        return (self._front, split - 1 - index) if index < split else (self._back, index - split)

    def append(self, item: Any, /) -> None:
        self._back.append(item)
        if self._maxlen is not None and deque.__len__(self) > self._maxlen:
            deque.popleft(self)

    def appendleft(self, item: Any, /) -> None:
        if self._front or len(self._back) > _SHORT:
            self._front.append(item)
        else:
            self._back.insert(0, item)
        if self._maxlen is not None and deque.__len__(self) > self._maxlen:
            deque.pop(self)

    def pop(self) -> Any:
        if not self._back:
            if not self._front:
                raise IndexError("pop from an empty deque")
            _move_half(self._front, self._back)
        return self._back.pop()

    def popleft(self) -> Any:
        if not self._front:
            if not self._back:
                raise IndexError("pop from an empty deque")
            if len(self._back) <= _SHORT:
                return self._back.pop(0)
            _move_half(self._back, self._front)
        return self._front.pop()

    def extend(self, iterable: Iterable[Any], /) -> None:
        if self._maxlen is None:
            self._back.extend(list(iterable))
            return
        for item in self._items() if iterable is self else iterable:
            deque.append(self, item)

    def extendleft(self, iterable: Iterable[Any], /) -> None:
        for item in self._items() if iterable is self else iterable:
            deque.appendleft(self, item)

    def insert(self, index: int, item: Any, /) -> None:
        if deque.__len__(self) == self._maxlen:
            raise IndexError("deque already at its maximum size")
        self._flattened().insert(index, item)

    def remove(self, item: Any, /) -> None:
        del self._flattened()[deque.index(self, item)]

    def index(self, item: Any, /, *bounds: int) -> int:
        try:
            return self._items().index(item, *bounds)
        except ValueError:
            raise ValueError(f"{item!r} is not in deque") from None

    def count(self, item: Any, /) -> int:
        return self._front.count(item) + self._back.count(item)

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
        self._flattened().reverse()

    def clear(self) -> None:
        self._front.clear()
        self._back.clear()

    def copy(self) -> deque:
        return type(self)(self) if self._maxlen is None else type(self)(self, self._maxlen)

    __copy__ = copy
    __class_getitem__ = _subscript

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = () if self._maxlen is None else ((), self._maxlen)
        return type(self), arguments, getattr(self, "__dict__", None), iter(self)

    def __len__(self) -> int:
        return len(self._front) + len(self._back)

    def _walk(self, items: list[Any]) -> Iterator[Any]:
        for item in items:
            yield item
            if len(self._front) + len(self._back) != len(items):
                raise RuntimeError("deque mutated during iteration")

    def __iter__(self) -> Iterator[Any]:
        return self._walk(self._items())

    def __reversed__(self) -> Iterator[Any]:
        return self._walk(self._back[::-1] + self._front)

    def __contains__(self, item: object) -> bool:
        return item in self._front or item in self._back

    def __getitem__(self, index: int) -> Any:
        side, position = self._locate(index)
        return side[position]

    def __setitem__(self, index: int, item: Any) -> None:
        side, position = self._locate(index)
        side[position] = item

    def __delitem__(self, index: int) -> None:
        side, position = self._locate(index)
        del side[position]

    def __iadd__(self, other: Iterable[Any]) -> deque:
        deque.extend(self, other)
        return self

    def __add__(self, other: Iterable[Any]) -> deque:
        if not isinstance(other, deque):
            raise TypeError(f'can only concatenate deque (not "{type(other).__name__}") to deque')
        return self.copy().__iadd__(other)

    def __imul__(self, times: int) -> deque:
        items = self._items() * times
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
        limit = "" if self._maxlen is None else f", maxlen={self._maxlen}"
        return f"{type(self).__name__}({self._items()!r}{limit})"

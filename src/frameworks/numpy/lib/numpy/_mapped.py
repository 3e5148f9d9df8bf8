"""`memmap`, for reading.

It is a window on the file, which can only be subscripted and converted, and reads it only then.
So it serves files of tokens, which are often huge, and of `uint16` or `uint32`, which no array has.
"""

from __future__ import annotations

import math

import _sotto
import _tensor
from _formats import Reader, byte_count, tensor_from
from _names import title_of
from _os import fspath
from _storing import access_file

from numpy._api import Any, Array, DType
from numpy._array import Elements, array_of, element_of, integers, ndarray

# The signed twin of each. The sizes are little-endian.
_UNSIGNED = {"uint16": "int16", "u2": "int16", "uint32": "int32", "u4": "int32"}
_OPERATORS = "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor".split()
_OTHERS = "abs array bool contains eq ge gt invert le lt ne neg repr str".split()


def _read(file: Any, offset: int, element: Any, shape: Any) -> Any:
    file.seek(offset)
    return tensor_from(Reader(file).pieces(byte_count(element, shape)), element, shape)


class memmap:
    """`_rows` gives the elements between two places of the first axis. Unsigned are `int64`."""

    __module__ = "numpy"
    _rows: Any
    shape: tuple[int, ...]

    def __new__(
        cls,
        filename: Any,
        dtype: DType = "uint8",
        mode: str = "r+",
        offset: int = 0,
        shape: Any = None,
        order: str = "C",
    ) -> Any:
        if mode not in ("r", "c", "readonly", "copyonwrite") or order != "C":
            raise _sotto.unsupported(f"numpy.memmap with {mode=} and {order=}")
        name = dtype.lstrip("<=") if isinstance(dtype, str) else title_of(dtype) or ""
        twin = _UNSIGNED.get(name.removeprefix("numpy."))
        element = element_of(twin or dtype)
        file = filename if hasattr(filename, "read") else open(fspath(filename), "rb")
        file.seek(0)
        count, rest = divmod(Reader(file).left - offset, element.itemsize)
        sizes = (count,) if shape is None else tuple(integers(shape))
        if not 0 < math.prod(sizes) <= count or (rest and shape is None):
            raise ValueError(f"the file does not hold an array of shape {sizes} and that dtype")

        def rows(start: int, stop: int) -> Array:
            place = offset + start * byte_count(element, sizes[1:])
            read = access_file(_read, file, place, element, (stop - start, *sizes[1:]))
            mask = 256**element.itemsize - 1
            return array_of(_tensor.cast(read, "int64") & mask if twin else read)

        return _window(sizes, rows)

    def __len__(self) -> int:
        return self.shape[0]

    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: math.prod(self.shape))

    def _whole(self) -> Array:
        return self._rows(0, len(self) if self.shape else 0)

    def __getitem__(self, key: Any) -> memmap:
        if isinstance(key, slice) and key.step is None:
            start, stop, _ = key.indices(len(self))
            shape = max(stop - start, 0), *self.shape[1:]
            return _window(shape, lambda first, end: self._rows(start + first, start + end))
        keys = key if isinstance(key, tuple) else (key,)

        def picked() -> Array:
            if not isinstance(keys[0], int):
                return self._whole()[key]
            place = range(len(self))[keys[0]]
            return self._rows(place, place + 1)[(0, *keys[1:])]

        part = picked()
        if not part.ndim:
            return _window((), lambda start, stop: part)
        is_view = not any([isinstance(each, (list, ndarray)) for each in keys])
        return _window(part.shape, lambda start, stop: (picked() if is_view else part)[start:stop])

    def astype(self, dtype: DType, copy: bool = True) -> Array:
        return self._whole().astype(dtype)

    def tolist(self) -> Any:
        return self._whole().tolist()

    def __index__(self) -> int:
        return self._whole().__index__()

    def _refuse(self, *operands: Any) -> Any:
        raise _sotto.unsupported("using a numpy.memmap, but through `astype`,")


def _window(shape: tuple[int, ...], rows: Any) -> memmap:
    window = object.__new__(memmap)
    window.shape, window._rows = shape, rows
    return window


for _name in [*_OPERATORS, *[f"r{name}" for name in _OPERATORS], *_OTHERS, "setitem"]:
    setattr(memmap, f"__{_name}__", memmap._refuse)
for _name in {*vars(ndarray), *vars(Elements)} - {*vars(memmap), "shape"}:
    if _name[0] != "_":
        setattr(memmap, _name, property(memmap._refuse))

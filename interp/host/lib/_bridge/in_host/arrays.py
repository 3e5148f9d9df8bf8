"""Arrays, which each side can write and see the other's writes in.

One of Sotto's moves into memory that both processes map, and the host gets an array over it. The
host's own can't be moved, so their memory is a twin, of which the arrays that cross are views.
Arrays of dtypes that Sotto lacks, and instances of subclasses, are ordinary proxies.

Offsets and strides count elements.
"""

from __future__ import annotations

import mmap
import sys
from weakref import WeakValueDictionary

from _bridge import twins, values
from _bridge.in_host import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

numpy: Any = __import__("numpy")

_DTYPES = "bool uint8 int8 int16 int32 int64 float16 float32 float64".split()
_ALWAYS_WHOLE = 16 << 20  # bytes of an array that cross for the sake of any view of it

_regions: WeakValueDictionary[int, mmap.mmap] = WeakValueDictionary()
_buffers: WeakValueDictionary[int, Buffer] = WeakValueDictionary()


class Buffer:
    """The memory of an array: all that it owns, or else a read-only copy of what it views."""

    def __init__(self, array: Any, is_whole: bool) -> None:
        self.array, self.order = array, "A" if is_whole else "C"


def _references(buffer: Buffer) -> tuple[int, int]:
    return sys.getrefcount(buffer.array), sys.getrefcount(buffer.array.base)


_ALONE = _references(Buffer(numpy.zeros(2)[:1], False))


class BufferTwin(twins.Twin):
    def look(self, twin: Any) -> Any:
        return twin.array.tobytes(twin.order)

    def has_changed(self, twin: Any) -> bool:
        return bool(self.look(twin) != self.snapshot)

    def changes(self, twin: Any) -> Any:
        self.snapshot = self.look(twin)
        return (self.snapshot,)

    def update(self, twin: Any, *contents: Any) -> None:
        twin.array.ravel("A")[...] = numpy.frombuffer(contents[0], twin.array.dtype)

    def is_unused(self, handle: int) -> bool:
        buffer = values.objects[handle]
        own, base = _references(buffer)
        owner = type(buffer.array.base)
        return own == _ALONE[0] and (owner in (type(None), bytes) or base == _ALONE[1])


def _address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def _twin_of(array: Any, is_whole: bool) -> list[int]:
    buffer = _buffers.get(id(array)) if is_whole else None
    if buffer is not None:
        return [values.handles[id(buffer)]]
    buffer = Buffer(array, is_whole)
    if is_whole:
        _buffers[id(array)] = buffer
    return [
        twins.pair(buffer, BufferTwin(None, True), "array", "buffer", array.dtype.name, array.size)
    ]


def _encode_array(array: Any) -> list[Any]:
    root, size = array, array.itemsize
    while isinstance(root.base, numpy.ndarray) and not values.is_proxy(root):
        root = root.base
    steps = _address(array) - _address(root), *array.strides
    if root.dtype == array.dtype and not any(step % size for step in steps):
        offset, *strides = [step // size for step in steps]
        place = array.dtype.name, offset, array.shape, tuple(strides), array.flags.writeable
        if values.is_proxy(root):
            return ["array", "view", values.encode(root), *place]
        is_worth_it = root.nbytes <= max(_ALWAYS_WHOLE, 4 * array.nbytes) or id(root) in _buffers
        if root.flags.forc and is_worth_it:
            return ["array", "view", _twin_of(root, True), *place]
    dense = tuple([int(numpy.prod(array.shape[axis + 1 :])) for axis in range(array.ndim)])
    return ["array", "view", _twin_of(array, False), array.dtype.name, 0, array.shape, dense, False]


def encode(value: Any) -> Any:
    dtype = value if isinstance(value, numpy.dtype) else None
    if type(value) is numpy.ndarray or isinstance(value, numpy.generic):
        dtype = value.dtype
    if dtype is None or dtype.name not in _DTYPES or not dtype.isnative:
        return None
    if value is dtype:
        return ["array", "dtype", dtype.name]
    if isinstance(value, numpy.generic):
        return ["array", "scalar", dtype.name, value.item()]
    return _encode_array(value)


def map_again() -> None:
    """After a fork, `side.MEMORY` is a copy, which takes the original's place under each array."""
    import ctypes

    fixed, remap = 0x10, ctypes.CDLL(None).mmap
    remap.argtypes = ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64
    remap.restype = ctypes.c_void_p
    for region, memory in list(_regions.items()):
        start = _address(numpy.frombuffer(memory, "uint8"))
        modes = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED | fixed
        if remap(start, len(memory), *modes, side.MEMORY, region) != start:
            raise OSError("the shared memory of a worker cannot be mapped")


def _over(memory: Any, start: int, dtype: str, *place: Any) -> Any:
    offset, shape, strides, writeable = place
    size = numpy.dtype(dtype).itemsize
    steps = [stride * size for stride in strides]
    array = numpy.ndarray(shape, dtype, memory, start + (0 if 0 in shape else offset * size), steps)
    array.flags.writeable &= writeable
    return array


def decode(kind: str, *parts: Any) -> Any:
    if kind == "shared":
        region, size, start = parts[0]
        memory = _regions.get(region)
        if memory is None:
            memory = _regions[region] = mmap.mmap(side.MEMORY, size, offset=region)
        return _over(memory, start, *parts[1:])
    if kind == "view":
        return _over(parts[0].array.ravel(parts[0].order), 0, *parts[1:])
    dtype = numpy.dtype(parts[0])
    return dtype if kind == "dtype" else dtype.type(parts[1])

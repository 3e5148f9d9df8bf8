"""Sotto's arrays in the host, and the host's in Sotto. `in_host/arrays.py` tells how."""

from __future__ import annotations

import _host
import _tensor
from _bridge import twins, values
from numpy._array import array_of, element_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

numpy: Any = __import__("numpy")

_buffers: dict[int, int] = {}  # the handle of each twin, by the address of its storage


class BufferTwin(twins.Twin):
    """The memory of one of the host's arrays, as a flat tensor."""

    def look(self, twin: Any) -> Any:
        storage, version, _ = _host.storage_of(twin)
        self.storage, _buffers[storage] = storage, values.handles[id(twin)]
        return version

    def has_changed(self, twin: Any) -> bool:
        return bool(self.look(twin) != self.snapshot)

    def changes(self, twin: Any) -> Any:
        self.snapshot = self.look(twin)
        return (_tensor.to_bytes(twin),)

    def update(self, twin: Any, *contents: Any) -> None:
        _host.store_elements(twin, contents[0])

    def is_unused(self, handle: int) -> bool:
        return bool(_host.storage_of(values.objects[handle])[2] == 1)

    def __del__(self) -> None:
        _buffers.pop(getattr(self, "storage", 0), None)


def encode(value: Any) -> Any:
    if isinstance(value, numpy.dtype):
        return ["array", "dtype", value.name]
    if isinstance(value, numpy.generic):
        return ["array", "scalar", value.dtype.name, values.encode(value.item())]
    if type(value) is not numpy.ndarray:
        return None
    tensor = value.__sotto_tensor__()
    place = value.dtype.name, *_host.layout_of(tensor), value.flags.writeable
    handle = _buffers.get(_host.storage_of(tensor)[0])
    if handle in twins.pairs:
        return ["array", "view", [handle], *place]
    return values.lend(value, "array", "shared", _host.share(tensor), *place)


def _view(base: Any, dtype: str, offset: int, shape: Any, strides: Any, writeable: bool) -> Any:
    tensor = base.__sotto_tensor__() if isinstance(base, numpy.ndarray) else base
    array = array_of(_host.view_of(tensor, offset, shape, strides))
    if not writeable:
        array.setflags(write=False)
    return array


def decode(kind: str, *parts: Any) -> Any:
    if kind == "view":
        return _view(*parts)
    if kind == "buffer":
        return _host.allocate(element_of(parts[0]), parts[1])
    dtype = numpy.dtype(parts[0])
    return dtype if kind == "dtype" else dtype.type(parts[1])

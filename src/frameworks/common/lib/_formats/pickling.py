"""Writes a pickle of protocol 2 to 4, which CPython reads as it would its own."""

from __future__ import annotations

from collections import OrderedDict

import _sotto
import _storing
import _tensor
from _tensor import Tensor

from _formats import byte_count, little, pieces_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


class Global:
    """What the reader is to import."""

    def __init__(self, module: str, name: str) -> None:
        self.module, self.name = module, name


class Call:
    """What the reader is to make by a call, as `__reduce__` tells it."""

    def __init__(self, *recipe: Any) -> None:
        self.recipe = recipe


class Persistent:
    """What the reader is to fetch from elsewhere, by this description."""

    def __init__(self, description: Any) -> None:
        self.description = description


class Elements:
    """Those of a tensor, which the reader gets as bytes."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor


def _global_for(value: Any, name: str) -> Global:
    if "<" in name:
        raise TypeError(f"cannot pickle {value!r}, since it is not found by its name")
    return Global(value.__module__, name)


def _recipe(value: Any, protocol: int) -> Any:
    kind = type(value)
    if kind is OrderedDict:
        return Call(kind, (), None, None, value.items())
    if kind is complex:
        return Call(kind, (value.real, value.imag))
    if kind is bytearray:
        return Call(kind, (bytes(value),))
    if isinstance(value, type) or (callable(value) and hasattr(value, "__qualname__")):
        if kind is not _sotto.MethodType:
            return _global_for(value, value.__qualname__)
    recipe = value.__reduce_ex__(protocol)
    return _global_for(value, recipe) if isinstance(recipe, str) else Call(*recipe)


class Pickler:
    """`replace` gives what to write in the place of an object, or None."""

    def __init__(self, file: Any, protocol: int, replace: Callable[[Any], Any]) -> None:
        self.write, self.protocol, self.replace = file.write, protocol, replace
        self.memo: dict[int, tuple[bytes, Any]] = {}  # an entry keeps its id from being used again

    def dump(self, value: Any) -> None:
        self.write(bytes([0x80, self.protocol]))
        self.save(value)
        self.write(b".")

    def save(self, value: Any) -> None:
        kind = type(value)
        if value is None or kind is bool:
            self.write(b"N" if value is None else b"\x88" if value else b"\x89")
        elif kind is int:
            width = max(value.bit_length() // 8 + 1, 4)
            long = b"\x8a" + little(width, 1) if width < 256 else b"\x8b" + little(width, 4)
            self.write(b"J" if width == 4 else long)
            self.write(value.to_bytes(width, "little", signed=True))
        elif kind is float:
            self.write(b"G" + _tensor.to_bytes(_tensor.fill((), "float64", value))[::-1])
        elif kind is str:
            data = value.encode("utf-8", "surrogatepass")
            self.write(b"X" + little(len(data), 4) + data)
        elif kind is bytes:
            self.binary([value], len(value))
        elif kind is Elements:
            self.binary(pieces_of(value.tensor), byte_count(value.tensor.dtype, value.tensor.shape))
        elif kind is Global:
            self.name(value.module, value.name)
        elif kind is Persistent:
            self.save(value.description)
            self.write(b"Q")
        elif kind is tuple:
            self.several(value, b"t")
        elif id(value) in self.memo:
            self.write(b"j" + self.memo[id(value)][0])
        elif kind is list or kind is dict:
            self.write(b"]" if kind is list else b"}")
            self.fill(value, None, *((value, None) if kind is list else (None, value.items())))
        else:
            other = value if kind is Call else self.replace(value) or _recipe(value, self.protocol)
            self.call(value, *other.recipe) if type(other) is Call else self.save(other)

    def several(self, items: Iterable[Any], code: bytes) -> None:
        self.write(b"(")
        for item in items:
            self.save(item)
        self.write(code)

    def name(self, module: str, name: str) -> None:
        outer, _, inner = name.rpartition(".")
        if outer:
            self.save(Call(Global("builtins", "getattr"), (Global(module, outer), inner)))
        else:
            self.write(f"c{module}\n{name}\n".encode())

    def binary(self, pieces: Iterable[bytes], size: int) -> None:
        start, end = b"B", b""
        if self.protocol == 2:  # which has only text, to be encoded
            pieces = list(map(_storing.widened, pieces))
            start, end = b"c_codecs\nencode\nX", b"X\6\0\0\0latin1\x86R"
            size = sum(map(len, pieces))
        if size >> 32 and self.protocol < 4:
            raise OverflowError("a value of more than 4 GiB needs protocol 4")
        self.write(b"\x8e" + little(size, 8) if size >> 32 else start + little(size, 4))
        for piece in pieces:
            self.write(piece)
        self.write(end)

    def call(self, value: Any, make: Any, arguments: tuple[Any, ...], *contents: Any) -> None:
        is_new = getattr(make, "__name__", None) == "__newobj__"
        self.save(arguments[0] if is_new else make)
        self.save(arguments[1:] if is_new else arguments)
        self.write(b"\x81" if is_new else b"R")
        self.fill(value, *contents)

    def fill(self, value: Any, state: Any = None, items: Any = None, pairs: Any = None) -> None:
        """It is remembered first, since what goes into it may refer to it."""
        number = little(len(self.memo), 4)
        self.memo[id(value)] = number, value
        self.write(b"r" + number)
        if items is not None:
            self.several(items, b"e")
        if pairs is not None:
            self.several([part for pair in pairs for part in pair], b"u")
        if state is not None:
            self.save(state)
            self.write(b"b")

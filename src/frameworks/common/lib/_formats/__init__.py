"""Files of tensors. This has what the formats share, and each format has a module.

A file is trusted for nothing: a size that it states is checked against its length before anything
is allocated. Elements move in pieces, so a tensor may be larger than a `bytes` can be.
"""

from __future__ import annotations

import _io
import math
import os
from contextlib import contextmanager

import _sotto
import _storing
import _tensor
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

PIECE = 1 << 18  # bytes; the few copies of one stay in the cache
_PARTS = {_tensor.dtype("complex64"): "float32", _tensor.dtype("complex128"): "float64"}


class Reader:
    """A binary file, from where it stands."""

    def __init__(self, file: Any, size: int | None = None) -> None:
        if size is None:
            start = file.tell()
            file.seek(0, 2)
            size = file.tell() - start
            file.seek(start)
        self.file, self.left = file, size

    def need(self, count: int) -> None:
        if not 0 <= count <= self.left:
            raise ValueError(f"it ends too soon: {count} bytes should follow, and {self.left} do")

    def take(self, count: int) -> bytes:
        self.need(count)
        data = self.file.read(count)
        while len(data) < count and (more := self.file.read(count - len(data))):
            data += more
        if len(data) < count:
            raise ValueError("it ends too soon")
        self.left -= count
        return data

    def number(self, width: int, signed: bool = False) -> int:
        return int.from_bytes(self.take(width), "little", signed=signed)

    def pieces(self, count: int) -> Iterator[bytes]:
        self.need(count)
        return (self.take(min(PIECE, count - at)) for at in range(0, count, PIECE))


def little(number: int, width: int) -> bytes:
    return number.to_bytes(width, "little")


def byte_count(dtype: Any, shape: Sequence[int]) -> int:
    if len(shape) > 64 or not all([type(size) is int and 0 <= size < 2**63 for size in shape]):
        raise ValueError("a shape in it is no list of sizes")
    return math.prod(shape) * _tensor.dtype(dtype).itemsize


def _swapped(data: bytes, width: int) -> bytes:
    turned = bytearray(len(data))
    for at in range(width):
        turned[at::width] = data[width - 1 - at :: width]
    return bytes(turned)


def tensor_from(
    pieces: Iterable[bytes], dtype: Any, shape: Sequence[int], is_big_endian: bool = False
) -> Tensor:
    """The pieces may end anywhere. The caller has checked that the file could hold them."""
    if part := _PARTS.get(_tensor.dtype(dtype)):
        import _complex

        return _complex.from_pairs(tensor_from(pieces, part, [*shape, 2], is_big_endian))
    width, count = _tensor.dtype(dtype).itemsize, math.prod(shape)
    flat, filled, rest = _tensor.empty([count], dtype), 0, b""
    for piece in pieces:
        data = rest + piece if rest else piece
        whole = len(data) // width
        data, rest = data[: whole * width], data[whole * width :]
        if filled + whole <= count:
            data = _swapped(data, width) if is_big_endian else data
            _tensor.write(flat[filled : filled + whole], _tensor.from_bytes(data, dtype))
        filled += whole
    if filled != count or rest:
        raise ValueError(f"it has {filled} elements for a shape of {list(shape)}")
    return _tensor.reshape(flat, shape)


def pieces_of(tensor: Tensor) -> Iterator[bytes]:
    """The elements, in row-major order."""
    count, step = math.prod(tensor.shape), PIECE // tensor.dtype.itemsize
    flat = _tensor.reshape(tensor.detach(), [count])
    return (_tensor.to_bytes(flat[at : at + step]) for at in range(0, count, step))


def check_kind(start: bytes, for_safetensors: str) -> None:
    """Names what a file with this start is, if it is often taken for a pickle."""
    if start.startswith(b"\x80") and start[8:10] != b'{"':
        return
    for is_it, kind in (
        (start[8:9] == b"{", f"safetensors, which needs {for_safetensors}"),
        (start.startswith(b"PK"), "a zip file, such as PyTorch's or numpy.savez's"),
        (start.startswith(b"\x93NUMPY"), "a .npy file, which is for numpy.load"),
        (start.startswith(b"version http"), "a Git LFS pointer, and not the file itself"),
        (not start, "empty"),
    ):
        if is_it:
            raise ValueError(f"it is {kind}")


@contextmanager
def parsing(file: Any, kind: str) -> Iterator[None]:
    """However a damaged file trips the code that reads it, the error is one that names the file."""
    try:
        yield
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        if _sotto.is_unsupported(error):
            raise
        reason = str(error) if type(error) is ValueError else f"it is damaged ({error})"
        raise ValueError(
            f"cannot read {getattr(file, 'name', 'the data')} as {kind}: {reason}"
        ) from None


@contextmanager
def source(place: Any) -> Iterator[Any]:
    """The binary file at a path. An open one stands for itself, and is left open."""
    if hasattr(place, "read"):
        yield place
    else:
        with open(os.fspath(place), "rb") as file:
            yield file


@contextmanager
def destination(place: Any) -> Iterator[Any]:
    """The same for writing. What is at the path is replaced once all is written, or not at all."""
    if hasattr(place, "write"):
        yield place
    elif os.path.exists(place) and not os.path.isfile(place):  # a device or a pipe
        with open(os.fspath(place), "wb") as file:
            yield file
    else:
        target = os.path.realpath(os.fsdecode(place))
        folder = os.path.dirname(target)
        spare = os.path.join(folder, f".{os.urandom(8).hex()}.partial")
        draft = _storing.open_draft(folder, spare, target)
        try:
            with _io.open_binary(draft, "wb", -1, False) as file:  # type: ignore[attr-defined]
                yield file
                file.flush()
                _storing.publish_draft(draft, spare, target)
        finally:
            if os.path.exists(spare):
                os.remove(spare)

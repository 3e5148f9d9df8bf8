"""Text files, and files in memory. Binary files and the standard streams are native."""

from __future__ import annotations

import _io
from abc import ABCMeta

import _host
import _os
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2
DEFAULT_BUFFER_SIZE = 8192
open = _io.open
_native: Any = _io
BufferedReader = BufferedWriter = BufferedRandom = _native.BinaryStream


class UnsupportedOperation(OSError, ValueError):
    pass


def _limit(size: Any) -> int:
    """The most that a read may return, or -1 for no limit."""
    if size is None:
        return -1
    if not hasattr(size, "__index__"):
        raise TypeError(f"argument should be integer or None, not '{type(size).__name__}'")
    return max(int(size), -1)


class IOBase(metaclass=ABCMeta):  # noqa: B024
    _closed = False

    @property
    def closed(self) -> bool:
        return self._closed

    def _check_open(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")

    def close(self) -> None:
        try:
            if not self._closed:
                self.flush()
        finally:
            self._closed = True

    def flush(self) -> None:
        self._check_open()

    def isatty(self) -> bool:
        self._check_open()
        return False

    def readable(self) -> bool:
        return False

    def writable(self) -> bool:
        return False

    def seekable(self) -> bool:
        return False

    def fileno(self) -> int:
        raise UnsupportedOperation("fileno")

    def seek(self, offset: int, whence: int = SEEK_SET, /) -> int:
        raise UnsupportedOperation("seek")

    def tell(self) -> int:
        return self.seek(0, SEEK_CUR)

    def truncate(self, size: int | None = None, /) -> int:
        raise UnsupportedOperation("truncate")

    def read(self, size: int | None = -1, /) -> Any:
        raise UnsupportedOperation("read")

    def write(self, data: Any, /) -> int:
        raise UnsupportedOperation("write")

    def readline(self, size: int | None = -1, /) -> Any:
        line, limit = b"", _limit(size)
        while len(line) != limit and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return line

    def readlines(self, hint: int | None = -1, /) -> list[Any]:
        lines, total, limit = [], 0, _limit(hint)
        for line in self:
            lines.append(line)
            total += len(line)
            if 0 < limit < total:
                break
        return lines

    def writelines(self, lines: Iterable[Any], /) -> None:
        self._check_open()
        for line in lines:
            self.write(line)

    def __iter__(self) -> Any:
        self._check_open()
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def __enter__(self) -> Any:
        self._check_open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class RawIOBase(IOBase):
    pass


class BufferedIOBase(IOBase):
    pass


class TextIOBase(IOBase):
    encoding: str | None = None
    errors: str | None = None

    def readline(self, size: int | None = -1, /) -> Any:
        raise UnsupportedOperation("readline")


BufferedIOBase.register(_native.BinaryStream)
TextIOBase.register(_native.StandardStream)


def _checked_newline(newline: Any) -> str | None:
    if newline is not None and not isinstance(newline, str):
        raise TypeError(f"newline must be str or None, not {type(newline).__name__}")
    if newline not in (None, "", "\n", "\r", "\r\n"):
        raise ValueError(f"illegal newline value: {newline!r}")
    return newline


def _line_end(text: str, newline: str | None) -> int:
    """How long the first line is, with its ending; or 0 if it has none."""
    if newline:
        at = text.find(newline)
        return at + len(newline) if at >= 0 else 0
    feed, carriage = text.find("\n"), text.find("\r")
    return feed + 1 if carriage < 0 or 0 <= feed <= carriage + 1 else carriage + 1


def _universal(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _outgoing(text: Any, newline: str | None) -> str:
    if not isinstance(text, str):
        raise TypeError(f"write() argument must be str, not {type(text).__name__}")
    return text.replace("\n", newline) if newline else text


class _InMemory(IOBase):
    """A position in a mutable sequence: of bytes, or of characters."""

    _items: Any
    _position: int
    _padding: Any

    def readable(self) -> bool:
        self._check_open()
        return True

    writable = seekable = readable

    def _take(self, size: int | None) -> Any:
        self._check_open()
        start, limit = self._position, _limit(size)
        taken = self._items[start : start + limit] if limit >= 0 else self._items[start:]
        self._position += len(taken)
        return taken

    def _put(self, items: Any) -> None:
        self._check_open()
        if not items:
            return
        start = self._position
        if start >= len(self._items):
            self._items += self._padding * (start - len(self._items))
            self._items += items
        else:
            self._items[start : start + len(items)] = items
        self._position += len(items)

    def _length_through(self, item: Any, size: int | None) -> int:
        """How much there is to read, up to and including the next `item`."""
        limit = _limit(size)
        stop = len(self._items) if limit < 0 else self._position + limit
        try:
            return int(self._items.index(item, self._position, stop)) + 1 - self._position
        except ValueError:
            return limit

    def seek(self, offset: int, whence: int = SEEK_SET, /) -> int:
        self._check_open()
        if whence not in (SEEK_SET, SEEK_CUR, SEEK_END):
            raise ValueError(f"invalid whence ({whence}, should be 0, 1 or 2)")
        if not isinstance(offset, int):
            raise TypeError(f"'{type(offset).__name__}' object cannot be interpreted as an integer")
        if whence == SEEK_SET and offset < 0:
            raise ValueError(f"negative seek value {offset}")
        self._position = max((0, self._position, len(self._items))[whence] + offset, 0)
        return self._position

    def truncate(self, size: int | None = None, /) -> int:
        self._check_open()
        size = self._position if size is None else size
        if size < 0:
            raise ValueError(f"negative size value {size}")
        del self._items[size:]
        return size


class BytesIO(_InMemory, BufferedIOBase):
    _padding = b"\0"

    def __init__(self, initial_bytes: bytes | None = b"") -> None:
        self._items, self._position = bytearray(), 0
        BytesIO.write(self, b"" if initial_bytes is None else initial_bytes)
        self._position = 0

    def getvalue(self) -> bytes:
        self._check_open()
        return bytes(self._items)

    def read(self, size: int | None = -1, /) -> bytes:
        return bytes(self._take(size))

    read1 = read

    def readline(self, size: int | None = -1, /) -> bytes:
        return bytes(self._take(self._length_through(b"\n", size)))

    def readinto(self, buffer: bytearray, /) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any, /) -> int:
        if not isinstance(data, (bytes, bytearray)):
            raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
        self._put(data)
        return len(data)


class StringIO(_InMemory, TextIOBase):
    """Keeps a list of characters, because indexing a string that is not ASCII is slow."""

    _padding = ["\0"]

    def __init__(self, initial_value: str | None = "", newline: str | None = "\n") -> None:
        self._newline = _checked_newline(newline)
        self._items, self._position = [], 0
        StringIO.write(self, "" if initial_value is None else initial_value)
        self._position = 0

    def getvalue(self) -> str:
        self._check_open()
        return "".join(self._items)

    def read(self, size: int | None = -1, /) -> str:
        return "".join(self._take(size))

    def readline(self, size: int | None = -1, /) -> str:
        start, limit, ending = self._position, _limit(size), self._newline or "\n"
        text = ""
        while not text.endswith(ending) and (
            more := self._take(self._length_through(ending[-1], limit - len(text)))
        ):
            text += "".join(more)
        line = text[: _line_end(text, self._newline) or len(text)]
        self._position = start + len(line)
        return line

    def write(self, data: Any, /) -> int:
        text = _outgoing(data, self._newline)
        self._put(list(_universal(text) if self._newline is None else text))
        return len(data)

    def seek(self, offset: int, whence: int = SEEK_SET, /) -> int:
        if offset and whence in (SEEK_CUR, SEEK_END):
            raise OSError("Can't do nonzero cur-relative seeks")
        return super().seek(offset, whence)


class TextIOWrapper(TextIOBase):
    """Decodes a line of bytes at a time, which suits every encoding that Sotto has."""

    mode: str

    def __init__(
        self,
        buffer: Any,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        line_buffering: bool = False,
        write_through: bool = False,
    ) -> None:
        self.buffer = buffer
        self.encoding = self._codec = "UTF-8" if encoding in (None, "locale") else str(encoding)
        if not _sotto.has_codec(self._codec):
            raise _sotto.unsupported(f"io.TextIOWrapper with the encoding {encoding}")
        self.errors = self._errors = errors or "strict"
        self.line_buffering, self.write_through = line_buffering, write_through
        self._newline = _checked_newline(newline)
        self._pending = ""  # decoded but not yet read, with its line endings as they came
        # A byte order mark belongs at the start of the file, not of every line.
        self._mark = "".encode(self._codec)
        if self._mark:
            self._codec = "utf-8"
        self._at_start = not buffer.seekable() or buffer.tell() == 0

    def __repr__(self) -> str:
        shown = [key for key in ("name", "mode", "encoding") if hasattr(self, key)]
        return f"<_io.TextIOWrapper {' '.join(f'{k}={getattr(self, k)!r}' for k in shown)}>"

    @property
    def name(self) -> Any:
        return self.buffer.name

    @property
    def closed(self) -> bool:
        return bool(self.buffer.closed)

    def close(self) -> None:
        self.buffer.close()

    def flush(self) -> None:
        self.buffer.flush()

    def fileno(self) -> int:
        return int(self.buffer.fileno())

    def isatty(self) -> bool:
        return bool(self.buffer.isatty())

    def readable(self) -> bool:
        return bool(self.buffer.readable())

    def writable(self) -> bool:
        return bool(self.buffer.writable())

    def seekable(self) -> bool:
        return bool(self.buffer.seekable())

    def _refill(self, data: bytes) -> bool:
        if self._at_start:
            data, self._at_start = data.removeprefix(self._mark), False
        self._pending += data.decode(self._codec, self._errors)
        return bool(data)

    def readline(self, size: int | None = -1, /) -> str:
        self._check_open()
        end = _line_end(self._pending, self._newline)
        while not end and self._refill(self.buffer.readline()):
            end = _line_end(self._pending, self._newline)
        end = end or len(self._pending)
        line = self._pending[:end]
        if self._newline is None:
            line = _universal(line)
        if 0 <= (limit := _limit(size)) < len(line):
            line, end = line[:limit], limit
        self._pending = self._pending[end:]
        return line

    def read(self, size: int | None = -1, /) -> str:
        wanted = _limit(size)
        if wanted < 0:
            self._refill(self.buffer.read())
            text, self._pending = self._pending, ""
            return _universal(text) if self._newline is None else text
        lines = []
        while line := TextIOWrapper.readline(self, wanted):
            lines.append(line)
            wanted -= len(line)
        return "".join(lines)

    def write(self, data: Any, /) -> int:
        encoded = _outgoing(data, self._newline).encode(self._codec, self._errors)
        if self._pending:
            self.seek(self.tell())
        self.buffer.write(self._mark + encoded if self._at_start else encoded)
        self._at_start = False
        if self.line_buffering and ("\n" in data or "\r" in data):
            self.buffer.flush()
        return len(data)

    def tell(self) -> int:
        return int(self.buffer.tell()) - len(self._pending.encode(self._codec, self._errors))

    def seek(self, offset: int, whence: int = SEEK_SET, /) -> int:
        if offset and whence in (SEEK_CUR, SEEK_END):
            raise UnsupportedOperation("can't do nonzero relative seeks")
        if offset < 0:
            raise ValueError(f"negative seek position {offset}")
        if whence == SEEK_CUR:
            offset, whence = self.tell(), SEEK_SET
        position = int(self.buffer.seek(offset, whence))
        self._pending, self._at_start = "", position == 0
        return position

    def truncate(self, size: int | None = None, /) -> int:
        return int(self.buffer.truncate(self.seek(self.tell()) if size is None else size))


def _check_mode(mode: Any) -> None:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type(mode).__name__}")
    if mode.strip("rwxa+bt") or len(set(mode)) != len(mode):
        raise ValueError(f"invalid mode: {mode!r}")
    if "b" in mode and "t" in mode:
        raise ValueError("can't have text and binary mode at once")
    if sum(letter in mode for letter in "rwxa") != 1:
        raise ValueError("must have exactly one of create/read/write/append mode")


def _open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: object = None,
) -> Any:
    """The body of the builtin `open`."""
    _check_mode(mode)
    is_foreign = encoding != "locale" and not _sotto.has_codec(encoding)
    if opener is not None or is_foreign or _host.has_descriptor(file):
        from _outside import open_there

        return open_there(file, mode, buffering, encoding, errors, newline, closefd, opener)
    if _host.is_idle():  # The host may still hold the file open for an object that has gone.
        __import__("_outside").catch_up()
    if not isinstance(file, int):
        file = _os.fspath(file)
        if not closefd:
            raise ValueError("Cannot use closefd=False with file name")
    if "b" in mode:
        if (encoding, errors, newline) != (None, None, None):
            raise ValueError("binary mode doesn't take an encoding, errors or newline argument")
        return _native.open_binary(file, mode, buffering, not closefd)
    if buffering == 0:
        raise ValueError("can't have unbuffered text I/O")
    binary = _native.open_binary(file, mode.replace("t", "") + "b", -1, not closefd)
    text = TextIOWrapper(binary, encoding, errors, newline, buffering == 1 or binary.isatty())
    text.mode = mode
    return text

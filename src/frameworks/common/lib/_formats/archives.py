"""Zip files. A member that is compressed needs the host's `zlib`."""

from __future__ import annotations

import _sotto
import _storing

from _formats import PIECE, Reader, little

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_MEMBER, _ENTRY, _END, _WIDE_END, _LOCATOR = b"PK\3\4", b"PK\1\2", b"PK\5\6", b"PK\6\6", b"PK\6\7"
STARTS = _MEMBER, _END
_STORED, _DEFLATED, _BEST_RATIO = 0, 8, 1032
_ELSEWHERE = 0xFFFF_FFFF  # a field whose value is in a wider one
_VERSION, _UTF_8, _SIZES_FOLLOW, _NEW_YEAR_1980 = 45, 0x800, 8, 0x21_0000


def _numbers(data: bytes, widths: str) -> list[int]:
    found, at = [], 0
    for width in map(int, widths):
        found.append(int.from_bytes(data[at : at + width], "little"))
        at += width
    return found


def _packed(widths: str, *numbers: int) -> bytes:
    return b"".join(map(little, numbers, map(int, widths)))


def _wide_fields(extra: bytes) -> list[int]:
    while extra:
        tag, size = _numbers(extra, "22")
        if tag == 1:
            return _numbers(extra[4:], "8" * (size // 8))
        extra = extra[4 + size :]
    return []


class _Pieces:
    """Makes a file of them."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.pieces, self.rest = pieces, b""

    def read(self, count: int) -> bytes:
        data = self.rest or next(self.pieces, b"")
        self.rest = data[count:]
        return data[:count]


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    import zlib

    inflater = zlib.decompressobj(-15)
    try:
        for piece in pieces:
            while data := inflater.decompress(piece, PIECE):
                yield data
                piece = inflater.unconsumed_tail
    except zlib.error as error:
        raise ValueError(f"it is damaged ({error})") from None


def _deflated(pieces: Iterable[bytes]) -> Iterator[bytes]:
    import zlib

    deflater = zlib.compressobj(wbits=-15)
    yield from map(deflater.compress, pieces)
    yield deflater.flush()


def _checked(pieces: Iterator[bytes], size: int, checksum: int) -> Iterator[bytes]:
    """The last piece is given only if all are right."""
    found = 0
    for piece in pieces:
        found, size = _storing.crc32(piece, found), size - len(piece)
        if size < 0 or (size == 0 and found != checksum):
            raise ValueError("it is damaged (a checksum is wrong)")
        yield piece


class Archive:
    """`members` has the method, checksum, size, packed size and place of each name."""

    def __init__(self, file: Any, no_checksum: int | None = None) -> None:
        """`no_checksum` is what its writer puts where it has worked none out."""
        self.file, self.members, self.no_checksum = file, {}, no_checksum
        file.seek(0)
        self.size = Reader(file).left
        start = max(self.size - 0x10100, 0)  # the longest comment, and the records before it
        tail = self._at(start).take(self.size - start)
        if (end := tail.rfind(_END, 0, -18)) < 0:
            raise ValueError("it ends too soon: it has no list of members")
        count, _, place = _numbers(tail[end + 10 :], "244")
        if tail[:end][-20:].startswith(_LOCATOR):
            wide = self._at(_numbers(tail[end - 12 :], "8")[0], _WIDE_END)
            count, _, place = _numbers(wide.take(52)[28:], "888")
        reader = self._at(place)
        for _ in range(count):
            entry = reader.take(46)
            if not entry.startswith(_ENTRY):
                raise ValueError("it is damaged (its list of members is not where it says)")
            flags, method, _, checksum, packed, size = _numbers(entry[8:], "224444")
            name, extra, _ = map(reader.take, _numbers(entry[28:], "222"))
            if flags & 1 or method not in (_STORED, _DEFLATED):
                raise _sotto.unsupported(
                    f"a zip file that is encrypted, or packed by method {method}"
                )
            wide_fields, fields = _wide_fields(extra), (size, packed, *_numbers(entry[42:], "4"))
            sizes = [wide_fields.pop(0) if it == _ELSEWHERE else it for it in fields]
            self.members[name.decode(errors="replace")] = method, checksum, *sizes

    def _at(self, place: int, signature: bytes = b"") -> Reader:
        self.file.seek(min(place, self.size))
        reader = Reader(self.file)
        if reader.take(len(signature)) != signature:
            raise ValueError("it is damaged (a record is not where it says)")
        return reader

    def open(self, name: str) -> Reader:
        """Only one member can be read at a time."""
        method, checksum, size, packed, place = self.members[name]
        reader = self._at(place, _MEMBER)
        reader.take(sum(_numbers(reader.take(26)[22:], "22")))
        if size > packed * (_BEST_RATIO if method else 1):
            raise ValueError(f"it is damaged ({name} cannot be as large as it says)")
        pieces = _inflated(reader.pieces(packed)) if method else reader.pieces(packed)
        pieces = pieces if checksum == self.no_checksum else _checked(pieces, size, checksum)
        return Reader(_Pieces(pieces), size)


def write(file: Any, members: dict[str, Iterable[bytes]], compress: bool = False) -> None:
    """It never seeks, and always has the wide fields, so any size will do."""
    entries, place = [], 0
    checksum = size = 0

    def counted(pieces: Iterable[bytes]) -> Iterator[bytes]:
        nonlocal checksum, size
        for piece in pieces:
            checksum, size = _storing.crc32(piece, checksum), size + len(piece)
            yield piece

    method = _DEFLATED if compress else _STORED
    shared = _packed("2224", _VERSION, _UTF_8 | _SIZES_FOLLOW, method, _NEW_YEAR_1980)
    for text, pieces in members.items():
        name, checksum, size, packed = text.encode(), 0, 0, 0
        sizes = _packed("442", _ELSEWHERE, _ELSEWHERE, len(name))
        head = _MEMBER + shared + bytes(4) + sizes + little(20, 2) + name
        head += _packed("2288", 1, 16, 0, 0)
        file.write(head)
        for piece in _deflated(counted(pieces)) if compress else counted(pieces):
            file.write(piece)
            packed += len(piece)
        file.write(tail := b"PK\7\x08" + _packed("488", checksum, packed, size))
        entry = _ENTRY + little(_VERSION, 2) + shared + little(checksum, 4) + sizes
        entry += _packed("22444", 28, 0, 0, 0, _ELSEWHERE) + name
        entries.append(entry + _packed("22888", 1, 24, size, packed, place))
        place += len(head) + packed + len(tail)
    listing, count = b"".join(entries), len(entries)
    if count:  # An empty archive is known by its short end, which is all that it has.
        wide = _packed("82288888", 44, _VERSION, _VERSION, 0, count, count, len(listing), place)
        file.write(
            listing + _WIDE_END + wide + _LOCATOR + _packed("484", 0, place + len(listing), 1)
        )
    few = min(count, 0xFFFF)
    file.write(_END + _packed("422442", 0, few, few, len(listing), min(place, _ELSEWHERE), 0))

"""A header in JSON that gives each tensor's dtype, shape and place, and then their elements."""

from __future__ import annotations

import json

import _sotto
import _tensor
from _tensor import Tensor

from _formats import Reader, byte_count, little, parsing, pieces_of, tensor_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CODES = "BOOL U8 I8 I16 F16 BF16 I32 F32 C64 F64 I64".split()
_NAMES = "bool uint8 int8 int16 float16 bfloat16 int32 float32 complex64 float64 int64".split()
_DTYPES = [_tensor.dtype(name) for name in _NAMES]
_HEADER_LIMIT = 100_000_000  # the format's own


class Contents:
    """`entries` has the dtype's code, the shape and the place of each name, in the file's order."""

    def __init__(self, file: Any) -> None:
        with parsing(file, "safetensors"):
            reader = Reader(file)
            if (length := reader.number(8)) > _HEADER_LIMIT:
                raise ValueError("it does not begin with the length of a header")
            header = json.loads(reader.take(length).decode())
            self.file, self.metadata = file, header.pop("__metadata__", None)
            self.entries, at = {}, 0
            for name, entry in sorted(header.items(), key=lambda pair: pair[1]["data_offsets"]):
                code, shape, (start, end) = entry["dtype"], entry["shape"], entry["data_offsets"]
                size = byte_count(_dtype_of(code), shape) if code in _CODES else end - start
                if (start, end) != (at, at + size) or size < 0:
                    raise ValueError(f"the place of {name!r} does not suit its shape or neighbour")
                self.entries[name], at = (code, shape, file.tell() + at), at + size
            reader.need(at)
            if reader.left > at:
                raise ValueError(f"{reader.left - at} bytes follow its last tensor")

    def tensor(self, name: str) -> Tensor:
        code, shape, place = self.entries[name]
        with parsing(self.file, "safetensors"):
            self.file.seek(place)
            dtype = _dtype_of(code)
            return tensor_from(Reader(self.file).pieces(byte_count(dtype, shape)), dtype, shape)


def _dtype_of(code: str) -> Any:
    if code not in _CODES:
        raise _sotto.unsupported("the safetensors dtype " + code)
    return _DTYPES[_CODES.index(code)]


def read(file: Any) -> dict[str, Tensor]:
    contents = Contents(file)
    return {name: contents.tensor(name) for name in contents.entries}


def write(file: Any, tensors: dict[str, Tensor], metadata: Any = None) -> None:
    for name, tensor in tensors.items():
        if not (isinstance(name, str) and isinstance(tensor, Tensor) and tensor.dtype in _DTYPES):
            kind = tensor.dtype if isinstance(tensor, Tensor) else type(tensor).__name__
            raise ValueError(f"safetensors cannot hold {name!r}, which is a {kind}")
    # The widest go first, so that each is aligned for a reader that maps the file.
    names = sorted(tensors, key=lambda name: (-_DTYPES.index(tensors[name].dtype), name))
    header, at = {} if metadata is None else {"__metadata__": metadata}, 0
    for name in names:
        dtype, shape = tensors[name].dtype, list(tensors[name].shape)
        start, at = at, at + byte_count(dtype, shape)
        code = _CODES[_DTYPES.index(dtype)]
        header[name] = {"dtype": code, "shape": shape, "data_offsets": [start, at]}
    text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
    text += b" " * (-len(text) % 8)
    file.write(little(len(text), 8) + text)
    for name in names:
        for piece in pieces_of(tensors[name]):
            file.write(piece)

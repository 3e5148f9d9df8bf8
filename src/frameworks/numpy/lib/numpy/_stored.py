"""How NumPy stores an array: in `.npy`, in a zip file of those, and in a pickle."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import nullcontext

import _sotto
import _tensor
from _formats import (
    Reader,
    archives,
    byte_count,
    little,
    parsing,
    pieces_of,
    tensor_from,
)
from _formats.pickling import Call, Elements, Global
from _formats.unpickling import Unfinished, Unpickler, pieces_in
from _os import fspath
from _storing import access_file

from numpy._api import Any, Array, Tensor
from numpy._array import array_of, generic, ndarray, result_of, tensor_of
from numpy._dtypes import dtype_of, spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MAGIC = b"\x93NUMPY"
BFLOAT16 = _tensor.dtype("bfloat16")  # NumPy lacks it, so frameworks store its bits as uint16


def _code_of(tensor: Tensor) -> str:
    kind = "u" if tensor.dtype is BFLOAT16 else dtype_of(tensor).kind
    return f"{'<' if tensor.dtype.itemsize > 1 else '|'}{kind}{tensor.dtype.itemsize}"


def _element_of(code: str) -> Any:
    plain = code.lstrip("<>=|")
    if plain != "u2" and plain not in spellings:
        raise _sotto.unsupported(f"loading an array of the NumPy dtype {plain}")
    return BFLOAT16 if plain == "u2" else spellings[plain]._element


def _tensor_in(pieces: Any, code: str, shape: Any, is_column_major: bool) -> Tensor:
    step = -1 if is_column_major else 1
    tensor = tensor_from(pieces, _element_of(code), shape[::step], code[0] == ">")
    return _tensor.permute(tensor, list(range(len(shape)))[::step]) if is_column_major else tensor


def as_array(tensor: Tensor) -> Array:
    if tensor.dtype is BFLOAT16:
        raise _sotto.unsupported("loading uint16, or the bits of bfloat16, as a NumPy array")
    return array_of(tensor)


def _field(header: str, name: str, pattern: str) -> str:
    found = re.search(rf"""['"]{name}['"]\s*:\s*({pattern})""", header)
    if found is None:
        raise ValueError(f"its header has no {name}")
    return found[1]


def _read_npy(reader: Reader) -> Array:
    """From after the first six bytes."""
    version = reader.take(2)[0]
    if not 1 <= version <= 3:
        raise ValueError(f"there is no version {version} of the format")
    header = reader.take(reader.number(2 if version == 1 else 4)).decode("latin-1")
    code = _field(header, "descr", r"""['"][^'"]+['"]|\[.*\]""").strip("'\"")
    sizes = _field(header, "shape", r"\([\d\s,L]*\)")
    shape = [int(size) for size in re.findall(r"\d+", sizes)]
    is_column_major = _field(header, "fortran_order", "True|False") == "True"
    pieces = reader.pieces(byte_count(_element_of(code), shape))
    return as_array(_tensor_in(pieces, code, shape, is_column_major))


def _npy_pieces(array: Array) -> Iterator[bytes]:
    is_column_major = array.flags.f_contiguous and not array.flags.c_contiguous
    tensor = tensor_of(array.T if is_column_major else array)
    fields = f"'fortran_order': {is_column_major}, 'shape': {array.shape}"
    header = f"{{'descr': '{_code_of(tensor)}', {fields}, }}"
    header += " " * (-(len(header) + 11) % 64) + "\n"  # the elements start at a multiple of 64
    yield _MAGIC + b"\1\0" + little(len(header), 2) + header.encode()
    yield from pieces_of(tensor)


def _destination(file: Any, suffix: str) -> Any:
    if hasattr(file, "write"):
        return nullcontext(file)
    return open(fspath(file).removesuffix(suffix) + suffix, "wb")


def write_npy(file: Any, array: Array) -> None:
    with _destination(file, ".npy") as opened:
        for piece in _npy_pieces(array):
            opened.write(piece)


def write_npz(file: Any, arrays: dict[str, Array], compress: bool) -> None:
    members: Any = {f"{name}.npy": _npy_pieces(array) for name, array in arrays.items()}
    with _destination(file, ".npz") as opened:
        archives.write(opened, members, compress)


class NpzFile(Mapping[str, Any]):
    """Reads a member each time that it is asked for."""

    def __init__(self, fid: Any, own_fid: bool = False) -> None:
        self.fid = fid if own_fid else None
        with parsing(fid, "a .npz file"):
            self.zip: Any = archives.Archive(fid)
        self._members = {name.removesuffix(".npy"): name for name in self.zip.members}
        self.files = list(self._members)

    def __getitem__(self, key: str) -> Any:
        return access_file(self._read, key)

    def _read(self, key: str) -> Any:
        if key not in self:
            raise KeyError(f"{key} is not a file in the archive")
        if self.zip is None:
            raise ValueError("the archive has been closed")
        with parsing(self.zip.file, "a .npz file"):
            reader = self.zip.open(self._members.get(key, key))
            start = reader.take(min(len(_MAGIC), reader.left))
            value = _read_npy(reader) if start == _MAGIC else None
            rest = b"".join(reader.pieces(reader.left))  # which brings the checksum to its end
            return start + rest if value is None else value

    def __contains__(self, key: object) -> bool:
        return key in self._members or key in self._members.values()

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __enter__(self) -> NpzFile:
        return self

    def close(self, *exception: object) -> None:
        if self.fid is not None:
            self.fid.close()
        self.zip = self.fid = None

    __exit__ = close


def read(file: Any, allow_pickle: bool) -> Any:
    """What `numpy.load` gives."""
    if is_ours := not hasattr(file, "read"):
        file = open(fspath(file), "rb")
    reader = Reader(file)
    start = reader.take(min(len(_MAGIC), reader.left))
    if not start:
        raise EOFError("No data left in file")
    if start.startswith(archives.STARTS):
        return NpzFile(file, is_ours)
    with parsing(file, "a NumPy file"):
        if start == _MAGIC:
            return _read_npy(reader)
        if start[0] != 0x80 or not allow_pickle:
            raise ValueError("it is neither .npy nor .npz, and a pickle needs allow_pickle=True")
        file.seek(-len(start), 1)
        unpickler = Unpickler(file, MAKERS)
        return unpickler.finished(unpickler.load())


# In a pickle.


class _PickledType(Unfinished):
    def __init__(self, code: str, *options: bool) -> None:
        self.code = "<" + code

    def build(self, state: Any, unpickler: Unpickler) -> None:
        self.code = state[1] + self.code[1:]

    def value(self) -> Any:
        return as_array(_tensor.empty([0], _element_of(self.code))).dtype


class PickledArray(Unfinished):
    """Its dtype may be one that only a tensor can have."""

    tensor: Tensor

    def __init__(self, *empty: Any) -> None:
        pass

    def read(self, data: Any, dtype: Any, shape: Any, order: str) -> PickledArray:
        if byte_count(_element_of(dtype.code), shape) > len(data):
            raise ValueError(f"it has {len(data)} bytes for a shape of {list(shape)}")
        self.tensor = _tensor_in(pieces_in(data), dtype.code, shape, order == "F")
        return self

    def build(self, state: Any, unpickler: Unpickler) -> None:
        shape, dtype, is_column_major, data = state[-4:]
        unpickler.spend(len(data))
        self.read(data, dtype, shape, "F" if is_column_major else "C")

    def value(self) -> Array:
        return as_array(self.tensor)


def _from_buffer(data: Any, dtype: Any, shape: Any, order: str, axes: Any = None) -> PickledArray:
    array = PickledArray().read(data, dtype, shape, order)
    if axes is not None:
        array.tensor = _tensor.permute(array.tensor, axes)
    return array


def _scalar(dtype: Any, data: Any) -> Array:
    return result_of(tensor_of(PickledArray().read(data, dtype, (), "C").value()))


MAKERS: dict[str, Any] = {"numpy.dtype": _PickledType, "numpy.ndarray": None}
for _core in ("numpy.core", "numpy._core"):  # as NumPy 1 and 2 name it
    MAKERS[f"{_core}.multiarray._reconstruct"] = PickledArray
    MAKERS[f"{_core}.multiarray.scalar"] = _scalar
    MAKERS[f"{_core}.numeric._frombuffer"] = _from_buffer


def _type_recipe(tensor: Tensor) -> Call:
    code = _code_of(tensor)
    state = 3, code[0], None, None, None, -1, -1, 0
    return Call(Global("numpy", "dtype"), (code[1:], False, True), state)


def array_recipe(tensor: Tensor) -> Call:
    """It has the names of NumPy 1, which NumPy 2 also reads."""
    empty = Global("numpy", "ndarray"), (0,), b"b"
    state = 1, tuple(tensor.shape), _type_recipe(tensor), False, Elements(tensor)
    return Call(Global("numpy.core.multiarray", "_reconstruct"), empty, state)


def recipe(value: Any) -> Call | None:
    """For any of NumPy's values."""
    if isinstance(value, generic):
        tensor = tensor_of(value)
        arguments = _type_recipe(tensor), Elements(tensor)
        return Call(Global("numpy.core.multiarray", "scalar"), arguments)
    if isinstance(value, ndarray):
        return array_recipe(tensor_of(value))
    is_dtype = type(value) is type(spellings[float])
    return _type_recipe(_tensor.empty([0], value._element)) if is_dtype else None

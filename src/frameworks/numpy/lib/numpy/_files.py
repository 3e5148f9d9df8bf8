"""Arrays in files: NumPy's own `.npy`, raw bytes, and tables of text."""

from __future__ import annotations

import math

import _sotto
from _os import fspath

from numpy._api import Any, Array, DType, function
from numpy._array import array_method, integers
from numpy._creation import array, asarray, frombuffer
from numpy._dtypes import dtype as dtype_named
from numpy._dtypes import spellings

_MAGIC = b"\x93NUMPY"


def _read(file: Any, count: int = -1) -> bytes:
    if hasattr(file, "read"):
        return file.read(count)
    with open(fspath(file), "rb") as opened:
        return opened.read(count)


def _write(file: Any, data: bytes) -> None:
    if hasattr(file, "write"):
        file.write(data)
    else:
        with open(fspath(file), "wb") as opened:
            opened.write(data)


@function
def load(
    file: Any,
    mmap_mode: str | None = None,
    allow_pickle: bool = False,
    fix_imports: bool = True,
    encoding: str = "ASCII",
) -> Array:
    """The last three options concern pickles, which are refused."""
    if mmap_mode not in (None, "r"):
        raise _sotto.unsupported(f"the mmap_mode {mmap_mode!r} of numpy.load")
    if not hasattr(file, "read"):
        with open(fspath(file), "rb") as opened:
            return load(opened, mmap_mode)
    start = file.read(len(_MAGIC) + 2)
    if not start:
        raise EOFError("No data left in file")
    if not start.startswith(_MAGIC):
        raise _sotto.unsupported("numpy.load of anything but a .npy file")
    length = int.from_bytes(file.read(2 if start[-2] == 1 else 4), "little")
    header = file.read(length).decode()
    code = header.partition("'descr': ")[2].partition(", '")[0].strip("'").lstrip("|")
    if code not in spellings:
        raise _sotto.unsupported(f"numpy.load of the dtype {code}")
    sizes = header.partition("'shape': (")[2].partition(")")[0].replace(",", " ")
    shape = [int(size) for size in sizes.split()]
    elements = fromfile(file, code, math.prod(shape))
    elements.setflags(write=mmap_mode is None)
    return elements.reshape(shape, order="F" if "'fortran_order': True" in header else "C")


@function
def save(file: Any, arr: Array, allow_pickle: bool = True) -> None:
    arr = asarray(arr)
    code = f"{'<' if arr.itemsize > 1 else '|'}{arr.dtype.kind}{arr.itemsize}"
    header = repr({"descr": code, "fortran_order": False, "shape": arr.shape})
    header += " " * (-(len(header) + 11) % 64) + "\n"  # the elements start at a multiple of 64
    if not hasattr(file, "write"):
        file = str(file).removesuffix(".npy") + ".npy"
    size = len(header).to_bytes(2, "little")
    _write(file, _MAGIC + b"\x01\x00" + size + header.encode() + arr.tobytes())


@function
@_sotto.as_builtin
def fromfile(file: Any, dtype: DType = float, count: int = -1) -> Array:
    width = dtype_named(dtype).itemsize
    data = _read(file, max(count * width, -1))
    return frombuffer(data[: len(data) - len(data) % width], dtype).copy()


@array_method
def tofile(self: Array, fid: Any) -> None:
    _write(fid, self.tobytes())


@function
def loadtxt(
    fname: Any,
    dtype: DType = float,
    comments: str | None = "#",
    delimiter: str | None = None,
    *,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
) -> Array:
    is_path = isinstance(fname, str) or hasattr(fname, "__fspath__")
    lines: Any = (_read(fname).splitlines() if is_path else list(fname))[skiprows:]
    lines = [line.decode() if isinstance(line, bytes) else line for line in lines]
    lines = [line.partition(comments)[0] if comments else line for line in lines]
    rows = [line.split(delimiter) for line in lines if line.strip()]
    if usecols is not None:
        rows = [[row[column] for column in integers(usecols)] for row in rows]
    parse = {"f": float, "c": complex}.get(dtype_named(dtype).kind, int)
    table = array([[parse(word) for word in row] for row in rows], dtype)
    if ndmin < 2:
        table = array(table.squeeze(), ndmin=ndmin)
    return table.T if unpack else table

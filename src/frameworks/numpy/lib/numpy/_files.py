"""Arrays in files: NumPy's own formats, raw bytes, and tables of text."""

from __future__ import annotations

import _sotto
from _os import fspath
from _storing import access_file

from numpy._api import Any, Array, DType, function
from numpy._array import array_method, integers, ndarray
from numpy._creation import array, asarray, frombuffer
from numpy._dtypes import dtype as dtype_named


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
    """The last two options concern pickles of Python 2."""
    from numpy._stored import read

    if mmap_mode not in (None, "r") or encoding == "bytes":
        raise _sotto.unsupported(f"numpy.load with {mmap_mode=} and {encoding=}")
    loaded = access_file(read, file, allow_pickle)
    if mmap_mode and isinstance(loaded, ndarray):
        loaded.setflags(write=False)
    return loaded


@function
def save(file: Any, arr: Array, allow_pickle: bool = True) -> None:
    from numpy._stored import write_npy

    access_file(write_npy, file, asarray(arr))


def _save_several(file: Any, args: Any, named: dict[str, Array], compress: bool) -> None:
    from numpy._stored import write_npz

    for at, each in enumerate(args):
        if f"arr_{at}" in named:
            raise ValueError(f"arr_{at} is also the name of an array that has no keyword")
        named[f"arr_{at}"] = each
    access_file(write_npz, file, {name: asarray(each) for name, each in named.items()}, compress)


@function
def savez(file: Any, *args: Array, allow_pickle: bool = True, **kwds: Array) -> None:
    _save_several(file, args, kwds, False)


@function
def savez_compressed(file: Any, *args: Array, allow_pickle: bool = True, **kwds: Array) -> None:
    _save_several(file, args, kwds, True)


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

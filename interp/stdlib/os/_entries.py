"""`os.scandir`. Packages walk their own thousands of files with it when they are imported."""

from __future__ import annotations

import os
from os import path as paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DirEntry:
    __module__ = "posix"

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, paths.join(folder, name)

    def is_symlink(self) -> bool:
        return paths.islink(self.path)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return paths.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return paths.isfile(self.path) and (follow_symlinks or not self.is_symlink())

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        return (os.stat if follow_symlinks else os.lstat)(self.path)

    def inode(self) -> int:
        return os.lstat(self.path).st_ino

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"


class ScandirIterator:
    def __init__(self, folder: str) -> None:
        self._entries = iter([DirEntry(folder, name) for name in os.listdir(folder)])

    def __iter__(self) -> ScandirIterator:
        return self

    def __next__(self) -> DirEntry:
        return next(self._entries)

    def close(self, *exception: object) -> None:
        self._entries = iter(())

    __enter__, __exit__ = __iter__, close


def scandir(path: Any = None) -> Any:
    folder = "." if path is None else path if isinstance(path, int) else os.fspath(path)
    if not isinstance(folder, str):
        return __import__("_gaps").attribute(os, "scandir")(folder)
    return ScandirIterator(folder)

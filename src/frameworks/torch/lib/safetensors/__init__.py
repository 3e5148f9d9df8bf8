"""The package `safetensors`, as far as PyTorch's tensors go. All else of it is the host's."""

from __future__ import annotations

import os

import _sotto
from _formats.safetensors import Contents
from _storing import access_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "0.8.0"


def _hosted() -> Any:
    from _outside import standard

    return standard("safetensors")


def __getattr__(name: str) -> Any:
    """There is one class of errors, which is the host's if it has the package."""
    if name != "SafetensorError":
        raise AttributeError(f"module 'safetensors' has no attribute '{name}'")
    if name not in globals():
        globals()[name] = getattr(_hosted(), name, None) or type(name, (Exception,), {})
    return globals()[name]


def _error(message: str) -> Exception:
    return __getattr__("SafetensorError")(message)


def _contents(file: Any) -> Contents:
    try:
        return access_file(Contents, file)
    except ValueError as error:
        raise _error(*error.args) from None


class _Slice:
    """It reads its tensor when it is subscripted."""

    def __init__(self, contents: Contents, name: str) -> None:
        self._contents, self._name = contents, name

    def get_dtype(self) -> str:
        return self._contents.entries[self._name][0]

    def get_shape(self) -> list[int]:
        return list(self._contents.entries[self._name][1])

    def __getitem__(self, key: Any) -> Any:
        return access_file(self._contents.tensor, self._name)[key]


class safe_open:
    def __new__(cls, filename: Any, framework: str, *args: Any, **options: Any) -> Any:
        if framework in ("pt", "torch", "pytorch"):
            return super().__new__(cls)
        if (hosted := _hosted()) is None:
            raise _sotto.unsupported(f"safetensors for {framework!r}, where it is not installed,")
        return hosted.safe_open(filename, framework, *args, **options)

    def __init__(
        self, filename: Any, framework: str, device: Any = "cpu", *, backend: str = "mmap"
    ) -> None:
        from torch._settings import require_cpu

        require_cpu(device)
        self._open: Contents | None = _contents(open(os.fspath(filename), "rb"))

    def __enter__(self) -> safe_open:
        return self

    def __exit__(self, *exception: object) -> None:
        self._open = None  # The file stays open for any slices.

    def _contents(self) -> Contents:
        if self._open is None:
            raise _error("File is closed")
        return self._open

    def metadata(self) -> Any:
        return self._contents().metadata

    def offset_keys(self) -> list[str]:
        return list(self._contents().entries)

    def keys(self) -> list[str]:
        return sorted(self._contents().entries)

    def get_slice(self, name: str) -> _Slice:
        if name not in self._contents().entries:
            raise _error(f"File does not contain tensor {name}")
        return _Slice(self._contents(), name)

    def get_tensor(self, name: str) -> Any:
        return self.get_slice(name)[...]

    def get_tensors(self) -> dict[str, Any]:
        return {name: self.get_tensor(name) for name in self.offset_keys()}

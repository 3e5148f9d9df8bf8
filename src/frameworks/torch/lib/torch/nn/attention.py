"""Choosing a kernel for attention. There is one here, which gives what any of PyTorch's does."""

from __future__ import annotations

import contextlib
import enum

import _sotto

from torch._api import Any, Iterator

_KERNELS = "ERROR MATH FLASH_ATTENTION EFFICIENT_ATTENTION CUDNN_ATTENTION OVERRIDEABLE"
SDPBackend = enum.Enum("SDPBackend", _KERNELS, start=-1)  # type: ignore[misc]


@contextlib.contextmanager
def sdpa_kernel(backends: Any, set_priority: bool = False) -> Iterator[None]:
    chosen = backends if isinstance(backends, list) else [backends]
    if not any([each.name in ("MATH", "FLASH_ATTENTION") for each in chosen]):
        raise _sotto.unsupported("sdpa_kernel with none of the CPU's kernels")
    yield

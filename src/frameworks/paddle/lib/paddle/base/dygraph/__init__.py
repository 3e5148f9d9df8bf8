"""The internals of eager mode, which is always on."""

from __future__ import annotations

from contextlib import contextmanager

from paddle._api import Iterator
from paddle.device import require_cpu
from paddle.utils import unique_name


def enabled() -> bool:
    return True


@contextmanager
def guard(place: object = None) -> Iterator[None]:
    """Inside, the names of layers and parameters count from 0 again."""
    require_cpu(place)
    with unique_name.guard():
        yield

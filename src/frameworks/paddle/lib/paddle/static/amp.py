"""Mixed precision in static graphs, which dynamic code may mark out to no effect."""

from __future__ import annotations

from contextlib import contextmanager

from paddle._api import Iterator


@contextmanager
def fp16_guard() -> Iterator[None]:
    yield

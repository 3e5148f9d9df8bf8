"""The numbers that keep the names of layers and parameters apart."""

from __future__ import annotations

from contextlib import contextmanager

from paddle._api import Iterator, refuse
from paddle.framework import _name_counts, unique_name


def generate(key: str) -> str:
    return unique_name(key)


@contextmanager
def guard(new_generator: object = None) -> Iterator[None]:
    """Numbers from 0 within, so that a model that is made again has the same names."""
    refuse("unique_name.guard", new_generator=new_generator is not None)
    outer = dict(_name_counts)
    _name_counts.update(dict.fromkeys(_name_counts, 0))
    try:
        yield
    finally:
        _name_counts.update(dict.fromkeys(_name_counts, 0))
        _name_counts.update(outer)

"""Marks for the functions that only the exporter calls."""

from __future__ import annotations

from torch._api import Any


def parse_args(*arg_descriptors: str) -> Any:
    return lambda fn: fn

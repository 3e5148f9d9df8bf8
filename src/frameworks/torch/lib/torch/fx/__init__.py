"""Marks for FX's tracer, which never runs."""

from __future__ import annotations

from torch._api import Any


def wrap(fn_or_name: Any) -> Any:
    return fn_or_name

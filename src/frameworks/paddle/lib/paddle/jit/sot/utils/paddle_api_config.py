"""Choosing functions at which graphs end."""

from __future__ import annotations

import _capture
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def add_break_graph_apis(apis: Iterable[object]) -> None:
    """From now on, a graph breaks where it enters one of these. This empties the cache."""
    for api in apis:
        code = getattr(api, "__code__", None)
        if code is None:
            raise _sotto.unsupported(f"breaking graphs at {api!r}, which is no Python function")
        _capture.promise_break(code)

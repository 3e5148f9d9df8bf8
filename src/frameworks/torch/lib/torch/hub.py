"""Where downloads are kept. Making one is a gap."""

from __future__ import annotations

import os

_chosen: str | None = None


def _get_torch_home() -> str:
    cache = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(cache, "torch")))


def get_dir() -> str:
    return os.path.join(_get_torch_home(), "hub") if _chosen is None else _chosen


def set_dir(d: str) -> None:
    global _chosen
    _chosen = os.path.expanduser(d)

"""What a program's own wrappers of `_C_ops` begin with."""

from __future__ import annotations

import _sotto

from paddle._api import Any


class LayerHelper:
    """Builds static graphs. Dynamic code makes one, and then has no use for it."""

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        self.layer_type, self.kwargs = layer_type, kwargs

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise _sotto.unsupported(f"LayerHelper.{name} (static graphs)")

"""`Module`: a tree of parameters, buffers and submodules, with a `forward`."""

from __future__ import annotations

from torch._api import Any


class Module:
    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.forward(*args, **kwargs)

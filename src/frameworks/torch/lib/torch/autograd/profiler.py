"""Labels for a profiler. None is ever running."""

from __future__ import annotations

from contextlib import ContextDecorator

from torch._api import Any, refuse


class record_function(ContextDecorator):
    def __init__(self, name: str, args: str | None = None) -> None:
        self.name, self.args = name, args

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


class profile(record_function):
    def __init__(self, enabled: bool = True, **options: Any) -> None:
        refuse("torch.autograd.profiler.profile", enabled=enabled)

    def __enter__(self) -> None:
        pass

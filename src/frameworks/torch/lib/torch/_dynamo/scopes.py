"""Settings that hold for a `with` block, or for each call of a decorated function."""

from __future__ import annotations

import _sotto

from torch._api import Any


def named_after(original: Any, wrapper: Any) -> Any:
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        if hasattr(original, name):
            setattr(wrapper, name, getattr(original, name))
    if type(original) is _sotto.FunctionType:
        vars(wrapper).update(vars(original))
    wrapper.__wrapped__ = original
    return wrapper


class Scope:
    def __init__(self, swap: Any, setting: Any) -> None:
        """`swap` takes a setting, and returns the one that it replaces."""
        self.swap, self.setting = swap, setting
        self.earlier: list[Any] = []

    def __enter__(self) -> None:
        self.earlier.append(self.swap(self.setting))

    def __exit__(self, *exception: object) -> None:
        self.swap(self.earlier.pop())

    def __call__(self, function: Any) -> Any:
        if isinstance(function, type):
            raise _sotto.unsupported("a setting of Dynamo's for a whole class")

        def within(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        return named_after(function, within)

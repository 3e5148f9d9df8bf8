"""Importing a module whose name is computed."""

from __future__ import annotations

import _host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


def import_module(name: str, package: str | None = None) -> ModuleType:
    """Returns the module itself, not its top package. A relative name starts from `package`."""
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    if level and not package:
        raise TypeError(
            f"the 'package' argument is required to perform a relative import for {name!r}"
        )
    return __import__(rest, {"__package__": package}, None, ["__name__"], level)


def reload(module: ModuleType) -> ModuleType:
    """Runs the module's file again, in the same globals."""
    if _host.is_proxy(module):
        hosted: ModuleType = __import__("_outside").standard("importlib").reload(module)
        return hosted
    spec: Any = module.__spec__
    if spec.loader is not None:
        spec.loader.exec_module(module)
    return module


def invalidate_caches() -> None:
    """Sotto remembers nothing about folders, but the host does."""
    if _host.is_idle():
        __import__("_outside").standard("importlib").invalidate_caches()


def __getattr__(name: str) -> ModuleType:
    """In CPython, something has always imported these already."""
    if name not in ("machinery", "util"):
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")

"""Parts of a package that are loaded on first use."""

from __future__ import annotations

import sys

from paddle._api import Any, Callable


def on_demand(package: str, submodules: str = "", **families: str) -> Callable[[str], Any]:
    """A `__getattr__` for `package`. Each keyword is a submodule, with the names that it gives."""
    namespace = vars(sys.modules[package])
    homes = {name: family for family, names in families.items() for name in names.split()}

    def load(name: str) -> Any:
        if name in submodules.split():
            __import__(f"{package}.{name}")
        elif name in homes:
            family = __import__(f"{package}.{homes[name]}", fromlist=[name])
            return namespace.setdefault(name, getattr(family, name))
        else:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        return namespace[name]

    return load

"""How a package gets the names of its submodules: at once, or on first use."""

from __future__ import annotations

import sys

from paddle._api import Any, Callable


def at_once(package: str, **families: str) -> None:
    """Each keyword is a submodule, with the names that it gives to `package`."""
    namespace = vars(sys.modules[package])
    for family, names in families.items():
        __import__(f"{package}.{family}")
        defined = vars(sys.modules[f"{package}.{family}"])
        for name in names.split():
            namespace[name] = defined[name]


def on_demand(package: str, submodules: str = "", **families: str) -> Callable[[str], Any]:
    """A `__getattr__` for `package`. The keywords are as for `at_once`."""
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

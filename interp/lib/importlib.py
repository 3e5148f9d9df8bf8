"""Importing a module whose name is computed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def import_module(name: str, package: str | None = None) -> ModuleType:
    """Returns the module itself, not its top package. A relative name starts from `package`."""
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    if level and not package:
        raise TypeError(
            f"the 'package' argument is required to perform a relative import for {name!r}"
        )
    return __import__(rest, {"__package__": package}, None, ["__name__"], level)

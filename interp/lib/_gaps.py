"""What the interpreter asks when one of Sotto's own modules lacks a name."""

from __future__ import annotations

import _tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_FRAMEWORKS = ("numpy", "paddle")


def attribute(module: ModuleType, name: str) -> object:
    """Gives what stands for the attribute, or raises AttributeError."""
    if module.__name__.partition(".")[0] in _FRAMEWORKS:
        return __import__("_names").attribute(module.__name__, name)
    return _tensor.lack_attribute(f"{module.__name__}.{name}")


def submodule(name: str) -> object:
    """Gives what stands for the module of this dotted name, or None if there is no such thing."""
    if name.partition(".")[0] in _FRAMEWORKS:
        return __import__("_names").submodule(name)
    return None

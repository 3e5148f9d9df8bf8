"""What the interpreter asks when one of Sotto's own modules lacks a name."""

from __future__ import annotations

import _tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def attribute(module: ModuleType, name: str) -> object:
    """Gives what stands for the attribute, or raises AttributeError."""
    return _tensor.lack_attribute(f"{module.__name__}.{name}")


def submodule(name: str) -> object:
    """Gives what stands for the module of this dotted name, or None if there is no such thing."""
    return None

"""Which class of the real framework each of Sotto's is, and the members that it lacks."""

from __future__ import annotations

import _sotto
from _frameworks import traits_of

from _names import stand_in, table
from _names.table import settled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@settled
def place_of(module: str, name: str) -> tuple[str, str, str] | None:
    """Finds what Sotto defines in a file of its own, and the nearest package publishes."""
    while module and not table.find(module, name):
        module = module.rpartition(".")[0]
    return table.find(module, name)


@settled
def _lineage(cls: type) -> tuple[str, ...]:
    traits = traits_of(cls.__module__) if table.framework_of(cls.__module__) else None
    heading = traits and traits.HEADINGS.get(f"{cls.__module__}.{cls.__name__}")
    if heading is None:
        place = place_of(cls.__module__, cls.__name__)
        if place is None or place[0] != "class":
            return ()
        heading = table.heading_of(*place[1:])
    return heading, *(table.row(heading, "bases") or ())


def framework_classes(cls: type) -> list[type]:
    return [base for base in cls.__mro__ if table.framework_of(str(base.__module__))]


def lineage(cls: type) -> list[str]:
    """The headings of the classes from which this one would derive, the nearest first."""
    return [heading for base in framework_classes(cls) for heading in _lineage(base)]


def _is_set_by(cls: type, name: str) -> bool:
    """Whether Sotto's constructor sets it, so that an instance without it has had it deleted."""
    codes = [getattr(vars(base).get("__init__"), "__code__", None) for base in cls.__mro__]
    return any(code and name in code.co_names for code in codes)


@settled
def _lacking(cls: type, name: str) -> tuple[str, str, str] | None:
    for heading in _lineage(cls):
        if place := table.find(heading, name):
            is_deleted = place[0] in ("attribute", "maybe") and _is_set_by(cls, name)
            return None if is_deleted else place
    return None


def member(cls: type, name: str, of_instance: bool) -> Any:
    """What stands for a member that only the real class has, or None if it has none either."""
    for base in framework_classes(cls):
        if place := _lacking(base, name):
            break
    else:
        return None
    kind, heading, _ = place
    if not of_instance and kind in ("attribute", "maybe"):
        return None
    if not of_instance or kind in ("class", "function"):
        return stand_in(*place)
    error: Any = _sotto.unsupported(table.title_of(heading, name))
    if kind != "maybe":
        error.__sotto_unreadable__ = name  # `hasattr` looks for this
    raise error


@settled
def _hint(cls: type, name: str) -> str:
    return table.hint(name, [each for heading in _lineage(cls) for each in table.names(heading)])


def suggest(error: AttributeError, cls: type, name: str) -> None:
    if str(error).endswith(f"has no attribute '{name}'"):
        hints = [_hint(base, name) for base in framework_classes(cls)]
        error.args = (str(error) + next(filter(None, hints), ""),)

"""The tuples with named fields that functions return."""

from __future__ import annotations

from torch._api import Any


class _Result(tuple):
    __slots__ = ()
    __match_args__: tuple[str, ...]

    def __repr__(self) -> str:
        fields = [f"{name}={getattr(self, name)!r}" for name in self.__match_args__]
        return f"torch.return_types.{type(self).__name__}(\n" + ",\n".join(fields) + ")"


def _field(place: int) -> property:
    return property(lambda self: self[place])


def define(name: str, fields: str = "values indices") -> Any:
    """Adds a class to this module. It is called with one tuple."""
    members: dict[str, Any] = {field: _field(i) for i, field in enumerate(fields.split())}
    members |= {"__match_args__": tuple(members), "n_fields": len(members), "__slots__": ()}
    globals()[name] = type(name, (_Result,), members | {"__module__": __name__})
    return globals()[name]

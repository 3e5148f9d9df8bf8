"""Tuples whose items have names."""

from __future__ import annotations

import sys
from keyword import iskeyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def _fault_in_name(name: str) -> str | None:
    if not name.isidentifier():
        return "Type names and field names must be valid identifiers"
    if iskeyword(name):
        return "Type names and field names cannot be a keyword"
    return None


def _checked_fields(names: str | Iterable[str], rename: bool) -> tuple[str, ...]:
    fields: list[str] = []
    for name in names.replace(",", " ").split() if isinstance(names, str) else map(str, names):
        fault = _fault_in_name(name)
        if not fault and name.startswith("_"):
            fault = "Field names cannot start with an underscore"
        if not fault and name in fields:
            fault = "Encountered duplicate field name"
        if fault and not rename:
            raise ValueError(f"{fault}: {name!r}")
        fields.append(f"_{len(fields)}" if fault else name)
    return tuple(fields)


def _item_property(index: int) -> property:
    return property(lambda self: tuple.__getitem__(self, index))


def _make(cls: Any, iterable: Iterable[Any]) -> Any:
    record = tuple.__new__(cls, iterable)
    if len(record) != len(cls._fields):
        raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(record)}")
    return record


def _asdict(self: Any) -> dict[str, Any]:
    return dict(zip(self._fields, self, strict=True))


def _replace(self: Any, /, **changes: Any) -> Any:
    unknown = [name for name in changes if name not in self._fields]
    if unknown:
        raise ValueError(f"Got unexpected field names: {unknown!r}")
    return self._make({**_asdict(self), **changes}.values())


def _show(self: Any) -> str:
    items = ", ".join([f"{name}={value!r}" for name, value in _asdict(self).items()])
    return f"{type(self).__name__}({items})"


def namedtuple(
    typename: str,
    field_names: str | Iterable[str],
    *,
    rename: bool = False,
    defaults: Iterable[Any] | None = None,
    module: str | None = None,
) -> Any:
    typename = str(typename)
    if fault := _fault_in_name(typename):
        raise ValueError(f"{fault}: {typename!r}")
    fields = _checked_fields(field_names, rename)
    fallbacks = () if defaults is None else tuple(defaults)
    required = len(fields) - len(fallbacks)
    if required < 0:
        raise TypeError("Got more default values than field names")

    # With real parameters, the interpreter binds the arguments and words the errors.
    listed = "".join([f"{name}, " for name in fields])
    new = eval(f"lambda _cls, {listed}: _build(_cls, ({listed}))", {"_build": tuple.__new__})
    new.__name__ = "__new__"
    new.__qualname__ = f"{typename}.__new__"
    new.__defaults__ = fallbacks or None

    members = {
        "__module__": module or sys._getframe(1).f_globals.get("__name__", "__main__"),
        "__doc__": f"{typename}({', '.join(fields)})",
        "__slots__": (),
        "__match_args__": fields,
        "__new__": staticmethod(new),
        "__repr__": _show,
        "__getnewargs__": lambda self: tuple(self),
        "_fields": fields,
        "_field_defaults": dict(zip(fields[required:], fallbacks, strict=True)),
        "_make": classmethod(_make),
        "_asdict": _asdict,
        "_replace": _replace,
    }
    for index, name in enumerate(fields):
        members[name] = _item_property(index)
    return type(typename, (tuple,), members)

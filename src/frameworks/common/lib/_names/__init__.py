"""What a name of a framework means when Sotto's own module lacks it.

It is Sotto's object of another name, if the real framework has one object under both. It is a
stand-in if only the real framework has it. Otherwise it is the error that the real one would raise.
Looking a name up changes no module, except by loading one, so that no guard fails because of it.
"""

from __future__ import annotations

import sys

import _sotto
from _frameworks import traits_of

from _names import table
from _names.table import settled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, NoReturn

_SINGLETONS = {"None": None, "True": True, "False": False}
_PLAIN_TYPES = (str, bytes, int, float, tuple, list, dict, set, frozenset)
NOTHING = object()
_titles: dict[int, str] = {}  # by the identity of a stand-in, which lasts for good


def load(module: str) -> Any:
    __import__(module)
    return sys.modules[module]


def is_in_sotto(module: str) -> bool:
    path = module.replace(".", "/")
    return _sotto.is_in_library(f"{path}.py") or _sotto.is_in_library(f"{path}/__init__.py")


@settled
def _homes(heading: str, name: str) -> tuple[tuple[str, str], ...]:
    """Those of an object's proper names that lie in modules which Sotto has."""
    others = [each.partition(":") for each in table.row(heading, f"also {name}") or ()]
    places = [(heading, name), *[(module, other or name) for module, _, other in others]]
    if (traits := traits_of(heading)) and (found := table.find(heading, name)):
        places += [(module, name) for module in traits.other_homes(heading, found[0])]
    return tuple([place for place in places if is_in_sotto(place[0])])


def held_by(module: ModuleType, name: str) -> object:
    """What one of Sotto's modules has, or loads on demand; or NOTHING."""
    held = vars(module)
    if name in held or "__getattr__" not in held:
        return held.get(name, NOTHING)
    try:
        return held["__getattr__"](name)
    except AttributeError:
        return NOTHING


def own(heading: str, name: str) -> object:
    """Sotto's version of the object that is described there, or NOTHING."""
    for module, other in _homes(heading, name):
        found = held_by(load(module), other)
        if found is not NOTHING and type(found) is not _sotto.ModuleType:
            return found
    return NOTHING


def _meaning(kind: str, heading: str, name: str) -> object:
    if kind == "module":
        return load(heading)
    if kind == "foreign":
        return getattr(load(heading), name)
    found = own(heading, name)
    return stand_in(kind, heading, name) if found is NOTHING else found


# Stand-ins.


class _Member:
    """Makes the member of a stand-in class when it is first named."""

    def __init__(self, heading: str, name: str) -> None:
        self.place = heading, name

    def __get__(self, instance: object, owner: type) -> object:
        return _meaning(*table.find(*self.place))  # type: ignore[misc]


def _make_class(title: str, heading: str, ancestors: tuple[type, ...]) -> type:
    from _absent import absent_class

    def admits(cls: type) -> bool:
        from _names.members import lineage

        headings = lineage(cls)
        return any(each in headings for each in (heading, *(table.row(heading, "admits") or ())))

    bases = [a for a in ancestors if not any(a in b.__mro__[1:] for b in ancestors)]
    members: dict[str, object] = {
        name: _Member(heading, name)
        for name in table.names(heading)
        if table.find(heading, name)[0] not in ("attribute", "maybe")  # type: ignore[index]
    }
    try:
        return absent_class(title, _sotto.unsupported, tuple(bases), members, admits)
    except TypeError:  # Sotto's version of a base cannot be derived from
        return absent_class(title, _sotto.unsupported, (), members, admits)


def _make_other(title: str, kind: str) -> object:
    import _absent

    if kind == "function":
        return _absent.absent_function(title, _sotto.unsupported)
    make = {"hint": _absent.AbsentHint, "token": _absent.AbsentToken}.get(kind, _absent.AbsentValue)
    claimed = next((plain for plain in _PLAIN_TYPES if plain.__name__ == kind), None)
    return make(title, _sotto.unsupported, claimed)


@settled
def _make(kind: str, heading: str, name: str, *ancestors: type) -> object:
    title, inner = table.title_of(heading, name), table.heading_of(heading, name)
    made = _make_class(title, inner, ancestors) if kind == "class" else _make_other(title, kind)
    _titles[id(made)] = title
    return made


def title_of(value: object) -> str | None:
    """What it stands in for, if it is a stand-in."""
    return _titles.get(id(value))


def _ancestor(heading: str) -> object:
    module, _, name = heading.partition(":")
    return _meaning("foreign" if module == "builtins" else "class", module, name)


def stand_in(kind: str, heading: str, name: str) -> object:
    if kind in _SINGLETONS:  # nothing could stand for these, since `is` asks no one
        return _SINGLETONS[kind]
    load("_absent")  # not in `_make`, where a trace would not notice
    bases = table.row(table.heading_of(heading, name), "bases") if kind == "class" else None
    ancestors = [_ancestor(base) for base in bases or ()]
    return _make(kind, heading, name, *[each for each in ancestors if isinstance(each, type)])


# What the interpreter asks.


@settled
def _hint(module: str, name: str) -> str:
    return table.hint(name, table.names(module))


@settled
def real_path(module: str) -> str:
    """`paddle.nn.loss` is a file here, and in Paddle another name for `paddle.nn.layer.loss`."""
    package, _, leaf = module.rpartition(".")
    place = None if table.has(module) else table.find(package, leaf)
    return place[1] if place and place[0] == "module" else module


def attribute(owner: ModuleType, name: str) -> object:
    module = owner.__name__
    place = table.find(real_path(module), name)
    if place is None:
        raise AttributeError(f"module '{module}' has no attribute '{name}'{_hint(module, name)}")
    return _meaning(*place)


def submodule(name: str) -> ModuleType | None:
    """Makes a module for which Sotto has no file. Its package gives it out as any other name."""
    if ":" in name or not table.has(name):
        return None
    module = _sotto.library_module(name)
    package, _, leaf = name.rpartition(".")
    module.__package__ = package
    if table.row(name, "package") is not None:
        module.__package__, module.__path__ = name, []
    if table.find(package, leaf) == ("module", name, ""):
        vars(sys.modules[package]).setdefault(leaf, module)
    return module


def refuse_module(name: str) -> NoReturn:
    package, _, leaf = name.rpartition(".")
    raise ModuleNotFoundError(f"No module named '{name}'{_hint(package, leaf)}", name=name)


def import_unheld(module: str, name: str) -> ModuleType:
    """`from module import name` also finds a submodule that the package has deleted."""
    if table.has(f"{module}.{name}"):
        return load(f"{module}.{name}")
    message = f"cannot import name '{name}' from '{module}'{_hint(module, name)}"
    raise ImportError(message, name=module)


@settled
def _exports(module: str) -> list[str] | None:
    listed = table.row(module, "all")
    return None if listed is None else list(listed)


def _is_at_hand(kind: str, heading: str, name: str) -> bool:
    """What the real module merely imports from another package is not worth loading that for."""
    if kind not in ("foreign", "module") or table.framework_of(heading):
        return kind != "module" or table.has(heading)
    return heading in sys.modules and (not name or name in vars(sys.modules[heading]))


def overview(module: ModuleType, name: str) -> object:
    """Gives `__all__`, or `__dict__` with every name of the real module in it."""
    held, path = vars(module), real_path(module.__name__)
    exports = _exports(path) if table.has(path) else held.get("__all__")
    if name == "__all__" and exports is not None:
        return exports
    for each in table.names(path):
        if each not in held and _is_at_hand(*table.find(path, each)):  # type: ignore[misc]
            held[each] = getattr(module, each)
    if name == "__all__":
        raise AttributeError(f"module '{path}' has no attribute '__all__'")
    return held


def starred(module: ModuleType) -> list[str]:
    """What `import *` takes with no `__all__`. Sotto's own helpers must not replace a program's."""
    path = real_path(module.__name__)
    return [name for name in vars(module) if not table.has(path) or table.find(path, name)]

"""Imports that cost nothing until they are used, as `sotto check` makes them.

The interpreter comes here only for an import statement of the program's whose error nothing would
catch. A package that is not installed gets a stand-in, which fails when it is used. One that the
host runs is imported when a name that the statement binds is first read.

If the file never reads that name, the import may be there for its effects, as a plug-in's is. So it
is not put off, unless it is of a standard module, or takes a name from a large library with `from`
or `as`. Those are leftovers, and wait until something else of their package is imported.

The check is told which imports never ran, and what those that ran late did to the program.
"""

from __future__ import annotations

import builtins
import sys

import _host
import _outside
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_TABLE = "__deferred__"

# Real packages do the rest all the time, and seldom to any effect on the program.
_GRAVE = ("patched a module or a class", "changed the working folder")

_absent: dict[str, Any] = {}
_waiting: dict[str, None] = {}  # modules, or names in them, that the host has yet to import
_late: dict[str, list[str]] = {}  # what each did when it was imported


class Deferred:
    """On its way from the statement to a table. `from` and `as` take attributes of it."""

    def __init__(self, module: str, base: str, path: tuple[str, ...]) -> None:
        self.__sotto_import__ = module, base, path

    def __getattr__(self, name: str) -> Deferred:
        module, base, path = self.__sotto_import__
        return Deferred(module, base, (*path, name))


def _stand_in(name: str, wanted: tuple[str, ...] | None) -> Any:
    from _absent import absent

    top, *rest = name.split(".")
    if top not in _absent:
        _absent[top] = absent(top, lambda used: _outside.not_found(top))
    found = _absent[top]
    for part in rest if wanted else ():
        found = getattr(found, part)
    return found


def postpone(name: str, wanted: tuple[str, ...] | None, is_found: bool, is_global: bool) -> Any:
    top = name.partition(".")[0]
    if not is_found:
        return _stand_in(name, wanted)
    if top in sys.modules and not wanted:  # Another file may have `a`, and count on `a.b`.
        return None
    if not is_global or (wanted and any(it == "*" or it.startswith("__") for it in wanted)):
        return None
    return Deferred(name, name if wanted else top, ())


def _import(module: str, base: str, path: tuple[str, ...]) -> Any:
    """`sys.path` may have changed since the statement, so it is not searched again."""
    top = module.partition(".")[0]
    if top not in sys.modules and (package := _outside.load(top)) is not None:
        sys.modules[top] = package
    __import__(module)
    found = sys.modules[base]
    for name in path:
        found = _host.import_from(found, name)
    return found


def _strike_off(missing: tuple[str, ...]) -> list[str]:
    """Returns those that have been imported since the last time."""
    done = [name for name in _waiting if name not in missing]
    for name in done:
        del _waiting[name]
    return done


def _watch(name: str, run: Callable[[], Any]) -> Any:
    """Any import in the host may bring with it one that is waiting, or that one's package."""
    if not _waiting:
        return run()
    missing, before = _outside.survey(tuple(_waiting))
    for each in _strike_off(missing):
        if each.partition(".")[0] not in sys.stdlib_module_names:
            _late[each] = ["ran unwatched, within a hosted call"]
    is_awaited = any(f"{each}.".startswith(f"{name}.") for each in _waiting)
    module = run()
    missing, after = _outside.survey(tuple(_waiting))
    done = _strike_off(missing)
    effects = [effect for effect in before if before[effect] != after[effect]]
    if effects and (is_awaited or done):
        late = name if is_awaited else " or ".join([*done, name])
        _late[late] = effects
        if is_awaited and effects[0] in _GRAVE:
            error = _sotto.unsupported(f"putting off the import of {late}, which {effects[0]},")
            error.add_note("Put it under `try` and `except ImportError`, where it runs at once.")
            raise error
    return module


def _note_waiting(name: str) -> None:
    _waiting.update(dict.fromkeys(_outside.survey((name,))[0]))
    _outside.watch_import = _watch


def bind(names: dict[str, Any], name: str, deferred: Deferred, is_read: bool) -> None:
    waiting = module, base, path = deferred.__sotto_import__
    top = module.partition(".")[0]
    if hasattr(builtins, name) or not (is_read or _outside.may_wait(top, name == top and not path)):
        names[name] = _import(*waiting)
        return
    names.pop(name, None)
    names.setdefault(_TABLE, {})[name] = waiting
    _note_waiting(".".join((module, *path[:1])) if module == base else module)
    if not is_read or (module != base and not path):  # `import a.b` gives `a` a `b` for everyone
        _outside.when_loaded(top, lambda: _import(*waiting))


def resolve(names: dict[str, Any], name: str | None) -> None:
    """Imports what one name is waiting for, or what all are."""
    table = names[_TABLE]
    for each in list(table) if name is None else [name]:
        if each not in names:
            names[each] = _import(*table[each])
        table.pop(each, None)
    if not table:
        names.pop(_TABLE, None)


def copy(source: dict[str, Any], names: dict[str, Any]) -> None:
    """`from ... import *`."""
    for name, waiting in list(source[_TABLE].items()):
        if name not in source and not name.startswith("_"):
            names.pop(name, None)
            names.setdefault(_TABLE, {})[name] = waiting


def absent_packages() -> str | None:
    if not _absent:
        return None
    listed = ", ".join(sorted(_absent))
    return f"imported, but not installed: {listed}"


def late_imports() -> str | None:
    parts = [f"{name} was imported late, and {' and '.join(did)}" for name, did in _late.items()]
    if unrun := [name for name in _waiting if name.rpartition(".")[0] not in _waiting]:
        parts.append(f"never needed, so never run: {', '.join(sorted(unrun))}")
    if not parts:
        return None
    return "; ".join([*parts, "an import under `try` and `except ImportError` runs at once"])

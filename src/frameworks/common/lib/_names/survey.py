"""Finds what the program's files name of the frameworks and Sotto lacks, without running them.

It follows dotted names from the imports that bind them, and the keywords of calls to those. The
class of an object is not known, so a method counts if only a tensor is likely to have it.
"""

from __future__ import annotations

import sys

import _sotto
from _frameworks import in_use, tracers

import _names
from _names import keywords, members, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any, TypeAlias

    Place: TypeAlias = tuple[str, str, int, int]  # file, function, line and column

_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FAST", "LOAD_DEREF", "LOAD_CLASSDEREF")
_STORES = ("STORE_GLOBAL", "STORE_NAME", "STORE_FAST", "STORE_DEREF")
_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")


def _loaded_files(error: BaseException) -> Iterator[tuple[CodeType, dict[str, Any]]]:
    """The code and globals of each. A module that the error cut short is only in its traceback."""
    spaces = [vars(each) for each in list(sys.modules.values()) if type(each) is _sotto.ModuleType]
    files = {held["__file__"]: held for held in spaces if type(held.get("__file__")) is str}
    running = {}
    entry = error.__traceback__
    while entry:
        frame, entry = entry.tb_frame, entry.tb_next
        if frame.f_code.co_name == "<module>":
            running[frame.f_code.co_filename] = frame.f_code, frame.f_globals
    yield from [each for path, each in running.items() if not path.startswith("<sotto>")]
    for path, held in files.items():
        if path.endswith(".py") and not path.startswith("<sotto>") and path not in running:
            try:
                with open(path, "rb") as file:
                    yield compile(file.read(), path, "exec"), held
            except (OSError, SyntaxError):  # it has changed since it was loaded
                continue


def _framework_modules(held: dict[str, Any]) -> dict[str, str]:
    """Those among a module's globals, which it may have from a star or from another module."""
    found = {name: each.__name__ for name, each in held.items() if type(each) is _sotto.ModuleType}
    return {name: path for name, path in found.items() if table.framework_of(path)}


class Survey:
    def __init__(self) -> None:
        self.names: dict[str, list[Place]] = {}
        self.keywords: dict[tuple[str, str], list[Place]] = {}
        self.methods: dict[str, list[Place]] = {}
        self.defined: set[str] = set()  # what the program's own objects may have

    def read(self, code: CodeType, outer: dict[str, str]) -> None:
        """`outer` has the dotted name of each variable that is bound to a part of a framework."""
        bound = {name: path for name, path in outer.items() if name not in code.co_varnames}
        callees: dict[tuple[int, int], str] = {}  # by where they begin, as their calls do
        path = source = ""  # of the value on top of the stack, and of the module last imported
        start, is_from = (0, 0), False
        before: Any = None  # the operands of the two previous instructions
        last: Any = None
        for opcode, operand, line, column in _sotto.instructions(code):
            if path and opcode in ("LOAD_ATTR", "LOAD_METHOD"):
                path += f".{operand}"
                continue
            if path and opcode in _STORES and start not in callees:
                bound[operand] = path
            elif opcode in _STORES:
                bound.pop(operand, None)
            if opcode in ("STORE_NAME", "STORE_ATTR"):
                self.defined.add(operand)
            place = code.co_filename, code.co_qualname, line, column
            if path:
                self.names.setdefault(path, []).append((*place[:2], *start))
            if path and start in callees:
                callees[start] = path
            path, start = "", (line, column)
            if opcode in _LOADS and operand in bound:
                path = callees[start] = bound[operand]
            elif opcode == "IMPORT_NAME":
                source = operand if before == 0 and table.framework_of(operand) else ""
                path, is_from = source.partition(".")[0], bool(last)
            elif opcode == "IMPORT_FROM" and source:  # also each step of `import a.b.c as d`
                path = f"{source}.{operand}" if is_from else source
            elif opcode == "LOAD_METHOD":
                self.methods.setdefault(operand, []).append(place)
            elif opcode in _CALLS and start in callees:
                callee = callees.pop(start)
                for keyword in last if opcode == "CALL_KW" else ():
                    self.keywords.setdefault((callee, keyword), []).append(place)
            before, last = last, operand
        for constant in code.co_consts:
            if type(constant) is _sotto.CodeType:
                self.read(constant, bound)

    def lacking(self) -> dict[str, list[Place]]:
        found: dict[str, list[Place]] = {}
        for path, places in self.names.items():
            if title := _names.title_of(_resolve(path)):
                found.setdefault(title, []).extend(places)
        for (path, keyword), places in self.keywords.items():
            if title := keywords.lacking(_resolve(path), keyword):
                found.setdefault(title, []).extend(places)
        for name, places in self.methods.items():
            if name not in self.defined and (title := _lacking_method(name)):
                found.setdefault(title, []).extend(places)
        return found


def _resolve(path: str) -> object:
    """What a dotted name gives, or the first stand-in on the way there, or None."""
    top, *steps = path.split(".")
    found: Any = __import__(top)
    for name in steps:
        if type(found) is _sotto.ModuleType:
            heading = _names.real_path(found.__name__)
            kind, home, _ = table.find(heading, name) or ("module", f"{heading}.{name}", "")
            if not table.framework_of(home) or (kind == "module" and not table.has(home)):
                return None
            found = _names.load(home) if kind == "module" else getattr(found, name)
        elif _names.title_of(found):
            break
        elif isinstance(found, type):
            found = getattr(found, name, None) or members.member(found, name, False)
        else:
            return None
    return found


def _lacking_method(name: str) -> str | None:
    """Its title, if only the real framework's tensors have a method of this name."""
    if not any(each in sys.modules for each in tracers()):
        return None
    traits = in_use()
    place = table.find(traits.TENSOR, name)
    if not place or place[0] != "function":
        return None
    is_others = any(table.find(each, name) for each in ("numpy:ndarray", traits.LAYER))
    is_here = any(name in dir(kind) for kind in (traits.package.Tensor, dict, list, set, str))
    return None if is_others or is_here else table.title_of(traits.TENSOR, name)


def _order(place: Place) -> tuple[object, ...]:
    return place[0], place[2:]


def missing(
    error: BaseException, gap: BaseException, stop: Place
) -> tuple[tuple[object, ...], ...]:
    """Rows of a name, its first place, its number of places, and whether it raised `gap`."""
    survey = Survey()
    for code, held in _loaded_files(error):
        survey.read(code, _framework_modules(held))
    found = survey.lacking()
    culprit = str(gap).removesuffix(" is not supported")
    first = culprit, *stop, len({*found.pop(culprit, [stop])}), True
    places = sorted(found.items())
    return first, *[(name, *min(at, key=_order), len({*at}), False) for name, at in places]

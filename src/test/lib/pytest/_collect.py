"""Finding the test files of a folder, and the tests of a module."""

from __future__ import annotations

import inspect
import os
import unittest

import _host
import _sotto

from ._config import config_for, fits
from ._fixtures import Definition, extended, needed_arguments
from ._marks import Mark, marks_of
from ._nodes import Item, Metafunc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_FILE_PATTERNS = ("test*.py", "*_test.py")  # unittest's, and pytest's other one
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")
_NOT_THE_PROJECTS = ("pyvenv.cfg", "conda-meta")

# The functions that are called around tests without being asked for: where they stand, and for
# each scope, their names.
_XUNIT = {
    "module": [
        ("module", "setup_module", "teardown_module"),
        ("function", "setup_function", "teardown_function"),
    ],
    "class": [
        ("class", "setup_class", "teardown_class"),
        ("function", "setup_method", "teardown_method"),
    ],
}


def find_files(folder: str, seen: set[str]) -> Iterator[str]:
    """Links are followed, but nothing is visited twice."""
    config = config_for(os.path.abspath(folder))
    patterns = [*_FILE_PATTERNS, *config.getini("python_files")]
    seen.add(os.path.realpath(folder))
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.startswith(".") or _sotto.is_in_library(name):  # a helper, such as a base class
            continue
        if not os.path.isdir(path):
            if name.endswith(".py") and any(fits(name, it) for it in patterns):
                yield path
        elif not (
            os.path.realpath(path) in seen
            or any(os.path.exists(os.path.join(path, it)) for it in _NOT_THE_PROJECTS)
            or any(
                fits(name, it) or fits(path, f"*{it}") and "/" in it
                for it in config.getini("norecursedirs")
            )
        ):
            yield from find_files(path, seen)


def _call_hook(hook: Any, argument: Any) -> None:
    if hook is not None:
        hook(argument) if needed_arguments(hook, False) else hook()


def _xunit_fixtures(members: dict[str, Any], place: str) -> dict[str, Definition]:
    def define(scope: str, names: tuple[str, str]) -> Definition:
        def around(request: Any) -> Iterator[None]:
            if place == "module":
                owner = request.module
                argument = owner if scope == "module" else request.function
                owner = None if scope == "function" and request.cls else owner
            else:
                owner = request.cls if scope == "class" else request.instance
                argument = owner if scope == "class" else request.function
            _call_hook(getattr(owner, names[0], None), argument)
            yield
            _call_hook(getattr(owner, names[1], None), argument)

        return Definition(around, scope=scope, autouse=True)

    return {
        f"_xunit_{before}": define(scope, (before, after))
        for scope, before, after in _XUNIT[place]
        if before in members or after in members
    }


def _cases(suite: Any) -> Iterator[Any]:
    """A suite with a way of its own to run stays whole."""
    if getattr(type(suite), "run", None) is not unittest.TestSuite.run:
        yield suite
        return
    for each in suite:
        yield from _cases(each)


def _inner_codes(code: Any) -> list[Any]:
    return [it for it in code.co_consts if isinstance(it, _sotto.CodeType)]


def _is_used(name: str, codes: list[Any]) -> bool:
    return any(
        any(row[1] == name and row[0] in _LOADS for row in _sotto.instructions(code))
        or _is_used(name, _inner_codes(code))
        for code in codes
    )


def _members(cls: type) -> dict[str, Any]:
    """Those of its bases come first, unless it overrides them."""
    members: dict[str, Any] = {}
    for base in reversed(cls.__mro__[:-1]):
        for name, value in vars(base).items():
            members.pop(name, None)
            members[name] = value
    return members


def _is_librarys(function: Any) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and code.co_filename.startswith("<sotto>")


class Collector:
    """`base` has what the module's tests share. `hooks` are the `pytest_generate_tests` so far."""

    def __init__(self, base: Item, code: Any, hooks: list[Callable[..., object]]) -> None:
        self.members, self.code = dict(vars(base.module)), code
        self.base = self._within(base, base.module, self.members, "module")
        own = self.members.get("pytest_generate_tests")
        self.hooks = [own, *hooks] if own else hooks
        self.classes = [it for it in self.members.values() if issubclass(type(it), type)]
        self.case_classes = [it for it in self.classes if issubclass(it, unittest.TestCase)]
        # Such a file may well have helpers whose names begin with "test".
        self.is_for_unittest = bool(self.case_classes) and "pytest" not in code.co_names

    def _within(self, outer: Item, owner: Any, members: dict[str, Any], place: str) -> Item:
        folder = os.path.dirname(outer.file)
        table = extended(outer.table, _xunit_fixtures(members, place), folder)
        table = extended(table, members, folder, place == "class")
        return outer.but(table=table, marks=[*marks_of(owner), *outer.marks])

    def _within_class(self, outer: Item, name: str, cls: type) -> Item:
        inner = self._within(outer, cls, _members(cls), "class")
        return inner.but(cls=cls, classes=(*outer.classes, name))

    def _is_named(self, name: str, setting: str) -> bool:
        patterns = self.base.config.getini(setting)
        return any(name.startswith(it) or ("*" in it and fits(name, it)) for it in patterns)

    def _is_helper(self, name: str, function: Any) -> bool:
        """One that could run as a test is a helper only if a case already runs it."""
        definitions = _inner_codes(self.code)
        is_imported = getattr(function, "__module__", None) != self.base.module.__name__
        if is_imported and not any(it.co_name == name for it in definitions):
            if self.is_for_unittest or _is_librarys(function):
                return True
        elif not self.is_for_unittest:
            return False
        if not marks_of(function) and self._strangers(needed_arguments(function, False)):
            return _is_used(name, [self.code])
        cases = {it.__name__ for it in self.case_classes}
        return _is_used(name, [it for it in definitions if it.co_name in cases])

    def _strangers(self, arguments: list[str]) -> list[str]:
        return [it for it in arguments if it not in self.base.table and it != "request"]

    def _of_function(self, outer: Item, name: str, member: Any) -> list[Item]:
        function = getattr(member, "__func__", member)
        is_method = outer.cls is not None and not isinstance(member, staticmethod)
        item = outer.but(name=name, originalname=name, function=function)
        item.marks[:0] = marks_of(function)
        item.arguments = needed_arguments(function, is_method)
        unknown = [it for it in self._strangers(item.arguments) if it not in item.table]
        if self.is_for_unittest and unknown and not item.marks:
            why = f"not run: it takes {unknown[0]}, which is no fixture"
            item.marks.append(Mark("skip", (why,), {}))
        own = getattr(outer.cls, "pytest_generate_tests", None)
        hooks = [lambda it: own(outer.cls(), it), *self.hooks] if own else self.hooks
        return Metafunc(item).expand(hooks)

    def _of_class(self, outer: Item, name: str, cls: Any) -> list[Item]:
        is_mixin = self.is_for_unittest and any(issubclass(it, cls) for it in self.case_classes)
        if is_mixin or getattr(cls, "__abstractmethods__", None):
            return []
        inner = self._within_class(outer, name, cls)
        if cls.__init__ is not object.__init__:
            inner.marks.insert(0, Mark("skip", ("not run: its class has an __init__",), {}))
        return [it for each in _members(cls).items() for it in self._of_member(inner, *each)]

    def _of_member(self, outer: Item, name: str, member: Any) -> list[Item]:
        is_class = issubclass(type(member), type)
        is_function = type(member) in (_sotto.FunctionType, staticmethod, classmethod)
        is_named = self._is_named(name, "python_classes" if is_class else "python_functions")
        if not (is_class or is_function or (is_named and callable(member))):
            return []
        if not getattr(member, "__test__", is_named) or type(member) is Definition:
            return []
        if is_class:
            is_case = issubclass(member, unittest.TestCase)
            return [] if is_case else self._of_class(outer, name, member)
        is_function |= _host.is_proxy(member)  # such as what a hosted decorator has returned
        if not (is_function or hasattr(member, "__wrapped__") or hasattr(member, "func")):
            return []
        if outer.cls is None and self._is_helper(name, member):
            return []
        return self._of_function(outer, name, member)

    def _of_cases(self) -> Iterator[Item]:
        outers: dict[type, Item] = {}
        for case in _cases(unittest.defaultTestLoader.loadTestsFromModule(self.base.module)):
            cls, name = type(case), getattr(case, "_testMethodName", "run")
            if cls not in outers:
                outers[cls] = self._within_class(self.base, cls.__qualname__, cls)
            function = getattr(case, name, case)
            item = outers[cls].but(name=name, originalname=name, case=case, function=function)
            item.marks[:0] = marks_of(getattr(function, "__func__", function))
            yield from Metafunc(item).expand([])

    def collect(self) -> list[Item]:
        """In the order of the source; but a file for unittest alone keeps unittest's order."""
        cases = list(self._of_cases())
        plain = [it for each in self.members.items() for it in self._of_member(self.base, *each)]
        if not plain and self.is_for_unittest:
            return cases
        places = {name: index for index, name in enumerate(self.members)}
        return sorted(
            cases + plain, key=lambda it: places.get((*it.classes, it.originalname)[0], len(places))
        )

"""Finds the tests in classes and modules."""

from __future__ import annotations

import sys

import _sotto

from .case import TestCase, class_name
from .suite import TestSuite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def _is_test_class(candidate: object) -> bool:
    return isinstance(candidate, type) and issubclass(candidate, TestCase)


def _fits_wildcards(name: str, pattern: str) -> bool:
    head, star, rest = pattern.partition("*")
    if not star:
        return name == pattern
    return name.startswith(head) and any(
        _fits_wildcards(name[start:], rest) for start in range(len(head), len(name) + 1)
    )


def _import(name: str) -> Any:
    __import__(name)
    return sys.modules[name]


class TestLoader:
    testMethodPrefix = "test"
    testNamePatterns: list[str] | None = None
    suiteClass = TestSuite

    def getTestCaseNames(self, testCaseClass: type) -> list[str]:
        patterns = self.testNamePatterns or ["*"]
        return [
            name
            for name in dir(testCaseClass)
            if name.startswith(self.testMethodPrefix)
            and callable(getattr(testCaseClass, name))
            and any(_fits_wildcards(f"{class_name(testCaseClass)}.{name}", p) for p in patterns)
        ]

    def loadTestsFromTestCase(self, testCaseClass: type) -> TestSuite:
        names = self.getTestCaseNames(testCaseClass)
        if not names and hasattr(testCaseClass, "runTest"):
            names = ["runTest"]
        return self.suiteClass([testCaseClass(name) for name in names])

    def loadTestsFromModule(self, module: Any, *, pattern: str | None = None) -> TestSuite:
        members = vars(module)
        classes = [members[name] for name in sorted(members) if _is_test_class(members[name])]
        tests = self.suiteClass([self.loadTestsFromTestCase(cls) for cls in classes])
        return members["load_tests"](self, tests, pattern) if "load_tests" in members else tests

    def loadTestsFromName(self, name: str, module: Any = None) -> TestSuite:
        parts = name.split(".")
        owner, found = None, module or _import(parts.pop(0))
        for part in parts:
            if hasattr(found, "__path__") and not hasattr(found, part):
                _import(f"{found.__name__}.{part}")
            owner, found = found, getattr(found, part)
        if isinstance(found, _sotto.ModuleType):
            return self.loadTestsFromModule(found)
        if _is_test_class(found):
            return self.loadTestsFromTestCase(found)
        if owner and _is_test_class(owner):
            return self.suiteClass([owner(parts[-1])])
        return found if isinstance(found, TestSuite) else self.suiteClass([found()])

    def loadTestsFromNames(self, names: Iterable[str], module: Any = None) -> TestSuite:
        return self.suiteClass([self.loadTestsFromName(name, module) for name in names])

    def discover(self, *args: Any, **kwargs: Any) -> TestSuite:
        raise _sotto.unsupported("unittest discovery")


defaultTestLoader = TestLoader()

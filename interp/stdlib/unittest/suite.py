"""Groups of tests, and the class and module fixtures that run between them."""

from __future__ import annotations

import sys

from .case import SkipTest, class_name, doModuleCleanups, triple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class _FixtureStep:
    """Stands for a test when the result is told that a fixture failed."""

    failureException = AssertionError

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    __str__ = id

    def shortDescription(self) -> None:
        return None


class _Fixtures:
    """The module and the class that are set up just now, and whether that went well."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.module: str | None = None
        self.cls: Any = None
        self.module_ready = self.class_ready = False

    def prepare(self, cls: type) -> bool:
        """Switches to the fixtures of `cls`, and says whether its tests can run."""
        skipped = getattr(cls, "__unittest_skip__", False)
        if cls is not self.cls:
            self._leave_class()
            if cls.__module__ != self.module:
                self._leave_module()
                self.module = cls.__module__
                self.module_ready = self._module_step("setUpModule")
            self.cls = cls
            self.class_ready = self.module_ready and not skipped and self._class_step("setUpClass")
        return self.class_ready or (self.module_ready and skipped)

    def finish(self) -> None:
        self._leave_class()
        self._leave_module()

    def _leave_class(self) -> None:
        if self.class_ready:
            self._class_step("tearDownClass")

    def _leave_module(self) -> None:
        if self.module_ready:
            self._module_step("tearDownModule")

    def _class_step(self, name: str) -> bool:
        label = f"{name} ({class_name(self.cls)})"
        passed = self._attempt(getattr(self.cls, name, None), label)
        if not passed or name == "tearDownClass":
            self._attempt(getattr(self.cls, "doClassCleanups", None), label)
            for err in getattr(self.cls, "tearDown_exceptions", ()):
                self.result.addError(_FixtureStep(label), err)
        return passed

    def _module_step(self, name: str) -> bool:
        label = f"{name} ({self.module})"
        passed = self._attempt(getattr(sys.modules.get(self.module or ""), name, None), label)
        if not passed or name == "tearDownModule":
            self._attempt(doModuleCleanups, label)
        return passed

    def _attempt(self, step: Any, label: str) -> bool:
        try:
            if step:
                step()
            return True
        except SkipTest as reason:
            self.result.addSkip(_FixtureStep(label), str(reason))
        except Exception as error:
            self.result.addError(_FixtureStep(label), triple(error))
        return False


class TestSuite:
    def __init__(self, tests: Iterable[Any] = ()) -> None:
        self._tests: list[Any] = []
        self.addTests(tests)

    def addTest(self, test: Any) -> None:
        if isinstance(test, type) or not callable(test):
            raise TypeError(f"{test!r} is neither an instance of a test case nor a suite")
        self._tests.append(test)

    def addTests(self, tests: Iterable[Any]) -> None:
        for test in tests:
            self.addTest(test)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._tests)

    def countTestCases(self) -> int:
        return sum(test.countTestCases() for test in self)

    def run(self, result: Any) -> Any:
        # Nested suites share the fixtures of the outermost, which they find on the result.
        shared = getattr(result, "_fixtures", None)
        fixtures = result._fixtures = shared or _Fixtures(result)
        try:
            for test in self:
                if result.shouldStop:
                    break
                if isinstance(test, TestSuite) or fixtures.prepare(type(test)):
                    test(result)
            if not shared:
                fixtures.finish()
        finally:
            result._fixtures = shared
        return result

    def __call__(self, result: Any) -> Any:
        return self.run(result)

    def __repr__(self) -> str:
        return f"<{class_name(type(self))} tests={self._tests}>"

"""One test: its fixtures, its subtests and clean-ups, and how each outcome reaches the result."""

from __future__ import annotations

import _sotto

from ._assertions import Assertions
from .result import TestResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Cleanups = list[Callable[[], Any]]


class SkipTest(Exception):
    pass


class _Abandon(BaseException):
    """Leaves a test method whose outcome is already recorded."""


def skip(reason: Any) -> Any:
    if isinstance(reason, _sotto.FunctionType):
        return skip("")(reason)

    def decorate(test: Any) -> Any:
        if not isinstance(test, type):
            from functools import update_wrapper

            def skipped(*args: Any, **kwargs: Any) -> None:
                raise SkipTest(reason)

            test = update_wrapper(skipped, test)
        test.__unittest_skip__ = True
        test.__unittest_skip_why__ = reason
        return test

    return decorate


def skipIf(condition: object, reason: str) -> Any:
    return skip(reason) if condition else lambda test: test


def skipUnless(condition: object, reason: str) -> Any:
    return skipIf(not condition, reason)


def expectedFailure(test: Any) -> Any:
    test.__unittest_expecting_failure__ = True
    return test


def class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def triple(error: BaseException) -> tuple[Any, ...]:
    return type(error), error, error.__traceback__


def _enter(manager: Any, add_cleanup: Callable[..., None]) -> Any:
    entered = manager.__enter__()
    add_cleanup(manager.__exit__, None, None, None)
    return entered


def _run_all(cleanups: Cleanups) -> list[Exception]:
    errors = []
    while cleanups:
        try:
            cleanups.pop()()
        except Exception as error:
            errors.append(error)
    return errors


_module_cleanups: Cleanups = []


def addModuleCleanup(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
    _module_cleanups.append(lambda: function(*args, **kwargs))


def enterModuleContext(cm: Any) -> Any:
    return _enter(cm, addModuleCleanup)


def doModuleCleanups() -> None:
    if errors := _run_all(_module_cleanups):
        raise errors[0]


class _Run:
    """A test in progress. Skips and failures go to the result at once; the rest waits."""

    def __init__(self, test: TestCase, result: Any) -> None:
        self.test, self.result = test, result
        self.problems = 0
        self.expects_failure = False
        self.expected_failure: BaseException | None = None
        self.subtest: _SubTest | None = None

    def attempt(self, step: Callable[[], Any]) -> None:
        try:
            step()
        except KeyboardInterrupt:
            raise
        except _Abandon:
            pass
        except BaseException as error:
            self.record(error, self.test)

    def record(self, error: BaseException, part: Any) -> None:
        # What Sotto lacks is never the failure that a test expects.
        excused = self.expects_failure and not _sotto.is_unsupported(error)
        if excused and not isinstance(error, SkipTest):
            _sotto.expect(error)
            self.expected_failure = error
            return
        self.problems += 1
        if isinstance(error, SkipTest):
            self.result.addSkip(part, str(error))
        elif part is not self.test:
            self.result.addSubTest(self.test, part, triple(error))
        elif isinstance(error, self.test.failureException):
            self.result.addFailure(part, triple(error))
        else:
            self.result.addError(part, triple(error))

    def perform(self, method: Callable[[], Any], expects_failure: bool) -> None:
        test = self.test
        self.attempt(test.setUp)
        if not self.problems:
            self.expects_failure = expects_failure
            self.attempt(method)
            self.expects_failure = False
            self.attempt(test.tearDown)
        test.doCleanups()
        if self.problems:
            return
        if not expects_failure:
            self.result.addSuccess(test)
        elif self.expected_failure is not None:
            self.result.addExpectedFailure(test, triple(self.expected_failure))
        else:
            self.result.addUnexpectedSuccess(test)


class _SubTest:
    """Both the context manager that `subTest` returns and the test that the result is told of."""

    def __init__(self, test_case: TestCase, message: Any, params: dict[str, Any]) -> None:
        self.test_case, self._message, self.params = test_case, message, params
        self.failureException = test_case.failureException

    def __enter__(self) -> None:
        if run := self.test_case._outcome:
            self._outer, self._problems_before = run.subtest, run.problems
            run.subtest = self
            for name, value in self._outer.params.items() if self._outer else ():
                self.params.setdefault(name, value)

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        run = self.test_case._outcome
        if run is None:
            return False
        run.subtest = self._outer
        if isinstance(error, (KeyboardInterrupt, _Abandon)):
            return False
        if error is not None:
            run.record(error, self)
            if run.expected_failure is not None or getattr(run.result, "failfast", False):
                raise _Abandon
        elif run.problems == self._problems_before:
            run.result.addSubTest(self.test_case, self, None)
        return True

    def _subDescription(self) -> str:
        parts = [] if self._message is None else [f"[{self._message}]"]
        if self.params:
            parts.append(f"({', '.join(f'{k}={v!r}' for k, v in self.params.items())})")
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._subDescription()}"

    def shortDescription(self) -> str | None:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._subDescription()}"


class TestCase(Assertions):
    _outcome: _Run | None = None
    _class_cleanups: Cleanups = []

    def __init_subclass__(cls, **options: Any) -> None:
        cls._class_cleanups = []
        super().__init_subclass__(**options)

    def __init__(self, methodName: str = "runTest") -> None:
        if methodName != "runTest" and not hasattr(self, methodName):
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._testMethodName = methodName
        self._cleanups: Cleanups = []
        self._type_equality_funcs = {}

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def addCleanup(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append(lambda: function(*args, **kwargs))

    def enterContext(self, cm: Any) -> Any:
        return _enter(cm, self.addCleanup)

    def doCleanups(self) -> bool:
        run = self._outcome or _Run(self, TestResult())
        while self._cleanups:
            run.attempt(self._cleanups.pop())
        return not run.problems

    @classmethod
    def addClassCleanup(cls, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        cls._class_cleanups.append(lambda: function(*args, **kwargs))

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        return _enter(cm, cls.addClassCleanup)

    @classmethod
    def doClassCleanups(cls) -> None:
        cls.tearDown_exceptions = [triple(error) for error in _run_all(cls._class_cleanups)]

    tearDown_exceptions: Any = ()

    def skipTest(self, reason: str) -> None:
        raise SkipTest(reason)

    def subTest(self, msg: Any = None, **params: Any) -> _SubTest:
        return _SubTest(self, msg, params)

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def run(self, result: Any = None) -> Any:
        if result is None:
            result = self.defaultTestResult()
        method = getattr(self, self._testMethodName)

        def mark(name: str) -> Any:
            return getattr(self, name, None) or getattr(method, name, None)

        result.startTest(self)
        try:
            if mark("__unittest_skip__"):
                result.addSkip(self, mark("__unittest_skip_why__") or "")
            else:
                self._outcome = _Run(self, result)
                self._outcome.perform(method, bool(mark("__unittest_expecting_failure__")))
        finally:
            self._outcome = None
            result.stopTest(self)
        return result

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def debug(self) -> None:
        self.setUp()
        getattr(self, self._testMethodName)()
        self.tearDown()
        while self._cleanups:
            self._cleanups.pop()()

    def countTestCases(self) -> int:
        return 1

    def id(self) -> str:
        return f"{class_name(type(self))}.{self._testMethodName}"

    def shortDescription(self) -> str | None:
        method = getattr(self, self._testMethodName, None)
        text = method and method.__doc__
        return text.strip().partition("\n")[0].strip() if text else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TestCase) or type(other) is not type(self):
            return NotImplemented
        return self._testMethodName == other._testMethodName

    def __hash__(self) -> int:
        return hash((type(self), self._testMethodName))

    def __str__(self) -> str:
        return f"{self._testMethodName} ({TestCase.id(self)})"

    def __repr__(self) -> str:
        return f"<{class_name(type(self))} testMethod={self._testMethodName}>"

"""The record of a run."""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TestResult:
    """An `err` is a triple as from `sys.exc_info()`. It is kept as text, to free its frames."""

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.testsRun = 0
        self.failures: list[tuple[Any, str]] = []
        self.errors: list[tuple[Any, str]] = []
        self.skipped: list[tuple[Any, str]] = []
        self.expectedFailures: list[tuple[Any, str]] = []
        self.unexpectedSuccesses: list[Any] = []
        self.failfast = False
        self.shouldStop = False

    def startTestRun(self) -> None:
        pass

    def stopTestRun(self) -> None:
        pass

    def startTest(self, test: Any) -> None:
        self.testsRun += 1

    def stopTest(self, test: Any) -> None:
        pass

    def addSuccess(self, test: Any) -> None:
        pass

    def addFailure(self, test: Any, err: Any) -> None:
        self.__add_exception(self.failures, test, err)

    def addError(self, test: Any, err: Any) -> None:
        self.__add_exception(self.errors, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            problems = self.failures if issubclass(err[0], test.failureException) else self.errors
            self.__add_exception(problems, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, self._exc_info_to_string(err, test)))

    def addUnexpectedSuccess(self, test: Any) -> None:
        _sotto.note_failed_test(AssertionError(f"{test} passed, but is expected to fail"))
        self.__add_problem(self.unexpectedSuccesses, test)

    def printErrors(self) -> None:
        pass

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or self.unexpectedSuccesses)

    def stop(self) -> None:
        self.shouldStop = True

    def __add_exception(self, problems: list[Any], test: Any, err: Any) -> None:
        _sotto.note_failed_test(err[1])
        self.__add_problem(problems, (test, self._exc_info_to_string(err, test)))

    def __add_problem(self, problems: list[Any], problem: Any) -> None:
        problems.append(problem)
        if self.failfast:
            self.stop()

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        return _sotto.format_exception(err[1])

    def __repr__(self) -> str:
        return (
            f"<{type(self).__module__}.{type(self).__qualname__} run={self.testsRun} "
            f"errors={len(self.errors)} failures={len(self.failures)}>"
        )

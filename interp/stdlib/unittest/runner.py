"""Runs tests and reports them as text; `main` does so for a whole program."""

from __future__ import annotations

import sys
import time

import _sotto

from .loader import TestLoader, _import, defaultTestLoader
from .result import TestResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RULE_WIDTH = 70


class TextTestResult(TestResult):
    separator1 = "=" * _RULE_WIDTH
    separator2 = "-" * _RULE_WIDTH

    def __init__(self, stream: Any, descriptions: bool, verbosity: int) -> None:
        super().__init__()
        self.stream, self.descriptions = stream, descriptions
        self.showAll, self.dots = verbosity > 1, verbosity == 1
        # The first exception that came from a feature that Sotto lacks.
        self._lack: BaseException | None = None
        self.__announced: Any = None

    def getDescription(self, test: Any) -> str:
        summary = self.descriptions and test.shortDescription()
        return f"{test}\n{summary}" if summary else str(test)

    def __write(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()

    def __announce(self, test: Any) -> None:
        indent = "  " if hasattr(test, "test_case") else ""
        start = "" if self.__announced is None else "\n"
        self.__write(f"{start}{indent}{self.getDescription(test)} ... ")
        self.__announced = test

    def __report(self, test: Any, letter: str, word: str) -> None:
        if self.showAll:
            if self.__announced is not test:
                self.__announce(test)
            self.__write(f"{word}\n")
            self.__announced = None
        elif self.dots:
            self.__write(letter)

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        if self._lack is None and _sotto.is_unsupported(err[1]):
            self._lack = err[1]
        return super()._exc_info_to_string(err, test)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self.showAll:
            self.__announce(test)

    def addSuccess(self, test: Any) -> None:
        self.__report(test, ".", "ok")

    def addFailure(self, test: Any, err: Any) -> None:
        super().addFailure(test, err)
        self.__report(test, "F", "FAIL")

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self.__report(test, "E", "ERROR")

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err is not None:
            word = "FAIL" if issubclass(err[0], test.failureException) else "ERROR"
            self.__report(subtest, word[0], word)

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self.__report(test, "s", f"skipped {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self.__report(test, "x", "expected failure")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self.__report(test, "u", "unexpected success")

    def printErrors(self) -> None:
        if self.dots or self.showAll:
            self.__write("\n")
        for word, problems in (("ERROR", self.errors), ("FAIL", self.failures)):
            for test, text in problems:
                heading = f"{word}: {self.getDescription(test)}"
                self.__write(f"{self.separator1}\n{heading}\n{self.separator2}\n{text}\n")
        if self.unexpectedSuccesses:
            self.__write(f"{self.separator1}\n")
        for test in self.unexpectedSuccesses:
            self.__write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")


def _verdict(result: TestResult) -> str:
    counts = ", ".join(
        f"{label}={len(tests)}"
        for label, tests in (
            ("failures", result.failures),
            ("errors", result.errors),
            ("skipped", result.skipped),
            ("expected failures", result.expectedFailures),
            ("unexpected successes", result.unexpectedSuccesses),
        )
        if tests
    )
    word = "OK" if result.wasSuccessful() else "FAILED"
    return f"{word} ({counts})" if counts else word


class TextTestRunner:
    resultclass: Any = TextTestResult

    def __init__(
        self,
        stream: Any = None,
        descriptions: bool = True,
        verbosity: int = 1,
        failfast: bool = False,
        buffer: bool = False,
        resultclass: Any = None,
        warnings: Any = None,
    ) -> None:
        if buffer or warnings:
            raise _sotto.unsupported("the `buffer` and `warnings` options of unittest")
        self.stream = sys.stderr if stream is None else stream
        self.descriptions, self.verbosity, self.failfast = descriptions, verbosity, failfast
        self.resultclass = resultclass or self.resultclass

    def run(self, test: Any) -> Any:
        result = self.resultclass(self.stream, self.descriptions, self.verbosity)
        result.failfast = self.failfast
        started = time.perf_counter()
        result.startTestRun()
        try:
            test(result)
        finally:
            result.stopTestRun()
        seconds = time.perf_counter() - started
        result.printErrors()
        tests = "1 test" if result.testsRun == 1 else f"{result.testsRun} tests"
        self.stream.write(
            f"{'-' * _RULE_WIDTH}\nRan {tests} in {seconds:.3f}s\n\n{_verdict(result)}\n"
        )
        self.stream.flush()
        return result


def _is_letters(word: str) -> bool:
    return word.startswith("-") and not word.startswith("--")


class TestProgram:
    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: list[str] | None = None,
        testRunner: Any = None,
        testLoader: TestLoader = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: bool | None = None,
        catchbreak: bool | None = None,
        buffer: bool | None = None,
        warnings: Any = None,
    ) -> None:
        if catchbreak:
            raise _sotto.unsupported("the `catchbreak` option of unittest")
        self.module = _import(module) if isinstance(module, str) else module
        self.verbosity, self.failfast, self.testLoader = verbosity, bool(failfast), testLoader
        defaults = [defaultTest] if isinstance(defaultTest, str) else defaultTest
        if names := self.__read_arguments(sys.argv if argv is None else argv) or defaults:
            self.test = testLoader.loadTestsFromNames(names, self.module)
        else:
            self.test = testLoader.loadTestsFromModule(self.module)
        runner = testRunner or TextTestRunner
        if isinstance(runner, type):
            runner = runner(
                verbosity=self.verbosity, failfast=self.failfast, buffer=buffer, warnings=warnings
            )
        self.result = runner.run(self.test)
        if exit:
            # A missing feature means that there is no verdict, which has its own exit code.
            lack = getattr(self.result, "_lack", None)
            raise lack or SystemExit(int(not self.result.wasSuccessful()))

    def __read_arguments(self, argv: list[str]) -> list[str]:
        """Applies the options, and returns the names of the tests to run."""
        names, patterns = [], []
        words = iter(argv[1:])
        for word in words:
            if word in ("-v", "--verbose"):
                self.verbosity = 2
            elif word in ("-q", "--quiet"):
                self.verbosity = 0
            elif word in ("-f", "--failfast"):
                self.failfast = True
            elif word == "-k":
                pattern = next(words, "")
                patterns.append(pattern if "*" in pattern else f"*{pattern}*")
            elif word in ("--locals", "--catch", "--buffer", "--help") or _is_letters(word):
                raise _sotto.unsupported(f"the unittest option {word}")
            elif word.startswith("-"):
                hint = "Sotto's own options come before the file"
                print(f"{argv[0]}: error: unrecognized arguments: {word}; {hint}", file=sys.stderr)
                raise SystemExit(2)
            else:
                names.append(word)
        if patterns:
            self.testLoader.testNamePatterns = patterns
        return names


main = TestProgram

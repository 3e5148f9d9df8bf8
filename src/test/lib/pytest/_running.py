"""Running one test: its marks, its fixtures, and what its ending means."""

from __future__ import annotations

import builtins
import inspect
import os
import sys
import unittest
import warnings

import _sotto

from ._explain import explain
from ._fixtures import FixtureRequest
from ._installed import check_hypothesis, check_marks
from ._monkeypatch import resolve
from ._nodes import wide_fixtures
from ._outcomes import Exit, Failed, Skipped, XFailed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._fixtures import Stack
    from ._marks import Mark
    from ._nodes import Item


def _reason_if_it_holds(item: Item, mark: Mark) -> str | None:
    reason = mark.kwargs.get("reason")
    if mark.name == "skip":
        return str(mark.args[0] if mark.args else reason or "unconditional skip")
    conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else mark.args
    for condition in conditions or [True]:
        if isinstance(condition, str):
            names = {"os": os, "sys": sys, "config": item.config} | vars(item.module)
            if eval(condition, names):
                return str(reason or f"condition: {condition}")
        elif condition:
            if reason is None and conditions:
                raise Failed(f"the mark {mark.name} needs reason=STRING with such a condition")
            return str(reason or "")
    return None


def _first_that_holds(item: Item, *names: str) -> tuple[Mark, str] | None:
    for mark in item.marks:
        if mark.name in names and (reason := _reason_if_it_holds(item, mark)) is not None:
            return mark, reason
    return None


def _filter_warnings(rule: str) -> None:
    action, message, name, module, line = [it.strip() for it in (rule + "::::").split(":")[:5]]
    try:
        category = resolve(name) if "." in name else getattr(builtins, name or "Warning")
    except NotImplementedError:
        if not name.startswith("pytest."):
            raise
        return  # Nothing here gives pytest's own warnings.
    warnings.filterwarnings(action or "default", message, category, module, int(line or 0))  # type: ignore[arg-type]


class Run:
    """What becomes of a test. To one of unittest's, this is its result."""

    failfast = shouldStop = False

    def __init__(self) -> None:
        self.problems: list[BaseException] = []
        self.skip_reason: str | None = None
        self.has_exited = False

    def note(self, error: BaseException) -> None:
        if isinstance(error, (Skipped, unittest.SkipTest)):
            self.skip_reason = str(error)
        elif isinstance(error, XFailed):
            self.skip_reason = f"expected failure: {error}".removesuffix(": ")
        else:
            explain(error)
            self.problems.append(error)
            self.has_exited |= isinstance(error, Exit)

    def attempt(self, step: Callable[[], object]) -> bool:
        try:
            step()
            return True
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.note(error)
            return False

    def addError(self, test: Any, err: Any) -> None:
        self.note(err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            err[1].add_note(f"in {subtest.id().removeprefix(f'{type(test).__module__}.')}")
            self.note(err[1])

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.problems.append(AssertionError("the test passed, but is marked as expected to fail"))

    def addSkip(self, test: Any, reason: str) -> None:
        if not hasattr(test, "test_case"):  # a subtest
            self.skip_reason = reason

    def _ignore(self, *args: Any) -> None:
        pass

    startTest = stopTest = addSuccess = addExpectedFailure = _ignore


class TestRun(Run):
    def __init__(self, item: Item, stack: Stack, hooks: Callable[[str], list[Any]]) -> None:
        super().__init__()
        self.item, self.hooks = item, hooks
        self.request = FixtureRequest(stack, item)

    def prepare(self) -> bool:
        """All that comes before `setUpModule` and `setUpClass`. Says whether to go on."""
        return self.attempt(self._prepare)

    def _prepare(self) -> None:
        item = self.item
        if skip := _first_that_holds(item, "skip", "skipif"):
            raise Skipped(skip[1])
        if (xfail := _first_that_holds(item, "xfail")) and not xfail[0].kwargs.get("run", True):
            raise XFailed(f"not run; {xfail[1]}")
        check_marks(item)
        check_hypothesis(item)
        for hook in self.hooks("pytest_runtest_setup"):
            hook(item=item)
        item.instance = item.case if item.case is not None else item.cls and item.cls()
        for name in wide_fixtures(item):
            self.request.getfixturevalue(name)

    def _call(self) -> None:
        item = self.item
        values = {name: self.request.getfixturevalue(name) for name in item.fixturenames}
        function = getattr(item.instance, item.originalname) if item.cls else item.function
        if inspect.isgeneratorfunction(function):
            raise Failed("a test that has `yield` in it never runs")
        if item.case is not None:
            item.case(self)
        else:
            function(**{name: values[name] for name in item.arguments})

    def call(self) -> None:
        marked = [
            rule
            for it in reversed(self.item.marks)
            if it.name == "filterwarnings"
            for rule in it.args
        ]
        rules = [*self.item.config.getini("filterwarnings"), *marked]
        if rules:
            with warnings.catch_warnings():
                if self.attempt(lambda: list(map(_filter_warnings, rules))):
                    self.attempt(self._call)
        else:
            self.attempt(self._call)

    def judge(self) -> None:
        """Applies `xfail`. What Sotto lacks is never the failure that a test expects."""
        if self.skip_reason is not None or not (xfail := _first_that_holds(self.item, "xfail")):
            return
        (mark, reason), config = xfail, self.item.config
        expected = mark.kwargs.get("raises") or BaseException
        if not self.problems:
            is_strict = any(map(config.is_set, ("xfail_strict", "strict_xfail", "strict")))
            if mark.kwargs.get("strict", is_strict):
                self.addUnexpectedSuccess(None)
        elif all(
            isinstance(it, expected) and not _sotto.is_unsupported(it) for it in self.problems
        ):
            for problem in self.problems:
                _sotto.expect(problem)
            self.problems = []
            self.note(XFailed(reason))

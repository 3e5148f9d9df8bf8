"""Runs the tests of one module for `sotto test`, and shows what each did to the tracer."""

from __future__ import annotations

import time
import unittest

import _capture
import _sotto
import _swallowed
import sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_COLOURS = {"ok": 32, "FAIL": 31, "skip": 33, "LACKS": 35}
_MOST_GUARDS_SHOWN = 8
_COUNTED = (("translations", "translation"), ("breaks", "break"), ("fallbacks", "fallback"))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


class _Result(unittest.TestResult):
    """Prints a line as each test ends. However many subtests fail, a test counts once."""

    def __init__(self, module_name: str, colour: bool) -> None:
        super().__init__()
        self.prefix = module_name + "."
        self.colour = colour
        self.rows: list[tuple[Any, ...]] = []
        self.start = 0.0
        self.running: Any = None
        self.before: dict[str, int] = {}
        self.problems: list[BaseException] = []
        self.skip_reason: str | None = None

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        self.running = test
        self.before = _capture.counts()
        self.start = time.perf_counter()

    def stopTest(self, test: Any) -> None:
        now = _capture.counts()
        counts = tuple(now[key] - self.before[key] for key, _ in _COUNTED)
        self.show(test, time.perf_counter() - self.start, counts)
        self.running = None

    def show(self, test: Any, seconds: float = 0.0, counts: tuple[int, ...] = (0, 0, 0)) -> None:
        for problem in self.problems:
            _sotto.expect(problem)
        swallowed = _swallowed.take()
        self.problems += swallowed
        if self.problems:
            lacks = map(_sotto.is_unsupported, self.problems)
            is_misled = any(map(_sotto.is_unsupported, swallowed))
            verdict = "LACKS" if is_misled or all(lacks) else "FAIL"
        else:
            verdict = "ok" if self.skip_reason is None else "skip"
        note = ", ".join(
            _counted(n, noun) for n, (_, noun) in zip(counts, _COUNTED, strict=True) if n
        )
        label = f"\033[{_COLOURS[verdict]}m{verdict:5}\033[0m" if self.colour else f"{verdict:5}"
        name = test.id().removeprefix(self.prefix)
        print(f"  {label} {name:<64} {self.skip_reason or note}".rstrip())
        details = "".join(map(_sotto.format_exception, self.problems))
        for line in details.splitlines():
            print(f"        {line}".rstrip())

        owner, _, method = name.partition(".") if self.running else ("", "", name)
        problem = self.problems[0] if self.problems else None
        names = (self.prefix + owner).rstrip("."), method or name
        details = details or str(self.skip_reason or "")
        self.rows.append((*names, verdict, problem, details, seconds, *counts))
        self.problems, self.skip_reason = [], None

    def addError(self, test: Any, err: Any) -> None:
        self.problems.append(err[1])
        if self.running is None:  # in a fixture of a class or module
            self.show(test)

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            err[1].add_note(f"in {subtest.id().removeprefix(self.prefix)}")
            self.addError(test, err)

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.problems.append(AssertionError("the test passed, but is marked as expected to fail"))

    def addSkip(self, test: Any, reason: str) -> None:
        if self.running is None or test is self.running:
            self.skip_reason = reason
        if self.running is None:
            self.show(test)


def _show_misses(misses: list[sotto.Miss]) -> None:
    """One line for each guard, with its first miss. The report has them all."""
    by_guard: dict[tuple[str, int, str], list[sotto.Miss]] = {}
    for miss in misses:
        by_guard.setdefault((miss.file, miss.line, miss.source), []).append(miss)
    for first, *others in list(by_guard.values())[:_MOST_GUARDS_SHOWN]:
        change = f"{first.source} was {first.was}, now {first.now}"
        print(f"  miss  {first.file}:{first.line}:{first.column}: {change}, {1 + len(others)}x")
    if len(by_guard) > _MOST_GUARDS_SHOWN:
        print(f"  miss  at {_counted(len(by_guard) - _MOST_GUARDS_SHOWN, 'more guard')}")


def _show_sites(events: sotto.Events) -> None:
    for row in events.breaks:
        culprit = f" ({row.detail})" if row.detail else ""
        print(f"  break {row.file}:{row.line}:{row.column}: {row.code}{culprit}, {row.count}x")
    for site in events.fallbacks:
        print(f"  fallback {site.file}:{site.line}:{site.column}: {site.code}, {site.count}x")


def run_module(module: Any, colour: bool) -> list[tuple[Any, ...]]:
    """Returns a row for each test, as src/test_results.c reads them."""
    result = _Result(module.__name__, colour)
    with sotto.record() as events:
        unittest.defaultTestLoader.loadTestsFromModule(module).run(result)
    _show_sites(events)
    _show_misses(events.misses)
    return result.rows

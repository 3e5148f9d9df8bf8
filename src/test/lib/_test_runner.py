"""Runs files of tests for `sotto test`, and shows what each test did to the tracer."""

from __future__ import annotations

import os
import sys
import time
from functools import partial
from unittest import SkipTest
from unittest.suite import _Fixtures  # type: ignore[attr-defined]

import _capture
import _sotto
import _swallowed
import sotto
from pytest._choose import is_named, word_filter
from pytest._collect import Collector, find_files
from pytest._config import config_for, fits
from pytest._explain import explain
from pytest._fixtures import Stack
from pytest._installed import check_plug_ins
from pytest._loading import World, call_hook, conftests_of, load
from pytest._nodes import Item
from pytest._outcomes import Failed, Skipped
from pytest._running import Run, TestRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PASSED, _SKIPPED, _FAILED, _LACKS = range(4)  # as in src/test/test_results.h
_MOST_GUARDS_SHOWN = 8
_COUNTED = (("translations", "translation"), ("breaks", "break"), ("fallbacks", "fallback"))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


class _Rows:
    """Prints a line as each test ends. However many subtests fail, a test counts once."""

    def __init__(self, labels: tuple[str, ...], stops_at_failure: bool) -> None:
        self.labels, self.stops_at_failure = labels, stops_at_failure
        self.out = sys.stdout  # a test may replace it
        self.module_name = ""
        self.rows: list[tuple[Any, ...]] = []
        self.must_stop = self.has_exited = False
        self.begin()

    def begin(self) -> None:
        self.before, self.start = _capture.counts(), time.perf_counter()

    def _verdict(self, run: Run) -> int:
        for problem in run.problems:
            _sotto.expect(problem)
        swallowed = _swallowed.take()
        run.problems += swallowed
        if not run.problems:
            return _PASSED if run.skip_reason is None else _SKIPPED
        self.has_exited |= run.has_exited
        self.must_stop |= self.stops_at_failure or run.has_exited
        is_misled = any(map(_sotto.is_unsupported, swallowed))
        return _LACKS if is_misled or all(map(_sotto.is_unsupported, run.problems)) else _FAILED

    def add(self, run: Run, *names: str) -> None:
        seconds, now = time.perf_counter() - self.start, _capture.counts()
        counts = tuple(now[key] - self.before[key] for key, _ in _COUNTED)
        verdict = self._verdict(run)
        note = ", ".join(
            _counted(n, noun) for n, (_, noun) in zip(counts, _COUNTED, strict=True) if n
        )
        self.show(f"{self.labels[verdict]} {'.'.join(names):<64} {run.skip_reason or note}")
        details = "".join(map(_sotto.format_exception, run.problems))
        for line in details.splitlines():
            self.show(f"      {line}")

        problem = run.problems[0] if run.problems else None
        if isinstance(problem, Failed):  # to a tool, it is a failed assertion
            problem = AssertionError(problem.msg).with_traceback(problem.__traceback__)
        owner = ".".join([self.module_name, *names[:-1]])
        details = details or str(run.skip_reason or "")
        self.rows.append((owner, names[-1], verdict, problem, details, seconds, *counts))
        self.begin()

    def add_if_amiss(self, errors: list[BaseException], name: str) -> None:
        """For what happens outside any test."""
        run = Run()
        for error in errors or _swallowed.take():
            run.note(error)
        if run.problems or run.skip_reason is not None:
            self.add(run, name)

    def show(self, line: str) -> None:
        print(f"  {line}".rstrip(), file=self.out)

    # unittest tells of the fixtures of classes and modules through these.

    def addError(self, step: Any, err: Any) -> None:
        self.add_if_amiss([err[1]], step.id())

    def addSkip(self, step: Any, reason: str) -> None:
        self.add_if_amiss([Skipped(reason)], step.id())

    def _show_misses(self, misses: list[sotto.Miss]) -> None:
        """One line for each guard, with its first miss. The report has them all."""
        by_guard: dict[tuple[str, int, str], list[sotto.Miss]] = {}
        for miss in misses:
            by_guard.setdefault((miss.file, miss.line, miss.source), []).append(miss)
        for first, *others in list(by_guard.values())[:_MOST_GUARDS_SHOWN]:
            change = f"{first.source} was {first.was}, now {first.now}"
            self.show(
                f"miss  {first.file}:{first.line}:{first.column}: {change}, {1 + len(others)}x"
            )
        if len(by_guard) > _MOST_GUARDS_SHOWN:
            self.show(f"miss  at {_counted(len(by_guard) - _MOST_GUARDS_SHOWN, 'more guard')}")

    def show_events(self, events: sotto.Events) -> None:
        for row in events.breaks:
            culprit = f" ({row.detail})" if row.detail else ""
            self.show(
                f"break {row.file}:{row.line}:{row.column}: {row.code}{culprit}, {row.count}x"
            )
        for site in events.fallbacks:
            self.show(f"fallback {site.file}:{site.line}:{site.column}: {site.code}, {site.count}x")
        self._show_misses(events.misses)


class Session:
    """What src/test/test.c calls. It is made in the folder where the run begins."""

    def __init__(self, keywords: str, stops_at_failure: bool, labels: tuple[str, ...]) -> None:
        try:
            self._is_chosen = word_filter(keywords)
        except ValueError as error:
            raise SystemExit(f"sotto: {error}") from None
        self._rows = _Rows(labels, stops_at_failure)
        self._start, self._search_path = os.getcwd(), sys.path[1:]
        self._stack = Stack()
        self._world: World | None = None

    has_exited = property(lambda self: self._rows.has_exited)

    def find(self, folder: str) -> list[str]:
        return list(find_files(folder, set()))

    def take_rows(self) -> tuple[tuple[Any, ...], ...]:
        """A row for each test since the last call, as src/test/test_results.c reads them."""
        rows, self._rows.rows = self._rows.rows, []
        return tuple(rows)

    def leave(self, path: str | None) -> None:
        """Ends what the file at `path` does not share with the last. None ends everything."""
        os.chdir(self._start)
        file = path and os.path.abspath(path)
        root = file and next(iter(conftests_of(file, self._start)), None)
        world = self._world
        stays = world is not None and root is not None and root == world.root
        errors = self._stack.tear_down(lambda it: stays and it.outlasts(file or ""))
        if world and not stays:
            run = Run()
            for _, hook in world.members(None, "pytest_unconfigure"):
                run.attempt(partial(call_hook, hook, config=world.config))
            errors += run.problems
            self._world = None
        self._rows.add_if_amiss(errors, "(teardown)")
        os.chdir(self._start)
        _capture.clear_cache()
        if not stays:
            _sotto.forget_user_modules()
            for helper in [name for name in sys.modules if name.startswith("test")]:
                del sys.modules[helper]  # the next file may have its own

    def _collect(self, path: str) -> list[Item] | None:
        """None if a conftest leaves the file out."""
        file = os.path.abspath(path)
        config, conftests = config_for(os.path.dirname(file)), conftests_of(file, self._start)
        root = conftests[0] if conftests else None
        world = self._world = self._world or World(root, config, self._search_path)
        table = world.enter(conftests, self._start)
        self._hooks = lambda name: [
            partial(call_hook, hook) for _, hook in world.members(conftests, name)
        ]
        for name in ("collect_ignore", "collect_ignore_glob"):
            for folder, patterns in world.members(conftests, name):
                ignored = [os.path.normpath(os.path.join(folder, it)) for it in patterns]
                if any(fits(file, it) or fits(file, f"{it}/*") for it in ignored):
                    return None
        os.chdir(self._start)
        module, code = load(path)
        base = Item(config=world.config, table=table, file=file, start=self._start, module=module)
        generators = [hook for _, hook in world.members(conftests, "pytest_generate_tests")]
        collector = Collector(base, code, generators)
        items = collector.collect()
        if not collector.is_for_unittest:
            config.check()
            check_plug_ins(config)
        for hook in self._hooks("pytest_collection_modifyitems") if items else ():
            hook(config=world.config, items=items, session=None)
            if not items:
                return None
        return items

    def run_file(self, path: str, name: str, is_found: bool) -> str | None:
        """Returns why the file gives no verdict, if it does not. Raises if it cannot be loaded.

        One that `is_found` in a folder under a name such as `testing.py` need have no tests.
        """
        rows = self._rows
        rows.module_name = os.path.splitext(os.path.basename(path))[0]
        sys.argv[:] = [path]
        try:
            items = self._collect(path)
        except (Skipped, SkipTest) as reason:
            if not getattr(reason, "allow_module_level", True):
                raise Failed("pytest.skip outside a test needs allow_module_level=True") from None
            rows.add_if_amiss([reason], "(import)")
            return None
        except AssertionError as error:
            explain(error)
            raise
        rows.add_if_amiss([], "(import)")
        if not items:
            is_helper = is_found and not fits(os.path.basename(path), "test_*.py")
            return None if items is None or is_helper else "has no tests"
        if name and not (items := [item for item in items if is_named(item, name)]):
            return f"has no test {name}"
        is_marked = word_filter(items[0].config.mark_expression(), of_marks=True)
        with sotto.record() as events:
            self._run_items([it for it in items if self._is_chosen(it) and is_marked(it)])
        rows.show_events(events)
        return None

    def _run_items(self, items: list[Item]) -> None:
        rows, stack = self._rows, self._stack
        fixtures = _Fixtures(rows)
        # Stands for the class of a test that is not unittest's, so that `setUpModule` runs for it.
        plain = type("Plain", (), {"__module__": items[0].module.__name__}) if items else None
        for item, following in zip(items, [*items[1:], None], strict=False):
            if rows.must_stop:
                break
            rows.begin()
            run = TestRun(item, stack, self._hooks)
            if is_prepared := run.prepare():
                if not fixtures.prepare(plain if item.case is None else item.cls):
                    continue
                run.call()
            run.attempt(run.judge)
            for hook in self._hooks("pytest_runtest_teardown") if is_prepared else ():
                run.attempt(partial(hook, item=item, nextitem=following))
            for error in stack.tear_down(partial(_stays, following=following)):
                run.note(error)
            item.instance = item.case = None
            rows.add(run, *item.classes, item.name)
        fixtures.finish()


def _stays(value: Any, following: Item | None) -> bool:
    """At the end of a file, the fixtures of a module wait for `tearDownModule`."""
    if following is None:
        return value.fixture is not None and value.fixture.scope not in ("class", "function")
    return value.serves(following)

"""Runs the program as Python would, with a probe on the framework that it imports."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import gc
import importlib
import importlib.machinery
import importlib.util
import io
import os
import runpy
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any, NoReturn

from . import places, stand_ins, targets
from .children import Children
from .record import Record, summary_of


def _refuse(record: Record, reason: str) -> NoReturn:
    record.save(refusal=reason)
    sys.stdout.flush()
    os._exit(2)


class _Prober:
    """A finder. It lets the program set the environment before it imports its framework."""

    def __init__(self, record: Record, judges: dict[str, dict[str, str]]) -> None:
        self.record, self.judges = record, judges
        self.absent: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.judges or self.record.judge:
            return None
        finders = [
            each for each in sys.meta_path if each is not self and hasattr(each, "find_spec")
        ]
        spec: Any = next(filter(None, (each.find_spec(name, path) for each in finders)), None)
        if spec is None or spec.origin is None:
            self.absent.add(name)
            return None
        execute = spec.loader.exec_module

        def execute_and_attach(module: ModuleType) -> None:
            self._attach(name, lambda: execute(module))

        spec.loader.exec_module = execute_and_attach
        return spec

    def refuse_for_absence(self, packages: list[str]) -> NoReturn:
        titles = " or ".join(self.judges[name]["title"] for name in packages)
        _refuse(self.record, f"{titles} is not installed for {sys.executable}; see --python")

    def _attach(self, package: str, load: Callable[[], None]) -> None:
        judge, probe = self.judges[package], importlib.import_module(f"_probe_{package}")
        self.record.judge = judge["name"]
        try:
            load()
        except Exception as error:
            _refuse(self.record, f"{judge['title']} cannot be imported: {summary_of(error)}")
        gc.freeze()  # A tracer may collect garbage after each translation.
        self.record.attaching = lambda: self._attaching(package)
        with self._attaching(package):
            self.record.version = probe.attach(self.record)
        stand_ins.follow(package, probe)
        self.record.save()

    @contextlib.contextmanager
    def _attaching(self, package: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            judge = self.judges[package]
            version = getattr(sys.modules[package], "__version__", "of no version")
            _refuse(
                self.record,
                f"{judge['title']} {version} is not one whose tracer Sotto can watch "
                f"({summary_of(error)}); it can watch {judge['version']}",
            )


class _CopiedInput(io.RawIOBase):
    """Keeps what the program reads, for Sotto's own run of it."""

    def __init__(self, copy: int) -> None:
        self.copy, self.name = copy, "<stdin>"

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def isatty(self) -> bool:
        return os.isatty(0)

    def readinto(self, buffer: Any) -> int:
        size = os.readv(0, [buffer])
        os.write(self.copy, buffer[:size])
        return size


def _watch_tests(record: Record) -> None:
    """A failed test counts, whatever the program makes of it."""

    def noting(original: Callable[..., None]) -> Callable[..., None]:
        def note(result: Any, *details: Any) -> None:
            if details[-1] and not any(it["code"] == "program-failed" for it in record.verdicts):
                error = details[-1][1]
                stack = record.users_places(record.raising_steps(error))
                record.add_verdict(
                    "program-failed", f"a test failed with {summary_of(error)}", stack
                )
            original(result, *details)

        return note

    for name in ("addError", "addFailure", "addSubTest"):
        setattr(unittest.TestResult, name, noting(getattr(unittest.TestResult, name)))


def _run_file(path: str, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    loader = importlib.machinery.SourceFileLoader(name, os.path.abspath(path))
    vars(module).update(__file__=loader.path, __loader__=loader, __builtins__=builtins)
    exec(targets.compile_source(loader.get_data(loader.path), loader.path), vars(module))
    return module


def _run_typed(text: str) -> ModuleType:
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__builtins__=builtins)
    exec(places.adopt_typed(text, targets.compile_source(text, "<string>")), vars(module))
    return module


def _run(request: dict[str, Any]) -> None:
    name, code, model = (request[key] for key in ("module", "code", "model"))
    sys.argv[:2] = [] if request["is_file"] else ["-m" if name else "-c"]
    file = sys.argv[0] if request["is_file"] else ""
    if file:
        sys.path.insert(0, os.path.dirname(os.path.realpath(file)))
    else:
        sys.path.insert(0, os.getcwd() if name else "")
    if model is not None:
        import _models

        if code is not None:
            module = _run_typed(code)
        elif name := name or _models.name_in_package(file):
            module = importlib.import_module(name)
        else:
            module = _run_file(file, request["main_name"])
        _models.run_model(module, model, _models.parse_inputs(request["inputs"]))
    elif name:
        sys.modules["__main__"] = ModuleType("__main__")
        runpy._run_module_as_main(name)  # type: ignore[attr-defined]
    else:
        _run_file(file, "__main__") if file else _run_typed(code)


def _is_ours(code: CodeType) -> bool:
    return code.co_filename.startswith("<sotto")


def _note_ending(record: Record, error: BaseException) -> None:
    stack = record.users_places(record.raising_steps(error))
    if isinstance(error, SystemExit):
        if not isinstance(error.code, int | None):
            print(error.code, file=sys.stderr)
        code = error.code if isinstance(error.code, int | None) else 1
        if code:
            record.add_verdict("program-failed", f"the program exited with code {code}", stack)
        return
    link = error.__traceback__
    while link and _is_ours(link.tb_frame.f_code):
        link = link.tb_next
    if sys.excepthook is sys.__excepthook__:
        traceback.print_exception(type(error), error, link)
    else:
        sys.excepthook(type(error), error, link)
    if event := getattr(error, "sotto_event", None):
        event.is_fatal = True
    elif not isinstance(error, record.promise_error) or record.promise_error is AssertionError:
        record.add_verdict("program-failed", summary_of(error), stack)


def _add_last_verdicts(record: Record) -> None:
    stand_ins.add_broken_promises(record)
    if record.verdicts or any(event.is_fatal for event in record.events):
        return
    if not any(event.effect == "error" for event in record.events):
        for it in record.functions.values():
            if len(it.failures) == it.calls:
                summary, stack = it.failures[0]
                message = f"every call of {it.name} raised; the first, {summary}"
                record.add_verdict("always-raised", message, stack)
    targets.add_verdicts(record)
    if not record.verdicts and not record.events and not record.translations:
        record.add_verdict("nothing-captured", "the program captured nothing", [])


def main(request: dict[str, Any]) -> None:
    for descriptor in (request["record"], request["input_copy"]):
        os.set_inheritable(descriptor, False)
    record, is_interrupted = Record(request["record"]), False
    prober = _Prober(record, request["judges"])
    places.frameworks += prober.judges
    if not any(map(importlib.util.find_spec, prober.judges)):
        prober.refuse_for_absence(list(prober.judges))
    stand_ins.install(record, list(prober.judges))
    sys.meta_path.insert(0, prober)
    if sys.stdin is not None:
        copied = io.BufferedReader(_CopiedInput(request["input_copy"]))
        sys.stdin = io.TextIOWrapper(copied, sys.stdin.encoding, sys.stdin.errors, newline="\n")
    targets.install(record, request["captures"], request["main_name"])
    _watch_tests(record)
    children = Children(record)

    @atexit.register  # So it runs after the program's own exit functions.
    def finish() -> None:
        if prober.absent and not record.judge:
            prober.refuse_for_absence(sorted(prober.absent))
        children.finish()
        if record.doubts and not record.judge:
            _refuse(record, record.doubts[0]["message"])
        has_failed = bool(record.verdicts)
        _add_last_verdicts(record)
        record.save(has_ended=True, has_failed=has_failed, is_interrupted=is_interrupted)

    record.save()
    try:
        _run(request)
    except BaseException as error:
        is_interrupted = isinstance(error, KeyboardInterrupt)
        _note_ending(record, error)

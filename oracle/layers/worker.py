"""Captures cases with Paddle's SOT: `worker.py RESULTS NAME...` adds a line of JSON for each.

Paddle is imported once. Each folder's modules are imported in a fork of that process, and each case
runs in a fork of that one, so it starts with empty caches and may crash.
"""

import contextlib
import functools
import gc
import inspect
import json
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

import driver
import paddle
import sets
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from paddle.jit.sot.opcode_translator.executor.opcode_executor import (
    OpcodeExecutor,
    OpcodeExecutorBase,
)
from paddle.jit.sot.opcode_translator.executor.virtual_frame import VirtualFrame
from paddle.jit.sot.utils import exceptions
from paddle_worker import LazyBuiltins, hurry, wrap

SECONDS_PER_CASE = 120
FALLBACKS = (exceptions.FallbackError, exceptions.SotCapturedException)

events: list[dict[str, Any]] = []


def own_place(places: list[tuple[str, int]]) -> str:
    """The first of these that is in a repository, or else in the driver."""
    for root in (os.environ["REFS"], sets.HERE):
        for file, line in places:
            if file.startswith(root) and file != __file__:
                return f"{os.path.relpath(file, root)}:{line}"
    return ""


def simulated_place() -> str:
    step = OpcodeExecutorBase.step.__code__
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code is step]
    executors = [frame.f_locals["self"] for frame in frames]
    return own_place([(each.vframe.code.co_filename, each._current_line) for each in executors])


def start_of(code: Any) -> str:
    return own_place([(code.co_filename, code.co_firstlineno)])


def note(effect: str, reason: str, message: str, place: str) -> None:
    message = message if len(message) < 900 else f"{message[:300]} ... {message[-600:]}"
    events.append({"effect": effect, "reason": reason, "message": message, "place": place})


def note_error(effect: str, error: Any, place: str) -> None:
    """Paddle wraps an error anew for each inlined call, so the innermost tells the most."""
    cause = error
    while cause is not None:
        error, cause = cause if hasattr(cause, "place") else error, cause.__context__
    reason = type(getattr(error, "reason", error)).__name__
    note(effect, reason, str(error), getattr(error, "place", "") or place)


def on_error(error: Any, original: Any, *args: Any, **kwargs: Any) -> None:
    original(error, *args, **kwargs)
    error.place = simulated_place()


def on_branch(executor: Any, original: Any, *args: Any) -> None:
    note("break", "DataDependencyControlFlowBreak", "a branch on a tensor", simulated_place())
    original(executor, *args)


def on_call(executor: Any, original: Any, *args: Any) -> None:
    note_error("break", sys.exception(), simulated_place())
    original(executor, *args)


def on_translation(executor: Any, original: Any, *args: Any) -> Any:
    try:
        return original(executor, *args)
    except FALLBACKS as error:
        note_error("fallback", error, start_of(executor.vframe.code))
        raise


def on_frame(frame: Any, original: Any, graph: Any) -> Any:
    try:
        made = original(frame, graph)
    except FALLBACKS as error:
        note_error("fallback", error, start_of(frame.f_code))
        raise
    made.builtins = graph.builtins = LazyBuiltins(graph)
    return made


def instrument() -> None:
    wrap(exceptions.SotErrorBase, "__init__", on_error)
    wrap(OpcodeExecutor, "_break_graph_when_if", on_branch)
    wrap(OpcodeExecutor, "_break_graph_when_call", on_call)
    wrap(OpcodeExecutor, "transform", on_translation)
    wrap(OpcodeExecutor, "check_code_simulatable", on_translation)
    wrap(VirtualFrame, "from_real_frame", on_frame)


def observe(target: Any, arguments_at: Callable[[int], Any]) -> dict[str, Any]:
    function, cache = getattr(target, "forward", target), OpcodeExecutorCache()
    codes = [function.__code__, inspect.unwrap(function).__code__]
    captured, counts = driver.capture(target), []
    for call, size in enumerate(driver.SIZES, 1):
        args, kwargs = arguments_at(size)
        try:
            captured(*args, **kwargs)
        except Exception as error:
            stack = reversed(traceback.extract_tb(error.__traceback__))
            place = own_place([(each.filename, each.lineno or 0) for each in stack])
            note_error("raises", error, place or start_of(codes[-1]))
        has_raised = bool(events) and events[-1]["effect"] == "raises"
        # Some frames never reach the translator, and so run eagerly with no reason given.
        if call == 1 and not has_raised and not any(code in cache.cache for code in codes):
            note("skip", "skipped frame", "", start_of(codes[-1]))
            events.insert(0, events.pop())
        for event in events:
            event.setdefault("call", call)
        counts.append(cache.translate_count)
        if has_raised:
            break
    verdict, first = (events[0]["effect"], events[0]["place"]) if events else ("whole", "")
    result = {"verdict": verdict, "translations": counts[-1], "first": first}
    return result | {"translations_by_call": counts, "events": events}


def in_fork(work: Callable[..., None], *args: Any) -> int:
    """Gives the status with which the fork ended."""
    gc.freeze()
    if (child := os.fork()) == 0:
        try:
            work(*args)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def run_eagerly(case: sets.Case) -> None:
    signal.alarm(SECONDS_PER_CASE)
    target, arguments_at = driver.build(case)
    for size in driver.SIZES:
        args, kwargs = arguments_at(size)
        target(*args, **kwargs)


def run_captured(case: sets.Case, save: Callable[[dict[str, Any]], None]) -> None:
    signal.alarm(SECONDS_PER_CASE)
    save(observe(*driver.build(case)) | {"seconds": round(time.process_time(), 2)})


def save_result(results: str, case: sets.Case, result: dict[str, Any]) -> None:
    with open(results, "a") as file:
        print(json.dumps({"name": case.name} | result), file=file)


def run_folder(cases: list[sets.Case], results: str) -> None:
    """A case that fails eagerly or takes too long has no result."""
    for case in cases:
        with contextlib.suppress(Exception):  # The case's own fork will show the error.
            driver.load(case)
    for case in cases:
        save = functools.partial(save_result, results, case)
        if in_fork(run_eagerly, case) == 0:
            status = in_fork(run_captured, case, save)
            if status < 0 and status != -signal.SIGALRM:
                crash = {"effect": "raises", "reason": signal.Signals(-status).name}
                save({"verdict": "raises", "translations": 0, "first": "", "events": [crash]})


def main(results: str, cases: list[sets.Case]) -> None:
    instrument()
    hurry()
    print(f"Recording with Paddle {paddle.__version__}", flush=True)
    for folder in sorted({case.folder for case in cases}):
        in_fork(run_folder, [case for case in cases if case.folder == folder], results)


if __name__ == "__main__":
    every = [case for set_name in sets.set_names() for case in sets.read(set_name)]
    main(sys.argv[1], [case for case in every if case.name in sys.argv[2:]])

"""Captures cases with Paddle's SOT: `paddle_worker.py CASES.json RESULTS`.

Appends lines of JSON to RESULTS for each: the case before it starts, again once it has run eagerly,
and then its result. So if the process crashes, it is known what did it.
"""

import builtins
import functools
import gc
import inspect
import json
import signal
import sys
import types
from collections.abc import Callable
from typing import Any, TextIO

import cases
import fixtures  # noqa: F401
import paddle
from paddle.jit.sot.opcode_translator.executor import virtual_frame
from paddle.jit.sot.opcode_translator.executor.dispatcher import Dispatcher
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from paddle.jit.sot.opcode_translator.executor.opcode_executor import OpcodeExecutor
from paddle.jit.sot.utils import exceptions
from variations import SIZE

MOST_CPU_SECONDS = 4

happenings: list[tuple[str, str]] = []  # what the translator did, and Paddle's name for why
raised: list[str] = []  # the reasons of the BreakGraphErrors since then, innermost first
rows_used: set[str] = set()


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    setattr(owner, name, functools.partialmethod(wrapper, getattr(owner, name)))


def note(effect: str, reason: str) -> None:
    happenings.append((effect, raised[0] if raised else reason))
    raised.clear()


def on_reason(error: Any, original: Any, reason: Any) -> None:
    raised.append(type(reason).__name__)
    original(error, reason)


def on_break(reason: str) -> Callable[..., Any]:
    def wrapper(executor: Any, original: Any, *args: Any) -> None:
        note("break", reason)
        original(executor, *args)

    return wrapper


def on_translation(first: Any, original: Any, *args: Any) -> Any:
    try:
        return original(first, *args)
    except (exceptions.FallbackError, exceptions.SotCapturedException) as error:
        is_captured = isinstance(error, exceptions.SotCapturedException)
        note("fallback", "SotCapturedException" if is_captured else type(error).__name__)
        raise


def on_lookup(cache: Any, original: Any, frame: Any, entries: Any, *args: Any, **more: Any) -> Any:
    if len(entries) >= cache.MAX_CACHE_SIZE:
        note("fallback", "Exceed max cache size")
    return original(cache, frame, entries, *args, **more)


class LazyBuiltins(dict[str, Any]):
    """Paddle wraps every builtin for each frame, which is most of the time that a case takes."""

    def __init__(self, graph: Any) -> None:
        self.graph = graph

    def __missing__(self, name: str) -> Any:
        value, tracker = getattr(builtins, name), virtual_frame.BuiltinTracker(name)
        self[name] = virtual_frame.VariableFactory.from_value(value, self.graph, tracker)
        return self[name]

    def keys(self) -> Any:
        return vars(builtins).keys()

    def copy(self) -> Any:
        return self


def on_frame(frame: Any, original: Any, graph: Any) -> Any:
    made = on_translation(frame, original, graph)
    made.builtins = graph.builtins = LazyBuiltins(graph)
    return made


def row_of(handler: Any) -> str:
    """A row of the dispatcher is known by its handler, which a loop may register many times."""
    code = getattr(handler, "func", handler).__code__
    return f"{code.co_filename.rpartition('/')[2]}:{code.co_firstlineno}"


def instrument() -> None:
    wrap(exceptions.BreakGraphError, "__init__", on_reason)
    wrap(OpcodeExecutor, "_break_graph_when_if", on_break("DataDependencyControlFlowBreak"))
    wrap(OpcodeExecutor, "_break_graph_when_call", on_break("BreakGraphError"))
    wrap(OpcodeExecutor, "transform", on_translation)
    wrap(OpcodeExecutor, "check_code_simulatable", on_translation)
    wrap(OpcodeExecutorCache, "lookup", on_lookup)
    wrap(virtual_frame.VirtualFrame, "from_real_frame", on_frame)
    dispatch = Dispatcher.dispatch

    def counted(function: Any, *args: Any, **kwargs: Any) -> Any:
        handler = dispatch(function, *args, **kwargs)
        if handler is not None:
            rows_used.add(row_of(handler))
        return handler

    Dispatcher.dispatch = counted


def hurry() -> None:
    """Paddle collects garbage after each translation, and lists the builtins for each value."""
    gc.collect = lambda generation=2: 0
    virtual_frame.builtins = types.SimpleNamespace()  # see LazyBuiltins
    list_members, known = inspect.getmembers, {}
    for owner in (builtins, paddle.pir.Value):
        known[id(owner)] = list_members(owner)
    inspect.getmembers = lambda owner, *test: (
        list_members(owner, *test) if test or id(owner) not in known else known[id(owner)]
    )


def was_skipped(captured: Any) -> bool:
    """Some frames never reach the translator, and so run eagerly with no reason given."""
    function = getattr(captured, "forward", captured)
    function = inspect.unwrap(getattr(function, "dygraph_function", function))
    code, cache = getattr(function, "__code__", None), OpcodeExecutorCache().cache
    return code not in cache if code and code.co_filename == "<case>" else not cache


def measure(case: str, kept: list[Any], results: TextIO) -> dict[str, Any]:
    try:
        cases.run(case, captures=False)
    except Exception as error:
        return {"effect": "invalid", "reason": type(error).__name__, "detail": str(error)[-200:]}
    print(json.dumps({"case": case, "is_valid": True}), file=results)
    OpcodeExecutorCache().clear()
    for record in (happenings, raised, rows_used):
        record.clear()
    detail = ""
    try:
        kept.append(cases.run(case, captures=True))
        if was_skipped(kept[-1].get("f")):
            happenings.insert(0, ("skip", "skipped frame"))
    except Exception as error:
        kept.append(error)
        detail = str(error)[-200:]
        happenings.append(("error", type(error).__name__))
    effect, reason = happenings[0] if happenings else ("pass", "")
    result = {"effect": effect, "reason": reason, "detail": detail}
    return result | {
        "translations": OpcodeExecutorCache().translate_count,
        "rows": sorted(rows_used),
    }


def main() -> None:
    instrument()
    hurry()
    kept: list[Any] = []  # Paddle remembers code by its address, so none may be freed
    rows = {row_of(handler) for each in Dispatcher.handlers.values() for _, handler in each}
    with open(sys.argv[1]) as source, open(sys.argv[2], "a", buffering=1) as results:
        print(json.dumps({"version": paddle.__version__, "rows": sorted(rows)}), file=results)
        for case in json.load(source):
            print(json.dumps({"case": case}), file=results)
            # Some ops loop for ever over an open size. The signal ends the process.
            signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS if SIZE in case else 0)
            print(json.dumps(measure(case, kept, results)), file=results)
            gc.freeze()


if __name__ == "__main__":
    main()

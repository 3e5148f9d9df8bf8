"""Watches the installed Paddle's tracer, for `sotto check --confirm`. See `_confirm` for its part.

Paddle's own logs and counters do not give every break with its line, so this wraps some private
methods. A release may change those, so `attach` makes sure that it sees a known example of each.
"""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

from . import calls, origins, translations

in_trace: Callable[[], bool]
_record: Any


def _module(name: str) -> Any:
    return import_module(f"paddle.jit.{name}")


def _executor_module(name: str) -> Any:
    return _module(f"sot.opcode_translator.executor.{name}")


def clear_cache() -> None:
    _executor_module("executor_cache").OpcodeExecutorCache().clear()


_EXAMPLES = """
def whole():
    return 1
def breaks():
    psdb.breakgraph()
    psdb.breakgraph()
def falls_back():
    psdb.fallback()
"""


class _Rehearsal:
    """A record that keeps only what the examples need."""

    def __init__(self) -> None:
        self.seen: list[tuple[str, int]] = []
        self.calls: list[object] = []
        self.hits = self.translations = 0

    def add_event(self, effect: str, reason: str, message: str, steps: list[Any]) -> None:
        code, offset = steps[0]
        lines = [line for start, end, line in code.co_lines() if start <= offset < end]
        self.seen.append((effect, lines[0]))

    def add_translation(self, traced: object) -> None:
        self.translations += 1

    def add_traced(self, traced: object) -> None:
        pass

    def end_call(self, error: object) -> None:
        self.seen.append(("return", 0))

    def is_users(self, code: Any) -> bool:
        return code.co_filename == "<examples>"

    def running_steps(self) -> list[Any]:
        return []

    def begin_call(self, code: object, name: str) -> None:
        pass


def _rehearse() -> None:
    rehearsal = calls.record = translations.record = _Rehearsal()
    examples = {"psdb": _module("sot.psdb")}
    exec(compile(_EXAMPLES, "<examples>", "exec"), examples)
    with _module("sot.utils").strict_mode_guard(False):
        for name in ("whole", "whole", "breaks", "falls_back"):
            _module("sot").symbolic_translate(examples[name])()
    done = ("return", 0)
    expected = [done, done, ("break", 5), ("break", 6), done, ("fallback", 8), done]
    if rehearsal.seen != expected or rehearsal.translations < 4 or rehearsal.hits != 1:
        raise RuntimeError("the probe did not see the breaks of its own examples")
    clear_cache()


def attach(record: Any) -> str:
    global _record, in_trace
    # By default, Paddle runs small graphs eagerly, and gives up on code that is slow to compile.
    os.environ.update(MIN_GRAPH_SIZE="0", SOT_ENABLE_COMPILE_TIME_LIMIT="0")
    envs = _module("sot.utils.envs")
    envs.ENV_MIN_GRAPH_SIZE.set(0)
    if hasattr(envs, "ENV_SOT_ENABLE_COMPILE_TIME_LIMIT"):
        envs.ENV_SOT_ENABLE_COMPILE_TIME_LIMIT.set(False)

    paddle: Any = import_module("paddle")
    paddle.framework.core.eval_frame_skip_file_prefix(("<sotto",))
    origins.watch(_executor_module("pycode_generator").PyCodeGen)
    translations.watch(
        _executor_module("executor_cache").OpcodeExecutorCache,
        _executor_module("opcode_executor"),
        _module("sot.utils.exceptions").SotErrorBase,
    )
    calls.watch(_module("sot.utils").StepInfoManager, _module("dy2static.program_translator"))
    _rehearse()
    _record = calls.record = translations.record = record
    record.origin_of = origins.origin_of
    in_trace = _module("sot.psdb").in_sot
    return paddle.__version__


def capture(function: Any) -> Any:
    """Unlike `to_static`, this suits a method of any class, and one that another one calls."""

    @functools.wraps(function)
    def captured(*args: Any, **kwargs: Any) -> Any:
        if in_trace():
            return function(*args, **kwargs)
        if _record.calls:
            _record.add_traced([(inspect.unwrap(function).__code__, None)])
            return function(*args, **kwargs)
        owner = getattr(function, "__self__", args[0] if args else None)
        is_layer = isinstance(owner, import_module("paddle.nn").Layer)
        training = owner.training if is_layer else True  # type: ignore[union-attr]
        return _module("sot").symbolic_translate(function, training=training)(*args, **kwargs)

    return captured

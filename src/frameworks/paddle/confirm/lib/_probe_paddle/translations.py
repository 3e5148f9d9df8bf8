"""Watches Paddle's cache and its executor, and tells how each translation ended."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from . import causes, origins, relays
from .origins import Step

LONGEST_DETAIL = 160
_BRANCH = "DataDependencyControlFlowBreak"
_COMPREHENSIONS = ("<listcomp>", "<dictcomp>", "<setcomp>")
# By whether a translation came to a break, and whether it was completed.
_EFFECTS = {
    (True, True): ("break", "breaks the graph"),
    (True, False): ("break", "breaks the graph, cannot resume, and runs the function eagerly"),
    (False, False): ("fallback", "falls back to running the function eagerly"),
}

record: Any = None
# The frames that have reached the cache in the outermost call, each with what called it.
offered: list[tuple[CodeType, tuple[CodeType, int] | None]] = []
paddles_error: Any = None  # the base class

_steps: list[tuple[CodeType, int]] = []  # that are being simulated, outermost first
_traced: set[tuple[int, int]] = set()
_codes: dict[int, CodeType] = {}


class _Ending:
    """What is known so far of the translation under way."""

    def __init__(self) -> None:
        self.outer_error = sys.exc_info()[1]  # which the program is handling
        self.is_complete = self.has_break = False
        self.error: BaseException | None = None
        self.steps: list[tuple[CodeType, int]] = []


_ending = _Ending()


def _in_users_terms(steps: list[tuple[CodeType, int]]) -> list[Step]:
    """Paddle calls the body of a loop as a function, which is no call of the user's."""
    found: list[Step] = []
    for code, offset in steps:
        if found and origins.is_generated(code):
            found[-1] = origins.origin_of(code, offset) or found[-1]
        else:
            found.append(origins.origin_of(code, offset) or (origins.users_code(code), None))
    return found[::-1]


def causes_of(error: BaseException | None, outer: object = None) -> list[BaseException]:
    """Paddle wraps an error at each inlined call that it leaves. The innermost comes first."""
    chain: list[BaseException] = []
    while error is not None and error is not outer and not any(error is it for it in chain):
        chain.insert(0, error)
        error = error.__cause__ or error.__context__
    return chain


def steps_of(chain: list[BaseException]) -> list[Step]:
    marks = (vars(error).get("sotto_steps") for error in chain)
    return _in_users_terms(next(filter(None, marks), []))


def detail_of(error: object) -> str:
    text = " ".join(str(error).split())
    return text if len(text) <= LONGEST_DETAIL else f"{text[:LONGEST_DETAIL]}…"


def _report(code: CodeType) -> None:
    chain = causes_of(_ending.error, _ending.outer_error)
    steps = steps_of(chain) or _in_users_terms(_ending.steps) or [(origins.users_code(code), None)]
    cause = next((error for error in chain if isinstance(error, paddles_error)), None)
    if cause is not None:
        reason = type(getattr(cause, "reason", cause)).__name__
    else:
        reason = _BRANCH if _ending.has_break else "FallbackError"
    if code.co_name in _COMPREHENSIONS and reason == "UnsupportedIteratorBreak":
        return  # It gets a frame of its own only because its function has been left to Python.
    effect, words = _EFFECTS[_ending.has_break, _ending.is_complete]
    has_detail = cause is not None and reason != _BRANCH
    message = f"{reason}: Paddle {words}" + (f" ({detail_of(cause)})" if has_detail else "")
    record.add_event(effect, reason, message, steps + record.running_steps())


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))


def _entries(cache: Any, code: CodeType) -> list[Any]:
    line = cache.cache.get(code, [])
    return line[0] if isinstance(line, tuple) else line


def _look_up(original: Any, cache: Any, frame: Any, **options: Any) -> Any:
    code, before = frame.f_code, record.translations
    offered.append((code, relays.calling_line()))
    is_full = len(_entries(cache, code)) >= cache.MAX_CACHE_SIZE
    result = original(cache, frame, **options)
    if is_full and result.code is None:
        message = (
            f"cache full: after {cache.MAX_CACHE_SIZE} translations, "
            "Paddle runs the function eagerly"
        )
        steps = [(origins.users_code(code), None), *record.running_steps()]
        record.add_event("cache-full", "cache full", message, steps)
    elif record.translations == before:
        record.hits += 1
    return result


def _translate(original: Any, cache: Any, frame: Any, **options: Any) -> Any:
    global _ending
    code = frame.f_code
    if cause := causes.cause_of_miss([entry[1] for entry in _entries(cache, code)], frame):
        record.add_miss(origins.users_code(code), *cause)
    _ending = _Ending()
    try:
        result = original(cache, frame, **options)
    finally:
        traced = [origins.origin_of(_codes[address], offset) for address, offset in _traced]
        record.add_translation([(origins.users_code(code), None), *filter(None, traced)])
        _traced.clear()
    if _ending.has_break or not _ending.is_complete:
        _report(code)
    _ending.error = None  # Its traceback would keep the program's objects alive.
    return result


def _step(original: Any, executor: Any, instruction: Any) -> Any:
    code = executor.vframe.code if hasattr(executor, "vframe") else executor._code
    if instruction.offset is not None:  # Half of a fused instruction has none.
        executor.sotto_offset = instruction.offset
    offset = getattr(executor, "sotto_offset", 0)
    _codes[id(code)] = code
    _traced.add((id(code), offset))
    _steps.append((code, offset))
    try:
        stop = original(executor, instruction)
        if getattr(stop, "state", None) == "BreakGraph":
            _ending.has_break, _ending.steps = True, _steps[:]
        return stop
    except Exception as error:
        vars(error).setdefault("sotto_steps", _steps[:])
        raise
    finally:
        _steps.pop()


def _break(original: Any, *args: Any, **kwargs: Any) -> Any:
    _ending.has_break, _ending.steps, _ending.error = True, _steps[:], sys.exc_info()[1]
    return original(*args, **kwargs)


def _attempt(original: Any, *args: Any) -> Any:
    try:
        return original(*args)
    except Exception as error:
        _ending.error = _ending.error if _ending.has_break else error
        raise


def _transform(original: Any, *args: Any) -> Any:
    result = _attempt(original, *args)
    _ending.is_complete = True
    return result


def watch(cache_class: Any, executors: Any, error_class: Any) -> None:
    global paddles_error
    paddles_error = error_class
    _wrap(cache_class, "__call__", _look_up)
    _wrap(cache_class, "translate", _translate)
    _wrap(executors.OpcodeExecutorBase, "step", _step)
    _wrap(executors.OpcodeExecutor, "check_code_simulatable", _attempt)
    _wrap(executors.OpcodeExecutor, "transform", _transform)
    for name in list(vars(executors.OpcodeExecutor)):
        if name.startswith("_break_graph_when_"):
            _wrap(executors.OpcodeExecutor, name, _break)

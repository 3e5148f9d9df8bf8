"""Watches Dynamo compile each frame, and tells how that ended.

Under `fullgraph=True` a frame is first compiled as the program asks, so the verdict is Dynamo's
own. Only if that is refused is it compiled again with breaks allowed, so that the rest shows too.
"""

from __future__ import annotations

import contextlib
import re
import unittest
from collections.abc import Callable
from types import CodeType
from typing import Any

from . import causes, origins
from .origins import Step

LONGEST_DETAIL = 160
NOT_COUNTING = -1
# What `fullgraph=True` turns on besides.
_AS_IN_FULL_GRAPH = {"capture_scalar_outputs": True, "capture_dynamic_output_shape_ops": True}
_LIMIT = "Dynamo recompile limit exceeded"

record: Any = None
is_watching: list[bool] = []  # for each call under way; PyTorch compiles for itself too
skips: list[tuple[CodeType, str]] = []  # frames that the outermost call has left to Python, and why
set_count: Any = None  # Dynamo's own, for `allow_breaks`

_frames: Any = None
_errors: Any = None
_tracers: list[tuple[Any, int]] = []  # each with the instruction that it is at, outermost first


class _Attempt:
    """What is known so far of the compilation under way."""

    def __init__(self) -> None:
        self.traced: set[tuple[int, int]] = set()
        self.codes: dict[int, tuple[CodeType, list[Any]]] = {}
        self.breaks: list[tuple[Exception, list[Step]]] = []
        self.guard_failure = ""

    def steps(self) -> list[Step]:
        return [origins.simulated_step(*self.codes[key], index) for key, index in self.traced]


_attempt = _Attempt()


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))


def allow_breaks() -> None:
    """While Dynamo counts the frames of a `fullgraph=True` call, it compiles only the first."""
    set_count(NOT_COUNTING)


def running_steps(code: CodeType | None = None) -> list[Step]:
    """A function calls what resumes it, such as `code`. That is no call of the user's."""
    steps: list[Any] = [
        (code, None),
        *(it for it in record.running_steps() if record.is_users(it[0])),
    ]
    return [
        step for callee, step in zip(steps, steps[1:], strict=False) if step[0] is not callee[0]
    ]


def _simulated_steps() -> list[Step]:
    return [
        origins.simulated_step(tracer.f_code, tracer.instructions, index)
        for tracer, index in reversed(_tracers)
    ]


def _describe(error: Exception) -> tuple[str, str]:
    """Dynamo's name for the reason, and its explanation."""
    text = str(getattr(error, "msg", error)).strip()
    explanation = re.search(r"Explanation: (.*)", text)
    title = text.partition("\n")[0].removesuffix(".")
    reason = title if explanation and not title.endswith(":") else type(error).__name__
    detail = " ".join((explanation[1] if explanation else title).split())
    detail = re.sub(r"^Consider annotating your code using \S+ | at 0x\w+", "", detail)
    detail = re.split(r"(?<!e\.g)\. | \(unhinted", detail)[0].removesuffix(".")
    return reason, detail if len(detail) <= LONGEST_DETAIL else f"{detail[:LONGEST_DETAIL]}…"


def _report(code: CodeType, error: Exception, steps: list[Step], effect: str, words: str) -> Any:
    reason, detail = _describe(error)
    message = f"{reason}: Dynamo {words}" + f" ({detail})" * bool(detail)
    steps = [*(steps or [(code, None)]), *running_steps(code)]
    return record.add_event(effect, reason, message, steps)


def _is_break(error: BaseException) -> bool:
    return isinstance(error, _errors.Unsupported | _errors.UserError)


def _steps_of(error: Exception) -> list[Step]:
    """Dynamo raises anew where it cannot resume, so it is the first error that has the place."""
    chain: list[BaseException] = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    marks = (vars(it).get("sotto_steps", (None, None)) for it in reversed(chain))
    return next((steps for attempt, steps in marks if attempt is _attempt), [])


def _report_failure(code: CodeType, error: Exception, is_promised: bool) -> None:
    steps, event = _steps_of(error), None
    if any(getattr(it, "gb_type", None) == _LIMIT for it in (error, error.__cause__)):
        effect = "raises an error" if is_promised else "runs the function eagerly"
        message = f"cache full: at its `recompile_limit`, Dynamo {effect}"
        steps = [(code, None), *running_steps(code)]
        event = record.add_event("cache-full", "cache full", message, steps)
    elif not _is_break(error):
        event = _report(code, error, steps, "error", "raises an error")
    elif is_promised and steps:
        event = _report(code, error, steps, "break", "breaks the graph")
    elif steps:
        words = "breaks the graph, cannot resume, and runs the function eagerly"
        event = _report(code, error, steps, "break", words)
    elif record.calls[-1].is_whole:  # Otherwise it has a frame only because of another break.
        event = _report(code, error, steps, "fallback", "runs the function eagerly")
    vars(error)["sotto_event"] = event


def _compile(original: Any, converter: Any, frame: Any, *args: Any, **kwargs: Any) -> Any:
    global _attempt
    code, outer, attempt = origins.users_code(frame.f_code), _attempt, _Attempt()
    _attempt, is_repeat = attempt, hasattr(converter, "sotto_is_repeat")
    try:
        result = original(converter, frame, *args, **kwargs)
    except Exception as error:
        record.add_traced(attempt.steps())
        if not is_repeat:
            _report_failure(code, error, converter._one_graph)
        raise
    finally:
        _attempt = outer
    if result.guarded_code is None:
        record.add_traced(attempt.steps())
    else:
        # PyTorch's own modules share one frame, so even a first call may miss another's entry.
        if attempt.guard_failure and record.calls[-1].translations:
            cause = causes.cause_of_miss(attempt.guard_failure, frame.f_locals, frame.f_globals)
            record.add_miss(code, *cause)
        record.add_translation([(code, None), *attempt.steps()])
    for found, steps in () if is_repeat else attempt.breaks:
        _report(code, found, steps, "break", "breaks the graph")
    return result


def _convert(original: Any, converter: Any, frame: Any, *args: Any, **kwargs: Any) -> Any:
    if frame.f_code.co_filename.startswith("<sotto"):
        return _frames.ConvertFrameReturn()
    if is_watching[-1:] != [True]:
        return original(converter, frame, *args, **kwargs)
    if converter._one_graph and origins.is_generated(frame.f_code):
        _frames.always_optimize_code_objects[frame.f_code] = True  # even if it has no tensor left
    try:
        return _compile(original, converter, frame, *args, **kwargs)
    except Exception as error:
        if not converter._one_graph or isinstance(error, unittest.SkipTest):
            raise
    allow_breaks()
    lenient = _frames.ConvertFrame(
        converter._torchdynamo_orig_backend, args[1], recompile_limit=converter._recompile_limit
    )
    lenient._inner_convert.sotto_is_repeat = True
    with _frames.config.patch(_AS_IN_FULL_GRAPH), contextlib.suppress(Exception):
        return lenient(frame, *args, **kwargs)
    return _frames.ConvertFrameReturn()


def _step(original: Any, tracer: Any) -> Any:
    index = tracer.instruction_pointer
    if index is None or is_watching[-1:] != [True]:
        return original(tracer)
    if id(tracer.f_code) not in _attempt.codes:  # Dynamo will put its output in that list.
        _attempt.codes[id(tracer.f_code)] = tracer.f_code, tracer.instructions[:]
    _attempt.traced.add((id(tracer.f_code), index))
    _tracers.append((tracer, index))
    try:
        return original(tracer)
    except Exception as error:
        if "sotto_steps" not in vars(error):
            vars(error)["sotto_steps"] = _attempt, _simulated_steps()
        raise
    finally:
        _tracers.pop()


def _log_break(original: Any, tracer: Any, *args: Any, exc: Exception, **kwargs: Any) -> None:
    _attempt.breaks.append((exc, _steps_of(exc) or _simulated_steps()))
    original(tracer, *args, exc=exc, **kwargs)


def _guard_failures(original: Any, *args: Any, **kwargs: Any) -> list[str]:
    """The first is that of the entry which was used last."""
    reasons = original(*args, **kwargs)
    _attempt.guard_failure = next(iter(reasons), "")
    return reasons


def _note_skip(original: Any, wrapper: Any, result: Any, frame: Any) -> Any:
    if result.guarded_code is None and result.skip_reason:
        skips.append((frame.f_code, result.skip_reason))
    return original(wrapper, result, frame)


def watch(frames: Any, tracers: Any, errors: Any) -> None:
    global _frames, _errors
    _frames, _errors = frames, errors
    wrap(frames.ConvertFrameAssert, "__call__", _convert)
    wrap(frames.CatchErrorsWrapper, "_handle_skip", _note_skip)
    wrap(frames, "get_and_maybe_log_recompilation_reasons", _guard_failures)
    wrap(tracers.InstructionTranslatorBase, "step", _step)
    wrap(tracers.InstructionTranslatorBase, "log_graph_break", _log_break)

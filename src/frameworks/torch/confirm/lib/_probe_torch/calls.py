"""Watches calls of compiled functions: for their counts, and for frames that Dynamo skips."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from . import translations

_CALLS_OF_MODULES = ("_wrapped_call_impl", "_call_impl")

record: Any = None

_frames: Any = None
_without_ops: set[CodeType] = set()


def _callee(function: Any) -> tuple[CodeType, str]:
    """The code and the name of what the program compiled, which Dynamo may have wrapped."""
    module_class, code = sys.modules["torch"].nn.Module, function.__code__
    inner = inspect.unwrap(function, stop=inspect.ismethod)
    if getattr(inner, "__name__", "") in _CALLS_OF_MODULES:
        inner = inner.__self__
    if isinstance(inner, module_class):
        inner = inner.forward
    elif not inspect.isroutine(inner) and inspect.isfunction(type(inner).__call__):
        inner = inner.__call__
    owner, inner = getattr(inner, "__self__", None), inspect.unwrap(inner)
    code = getattr(inner, "__code__", code)
    if owner is not None and not record.is_users(code):  # as in Sotto's own table
        return code, f"{type(owner).__name__}.{code.co_name}"
    name = "__qualname__" if inspect.isfunction(inner) or owner is not None else "__name__"
    return code, getattr(inner, name, type(inner).__name__)


def _note_if_skipped(code: CodeType, name: str) -> None:
    function = record.calls[-1]
    if function.translations or not function.is_whole or _frames._debug_get_cache_entry_list(code):
        return
    reasons = [why for each, why in translations.skips if each is code]
    steps = [(code, None), *translations.running_steps()]
    if reasons and "No ops traced" in reasons[0]:
        _without_ops.add(code)
    if code in _without_ops:
        message = "skipped frame: but Dynamo traced it to the end, and it has no tensor op"
        record.add_event("relay", "skipped frame", message, steps)
    else:
        detail = f" ({reasons[0].splitlines()[0]})" if reasons else ""
        message = f"skipped frame: Dynamo does not compile {name}, and runs it eagerly{detail}"
        record.add_event("skip", "skipped frame", message, steps)


def _begin_call() -> Callable[[], None]:
    """Dynamo runs this before a call, from a frame that has the function, and its result after."""
    frame: Any = sys._getframe(1)
    while frame.f_code.co_name != "compile_wrapper":
        frame = frame.f_back
    code, name = _callee(frame.f_locals["fn"])
    if not record.calls:
        translations.skips.clear()
    record.begin_call(code, name)
    record.add_traced([(code, None)])
    translations.is_watching.append(True)
    if not record.calls[-1].is_whole:
        translations.allow_breaks()
    before, handled = record.translations, sys.exc_info()[1]

    def end_call() -> None:
        error = None if sys.exc_info()[1] is handled else sys.exc_info()[1]
        translations.is_watching.pop()
        if error is None:
            _note_if_skipped(code, name)
            record.hits += record.translations == before
        record.end_call(error)

    return end_call


def _begin_own_call() -> Callable[[], object]:
    translations.is_watching.append(False)
    return translations.is_watching.pop


def _count(original: Any, count: int) -> int:
    """For a call in which it compiled nothing, Dynamo would raise. That is a skip here."""
    last = original(count)
    return last or int(
        count == translations.NOT_COUNTING and translations.is_watching[-1:] == [True]
    )


def watch(frames: Any, before_compiling: Callable[[], object]) -> None:
    global _frames
    _frames, translations.set_count = frames, frames.set_fullgraph_compiled_frame_count

    def initialize(original: Any, context: Any, *args: Any, **kwargs: Any) -> None:
        """`torch.export` compiles too, and so does `torch.cond` outside a compiled function."""
        is_own = (
            kwargs.get("export") or sys.modules["torch._higher_order_ops.utils"]._in_hop_compile()
        )
        if not is_own:
            before_compiling()
        original(context, *args, **kwargs)
        context.enter_exit_hooks.append(_begin_own_call if is_own else _begin_call)

    translations.wrap(frames.OptimizeContext, "__init__", initialize)
    translations.wrap(frames, "set_fullgraph_compiled_frame_count", _count)

"""Watches calls of captured functions: for frames that Paddle skips, and errors that it raises."""

from __future__ import annotations

import contextlib
import inspect
import os
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

from . import relays, translations

record: Any = None
_jit_folder = ""


def _name_of(function: Any, args: Any) -> str:
    """As in Sotto's own table, a method of Paddle's goes by its object."""
    code, owner = function.__code__, getattr(function, "__self__", args[0] if args else None)
    if not record.is_users(code) and code.co_varnames[:1] == ("self",):
        return f"{type(owner).__name__}.{code.co_name}"
    return function.__qualname__


def _codes_under(function: Any) -> list[CodeType]:
    """Its own code and that of what it decorates, down to the first that is the user's."""
    codes: list[CodeType] = []

    def is_users(it: Any) -> bool:
        codes.extend(filter(None, [getattr(it, "__code__", None)]))
        return bool(codes) and record.is_users(codes[-1])

    innermost = inspect.unwrap(function, stop=is_users)
    if not codes or not record.is_users(codes[-1]):
        is_users(innermost)
    return codes


def _note_if_skipped(function: Any, first_offer: int) -> None:
    codes, offered = _codes_under(function), translations.offered[first_offer:]
    if any(code is it for code in codes for it, _ in offered):
        return
    steps = [(codes[-1], None), *record.running_steps()]
    if record.is_users(codes[-1]) and relays.is_relay(codes[-1], [it for _, it in offered]):
        message = "skipped frame: but it only hands its arguments to a function that Paddle traces"
        record.add_event("relay", "skipped frame", message, steps)
    else:
        message = "skipped frame: Paddle does not translate the function, and runs it eagerly"
        record.add_event("skip", "skipped frame", message, steps)


def _is_paddles(error: Exception) -> bool:
    """Whether `paddle.jit` raised it, rather than the user's code as that ran eagerly."""
    if isinstance(error, translations.paddles_error):
        return True
    for code, _ in record.raising_steps(error):
        if record.is_users(code):
            return False
        if code.co_filename.startswith(_jit_folder) and code.co_name != "impl":
            return True
    return False


def _has_run(error: Exception) -> bool:
    return any(record.is_users(code) for code, _ in record.raising_steps(error))


def _note_error(error: Exception, code: CodeType | None) -> None:
    if hasattr(error, "sotto_event") or isinstance(error, record.promise_error):
        return
    chain = translations.causes_of(error)
    cause = next(it for it in reversed(chain) if it.__cause__ is None or it is chain[0])
    inner = translations.steps_of(chain) or record.raising_steps(error)
    if code and not any(record.is_users(each) for each, _ in inner):
        inner = [(code, None)]
    reason = type(error).__name__
    message = f"{reason}: Paddle raises an error ({translations.detail_of(cause)})"
    event = record.add_event("error", reason, message, inner + record.running_steps())
    vars(error)["sotto_event"] = event


@contextlib.contextmanager
def _call(function: Any, args: Any, is_traced: bool) -> Iterator[None]:
    while function.__code__.co_filename.startswith("<sotto") and hasattr(function, "__wrapped__"):
        function = function.__wrapped__  # that of `--capture`
    if not record.calls:
        translations.offered.clear()
    first_offer, failure = len(translations.offered), None
    record.begin_call(function.__code__, _name_of(function, args))
    record.add_traced([(_codes_under(function)[-1], None)])
    try:
        yield
    except BaseException as error:
        failure, vars(error)["sotto_is_judged"] = error, True
        if isinstance(error, Exception) and (not is_traced or _is_paddles(error)):
            _note_error(error, function.__code__)
        raise
    finally:
        # A call with the wrong arguments has no frame.
        if is_traced and not (isinstance(failure, TypeError) and not _has_run(failure)):
            _note_if_skipped(function, first_offer)
        record.end_call(failure)


def _watch_tracing(manager_class: Any) -> None:
    """`symbolic_translate` enters this around each call, from a frame that has its details."""
    guard = manager_class.step_guard

    @contextlib.contextmanager
    def both(manager: Any, code: CodeType, function: Any, args: Any) -> Iterator[None]:
        with _call(function, args, is_traced=True), guard(manager, code):
            yield

    def step_guard(manager: Any, code: CodeType) -> Any:
        caller = sys._getframe(1).f_locals
        return both(manager, code, caller["fn"], caller["args"])

    manager_class.step_guard = step_guard


def _watch_converting(converted_class: Any) -> None:
    """`full_graph=True` converts the source instead. It makes a whole program, or raises."""
    perform = converted_class._perform_call

    def perform_call(self: Any, *args: Any, **kwargs: Any) -> Any:
        with _call(self.dygraph_function, args, is_traced=False):
            before = self.get_traced_count()
            result = perform(self, *args, **kwargs)
            for _ in range(self.get_traced_count() - before):
                record.add_translation([(self.dygraph_function.__code__, None)])
            return result

    converted_class._perform_call = perform_call


def _watch_refusals(static_class: Any, name: str) -> None:
    original = getattr(static_class, name)

    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return original(self, *args, **kwargs)
        except Exception as error:
            if not hasattr(error, "sotto_is_judged") and _is_paddles(error):
                _note_error(error, None)
            raise

    setattr(static_class, name, method)


def watch(manager_class: Any, translator: Any) -> None:
    global _jit_folder
    _jit_folder = os.path.join(os.path.dirname(os.path.dirname(translator.__file__)), "")
    _watch_tracing(manager_class)
    _watch_converting(translator.ASTStaticFunction)
    for name in ("__init__", "__call__"):
        _watch_refusals(translator.StaticFunction, name)

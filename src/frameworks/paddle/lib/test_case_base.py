"""The base of tests written in the style of Paddle's SOT suite.

It is used when no file of this name sits beside the test.
"""

from __future__ import annotations

import contextlib
import copy
import types
import unittest

import sotto
from paddle.jit.sot import symbolic_translate
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


@contextlib.contextmanager
def test_instruction_translator_cache_context() -> Iterator[OpcodeExecutorCache]:
    """Gives a block an empty cache, whose `translate_count` it can then assert."""
    cache = OpcodeExecutorCache()
    cache.clear()
    try:
        yield cache
    finally:
        cache.clear()


def test_with_faster_guard(func: Callable[..., Any]) -> Callable[..., Any]:
    """Paddle runs such a test with each of its two kinds of guard. Sotto has one."""
    return func


def _with_own_globals(func: Any) -> Any:
    twin = types.FunctionType(
        func.__code__, dict(func.__globals__), func.__name__, func.__defaults__, func.__closure__
    )
    twin.__kwdefaults__ = func.__kwdefaults__
    return twin


class TestCaseBase(unittest.TestCase):
    """Its assertions call a function captured and then eagerly, and compare bit for bit."""

    def assert_nest_match(self, captured: object, eager: object) -> None:
        sotto.assert_same(captured, eager)

    def assert_results(self, func: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        self.assert_nest_match(symbolic_translate(func)(*args, **kwargs), func(*args, **kwargs))

    def assert_results_with_side_effects(self, func: Callable[..., Any], *args: Any) -> None:
        """Gives each call its own copy of the arguments, and compares those afterwards too."""

        def outcome(run: Callable[..., Any]) -> dict[str, Any]:
            own = copy.deepcopy(args)
            return {"returned": run(*own), "arguments": own}

        self.assert_nest_match(outcome(symbolic_translate(func)), outcome(func))

    def assert_results_with_global_check(
        self, func: Callable[..., Any], global_keys: list[str], *args: Any
    ) -> None:
        """Gives each call its own globals, and compares the named ones afterwards too."""

        def outcome(wrap: Callable[[Any], Any]) -> dict[str, Any]:
            twin = _with_own_globals(func)
            returned = wrap(twin)(*args)
            return {"returned": returned, "globals": {k: twin.__globals__[k] for k in global_keys}}

        self.assert_nest_match(outcome(symbolic_translate), outcome(lambda twin: twin))

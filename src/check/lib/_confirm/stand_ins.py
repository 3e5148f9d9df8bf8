"""Sotto's native modules, as far as `sotto`, `_check` and `_models` need them here.

So a program's promises, `--capture` and `--model` run the same code as they do under Sotto.
"""

from __future__ import annotations

import importlib
import importlib.util
import math
import sys
import unittest.case
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .places import Place
from .record import Record, summary_of

# For a sum of one term. Longer ones widen it as in `tolerance_for`.
_TOLERANCES = {"float16": 2e-3, "bfloat16": 1.6e-2, "float32": 4e-6, "float64": 1e-12}
# Another framework's graphs need not give eager's very bits.
_TERMS_OF_SAME = 1024

probe: Any = None
_traits: Any = None
_packages: list[str] = []
_broken: list[tuple[BaseException, list[Place]]] = []


def add_module(name: str, **members: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)


def follow(package: str, attached: Any) -> None:
    global probe, _traits
    probe, _traits = attached, importlib.import_module(f"_traits_of_{package}")
    _traits.capture = probe.capture
    vars(sys.modules["_capture"]).update(in_trace=probe.in_trace, clear_cache=probe.clear_cache)


def in_use() -> Any:
    if _traits is None:
        importlib.import_module(_packages[0])
    return _traits


def _departure(actual: Any, expected: Any, name: str, *options: Any) -> str | None:
    """The options are those of `_is_close`."""
    if isinstance(expected, dict) and isinstance(actual, dict) and actual.keys() == expected.keys():
        keys = list(expected)
    elif isinstance(expected, list | tuple) and type(actual) is type(expected):
        if len(actual) != len(expected):
            return f"{name} has {len(actual)} items, not {len(expected)}"
        keys = list(range(len(expected)))
    elif hasattr(expected, "dtype") or isinstance(expected, float):
        is_close = _is_close(actual, expected, *options)
        return None if is_close else f"{name} is {actual!r}, not {expected!r}"
    elif type(actual) is type(expected) and actual == expected:
        return None
    elif type(actual) is type(expected) and not callable(actual) and hasattr(actual, "__dict__"):
        return _departure(vars(actual), vars(expected), name, *options)
    else:
        return f"{name} is {actual!r}, not {expected!r}"
    found = (_departure(actual[key], expected[key], f"{name}[{key!r}]", *options) for key in keys)
    return next(filter(None, found), None)


def _is_close(actual: Any, expected: Any, rtol: Any, atol: Any, terms: Any, is_loose: bool) -> bool:
    numpy = importlib.import_module("numpy")
    dtype, wanted = (
        str(getattr(it, "dtype", type(it))).split(".")[-1] for it in (actual, expected)
    )
    if dtype != wanted and not is_loose:
        return False
    base = _TOLERANCES.get("float64" if isinstance(actual, float) else dtype, 0) if terms else 0
    rtol = base * (1 + math.log2(terms or 1) / 8) if rtol is None else rtol
    atol = base * math.sqrt(terms or 1) if atol is None else atol
    a, b = (numpy.array(it.tolist() if hasattr(it, "tolist") else it) for it in (actual, expected))
    if a.shape != b.shape or a.dtype.kind not in "biufc":
        return False
    is_exact = not rtol and not atol
    return (
        (a == b) | (a != a) & (b != b) if is_exact else numpy.isclose(a, b, rtol, atol, True)
    ).all()


def _watch_promises(record: Record, error_class: Any) -> None:
    """One that is broken counts even if it is caught, unless a test names the class."""
    record.promise_error = error_class

    def note(error: BaseException, *args: object) -> None:
        AssertionError.__init__(error, *args)
        _broken.append((error, record.users_places(record.running_steps())))

    error_class.__init__ = note
    context: Any = unittest.case._AssertRaisesContext
    leave = context.__exit__

    def excuse(self: Any, kind: object, error: object, link: object) -> bool:
        if self.expected is error_class:
            _broken[:] = [each for each in _broken if each[0] is not error]
        return leave(self, kind, error, link)

    context.__exit__ = excuse


def add_broken_promises(record: Record) -> None:
    for error, stack in _broken[:1]:
        record.add_verdict("broken-promise", summary_of(error), stack)


def _short(place: Place | None) -> tuple[str, int, int, str]:
    return (place.file, place.line, place.column + 1, place.function) if place else ("", 0, 0, "")


def install(record: Record, packages: list[str]) -> None:
    _packages.extend(filter(importlib.util.find_spec, packages))

    def counts() -> dict[str, int]:
        unknown = ("kernels_compiled", "backward_graphs", "backward_runs", "forced_breaks")
        known = {"translations": record.translations, "hits": record.hits}
        return (
            dict.fromkeys((*unknown, "judged_translations", "variants"), 0)
            | known
            | {"misses": len(record.misses)}
        )

    def describe_break(index: int) -> tuple[str, str, list[tuple[str, int, int, str]]]:
        event = record.events[index]
        return f"{record.judge}-break", event.reason, [*map(_short, event.stack)] or [_short(None)]

    add_module(
        "_capture",
        in_trace=lambda: False,
        clear_cache=lambda: None,
        counts=counts,
        break_counts=lambda: [event.count for event in record.events],
        describe_break=describe_break,
        fallbacks=list,
        misses=lambda first: [
            (it.subject, it.was, it.now, _short(it.place)) for it in record.misses[first:]
        ],
        start_profile=lambda: None,
        stop_profile=list,
        set_forced_break=lambda instruction: 0,
        set_promise_error=lambda error_class, is_sottos: _watch_promises(record, error_class),
        promise_whole=record.whole_codes.append,
        promise_budget=lambda code, count: record.budgets.update({code: [count, 0]}),
    )
    add_module(
        "_compare",
        departure=_departure,
        difference=lambda a, b: _departure(a, b, "result", None, None, _TERMS_OF_SAME, False),
        count_mismatch=lambda: None,
    )
    add_module("_sotto", CodeType=CodeType, FunctionType=FunctionType)
    add_module("_frameworks", in_use=in_use, tracers=lambda: packages)

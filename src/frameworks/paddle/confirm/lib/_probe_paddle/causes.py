"""Finds which value made Paddle translate again, from the source text that its guards carry."""

from __future__ import annotations

import ast
import functools
import re
from types import CodeType
from typing import Any

Cause = tuple[str, str, str]  # the value as the user would write it, what it was, and what it is

LONGEST_VALUE = 40
_UNNAMED: Cause = ("a value that Paddle does not name", "", "")
_AFTER_BREAK = "a value from before a break"
_SPELLINGS = (
    (r"frame\.f_(?:locals|globals)\['([^']*)'\]", r"\1"),
    (r"builtins\.__dict__\['(\w+)'\]", r"\1"),
    (r"\._sub_layers\['(\d+)'\]", r"[\1]"),
    (r"\._(?:sub_layers|parameters|buffers)\['(\w+)'\]", r".\1"),
    (r"\.__(?:func|code)__", ""),
)


@functools.lru_cache(maxsize=256)
def _tests_in(text: str) -> list[tuple[ast.expr, CodeType]]:
    body = ast.parse(text.partition(":")[2].strip(), mode="eval").body
    is_conjunction = isinstance(body, ast.BoolOp) and isinstance(body.op, ast.And)
    return [(it, _compiled(it)) for it in (body.values if is_conjunction else [body])]  # type: ignore[attr-defined]


def _compiled(node: ast.expr) -> CodeType:
    return compile(ast.Expression(node), "<sotto guard>", "eval")


def _failures(guard: Any, names: dict[str, Any]) -> list[ast.expr]:
    failed = []
    for test, code in _tests_in(guard.inlined_expr):
        try:
            if not eval(code, guard.__globals__, names):
                failed.append(test)
        except Exception:  # What an earlier test made sure of may not hold.
            failed.append(test)
    return failed


def _is_call_of(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == name


def _shown(value: object) -> str:
    if isinstance(value, type):
        return value.__name__
    is_plain = (
        isinstance(value, int | float | str | None) or "dtype" in type(value).__name__.lower()
    )
    text = repr(value) if is_plain or "DataType" in type(value).__name__ else ""
    return text[:LONGEST_VALUE] or f"<{type(value).__name__}>"


def _describe(test: Any, guard: Any, names: dict[str, Any]) -> Cause:
    def value_of(node: ast.expr) -> str:
        return _shown(eval(_compiled(node), guard.__globals__, names))

    is_negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    test = test.operand if is_negated else test
    test = test.args[0] if _is_call_of(test, "bool") else test
    if (
        isinstance(test, ast.Compare)
        and isinstance(test.ops[0], ast.Eq | ast.Is)
        and not is_negated
    ):
        subject: Any = test.left
        if _is_call_of(subject, "id"):
            subject = subject.args[0]
            now = value_of(subject)
            was, now = (
                ("another type", now) if _is_call_of(subject, "type") else (now, f"another {now}")
            )
        else:
            was, now = value_of(test.comparators[0]), value_of(subject)
    else:
        subject, was, now = test, str(not is_negated), str(is_negated)
    text = ast.unparse(subject)
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    return text, was, now


def cause_of_miss(guards: list[Any], frame: Any) -> Cause | None:
    """The first test that fails in the entry that comes closest, or None for a first call."""
    if not guards:
        return None
    names = {"frame": frame}
    try:
        misfits = [(_failures(guard, names), guard) for guard in reversed(guards)]
        failed, guard = min(misfits, key=lambda misfit: len(misfit[0]))
        cause = _describe(failed[0], guard, names)
    except Exception:  # An option of Paddle's can make its guards opaque.
        cause = _UNNAMED
    if re.search(r"resume_\d+_stack_", cause[0]):
        cause = (_AFTER_BREAK, *cause[1:])
    return cause

"""Finds which value made Dynamo compile again, from its words for the guard that failed."""

from __future__ import annotations

import ast
import re
from typing import Any

Cause = tuple[str, str, str]  # the value as the user would write it, what it was, and what it is

LONGEST_VALUE = 40
_AFTER_BREAK = "a value from before a break"
_SPELLINGS = (
    (r"\b[LG]\[['\"](\w+)['\"]\]", r"\1"),
    (r"\._modules\['(\d+)'\]", r"[\1]"),
    (r"\.(?:_modules|_parameters|_buffers|__dict__)\['(\w+)'\]", r".\1"),
    (r"\.size\(\)\[", ".shape["),
    (r"___as_tensor\((.*?)\)(?:\.item\(\))?", r"\1"),
    (r"^fn\.", "self."),  # under the frame that Dynamo puts around a module of PyTorch's
    (r"\.__(?:func|code)__", ""),
)
# What the words say, and the cause in terms of the pattern's groups.
_PHRASES = (
    (r"tensor '(.*)' size mismatch at index (\d+)\. expected (\d+), actual (\d+)", r"\1.shape[\2]"),
    (
        r"tensor '(.*)' stride mismatch at index (\d+)\. expected (\d+), actual (\d+)",
        r"\1.stride(\2)",
    ),
    (r"tensor '(.*)' rank mismatch\. expected (\d+), actual (\d+)", r"\1.ndim"),
    (r"tensor '(.*)' (dtype) mismatch\. expected (\w+), actual (\w+)", r"\1.\2"),
)
_FLAG = r"tensor '(.*)' requires_grad mismatch\. expected requires_grad=(\d)"
_CHECK = r"___check_(type|obj)_id\((.*), \d+\)(?:, type=<class '(?:[\w.<>]*\.)?(\w+)'>)?"


def _spelt(text: str) -> str:
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    return _AFTER_BREAK if "___stack" in text else text


def _shown(value: object) -> str:
    is_plain = isinstance(value, int | float | str | None)
    return repr(value)[:LONGEST_VALUE] if is_plain else f"<{type(value).__name__}>"


def _describe(words: str, names: dict[str, Any]) -> Cause:
    for pattern, subject in _PHRASES:
        if found := re.match(pattern, words):
            return (found.expand(subject), *found.groups()[-2:])  # type: ignore[return-value]
    if found := re.match(_FLAG, words):
        return f"{found[1]}.requires_grad", str(found[2] == "1"), str(found[2] != "1")
    if words.startswith("GLOBAL_STATE changed: "):
        return words.partition(": ")[2], "", ""
    if found := re.match(_CHECK, words):
        now = eval(found[2], names)
        if found[1] == "type":
            return f"type({found[2]})", found[3] or "another type", type(now).__name__
        return found[2], f"another {_shown(now)}", _shown(now)
    test: Any = ast.parse(words, mode="eval").body
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq | ast.Is):
        if isinstance(getattr(test.comparators[0], "operand", test.comparators[0]), ast.Constant):
            subject = _spelt(ast.unparse(test.left))
            now = eval(
                re.sub(r"___as_tensor(\(.*\))\.item\(\)", r"\1", ast.unparse(test.left)), names
            )
            return subject, _shown(ast.literal_eval(test.comparators[0])), _shown(now)
    return ast.unparse(test), "True", "False"


def cause_of_miss(reason: str, variables: dict[str, Any], globals_: dict[str, Any]) -> Cause:
    """`reason` begins with the number of an entry, and may end in comments."""
    words = re.split(r"\s{2,}#|\n", re.sub(r"^[\d/]+: ", "", reason))[0].strip()
    try:
        subject, was, now = _describe(words, {**variables, "L": variables, "G": globals_})
    except Exception:  # Not every guard is an expression.
        subject, was, now = words, "", ""
    return _spelt(subject), was, now

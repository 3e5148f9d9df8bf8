"""Which tests `-k` and `FILE::NAME` choose."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ._nodes import Item

_OPERATORS = ("and", "or", "not", "(", ")")


def word_filter(expression: str, of_marks: bool = False) -> Callable[[Item], bool]:
    """Raises ValueError unless it is words joined by `and`, `or`, `not` and brackets.

    A word is any part of a test's names, or with `of_marks`, the name of one of its marks.
    """
    tokens = re.findall(r"[()]|[^\s()]+", expression)
    text = " ".join(it if it in _OPERATORS else f"has[{it.lower()!r}]" for it in tokens)
    try:
        if re.search(r"[])] \(|\( \)", text):
            raise SyntaxError
        code = compile(text or "True", "-k", "eval")
    except SyntaxError:
        raise ValueError(f"-k takes words joined by and, or and not, not {expression!r}") from None

    def is_chosen(item: Item) -> bool:
        words = [word.lower() for word in item.words()]
        has = {it.lower(): any(it.lower() in word for word in words) for it in tokens}
        if of_marks:
            has = {it.lower(): bool(item.get_closest_marker(it)) for it in tokens}
        return eval(code, {"has": has})

    return is_chosen


def is_named(item: Item, name: str) -> bool:
    """`name` is a test, a class, or a test with its parameters left out."""
    whole = "::".join([*item.classes, item.name])
    return whole == name or whole.startswith((f"{name}::", f"{name}["))

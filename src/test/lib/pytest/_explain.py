"""Shows the values in an `assert` that has failed. interp/compile/asserts.c keeps them."""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST = 240

# The text of each file that was compiled to keep them.
sources: dict[str, bytes] = {}


def _shown(value: Any) -> str:
    try:
        text = " ".join(line.strip() for line in repr(value).splitlines())
    except Exception:
        text = f"<{type(value).__name__}, whose repr fails>"
    half = _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[:half]}...{text[-half:]}"


def _first_difference(left: Any, right: Any) -> list[str]:
    kinds = (list, tuple, str, dict)
    if not any(isinstance(left, kind) and isinstance(right, kind) for kind in kinds):
        return []
    for key in (
        left.keys() & right.keys() if isinstance(left, dict) else range(min(len(left), len(right)))
    ):
        if _shown(left[key]) != _shown(right[key]):
            return [f"at [{key!r}]: {_shown(left[key])} != {_shown(right[key])}"]
    return [] if len(left) == len(right) else [f"their lengths are {len(left)} and {len(right)}"]


def _describe(source: str, whole: str, kept: list[tuple[Any, str]]) -> list[str]:
    starts = [0]
    for line in source.split("\n"):
        starts.append(starts[-1] + len(line) + 1)

    def bounds(span: str) -> tuple[int, int]:
        line, column, end_line, end_column = map(int, span.split())
        return starts[line - 1] + column, starts[end_line - 1] + end_column

    parts = sorted([(*bounds(span), value) for value, span in kept], key=lambda it: (it[0], -it[1]))
    at, last = bounds(whole)
    pieces, details, outer, gaps = [], [], [], []
    for start, end, value in parts:
        text, shown = " ".join(source[start:end].split()), _shown(value)
        is_outer = start >= at
        if is_outer:
            gaps.append(" ".join(source[at:start].split()))
            pieces += [source[at:start], shown]
            outer.append(value)
            at = end
        is_literal = text.replace('"', "'").replace(" ", "") == shown.replace(" ", "")
        is_plain = is_literal or (is_outer and text.isidentifier())
        if not is_plain and not isinstance(value, _sotto.GeneratorType):
            details.append(f"where {text} = {shown}")
    if gaps[1:] == ["=="]:
        details += _first_difference(*outer)
    line = " ".join(it.strip() for it in "".join([*pieces, source[at:last]]).splitlines())
    return [f"assert {line}", *[f"  {it}" for it in details]]


def explain(error: BaseException) -> None:
    """The values become its message; or a note, if it has one."""
    kept = vars(error).pop("_sotto_values", None)
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    source = place and sources.get(place.tb_frame.f_code.co_filename)
    if kept and source:
        text = "\n".join(_describe(_sotto.source_text(source), kept[1], kept[0]))
        if error.args:
            error.add_note(text)
        else:
            error.args = (text,)

"""Finds the user's own instruction for one in code that Dynamo has made or rewritten.

Its code has other offsets, but keeps each instruction's place in the source.
"""

from __future__ import annotations

import dis
from types import CodeType
from typing import Any

Step = tuple[CodeType, "int | None"]

_compiled: Any = {}  # what each replacement for a frame's code was made from
_resumed: Any = {}  # the same for the functions that resume after a break


def watch(compiled: Any, resumptions: Any) -> None:
    global _compiled, _resumed
    _compiled, _resumed = compiled, resumptions.generated_code_metadata


def users_code(code: CodeType) -> CodeType:
    while code in _compiled or code in _resumed:
        code = _compiled[code] if code in _compiled else _resumed[code].code
    return code


def is_generated(code: CodeType) -> bool:
    return users_code(code) is not code


class _Places:
    """Where a code's instructions are in the source. Python 3.10 knows only the line."""

    known: dict[int, _Places] = {}  # Dynamo's code has constants that cannot be hashed.

    def __init__(self, code: CodeType) -> None:
        self.code = code
        lines = {at: line for start, end, line in code.co_lines() for at in range(start, end, 2)}
        self.by_offset = {
            each.offset: tuple(getattr(each, "positions", None) or (lines.get(each.offset),))
            for each in dis.get_instructions(code)
        }
        rows = [(offset, place) for offset, place in self.by_offset.items() if place[0]]
        # The first instruction of each line, and of each place.
        self.offsets = {place[:size]: offset for size in (1, 4) for offset, place in rows[::-1]}

    @classmethod
    def of(cls, code: CodeType) -> _Places:
        if id(code) not in cls.known:
            cls.known[id(code)] = cls(code)
        return cls.known[id(code)]


def step_at(code: CodeType, place: tuple[Any, ...]) -> Step:
    code = users_code(code)
    offsets = _Places.of(code).offsets
    return code, offsets.get(place, offsets.get(place[:1]))


def origin_of(code: CodeType, offset: int) -> Step:
    if not is_generated(code):
        return code, offset
    places = _Places.of(code).by_offset
    return step_at(code, places[max(at for at in places if at <= max(offset, 0))])


def simulated_step(code: CodeType, instructions: list[Any], index: int) -> Step:
    """A jump has the place of its whole statement, which may have several, so its test stands."""
    while index and ("_IF_" in (name := instructions[index].opname) or name in ("COPY", "TO_BOOL")):
        index -= 1
    if place := instructions[index].positions:
        return step_at(code, tuple(place))
    lines = (each.starts_line for each in reversed(instructions[: index + 1]))
    return step_at(code, (next(filter(None, lines), None),))

"""A backtracking matcher, with its own stack of untried choices.

A program is a list of (operation, a, b), in which jumps are relative. The marks are a tuple: the
span of each group, then the registers, and last the number of the group that closed most recently.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Program = list[tuple[int, Any, Any]]
    Marks = tuple[Any, ...]

ONE = 0  # takes a character that passes the test `a`
MANY = 1  # takes as many such characters as it can, between the bounds `b`
FORK = 2  # jumps by `a`, and by `b` if that comes to nothing
JUMP = 3  # jumps by `a`
NOTE = 4  # keeps the position in register `a`
CLOSE = 5  # ends group `b`, which began at the position in register `a`
AGAIN = 6  # jumps by `b` unless the position is still that in register `a`
CHECK = 7  # requires `a(text, position)`
SAME = 8  # takes the text of group `a` again, comparing through the function `b`
ATOMIC = 9  # runs the program `a`, and forgets its other choices
LOOK = 10  # runs the program `a` without moving; `b` is (distance behind, whether it must match)


def _with(marks: Marks, index: int, value: Any) -> Marks:
    changed = list(marks)
    changed[index] = value
    return tuple(changed)


def _run_length(test: Any, text: str, at: int, most: int | None) -> int:
    end, limit = at, len(text) if most is None else min(len(text), at + most)
    while end < limit and test(text[end]):
        end += 1
    return end - at


def _step(operation: int, a: Any, b: Any, text: str, at: int, marks: Marks) -> Any:
    """The position and marks after an operation that neither jumps nor leaves a choice, or None."""
    if operation == NOTE:
        return at, _with(marks, a, at)
    if operation == CLOSE:
        return at, _with(_with(marks, b, (marks[a], at)), -1, b)
    if operation == CHECK:
        return (at, marks) if a(text, at) else None
    if operation == SAME:
        start, end = marks[a]
        after = at + end - start
        return (after, marks) if start >= 0 and b(text[start:end]) == b(text[at:after]) else None
    if operation == ATOMIC:
        return run(a, text, at, marks)
    behind, wanted = b
    found = run(a, text, at - behind, marks) if at >= behind else None
    return (at, found[1] if found else marks) if bool(found) == wanted else None


def run(
    program: Program, text: str, at: int, marks: Marks, earliest_end: int = 0
) -> tuple[int, Marks] | None:
    """Where the preferred match from `at` ends, and its marks."""
    choices = [(0, at, marks)]
    while choices:
        index, at, marks = choices.pop()
        while index < len(program):
            operation, a, b = program[index]
            if operation == ONE:
                if at >= len(text) or not a(text[at]):
                    break
                index, at = index + 1, at + 1
            elif operation == MANY:
                for length in range(b[0], _run_length(a, text, at, b[1]) + 1):
                    choices.append((index + 1, at + length, marks))
                break
            elif operation == FORK:
                choices.append((index + b, at, marks))
                index += a
            elif operation == JUMP:
                index += a
            elif operation == AGAIN:
                index += 1 if marks[a] == at else b
            elif outcome := _step(operation, a, b, text, at, marks):
                index, (at, marks) = index + 1, outcome
            else:
                break
        else:
            if at >= earliest_end:
                return at, marks
    return None

"""Leads from the code that Paddle generates, for a loop's body or after a break, to the user's."""

from __future__ import annotations

from types import CodeType
from typing import Any

Step = tuple[CodeType, "int | None"]

# By address, as code compares by value: the code itself, the user's, and each offset in that.
_generated: dict[int, tuple[CodeType, CodeType, dict[int, int | None]]] = {}


def is_generated(code: CodeType) -> bool:
    return id(code) in _generated


def users_code(code: CodeType) -> CodeType:
    return _generated[id(code)][1] if is_generated(code) else code


def origin_of(code: CodeType, offset: int) -> Step | None:
    """None for an instruction of Paddle's own, such as the call of what resumes."""
    if not is_generated(code):
        return code, offset
    _, users, offsets = _generated[id(code)]
    original = offsets.get(max((each for each in offsets if each <= offset), default=0))
    return None if original is None else (users, original)


def watch(generator_class: Any) -> None:
    generate = generator_class.gen_pycode

    def gen_pycode(self: Any) -> CodeType:
        copied = {
            id(it): (it, origin_of(self._origin_code, it.offset))
            for it in self._instructions
            if not it.is_generated and it.offset is not None
        }
        code = generate(self)
        steps = {it.offset: copied.get(id(it), (it, None))[1] for it in self._instructions}
        offsets = {offset: step and step[1] for offset, step in steps.items()}
        _generated[id(code)] = (code, users_code(self._origin_code), offsets)
        return code

    generator_class.gen_pycode = gen_pycode

"""Marks, which a function, a class or a module keeps in `pytestmark`, and sets of parameters."""

from __future__ import annotations

import enum
import re
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Mark = namedtuple("Mark", "name args kwargs")
ParameterSet = namedtuple("ParameterSet", "values marks id")


def as_marks(marks: Any) -> list[Mark]:
    listed = marks if type(marks) in (list, tuple, set) else [marks]
    return [each.mark if isinstance(each, MarkDecorator) else each for each in listed]


def marks_of(owner: Any) -> list[Mark]:
    """A class has those of its bases too."""
    owners = reversed(owner.__mro__) if isinstance(owner, type) else [owner]
    tables = [getattr(each, "__dict__", {}) for each in owners]
    return [each for table in tables for each in as_marks(table.get("pytestmark", []))]


class MarkDecorator:
    def __init__(self, mark: Mark) -> None:
        self.mark = mark
        self.name, self.args, self.kwargs = mark

    def with_args(self, *args: Any, **kwargs: Any) -> MarkDecorator:
        return MarkDecorator(Mark(self.name, self.args + args, self.kwargs | kwargs))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        target = getattr(args[0], "__func__", args[0]) if len(args) == 1 and not kwargs else None
        if not callable(target) or getattr(target, "__name__", "<lambda>") == "<lambda>":
            return self.with_args(*args, **kwargs)
        target.pytestmark = [*as_marks(vars(target).get("pytestmark", [])), self.mark]
        return args[0]


class _MarkGenerator:
    def __getattr__(self, name: str) -> MarkDecorator:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("parameterize", "parametrise", "parameterise"):
            raise AttributeError(f"Unknown '{name}' mark, did you mean 'parametrize'?")
        return MarkDecorator(Mark(name, (), {}))


mark = _MarkGenerator()


def param(*values: Any, marks: Any = (), id: str | None = None) -> ParameterSet:
    return ParameterSet(values, as_marks(marks), id)


def _text_of(value: Any) -> str | None:
    if isinstance(value, (bytes, re.Pattern)):
        value = value.decode("latin-1") if isinstance(value, bytes) else value.pattern
    if isinstance(value, str):
        return "".join(ascii(character)[1:-1] for character in value)
    if value is None or isinstance(value, (int, float, complex, enum.Enum)):
        return str(value)
    name = getattr(value, "__name__", None)
    return name if isinstance(name, str) else None


def ids_of(names: list[str], sets: list[ParameterSet], given: Any) -> list[str]:
    """What stands for each set between the brackets of a test's name."""
    if given is not None and not callable(given):
        chosen = [each for _, each in zip(range(len(sets) + 1), given, strict=False)]
        if hasattr(given, "__len__") and len(chosen) not in (0, len(sets)):
            raise ValueError(f"{len(sets)} parameter sets are given, but {len(given)} ids")
    else:
        chosen = []

    def part(value: Any, fallback: str) -> str:
        own = given(value) if callable(given) else None
        text = None if own is None else _text_of(own)
        text = _text_of(value) if text is None else text
        return fallback if text is None else text

    def whole(index: int, each: ParameterSet) -> str:
        own = chosen[index] if each.id is None and index < len(chosen) else each.id
        if own is not None:
            return str(_text_of(own))
        return "-".join(part(it, f"{n}{index}") for n, it in zip(names, each.values, strict=True))

    ids = [whole(index, each) for index, each in enumerate(sets)]
    counts: dict[str, int] = {}
    for text in ids:
        counts[text] = counts.get(text, 0) + 1
    taken, numbers = set(ids), dict.fromkeys(ids, 0)
    for index, text in enumerate(ids):
        while counts[text] > 1 and ids[index] in taken:
            ids[index] = f"{text}{'_' * text[-1:].isdigit()}{numbers[text]}"
            numbers[text] += 1
        taken.add(ids[index])
    return ids

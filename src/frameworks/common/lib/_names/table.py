"""Reads the tables of what the real frameworks have, which `oracle/names.py` writes.

A table has a heading for each module (`paddle.nn`) and each class (`paddle.nn:Layer`), in order.
Under it come indented rows, and a long row goes on in another that starts the same way.

    def NAME KEYWORD...     a function; it ends in `**` if it takes any keyword, or `?` if it may
    KIND NAME...            KIND is `function` (keywords unknown), `class`, `hint`, `None`, `True`,
                            `False`, a builtin type, `token` (equal only to itself) or `value`
    module NAME[=PATH]...   submodules, and other modules
    from PATH NAME[=OTHER]...   aliases: an object is described once, under its best-known name
    also PATH NAME[=OTHER]...   the other proper names of objects that are described here
    package; all NAME...    the module has `__path__`; its `__all__`

Under a class, `property` is one, `attribute` is set by `__init__`, and `maybe` is sometimes set.
`bases` lists its ancestors, and `admits` a class whose instances it claims without being one.
"""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    F = TypeVar("F", bound=Callable[..., Any])


def settled(function: F) -> F:
    """Keeps each answer for good, and hides the work from a trace, to which it is a constant."""
    answers: dict[tuple[object, ...], object] = {}

    def recall(*key: object) -> object:
        if key not in answers:
            answers[key] = function(*key)
        return answers[key]

    return lambda *key: _sotto.untraced(recall, *key)  # type: ignore[return-value]


class Section:
    """What stands under one heading. Only settled functions look inside."""

    def __init__(self, text: str) -> None:
        self.kinds: dict[str, str] = {}
        self.targets: dict[str, tuple[str, str]] = {}  # of aliases and modules
        self.lists: dict[str, list[str]] = {}
        for line in text.splitlines():
            kind, *words = line.split()
            if kind in ("all", "package", "bases", "admits"):
                self.lists.setdefault(kind, []).extend(words)
            elif kind == "def":
                self.lists.setdefault(f"def {words[0]}", []).extend(words[1:])
                self.kinds[words[0]] = "function"
            elif kind == "also":
                for word in words[1:]:
                    name, _, other = word.partition("=")
                    self.lists.setdefault(f"also {name}", []).append(f"{words[0]}:{other}")
            elif kind in ("from", "module"):
                home = words.pop(0) if kind == "from" else ""
                for word in words:
                    name, _, other = word.partition("=")
                    self.kinds[name], self.targets[name] = kind, (home, other)
            else:
                self.kinds.update(dict.fromkeys(words, kind))


def framework_of(heading: str) -> str | None:
    package = heading.partition(".")[0].partition(":")[0]
    return package if package in _sotto.frameworks else None


@settled
def _section(heading: str) -> Section | None:
    text = _sotto.section(f"{framework_of(heading)}/names.txt", heading)
    return None if text is None else Section(text)


@settled
def has(heading: str) -> bool:
    return _sotto.section(f"{framework_of(heading)}/names.txt", heading) is not None


@settled
def names(heading: str) -> tuple[str, ...]:
    section = _section(heading)
    return tuple(section.kinds) if section else ()


@settled
def row(heading: str, start: str) -> tuple[str, ...] | None:
    """The words of a row such as `all` or `def concat`. `also concat` gives `PATH:OTHER`s."""
    section = _section(heading)
    return tuple(section.lists[start]) if section and start in section.lists else None


@settled
def find(heading: str, name: str) -> tuple[str, str, str] | None:
    """The kind of a name, and the heading and name under which its object is described.

    A module gives its path as the heading. What comes from another package is `foreign`.
    """
    section = _section(heading)
    if section is None or name not in section.kinds:
        return None
    kind = section.kinds[name]
    home, other = section.targets.get(name, (heading, name))
    if kind == "module":
        return kind, other or f"{heading}.{name}", ""
    if kind == "from":
        is_foreign = framework_of(home) != framework_of(heading)
        return ("foreign", home, other or name) if is_foreign else find(home, other or name)
    return kind, heading, name


def heading_of(outer: str, name: str) -> str:
    """Of a class that is described under `outer`."""
    return f"{outer}{'.' if ':' in outer else ':'}{name}"


def title_of(heading: str, name: str) -> str:
    return f"{heading.replace(':', '.')}.{name}"


def hint(wrong: str, choices: Iterable[str]) -> str:
    """What to add to the message about a name that is not among the choices."""
    meant = _sotto.closest(wrong, choices)
    return f". Did you mean: '{meant}'?" if meant else ""

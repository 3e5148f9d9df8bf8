"""Reads the tables of templates."""

from __future__ import annotations

# Holes that only a tensor with this many axes can fill.
_LEAST_RANKS = dict.fromkeys(("axis", "size", "line", "first", "last", "rank"), 1) | {"matrix": 2}


class Template:
    """`pieces` alternate between text and the names of holes, and begin and end with text."""

    def __init__(self, source: str) -> None:
        self.may_break = source.startswith("! ")
        first, *rest = source.removeprefix("! ").split("$")
        self.pieces = [first]
        for piece in rest:
            length = 0
            while piece[length : length + 1].isalnum() or piece[length : length + 1] == "_":
                length += 1
            self.pieces += [piece[:length], piece[length:]]
        names = self.pieces[1::2]
        self.holes = {name.rstrip("12") for name in names}
        self.has_scope = any(name.isupper() for name in names)
        # Holes with one key get the same text. Those in capitals are filled last, since they see
        # the variables that the others make.
        self.keys = [name if name[-1].isdigit() else place for place, name in enumerate(names)]
        distinct = {key: name.rstrip("12") for key, name in zip(self.keys, names, strict=True)}
        self.order = sorted(distinct.items(), key=lambda row: row[1].isupper())
        self.least_rank = max([0, *(_LEAST_RANKS.get(hole, 0) for hole in self.holes)])


def _unindented(table: str) -> str:
    lines = table.strip("\n").rstrip().split("\n")
    margin = len(lines[0]) - len(lines[0].lstrip())
    return "\n".join(line[margin:] for line in lines)


def lines(table: str) -> list[Template]:
    return [Template(line) for line in _unindented(table).split("\n")]


def paragraphs(table: str) -> list[Template]:
    return [Template(paragraph) for paragraph in _unindented(table).split("\n\n")]

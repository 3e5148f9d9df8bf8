"""A generated program, as a tree of text that the reducer can cut at any node.

A node may stand in several places, as a size does that several tensors must agree on. An edit of
it then changes them all.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_OPENERS = (
    "(",
    "[",
    ", ",
    "= ",
    "return ",
    "yield ",
    "\nif ",
    "\nelif ",
    ": ",
    "\nwhile ",
    "\nmatch ",
)
_CLOSERS = (")", "]", "}", ",", ":\n", "\n")


def _is_atom(text: str) -> bool:
    """Whether an expression needs no parentheses, wherever it stands."""
    if text.isidentifier():
        return True
    depth = 0
    for character in "".join(text.split('"')[::2]):
        depth += (character in "([{") - (character in ")]}")
        if character in " -~*" and not depth:
            return False
    return True


class Node:
    """`kind` is "statement", "syntax" for what is no value, or else the kind of an expression."""

    def __init__(self, kind: str, *parts: str | Node) -> None:
        self.kind = kind
        self.parts = list(parts)
        self.is_dropped = False
        self.follows: Node | None = None  # it is left out whenever that one is
        self.variable: Node | None = None  # for `name = value`, what stands for each use of `name`
        self.simpler: Sequence[str] = ()  # texts that could take its place

    def is_present(self) -> bool:
        return not self.is_dropped and (self.follows is None or self.follows.is_present())

    def children(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node) and part.is_present()]

    def descendants(self) -> Iterator[Node]:
        for child in self.children():
            yield child
            yield from child.descendants()

    def words(self) -> str:
        """Its text without layout or parentheses, which is much quicker to make."""
        return "".join([part if isinstance(part, str) else part.words() for part in self.parts])

    def text(self) -> str:
        if len(self.parts) == 1:
            return self.parts[0] if isinstance(self.parts[0], str) else self.parts[0].text()
        text = "\n"
        for place, part in enumerate(self.parts, 1):
            if isinstance(part, str):
                text += part
            elif isinstance(part, Block):
                text += part.text().replace("\n", text[text.rindex("\n") :])
            else:
                after = self.parts[place] if place < len(self.parts) else "\n"
                text += part.fitted(text, after if isinstance(after, str) else "")
        return text[1:]

    def fitted(self, before: str, after: str) -> str:
        """Its text, in parentheses if it needs them between these."""
        text = self.text()
        is_open = before == "\n" or (before.endswith(_OPENERS) and not before.endswith("== "))
        if self.kind == "syntax" or (is_open and after.startswith(_CLOSERS)):
            return text
        return text if _is_atom(text) and not (text.isdigit() and after[:1] == ".") else f"({text})"


class Items(Node):
    """Things between commas, any of which may be dropped."""

    def __init__(self, *items: Node) -> None:
        super().__init__("syntax", *items)

    def text(self) -> str:
        return ", ".join(child.text() for child in self.children())


class Block(Node):
    """Statements, any of which may be dropped."""

    def __init__(self, *statements: Node) -> None:
        super().__init__("syntax", *statements)

    def text(self) -> str:
        return "\n".join(child.text() for child in self.children()) or "pass"

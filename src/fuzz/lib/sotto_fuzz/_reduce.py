"""Shrinks a failing program: it tries small edits, and keeps those after which it still fails.

Only an edit that makes the text smaller is tried, so reduction ends.
"""

from __future__ import annotations

from ._tree import Block, Items, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Edit = list[tuple[Node, str, object]]  # attributes to set

_NUMBERS = ("int", "float", "bool", "small")


def _fits(part: Node, whole: Node) -> bool:
    """Other swaps would mostly raise, or would print an address."""
    if whole.kind == "statement":
        return isinstance(part, Block) or part.kind not in ("syntax", "statement")
    if whole.kind == "any":
        return part.kind != "syntax"
    return part.kind == whole.kind or (part.kind in _NUMBERS and whole.kind in _NUMBERS)


def _drops(node: Node) -> Iterator[Edit]:
    """Halves first, and then single items from the end, since those use the earlier ones."""
    children = node.children() if isinstance(node, (Block, Items)) else []
    if len(children) > 3:
        middle = len(children) // 2
        for half in children[middle:], children[:middle]:
            yield [(child, "is_dropped", True) for child in half]
    for child in reversed(children):
        yield [(child, "is_dropped", True)]
        if child.variable is not None and child.children():
            value = child.children()[-1]
            if child.variable not in value.descendants():
                yield [(child, "is_dropped", True), (child.variable, "parts", [value])]


def _replacements(node: Node) -> Iterator[Edit]:
    for text in node.simpler:
        yield [(node, "parts", [text])]
    if len(node.parts) == 1 and isinstance(node.parts[0], str) and node.parts[0].isdigit():
        number = int(node.parts[0])
        for smaller in 1, 2, number // 2, number - 1:
            yield [(node, "parts", [str(max(smaller, 0))])]
    elif node.kind != "syntax":
        for part in node.children() if node.kind == "statement" else list(node.descendants()):
            if _fits(part, node):
                yield [(node, "parts", [part])]


def _inlinings(program: Node) -> Iterator[Edit]:
    """Moves a block out of a definition, to where some other statement is."""
    statements = [node for node in program.descendants() if node.kind == "statement"]
    for definition in statements:
        inside = list(definition.descendants())
        blocks = [node for node in inside if isinstance(node, Block)]
        for block in blocks if "def " in definition.words() else ():
            for user in statements:
                if (
                    user is not definition
                    and user not in inside
                    and block not in user.descendants()
                ):
                    yield [(definition, "is_dropped", True), (user, "parts", [block])]


def _size(text: str) -> tuple[int, int, str]:
    return text.count("\n"), len(text), text


class _Reducer:
    def __init__(self, program: Node, fails: Callable[[str], bool]) -> None:
        self.program, self.fails = program, fails
        self.best = program.text()
        self.tried: set[str] = set()

    def is_better(self, text: str) -> bool:
        if _size(text) >= _size(self.best) or text in self.tried:
            return False
        self.tried.add(text)
        try:
            compile(text, "candidate", "exec")
        except SyntaxError:
            return False
        return self.fails(text)

    def attempt(self, edit: Edit) -> bool:
        undo = [(node, name, getattr(node, name)) for node, name, _ in edit]
        for node, name, value in edit:
            setattr(node, name, value)
        text = self.program.text()
        if self.is_better(text):
            self.best = text
            return True
        for node, name, value in undo:
            setattr(node, name, value)
        return False

    def sweep(self, node: Node, replaces: bool, seen: set[Node]) -> None:
        if node in seen:
            return
        seen.add(node)
        for edit in _drops(node):
            self.attempt(edit)
        while replaces and any(self.attempt(edit) for edit in _replacements(node)):
            pass
        for child in reversed(node.children()):
            self.sweep(child, replaces, seen)

    def settle(self, replaces: bool) -> None:
        before = ""
        while before != self.best:
            before = self.best
            self.sweep(self.program, replaces, set())


def reduce(program: Node, fails: Callable[[str], bool]) -> str:
    """The text of the smallest program found for which `fails` holds."""
    reducer = _Reducer(program, fails)
    reducer.settle(replaces=False)  # the cheapest way to lose most of it
    reducer.settle(replaces=True)
    while any(reducer.attempt(edit) for edit in _inlinings(program)):
        reducer.settle(replaces=True)
    return reducer.best

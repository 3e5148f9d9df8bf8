"""Fills templates at random, to make expressions and statements that have the types they need."""

from __future__ import annotations

import random

from ._grammar import expressions, statements, themes
from ._scope import Scope, Variable
from ._templates import Template, lines, paragraphs
from ._tree import Block, Items, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    T = TypeVar("T")
    Holes = dict[str, Callable[[], Node]]

LITERALS = {kind: table.split(" | ") for kind, table in expressions.LITERALS.items()}
TABLES = {
    kind: lines(table) for kind, table in (expressions.EXPRESSIONS | themes.EXPRESSIONS).items()
}
TABLES |= {name: lines(table) for name, (_, table) in themes.THEMES.items()}
TABLES["simple"] = lines(statements.STATEMENTS)
TABLES["compound"] = paragraphs(statements.COMPOUND_STATEMENTS)
TABLES["jump"] = paragraphs(statements.JUMPS)
TABLES["failing"] = paragraphs(statements.FAILING_STATEMENTS)

LOCAL_KINDS = ("int", "int", "float", "bool", "str", "list", "dict", "dict", "set", "pair", "any")
# Variables of the first kind can also be read as the second.
_ALSO = {"fn": ("slot", "function"), "int": ("counted",)}
_ALWAYS_FILLED = {*LITERALS, "small_literal", "risk"}
DEEPEST_BLOCK = 2


class PythonWriter:
    """Each program draws on its own random part of each table, and so uses that part heavily."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.scope = Scope()
        self.names = 0
        self.breaks = self.chance(0.45)
        self.fails = self.chance(0.15)
        self.share = self.choice((0.15, 0.3, 0.6, 1.0))
        self.themes: list[str] = []  # those whose definitions have been written
        self.chosen: dict[str, list[Template]] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self.random.random() * len(items))]

    def new_variable(self, kind: str) -> Variable:
        self.names += 1
        return Variable(f"{kind}{self.names}", kind, self.scope.function)

    # Templates

    def can_fill(self, hole: str) -> bool:
        if hole == "RETURN":
            return self.scope.returns is not None
        if hole.endswith("_var"):
            return bool(self.scope.assignable(hole.removesuffix("_var")))
        if hole.endswith("_held"):
            return bool(self.scope.readable(hole.removesuffix("_held")))
        if hole == "loose":
            return bool(self.scope.readable("tensor"))
        return hole.isupper() or hole.startswith("new_") or bool(self.scope.readable(hole))

    def pick(self, table: str, holes: Holes | None = None, rank: int = 0) -> Template | None:
        """A template that can be filled here, if a few tries find one."""
        if table not in self.chosen:
            allowed = [each for each in TABLES[table] if self.breaks or not each.may_break]
            part = [each for each in allowed if each.may_break or self.chance(self.share)]
            self.chosen[table] = part if len(part) > 1 else allowed
        for _ in range(8):
            template = self.choice(self.chosen[table])
            needs = template.holes.difference(holes or (), _ALWAYS_FILLED)
            if rank >= template.least_rank and all(map(self.can_fill, needs)):
                return template
        return None

    def fill(self, template: Template, kind: str, depth: int, holes: Holes | None = None) -> Node:
        """`holes` says how to fill those that are special to the template's table."""
        filled: dict[object, Node] = {}
        new: list[Variable] = []
        for key, hole in template.order:
            filled[key] = holes[hole]() if holes and hole in holes else self.hole(hole, depth, new)
        node = Node(kind)
        for text, key in zip(template.pieces[::2], template.keys, strict=False):
            node.parts += [text, filled[key]] if text else [filled[key]]
        node.parts += filter(None, template.pieces[-1:])
        if kind == "statement" and not template.has_scope:
            self.scope.add(*new)
        return node

    def target(self, variable: Variable) -> Node:
        self.scope.assigned.add(variable)
        return Node("syntax", variable.name)

    def hole(self, hole: str, depth: int, new: list[Variable]) -> Node:
        if hole.startswith("new_"):
            new.append(self.new_variable(hole.removeprefix("new_")))
            return Node("syntax", new[-1].name)
        if hole.endswith("_var"):
            return self.target(self.choice(self.scope.assignable(hole.removesuffix("_var"))))
        if hole.endswith("_held"):
            kind = hole.removesuffix("_held")
            return Node(kind, self.choice(self.scope.readable(kind)).use)
        if hole == "small_literal":
            return self.literal("small")
        if hole == "RETURN":
            return Block(self.result())
        if not hole.isupper():
            return self.expression(hole, depth)
        outer, self.scope = self.scope, self.scope.inner()
        self.scope.add(*new)
        self.scope.is_in_loop |= hole == "LOOP"
        if hole in ("BLOCK", "LOOP"):
            node: Node = Block(*self.statements(self.random.randint(1, 3 if hole == "LOOP" else 2)))
        else:
            node = self.expression(hole.lower(), depth)
        self.scope = outer
        return node

    # Expressions

    def literal(self, kind: str) -> Node:
        node = Node(kind, self.choice(LITERALS[kind]))
        node.simpler = LITERALS[kind][:1]
        return node

    def recent(self, variables: Sequence[Variable]) -> Variable:
        """Favours the later ones, so that what a function computes gets used."""
        return variables[int(self.random.random() ** 0.5 * len(variables))]

    def leaf(self, kind: str) -> Node:
        variables = self.scope.readable(kind)
        for other in _ALSO.get(kind, ()):
            variables += self.scope.readable(other)
        if not variables or (kind in LITERALS and self.chance(0.15)):
            return self.literal(kind if kind in LITERALS else "int")
        return Node(kind, self.recent(variables).use)

    def expression(self, kind: str, depth: int) -> Node:
        is_deep = kind == "risk" or (depth > 0 and self.chance(0.5 if kind == "int" else 0.6))
        if kind in ("list", "dict", "set", "box", "record", "key"):
            is_deep &= self.chance(0.4)  # a variable can be changed and shared; a copy is less use
        is_deep |= depth == 0 and kind in ("bool", "any", "iterable") and self.chance(0.6)
        template = self.pick(kind) if is_deep and kind in TABLES else None
        node = self.fill(template, kind, depth - 1) if template else self.leaf(kind)
        node.simpler = LITERALS.get(kind, ())[:2]
        return node

    # Statements

    def definition(self, variable: Variable, value: Node) -> Node:
        node = Node("statement", f"{variable.name} = ", value)
        node.variable = variable.use
        return node

    def assignment(self, variable: Variable, value: Node) -> Node:
        """A definition, after which the variable is in scope."""
        self.scope.add(variable)
        return self.definition(variable, value)

    def attempt(self, value: Node) -> Node:
        """Gives a new variable the value, or else the exception that it raises."""
        variable = self.new_variable("any")
        self.scope.add(variable)
        kept = Block(Node("statement", f"{variable.name} = ", value))
        handler = f"\nexcept Exception as error:\n    {variable.name} = error"
        return Node("statement", "try:\n    ", kept, handler)

    def statement(self) -> Node:
        draw = self.random.random()
        can_nest = self.scope.nesting < DEEPEST_BLOCK
        if draw < 0.04 and can_nest:
            return self.helper(self.choice(("function", "function", "generator")))
        table = "compound" if draw < 0.3 and can_nest else "simple" if draw < 0.8 else None
        if self.scope.is_in_loop and self.chance(0.2):
            table = "jump"
        elif self.fails and self.scope.returns and self.chance(0.1):
            table = "failing"
        elif self.themes and self.chance(0.45):
            table = self.choice(self.themes)
        template = table and self.pick(table)
        if template:
            return self.fill(template, "statement", 2)
        kind = self.choice(LOCAL_KINDS)
        return self.assignment(self.new_variable(kind), self.expression(kind, 3))

    def statements(self, count: int) -> list[Node]:
        return [self.statement() for _ in range(count)]

    def result(self) -> Node:
        assert self.scope.returns
        return Node("statement", "return ", self.expression(self.scope.returns, 2))

    def body(
        self, parameters: list[Variable], returns: str | None, write: Callable[[], list[Node]]
    ) -> Block:
        """The block of a function, in which `write` makes the statements."""
        outer, scope = self.scope, self.scope.inner()
        self.scope = scope
        scope.function, scope.returns, scope.is_in_loop = scope, returns, False
        scope.assigned = set()
        scope.shared = [
            variable
            for variable in outer.variables
            if variable.owner and variable.kind != "counted" and self.chance(0.6)
        ]
        for parameter in parameters:
            parameter.owner = None if "." in parameter.name else scope
        scope.add(*parameters)
        block = Block(*write())
        self.scope = outer
        block.parts[:0] = [
            Node("statement", f"{'global' if variable.is_global else 'nonlocal'} {variable.name}")
            for variable in scope.shared
            if variable in scope.assigned
        ]
        return block

    def some_work(self) -> list[Node]:
        return self.statements(self.random.randint(0, 2))

    def helper(self, kind: str) -> Node:
        """Defines a function of an int: a plain one, a generator or a context manager."""

        def write() -> list[Node]:
            before = self.some_work()
            if kind == "function":
                return [*before, self.result()]
            pause = Node("statement", "yield ", self.expression("int", 1))
            after = Block(*self.some_work())
            if kind == "manager":
                return [
                    *before,
                    Node("statement", "try:\n    ", Block(pause), "\nfinally:\n    ", after),
                ]
            return [
                *before,
                pause,
                after,
                Node("statement", "yield from ", self.expression("pair", 1)),
            ]

        variable, first, second = [self.new_variable(each) for each in (kind, "int", "int")]
        default = Node("syntax", f"{second.name}=", self.literal("small"))
        body = self.body([first, second], "int" if kind == "function" else None, write)
        self.scope.add(variable)
        decorator = "@contextlib.contextmanager\n" * (kind == "manager")
        parameters = Items(Node("syntax", first.name), default)
        return Node("statement", f"{decorator}def {variable.name}(", parameters, "):\n    ", body)

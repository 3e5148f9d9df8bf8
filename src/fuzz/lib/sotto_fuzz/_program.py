"""Puts a whole program together: some state, a function to capture, and calls of it.

From one call to the next, little changes: an argument, a size, or some of the state. So most calls
are cache hits, or miss by one guard, which is where a missing guard shows.
"""

from __future__ import annotations

from ._grammar import surroundings
from ._grammar import tensors as tensor_grammar
from ._grammar.expressions import ODD_ARGUMENTS
from ._grammar.themes import THEMES
from ._python import DEEPEST_BLOCK, LITERALS, LOCAL_KINDS
from ._scope import VARYING, Dim, TensorType, Variable
from ._templates import lines, paragraphs
from ._tensors import TensorWriter, listed
from ._tree import Block, Items, Node

_DEFINITIONS = {
    kind: [paragraphs(source)[0] for source in sources]
    for kind, sources in surroundings.DEFINITIONS.items()
}
_THEMES = {name: paragraphs(source)[0] for name, (source, _) in THEMES.items()}
_BOX_MEMBERS, _BOX_FIELDS = paragraphs(surroundings.BOX_MEMBERS), lines(surroundings.BOX_FIELDS)
_LAYERS = lines(tensor_grammar.LAYERS)
_CALLS = paragraphs(surroundings.CALLS)
(_SUBCLASS,) = paragraphs(surroundings.SUBCLASS)
_ODD_ARGUMENTS = {kind: table.split(" | ") for kind, table in ODD_ARGUMENTS.items()}

_MODULES = (
    "collections contextlib copy dataclasses functools heapq itertools math operator paddle sys"
    " types weakref"
)
# By the text that needs each.
IMPORTS = {f"{name}.": f"import {name}" for name in _MODULES.split()} | {
    "np.": "import numpy as np",
    "F.": "import paddle.nn.functional as F",
    "psdb.": "from paddle.jit.sot import psdb",
}
_SIZES_OF_A_DIM = 4
_SHARE_OF_LARGE_PROGRAMS = 0.002


def _statement(*parts: str | Node) -> Node:
    return Node("statement", *parts)


class _ProgramWriter(TensorWriter):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.statement_count = self.random.randint(2, 9)
        self.call_count = self.random.randint(3, 7)
        self.ranks: tuple[int, ...] = (0, 1, 1, 2, 2, 2, 2, 3, 3)
        self.dims = [self.new_dim() for _ in range(self.random.randint(2, 4))]
        if self.chance(_SHARE_OF_LARGE_PROGRAMS):
            self.become_large()
        # What the next call will have.
        self.sizes = {dim: dim.sizes[0] for dim in self.dims}
        self.varying_dtype = self.dtypes[0]

    def become_large(self) -> None:
        """Kernels treat a tensor differently once it overflows the cache. The program is short."""
        shape = self.choice(tensor_grammar.LARGE_SHAPES)
        self.dims = [Dim([size, size + 3]) for size in shape]
        self.most_elements = TensorType(tuple(self.dims), "").most_elements()
        self.statement_count, self.call_count, self.ranks = 1, 2, (2,)
        self.tensor_share, self.loose_share = 1.0, 0.0

    def new_dim(self) -> Dim:
        pool = tensor_grammar.LONG_SIZES if self.chance(0.07) else tensor_grammar.SIZES
        sizes = self.random.sample(pool, _SIZES_OF_A_DIM if self.chance(0.5) else 1)
        if len(sizes) > 1 and self.chance(0.06):
            sizes[-1] = 0
        return Dim(sizes)

    def input_type(self, dims: list[Dim], dtypes: list[str]) -> TensorType:
        rank = min(self.choice(self.ranks), len(dims))
        shape = sorted(self.random.sample(dims, rank), key=dims.index)
        while TensorType(tuple(shape), "").most_elements() > self.most_elements:
            shape.pop()
        return TensorType(tuple(shape), self.choice(dtypes))

    def sample(self, goal: TensorType) -> Node:
        """A new tensor for the next call, which may be a view of a larger one."""
        sizes = [self.sizes[dim] for dim in goal.shape]
        view = (
            self.choice((".T", "[..., ::2]", "[::-1]", "[1]"))
            if sizes and self.chance(0.15)
            else ""
        )
        if view == ".T":
            sizes.reverse()
        elif view == "[..., ::2]":
            sizes[-1] = Node("size", sizes[-1], " * 2")
        elif view == "[1]":
            sizes.insert(0, Node("size", "2"))
        dtype = self.varying_dtype if goal.dtype == VARYING else goal.dtype
        words = [f'"{dtype}"', f"seed={self.random.randrange(100)}"]
        words += ["extremes=True"] * self.chance(0.15)
        words += ["grad=True"] * (self.has_gradients and self.chance(0.9))
        node = Node(
            "tensor",
            "sample(",
            Items(listed(sizes), *(Node("syntax", word) for word in words)),
            ")",
        )
        return Node("tensor", node, view) if view else node

    # State

    def box(self) -> list[Node]:
        def method() -> Node:
            kinds = {"self.n": "int", "self.items": "list", "v": "int"}
            parameters = [Variable(name, kind) for name, kind in kinds.items()]
            return self.body(parameters, "int", lambda: [*self.some_work(), self.result()])

        def fields() -> Node:
            return Block(
                *(self.fill(each, "statement", 0) for each in _BOX_FIELDS if self.chance(0.8))
            )

        holes = {"BODY": method, "FIELDS": fields}
        members = Block(*(self.fill(member, "statement", 0, holes) for member in _BOX_MEMBERS))
        made = [_statement("class Box:\n    ", members), self.fill(_SUBCLASS, "statement", 0)]
        for name in "Box", self.choice(("Box", "Crate")):
            value = Node("box", f"{name}(", Items(self.literal("int")), ")")
            value.simpler = ["Box()"]
            made.append(self.assignment(self.new_variable("box"), value))
        return made

    def tensor_state(self) -> list[Node]:
        fixed = [dim for dim in self.dims if len(dim.sizes) == 1]
        made = []
        for _ in range(self.random.randint(0, 2)):
            goal = self.input_type(fixed, self.dtypes)
            made.append(self.assignment(self.new_tensor(goal), self.sample(goal)))
        if made and self.chance(0.4):
            last = self.scope.variables[-1]
            view = Node("tensor", last.use, self.choice((".detach()", "[...]", "")))
            made.append(self.assignment(self.new_tensor(last.tensor), view))
        if made and self.chance(0.4):
            value = Node("tensors", "[", self.scope.variables[-1].use, "]")
            made.append(self.assignment(self.new_variable("tensors"), value))
        narrow = [dim for dim in fixed if dim.largest <= 100]
        if narrow and self.chance(0.5 if self.has_gradients else 0.1):
            made += self.layer(narrow[0])
        return made

    def layer(self, dim: Dim) -> list[Node]:
        layer = self.new_variable("layer")
        layer.tensor = TensorType((Dim([3]), dim), "float32")
        definition = self.fill(self.choice(_LAYERS), "layer", 0, {"size": lambda: dim.sizes[0]})
        optimizer = f"paddle.optimizer.{self.choice(tensor_grammar.OPTIMIZERS)}"
        return [
            self.assignment(layer, definition),
            self.assignment(
                self.new_variable("optimizer"),
                Node("optimizer", f"{optimizer}(0.1, parameters=", layer.use, ".parameters())"),
            ),
        ]

    def state(self) -> list[Node]:
        made = []
        for kind in (
            "int",
            "list",
            *self.random.sample(LOCAL_KINDS, self.random.randint(1, 5)),
            "any",
        ):
            variable = self.new_variable(kind)
            variable.is_global = self.chance(0.2)
            made += [_statement(f"global {variable.name}")] * variable.is_global
            made.append(self.assignment(variable, self.expression(kind, 0)))
        for _ in range(3 if self.builtin_share else 0):
            variable = self.new_plain()
            made.append(self.assignment(variable, self.plain(variable.family)))
        for templates in _DEFINITIONS.values():
            if self.chance(0.25):
                made.append(self.fill(self.choice(templates), "statement", 0))
        for name, definitions in _THEMES.items():
            if self.chance(0.15):
                made.append(self.fill(definitions, "statement", 0))
                self.themes.append(name)
        if self.tensor_share:
            made += self.tensor_state()
        made += [
            self.helper(kind) for kind in ("function", "generator", "manager") if self.chance(0.25)
        ]
        return made + (self.box() if self.chance(0.4 - self.tensor_share / 3) else [])

    # The function

    def parameters(self) -> list[Variable]:
        dtypes = [*self.dtypes, self.dtypes[0], VARYING]
        types = [self.input_type(self.dims, dtypes) for _ in range(3)]
        types += [variable.tensor for variable in self.scope.readable("tensor")] + types[:1] * 4
        count = self.random.randint(1, 3) if self.tensor_share else 0
        tensors = [self.new_tensor(self.choice(types)) for _ in range(count)]
        kinds = [*LOCAL_KINDS, "int", "fn", *["box"] * 3 * bool(self.scope.readable("box"))]
        chosen = self.random.sample(kinds, self.random.randint(1, 4))
        plain = [self.new_plain() for _ in range(3 if self.builtin_share else 0)]
        return tensors + plain + [self.new_variable(kind) for kind in chosen]

    def work(self) -> list[Node]:
        self.scope.nesting = 0
        known = len(self.scope.variables)
        made = self.statements(self.statement_count)
        computed = [v for v in self.scope.variables[known:] if v.kind != "generator"]
        results = [Node("any", variable.use) for variable in computed[-8:]]
        if self.tensor_share:
            results.append(self.tensor(self.new_type(), 2))
        results.append(self.expression("any", 2))
        return [*made, _statement("return [", Items(*results), "]")]

    # Calls

    def argument(self, parameter: Variable, earlier: list[Variable]) -> Node:
        kind = parameter.kind
        if kind == "plain":
            twins = [each for each in self.scope.readable(kind) if each.family == parameter.family]
            is_shared = bool(twins) and self.chance(0.4)
            return self.choice(twins).use if is_shared else self.plain(parameter.family)
        if kind != "tensor":
            if kind in _ODD_ARGUMENTS and self.chance(0.06):
                return Node(kind, self.choice(_ODD_ARGUMENTS[kind]))
            is_literal = kind in LITERALS and kind != "any" and self.chance(0.5)
            return self.literal(kind) if is_literal else self.expression(kind, 1)
        twins = [each for each in earlier if each.kind == kind and each.tensor == parameter.tensor]
        if twins and self.chance(0.4):
            views = ["", "", ".detach()", *["[::-1]"] * bool(parameter.tensor.shape)]
            return Node(kind, self.choice(twins).use, self.choice(views))
        return self.sample(parameter.tensor)

    def change_types(self) -> None:
        for dim in self.dims:
            if self.chance(0.4):
                self.sizes[dim] = self.choice(dim.sizes)
        if self.chance(0.2):
            self.varying_dtype = self.choice(tensor_grammar.FLOATS)

    def call(self, arguments: Items) -> Node:
        plain = _statement("f(", arguments, ")")
        if self.chance(0.85):
            return plain
        self.scope.nesting = DEEPEST_BLOCK
        return self.fill(self.choice(_CALLS), "statement", 1, {"CALL": lambda: Block(plain)})

    def calls(self, parameters: list[Variable], names: list[Node]) -> list[Node]:
        """The tensor arguments are variables, so that they outlive a call and can be aliased."""
        made: list[Node] = []
        tensors = [parameter for parameter in parameters if parameter.kind == "tensor"]
        held: list[Variable] = []
        values: dict[Variable, Node] = {}
        for _ in range(self.call_count):
            if not held or self.chance(0.55):
                self.change_types()
                held = []
                for parameter in tensors:
                    value = self.argument(parameter, self.scope.variables + held)
                    held.append(self.new_tensor(parameter.tensor))
                    made.append(self.definition(held[-1], value))
                    values[parameter] = held[-1].use
            arguments = Items()
            for parameter, name in zip(parameters, names, strict=True):
                if parameter not in values or (parameter not in tensors and self.chance(0.3)):
                    values[parameter] = self.argument(parameter, [])
                argument = Node(parameter.kind, values[parameter])
                argument.follows, argument.simpler = name, ["0"]
                arguments.parts.append(argument)
            made.append(self.call(arguments))
            self.scope.nesting = DEEPEST_BLOCK - self.chance(0.2)
            made += self.statements(self.choice((0, 0, 1, 2, 3)))
        return made

    def options(self) -> list[Node]:
        options = [Node("syntax", "backward=True")] * (self.has_gradients and self.chance(0.7))
        if self.chance(0.15):
            count = Node("size", str(self.choice((3, 10, 30, 100)) + self.random.randrange(30)))
            options.append(Node("syntax", "break_at=", count))
        options += [Node("syntax", "agreement=True")] * self.chance(0.2)
        return options + [Node("syntax", "dynamic_shapes=False")] * self.chance(0.05)

    def program(self) -> Node:
        state = self.state()
        parameters = self.parameters()
        names = [Node("syntax", parameter.name) for parameter in parameters]
        body = self.body(parameters, "any", self.work)
        function = _statement("@capture\ndef f(", Items(*names), "):\n    ", body)
        play = Block(*state, function, *self.calls(parameters, names))
        text = play.words()
        imports = [_statement(line) for mark, line in IMPORTS.items() if mark in text]
        imports.append(_statement("from sotto_fuzz import compare, sample"))
        options = Items(Node("syntax", "play"), *self.options())
        return Node(
            "syntax",
            Block(*imports),
            "\ndef play(capture):\n    ",
            play,
            "\ncompare(",
            options,
            ", finalizers=True)\n" if "lifetimes" in self.themes else ")\n",
        )


def generate(seed: int) -> Node:
    return _ProgramWriter(seed).program()

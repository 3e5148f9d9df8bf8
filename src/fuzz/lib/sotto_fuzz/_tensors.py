"""Makes tensor expressions from the top down: each is asked for by its shape and dtype.

So every op gets operands that fit, whatever sizes a call brings.
"""

from __future__ import annotations

from ._builtins import BuiltinWriter
from ._grammar import tensors as grammar
from ._python import TABLES
from ._scope import UNIT, VARYING, Dim, TensorType, Variable
from ._templates import lines
from ._tree import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._python import Holes

_ANY, _NUMERIC = lines(grammar.ANY_DTYPE), lines(grammar.NUMERIC)
TABLES["float tensor"] = _ANY + _NUMERIC * 2 + lines(grammar.FLOAT) * 2
TABLES["int tensor"] = _ANY + _NUMERIC * 2 + lines(grammar.INTEGER) * 2
TABLES["bool tensor"] = _ANY + lines(grammar.BOOL) * 5
TABLES["tensor use"] = lines(grammar.STATEMENTS)
TABLES["bool write"] = lines(grammar.WRITES)
TABLES["int write"] = TABLES["float write"] = (
    lines(grammar.WRITES) + lines(grammar.NUMERIC_WRITES) * 2
)
TABLES["loose"] = lines(grammar.LOOSE)
TABLES["gradient"] = lines(grammar.GRADIENTS)

_MOST_LOOSE_ELEMENTS = 10_000
_HIGHEST_RANK = 4


def _tensor(*parts: str | Node) -> Node:
    return Node("tensor", *parts)


def listed(items: Sequence[Node]) -> Node:
    parts = [part for item in items for part in (", ", item)]
    return Node("syntax", "[", *parts[1:], "]")


class TensorWriter(BuiltinWriter):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.tensor_share = self.choice((0.0, 0.2, 0.5, 0.7, 0.9))  # of the statements
        self.has_gradients = self.tensor_share > 0 and self.chance(0.25)
        self.writes = self.chance(0.15 if self.has_gradients else 0.6)
        self.most_elements = 100_000
        self.loose_share = self.choice((0.0, 0.1, 0.6))  # of those
        self.dtypes = [self.choice(grammar.FLOATS) for _ in range(2)]
        self.dtypes += [self.choice((*grammar.INTS, "bool", "float32"))]

    # Types

    def size_of(self, dim: Dim) -> Node:
        for variable in self.scope.readable("tensor") if len(dim.sizes) > 1 else ():
            if dim in variable.tensor.shape:
                return Node("size", variable.use, f".shape[{variable.tensor.shape.index(dim)}]")
        return dim.sizes[0]

    def dtype_of(self, dtype: str) -> Node:
        for variable in self.scope.readable("tensor") if dtype == VARYING else ():
            if variable.tensor.dtype == VARYING:
                return Node("syntax", variable.use, ".dtype")
        return Node("syntax", f'"{dtype}"')

    def shape_of(self, shape: Sequence[Dim]) -> Node:
        return listed([self.size_of(dim) for dim in shape])

    def some_type(self) -> TensorType:
        return self.recent(self.scope.readable("tensor")).tensor

    def further_dim(self, goal: TensorType) -> Dim | None:
        """One that some tensor here has, and that the goal has room for."""
        dims = [dim for dim in self.some_type().shape if dim not in goal.shape or self.chance(0.2)]
        dims = [dim for dim in dims if dim.largest * goal.most_elements() <= self.most_elements]
        return self.choice(dims) if dims and len(goal.shape) < _HIGHEST_RANK else None

    def new_type(self) -> TensorType:
        goal = self.some_type()
        shape = list(goal.shape)
        if shape and self.chance(0.3):
            del shape[self.random.randrange(len(shape))]
        dim = self.further_dim(TensorType(tuple(shape), goal.dtype))
        if dim and self.chance(0.3):
            shape.append(dim)
        if self.chance(0.15):
            self.random.shuffle(shape)
        dtype = self.choice(self.dtypes) if self.chance(0.2) else goal.dtype
        return TensorType(tuple(shape), dtype)

    def part_of(self, goal: TensorType) -> TensorType:
        shape = goal.shape[self.random.randint(0, len(goal.shape)) if self.chance(0.4) else 0 :]
        return TensorType(tuple(UNIT if self.chance(0.15) else dim for dim in shape), goal.dtype)

    # Expressions

    def converted(self, node: Node, given: TensorType, goal: TensorType) -> Node:
        """Reduces, transposes, broadcasts and casts a tensor until it is of the goal's type."""
        unmatched = list(range(len(given.shape)))
        sources: list[int | None] = []
        for dim in goal.shape:
            source = next((axis for axis in unmatched if given.shape[axis] is dim), None)
            sources.append(source)
            unmatched = [axis for axis in unmatched if axis != source]
        order = [axis for axis in sources if axis is not None]
        is_summed = bool(unmatched) and self.chance(0.6)
        if is_summed:
            node = _tensor(node, f".sum({unmatched})")
        elif unmatched:
            picks = [
                self.choice(("0", "-1")) if axis in unmatched else ":"
                for axis in range(max(unmatched) + 1)
            ]
            node = _tensor(node, f"[{', '.join(picks)}]")
        if order != sorted(order):
            node = _tensor(node, f".transpose({[sorted(order).index(axis) for axis in order]})")
        if given.dtype != goal.dtype or (is_summed and given.family() != "float"):
            node = _tensor(node, ".astype(", self.dtype_of(goal.dtype), ")")
        added = [axis for axis, source in enumerate(sources) if source is None]
        if added:
            node = _tensor(node, f".unsqueeze({added})")
        if any(goal.shape[axis] is not UNIT for axis in added):
            node = _tensor(node, ".expand(", self.shape_of(goal.shape), ")")
        return node

    def tensor_leaf(self, goal: TensorType) -> Node:
        variables = self.scope.readable("tensor")
        exact = [variable for variable in variables if variable.tensor == goal]
        wanted = set(goal.shape) - {UNIT}
        near = [variable for variable in variables if wanted <= set(variable.tensor.shape)]
        variable = self.recent(exact if exact and self.chance(0.8) else near or variables)
        return self.converted(_tensor(variable.use), variable.tensor, goal)

    def reduction(self, goal: TensorType, depth: int) -> Node | None:
        dim = self.further_dim(goal)
        if dim is None:
            return None
        keeps = UNIT in goal.shape
        axis = goal.shape.index(UNIT) if keeps else self.random.randint(0, len(goal.shape))
        shape = (*goal.shape[:axis], dim, *goal.shape[axis + keeps :])
        name = self.choice(grammar.REDUCTIONS["any"] + grammar.REDUCTIONS[goal.family()])
        operand = self.tensor(TensorType(shape, goal.dtype), depth)
        node = _tensor(operand, f".{name}({axis}{', keepdim=True' * keeps})")
        if goal.family() == "int":
            return _tensor(node, ".astype(", self.dtype_of(goal.dtype), ")")
        return node

    def product(self, goal: TensorType, depth: int) -> Node | None:
        inner = self.further_dim(goal)
        if inner is None or goal.dtype == "bool":
            return None
        batch, rows, columns = goal.shape[:-2], goal.shape[-2:-1], goal.shape[-1:]
        if not rows and self.chance(0.5):
            rows, columns = columns, rows
        shapes = (*batch, *rows, inner), (*(batch if self.chance(0.5) else ()), inner, *columns)
        left, right = [self.tensor(TensorType(shape, goal.dtype), depth) for shape in shapes]
        return _tensor(left, " @ ", right)

    def rearranged(self, goal: TensorType, depth: int) -> Node | None:
        """The same axes in another order, put right by a transpose or by a reshape."""
        if len(goal.shape) < 2:
            return None
        given = TensorType(tuple(self.random.sample(goal.shape, len(goal.shape))), goal.dtype)
        if self.chance(0.3):
            return _tensor(self.tensor(given, depth), ".reshape(", self.shape_of(goal.shape), ")")
        return self.converted(self.tensor(given, depth), given, goal)

    def applied(self, goal: TensorType, depth: int) -> Node | None:
        """A call of a layer, or of a function that the program defines."""
        functions = self.scope.readable("layer")
        if not functions:
            return None
        function = self.choice(functions)
        call = _tensor(function.use, "(", self.tensor(function.tensor, depth), ")")
        return self.converted(call, function.tensor, goal)

    def holes(self, goal: TensorType, depth: int) -> Holes:
        shape = goal.shape
        axis = self.random.randrange(len(shape)) if shape else 0

        def with_dtype(dtype: str) -> Node:
            return self.tensor(TensorType(shape, dtype), depth)

        def text(value: object) -> Node:
            return Node("syntax", str(value))

        real = goal.dtype if goal.family() == "float" and self.chance(0.5) else self.dtypes[0]
        scalar = {"float": "float", "int": "small", "bool": "small"}[goal.family()]
        return {
            "same": lambda: self.tensor(goal, depth),
            "part": lambda: self.tensor(self.part_of(goal), depth),
            "mask": lambda: self.tensor(TensorType(shape, "bool"), max(depth, 1)),
            "index": lambda: with_dtype("int64"),
            "real": lambda: with_dtype(real),
            "other": lambda: with_dtype(self.choice(self.dtypes)),
            "scalar": lambda: self.expression(scalar, 1),
            "shape": lambda: self.shape_of(shape),
            "dtype": lambda: self.dtype_of(goal.dtype),
            "axis": lambda: text(axis),
            "size": lambda: self.size_of(shape[axis]),
            "line": lambda: text([-1 if each == axis else 1 for each in range(len(shape))]),
            "rank": lambda: text(len(shape)),
            "first": lambda: text(0),
            "last": lambda: text(-1),
            "matrix": lambda: text(0),
        }

    def tensor(self, goal: TensorType, depth: int) -> Node:
        node = None
        if depth > 0 and self.chance(0.3):
            ways = self.reduction, self.reduction, self.product, self.rearranged, self.applied
            node = self.choice(ways)(goal, depth - 1)
        if node is None and depth > 0 and self.chance(0.8):
            holes = self.holes(goal, depth - 1)
            template = self.pick(f"{goal.family()} tensor", holes, len(goal.shape))
            node = self.fill(template, "tensor", min(depth - 1, 1), holes) if template else None
        node = node or self.tensor_leaf(goal)
        node.simpler = [variable.name for variable in self.scope.readable("tensor")[-3:]]
        return node

    def loose(self, depth: int) -> Node:
        """A tensor that has some axis, and whose type is otherwise unknown."""
        template = self.pick("loose") if depth > 0 else None
        if template:
            rest = depth - max(template.pieces.count("loose1"), 1)  # repeats multiply the text
            return self.fill(template, "tensor", 1, {"loose": lambda: self.loose(rest)})
        goal = self.some_type()
        if not goal.shape or goal.most_elements() > _MOST_LOOSE_ELEMENTS:
            return _tensor(self.tensor(goal, 1), ".flatten()[:50]")
        return self.tensor(goal, 1)

    def expression(self, kind: str, depth: int) -> Node:
        if kind == "tensor":
            return self.tensor(self.some_type(), depth - 1)
        if kind == "loose":
            return self.loose(depth)
        return super().expression(kind, depth)

    # Statements

    def new_tensor(self, goal: TensorType) -> Variable:
        variable = self.new_variable("tensor")
        variable.tensor = goal
        return variable

    def use_of_tensor(self, table: str) -> Node | None:
        target = self.recent(self.scope.readable("tensor"))
        goal = target.tensor
        if table == "gradient" and goal.family() != "float":
            return None
        made = self.new_tensor(goal)
        holes = self.holes(goal, 2)
        holes["it"] = lambda: _tensor(target.use)
        holes["new_tensor"] = lambda: Node("syntax", made.name)
        if self.scope.can_assign(target):
            holes["it_var"] = lambda: self.target(target)
        table = f"{goal.family()} write" if table == "write" else table
        template = self.pick(table, holes, len(goal.shape))
        if template is None:
            return None
        node = self.fill(template, "statement", 1, holes)
        if "new_tensor" in template.holes:
            self.scope.add(made)
        return node

    def statement(self) -> Node:
        if not self.scope.readable("tensor") or not self.chance(self.tensor_share):
            return super().statement()
        if self.chance(self.loose_share):
            return self.attempt(self.loose(self.random.randint(1, 6)))
        tables = ["", "", "tensor use"] + ["write"] * 2 * self.writes
        table = self.choice(tables + ["gradient"] * 2 * self.has_gradients)
        node = self.use_of_tensor(table) if table else None
        if node is not None:
            return node
        goal = self.new_type()
        return self.assignment(self.new_tensor(goal), self.tensor(goal, self.random.randint(1, 3)))

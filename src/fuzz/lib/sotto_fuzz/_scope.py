"""What the generator knows at one point of a program: its variables, and the types of tensors."""

from __future__ import annotations

from ._tree import Node


class Dim:
    """An axis. Tensors that share one have the same size there, whatever that is in one call."""

    def __init__(self, sizes: list[int]) -> None:
        self.sizes = [Node("size", str(size)) for size in sizes]
        self.largest = max(sizes)


class TensorType:
    """`dtype` is a name, or VARYING for the float type that changes between calls."""

    def __init__(self, shape: tuple[Dim, ...], dtype: str) -> None:
        self.shape, self.dtype = shape, dtype

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorType) and (self.shape, self.dtype) == (
            other.shape,
            other.dtype,
        )

    def family(self) -> str:
        return "bool" if self.dtype == "bool" else "int" if "int" in self.dtype else "float"

    def most_elements(self) -> int:
        count = 1
        for dim in self.shape:
            count *= dim.largest
        return count


VARYING = "varying float"
UNIT = Dim([1])
SCALAR = TensorType((), "float32")


class Variable:
    """A name, or a path such as `self.n`. A name has an `owner`: the function it is in."""

    def __init__(
        self, name: str, kind: str, owner: object = None, tensor: TensorType = SCALAR
    ) -> None:
        self.name, self.kind, self.owner, self.tensor = name, kind, owner, tensor
        self.use = Node(kind, name)
        self.is_global = False
        self.family = ""  # see `_builtins`


class Scope:
    def __init__(self) -> None:
        self.variables: list[Variable] = []
        self.by_kind: dict[str, tuple[Variable, ...]] = {}
        self.function: object = self  # only its identity matters
        self.shared: list[Variable] = []  # those that the function may declare nonlocal or global
        self.assigned: set[Variable] = set()  # by the function so far
        self.returns: str | None = None  # the kind of the function's result
        self.is_in_loop = False
        self.nesting = 0

    def inner(self) -> Scope:
        scope = Scope()
        vars(scope).update(vars(self), variables=list(self.variables), by_kind=dict(self.by_kind))
        scope.nesting += 1
        return scope

    def add(self, *variables: Variable) -> None:
        for variable in variables:
            self.variables.append(variable)
            self.by_kind[variable.kind] = (*self.readable(variable.kind), variable)

    def readable(self, kind: str) -> tuple[Variable, ...]:
        return self.by_kind.get(kind, ())

    def can_assign(self, variable: Variable) -> bool:
        return variable.owner is None or variable.owner is self.function or variable in self.shared

    def assignable(self, kind: str) -> list[Variable]:
        return [variable for variable in self.readable(kind) if self.can_assign(variable)]

"""Calls of any builtin function or method, on plain values of any type.

Each native function has to keep to the tracer's barriers by itself, so each needs trying. There are
too many for templates. A call is drawn at random instead, and kept if it works on sample values.
"""

from __future__ import annotations

import math
import operator

from ._python import PythonWriter
from ._tree import Items, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._scope import Variable

# Values within a family are alike enough that only a guard of their contents tells them apart.
FAMILIES = {
    name: table.split(" | ")
    for name, table in {
        "int": "1 | 2 | 0 | 3 | -1 | -2 | 5 | True",
        "float": "1.5 | 0.25 | 2.0 | -0.0 | 0.0 | -3.5",
        "str": '"a" | "ab" | "a b,a" | "" | "B" | "12" | " é " | "{}%s"',
        "bytes": 'b"a" | b"ab" | b"" | b"a b"',
        "bytearray": 'bytearray(b"a") | bytearray(b"ab") | bytearray(b"b a")',
        "list": '[1, 2] | [2, 1] | [] | [0.5, 2] | ["a", "b"] | [(1, 2), (0, 3)] | [[1]]',
        "tuple": '(1, 2) | (2, 1) | () | (1.0, 2) | ("a", "b") | ((1, 2), (0, 3)) | ([1], 2)',
        "dict": '{1: 2} | {1: 3} | {2: 0, 1: 2} | {1: 2, 2: 0} | {} | {"a": [1]} | {1.0: 2}',
        "set": "{1} | {1, 2} | {9, 1} | {1, 9} | set() | {True}",
        "frozenset": "frozenset({1}) | frozenset({1, 9}) | frozenset({9, 1}) | frozenset({1.0})",
        "range": "range(2) | range(3) | range(0) | range(1, 1) | range(4, 0, -2) | range(0, 2, 5)",
        "slice": "slice(1) | slice(1, None) | slice(None, None, -1) | slice(0, 3, 2)",
    }.items()
}
_COMMON = (*FAMILIES, "int", "int", "int", "list", "str", "tuple")

_BUILTINS = """abs all any ascii bin bool bytearray bytes chr dict divmod enumerate float format
    frozenset hash hex int iter len list max min oct ord pow range repr reversed round set slice
    sorted str sum tuple zip"""
_LIBRARY = """copy.copy heapq.heappush collections.Counter collections.deque heapq.heapify
    heapq.heappop heapq.nsmallest itertools.product itertools.zip_longest"""
# `copysign` could show the sign of a NaN.
_FUNCTIONS = (_BUILTINS.split() * 2 + _LIBRARY.split()) + [
    f"{module.__name__}.{name}"
    for module in (math, operator)
    for name in dir(module)
    if name[0] != "_" and name != "copysign" and not name.endswith(("getter", "caller"))
]
_SPECIAL = "add contains delitem eq getitem iadd imul ior len lt mod mul or setitem".split()
_TRIES = 30


def _methods(family: str) -> list[str]:
    value = eval(FAMILIES[family][0])
    special = [f"__{name}__" for name in _SPECIAL if hasattr(value, f"__{name}__")]
    return special + [name for name in dir(value) if name[0] != "_"]


_METHODS = {family: _methods(family) for family in FAMILIES}
_NAMESPACE: dict[str, Any] = {}
exec("import collections, copy, heapq, itertools, math, operator", _NAMESPACE)


def _suits(callee: str, families: list[str]) -> bool:
    try:
        eval(f"{callee}({', '.join(FAMILIES[family][0] for family in families)})", _NAMESPACE)
    except (TypeError, AttributeError):
        return False
    except Exception:
        pass  # other values of these types may do
    return True


class BuiltinWriter(PythonWriter):
    """A variable of the kind "plain" keeps to one family."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.builtin_share = self.choice((0.0, 0.0, 0.1, 0.7))  # of the statements

    def new_plain(self) -> Variable:
        variable = self.new_variable("plain")
        variable.family = self.choice(_COMMON)
        return variable

    def plain(self, family: str) -> Node:
        return Node("plain", self.choice(FAMILIES[family]))

    def builtin_call(self) -> Node | None:
        variables = self.scope.readable("plain")
        receiver = self.choice(variables)
        is_method = self.chance(0.5)
        name = self.choice(_METHODS[receiver.family] if is_method else _FUNCTIONS)
        callee = f"({FAMILIES[receiver.family][0]}).{name}" if is_method else name
        for _ in range(_TRIES):
            chosen = [self.choice(variables) for _ in range(self.choice((0, 1, 1, 1, 2, 2, 3)))]
            families = [v.family if self.chance(0.8) else self.choice(_COMMON) for v in chosen]
            if not _suits(callee, families):
                continue
            arguments = [
                Node("plain", variable.use) if variable.family == family else self.plain(family)
                for variable, family in zip(chosen, families, strict=True)
            ]
            owner: list[str | Node] = [receiver.use, "."] if is_method else []
            return Node("any", *owner, f"{name}(", Items(*arguments), ")")
        return None

    def statement(self) -> Node:
        # In a loop, `x.extend(x)` would take too long.
        if self.scope.is_in_loop or not self.scope.readable("plain"):
            return super().statement()
        if not self.chance(self.builtin_share):
            return super().statement()
        targets = self.scope.assignable("plain")
        if targets and self.chance(0.1 if self.scope.returns else 0.6):
            target = self.choice(targets)
            return Node("statement", self.target(target), " = ", self.plain(target.family))
        call = self.builtin_call()
        return self.attempt(call) if call else super().statement()

"""How a function of stacks of matrices becomes one node of a graph: an opaque routine.

A routine has one operand and one result, so each is several tensors, flattened and joined. A
signature such as "mn nk -> mk ." gives their shapes after the batch, with "." for a number. The
first operand is m by n, r is the lesser of those, and k and j are the caller's, for a size or a
flag. All have the first one's precision, or 32 bits at least, and are complex if any operand is.
"""

from __future__ import annotations

import math

import _complex
import _tensor
from _composites import Any, converted, unpacked
from _tensor import Tensor

from _linalg.matrices import complex_dtype


def _packed(tensors: Any, dtype: Any, is_complex: int) -> Tensor:
    if is_complex:
        tensors = [_complex.pairs_of(converted(each, complex_dtype(dtype))) for each in tensors]
    flat = [_tensor.reshape(converted(each, dtype), [_tensor.count(each)]) for each in tensors]
    return flat[0] if len(flat) == 1 else _tensor.concat(flat, 0)


def _shapes(words: str, batch: Any, sizes: Any, is_complex: int) -> list[list[int]]:
    m, n, k, j = sizes
    named = {"m": [m], "n": [n], "k": [k], "j": [j], "r": [_tensor.lesser(m, n)], ".": []}
    last = [2] if is_complex else []
    return [
        [*batch, *[s for letter in word for s in named[letter]], *last] for word in words.split()
    ]


def _unpacked(flat: Tensor, shapes: list[list[int]], is_complex: int) -> list[Tensor]:
    parts = unpacked(flat, shapes)
    return [_complex.from_pairs(part) for part in parts] if is_complex else parts


class Node:
    """Decorates `steps(*operands, k, j)`, whose tensors have one batch axis."""

    def __init__(self, signature: str, gives_complex: bool = False) -> None:
        self.operands, self.results = signature.split(" -> ")
        self.gives_complex = gives_complex
        self.adjoint: Any = None

    def of(self, steps: Any) -> Node:
        self.steps, self.__name__, self.__module__ = steps, steps.__name__, steps.__module__
        return self

    def derivative(self, steps: Any) -> Any:
        """Decorates `steps(*operands, *gradients, k, j)`, which gives the operands' gradients."""

        def adjoint(flat: Tensor, seeds: Tensor, count: int, is_complex: int, *sizes: int) -> Any:
            operands = self._operands(flat, count, is_complex, sizes)
            are_complex = is_complex or self.gives_complex
            shapes = _shapes(self.results, [count], sizes, are_complex)
            gradients = _unpacked(seeds, shapes, are_complex)
            return _packed(steps(*operands, *gradients, *sizes[2:]), flat.dtype, is_complex)

        adjoint.__name__, adjoint.__module__ = steps.__name__, steps.__module__
        self.adjoint = adjoint
        return adjoint

    def _operands(self, flat: Tensor, count: int, is_complex: int, sizes: Any) -> list[Tensor]:
        return _unpacked(flat, _shapes(self.operands, [count], sizes, is_complex), is_complex)

    def __call__(self, flat: Tensor, _: Tensor, count: int, is_complex: int, *sizes: int) -> Tensor:
        """The routine itself."""
        results = self.steps(*self._operands(flat, count, is_complex, sizes), *sizes[2:])
        return _packed(results, flat.dtype, is_complex or self.gives_complex)

    def apply(self, *operands: Tensor, k: int = 0, j: int = 0) -> list[Tensor]:
        """The operands have equal batch axes, any number of them."""
        _tensor.load_lapack()  # so that no graph is the first to find it missing
        *batch, m, n = operands[0].shape
        is_complex = int(any([each.dtype.is_complex for each in operands]))
        are_complex = is_complex or self.gives_complex
        shapes = _shapes(self.results, batch, (m, n, k, j), are_complex)
        flat = _packed(operands, _complex.part_dtype(operands[0].dtype), is_complex)
        unused = _tensor.fill((), "int64", 0)
        sizes = [math.prod(batch), is_complex, m, n, k, j]
        total = sum([math.prod(shape) for shape in shapes])
        results = _tensor.routine(self, flat, unused, None, sizes, [total], None, self.adjoint)
        return _unpacked(results, shapes, are_complex)

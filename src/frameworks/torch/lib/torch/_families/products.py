"""Products of vectors and matrices."""

from __future__ import annotations

import _tensor
from _composites import converted, int64
from _composites.reductions import blended

from torch._api import Any, Tensor, also_named, function, method, publish
from torch._casts import contracted
from torch._checks import check_alike, check_tensors, in_axis_order, is_exact


@method
def matmul(input: Tensor, other: Tensor) -> Tensor:
    check_alike("matmul", input, other)
    return _tensor.matmul(input, other)


def _product(op: str, x: Tensor, y: Tensor, ranks: tuple[int, int]) -> Tensor:
    check_alike(op, x, y)
    if (x.ndim, y.ndim) != ranks or x.shape[:-2] != y.shape[:-2]:
        raise RuntimeError(f"{op}: shapes {list(x.shape)} and {list(y.shape)} do not fit")
    return _tensor.matmul(x, y)


@method
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    return _product("mm", input, mat2, (2, 2))


publish(spmm=mm)  # which takes dense matrices too


@method
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    return _product("bmm", input, mat2, (3, 3))


@method
def mv(input: Tensor, vec: Tensor) -> Tensor:
    return _product("mv", input, vec, (2, 1))


@method
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    return _product("dot", input, tensor, (1, 1))


@method
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    if input.ndim != 1 or vec2.ndim != 1:
        raise RuntimeError(f"outer: {list(input.shape)} and {list(vec2.shape)} are not vectors")
    return input[:, None] * vec2


def _added(op: str, input: Tensor, product: Tensor, beta: Any, alpha: Any) -> Tensor:
    check_alike(op, input, product)
    if beta == 1 and alpha == 1:
        return _tensor.expand(input, product.shape) + product
    if beta == 0:  # so that an infinity does not count either
        input = _tensor.found_in(_tensor.fill((), input.dtype, 0), input)
    return converted(blended(input, beta, product, alpha), input.dtype)


@method
def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _added("addmm", input, mm(mat1, mat2), beta, alpha)


@method
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _added("addmv", input, mv(mat, vec), beta, alpha)


@method
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _added("addr", input, outer(vec1, vec2), beta, alpha)


@method
def baddbmm(input: Tensor, batch1: Any, batch2: Any, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _added("baddbmm", input, bmm(batch1, batch2), beta, alpha)


@method
def addbmm(input: Tensor, batch1: Any, batch2: Any, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _added("addbmm", input, _tensor.sum(bmm(batch1, batch2), 0), beta, alpha)


def _letters(labels: Any) -> str:
    """A term of an equation, from its numbers."""
    return "".join(["..." if n is ... else chr(65 + n if n < 26 else 71 + n) for n in labels])


def _laid_out(equation: str, operands: Any, terms: list[str], output: str) -> Tensor:
    """The result of `einsum` with PyTorch's strides, on which a later `view` depends."""
    from _einsum import contract

    left, right = "".join(terms[:-1]), terms[-1]
    if not left and len(right) == len(output):
        return _tensor.permute(operands[0], [right.index(label) for label in output])
    result = contract(equation, *operands)
    if not left and len(set(right)) < len(right) and len(set(right)) == len(output):
        return _diagonals(operands[0], right, output)
    if not any([label in left and label not in output for label in right]):
        return result
    # It is a batch of matrices, whose rows and columns each come from one side.
    rows = [axis for axis, label in enumerate(output) if label not in right]
    columns = [axis for axis, label in enumerate(output) if label not in left]
    matrix = columns + rows if rows and columns and columns[-1] < rows[0] else rows + columns
    order = [axis for axis in range(len(output)) if axis not in matrix] + matrix
    return result if order == sorted(order) else in_axis_order(result, order)


def _diagonals(x: Tensor, labels: str, output: str) -> Tensor:
    for label in output:
        while labels.count(label) > 1:
            first, last = labels.index(label), labels.rindex(label)
            x = x.diagonal(0, first, last)
            labels = labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label
    return _tensor.permute(x, [labels.index(label) for label in output])


@function
def einsum(equation: Any, *operands: Any) -> Tensor:
    from _einsum import parse

    if isinstance(equation, Tensor):  # each operand is followed by its labels
        given = equation, *operands
        equation = ",".join([_letters(labels) for labels in given[1::2]])
        equation += f"->{_letters(given[-1])}" if len(given) % 2 else ""
        operands = given[:-1:2]
    elif len(operands) == 1 and isinstance(operands[0], (tuple, list)):
        operands = tuple(operands[0])
    check_tensors("einsum", *operands)
    try:
        terms, output = parse(equation, operands)
        summed = [label for label in "".join(terms) if label not in output]
        if len(operands) == 1 and summed and is_exact(operands[0].dtype):
            operands = (converted(operands[0], int64),)
        operands = contracted(operands, terms, summed)
        for label in summed:
            holders = [x for x, term in zip(operands, terms, strict=True) if label in term]
            check_alike("einsum", holders[0], holders[-1])
        return _laid_out(equation, operands, terms, output)
    except ValueError as error:
        raise RuntimeError(str(error)) from None


also_named(ger=outer)

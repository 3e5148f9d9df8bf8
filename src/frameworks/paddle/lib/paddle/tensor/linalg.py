"""Products of vectors and matrices."""

from __future__ import annotations

import _tensor
from _composites.reductions import blended

from paddle._api import Name, Tensor, method
from paddle.framework import check_alike
from paddle.tensor.manipulation import swapaxes


@method
def matmul(
    x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, name: Name = None
) -> Tensor:
    check_alike("matmul", x, y)
    if transpose_x and x.ndim > 1:
        x = swapaxes(x, -1, -2)
    if transpose_y and y.ndim > 1:
        y = swapaxes(y, -1, -2)
    return _tensor.matmul(x, y)


@method
def mm(input: Tensor, mat2: Tensor, name: Name = None) -> Tensor:
    check_alike("mm", input, mat2)
    return _tensor.matmul(input, mat2)


@method
def bmm(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_alike("bmm", x, y)
    if x.ndim != 3 or y.ndim != 3 or x.shape[0] != y.shape[0]:
        raise ValueError(f"bmm: shapes {x.shape} and {y.shape} are not equal batches of matrices")
    return _tensor.tie(_tensor.matmul(x, y), True)


@method
def addmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    check_alike("addmm", x, y)
    if x.ndim != 2 or y.ndim != 2:
        raise ValueError(f"addmm: shapes {x.shape} and {y.shape} are not those of matrices")
    product = _tensor.matmul(x, y)
    return blended(input, beta, product, alpha)


@method
def baddbmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    product = bmm(x, y)
    return blended(input, beta, product, alpha)


@method
def mv(x: Tensor, vec: Tensor, name: Name = None) -> Tensor:
    check_alike("mv", x, vec)
    if x.ndim != 2 or vec.ndim != 1:
        raise ValueError(f"mv: shapes {x.shape} and {vec.shape} are not a matrix and a vector")
    return _tensor.matmul(x, vec)


@method
def dot(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_alike("dot", x, y)
    if x.ndim not in (1, 2) or x.shape != y.shape:
        raise ValueError(f"dot: shapes {x.shape} and {y.shape} are not those of equal vectors")
    return _tensor.sum(x * y, -1)


@method
def outer(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return _tensor.reshape(x, (x.size, 1)) * _tensor.reshape(y, y.size)

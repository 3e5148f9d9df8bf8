"""Products of vectors, matrices and arrays of any rank."""

from __future__ import annotations

import math

import _sotto
import _tensor

from numpy._api import Any, Array, Tensor, function
from numpy._array import method, promoted, resolve_axes, result_of, tensor_of
from numpy._creation import arange, asarray, diagonal_view
from numpy._dtypes import BOOL
from numpy._errors import are_heeded, check_product
from numpy._layouts import in_order, order_of_steps
from numpy._manipulation import moveaxis, pad, ravel, stack
from numpy._ufuncs import UFUNCS

matmul = UFUNCS["matmul"]


@method
def dot(a: Array, b: Array) -> Array:
    a, b = asarray(a), asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return a * b
    if b.ndim <= 2:
        return matmul(a, b)
    columns = moveaxis(b, -2, 0)
    flat = columns.reshape(len(columns), math.prod(columns.shape[1:]))
    return matmul(a, flat).reshape(a.shape[:-1] + columns.shape[1:])


@function
def inner(a: Array, b: Array) -> Array:
    b = asarray(b)
    return dot(a, b.swapaxes(-1, -2) if b.ndim > 1 else b)


@function
def outer(a: Array, b: Array) -> Array:
    return ravel(a)[:, None] * ravel(b)


@function
def einsum(subscripts: str, *operands: Array, optimize: Any = False) -> Array:
    from _einsum import contract, parse

    if not isinstance(subscripts, str):
        raise _sotto.unsupported("numpy.einsum with lists of axes")
    arrays = [asarray(operand) for operand in operands]
    tensors = promoted(*arrays)
    inputs, output = parse(subscripts, tuple(tensors))
    if len(inputs) == 1 and output and all([label in output for label in inputs[0]]):
        return _relabelled(arrays[0], inputs[0], output)
    if tensors[0].dtype is BOOL._element:
        return result_of(contract(subscripts, *[tensor_of(x, "int64") for x in tensors]) > 0)
    result = contract(subscripts, *tensors)
    if optimize and len(tensors) > 1 and are_heeded():  # NumPy then multiplies matrices
        check_product(result, list(tensors), lambda *counts: contract(subscripts, *counts))
    if result.ndim > 1 and not all([tensor.is_contiguous() for tensor in tensors]):
        result = in_order(result, _order_of_labels(tensors, inputs, output))
    return result_of(result)


def _order_of_labels(tensors: list[Tensor], inputs: Any, output: str) -> list[int]:
    """The output's axes lie as they do in the operands."""
    labels = list(dict.fromkeys(output + "".join(inputs)))
    rows = [
        dict(zip(own, _tensor.strides(x), strict=True))
        for x, own in zip(tensors, inputs, strict=True)
    ]
    order = order_of_steps([[row.get(label, 0) for label in labels] for row in rows], len(labels))
    return [axis for axis in order if axis < len(output)]


def _relabelled(a: Array, labels: str, output: str) -> Array:
    """What sums nothing is a view."""
    for label in output:
        while labels.count(label) > 1:
            first, last = labels.index(label), labels.rindex(label)
            if a.shape[first] != a.shape[last]:
                raise ValueError(f"einsum: axes {first} and {last} of {a.shape} differ in size")
            a = diagonal_view(a, 0, first, last)
            labels = labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label
    return a.transpose([labels.index(label) for label in output])


@function
def tensordot(a: Array, b: Array, axes: Any = 2) -> Array:
    a, b = asarray(a), asarray(b)
    ours, theirs = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    ours, theirs = resolve_axes(ours, a.ndim), resolve_axes(theirs, b.ndim)
    sizes = [a.shape[axis] for axis in ours]
    if sizes != [b.shape[axis] for axis in theirs]:
        raise ValueError("shape-mismatch for sum")
    a, b = moveaxis(a, ours, range(-len(ours), 0)), moveaxis(b, theirs, range(len(ours)))
    rows, columns, inner = a.shape[: a.ndim - len(ours)], b.shape[len(ours) :], math.prod(sizes)
    product = a.reshape(math.prod(rows), inner) @ b.reshape(inner, math.prod(columns))
    return product.reshape(rows + columns)


@function
def kron(a: Array, b: Array) -> Array:
    a, b = asarray(a), asarray(b)
    rank = max(a.ndim, b.ndim)
    ours, theirs = [(1,) * (rank - each.ndim) + each.shape for each in (a, b)]
    left = a.reshape([each for size in ours for each in (size, 1)])
    right = b.reshape([each for size in theirs for each in (1, size)])
    return (left * right).reshape([m * n for m, n in zip(ours, theirs, strict=True)])


@function
def cross(a: Array, b: Array, *, axis: int = -1) -> Array:
    u, v = [list(moveaxis(each, axis, 0)) for each in (a, b)]
    if len(u) not in (2, 3) or len(v) not in (2, 3):
        raise ValueError("incompatible dimensions for cross product (dimension must be 2 or 3)")
    last = u[0] * v[1] - u[1] * v[0]
    if len(u) == len(v) == 2:
        return asarray(last)
    u, v = [*u, 0], [*v, 0]
    parts = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], last]
    return moveaxis(asarray(stack(parts, -1), order="C"), -1, axis)


@function
def convolve(a: Array, v: Array, mode: str = "full") -> Array:
    short, long = sorted([asarray(v), asarray(a)], key=lambda each: each.size)
    if short.size == 0 or short.ndim > 1 or long.ndim > 1:
        raise ValueError("convolve needs two vectors that are not empty")
    n = short.size
    margins = {"full": (n - 1, n - 1), "same": (n // 2, (n - 1) // 2), "valid": (0, 0)}
    if mode not in margins:
        raise ValueError(f"mode must be one of 'valid', 'same', or 'full' (got {mode!r})")
    padded = pad(ravel(long), margins[mode])
    windows = padded[arange(len(padded) - n + 1)[:, None] + arange(n)]
    return einsum("ij,j", windows, ravel(short)[::-1])


@method
def trace(a: Array, offset: int = 0) -> Array:
    if asarray(a).ndim != 2:
        raise _sotto.unsupported("numpy.trace of anything but a matrix")
    return diagonal_view(asarray(a, order="C"), offset, 0, 1).sum()

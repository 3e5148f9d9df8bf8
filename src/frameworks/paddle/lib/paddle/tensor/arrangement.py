"""Diagonals, windows, and the less usual ways to join and split."""

from __future__ import annotations

import _tensor
from _composites import arranging
from _tensor import resolve_axis

from paddle._api import Any, DType, Name, Sequence, Shape, Tensor, function, method, tensor_method
from paddle.framework import check_alike, flagged_alike
from paddle.tensor.manipulation import (
    expand,
    flatten,
    in_step,
    integers,
    moveaxis,
    narrowed,
    swapaxes,
)


def _two_axes(op: str, first: int, second: int, rank: int) -> list[int]:
    axes = [resolve_axis(op, first, rank), resolve_axis(op, second, rank)]
    if axes[0] == axes[1]:
        raise ValueError(f"{op}: axes {first} and {second} are the same")
    return axes


@method
def diagonal(
    x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None
) -> Tensor:
    return arranging.diagonal(x, offset, *_two_axes("diagonal", axis1, axis2, x.ndim))


@method
def trace(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None) -> Tensor:
    return _tensor.sum(diagonal(x, offset, axis1, axis2), -1)


@method
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """As in Paddle, this has no gradient."""
    axes = _two_axes("diag_embed", dim1, dim2, input.ndim + 1)
    return moveaxis(arranging.embedded(input.detach(), offset), [-2, -1], axes)


@method
def diag(x: Tensor, offset: int = 0, padding_value: float = 0, name: Name = None) -> Tensor:
    if x.ndim > 2:
        raise ValueError(f"diag: shape {x.shape} has more than two axes")
    if x.ndim == 2:
        return _tensor.cast(diagonal(x, offset))
    return arranging.embedded(flatten(x), offset, padding_value)


@method
def diagflat(x: Tensor, offset: int = 0, name: Name = None) -> Tensor:
    return arranging.embedded(flatten(x), offset)


def _triangle(row: int, col: int | None, lowest: int, highest: int, dtype: DType) -> Tensor:
    row, col = _tensor.greater(row, 0), _tensor.greater(row if col is None else col, 0)
    return _tensor.cast(arranging.band(row, col, lowest, highest), dtype)


@function
def tril_indices(row: int, col: int | None, offset: int = 0, dtype: DType = "int64") -> Tensor:
    return _triangle(row, col, -row, offset, dtype)


@function
def triu_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DType = "int64"
) -> Tensor:
    return _triangle(row, col, offset, col or row, dtype)


@method
def ravel(input: Tensor) -> Tensor:
    return flatten(input)


@method
def unflatten(x: Tensor, axis: int, shape: Shape, name: Name = None) -> Tensor:
    axis = resolve_axis("unflatten", axis, x.ndim)
    return _tensor.reshape(x, x.shape[:axis] + integers(shape) + x.shape[axis + 1 :])


@method
def unfold(x: Tensor, axis: int, size: int, step: int, name: Name = None) -> Tensor:
    axis = resolve_axis("unfold", axis, x.ndim)
    shape = x.shape
    if not 0 <= size <= shape[axis] or step < 1:
        raise ValueError(f"unfold: axis {axis} of {shape} has no windows of {size}, {step} apart")
    return arranging.unfolded(x, axis, size, step)


@method
def rot90(x: Tensor, k: int = 1, axes: Sequence[int] = (0, 1), name: Name = None) -> Tensor:
    first, second = axes
    first, second = _two_axes("rot90", first, second, x.ndim)
    return arranging.rotated(x, k, first, second) if k % 4 else x


@method
def kron(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_alike("kron", x, y)
    return arranging.kron(x, y)


@method
def tensor_split(x: Tensor, num_or_indices: Any, axis: int = 0, name: Name = None) -> list[Tensor]:
    axis = resolve_axis("tensor_split", axis, x.ndim)
    if not isinstance(num_or_indices, int):
        return arranging.cut(x, axis, integers(num_or_indices))
    if num_or_indices <= 0:
        raise ValueError(f"tensor_split: cannot make {num_or_indices} parts")
    return [_tensor.cast(part) for part in arranging.cut(x, axis, num_or_indices)]


def _split_along(op: str, x: Tensor, num_or_indices: Any, axis: int) -> list[Tensor]:
    if x.ndim < (2 if op == "vsplit" else axis + 1):
        raise ValueError(f"{op}: shape {x.shape} has too few axes")
    return tensor_split(x, num_or_indices, axis)


@method
def vsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    return _split_along("vsplit", x, num_or_indices, 0)


@method
def hsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    return _split_along("hsplit", x, num_or_indices, 1 if x.ndim > 1 else 0)


@method
def dsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    return _split_along("dsplit", x, num_or_indices, 2)


@tensor_method
def split_with_sizes(self: Tensor, split_sizes: Sequence[int], dim: int = 0) -> list[Tensor]:
    """Unlike those of `split`, the parts are views."""
    dim, parts, start = resolve_axis("split_with_sizes", dim, self.ndim), [], 0
    if sum(split_sizes) != self.shape[dim] or any([size < 0 for size in split_sizes]):
        raise ValueError(f"split_with_sizes: {split_sizes} do not make up {self.shape[dim]}")
    for size in split_sizes:
        parts.append(narrowed(self, dim, start, start + size))
        start += size
    return parts


@function
def crop(x: Tensor, shape: Shape = None, offsets: Shape = None, name: Name = None) -> Tensor:
    """A size of -1 reaches to the end."""
    sizes = x.shape if shape is None else shape
    parts, key = in_step("crop", x.shape, sizes, [0] * x.ndim if offsets is None else offsets), []
    for whole, size, start in parts:
        stop = whole if size == -1 else start + size
        if not 0 <= start <= stop <= whole:
            raise ValueError(f"crop: an axis of size {whole} has no {size} places from {start}")
        key.append(slice(start, stop))
    return _tensor.cast(x[tuple(key)])


@method
def matrix_transpose(x: Tensor, name: Name = None) -> Tensor:
    return swapaxes(x, -1, -2)


def _of_rank(x: Any, rank: int) -> Tensor:
    return arranging.of_rank(x if isinstance(x, Tensor) else _tensor.from_data(x), rank)


def _each_of_rank(inputs: tuple[Any, ...], rank: int) -> Any:
    return _of_rank(inputs[0], rank) if len(inputs) == 1 else [_of_rank(x, rank) for x in inputs]


@method
def atleast_1d(*inputs: Any, name: Name = None) -> Any:
    return _each_of_rank(inputs, 1)


@method
def atleast_2d(*inputs: Any, name: Name = None) -> Any:
    return _each_of_rank(inputs, 2)


@method
def atleast_3d(*inputs: Any, name: Name = None) -> Any:
    return _each_of_rank(inputs, 3)


@function
def hstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    return _tensor.concat([_of_rank(part, 1) for part in x], 1 if x and x[0].ndim > 1 else 0)


@function
def vstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    return _tensor.concat([_of_rank(part, 2) for part in x], 0)


@function
def row_stack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    return vstack(x)


@function
def dstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    return _tensor.concat([_of_rank(part, 3) for part in x], 2)


@function
def column_stack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    return _tensor.concat([part if part.ndim > 1 else flatten(part)[:, None] for part in x], 1)


@method
def broadcast_shape(x_shape: Shape, y_shape: Shape) -> list[int]:
    x_shape, y_shape = integers(x_shape), integers(y_shape)
    shape = arranging.joint_shape(x_shape, y_shape)
    if shape is None:
        raise ValueError(f"broadcast_shape: shapes {x_shape} and {y_shape} do not broadcast")
    return shape


@method
def broadcast_shapes(*shapes: Shape) -> list[int]:
    joint: list[int] = []
    for shape in shapes:
        joint = broadcast_shape(joint, shape)
    return joint


@method
def reduce_as(x: Tensor, target: Tensor, name: Name = None) -> Tensor:
    """The sum that undoes a broadcast from the shape of `target`."""
    if broadcast_shape(x.shape, target.shape) != x.shape:
        raise ValueError(f"reduce_as: shape {target.shape} does not broadcast to {x.shape}")
    sizes = [1] * (x.ndim - target.ndim) + target.shape
    axes = [axis + 1 for axis, size in enumerate(sizes) if size == 1]
    return _tensor.reshape(x[None].sum([0, *axes]), target.shape)


@method
def broadcast_tensors(input: Sequence[Tensor], name: Name = None) -> list[Tensor]:
    shape: list[int] = []
    for x in input:
        check_alike("broadcast_tensors", input[0], x)
        shape = broadcast_shape(shape, x.shape)
    return flagged_alike([expand(x, shape) for x in input])

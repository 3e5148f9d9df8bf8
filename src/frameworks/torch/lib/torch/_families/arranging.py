"""Diagonals, windows, blocks, and the less usual ways to join, split and contract."""

from __future__ import annotations

import math

import _tensor
from _composites import along, arranging, converted, int64, shaping
from _composites.arranging import flat, of_rank
from _tensor import resolve_axis
from _torch import Size

from torch._api import Any, DType, Shape, Tensor, Tensors, function, method, named, tensor_method
from torch._checks import (
    axes_of,
    check_alike,
    check_floats,
    check_numbers,
    check_real,
    check_tensors,
    is_exact,
    number,
)
from torch._families.creation import made
from torch._families.products import dot, einsum
from torch._families.promotion import promote_types
from torch._families.shapes import cat, stack


def check_rank(op: str, x: Tensor, least: int, most: float = math.inf) -> None:
    check_tensors(op, x)
    if not least <= x.ndim <= most:
        raise RuntimeError(f"{op}: shape {list(x.shape)} has too few or too many axes")


@method
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    return arranging.diagonal(input, offset, *axes_of("diagonal", (dim1, dim2), input.ndim))


@method
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    axes = axes_of("diag_embed", (dim1, dim2), input.ndim + 1)
    return shaping.moved(arranging.embedded(input, offset), [input.ndim - 1, input.ndim], axes)


@method
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    check_rank("diag", input, 1, 2)
    if input.ndim == 1:
        return arranging.embedded(input, diagonal)
    return _tensor.cast(arranging.diagonal(input, diagonal, 0, 1))


@method
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    return arranging.embedded(flat(input), offset)


@method
def trace(input: Tensor) -> Tensor:
    check_rank("trace", input, 2, 2)
    check_numbers("trace", input)
    return diagonal(input).sum()


def _publish_triangle(name: str) -> None:
    def places(row: int, col: int, offset: int = 0, *, dtype: DType = None, **options: Any) -> Any:
        if row < 0 or col < 0:
            raise RuntimeError(f"{name}: a matrix cannot be {row} by {col}")
        bounds = (
            (min(-row, offset), offset) if name == "tril_indices" else (offset, max(col, offset))
        )
        return made(converted(arranging.band(row, col, *bounds), dtype), **options)

    function(named(name, places))


_publish_triangle("tril_indices")
_publish_triangle("triu_indices")


@tensor_method
def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    x = self if self.ndim else self[None]
    axis = resolve_axis("unfold", dimension, x.ndim)
    if not 0 <= size <= x.shape[axis] or step < 1:
        raise RuntimeError(f"unfold: a size of {x.shape[axis]} has no windows of {size} by {step}")
    windows = arranging.unfolded(x, axis, size, step)
    return windows if self.ndim else windows[0]


@method
def rot90(input: Tensor, k: int = 1, dims: Any = (0, 1)) -> Tensor:
    if len(dims) != 2 or input.ndim < 2:
        raise RuntimeError(f"rot90: {dims} is not a plane of shape {list(input.shape)}")
    return arranging.rotated(input, k, *axes_of("rot90", dims, input.ndim))


@method
def fliplr(input: Tensor) -> Tensor:
    check_rank("fliplr", input, 2)
    return shaping.flipped(input, [1])


@method
def flipud(input: Tensor) -> Tensor:
    check_rank("flipud", input, 1)
    return shaping.flipped(input, [0])


@method
def tensor_split(
    input: Tensor,
    sections: Any = None,
    dim: int = 0,
    *,
    indices: Any = None,
    tensor_indices_or_sections: Any = None,
) -> Any:
    check_rank("tensor_split", input, 1)
    cuts = indices if sections is None else sections
    cuts = tensor_indices_or_sections if cuts is None else cuts
    if isinstance(cuts, Tensor) and (cuts.dtype is not int64 or cuts.ndim > 1):
        raise RuntimeError("tensor_split: a tensor of places must be a vector of int64")
    if isinstance(cuts, (list, tuple)) or getattr(cuts, "ndim", 0) > 0:
        cuts = [number("tensor_split", each) for each in cuts]
    elif (cuts := number("tensor_split", cuts)) < 1:
        raise RuntimeError(f"tensor_split: cannot make {cuts} parts")
    return tuple(arranging.cut(input, resolve_axis("tensor_split", dim, input.ndim), cuts))


def _publish_direction(letter: str, rank: int, axis: int) -> None:
    """A vector lies along its only axis, or else is given more."""

    def split(input: Tensor, sections: Any = None, *, indices: Any = None) -> Any:
        check_rank(f"{letter}split", input, rank)
        dim, cuts = min(axis, input.ndim - 1), indices if sections is None else sections
        if isinstance(cuts, int) and (cuts == 0 or input.shape[dim] % cuts):
            raise RuntimeError(
                f"{letter}split: a size of {input.shape[dim]} has no {cuts} equal parts"
            )
        return tensor_split(input, cuts, dim)

    def join(tensors: Tensors) -> Tensor:
        parts = [of_rank(part, rank) for part in tensors]
        if not parts:
            raise RuntimeError(f"{letter}stack: there are no tensors")
        return cat(parts, min(axis, parts[0].ndim - 1))

    def at_least(*tensors: Any) -> Any:
        given = tensors[0] if len(tensors) == 1 else tensors
        if isinstance(given, Tensor):
            return of_rank(given, rank)
        check_tensors(f"atleast_{rank}d", *given)
        return tuple([of_rank(each, rank) for each in given])

    method(named(f"{letter}split", split))
    function(named(f"{letter}stack", join))
    function(named(f"atleast_{rank}d", at_least))
    if letter == "v":
        function(join, "row_stack")


_publish_direction("h", 1, 1)
_publish_direction("v", 2, 0)
_publish_direction("d", 3, 2)


@function
def broadcast_shapes(*shapes: Shape) -> Shape:
    joint: Any = []
    for shape in shapes:
        joint = arranging.joint_shape(joint, [shape] if isinstance(shape, int) else shape)
        if joint is None:
            raise RuntimeError(f"the shapes {shapes} do not broadcast")
    return Size(joint)


@function
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    shape = broadcast_shapes(*[each.shape for each in tensors])
    return tuple([x if x.shape == shape else _tensor.expand(x, shape) for x in tensors])


@function
def column_stack(tensors: Tensors) -> Tensor:
    return cat([part if part.ndim > 1 else flat(part)[:, None] for part in tensors], 1)


@function
def block_diag(*tensors: Tensor) -> Tensor:
    blocks = tensors or [_tensor.fill(0, None, 0)]
    dtype = blocks[0].dtype
    for block in blocks:
        check_rank("block_diag", block, 0, 2)
        dtype = promote_types(dtype, block.dtype)
    return arranging.block_diagonal([of_rank(converted(block, dtype), 2) for block in blocks])


@function
def cartesian_prod(*tensors: Tensor) -> Tensor:
    for factor in tensors:
        check_rank("cartesian_prod", factor, 1, 1)
        check_alike("cartesian_prod", factor, tensors[0])
    return tensors[0] if len(tensors) == 1 else stack([flat(g) for g in shaping.grids(tensors)], 1)


@function
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    check_rank("combinations", input, 1, 1)
    if r < 0:
        raise RuntimeError(f"combinations: cannot choose {r} elements")
    return arranging.combinations(input, r, with_replacement)


@function
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    check_rank("vander", x, 1, 1)
    x = converted(x, int64) if is_exact(x.dtype) else x
    return arranging.powers(x, x.shape[0] if N is None else N, increasing)


@function
def unravel_index(indices: Tensor, shape: Shape) -> tuple[Tensor, ...]:
    sizes = [shape] if isinstance(shape, int) else shape
    if not is_exact(indices.dtype):
        raise TypeError(f"unravel_index: {indices.dtype} is not an integer")
    places = converted(indices, int64)
    return tuple([places // math.prod(sizes[i + 1 :]) % size for i, size in enumerate(sizes)])


def _replaced(op: str, x: Tensor, view_of: Any, src: Tensor) -> Tensor:
    """A view of the elements' own numbers says where each value belongs."""
    places = view_of(_tensor.iota(x.shape, int64))
    if places.shape != src.shape:
        raise RuntimeError(f"{op}: shape {list(src.shape)} does not fit {list(places.shape)}")
    result = _tensor.scatter(flat(x), 0, flat(places), flat(converted(src, x.dtype)))
    return _tensor.reshape(result, x.shape)


@method
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    return _replaced("select_scatter", input, lambda x: x.select(dim, index), src)


@method
def slice_scatter(
    input: Tensor, src: Tensor, dim: int = 0, start: Any = None, end: Any = None, step: int = 1
) -> Tensor:
    key = along(resolve_axis("slice_scatter", dim, input.ndim), slice(start, end, step))
    return _replaced("slice_scatter", input, lambda x: x[key], src)


@method
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    return _replaced("diagonal_scatter", input, lambda x: diagonal(x, offset, dim1, dim2), src)


@method
def kron(input: Tensor, other: Tensor) -> Tensor:
    return arranging.kron(input, other)


@function
def tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    check_alike("tensordot", a, b)
    if isinstance(dims, Tensor):
        dims = dims.tolist() if _tensor.count(dims) > 1 else dims.item()
    if isinstance(dims, int):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise RuntimeError(f"tensordot: ranks {a.ndim} and {b.ndim} have no {dims} axes")
        dims = list(range(-dims, 0)), list(range(dims))
    ours, theirs = axes_of("tensordot", dims[0], a.ndim), axes_of("tensordot", dims[1], b.ndim)
    if len(ours) != len(theirs):
        raise RuntimeError(f"tensordot: the axes {ours} and {theirs} do not pair up")
    return einsum(arranging.contraction(a, b, ours, theirs), a, b)


@method
def inner(input: Tensor, other: Tensor) -> Tensor:
    if input.ndim == 0 or other.ndim == 0:
        return input * other
    if input.shape[-1] != other.shape[-1]:
        raise RuntimeError(f"inner: the last sizes {input.shape[-1]} and {other.shape[-1]} differ")
    return tensordot(input, other, ([-1], [-1]))


@method
def vdot(input: Tensor, other: Tensor) -> Tensor:
    return dot(input.conj_physical(), other)


@method
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    check_alike("cross", input, other)
    if dim is None:
        dim = input.shape.index(3) if 3 in input.shape else 0
    axis = resolve_axis("cross", dim, input.ndim)
    if input.ndim != other.ndim or input.shape[axis] != 3 or other.shape[axis] != 3:
        raise RuntimeError(f"cross: {list(input.shape)} and {list(other.shape)} are not 3-vectors")
    return arranging.cross(input, other, axis)


@method
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    return (input - other).norm(p)


@function
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm") -> Tensor:
    """Always from the differences, which is the more exact way."""
    check_alike("cdist", x1, x2)
    check_floats("cdist", x1)
    check_real("cdist", x1)
    if "use_mm" not in compute_mode:
        raise ValueError(f"cdist: there is no mode {compute_mode!r}")
    if x1.ndim < 2 or x2.ndim < 2 or x1.shape[-1] != x2.shape[-1] or p < 0:
        raise RuntimeError(f"cdist: {list(x1.shape)} and {list(x2.shape)} have no {p}-distances")
    return (x1[..., :, None, :] - x2[..., None, :, :]).norm(p, -1)


@function
def pdist(input: Tensor, p: float = 2) -> Tensor:
    check_rank("pdist", input, 2, 2)
    return arranging.differences_of_pairs(input).norm(p, -1)

"""The kernels that make tensors, move elements and do arithmetic."""

from __future__ import annotations

import builtins

import _tensor
from _composites.windows import padded

import paddle
from paddle import fft
from paddle._api import Any, DType, Operand, Sequence, Shape, Tensor, refuse
from paddle.device import require_cpu
from paddle.framework import converted, int32, measured, widened
from paddle.linalg.norms import vector_norm
from paddle.nn import functional as F
from paddle.tensor.creation import delivered
from paddle.tensor.manipulation import along, in_step, integers


def _scalar(x: Tensor, number: Operand) -> Operand:
    """In the dtype of `x`, if that would otherwise change."""
    if isinstance(number, Tensor):
        return converted(_tensor.reshape(number.detach(), ()), x.dtype)
    return number if x.dtype.is_floating_point else _tensor.from_data(number, x.dtype)


# Making tensors.


def full(shape: Shape, value: Any, dtype: DType, place: object, /) -> Tensor:
    require_cpu(place)
    return paddle.full(shape, value, dtype)


def full_(out: Tensor, shape: Shape, value: Any, dtype: DType, place: object, /) -> Tensor:
    return delivered(full(shape, value, dtype, place), out)


def full_like(x: Tensor, value: Any, dtype: DType, place: object, /) -> Tensor:
    return full(x.shape, value, dtype or x.dtype, place)


def full_with_tensor(value: Tensor, shape: Shape, dtype: DType, /) -> Tensor:
    return full(shape, value, dtype, None)


def full_int_array(value: Sequence[int], dtype: DType, place: object, /) -> Tensor:
    require_cpu(place)
    return _tensor.from_data(value, dtype)


def assign_value_(
    out: Tensor, shape: Shape, dtype: DType, values: Sequence[Any], place: object, /
) -> Tensor:
    require_cpu(place)
    return delivered(_tensor.reshape(_tensor.from_data(values, dtype), shape), out)


def eye(num_rows: int, num_columns: int, dtype: DType, place: object, /) -> Tensor:
    require_cpu(place)
    columns = measured("eye", num_columns)
    return paddle.eye(num_rows, None if columns == -1 else columns, dtype)


def uniform(
    shape: Shape, dtype: DType, min: Operand, max: Operand, seed: int, place: object, /
) -> Tensor:
    require_cpu(place)
    return paddle.uniform(shape, dtype, measured("uniform", min), measured("uniform", max), seed)


def gaussian(
    shape: Shape, mean: float, std: float, seed: int, dtype: DType, place: object, /
) -> Tensor:
    require_cpu(place)
    refuse("_C_ops.gaussian", seed=seed)
    return paddle.randn(shape, dtype) * std + mean


def shape(x: Tensor, /) -> Tensor:
    return _tensor.from_data(x.shape, int32)


# Moving elements.


def reshape(x: Tensor, shape: Shape, /) -> Tensor:
    return _tensor.reshape(x, shape)


def slice(
    x: Tensor,
    axes: Sequence[int],
    starts: Shape,
    ends: Shape,
    infer_flags: Sequence[int],
    decrease_axis: Sequence[int],
    /,
) -> Tensor:
    """An index i comes as the bounds i and i + 1, with -1 for its flag if i was a tensor."""
    key: list[Any] = [builtins.slice(None)] * x.ndim
    for at, (axis, start, end) in enumerate(in_step("slice", axes, starts, ends)):
        is_index = axis in decrease_axis and infer_flags[at : at + 1] == [-1]
        stop = None if is_index and start == -1 and end == 0 else end
        key[_tensor.resolve_axis("slice", axis, x.ndim)] = builtins.slice(start, stop)
    part = x[tuple(key)]
    if builtins.any([part.shape[axis] != 1 for axis in decrease_axis]):
        raise ValueError(f"slice: shape {part.shape} cannot lose the axes {decrease_axis}")
    return paddle.squeeze(part, decrease_axis) if decrease_axis else part


def set_value_with_tensor_(
    x: Tensor,
    values: Tensor,
    starts: Shape,
    ends: Shape,
    steps: Shape,
    axes: Sequence[int],
    decrease_axes: Sequence[int],
    none_axes: Sequence[int],
    /,
) -> Tensor:
    """`x[key] = values`, where the key has ints at `decrease_axes`, and None before `none_axes`."""
    key: list[Any] = [builtins.slice(None)] * x.ndim
    for axis, start, end, step in in_step("set_value", axes, starts, ends, steps):
        key[axis] = start if axis in decrease_axes else builtins.slice(start, end, step)
    for axis in reversed(none_axes):
        key.insert(axis, None)
    x[tuple(key)] = values
    return x


def set_value_with_tensor(x: Tensor, values: Tensor, /, *region: Any) -> Tensor:
    return set_value_with_tensor_(_tensor.cast(x), values, *region)


def set_value_(x: Tensor, /, *region_and_values: Any) -> Tensor:
    *region, shape, values = region_and_values
    values = _tensor.reshape(_tensor.from_data(values, x.dtype), shape)
    return set_value_with_tensor_(x, values, *region)


def set_value(x: Tensor, /, *region_and_values: Any) -> Tensor:
    return set_value_(_tensor.cast(x), *region_and_values)


def gather(x: Tensor, index: Tensor, axis: Any, /) -> Tensor:
    return paddle.gather(x, index, integers(axis)[0])


def take_along_axis(arr: Tensor, indices: Tensor, axis: int, /) -> Tensor:
    return paddle.take_along_axis(arr, indices, axis, False)


def put_along_axis(
    arr: Tensor, indices: Tensor, values: Tensor, axis: int, reduce: str, include_self: bool, /
) -> Tensor:
    return paddle.put_along_axis(arr, indices, values, axis, reduce, include_self, False)


def index_add(x: Tensor, index: Tensor, add_value: Tensor, axis: int, /) -> Tensor:
    return paddle.index_add(x, index, axis, add_value)


def repeat_interleave(x: Tensor, repeats: Any, axis: int, output_size: int, /) -> Tensor:
    return paddle.repeat_interleave(x, repeats, axis, output_size=output_size)


def repeat_interleave_with_tensor_index(x: Tensor, repeats: Tensor, /, *options: int) -> Tensor:
    return repeat_interleave(x, repeats, *options)


def pad(x: Tensor, paddings: Sequence[int], pad_value: Operand, /) -> Tensor:
    if len(paddings) != 2 * x.ndim:
        raise ValueError(f"pad: {paddings} is not a pair for each axis of shape {x.shape}")
    return F.pad(x, paddings, "constant", pad_value)


def pad3d(x: Tensor, paddings: Shape, mode: str, pad_value: float, data_format: str, /) -> Tensor:
    if x.ndim != 5 or len(sides := integers(paddings)) != 6:
        raise ValueError(f"pad3d: it takes 5 axes and 6 margins, not shape {x.shape}")
    return F.pad(x, sides, mode, pad_value, data_format)


# Arithmetic.


def scale(x: Tensor, scale: Operand, bias: Operand, bias_after_scale: bool, /) -> Tensor:
    return paddle.scale(x, scale, _scalar(x, bias), bias_after_scale)


def clip(x: Tensor, min: Operand, max: Operand, /) -> Tensor:
    return paddle.clip(x, _scalar(x, min), _scalar(x, max))


def pow(x: Tensor, y: Operand, /) -> Tensor:
    return paddle.pow(x, measured("pow", y))


def prod(x: Tensor, axis: Shape, keepdim: bool, reduce_all: bool, /) -> Tensor:
    return paddle.prod(x, None if reduce_all else axis, keepdim)


def _running(scan: Any, first: int, x: Tensor, axis: int, exclusive: bool, reverse: bool) -> Tensor:
    axis = _tensor.resolve_axis("cumsum", axis, x.ndim or 1)
    if x.ndim == 0:
        return _tensor.reshape(_running(scan, first, x[None], 0, exclusive, reverse), ())
    if reverse:
        return paddle.flip(
            _running(scan, first, paddle.flip(x, axis), axis, exclusive, False), axis
        )
    if exclusive:
        x = padded(x, [(1, 0)] + [(0, 0)] * (x.ndim - 1 - axis), first)
        x = x[along(axis, builtins.slice(-1))]
    return scan(x, axis)


def cumsum(x: Tensor, axis: Any, flatten: bool, exclusive: bool, reverse: bool, /) -> Tensor:
    x = paddle.flatten(x) if flatten else x
    return _running(_tensor.cumsum, 0, x, integers(axis)[0], exclusive, reverse)


def cumprod(x: Tensor, dim: int, exclusive: bool, reverse: bool, /) -> Tensor:
    return _running(_tensor.cumprod, 1, x, dim, exclusive, reverse)


def p_norm(
    x: Tensor, porder: float, axis: int, epsilon: float, keepdim: bool, asvector: bool, /
) -> Tensor:
    """`epsilon` only keeps Paddle's gradient finite at zero, as Sotto's is anyway."""
    return vector_norm(x, porder, None if asvector else axis, keepdim)


def frobenius_norm(x: Tensor, axis: Shape, keep_dim: bool, reduce_all: bool, /) -> Tensor:
    return _tensor.sqrt(_tensor.sum(x * x, None if reduce_all else axis, keep_dim))


def squared_l2_norm(x: Tensor, /) -> Tensor:
    wide = widened(x)
    return converted(_tensor.reshape(_tensor.sum(wide * wide), 1), x.dtype)


def fft_c2c(x: Tensor, axes: Sequence[int], normalization: str, forward: bool, /) -> Tensor:
    return (fft.fftn if forward else fft.ifftn)(x, None, axes, normalization)


def fft_r2c(
    x: Tensor, axes: Sequence[int], normalization: str, forward: bool, onesided: bool, /
) -> Tensor:
    if not onesided:
        return fft_c2c(x, axes, normalization, forward)
    return (fft.rfftn if forward else fft.ihfftn)(x, None, axes, normalization)


def fft_c2r(
    x: Tensor, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int, /
) -> Tensor:
    sizes = [*[x.shape[axis] for axis in axes[:-1]], last_dim_size] if last_dim_size else None
    return (fft.hfftn if forward else fft.irfftn)(x, sizes, axes, normalization)


def _unused(like: Tensor) -> Tensor:
    """An output for which Paddle allocates nothing."""
    return _tensor.fill(0, like.dtype, 0)


def einsum(x: Sequence[Tensor], equation: str, /) -> tuple[Tensor, list[Tensor], list[Tensor]]:
    """The two lists are what Paddle keeps for its backward pass."""
    return paddle.einsum(equation, *x), [_unused(each) for each in x], [_unused(each) for each in x]


def argsort(x: Tensor, axis: int, descending: bool, stable: bool, /) -> tuple[Tensor, Tensor]:
    order = x.argsort(axis, descending)
    return _tensor.gather(x, axis, order), order


def unique(
    x: Tensor, index: bool, inverse: bool, counts: bool, axis: Sequence[int], dtype: DType, /
) -> tuple[Tensor, ...]:
    results = paddle.unique(x, True, True, True, axis[0] if axis else None, dtype)
    pairs = zip(results, (True, index, inverse, counts), strict=True)
    return tuple([result if is_wanted else _unused(result) for result, is_wanted in pairs])

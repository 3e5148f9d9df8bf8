"""New tensors."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites import shaping, sources
from _composites.shaping import diagonals as diagonals

from paddle._api import Any, DType, Name, Operand, Shape, Tensor, function, method, tensor_method
from paddle.device import require_cpu
from paddle.framework import (
    boolean,
    check_alike,
    converted,
    flagged_alike,
    float32,
    float64,
    get_default_dtype,
    int64,
    measured,
    plain,
)


@function
def to_tensor(
    data: Any, dtype: DType = None, place: object = None, stop_gradient: bool = True
) -> Tensor:
    if place is not None:
        require_cpu(place)
    tensor = _tensor.from_data(data, dtype)
    if dtype is None and tensor.dtype is int64 and getattr(data, "_is_unsigned", False):
        raise _sotto.unsupported("a tensor of uint64")
    if not stop_gradient:
        tensor.stop_gradient = False
    return tensor


def tensor(
    data: Any,
    dtype: DType = None,
    device: object = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """What a call of the package `paddle.tensor` does."""
    return to_tensor(data, dtype, "pinned memory" if pin_memory else device, not requires_grad)


@function
def asarray(
    obj: Any,
    *,
    dtype: DType = None,
    device: object = None,
    copy: bool | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """As in Paddle, this and the next always copy."""
    return tensor(obj, dtype, device, requires_grad)


@function
def from_numpy(ndarray: Any) -> Tensor:
    if not isinstance(ndarray, __import__("numpy").ndarray):
        raise TypeError(f"from_numpy: expected an array, not {type(ndarray).__name__}")
    return to_tensor(ndarray)


def create_tensor(dtype: DType, name: Name = None, persistable: bool = False) -> Tensor:
    """One for `assign` to fill."""
    return _tensor.fill((), dtype, 0)


def sizes_and_dtype(shape: Shape, more: tuple[Any, ...], dtype: DType) -> tuple[Shape, DType]:
    """After a shape come a dtype and a name; or else more sizes, as in `zeros(2, 3)`."""
    if type(more[0]) is int:
        return (shape, *more), dtype
    if dtype is not None or len(more) > 2:
        raise TypeError(f"expected a shape, a dtype and a name, but also got {more}")
    return shape, more[0]


@function
def full(shape: Shape, fill_value: Any, dtype: DType = None, name: Name = None) -> Tensor:
    if isinstance(fill_value, Tensor):
        value = _tensor.reshape(fill_value.detach(), ())
        return _tensor.cast(_tensor.expand(value, shape), dtype or get_default_dtype())
    if dtype is None and isinstance(fill_value, bool):
        dtype = boolean
    if dtype is None and isinstance(fill_value, complex):
        dtype = "complex128"
    if isinstance(fill_value, str):
        fill_value = float(fill_value)
    return _tensor.fill(shape, dtype, fill_value)


@function
def zeros(shape: Shape, *more: Any, dtype: DType = None, name: Name = None) -> Tensor:
    if more:
        shape, dtype = sizes_and_dtype(shape, more, dtype)
    return _tensor.fill(shape, dtype, 0)


@function
def ones(shape: Shape, *more: Any, dtype: DType = None, name: Name = None) -> Tensor:
    if more:
        shape, dtype = sizes_and_dtype(shape, more, dtype)
    return _tensor.fill(shape, dtype, 1)


@function
def empty(shape: Shape, *more: Any, dtype: DType = None, name: Name = None) -> Tensor:
    """Zeros, so that eager and captured runs agree."""
    return zeros(shape, *more, dtype=dtype)


@function
def full_like(x: Tensor, fill_value: Operand, dtype: DType = None, name: Name = None) -> Tensor:
    return full(x.shape, fill_value, dtype or x.dtype)


@function
def zeros_like(x: Tensor, dtype: DType = None, name: Name = None) -> Tensor:
    return _tensor.fill(x.shape, dtype or x.dtype, 0)


@function
def ones_like(x: Tensor, dtype: DType = None, name: Name = None) -> Tensor:
    return _tensor.fill(x.shape, dtype or x.dtype, 1)


@function
def empty_like(x: Tensor, dtype: DType = None, name: Name = None) -> Tensor:
    return zeros_like(x, dtype)


@tensor_method
def new_full(self: Tensor, size: Shape, fill_value: Operand, *, dtype: DType = None) -> Tensor:
    return full(size, fill_value, dtype or self.dtype)


@tensor_method
def new_zeros(self: Tensor, size: Shape, *more: int, dtype: DType = None) -> Tensor:
    return zeros(size, *more, dtype=dtype or self.dtype)


@tensor_method
def new_ones(self: Tensor, size: Shape, *more: int, dtype: DType = None) -> Tensor:
    return ones(size, *more, dtype=dtype or self.dtype)


Tensor.new_empty = new_zeros


def _single(number: float) -> float:
    """Rounded to float32."""
    if isinstance(number, int):
        return number
    fraction, exponent = math.frexp(number)
    return math.ldexp(round(fraction * 2**24), exponent - 24)


@function
def arange(
    start: Operand = 0,
    end: Operand | None = None,
    step: Operand = 1,
    dtype: DType = None,
    name: Name = None,
) -> Tensor:
    if end is None:
        start, end = 0, start
    start, end, step = [measured("arange", each) for each in (start, end, step)]
    if dtype is not None and not _tensor.dtype(dtype).is_floating_point:
        start, end, step = int(start), int(end), int(step)
    if step == 0:
        raise ValueError("arange: the step is 0")
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        places = _tensor.iota(max(-((start - end) // step), 0), int64)
    else:
        dtype = dtype or get_default_dtype()
        if step * 1024 % 1 and _tensor.dtype(dtype) is float32:  # rounding may decide the count
            start, end, step = _single(start), _single(end), _single(step)
            count = _single(_single(end - start) / step)
        else:
            count = (end - start) / step
        places = _tensor.iota(max(math.ceil(count), 0), float64)
    return converted(places * step + start, dtype)


def _range(
    start: Operand = 0,
    end: Operand | None = None,
    step: Operand = 1,
    dtype: DType = None,
    *,
    name: Name = None,
) -> Tensor:
    """Unlike `arange`, this includes the end."""
    start, end = (0, start) if end is None else (start, end)
    dtype = _tensor.dtype(dtype or get_default_dtype())
    rounded: Any = _single if dtype is float32 else plain if dtype.is_floating_point else int
    start, end, step = [rounded(measured("range", each)) for each in (start, end, step)]
    if step == 0 or (end - start) * step < 0:
        raise ValueError(f"range: steps of {step} do not lead from {start} to {end}")
    span = rounded(end - start)
    is_whole = isinstance(span, int) and isinstance(step, int)
    count = (span // step if is_whole else int(rounded(span / step))) + 1
    places = _tensor.iota(count, float64 if dtype.is_floating_point else int64)
    return converted(places * step + start, dtype)


_range.__name__ = _range.__qualname__ = "range"
function(_range)


@function
def linspace(
    start: Operand, stop: Operand, num: int, dtype: DType = None, name: Name = None
) -> Tensor:
    start, stop = measured("linspace", start), measured("linspace", stop)
    num = int(measured("linspace", num))
    return converted(sources.evenly_spaced(start, stop, num), dtype or get_default_dtype())


@function
def logspace(
    start: Operand,
    stop: Operand,
    num: int,
    base: Operand = 10.0,
    dtype: DType = None,
    name: Name = None,
) -> Tensor:
    powers = plain(base) ** linspace(start, stop, num, float64)
    return converted(powers, dtype or get_default_dtype())


@function
def eye(
    num_rows: int, num_columns: int | None = None, dtype: DType = None, name: Name = None
) -> Tensor:
    sizes = num_rows, num_rows if num_columns is None else num_columns
    above = diagonals(*[int(measured("eye", n)) if isinstance(n, Tensor) else n for n in sizes])
    return _tensor.cast(above == 0, dtype or get_default_dtype())


def _diagonals_of(op: str, x: Tensor) -> Tensor:
    if x.ndim < 2:
        raise ValueError(f"{op}: shape {x.shape} is not that of a matrix")
    return diagonals(x.shape[-2], x.shape[-1])


@method
def tril(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    return _tensor.where(_diagonals_of("tril", x) <= diagonal, x, False)


@method
def triu(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    return _tensor.where(_diagonals_of("triu", x) >= diagonal, x, False)


@function
def meshgrid(*args: Any, name: Name = None, indexing: str | None = None) -> list[Tensor]:
    vectors = args[0] if len(args) == 1 and not isinstance(args[0], Tensor) else args
    if indexing not in (None, "ij", "xy"):
        raise ValueError(f"meshgrid: indexing is 'ij' or 'xy', not {indexing!r}")
    if indexing == "xy" and len(vectors) > 1:
        second, first, *rest = meshgrid(vectors[1], vectors[0], *vectors[2:])
        return [first, second, *rest]
    for vector in vectors:
        check_alike("meshgrid", vectors[0], vector)
        if vector.ndim > 1:
            raise ValueError(f"meshgrid: shape {vector.shape} is not that of a vector")
    return flagged_alike([_tensor.cast(grid) for grid in shaping.grids(vectors)])


@method
def clone(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.cast(x)


@function
def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """Python's values are read as NumPy reads them, and a lone number makes a vector."""
    if isinstance(x, (int, float)) and output is not None and output.size == 1:
        x = _tensor.fill(output.shape, output.dtype, x)
    elif isinstance(x, (int, float, list, tuple)):
        data = [x] if isinstance(x, (int, float)) else x
        x = _tensor.from_data(data)
        if output is not None or x.dtype.is_floating_point:
            x = _tensor.from_data(data, float64 if output is None else output.dtype)
    elif not isinstance(x, Tensor):
        x = to_tensor(x)
    if output is None:
        return _tensor.cast(x)
    _tensor.count_change(delivered(x, output))
    return output


def delivered(result: Tensor, out: Tensor | None) -> Tensor:
    """`result`, or else `out` with its elements. A leaf that needs a gradient stays a leaf."""
    if out is None:
        return result
    stays_leaf = out.is_leaf and not out.stop_gradient
    if out.shape != result.shape or out.dtype is not result.dtype:
        if not stays_leaf and not result.stop_gradient:
            raise _sotto.unsupported("an output of another shape or dtype, with a gradient,")
        out.data = _tensor.cast(result.detach())
    elif stays_leaf:
        _tensor.write(out.detach(), result.detach())
    else:
        _tensor.write(out, result)
    return out

"""New tensors."""

from __future__ import annotations

import math

import _tensor

from paddle._api import Any, DType, Name, Operand, Shape, Tensor, function, method
from paddle.device import require_cpu
from paddle.framework import boolean, converted, float64, get_default_dtype, int64


@function
def to_tensor(
    data: Any, dtype: DType = None, place: object = None, stop_gradient: bool = True
) -> Tensor:
    if place is not None:
        require_cpu(place)
    tensor = _tensor.from_data(data, dtype)
    if not stop_gradient:
        tensor.stop_gradient = False
    return tensor


@function
def full(shape: Shape, fill_value: Any, dtype: DType = None, name: Name = None) -> Tensor:
    if isinstance(fill_value, Tensor):
        value = _tensor.reshape(fill_value.detach(), ())
        return _tensor.cast(_tensor.expand(value, shape), dtype or get_default_dtype())
    if dtype is None and isinstance(fill_value, bool):
        dtype = boolean
    if isinstance(fill_value, str):
        fill_value = float(fill_value)
    return _tensor.fill(shape, dtype, fill_value)


@function
def zeros(shape: Shape, dtype: DType = None, name: Name = None) -> Tensor:
    return _tensor.fill(shape, dtype, 0)


@function
def ones(shape: Shape, dtype: DType = None, name: Name = None) -> Tensor:
    return _tensor.fill(shape, dtype, 1)


@function
def empty(shape: Shape, dtype: DType = None, name: Name = None) -> Tensor:
    """Zeros, so that eager and captured runs agree."""
    return _tensor.fill(shape, dtype, 0)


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


def _plain(number: Operand) -> Any:
    return number.item() if isinstance(number, Tensor) else number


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
    start, end, step = _plain(start), _plain(end), _plain(step)
    if step == 0:
        raise ValueError("arange: the step is 0")
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        places = _tensor.iota(max(-((start - end) // step), 0), int64)
    else:
        places = _tensor.iota(max(math.ceil((end - start) / step), 0), float64)
        dtype = dtype or get_default_dtype()
    return converted(places * step + start, dtype)


@function
def linspace(
    start: Operand, stop: Operand, num: int, dtype: DType = None, name: Name = None
) -> Tensor:
    start, stop, num = _plain(start), _plain(stop), _plain(num)
    places = _tensor.iota(num, float64)
    values = places * ((stop - start) / max(num - 1, 1)) + start
    if num > 1:
        values = _tensor.where(places == num - 1, stop, values)
    return converted(values, dtype or get_default_dtype())


def _diagonals(rows: int, columns: int) -> Tensor:
    """For each place in a matrix, how far above the main diagonal it is."""
    return _tensor.iota(columns, int64) - _tensor.iota((rows, 1), int64)


@function
def eye(
    num_rows: int, num_columns: int | None = None, dtype: DType = None, name: Name = None
) -> Tensor:
    diagonals = _diagonals(num_rows, num_rows if num_columns is None else num_columns)
    return _tensor.cast(diagonals == 0, dtype or get_default_dtype())


def _diagonals_of(op: str, x: Tensor) -> Tensor:
    if x.ndim < 2:
        raise ValueError(f"{op}: shape {x.shape} is not that of a matrix")
    return _diagonals(x.shape[-2], x.shape[-1])


@method
def tril(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    return _tensor.where(_diagonals_of("tril", x) <= diagonal, x, False)


@method
def triu(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    return _tensor.where(_diagonals_of("triu", x) >= diagonal, x, False)


@function
def meshgrid(*args: Any, name: Name = None) -> list[Tensor]:
    vectors = args[0] if len(args) == 1 and not isinstance(args[0], Tensor) else args
    shape = [vector.size for vector in vectors]
    columns = [_tensor.reshape(v, [-1] + [1] * (len(shape) - 1 - i)) for i, v in enumerate(vectors)]
    return [_tensor.cast(_tensor.expand(column, shape)) for column in columns]


@method
def clone(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.cast(x)


@function
def assign(x: Any, output: Tensor | None = None) -> Tensor:
    source = x if isinstance(x, Tensor) else _tensor.from_data(x)
    if output is None:
        return _tensor.cast(source)
    if output.shape != source.shape or output.dtype is not source.dtype:
        raise ValueError(
            f"assign: {source.dtype}{source.shape} does not fit {output.dtype}{output.shape}"
        )
    _tensor.write(output, source)
    return output

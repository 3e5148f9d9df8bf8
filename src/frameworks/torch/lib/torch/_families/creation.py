"""New tensors. Each maker passes its `**options` to `made`."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites import boolean, converted, float64, int64, shaping, sources
from _tensor import default_dtype

from torch._api import Any, DType, Operand, Shape, Tensor, function, method, named, tensor_method
from torch._checks import check_alike, check_dtype, check_tensors, filler, fitting, number, sizes_of
from torch._settings import CPU, arranged, placed, preserve_format, require_cpu, strided


def made(
    tensor: Tensor,
    *,
    device: Any = None,
    layout: Any = None,
    memory_format: Any = None,
    out: Tensor | None = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
) -> Tensor:
    """Applies the options that every maker of tensors takes."""
    tensor = tensor if device is None and tensor.is_meta else placed(tensor, device)
    if layout is not None and layout is not strided:
        raise _sotto.unsupported(f"the layout {layout}")
    if pin_memory:
        raise RuntimeError("there is no accelerator to pin memory for")
    if memory_format is not None:
        tensor = arranged(tensor, memory_format)
    if out is not None:
        from torch._families.inplace import delivered

        tensor = delivered(converted(tensor, out.dtype), out)
    if requires_grad:
        tensor.requires_grad = requires_grad
    return tensor


def _check_forward(op: str, elements: Tensor) -> None:
    for step, size in zip(_tensor.strides(elements), elements.shape, strict=False):
        if step < 0 and size > 1:
            raise ValueError(f"{op}: the array has a negative stride; use array.copy()")


@function
def tensor(data: Any, *, dtype: DType = None, **options: Any) -> Tensor:
    if hasattr(data, "__sotto_tensor__"):
        _check_forward("tensor", data.__sotto_tensor__())
    return made(_tensor.from_data(data, check_dtype(dtype)), **options)


@function
def from_numpy(ndarray: Any, /) -> Tensor:
    """The two share their elements."""
    if not isinstance(ndarray, __import__("numpy").ndarray):
        raise TypeError(f"from_numpy: expected an array, not {type(ndarray).__name__}")
    held = ndarray.__sotto_tensor__()
    if str(held.dtype) != f"torch.{ndarray.dtype.name}":
        raise _sotto.unsupported(f"a tensor of {ndarray.dtype}")
    _check_forward("from_numpy", held)
    return held.detach()


def _holders(value: object) -> int:
    return int(__import__("_host").references(value))


@function
def frombuffer(
    buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """This copies, so it takes only what cannot change: bytes, or a `bytearray` of its own."""
    alone = bytearray()
    is_own = type(buffer) is bytearray and _holders(buffer) == _holders(alone)
    if not (is_own or isinstance(buffer, bytes)):
        raise _sotto.unsupported(f"torch.frombuffer of a {type(buffer).__name__} that is in use")
    end = len(buffer) if count < 0 else offset + count * check_dtype(dtype).itemsize
    if not 0 <= offset < end <= len(buffer):
        raise ValueError(f"frombuffer: {len(buffer)} bytes do not hold {count} from {offset} on")
    if (end - offset) % dtype.itemsize:
        raise ValueError(f"frombuffer: {end - offset} bytes are no whole number of {dtype}")
    return _tensor.from_bytes(bytes(buffer[offset:end]), dtype).requires_grad_(requires_grad)


@function
def as_tensor(data: Any, dtype: DType = None, device: Any = None) -> Tensor:
    if hasattr(data, "__sotto_tensor__") and isinstance(data, __import__("numpy").ndarray):
        data = from_numpy(data)
    if isinstance(data, Tensor):
        data = converted(data, check_dtype(dtype))
        return data if device is None and data.is_meta else placed(data, device)
    return tensor(data, dtype=dtype, device=device)


@function
def asarray(
    obj: Any,
    *,
    dtype: DType = None,
    device: Any = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    result = as_tensor(obj, dtype, device)
    if copy is False and result.dtype is not as_tensor(obj).dtype:
        raise ValueError(f"asarray: a conversion to {dtype} needs a copy")
    result = _tensor.cast(result) if copy else result
    if requires_grad is not None and requires_grad != result.requires_grad:
        result = result if result.is_leaf else result.detach()
        result.requires_grad = requires_grad
    return result


def _natural_dtype(value: Any) -> DType:
    if isinstance(value, complex):
        return default_dtype.cell_contents.to_complex()
    return boolean if isinstance(value, bool) else int64 if isinstance(value, int) else None


@function
def full(size: Shape, fill_value: Operand, *, dtype: DType = None, **options: Any) -> Tensor:
    if not isinstance(size, (tuple, list)):
        raise TypeError(f"full: the size is a tuple of ints, not {type(size).__name__}")
    if isinstance(fill_value, Tensor):
        natural = None if fill_value.dtype.is_floating_point else fill_value.dtype
        value = filler("full", fill_value.detach(), None)
        dtype = dtype or (int64 if natural and "int" in str(natural) else natural)
        return made(
            _tensor.cast(value.expand(size), dtype or default_dtype.cell_contents), **options
        )
    value = number("full", fill_value)
    dtype = check_dtype(dtype) or _natural_dtype(value) or default_dtype.cell_contents
    return made(_tensor.fill(size, dtype, fitting("full", value, dtype)), **options)


@function
def scalar_tensor(s: Operand, *, dtype: DType = None, **options: Any) -> Tensor:
    return full((), s, dtype=dtype or default_dtype.cell_contents, **options)


def _beside(model: Tensor, options: dict[str, Any]) -> dict[str, Any]:
    return options if options.get("device") is not None else {**options, "device": model.device}


def like(op: str, result: Tensor, model: Tensor, options: dict[str, Any]) -> Tensor:
    """As `made`, but by default on the device and in the memory format of `model`."""
    options = _beside(model, options)
    if options.get("memory_format", preserve_format) is preserve_format:
        options.pop("memory_format", None)
        result = _tensor.in_order_of(result, [model])
    return made(result, **options)


@function
def full_like(input: Tensor, fill_value: Operand, *, dtype: DType = None, **options: Any) -> Tensor:
    check_tensors("full_like", input)
    filled = full(input.shape, fill_value, dtype=dtype or input.dtype, device=CPU)
    return like("full_like", filled, input, options)


@tensor_method
def new_full(
    self: Tensor, size: Shape, fill_value: Operand, *, dtype: DType = None, **options: Any
) -> Tensor:
    return full(size, fill_value, dtype=dtype or self.dtype, **_beside(self, options))


def _publish_constant(name: str, value: int) -> None:
    def make(*sizes: Any, size: Shape = None, dtype: DType = None, **options: Any) -> Tensor:
        return made(_tensor.fill(sizes_of(sizes, size), check_dtype(dtype), value), **options)

    def make_like(input: Tensor, *, dtype: DType = None, **options: Any) -> Tensor:
        check_tensors(f"{name}_like", input)
        filled = _tensor.fill(input.shape, check_dtype(dtype) or input.dtype, value)
        return like(name, filled, input, options)

    def make_new(self: Tensor, *sizes: Any, dtype: DType = None, **options: Any) -> Tensor:
        return make(*sizes, dtype=dtype or self.dtype, **_beside(self, options))

    function(named(name, make))
    function(named(f"{name}_like", make_like))
    tensor_method(named(f"new_{name}", make_new))


_publish_constant("ones", 1)
_publish_constant("zeros", 0)
_publish_constant("empty", 0)  # so that eager and captured runs agree


@tensor_method
def new_tensor(self: Tensor, data: Any, *, dtype: DType = None, **options: Any) -> Tensor:
    return tensor(data, dtype=dtype or self.dtype, **_beside(self, options))


def typed(dtype: DType, given: tuple[Any, ...], device: Any = None) -> Tensor:
    """What the older constructors make of sizes, of data, or of a tensor."""
    require_cpu(device)
    first = given[0] if given else 0
    if isinstance(first, _SIZE):
        return _tensor.fill(first, dtype, 0)
    if len(given) > 1 or (hasattr(first, "__index__") and not isinstance(first, Tensor)):
        if len(given) > 1 or getattr(first, "ndim", 0) == 0:
            return _tensor.fill(given or 0, dtype, 0)
    if isinstance(first, Tensor):
        if first.dtype is not dtype:
            raise TypeError(f"expected a tensor of {dtype}, not of {first.dtype}")
        return first[...]
    if not hasattr(first, "__len__"):
        raise TypeError(f"expected sizes or a sequence, not {type(first).__name__}")
    return as_tensor(first, dtype, CPU)


_SIZE = type(_tensor.fill((), None, 0).shape)


@tensor_method
def new(self: Tensor, *given: Any, device: Any = None) -> Tensor:
    return placed(typed(self.dtype, given), device or self.device)


@function
def arange(
    start: Any = None, end: Any = None, step: Any = 1, *, dtype: DType = None, **options: Any
) -> Tensor:
    if start is None or end is None:
        start, end = 0, start if end is None else end
    start, end, step = number("arange", start), number("arange", end), number("arange", step)
    if step == 0 or not (end >= start if step > 0 else end <= start):
        raise RuntimeError(f"arange: steps of {step} do not lead from {start} to {end}")
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        places = _tensor.iota(-((start - end) // step), int64)
    else:
        dtype = dtype or default_dtype.cell_contents
        places = _tensor.iota(math.ceil((end - start) / step), float64)
        if not check_dtype(dtype).is_floating_point:
            start, step = int(start), int(step)
    return made(converted(places * step + start, check_dtype(dtype)), **options)


@function
def linspace(start: Any, end: Any, steps: int, *, dtype: DType = None, **options: Any) -> Tensor:
    values = sources.evenly_spaced(number("linspace", start), number("linspace", end), steps)
    return made(converted(values, check_dtype(dtype) or default_dtype.cell_contents), **options)


@function
def logspace(
    start: Any, end: Any, steps: int, base: float = 10.0, *, dtype: DType = None, **options: Any
) -> Tensor:
    powers = base ** linspace(start, end, steps, dtype=float64, device=CPU)
    return made(converted(powers, check_dtype(dtype) or default_dtype.cell_contents), **options)


@function
def eye(n: int, m: int | None = None, *, dtype: DType = None, **options: Any) -> Tensor:
    is_on = shaping.diagonals(n, n if m is None else m) == 0
    return made(_tensor.cast(is_on, check_dtype(dtype) or default_dtype.cell_contents), **options)


def _diagonals_of(op: str, x: Tensor) -> Tensor:
    if x.ndim < 2:
        raise RuntimeError(f"{op}: shape {list(x.shape)} is not that of a matrix")
    return shaping.diagonals(x.shape[-2], x.shape[-1])


@method
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    return _tensor.where(_diagonals_of("tril", input) <= diagonal, input, False)


@method
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    return _tensor.where(_diagonals_of("triu", input) >= diagonal, input, False)


@function
def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    vectors = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], (tuple, list)) else tensors
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"meshgrid: indexing is 'ij' or 'xy', not {indexing!r}")
    if indexing == "xy" and len(vectors) > 1:
        second, first, *rest = meshgrid(vectors[1], vectors[0], *vectors[2:])
        return first, second, *rest
    for vector in vectors:
        check_alike("meshgrid", vectors[0], vector)
        if vector.ndim > 1:
            raise RuntimeError(f"meshgrid: shape {list(vector.shape)} is not that of a vector")
    return tuple(shaping.grids(vectors))


@method
def clone(input: Tensor, *, memory_format: Any = preserve_format) -> Tensor:
    copy = _tensor.cast(input)
    return copy if memory_format is preserve_format else arranged(copy, memory_format)

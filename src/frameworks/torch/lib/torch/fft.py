"""Discrete Fourier transforms. Each of the six kinds has a form for one, two and any axes."""

from __future__ import annotations

import _fourier
from _composites import converted, shaping
from _tensor import default_dtype

from torch._api import Any, Dims, DType, Shape, Tensor, named, respelled
from torch._checks import as_floats, axes_of, check_tensors, in_axis_order
from torch._families.creation import made


def _transform(op: str, x: Tensor, sizes: Shape, dims: Dims, norm: str | None) -> Tensor:
    check_tensors(op, x)
    if x.dtype.itemsize == 2 and x.dtype.is_floating_point:
        raise RuntimeError(f"{op}: the CPU has no transform of {x.dtype}")
    sizes = [sizes] if isinstance(sizes, int) else sizes
    if dims is None:
        dims = list(range(x.ndim) if sizes is None else range(-len(sizes), 0))
    axes = axes_of(op, dims, x.ndim)
    if sizes is not None and len(sizes) == len(axes) and op[-1] in "2n":
        whole = [x.shape[axis] for axis in axes]
        whole[-1] = 2 * whole[-1] - 2 if op.startswith(("h", "ir")) else whole[-1]
        sizes = [default if n == -1 else n for default, n in zip(whole, sizes, strict=True)]
    try:
        result = _fourier.transform(op, as_floats(x), sizes, axes, norm or "backward")
    except ValueError as error:
        raise RuntimeError(*error.args) from None
    if len(axes) != 1 or axes[0] == x.ndim - 1:
        return result
    return in_axis_order(result, [axis for axis in range(x.ndim) if axis not in axes] + axes)


def _forms(stem: str) -> list[Any]:
    def one(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
        return _transform(stem, input, None if n is None else [n], dim, norm)

    def two(input: Tensor, s: Shape = None, dim: Dims = (-2, -1), norm: Any = None) -> Tensor:
        return _transform(stem + "2", input, s, dim, norm)

    def many(input: Tensor, s: Shape = None, dim: Dims = None, norm: str | None = None) -> Tensor:
        return _transform(stem + "n", input, s, dim, norm)

    return [respelled(named(stem + end, f)) for f, end in ((one, ""), (two, "2"), (many, "n"))]


fft, fft2, fftn = _forms("fft")
ifft, ifft2, ifftn = _forms("ifft")
rfft, rfft2, rfftn = _forms("rfft")
irfft, irfft2, irfftn = _forms("irfft")
hfft, hfft2, hfftn = _forms("hfft")
ihfft, ihfft2, ihfftn = _forms("ihfft")


def _frequencies(name: str) -> Any:
    def frequencies(n: int, d: float = 1.0, *, dtype: DType = None, **options: Any) -> Tensor:
        values = _fourier.frequencies(n or 1, d, name == "rfftfreq")
        values = values[:n] if name == "fftfreq" else values
        return made(converted(values, dtype or default_dtype.cell_contents), **options)

    return named(name, frequencies)


def _shift(name: str, direction: int) -> Any:
    def shift(input: Tensor, dim: Dims = None) -> Tensor:
        for axis in range(input.ndim) if dim is None else axes_of(name, dim, input.ndim):
            input = shaping.rolled(input, axis, input.shape[axis] // 2 * direction)
        return input

    return respelled(named(name, shift))


fftfreq, rfftfreq = _frequencies("fftfreq"), _frequencies("rfftfreq")
fftshift, ifftshift = _shift("fftshift", 1), _shift("ifftshift", -1)

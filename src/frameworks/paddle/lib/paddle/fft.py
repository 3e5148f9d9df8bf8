"""Discrete Fourier transforms. Each of the six kinds has a form for one, two and any axes."""

from __future__ import annotations

import _fourier
import _tensor

from paddle._api import Any, Axes, DType, Name, Shape, Tensor, respelled
from paddle.framework import converted, get_default_dtype
from paddle.tensor.manipulation import integers, roll


def _transform(op: str, x: Tensor, sizes: Shape, axes: Axes, norm: str) -> Tensor:
    if not x.dtype.is_floating_point and not x.dtype.is_complex:
        x = _tensor.cast(x, get_default_dtype())
    sizes, axes = [None if each is None else integers(each) for each in (sizes, axes)]
    if op.endswith("2") and len(axes or sizes or x.shape) != 2:
        raise ValueError(f"{op}: expected two axes, not {axes}")
    return _fourier.transform(op, x, sizes, axes, norm)


def _forms(stem: str) -> list[Any]:
    def one(
        x: Tensor, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
    ) -> Tensor:
        return _transform(stem, x, n, axis, norm)

    def two(
        x: Tensor, s: Shape = None, axes: Axes = (-2, -1), norm: str = "backward", name: Name = None
    ) -> Tensor:
        return _transform(stem + "2", x, s, axes, norm)

    def many(
        x: Tensor, s: Shape = None, axes: Axes = None, norm: str = "backward", name: Name = None
    ) -> Tensor:
        return _transform(stem + "n", x, s, axes, norm)

    for form, suffix in (one, ""), (two, "2"), (many, "n"):
        form.__name__ = form.__qualname__ = stem + suffix
    return [respelled(form) for form in (one, two, many)]


fft, fft2, fftn = _forms("fft")
ifft, ifft2, ifftn = _forms("ifft")
rfft, rfft2, rfftn = _forms("rfft")
irfft, irfft2, irfftn = _forms("irfft")
hfft, hfft2, hfftn = _forms("hfft")
ihfft, ihfft2, ihfftn = _forms("ihfft")


@respelled
def fftfreq(n: int, d: Any = 1.0, dtype: DType = None, name: Name = None) -> Tensor:
    return converted(_fourier.frequencies(n, d, False), dtype or get_default_dtype())


@respelled
def rfftfreq(n: int, d: Any = 1.0, dtype: DType = None, name: Name = None) -> Tensor:
    return converted(_fourier.frequencies(n, d, True), dtype or get_default_dtype())


def _shifted(x: Tensor, axes: Axes, direction: int) -> Tensor:
    chosen = list(range(x.ndim)) if axes is None else integers(axes)
    return roll(x, [x.shape[axis] // 2 * direction for axis in chosen], chosen)


@respelled
def fftshift(x: Tensor, axes: Axes = None, name: Name = None) -> Tensor:
    return _shifted(x, axes, 1)


@respelled
def ifftshift(x: Tensor, axes: Axes = None, name: Name = None) -> Tensor:
    return _shifted(x, axes, -1)

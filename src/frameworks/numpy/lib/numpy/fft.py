"""Discrete Fourier transforms."""

from __future__ import annotations

import _fourier
import _tensor

from numpy._api import Any, Array, Axes, Shape
from numpy._array import array_of, integers, tensor_of
from numpy._creation import asarray
from numpy._errors import are_heeded, checked
from numpy._layouts import following
from numpy._manipulation import ndim, roll, shape


def _transform(op: str, a: Array, sizes: Shape, axes: Axes, norm: str | None) -> Array:
    a = asarray(a)
    tensor = tensor_of(a, "float64" if a.dtype.kind in "biu" else None)
    sizes, axes = [None if each is None else integers(each) for each in (sizes, axes)]
    result = _fourier.transform(op, tensor, sizes, axes, norm or "backward")
    if are_heeded():
        along = axes or range(-len(sizes) if sizes else -tensor.ndim, 0)
        checked(op, result, tensor, lambda counts: _tensor.sum(counts, list(along), True))
    return array_of(following(result, [a._held]))


def _forms(stem: str) -> list[Any]:
    def one(a: Array, n: int | None = None, axis: int = -1, norm: str | None = None) -> Array:
        return _transform(stem, a, n, axis, norm)

    def two(a: Array, s: Shape = None, axes: Axes = (-2, -1), norm: str | None = None) -> Array:
        return _transform(stem + "2", a, s, axes, norm)

    def many(a: Array, s: Shape = None, axes: Axes = None, norm: str | None = None) -> Array:
        return _transform(stem + "n", a, s, axes, norm)

    for form, suffix in (one, ""), (two, "2"), (many, "n"):
        form.__name__ = form.__qualname__ = stem + suffix
    return [one, two, many]


fft, fft2, fftn = _forms("fft")
ifft, ifft2, ifftn = _forms("ifft")
rfft, rfft2, rfftn = _forms("rfft")
irfft, irfft2, irfftn = _forms("irfft")
hfft, ihfft = _forms("hfft")[0], _forms("ihfft")[0]


def fftfreq(n: int, d: float = 1.0) -> Array:
    return array_of(_fourier.frequencies(int(n), float(d), False))


def rfftfreq(n: int, d: float = 1.0) -> Array:
    return array_of(_fourier.frequencies(int(n), float(d), True))


def _shifted(x: Array, axes: Axes, direction: int) -> Array:
    chosen = list(range(ndim(x))) if axes is None else integers(axes)
    return roll(x, [shape(x)[axis] // 2 * direction for axis in chosen], chosen)


def fftshift(x: Array, axes: Axes = None) -> Array:
    return _shifted(x, axes, 1)


def ifftshift(x: Array, axes: Axes = None) -> Array:
    return _shifted(x, axes, -1)

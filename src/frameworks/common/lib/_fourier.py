"""Fourier transforms over any axes, for Paddle and NumPy alike. Each axis is one `fourier`.

Nothing here looks at the value of a size, so one that changes stays symbolic.
"""

from __future__ import annotations

import math

import _tensor
from _complex import is_complex, joined, part_dtype, split
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _resized(x: Tensor, n: int) -> list[Tensor]:
    """The pieces of the last axis, cut or padded to `n`."""
    if x.shape[-1] >= n:
        return [x[..., :n]]
    return [x, _tensor.expand(_tensor.fill((), x.dtype, 0), [*x.shape[:-1], n - x.shape[-1]])]


def _swapped(x: Tensor, axis: int) -> Tensor:
    """With `axis` and the last one in each other's places."""
    order = list(range(x.ndim))
    order[axis], order[-1] = order[-1], order[axis]
    return _tensor.permute(x, order)


def _along(real: Tensor, imag: Tensor, axis: int, n: int, half: str) -> tuple[Tensor, Tensor]:
    """One forward transform, of which the `half` may be the "input" or the "output".

    Half of a symmetric input stands for the whole if each term with a mirror image counts twice.
    That gives the real part of the result alone.
    """
    real, imag = _swapped(real, axis), _swapped(imag, axis)
    if half == "input":
        real, imag = real[..., : n // 2 + 1], imag[..., : n // 2 + 1]
        places = _tensor.iota(real.shape[-1], "int64")
        weights = _tensor.cast((places > 0) & (places * 2 < n), real.dtype) + 1
        real, imag = real * weights, imag * weights
    rows = _tensor.fourier(_tensor.concat(_resized(imag, n) + _resized(real, n), -1), -1)
    kept = n // 2 + 1 if half == "output" else n
    return _swapped(rows[..., :kept], axis), _swapped(rows[..., n : n + kept], axis)


def _lengths(op: str, x: Tensor, sizes: Any, axes: Any, half: str) -> list[tuple[int, int]]:
    """Each axis, and the length of the transform along it."""
    if axes is None:
        axes = range(x.ndim) if sizes is None else range(-len(sizes), 0)
    axes = [_tensor.resolve_axis(op, axis, x.ndim) for axis in axes]
    if sizes is None:
        sizes = [x.shape[axis] for axis in axes]
        if half == "input" and sizes:
            sizes[-1] = 2 * (sizes[-1] - 1)
    sizes = [int(n) if isinstance(n, Tensor) else n for n in sizes]
    if len(sizes) != len(axes) or not axes:
        raise ValueError(f"{op}: the sizes {sizes} do not fit the axes {axes}")
    for n in sizes:
        if n < 1:
            raise ValueError(f"{op}: a transform cannot have {n} points")
    return list(zip(axes, sizes, strict=True))


def transform(op: str, x: Tensor, sizes: Any, axes: Any, norm: str) -> Tensor:
    """`op` is the function's name, whose first letters say which transform it is."""
    kind = op[: op.index("fft")]
    half = "output" if kind in ("r", "ih") else "input" if kind in ("ir", "h") else ""
    is_inverse = kind.startswith("i")
    if norm not in ("backward", "ortho", "forward"):
        raise ValueError(f"{op}: norm is 'backward', 'ortho' or 'forward', not {norm!r}")
    if half == "output" and is_complex(x):
        raise TypeError(f"{op}: the input must be real, not {x.dtype}")
    *others, last = _lengths(op, x, sizes, axes, half)
    steps = [(*each, "") for each in others]
    steps.insert(len(steps) if half == "input" else 0, (*last, half))

    # The inverse is the conjugate of the transform of the conjugate.
    real, imag = split(x, part_dtype(x.dtype))
    if is_inverse and is_complex(x):
        imag = -imag
    for step in steps:
        real, imag = _along(real, imag, *step)
    if norm == "ortho" or (norm == "backward") == is_inverse:
        count = _tensor.fill((), real.dtype, math.prod([n for _, n, _ in steps]))
        divisor = _tensor.sqrt(count) if norm == "ortho" else count
        real, imag = real / divisor, imag if half == "input" else imag / divisor
    if half == "input":
        return _tensor.cast(real)
    return joined(real, 0 - imag if is_inverse else imag)


def frequencies(n: int, spacing: Any, is_half: bool) -> Tensor:
    """The frequency of each term of a transform, in float64."""
    if n < 1:
        raise ValueError(f"a transform cannot have {n} points")
    places = _tensor.iota(n // 2 + 1 if is_half else n, "float64")
    signed = places if is_half else _tensor.where(places * 2 < n, places, places - n)
    return signed / (n * spacing)

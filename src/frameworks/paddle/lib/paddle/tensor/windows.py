"""The windows of signal processing."""

from __future__ import annotations

import math

import _tensor

from paddle._api import DType, Tensor, function
from paddle.framework import converted, float64


def _places(length: int, periodic: bool) -> Tensor:
    """From -1 to 1. A periodic window leaves out the end, and a lone place is the middle."""
    if length < 0:
        raise ValueError(f"a window cannot have the length {length}")
    if length == 1:
        return _tensor.fill(1, float64, 0)
    return _tensor.iota(length, float64) * 2 / (length if periodic else length - 1) - 1


@function
def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: DType = "float32",
) -> Tensor:
    return converted(_tensor.cos(_places(window_length, periodic) * math.pi) * beta + alpha, dtype)


@function
def hann_window(window_length: int, periodic: bool = True, *, dtype: DType = "float32") -> Tensor:
    return hamming_window(window_length, periodic, 0.5, 0.5, dtype=dtype)


@function
def blackman_window(
    window_length: int, periodic: bool = True, *, dtype: DType = "float32"
) -> Tensor:
    angle = _places(window_length, periodic) * math.pi
    return converted(0.42 + _tensor.cos(angle) * 0.5 + _tensor.cos(angle * 2) * 0.08, dtype)


@function
def bartlett_window(
    window_length: int, periodic: bool = True, *, dtype: DType = "float32"
) -> Tensor:
    return converted(1 - abs(_places(window_length, periodic)), dtype)


@function
def kaiser_window(
    window_length: int, periodic: bool = True, beta: float = 12.0, *, dtype: DType = "float32"
) -> Tensor:
    heights = _tensor.sqrt(1 - _places(window_length, periodic) ** 2) * beta
    return converted(heights.i0() / _tensor.fill((), float64, beta).i0(), dtype)

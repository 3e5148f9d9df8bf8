"""The windows of signal processing."""

from __future__ import annotations

from _composites import signals

from paddle._api import DType, Tensor, function
from paddle.framework import converted


def _places(length: int, periodic: bool) -> Tensor:
    if length < 0:
        raise ValueError(f"a window cannot have the length {length}")
    return signals.window_places(length, periodic)


@function
def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: DType = "float32",
) -> Tensor:
    return converted(signals.hamming(_places(window_length, periodic), alpha, beta), dtype)


@function
def hann_window(window_length: int, periodic: bool = True, *, dtype: DType = "float32") -> Tensor:
    return hamming_window(window_length, periodic, 0.5, 0.5, dtype=dtype)


@function
def blackman_window(
    window_length: int, periodic: bool = True, *, dtype: DType = "float32"
) -> Tensor:
    return converted(signals.blackman(_places(window_length, periodic)), dtype)


@function
def bartlett_window(
    window_length: int, periodic: bool = True, *, dtype: DType = "float32"
) -> Tensor:
    return converted(1 - abs(_places(window_length, periodic)), dtype)


@function
def kaiser_window(
    window_length: int, periodic: bool = True, beta: float = 12.0, *, dtype: DType = "float32"
) -> Tensor:
    return converted(signals.kaiser(_places(window_length, periodic), beta), dtype)

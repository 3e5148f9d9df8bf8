"""The windows of signal processing, and short-time Fourier transforms."""

from __future__ import annotations

import _complex
import _tensor
from _composites import converted, signals, transposed
from _tensor import default_dtype

import torch
from torch import fft
from torch._api import Any, DType, Flag, Tensor, function, method, refuse
from torch._checks import check_floats, require
from torch._families.creation import made


def _window(shape: Any, length: int, periodic: bool, dtype: DType = None, **options: Any) -> Tensor:
    if length < 0 or not (dtype is None or dtype.is_floating_point):
        raise RuntimeError(f"there is no window of length {length} and dtype {dtype}")
    values = shape(signals.window_places(length, periodic))
    values = _tensor.fill(1, values.dtype, 1) if length == 1 else values
    return made(converted(values, dtype or default_dtype.cell_contents), **options)


@function
def hamming_window(
    window_length: int, periodic: bool = True, alpha: Any = 0.54, beta: Any = 0.46, **options: Any
) -> Tensor:
    return _window(lambda x: signals.hamming(x, alpha, beta), window_length, periodic, **options)


@function
def hann_window(window_length: int, periodic: bool = True, **options: Any) -> Tensor:
    return hamming_window(window_length, periodic, 0.5, 0.5, **options)


@function
def blackman_window(window_length: int, periodic: bool = True, **options: Any) -> Tensor:
    return _window(signals.blackman, window_length, periodic, **options)


@function
def bartlett_window(window_length: int, periodic: bool = True, **options: Any) -> Tensor:
    return _window(lambda x: 1 - abs(x), window_length, periodic, **options)


@function
def kaiser_window(
    window_length: int, periodic: bool = True, beta: Any = 12.0, **options: Any
) -> Any:
    return _window(lambda x: signals.kaiser(x, beta), window_length, periodic, **options)


def _framing(op: str, x: Tensor, n_fft: int, hop: Any, length: Any, window: Any) -> Any:
    """The hop, and the window as wide as a frame."""
    hop, length = n_fft // 4 if hop is None else hop, n_fft if length is None else length
    if hop < 1 or not 0 < length <= n_fft or (window is not None and window.shape != (length,)):
        raise RuntimeError(f"{op}: the window, its length {length} or the hop {hop} does not fit")
    window = _tensor.fill(length, _complex.part_dtype(x.dtype), 1) if window is None else window
    return hop, signals.centred(window, n_fft - length)


@method
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: Flag = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    check_floats("stft", input)
    refuse("stft", align_to_window=align_to_window)
    hop, window = _framing("stft", input, n_fft, hop_length, win_length, window)
    x = torch.nn.functional.pad(input[None], [n_fft // 2] * 2, pad_mode)[0] if center else input
    if x.ndim not in (1, 2) or x.shape[-1] < n_fft:
        raise RuntimeError(f"stft: shape {list(input.shape)} has no frames of {n_fft} points")
    frames = signals.frames_of(x, n_fft, hop) * window
    if return_complex is None and not frames.dtype.is_complex:
        raise RuntimeError("stft: for a real signal, give `return_complex`")
    is_half = not frames.dtype.is_complex if onesided is None else onesided
    transform = fft.rfft if is_half else fft.fft
    result = transposed(transform(frames, None, -1, "ortho" if normalized else None))
    return _complex.pairs_of(result) if return_complex is False else result


@method
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: Flag = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    hop, window = _framing("istft", input, n_fft, hop_length, win_length, window)
    if not input.dtype.is_complex:
        raise TypeError(f"istft: {input.dtype} is not complex")
    if input.ndim not in (2, 3) or hop > (win_length or n_fft):
        raise RuntimeError("istft: expected matrices, and a hop within the window")
    is_half = input.shape[-2] != n_fft if onesided is None else onesided
    if input.shape[-2] != (n_fft // 2 + 1 if is_half else n_fft) or (is_half and return_complex):
        raise RuntimeError(f"istft: {list(input.shape)} is not such a transform of {n_fft} points")
    transform = fft.ifft if return_complex else fft.irfft
    frames = transform(transposed(input), n_fft, -1, "ortho" if normalized else None)
    start = n_fft // 2 if center else 0
    kept = slice(start, (-start or None) if length is None else start + length)
    signal, is_covered = signals.rejoined(frames, window, hop, kept)
    require(is_covered, "istft: the windows leave a gap, so there is no inverse")
    missing = 0 if length is None else length - signal.shape[-1]
    return _tensor.concat(
        [signal, _tensor.fill([*signal.shape[:-1], missing], signal.dtype, 0)], -1
    )

"""Signals cut into overlapping frames, and their short-time Fourier transforms."""

from __future__ import annotations

import _complex
import _tensor
from _composites import signals

from paddle import fft
from paddle._api import Name, Tensor, tensor_method
from paddle.framework import require
from paddle.tensor.manipulation import moveaxis, swapaxes


def _check_framing(op: str, hop_length: int, axis: int) -> None:
    if axis not in (0, -1):
        raise ValueError(f"{op}: the axis is 0 or -1, not {axis}")
    if hop_length <= 0:
        raise ValueError(f"{op}: a hop of {hop_length} is not positive")


def frame(
    x: Tensor, frame_length: int, hop_length: int, axis: int = -1, name: Name = None
) -> Tensor:
    _check_framing("frame", hop_length, axis)
    if x.ndim == 0 or not 0 < frame_length <= x.shape[axis]:
        raise ValueError(f"frame: shape {x.shape} has no frames of length {frame_length}")
    if axis == 0:
        count = (x.shape[0] - frame_length) // hop_length + 1
        return x[signals.frame_places(count, frame_length, hop_length)]
    return swapaxes(signals.frames_of(x, frame_length, hop_length), -1, -2)


def overlap_add(x: Tensor, hop_length: int, axis: int = -1, name: Name = None) -> Tensor:
    _check_framing("overlap_add", hop_length, axis)
    if x.ndim < 2:
        raise ValueError(f"overlap_add: shape {x.shape} holds no frames")
    frames = moveaxis(x, (0, 1), (-2, -1)) if axis == 0 else swapaxes(x, -1, -2)
    return moveaxis(signals.overlap_add(frames, hop_length), -1, axis)


def _window(op: str, given: Tensor | None, length: int | None, n_fft: int, x: Tensor) -> Tensor:
    length = n_fft if length is None else length
    if not 0 < length <= n_fft or (given is not None and given.shape != [length]):
        raise ValueError(f"{op}: the window is not a vector of {length} of the {n_fft} points")
    window = _tensor.fill(length, _complex.part_dtype(x.dtype), 1) if given is None else given
    return signals.centred(window, n_fft - length)


@tensor_method
def stft(
    x: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    name: Name = None,
) -> Tensor:
    if x.ndim not in (1, 2) or not 0 < n_fft <= x.shape[-1]:
        raise ValueError(f"stft: shape {x.shape} is not of signals of {n_fft} points or more")
    window = _window("stft", window, win_length, n_fft, x)
    if center and pad_mode not in ("reflect", "constant"):
        raise ValueError(f"stft: pad_mode is 'reflect' or 'constant', not {pad_mode!r}")
    x = signals.centred(x, n_fft // 2 * 2, pad_mode == "reflect") if center else x
    frames = frame(x, n_fft, n_fft // 4 if hop_length is None else hop_length) * window[:, None]
    if onesided is None:
        onesided = not frames.dtype.is_complex
    if onesided and frames.dtype.is_complex:
        raise ValueError("stft: the transform of a complex signal cannot be onesided")
    transform = fft.rfft if onesided else fft.fft
    return transform(frames, None, -2, "ortho" if normalized else "backward")


@tensor_method
def istft(
    x: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool = True,
    length: int | None = None,
    return_complex: bool = False,
    name: Name = None,
) -> Tensor:
    if not x.dtype.is_complex:
        raise TypeError(f"istft: {x.dtype} is not complex")
    if x.ndim not in (2, 3) or x.shape[-2] != (n_fft // 2 + 1 if onesided else n_fft):
        raise ValueError(f"istft: shape {x.shape} is not of transforms of {n_fft} points")
    hop = n_fft // 4 if hop_length is None else hop_length
    if not 0 < hop <= (n_fft if win_length is None else win_length):
        raise ValueError(f"istft: a hop of {hop} does not fit the window")
    window = _window("istft", window, win_length, n_fft, x)
    if (onesided and return_complex) or (window.dtype.is_complex and not return_complex):
        raise ValueError("istft: a onesided transform is real, and a complex window is not")
    norm = "ortho" if normalized else "backward"
    frames = (fft.ifft if return_complex else fft.irfft)(x, n_fft, -2, norm)
    start = n_fft // 2 if center else 0
    kept = slice(start, (-start or None) if length is None else start + length)
    signal, is_covered = signals.rejoined(swapaxes(frames, -1, -2), window, hop, kept)
    require(is_covered, "istft: the windows leave a gap, so there is no inverse")
    return signal

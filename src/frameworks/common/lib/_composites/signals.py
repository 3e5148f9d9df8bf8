"""The windows of signal processing, in float64, and signals as overlapping frames."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, concat, cos, fill, iota

from _composites import float64, int64
from _composites.arranging import flat
from _composites.special import bessel_i


def window_places(length: int, periodic: bool) -> Tensor:
    """What a window is a function of: from -1 to 1, but a periodic one leaves out the end."""
    if length == 1:
        return fill(1, float64, 0)
    return iota(length, float64) * 2 / (length if periodic else length - 1) - 1


def hamming(places: Tensor, alpha: float, beta: float) -> Tensor:
    return cos(places * math.pi) * beta + alpha


def blackman(places: Tensor) -> Tensor:
    angle = places * math.pi
    return 0.42 + cos(angle) * 0.5 + cos(angle * 2) * 0.08


def kaiser(places: Tensor, beta: float) -> Tensor:
    heights = _tensor.sqrt(1 - places**2) * beta
    return bessel_i(0, heights, False) / bessel_i(0, fill((), float64, beta), False)


def frame_places(count: int, length: int, hop: int) -> Tensor:
    """Where in the signal each element of each frame lies."""
    return iota([count, 1], int64) * hop + iota(length, int64)


def frames_of(x: Tensor, length: int, hop: int) -> Tensor:
    """Each frame of the last axis is a row."""
    return x[..., frame_places((x.shape[-1] - length) // hop + 1, length, hop)]


def overlap_add(frames: Tensor, hop: int) -> Tensor:
    *batch, count, length = frames.shape
    values = flat(frames, len(batch))
    places = _tensor.expand(flat(frame_places(count, length, hop)), values.shape)
    silence = fill([*batch, (count - 1) * hop + length], frames.dtype, 0)
    return _tensor.scatter_add(silence, -1, places, values)


def centred(x: Tensor, margins: int, reflects: bool = False) -> Tensor:
    """The last axis between two margins of this total width: zeros, or its mirror images."""
    before, after = margins // 2, (margins + 1) // 2
    if reflects:
        return concat([x[..., before:0:-1], x, x[..., -2 : -after - 2 : -1]], -1)
    first, last = [fill([*x.shape[:-1], n], x.dtype, 0) for n in (before, after)]
    return concat([first, x, last], -1)


def rejoined(frames: Tensor, window: Tensor, hop: int, kept: slice) -> tuple[Tensor, Tensor]:
    """A part of the signal that gave these windowed frames, and where they determine it."""
    envelope = overlap_add(_tensor.expand(window * window, frames.shape[-2:]), hop)[kept]
    return overlap_add(frames * window, hop)[..., kept] / envelope, abs(envelope) >= 1e-11

"""Tensors from numbers alone. Whatever is random comes from `_tensor.random`, on [0, 1)."""

from __future__ import annotations

import math

import _tensor

from _composites import Any, Tensor, converted, float32, float64, int64

# Bits of the fraction, and the greatest exponent.
_FLOATS = {"float16": (10, 15), "bfloat16": (7, 127), "float32": (23, 127), "float64": (52, 1023)}


class FloatLimits:
    def __init__(self, name: str) -> None:
        self.dtype = {"complex64": "float32", "complex128": "float64"}.get(name, name)
        fraction, exponent = _FLOATS[self.dtype]
        self.bits = 8 * _tensor.dtype(self.dtype).itemsize
        self.eps = 2.0**-fraction
        self.max = (2 - self.eps) * 2.0**exponent
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - exponent)
        self.resolution = 10.0 ** -int(fraction * math.log10(2))


class IntegerLimits:
    def __init__(self, name: str) -> None:
        self.dtype, self.bits = name, 8 * _tensor.dtype(name).itemsize
        self.min = 0 if name == "uint8" else -(1 << (self.bits - 1))
        self.max = self.min + ((1 << self.bits) - 1)


def evenly_spaced(start: float, stop: float, count: int) -> Tensor:
    """In float64, with both ends."""
    places, steps = _tensor.iota(count, float64), _tensor.greater(count - 1, 1)
    values = places * ((stop - start) / steps) + start
    return _tensor.where(places == steps, stop, values)


def normal(shape: Any, dtype: Any) -> Tensor:
    """By the Box-Muller transform."""
    wide = float64 if dtype is float64 else float32
    radius = _tensor.sqrt(_tensor.log(1 - _tensor.random(shape, wide)) * -2)
    return converted(radius * _tensor.cos(_tensor.random(shape, wide) * math.tau), dtype)


def normal_between(shape: Any, dtype: Any, low: float, high: float, deviation: float) -> Tensor:
    """By its quantiles, which is the quicker way in float32. The bounds count deviations from 0."""
    wide = float64 if dtype is float64 else float32
    low, high = math.erf(low * math.sqrt(0.5)), math.erf(high * math.sqrt(0.5))
    first = low + (high - low) * (2.0**-54 if wide is float64 else 2.0**-25)  # half a step in
    quantiles = _tensor.erfinv(_tensor.random(shape, wide) * (high - low) + first)
    return converted(quantiles * (deviation * math.sqrt(2)), dtype)


def integers(low: int, high: int, shape: Any) -> Tensor:
    return _tensor.cast(_tensor.random(shape, float64) * float(high - low), int64) + low


def permutation(count: int) -> Tensor:
    return _tensor.argsort(_tensor.random(count, float64), 0)


def race(weights: Tensor, draws: int, replacement: bool) -> Tensor:
    """Each class waits an exponential time with its weight as the rate. These are their speeds.

    With replacement, each draw has a race of its own.
    """
    if replacement:
        weights = _tensor.expand(weights[..., None, :], [*weights.shape[:-1], draws, -1])
    return weights / -_tensor.log(_tensor.random(weights.shape, float64))

"""Random tensors. All come from `_tensor.random`, which is uniform on [0, 1)."""

from __future__ import annotations

import math

import _tensor
from _composites import sources

from paddle._api import Any, DType, Name, Operand, Shape, Tensor, function, method
from paddle.framework import (
    converted,
    float32,
    float64,
    get_default_dtype,
    get_rng_state,
    int64,
    require,
    set_rng_state,
)
from paddle.tensor.creation import sizes_and_dtype
from paddle.tensor.search import topk


@function
def rand(shape: Shape, *more: Any, dtype: DType = None, name: Name = None) -> Tensor:
    if more:
        shape, dtype = sizes_and_dtype(shape, more, dtype)
    return _tensor.random(shape, dtype)


def _seeded(shape: Shape, dtype: DType, seed: int) -> Tensor:
    """The same numbers each time. The global sequence stays where it is."""
    state = get_rng_state()
    set_rng_state([(seed, 0)])
    try:
        return _tensor.random(shape, dtype)
    finally:
        set_rng_state(state)


@function
def uniform(
    shape: Shape,
    dtype: DType = None,
    min: float = 0.0,
    max: float = 1.0,
    seed: int = 0,
    name: Name = None,
) -> Tensor:
    unit = _seeded(shape, dtype, seed) if seed else _tensor.random(shape, dtype)
    return unit * (max - min) + (min * (1 + 1j) if unit.dtype.is_complex else min)


@function
def randn(shape: Shape, *more: Any, dtype: DType = None, name: Name = None) -> Tensor:
    if more:
        shape, dtype = sizes_and_dtype(shape, more, dtype)
    dtype = _tensor.dtype(dtype or get_default_dtype())
    if dtype.is_complex:
        unit = _tensor.random(shape, dtype)
        return _tensor.sqrt(-_tensor.log(1 - unit.real())).polar(unit.imag() * math.tau)
    if not dtype.is_floating_point:
        raise TypeError(f"randn: {dtype} is not a float")
    return sources.normal(shape, dtype)


@function
def standard_normal(shape: Shape, dtype: DType = None, name: Name = None) -> Tensor:
    return randn(shape, dtype)


@function
def normal(
    mean: Operand = 0.0, std: Operand = 1.0, shape: Shape = None, name: Name = None
) -> Tensor:
    like = mean + std
    noise = randn(like.shape, like.dtype) if isinstance(like, Tensor) else randn(shape)
    return noise * std + mean


@function
def randint(
    low: int = 0,
    high: int | None = None,
    shape: Shape = (1,),
    dtype: DType = None,
    name: Name = None,
) -> Tensor:
    if high is None:
        low, high = 0, low
    if low >= high:
        raise ValueError(f"randint: there is no integer from {low} up to {high}")
    return converted(sources.integers(low, high, shape), dtype)


@function
def randperm(n: int, dtype: DType = "int64", name: Name = None) -> Tensor:
    return converted(sources.permutation(n), dtype)


@method
def bernoulli(x: Tensor, p: float | None = None, name: Name = None) -> Tensor:
    return _tensor.cast(_tensor.random(x.shape, float32) < (x if p is None else p), x.dtype)


@function
def rand_like(input: Tensor, name: Name = None, *, dtype: DType = None) -> Tensor:
    return rand(input.shape, dtype or input.dtype)


@function
def randn_like(x: Tensor, dtype: DType = None, name: Name = None) -> Tensor:
    return randn(x.shape, dtype or x.dtype)


@function
def randint_like(
    x: Tensor, low: int = 0, high: int | None = None, dtype: DType = None, name: Name = None
) -> Tensor:
    return randint(low, high, x.shape, dtype or x.dtype)


@method
def multinomial(
    x: Tensor, num_samples: int = 1, replacement: bool = False, name: Name = None
) -> Tensor:
    if x.ndim not in (1, 2) or num_samples < 1 or (num_samples > x.shape[-1] and not replacement):
        raise ValueError(f"multinomial: cannot draw {num_samples} from weights of shape {x.shape}")
    weights = _tensor.cast(x.detach(), float64)
    positive = _tensor.sum(_tensor.cast(weights > 0, int64), -1)
    is_valid = (positive >= (1 if replacement else num_samples)) & _tensor.min(weights >= 0, -1)
    require(is_valid, "multinomial: a weight is negative, or too few are positive")
    speeds = sources.race(weights, num_samples, replacement)
    return _tensor.argmax(speeds, -1) if replacement else topk(speeds.detach(), num_samples)[1]

"""Random tensors. All come from `_tensor.random`, which is uniform on [0, 1)."""

from __future__ import annotations

import math

import _tensor

from paddle._api import DType, Name, Operand, Shape, Tensor, function, refuse
from paddle.framework import converted, float32, float64, get_default_dtype, int64


@function
def rand(shape: Shape, dtype: DType = None, name: Name = None) -> Tensor:
    return _tensor.random(shape, dtype)


@function
def uniform(
    shape: Shape,
    dtype: DType = None,
    min: float = 0.0,
    max: float = 1.0,
    seed: int = 0,
    name: Name = None,
) -> Tensor:
    refuse("paddle.uniform", seed=seed)
    return _tensor.random(shape, dtype) * (max - min) + min


@function
def randn(shape: Shape, dtype: DType = None, name: Name = None) -> Tensor:
    """By the Box-Muller transform."""
    dtype = _tensor.dtype(dtype or get_default_dtype())
    if not dtype.is_floating_point:
        raise TypeError(f"randn: {dtype} is not a float")
    wide = float64 if dtype is float64 else float32
    radius = _tensor.sqrt(_tensor.log(1 - _tensor.random(shape, wide)) * -2)
    return converted(radius * _tensor.cos(_tensor.random(shape, wide) * math.tau), dtype)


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
    steps = _tensor.cast(_tensor.random(shape, float64) * float(high - low), int64)
    return converted(steps + low, dtype)


@function
def randperm(n: int, dtype: DType = "int64", name: Name = None) -> Tensor:
    return converted(_tensor.argsort(_tensor.random(n, float64), 0), dtype)


@function
def bernoulli(x: Tensor, p: float | None = None, name: Name = None) -> Tensor:
    return _tensor.cast(_tensor.random(x.shape, float32) < (x if p is None else p), x.dtype)

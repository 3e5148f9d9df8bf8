"""The initializers whose elements depend on their places, or on each other."""

from __future__ import annotations

import math

import _tensor

import paddle
from paddle._api import DType, Name, Tensor
from paddle.framework import converted, float64, int64
from paddle.nn.initializer import Initializer


class Bilinear(Initializer):
    """The weight of a transposed convolution that upsamples."""

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        if len(shape) != 4 or shape[2] != shape[3]:
            raise ValueError(f"Bilinear: shape {shape} is not that of square filters")
        size, reach = shape[3], (shape[3] + 1) // 2
        centre = reach - (1 + reach % 2) / 2
        places = _tensor.iota([size, size], float64)
        across, down = places % size, places / size  # which Paddle does not round to a row
        tent = (1 - abs(across - centre) / reach) * (1 - abs(down - centre) / reach)
        return _tensor.cast(_tensor.expand(tent, shape), dtype)


class Dirac(Initializer):
    """The weight of a convolution that passes as many channels through as it can."""

    def __init__(self, groups: int = 1, name: Name = None) -> None:
        if not isinstance(groups, int) or groups < 1:
            raise AssertionError(f"Dirac: groups must be a positive int, not {groups}")
        self._groups = groups

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        if not 3 <= len(shape) <= 5 or shape[0] % self._groups != 0:
            raise AssertionError(f"Dirac: shape {shape} is not filters in {self._groups} groups")
        outputs, inputs, *kernel = shape
        within = _tensor.iota([outputs, 1], int64) % (outputs // self._groups)
        weight = _tensor.fill(shape, dtype, 0)
        centre = [size // 2 for size in kernel]
        weight[(..., *centre)] = _tensor.cast(within == _tensor.iota(inputs, int64), dtype)
        return weight


class Orthogonal(Initializer):
    """Orthonormal rows, or columns if those are fewer. All axes but the first count as one."""

    def __init__(self, gain: float = 1.0, name: Name = None) -> None:
        self._gain = gain

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        if len(shape) < 2:
            raise AssertionError(f"Orthogonal: shape {shape} has fewer than 2 axes")
        rows, columns = shape[0], math.prod(shape[1:])
        q, r = paddle.linalg.qr(paddle.randn([max(rows, columns), min(rows, columns)], float64))
        q = q * r.diagonal().sign()  # without which some bases would be likelier than others
        return converted(_tensor.reshape(q.T if rows < columns else q, shape) * self._gain, dtype)

"""Random arrays. The distributions are NumPy's, but the sequences are not.

A generator is a seed and a counter for `_tensor.random`, apart from those that Paddle uses. One
that is given no seed starts from 0, so that every run is the same.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import random_counter, random_seed

from numpy._api import Any, Array, DType, Shape, Tensor
from numpy._array import array_of, element_of, integers, ndarray, result_of, tensor_of
from numpy._creation import arange, asarray
from numpy._dtypes import FLOAT64, INT64, iinfo
from numpy._manipulation import broadcast_shapes, ndim, shape

# Keeps a program that gives NumPy and Paddle the same seed from drawing the same numbers twice.
_SALT = 0x4E756D5079 << 20


def _sizes(size: Shape, *parameters: Array) -> list[int]:
    return integers(broadcast_shapes(*map(shape, parameters)) if size is None else size)


def _drawn(values: Tensor, size: Shape) -> Any:
    """One draw with no size is a Python number."""
    return values.item() if size is None and values.ndim == 0 else array_of(values)


class _Stream:
    """What both of NumPy's interfaces have."""

    def __init__(self, seed: Any = None) -> None:
        self._restart(seed)

    def _restart(self, seed: Any) -> None:
        self._seed = self._counter = 0
        for word in integers(0 if seed is None else seed):
            if word < 0:
                raise ValueError("Seed must be non-negative")
            self._seed = (self._seed * 1000003 + (word ^ _SALT)) % 2**63

    def _unit(self, sizes: list[int], dtype: DType = FLOAT64) -> Tensor:
        """Uniform on [0, 1)."""
        paddles = random_seed.cell_contents, random_counter.cell_contents
        random_seed.cell_contents, random_counter.cell_contents = self._seed, self._counter
        try:
            return _tensor.random(sizes, element_of(dtype))
        finally:
            self._counter = random_counter.cell_contents
            random_seed.cell_contents, random_counter.cell_contents = paddles

    def _gaussian(self, sizes: list[int]) -> Tensor:
        """By the Box-Muller transform."""
        radius = _tensor.sqrt(_tensor.log(1 - self._unit(sizes)) * -2)
        return radius * _tensor.cos(self._unit(sizes) * math.tau)

    def _integers(self, low: Any, high: Any, size: Shape, dtype: DType) -> Tensor:
        low, high = (0, int(low)) if high is None else (int(low), int(high))
        if low >= high:
            raise ValueError("low >= high")
        if element_of(dtype) is not element_of(bool):
            if low < iinfo(dtype).min or high - 1 > iinfo(dtype).max:
                raise ValueError(f"the range is out of bounds for {iinfo(dtype).dtype}")
        offsets = _tensor.floor(self._unit(_sizes(size)) * float(high - low))
        halves = tensor_of(offsets / 2, INT64)  # the whole of an offset may not fit
        return tensor_of(halves + low + halves + tensor_of(offsets % 2, INT64), dtype)

    def random(self, size: Shape = None, dtype: DType = FLOAT64) -> Any:
        return _drawn(self._unit(_sizes(size), dtype), size)

    def uniform(self, low: Array = 0.0, high: Array = 1.0, size: Shape = None) -> Any:
        start, stop = tensor_of(low, FLOAT64), tensor_of(high, FLOAT64)
        return _drawn(self._unit(_sizes(size, low, high)) * (stop - start) + start, size)

    def standard_normal(self, size: Shape = None, dtype: DType = FLOAT64) -> Any:
        return _drawn(tensor_of(self._gaussian(_sizes(size)), dtype), size)

    def normal(self, loc: Array = 0.0, scale: Array = 1.0, size: Shape = None) -> Any:
        noise = self._gaussian(_sizes(size, loc, scale))
        return _drawn(noise * tensor_of(scale, FLOAT64) + tensor_of(loc, FLOAT64), size)

    def exponential(self, scale: Array = 1.0, size: Shape = None) -> Any:
        waits = -_tensor.log1p(-self._unit(_sizes(size, scale)))
        return _drawn(waits * tensor_of(scale, FLOAT64), size)

    def binomial(self, n: int, p: Array, size: Shape = None) -> Any:
        trials = self._unit([n, *_sizes(size, p)]) < tensor_of(p, FLOAT64)
        return _drawn(_tensor.sum(tensor_of(trials, INT64), 0), size)

    def _log_gamma(self, shape: Array, sizes: list[int]) -> Tensor:
        """By Marsaglia and Tsang's rejection, as a logarithm, since a small shape gives numbers
        that vanish. A draw for `shape + 1` is scaled down, which serves shapes below 1 too."""
        shape = tensor_of(shape, FLOAT64)
        if not array_of(shape >= 0).all():
            raise ValueError("the shape of a gamma distribution is negative or NaN")
        d = shape + 2 / 3
        drawn = _tensor.fill(sizes, shape.dtype, math.nan)
        while array_of((drawn != drawn) & (d < math.inf)).any():
            x = self._gaussian(sizes)
            v = (1 + x / _tensor.sqrt(9 * d)) ** 3
            fits = _tensor.log(self._unit(sizes)) < x * x / 2 + d * (1 - v + _tensor.log(v))
            drawn = _tensor.where(fits & (drawn != drawn), _tensor.log(d * v), drawn)
        return _tensor.expand(drawn + _tensor.log1p(-self._unit(sizes)) / shape, sizes)

    def gamma(self, shape: Array, scale: Array = 1.0, size: Shape = None) -> Any:
        drawn = _tensor.exp(self._log_gamma(shape, _sizes(size, shape, scale)))
        return _drawn(drawn * tensor_of(scale, FLOAT64), size)

    def beta(self, a: Array, b: Array, size: Shape = None) -> Any:
        if not ((asarray(a) > 0) & (asarray(b) > 0)).all():
            raise ValueError("a and b must be positive")
        sizes = _sizes(size, a, b)
        odds = _tensor.exp(self._log_gamma(b, sizes) - self._log_gamma(a, sizes))
        return _drawn(1 / (1 + odds), size)

    def dirichlet(self, alpha: Array, size: Shape = None) -> Array:
        logs = self._log_gamma(alpha, [*_sizes(size), len(alpha)])
        shares = _tensor.exp(logs - _tensor.max(logs, -1, True))
        return array_of(shares / _tensor.sum(shares, -1, True))

    def poisson(self, lam: Array = 1.0, size: Shape = None) -> Any:
        """Counts the events of a process of unit rate until the time `lam`."""
        left = _tensor.expand(tensor_of(lam, FLOAT64), _sizes(size, lam))
        if not array_of((left >= 0) & (left < 1e18)).all():
            raise ValueError("lam is negative, too large or NaN")
        count = _tensor.fill(left.shape, INT64._element, 0)
        while array_of(left > 0).any():
            # So many events all but surely fit, and the time that they take is one gamma draw.
            many = _tensor.maximum(_tensor.floor(left - 9 * _tensor.sqrt(abs(left))), 1)
            left = left - _tensor.exp(self._log_gamma(many, left.shape))
            count = count + tensor_of(many, INT64) - tensor_of(left < 0, INT64)
        return _drawn(count, size)

    def permutation(self, x: Array) -> Array:
        items = asarray(x) if ndim(x) else arange(x)
        return items[_tensor.argsort(self._unit([len(items)]), 0)]

    def shuffle(self, x: Any) -> None:
        order = self.permutation(len(x))
        x[:] = x[order] if isinstance(x, ndarray) else [x[place] for place in order.tolist()]

    def choice(self, a: Any, size: Shape = None, replace: bool = True, p: Array = None) -> Any:
        is_count = not isinstance(a, (list, tuple)) and ndim(a) == 0
        count, sizes = int(a) if is_count else len(a), _sizes(size)
        if p is not None:
            p = asarray(p, FLOAT64)
            if p.shape != (count,) or p.min() < 0 or not abs(p.sum() - 1) < 1e-4:
                raise ValueError(f"p must be {count} probabilities that sum to 1")
        if not replace:
            places = self._distinct_places(count, sizes, p)
        elif p is None:
            places = self._integers(count, None, sizes, INT64)
        else:
            totals = p.cumsum()
            places = tensor_of((totals / totals[-1]).searchsorted(self._unit(sizes), "right"))
        return _drawn(places, size) if is_count else asarray(a)[places]

    def _distinct_places(self, count: int, sizes: list[int], p: Array) -> Tensor:
        """The first to finish of a race in which each runs at a rate of its probability."""
        if math.prod(sizes) > (count if p is None else (p > 0).sum()):
            raise ValueError("Cannot take a larger sample than population when 'replace=False'")
        times = tensor_of(self.exponential(1.0 if p is None else 1 / p, count))
        return _tensor.reshape(_tensor.argsort(times, 0)[: math.prod(sizes)], sizes)


class Generator(_Stream):
    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Shape = None,
        dtype: DType = INT64,
        endpoint: bool = False,
    ) -> Array:
        low, high = (0, low) if high is None else (low, high)
        values = self._integers(low, int(high) + endpoint, size, dtype)
        return result_of(values) if size is None else array_of(values)


class RandomState(_Stream):
    def seed(self, seed: Any = None) -> None:
        self._restart(seed)
        self._seeding = (self._seed % 2**32,)  # for the host, whose own generator follows suit

    def get_state(self) -> tuple[int, int]:
        return self._seed, self._counter

    def set_state(self, state: tuple[int, int]) -> None:
        self._seed, self._counter = state

    def rand(self, *sizes: int) -> Any:
        return self.random(sizes or None)

    def randn(self, *sizes: int) -> Any:
        return self.standard_normal(sizes or None)

    def randint(
        self, low: int, high: int | None = None, size: Shape = None, dtype: DType = INT64
    ) -> Any:
        return _drawn(self._integers(low, high, size, dtype), size)

    random_sample = _Stream.random


def default_rng(seed: Any = None) -> Generator:
    return seed if isinstance(seed, Generator) else Generator(seed)


_shared = RandomState()
sample = ranf = _shared.random
_FUNCTIONS = """beta binomial choice dirichlet exponential gamma get_state normal permutation
    poisson rand randint randn random random_sample seed set_state shuffle standard_normal
    uniform"""
globals().update({name: getattr(_shared, name) for name in _FUNCTIONS.split()})

"""Random arrays, in NumPy's own sequences. The native module `_draws` makes the numbers.

What is given no seed takes the next of a fixed series of seeds, so that every run is the same.
"""

from __future__ import annotations

import math
from operator import index

import _sotto
import _tensor
from _draws import RandomSource

from numpy._api import Any, Array, DType, Shape, Tensor
from numpy._array import array_of, generic, integers, ndarray, result_of, tensor_of
from numpy._creation import arange, array, asarray, frombuffer, ones, row_major, zeros
from numpy._dtypes import BOOL, FLOAT32, FLOAT64, INT64, finfo, iinfo
from numpy._dtypes import dtype as dtype_named
from numpy._manipulation import broadcast_shapes, concatenate, ndim, shape
from numpy._searching import sort, unique

_WORD = 2**32
_TWISTER_BYTES = 624 * 4

_unseeded = RandomSource()


def _fresh_seed() -> list[int]:
    return _unseeded.integers([4], tensor_of(0), tensor_of(_WORD - 1), 64).tolist()


def _packed(numbers: Any, size: int) -> bytes:
    return b"".join([number.to_bytes(size, "little") for number in numbers])


def _sizes(size: Shape, *parameters: Array) -> list[int]:
    return integers(broadcast_shapes(*map(shape, parameters)) if size is None else size)


def _drawn(values: Tensor, size: Shape) -> Any:
    """One draw with no size is a Python number."""
    return values.item() if size is None and values.ndim == 0 else array_of(values)


def _holds_objects(items: Any) -> bool:
    """Whether this is a list of strings, or of what is neither a number nor a sequence."""
    if not isinstance(items, (list, tuple)) or not items:
        return False
    return all([isinstance(item, str) for item in items]) or not any(
        [
            isinstance(item, (int, float, complex, generic)) or hasattr(item, "__len__")
            for item in items
        ]
    )


def _hosted(items: Any) -> Any:
    """Only the host has arrays of those."""
    from _outside import as_array, has_host

    found = as_array(items) if has_host() else None
    return asarray(items) if found is None else found  # which is refused


def _probabilities(p: Array, count: int) -> Array:
    is_narrow = isinstance(p, ndarray) and p.dtype.kind == "f"
    slack = math.sqrt(finfo(p.dtype if is_narrow else FLOAT64).eps)
    p = array(p, FLOAT64)
    if p.shape != (count,) or p.min() < 0 or not abs(p.sum() - 1) <= slack:
        raise ValueError(f"p must be {count} probabilities that sum to 1")
    return p


class _Stream:
    """What both of NumPy's interfaces have."""

    _source: Any
    _distinct_places: Any

    def __getstate__(self) -> bytes:
        return self._source.getstate()

    def __setstate__(self, state: bytes) -> None:
        self._source = RandomSource()
        self._source.setstate(state)

    def _draw(self, name: str, a: Array, b: Array, size: Shape, dtype: DType = FLOAT64) -> Any:
        parameters = tensor_of(a, FLOAT64), tensor_of(b, FLOAT64)
        return _drawn(
            tensor_of(self._source.draw(name, _sizes(size, a, b), *parameters), dtype), size
        )

    def _integers(self, low: Array, top: Array, size: Shape, dtype: DType) -> Tensor:
        """Both bounds are included."""
        dtype = dtype_named(dtype)
        if dtype.kind not in "biu":
            raise TypeError(f"Unsupported dtype {dtype!r} for random integers")
        least, most = (0, 1) if dtype is BOOL else (iinfo(dtype).min, iinfo(dtype).max)
        lowest, highest = (low, top) if isinstance(low, int) else (low.min(), top.max())
        if lowest < least or highest > most:
            raise ValueError(f"the range is out of bounds for {dtype}")
        bounds = tensor_of(low, INT64), tensor_of(top, INT64)
        width = 1 if dtype is BOOL else 8 * dtype.itemsize
        return tensor_of(self._source.integers(_sizes(size, *bounds), *bounds, width), dtype)

    def _range(self, low: Array, high: Array, size: Shape, dtype: DType, closed: bool) -> Tensor:
        bounds = [0, low] if high is None else [low, high]
        low, high = [
            int(each) if isinstance(each, (int, float)) else asarray(each, INT64) for each in bounds
        ]
        top = high if closed else high - 1
        if isinstance(low, int) and isinstance(top, int):
            return self._integers(low, top, size, dtype)
        return self._integers(asarray(low), asarray(top), size, dtype)

    def uniform(self, low: Array = 0.0, high: Array = 1.0, size: Shape = None) -> Any:
        return self._draw("uniform", low, high, size)

    def normal(self, loc: Array = 0.0, scale: Array = 1.0, size: Shape = None) -> Any:
        return self._draw("normal", loc, scale, size)

    def exponential(self, scale: Array = 1.0, size: Shape = None) -> Any:
        return self._draw("gamma", 1.0, scale, size)

    def gamma(self, shape: Array, scale: Array = 1.0, size: Shape = None) -> Any:
        return self._draw("gamma", shape, scale, size)

    def beta(self, a: Array, b: Array, size: Shape = None) -> Any:
        return self._draw("beta", a, b, size)

    def binomial(self, n: Array, p: Array, size: Shape = None) -> Any:
        return self._draw("binomial", tensor_of(n, INT64), p, size, INT64)

    def poisson(self, lam: Array = 1.0, size: Shape = None) -> Any:
        return self._draw("poisson", lam, 0.0, size, INT64)

    def dirichlet(self, alpha: Array, size: Shape = None) -> Array:
        shares = self.gamma(alpha, 1.0, [*_sizes(size), len(alpha)])
        return shares * (1 / shares.sum(-1, keepdims=True))

    def permutation(self, x: Array) -> Array:
        if _holds_objects(x):
            return _hosted(x)[self.permutation(len(x))]
        items = asarray(x) if ndim(x) else arange(index(x))
        return items[self._source.shuffled(len(items), 1, True)]

    def shuffle(self, x: Any) -> None:
        order = self.permutation(len(x))
        if isinstance(x, ndarray):
            x[:] = x[order]
            return
        for place, item in enumerate([x[place] for place in order.tolist()]):
            x[place] = item

    def choice(self, a: Any, size: Shape = None, replace: bool = True, p: Array = None) -> Any:
        is_count = not isinstance(a, (list, tuple)) and ndim(a) == 0
        count, sizes = index(a) if is_count else len(a), _sizes(size)
        wanted = math.prod(sizes)
        if count <= 0 and wanted:
            raise ValueError("there is nothing to choose from")
        p = None if p is None else _probabilities(p, count)
        if replace and p is None:
            places = array_of(self._integers(0, count - 1, wanted, INT64))
        elif replace:
            places = self._weighted_places(p, wanted)
        elif wanted > (count if p is None else (p > 0).sum()):
            raise ValueError("Cannot take a larger sample than population when 'replace=False'")
        elif p is None:
            places = self._distinct_places(count, wanted)
        else:
            places = zeros(0, INT64)
            while len(places) < wanted:
                more = self._weighted_places(p, wanted - len(places))
                places = concatenate([places, more[sort(unique(more, True)[1])]])
                p[places] = 0
        chosen = tensor_of(places.reshape(sizes))
        if _holds_objects(a):
            return a[int(chosen)] if size is None else _hosted(a)[array_of(chosen)]
        return _drawn(chosen, size) if is_count else row_major(asarray(a)[chosen])

    def _weighted_places(self, p: Array, wanted: int) -> Array:
        totals = p.cumsum()
        return (totals / totals[-1]).searchsorted(self.uniform(size=wanted), "right")


def _spread(seed: list[int]) -> list[int]:
    """Eight words that each depend on all of a seed, by the hash of NumPy's `SeedSequence`."""
    constant, multiplier = 0x43B0D7E5, 0x931E8875

    def folded(word: int) -> int:
        return word % _WORD ^ word % _WORD >> 16

    def hashed(word: int) -> int:
        nonlocal constant
        word, constant = word ^ constant, constant * multiplier % _WORD
        return folded(word * constant)

    words = [n >> shift & _WORD - 1 for n in seed for shift in range(0, n.bit_length() or 1, 32)]
    pool = [hashed(word) for word in [*words, 0, 0, 0, 0][:4]]
    for source in range(max(len(words), 4)):
        for target in range(4):
            if source != target:
                word = hashed(pool[source] if source < 4 else words[source])
                pool[target] = folded(0xCA01F9DD * pool[target] - 0x4973F715 * word)
    constant, multiplier = 0x8B51F9DD, 0x58F38DED
    return [hashed(word) for word in pool * 2]


def _suffix(dtype: DType) -> str:
    """Of the name of a distribution, which is drawn from fewer bits in `float32`."""
    if dtype_named(dtype) not in (FLOAT32, FLOAT64):
        raise TypeError(f"Unsupported dtype {dtype_named(dtype)!r} for random floats")
    return "32" if dtype_named(dtype) is FLOAT32 else ""


class Generator(_Stream):
    """On a PCG64."""

    def __init__(self, seed: Any = None) -> None:
        numbers = _fresh_seed() if seed is None else integers(seed)
        if min(numbers, default=0) < 0:
            raise ValueError("expected non-negative integer")
        w = _spread(numbers)
        start, stream = [w[i] << 64 | w[i + 1] << 96 | w[i + 2] | w[i + 3] << 32 for i in (0, 4)]
        increment = (2 * stream + 1) % 2**128
        state = ((start + increment) * 0x2360ED051FC65DA44385DF649FCCF645 + increment) % 2**128
        self.__setstate__(
            b"\0" * (_TWISTER_BYTES + 16) + _packed([1], 8) + _packed([state, increment], 16)
        )

    def random(self, size: Shape = None, dtype: DType = FLOAT64) -> Any:
        return self._draw("uniform" + _suffix(dtype), 0.0, 1.0, size, dtype)

    def standard_normal(self, size: Shape = None, dtype: DType = FLOAT64) -> Any:
        return self._draw("normal" + _suffix(dtype), 0.0, 1.0, size, dtype)

    def integers(
        self,
        low: Array,
        high: Array = None,
        size: Shape = None,
        dtype: DType = INT64,
        endpoint: bool = False,
    ) -> Array:
        values = self._range(low, high, size, dtype, endpoint)
        if dtype is int or dtype is bool:
            return _drawn(values, size)
        return result_of(values) if size is None else array_of(values)

    def dirichlet(self, alpha: Array, size: Shape = None) -> Array:
        alpha = asarray(alpha, FLOAT64)
        if alpha.max() >= 0.1:
            return super().dirichlet(alpha, size)
        # Gamma draws would vanish, so pieces are broken off a stick.
        later = alpha[::-1].cumsum()[::-1][1:]
        pieces = self.beta(alpha[:-1], later, [*_sizes(size), len(later)])
        whole = ones([*_sizes(size), 1])
        return concatenate([pieces, whole], -1) * concatenate([whole, 1 - pieces], -1).cumprod(-1)

    def _distinct_places(self, count: int, wanted: int) -> Array:
        first = count - wanted
        if count > 10000 and wanted > count // 50:
            return array_of(self._source.shuffled(count, first, False))[first:].copy()
        places: dict[int, None] = {}  # by Floyd's sampling
        drawn = self._source.integers([wanted], tensor_of(0), tensor_of(arange(first, count)), 64)
        for top, place in enumerate(drawn.tolist(), first):
            places[top if place in places else place] = None
        return array(list(places), INT64)[self._source.shuffled(wanted, 1, False)]


class RandomState(_Stream):
    """On a Mersenne Twister."""

    def __init__(self, seed: Any = None) -> None:
        self._source = RandomSource()
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        words = _fresh_seed() if seed is None else integers(seed)
        if not all([0 <= word < _WORD for word in words]):
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        is_word = len(words) == 1 and not isinstance(seed, (list, tuple, range))
        self._source.seed(words[0] if is_word else _packed(words, 4))

    def _words_and_spare(self) -> bytes:
        """With `_restore`, this keeps the host's generator in step."""
        return self._source.getstate()[: _TWISTER_BYTES + 16]

    def _restore(self, words_and_spare: bytes) -> None:
        self._source.setstate(words_and_spare + b"\0" * 40)

    def get_state(self) -> tuple[str, Array, int, int, float]:
        state, end = self._source.getstate(), _TWISTER_BYTES + 8
        words = frombuffer(state[:end], "int32").astype(INT64) % _WORD
        spare = frombuffer(state[end : end + 8]).item()
        return "MT19937", words[:-2], int(words[-2]), int(words[-1]), spare

    def set_state(self, state: tuple[Any, ...]) -> None:
        name, words, used, has_spare, spare = (*state, 0, 0.0)[:5]
        if name != "MT19937":
            raise ValueError("set_state can only be used with legacy MT19937 state instances.")
        head = _packed([*integers(words), int(used), int(has_spare)], 4)
        self._restore(head + _tensor.to_bytes(tensor_of(spare, FLOAT64)))

    def random(self, size: Shape = None) -> Any:
        return self._draw("uniform", 0.0, 1.0, size)

    def standard_normal(self, size: Shape = None) -> Any:
        return self._draw("normal", 0.0, 1.0, size)

    def rand(self, *sizes: int) -> Any:
        return self.random(sizes or None)

    def randn(self, *sizes: int) -> Any:
        return self.standard_normal(sizes or None)

    def randint(
        self, low: Array, high: Array = None, size: Shape = None, dtype: DType = int
    ) -> Any:
        values = self._range(low, high, size, dtype, False)
        is_plain = dtype is int or dtype is bool or size is not None
        return _drawn(values, size) if is_plain else result_of(values)

    def choice(self, a: Any, size: Shape = None, replace: bool = True, p: Array = None) -> Any:
        if not _holds_objects(a) and ndim(a) > 1:
            raise ValueError("a must be 1-dimensional")
        return super().choice(a, size, replace, p)

    def _distinct_places(self, count: int, wanted: int) -> Array:
        return self.permutation(count)[:wanted]

    random_sample = random


@_sotto.as_builtin
def default_rng(seed: Any = None) -> Generator:
    return seed if isinstance(seed, Generator) else Generator(seed)


_shared = RandomState()
sample = ranf = _shared.random
_FUNCTIONS = """beta binomial choice dirichlet exponential gamma get_state normal permutation
    poisson rand randint randn random random_sample seed set_state shuffle standard_normal
    uniform"""
globals().update({name: getattr(_shared, name) for name in _FUNCTIONS.split()})

"""Pseudo-random numbers.

Each method draws from the Mersenne Twister in the order that CPython's does, and rounds alike, so a
seed gives the same results under both.
"""

from __future__ import annotations

import _random
import math

import _os
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, MutableSequence, Sequence
    from typing import Any

_Twister: Any = vars(_random)["Twister"]


def _whole(number: Any) -> int:
    if hasattr(number, "__index__") or number == int(number):
        return int(number)
    raise ValueError("non-integer argument for randrange()")


def _running_totals(weights: Iterable[Any]) -> list[Any]:
    totals: list[Any] = []
    for weight in weights:
        totals.append(totals[-1] + weight if totals else weight)
    return totals


def _first_above(totals: Sequence[Any], point: float) -> int:
    """The index of the first total past `point`, or else the last index."""
    low, high = 0, len(totals) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if point < totals[middle] else (middle + 1, high)
    return low


class Random(_Twister):
    VERSION = 3
    gauss_next: float | None = None

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is None:
            a = int.from_bytes(_os.urandom(32))
        elif isinstance(a, float):
            a = hash(a) % 2**64
        elif isinstance(a, (str, bytes, bytearray)):
            raise _sotto.unsupported("seeding `random` with a string or bytes")
        elif not isinstance(a, int):
            raise TypeError("the only supported seed types are None, int, float, str and bytes")
        super().seed(a)
        self.gauss_next = None

    def getstate(self) -> tuple[Any, ...]:
        return self.VERSION, super().getstate(), self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        if state[0] != self.VERSION:
            raise ValueError(f"state with version {state[0]} passed to Random.setstate()")
        _, words, spare = state
        super().setstate(words)
        self.gauss_next = spare

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.getstate()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.setstate(state)

    def __getattr__(self, name: str) -> Any:
        if name.removesuffix("variate") in ("beta", "gamma", "pareto", "vonmises", "weibull"):
            raise _sotto.unsupported(f"random.Random.{name}")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute {name!r}")

    def __below(self, bound: int) -> int:
        bits = bound.bit_length()
        while (drawn := self.getrandbits(bits)) >= bound:
            pass
        return int(drawn)

    def randbytes(self, n: int) -> bytes:
        return int(self.getrandbits(8 * n)).to_bytes(n, "little")

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        if stop is None:
            if step != 1:
                raise TypeError("Missing a non-None stop argument")
            start, stop = 0, start
        start, stop, step = _whole(start), _whole(stop), _whole(step)
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = -((start - stop) // step)
        if count <= 0:
            raise ValueError(f"empty range for randrange() ({start}, {stop}, {step})")
        return int(start + step * self.__below(count))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Sequence[Any]) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self.__below(len(seq))]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self.__below(last + 1)
            x[last], x[other] = x[other], x[last]

    def __distinct_below(self, size: int, count: int) -> list[int]:
        if not 0 <= count <= size:
            raise ValueError("Sample larger than population or is negative")
        # CPython draws again on a repeat only where a set would take less room than a list.
        if size > 21 + (4 ** math.ceil(math.log(3 * count, 4)) if count > 5 else 0):
            seen: dict[int, None] = {}
            while len(seen) < count:
                seen[self.__below(size)] = None
            return list(seen)
        left, picked = list(range(size)), []
        for _ in range(count):
            at = self.__below(len(left))
            picked.append(left[at])
            left[at] = left[-1]
            left.pop()
        return picked

    def sample(
        self, population: Sequence[Any], k: int, *, counts: Iterable[int] | None = None
    ) -> list[Any]:
        if isinstance(population, dict) or not hasattr(population, "__getitem__"):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[i] for i in self.__distinct_below(len(population), k)]
        totals = _running_totals(counts)
        if len(totals) != len(population):
            raise ValueError("The number of counts does not match the population")
        if not isinstance(totals[-1], int):
            raise TypeError("Counts must be integers")
        if totals[-1] <= 0:
            raise ValueError("Total of counts must be greater than zero")
        return [population[_first_above(totals, i)] for i in self.__distinct_below(totals[-1], k)]

    def choices(
        self,
        population: Sequence[Any],
        weights: Iterable[float] | None = None,
        *,
        cum_weights: Sequence[float] | None = None,
        k: int = 1,
    ) -> list[Any]:
        size = len(population)
        if weights is not None:
            if cum_weights is not None:
                raise TypeError("Cannot specify both weights and cumulative weights")
            cum_weights = _running_totals(weights)
        if cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if len(cum_weights) != size:
            raise ValueError("The number of weights does not match the population")
        total = float(cum_weights[-1])
        if not 0 < total < math.inf:
            raise ValueError("Total of weights must be finite and greater than zero")
        return [population[_first_above(cum_weights, self.random() * total)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> Any:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        draw = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if draw > peak:
            return high + (low - high) * math.sqrt((1 - draw) * (1 - peak))
        return low + (high - low) * math.sqrt(draw * peak)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Box and Muller's method, which makes two at a time."""
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2 * math.log(1 - self.random()))
            deviate, self.gauss_next = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + deviate * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        """Kinderman and Monahan's ratio of uniforms."""
        width = 4 * math.exp(-0.5) / math.sqrt(2)
        while True:
            above, below = self.random() - 0.5, 1 - self.random()
            deviate = width * above / below
            if deviate * deviate / 4 <= -math.log(below):
                return mu + deviate * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float) -> float:
        return -math.log(1 - self.random()) / lambd


_shared = Random()
seed, getstate, setstate = _shared.seed, _shared.getstate, _shared.setstate
random, getrandbits, randbytes = _shared.random, _shared.getrandbits, _shared.randbytes
randrange, randint = _shared.randrange, _shared.randint
choice, choices, shuffle, sample = _shared.choice, _shared.choices, _shared.shuffle, _shared.sample
uniform, triangular, expovariate = _shared.uniform, _shared.triangular, _shared.expovariate
gauss, normalvariate, lognormvariate = _shared.gauss, _shared.normalvariate, _shared.lognormvariate

"""Random tensors, and the generators that they are drawn from."""

from __future__ import annotations

import math

import _sotto
import _tensor
from _composites import boolean, converted, float32, float64, int64, sources
from _tensor import default_dtype, random_counter, random_seed

from torch._api import (
    Any,
    DType,
    Operand,
    Shape,
    Tensor,
    function,
    method,
    named,
    publish,
    tensor_method,
)
from torch._checks import (
    check_dtype,
    check_floats,
    check_tensors,
    fitting,
    is_exact,
    number,
    require,
    sizes_of,
)
from torch._families.creation import like, made
from torch._settings import CPU, finfo, iinfo, require_cpu


@function
class Generator:
    """A seed, and a count of the numbers drawn since it was set."""

    __module__, device = "torch", CPU

    def __init__(self, device: Any = "cpu") -> None:
        require_cpu(device)
        self._state = 67280421310721, 0

    def manual_seed(self, seed: Any) -> Generator:
        if not -(2**63) <= seed < 2**64:
            raise ValueError(f"manual_seed: {seed} does not fit in 64 bits")
        self._state = seed if seed < 2**63 else seed - 2**64, 0
        return self

    def initial_seed(self) -> int:
        return self._state[0] % 2**64

    def seed(self) -> int:
        import random

        return self.manual_seed(random.Random().getrandbits(64)).initial_seed()

    def get_state(self) -> Tensor:
        return _tensor.from_bytes(_tensor.to_bytes(_tensor.from_data(self._state)), "uint8")

    def set_state(self, new_state: Tensor) -> Generator:
        if not isinstance(new_state, Tensor) or new_state.dtype is not _tensor.dtype("uint8"):
            raise TypeError("set_state: a generator's state is a tensor of uint8")
        if new_state.shape != (16,):
            raise _sotto.unsupported("a generator's state that Sotto's get_state did not give")
        self._state = tuple(_tensor.from_bytes(_tensor.to_bytes(new_state), int64).tolist())
        return self


class _DefaultGenerator(Generator):
    """Its state is the one that `_tensor.random` uses."""

    def __init__(self) -> None:
        pass

    @property
    def _state(self) -> Any:
        return random_seed.cell_contents, random_counter.cell_contents

    @_state.setter
    def _state(self, state: Any) -> None:
        random_seed.cell_contents, random_counter.cell_contents = state


default_generator = _DefaultGenerator()
publish(default_generator=default_generator, seed=default_generator.seed)
publish(initial_seed=default_generator.initial_seed, get_rng_state=default_generator.get_state)


@function
def manual_seed(seed: Any) -> Generator:
    return default_generator.manual_seed(int(seed))


@function
def set_rng_state(new_state: Tensor) -> None:
    default_generator.set_state(new_state)


def drawn(generator: Generator | None, draw: Any, *args: Any) -> Any:
    """`draw(*args)`, with its random numbers from `generator`."""
    if generator is None or generator is default_generator:
        return draw(*args)
    outer, default_generator._state = default_generator._state, generator._state
    try:
        return draw(*args)
    finally:
        generator._state, default_generator._state = default_generator._state, outer


def _normal(shape: Shape, dtype: DType, deviation: float = 1) -> Tensor:
    if dtype.is_complex:
        from _complex import from_pairs, part_dtype

        return from_pairs(sources.normal([*shape, 2], part_dtype(dtype)) * (deviation * 0.5**0.5))
    if not dtype.is_floating_point:
        raise NotImplementedError(f"normal: {dtype} is not a float")
    return sources.normal_between(shape, dtype, -math.inf, math.inf, deviation)


def _publish_standard(name: str, draw: Any) -> None:
    def make(
        *sizes: Any, size: Shape = None, generator: Any = None, dtype: DType = None, **options: Any
    ) -> Tensor:
        dtype = check_dtype(dtype) or default_dtype.cell_contents
        return made(drawn(generator, draw, sizes_of(sizes, size), dtype), **options)

    def make_like(
        input: Tensor, *, generator: Any = None, dtype: Any = None, **options: Any
    ) -> Any:
        check_tensors(f"{name}_like", input)
        values = drawn(generator, draw, input.shape, check_dtype(dtype) or input.dtype)
        return like(name, values, input, options)

    function(named(name, make))
    function(named(f"{name}_like", make_like))


_publish_standard("rand", _tensor.random)
_publish_standard("randn", _normal)


def _integers(low: Any, high: Any, shape: Shape, generator: Any, dtype: DType) -> Tensor:
    if low is None or high is None:
        low, high = 0, low if high is None else high
    low, high = number("randint", low), number("randint", high)
    if low >= high:
        raise RuntimeError(f"randint: there is no integer from {low} up to {high}")
    fitting("randint", low, dtype), fitting("randint", high - 1, dtype)
    return converted(drawn(generator, sources.integers, low, high, shape), dtype)


@function
def randint(
    low: Any = None,
    high: Any = None,
    size: Shape = None,
    *,
    generator: Any = None,
    dtype: DType = None,
    **options: Any,
) -> Tensor:
    if size is None:
        high, size = None, high
    if not isinstance(size, (tuple, list)):
        raise TypeError(f"randint: the size is a tuple of ints, not {type(size).__name__}")
    return made(_integers(low, high, size, generator, check_dtype(dtype) or int64), **options)


@function
def randint_like(
    input: Tensor,
    low: Any = None,
    high: Any = None,
    *,
    generator: Any = None,
    dtype: DType = None,
    **options: Any,
) -> Tensor:
    values = _integers(low, high, input.shape, generator, check_dtype(dtype) or input.dtype)
    return like("randint", values, input, options)


@function
def randperm(n: int, *, generator: Any = None, dtype: DType = None, **options: Any) -> Tensor:
    return made(converted(drawn(generator, sources.permutation, n), check_dtype(dtype)), **options)


@function
def normal(
    mean: Any = 0.0,
    std: Any = 1.0,
    size: Shape = None,
    *,
    generator: Any = None,
    dtype: DType = None,
    **options: Any,
) -> Tensor:
    """`mean` and `std` get gradients of zero."""
    if isinstance(std, Tensor):
        require(std >= 0, "normal: a deviation is negative")
    elif std < 0:
        raise RuntimeError(f"normal: the deviation {std} is negative")
    if size is None:
        both = mean + std
        check_tensors("normal", both)
        values = drawn(generator, _normal, both.shape, both.dtype) * std + mean
        return made(_tensor.found_in(values.detach(), both), **{"device": both.device, **options})
    dtype = check_dtype(dtype) or default_dtype.cell_contents
    values = drawn(generator, _normal, size, dtype, std)
    return made(values + mean if mean else values, **options)


@method
def bernoulli(input: Tensor, p: Any = None, *, generator: Any = None) -> Tensor:
    if p is None:
        check_floats("bernoulli", input)
    p = input if p is None else p
    if isinstance(p, Tensor):
        require((p >= 0) & (p <= 1), "bernoulli: a probability is outside [0, 1]")
    elif not 0 <= p <= 1:
        raise RuntimeError(f"bernoulli: the probability {p} is outside [0, 1]")
    is_hit = drawn(generator, _tensor.random, input.shape, float32) < p
    return _tensor.found_in(_tensor.cast(is_hit, input.dtype), input)


@method
def multinomial(
    input: Tensor, num_samples: int, replacement: bool = False, *, generator: Any = None
) -> Tensor:
    check_floats("multinomial", input)
    is_too_many = input.ndim and num_samples > input.shape[-1] and not replacement
    if input.ndim not in (1, 2) or num_samples < 1 or is_too_many:
        raise RuntimeError(f"multinomial: cannot draw {num_samples} from {list(input.shape)}")
    weights = _tensor.cast(input.detach(), float64)
    is_valid = _tensor.min((weights >= 0) & weights.isfinite(), -1) & (_tensor.max(weights, -1) > 0)
    require(is_valid, "multinomial: a weight is negative, infinite or NaN, or all are zero")
    is_race_each = replacement or num_samples == 1
    speeds = drawn(generator, sources.race, weights, num_samples, is_race_each)
    return _tensor.argmax(speeds, -1) if is_race_each else speeds.topk(num_samples)[1]


def _holding(x: Tensor, values: Tensor) -> Tensor:
    x[...] = values
    return x


@tensor_method
def uniform_(self: Tensor, a: Any = 0, to: Any = 1, *, generator: Any = None, **low: Any) -> Tensor:
    """The first parameter is called `from`, which only `**` can spell."""
    a = low.pop("from", a)
    if low:
        raise TypeError(f"uniform_() got an unexpected keyword argument '{min(low)}'")
    a, to = number("uniform_", a), number("uniform_", to)
    if a > to:
        raise RuntimeError(f"uniform_: {a} is above {to}")
    if self.is_meta:
        return self
    return _holding(self, drawn(generator, _tensor.random, self.shape, self.dtype) * (to - a) + a)


@tensor_method
def normal_(self: Tensor, mean: Operand = 0, std: Operand = 1, *, generator: Any = None) -> Tensor:
    mean, std = number("normal_", mean), number("normal_", std)
    if self.is_meta:
        return self
    values = normal(mean, std, self.shape, generator=generator, dtype=self.dtype, device=CPU)
    return _holding(self, values)


@tensor_method
def bernoulli_(self: Tensor, p: Operand = 0.5, *, generator: Any = None) -> Tensor:
    return _holding(self, bernoulli(self, p, generator=generator))


@tensor_method
def exponential_(self: Tensor, lambd: float = 1, *, generator: Any = None) -> Tensor:
    if lambd <= 0:
        raise RuntimeError(f"exponential_: the rate {lambd} is not positive")
    check_floats("exponential_", self)
    unit = drawn(generator, _tensor.random, self.shape, float64)
    return _holding(self, _tensor.log1p(-unit) / -lambd)


@tensor_method
def random_(self: Tensor, a: Any = None, to: Any = None, *, generator: Any = None) -> Tensor:
    """With no bounds, any whole number from 0 that the dtype holds exactly."""
    if a is None and to is None:
        if self.dtype is boolean:
            to = 2
        else:
            to = (
                iinfo(self.dtype).max + 1
                if is_exact(self.dtype)
                else int(2 / finfo(self.dtype).eps)
            )
    return _holding(self, _integers(a, to, self.shape, generator, self.dtype))

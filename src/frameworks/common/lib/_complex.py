"""Complex tensors, made of real ones. Graphs, kernels and autograd know nothing of them.

A complex tensor is a real one with a last axis of two parts, in a subclass that hides that axis.
A function of `_tensor` that is given something complex calls the rule of its name here, and so
every composite that only moves elements, or is analytic in them, serves complex numbers too. The
rest are refused, since no rule orders two numbers or drops an imaginary part.

The gradient of the pairs is the gradient that each framework gives the complex tensor.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, retyped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeAlias

    Operand: TypeAlias = Tensor | complex

BOOL, FLOAT32, FLOAT64 = map(_tensor.dtype, ("bool", "float32", "float64"))
COMPLEX64, COMPLEX128 = map(_tensor.dtype, ("complex64", "complex128"))

_shape_of_pairs, _dtype_of_pairs = Tensor.shape.__get__, Tensor.dtype.__get__


def _key_of_pairs(key: Any) -> tuple[Any, ...]:
    """The subscript, made to pass over the last axis."""
    items = key if isinstance(key, tuple) else (key,)
    return (*items, slice(None))


def _numbers(pairs: list[Any], rank: int) -> Any:
    return [_numbers(each, rank - 1) for each in pairs] if rank else complex(*pairs)


@_tensor.mark_complex
class ComplexTensor(Tensor):
    """Overrides whatever Tensor has in C that looks at the tensor itself."""

    @property
    def shape(self) -> list[int]:
        return _shape_of_pairs(self)[:-1]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> Any:
        return COMPLEX64 if _dtype_of_pairs(self) is FLOAT32 else COMPLEX128

    def detach(self) -> Tensor:
        return from_pairs(pairs_of(self).detach())

    def is_contiguous(self, **how: Any) -> bool:
        """Whether each part is dense, or the two are together."""
        return Tensor.is_contiguous(self, **how) or parts(self)[0].is_contiguous(**how)

    def tolist(self) -> Any:
        return _numbers(pairs_of(self).tolist(), self.ndim)

    def item(self, *index: int) -> complex:
        return complex(*[part.item(*index) for part in parts(self)])

    def __getitem__(self, key: Any) -> Tensor:
        return from_pairs(Tensor.__getitem__(self, _key_of_pairs(key)))

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(value, Tensor):
            value = _tensor.from_data(value, self.dtype)
        Tensor.__setitem__(self, _key_of_pairs(key), pairs_of(_as(value, self.dtype)))

    def __len__(self) -> int:
        return len(parts(self)[0])

    def __iter__(self) -> Iterator[Tensor]:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        raise TypeError("a complex tensor cannot be converted to a real number")

    __int__ = __index__ = __ceil__ = __floor__ = __float__


# To a program, `type` gives a counterpart of the same name.
ComplexTensor.__module__, ComplexTensor.__name__ = Tensor.__module__, Tensor.__name__
ComplexTensor.__counterpart__ = Tensor
_variants = {Tensor: ComplexTensor}


def _complex_variant(cls: type) -> type:
    """The class for complex instances of a subclass, such as Parameter."""
    if not issubclass(cls, ComplexTensor) and cls not in _variants:
        variant = type(cls.__name__, (cls, ComplexTensor), {"__counterpart__": cls})
        _variants[cls] = _tensor.mark_complex(variant)
    return _variants.get(cls, cls)


# Taking apart and putting together.


def pairs_of(z: Tensor) -> Tensor:
    return retyped(z, Tensor)


def from_pairs(pairs: Tensor) -> Tensor:
    return retyped(pairs, ComplexTensor)


def is_complex(x: object) -> bool:
    return isinstance(x, (ComplexTensor, complex))


def parts(z: Tensor) -> tuple[Tensor, Tensor]:
    """Views of the real and the imaginary part."""
    return Tensor.__getitem__(z, (..., 0)), Tensor.__getitem__(z, (..., 1))


def joined(real: Tensor, imag: Tensor) -> Tensor:
    """The parts lie one after the other in memory, where kernels read them fastest.

    A framework whose programs depend on strides sets `Tensor._interleaves_parts`.
    """
    if real.shape != imag.shape:
        shape = (real.detach() == imag.detach()).shape
        real, imag = _tensor.expand(real, shape), _tensor.expand(imag, shape)
    if hasattr(Tensor, "_interleaves_parts"):
        return from_pairs(_tensor.concat([real[..., None], imag[..., None]], -1))
    planes = _tensor.concat([real[None], imag[None]], 0)
    return from_pairs(_tensor.permute(planes, [*range(1, planes.ndim), 0]))


def part_dtype(dtype: Any) -> Any:
    """The dtype of each part of the narrowest complex number that holds `dtype`."""
    dtype = _tensor.dtype(dtype)
    return FLOAT64 if dtype is COMPLEX128 or dtype is FLOAT64 else FLOAT32


def split(x: Any, dtype: Any) -> tuple[Tensor, Tensor]:
    """Both parts of any tensor or number, in a real dtype."""
    if not isinstance(x, Tensor):
        return _tensor.fill((), dtype, x.real), _tensor.fill((), dtype, x.imag)
    if is_complex(x):
        real, imag = parts(x)
        return _as(real, dtype), _as(imag, dtype)
    return _as(x, dtype), _tensor.expand(_tensor.fill((), dtype, 0), x.shape)


def _as(x: Tensor, dtype: Any) -> Tensor:
    return x if x.dtype is dtype else _tensor.cast(x, dtype)


def _sample_of_part(x: Operand) -> Operand:
    if not isinstance(x, Tensor):
        return 0.0
    return _tensor.fill([0] if x.ndim else [], _dtype_of_pairs(x), 0)


def _promoted(x: Operand, y: Operand) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The parts of both. The wider decides, but of two complex tensors not one of rank 0.

    A framework that sets `Tensor._promotes_by_parts` has its rule for real numbers instead.
    """
    for each in x, y:
        if not isinstance(each, (Tensor, int, float, complex)):
            raise TypeError(f"expected a Tensor, not {type(each).__name__}")
    tensors = [each for each in (x, y) if isinstance(each, Tensor)]
    if hasattr(Tensor, "_promotes_by_parts"):
        samples = [_sample_of_part(each) for each in (x, y)]
        tensors = [_tensor.mul(*samples)]
        if tensors[0].dtype.itemsize < FLOAT32.itemsize:
            _tensor.refuse_complex(f"a result whose parts are {tensors[0].dtype}")
    elif all([is_complex(each) for each in tensors]):
        tensors = [each for each in tensors if each.ndim] or tensors
    dtype = FLOAT64 if FLOAT64 in [part_dtype(each.dtype) for each in tensors] else FLOAT32
    return *split(x, dtype), *split(y, dtype)


def _axis(op: str, axis: int, z: Tensor) -> int:
    """Counted from the front, where the pairs have it too."""
    return _tensor.resolve_axis(op, axis, z.ndim)


def _sizes(shape: Any) -> list[int]:
    if isinstance(shape, int) or (isinstance(shape, Tensor) and shape.ndim == 0):
        return [shape]
    return shape.tolist() if isinstance(shape, Tensor) else list(shape)


# The rules.

_RULES: dict[str, Callable[..., Any]] = {}


def apply(name: str, *args: Any) -> Any:
    if name not in _RULES:
        _tensor.refuse_complex(name)
    return _RULES[name](*args)


def _rule(definition: Callable[..., Any]) -> Callable[..., Any]:
    _RULES[definition.__name__.lstrip("_")] = definition
    return definition


def _complex_only(op: str, dtype: Any) -> Any:
    """The dtype of the parts of a result, which has to be complex."""
    if dtype is not None and not _tensor.dtype(dtype).is_complex:
        _tensor.refuse_complex(f"{op} to a real dtype")
    return part_dtype(dtype)


@_rule
def _construct(cls: type, data: Any, sizes: object) -> Tensor:
    z = data.detach() if isinstance(data, Tensor) else _tensor.from_data(data)
    return retyped(z, _complex_variant(cls))


@_rule
def _fill(shape: Any, dtype: Any, value: Any) -> Tensor:
    real, imag = split(0 if value is None else value, _complex_only("fill", dtype))
    return joined(_tensor.expand(real, shape), _tensor.expand(imag, shape))


@_rule
def _random(shape: Any, dtype: Any, _: None) -> Tensor:
    return from_pairs(_tensor.random([*_sizes(shape), 2], part_dtype(dtype)))


def _nested_part(data: Any, which: int) -> Any:
    if hasattr(data, "__sotto_tensor__") or hasattr(data, "__array__"):
        data = data if isinstance(data, Tensor) else _lent(data)
    if isinstance(data, Tensor):
        return split(data, part_dtype(data.dtype))[which]
    if isinstance(data, (int, float, complex)):
        return float(data.imag if which else data.real)
    return data if isinstance(data, str) else [_nested_part(each, which) for each in data]


def _lent(array: Any) -> Tensor:
    return (array if hasattr(array, "__sotto_tensor__") else array.__array__()).__sotto_tensor__()


@_rule
def _from_data(data: Any, dtype: Any) -> Tensor:
    wanted = None if dtype is None else _complex_only("a conversion", dtype)
    real, imag = [_tensor.from_data(_nested_part(data, which), wanted) for which in (0, 1)]
    return joined(_as(real, part_dtype(real.dtype)), _as(imag, part_dtype(real.dtype)))


@_rule
def _from_bytes(data: bytes, dtype: Any) -> Tensor:
    return from_pairs(_tensor.reshape(_tensor.from_bytes(data, part_dtype(dtype)), [-1, 2]))


@_rule
def _to_bytes(z: Tensor) -> bytes:
    return _tensor.to_bytes(pairs_of(z))


@_rule
def _cast(x: Tensor, dtype: Any) -> Tensor:
    if dtype is not None and _tensor.dtype(dtype) is BOOL:
        return not_equal(x, 0)
    return joined(*split(x, _complex_only("a conversion", dtype or x.dtype)))


@_rule
def _write(target: Tensor, values: Tensor) -> None:
    target[...] = values


def _pass(name: str) -> None:
    def rule(outputs: Any, seeds: Any, *others: Any) -> Any:
        if len(seeds) == len(outputs):
            seeds = [_seed(y, seed) for y, seed in zip(outputs, seeds, strict=True)]
        pairs = [pairs_of(y) if is_complex(y) else y for y in outputs]
        return getattr(_tensor, name)(pairs, seeds, *others)

    _RULES[name] = rule


_pass("backward")
_pass("accumulate")


def _seed(output: Tensor, given: Tensor | None) -> Tensor | None:
    if is_complex(output):
        return pairs_of(_fill(output.shape, output.dtype, 1) if given is None else given)
    return _tensor.refuse_complex("the gradient of a real tensor") if is_complex(given) else given


# Moving elements. The real part is tried first, so that an error shows the shapes that it knows.


@_rule
def _reshape(z: Tensor, shape: Any) -> Tensor:
    sizes = _tensor.reshape(parts(z)[0].detach(), shape).shape
    return from_pairs(_tensor.reshape(pairs_of(z), [*sizes, 2]))


@_rule
def _expand(z: Tensor, shape: Any) -> Tensor:
    return from_pairs(_tensor.expand(pairs_of(z), [*_tensor.expand(parts(z)[0], shape).shape, 2]))


@_rule
def _exchange(rows: Tensor, name: str, ranks: Any) -> Tensor:
    return from_pairs(_tensor.exchange(pairs_of(rows), f"complex {name}", ranks))


@_rule
def _permute(z: Tensor, order: Any) -> Tensor:
    _tensor.permute(parts(z)[0], order)
    axes = [_axis("transpose", axis, z) for axis in _sizes(order)]
    return from_pairs(_tensor.permute(pairs_of(z), [*axes, z.ndim]))


def _partwise(function: Callable[..., Tensor], z: Tensor, *others: Any) -> Tensor:
    real, imag = parts(z)
    return joined(function(real, *others), function(imag, *others))


@_rule
def _concat(tensors: Any, axis: int) -> Tensor:
    if not all([is_complex(each) for each in tensors]):
        raise TypeError("concat: some tensors are complex, and some are not")
    return joined(*[_tensor.concat([parts(z)[which] for z in tensors], axis) for which in (0, 1)])


@_rule
def _where(condition: Tensor, x: Operand, y: Operand) -> Tensor:
    if is_complex(condition):
        _tensor.refuse_complex("a condition")
    a, b, c, d = _promoted(x, y)
    return joined(_tensor.where(condition, a, c), _tensor.where(condition, b, d))


def _linear(name: str) -> None:
    """An op with real coefficients treats each part alone."""

    def rule(z: Tensor, *others: Any) -> Tensor:
        if any([is_complex(each) for each in others]):
            _tensor.refuse_complex("an index or an axis")
        return _partwise(getattr(_tensor, name), z, *others)

    _RULES[name] = rule


def _scattering(name: str) -> None:
    def rule(x: Tensor, axis: int, index: Tensor, values: Tensor) -> Tensor:
        if is_complex(index) or x.dtype is not values.dtype:
            _tensor.refuse_complex(f"{name} of unlike dtypes")
        scatter, (a, b), (c, d) = getattr(_tensor, name), parts(x), parts(values)
        return joined(scatter(a, axis, index, c), scatter(b, axis, index, d))

    _RULES[name] = rule


for _name in "neg", "sum", "cumsum", "gather":
    _linear(_name)
for _name in "scatter", "scatter_add":
    _scattering(_name)


# Arithmetic. Throughout, x is a + bi and y is c + di.


@_rule
def _equal(x: Operand, y: Operand) -> Tensor:
    a, b, c, d = _promoted(x, y)
    return (a == c) & (b == d)


def not_equal(x: Operand, y: Operand) -> Tensor:
    return ~_equal(x, y)


@_rule
def _add(x: Operand, y: Operand) -> Tensor:
    a, b, c, d = _promoted(x, y)
    return joined(a + c, b + d)


@_rule
def _sub(x: Operand, y: Operand) -> Tensor:
    a, b, c, d = _promoted(x, y)
    return joined(a - c, b - d)


def _product(times: Callable[..., Tensor], x: Operand, y: Operand) -> Tensor:
    a, b, c, d = _promoted(x, y)
    if not is_complex(x):
        return joined(times(a, c), times(a, d))
    if not is_complex(y):
        return joined(times(a, c), times(b, c))
    return joined(times(a, c) - times(b, d), times(a, d) + times(b, c))


@_rule
def _mul(x: Operand, y: Operand) -> Tensor:
    return _product(_tensor.mul, x, y)


@_rule
def _matmul(x: Tensor, y: Tensor) -> Tensor:
    return _product(_tensor.matmul, x, y)


@_rule
def _cumprod(z: Tensor, axis: int) -> Tensor:
    """Each step doubles the stretch that a place has taken in."""
    z, reach = _tensor.cast(z), 1
    before = (slice(None),) * _tensor.resolve_axis("cumprod", axis, z.ndim or 1)
    while z.ndim and reach < z.shape[axis]:
        head, tail = z[(*before, slice(reach))], z[(*before, slice(reach, None))]
        z = _concat([head, z[(*before, slice(-reach))] * tail], axis)
        reach *= 2
    return z


def _tamed(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Both times a power of two at which their squares neither overflow nor vanish, and that."""
    limit = 2.0 ** (40 if a.dtype is FLOAT32 else 340)
    size, one = _tensor.maximum(abs(a.detach()), abs(b.detach())), _tensor.fill((), a.dtype, 1)
    scale = _tensor.where(size > limit, limit**-2, _tensor.where(size < 1 / limit, limit**2, one))
    return a * scale, b * scale, scale


@_rule
def _div(x: Operand, y: Operand) -> Tensor:
    a, b, c, d = _promoted(x, y)
    if not is_complex(y):
        return joined(a / c, b / c)
    c, d, scale = _tamed(c, d)
    square = c * c + d * d
    c, d = c / square, d / square
    return joined((a * c + b * d) * scale, (b * c - a * d) * scale)


@_rule
def _abs(z: Tensor) -> Tensor:
    """With a gradient of 0 at 0, as `angle` has."""
    a, b, scale = _tamed(*parts(z))
    square = a * a + b * b
    root = _tensor.sqrt(_tensor.where(square == 0, 1, square))
    return _tensor.where(square == 0, 0, root) / scale


def angle(z: Tensor) -> Tensor:
    a, b = parts(z)
    is_zero = (a == 0) & (b == 0)
    side = _tensor.where(1 / a.detach() < 0, -1, _tensor.fill((), a.dtype, 1))
    return _tensor.atan2(_tensor.where(is_zero, b.detach(), b), _tensor.where(is_zero, side, a))


def conjugate(z: Tensor) -> Tensor:
    a, b = parts(z)
    return joined(a, -b)


def polar(size: Tensor, turn: Tensor) -> Tensor:
    return joined(size * _tensor.cos(turn), size * _tensor.sin(turn))


@_rule
def _exp(z: Tensor) -> Tensor:
    a, b = parts(z)
    return polar(_tensor.exp(a), b)


@_rule
def _expm1(z: Tensor) -> Tensor:
    a, b = parts(z)
    real = _tensor.expm1(a) * _tensor.cos(b) - 2 * _tensor.sin(b / 2) ** 2
    return joined(real, _tensor.exp(a) * _tensor.sin(b))


@_rule
def _log(z: Tensor) -> Tensor:
    return joined(_tensor.log(_abs(z)), angle(z))


@_rule
def _sqrt(z: Tensor) -> Tensor:
    """The larger part comes from a sum that cannot cancel, and the smaller from that."""
    a, b = parts(z)
    larger = _tensor.sqrt(_abs(z) / 2 + _tensor.where(a < 0, -a, a) / 2)
    smaller = b / _tensor.where(larger == 0, 1, larger * 2)
    side = _tensor.where(1 / b.detach() < 0, -1, _tensor.fill((), a.dtype, 1))
    return joined(
        _tensor.where(a < 0, smaller * side, larger), _tensor.where(a < 0, larger * side, smaller)
    )


@_rule
def _pow(x: Operand, y: Operand) -> Tensor:
    if isinstance(y, (int, float)) and y in (2, 3, 4):
        return x * (x if y == 2 else _pow(x, y - 1))
    a, b, c, d = _promoted(x, y)
    x, y = joined(a, b), joined(c, d)
    power = _exp(y * _log(_where(x == 0, 1, x)))
    at_zero = _tensor.where(c > 0, 0, _tensor.where(y == 0, 1, _tensor.fill((), a.dtype, math.nan)))
    return _where(x == 0, at_zero, power)


def _hyperbolic(x: Tensor) -> tuple[Tensor, Tensor]:
    """The sinh and cosh of a real tensor."""
    up, down = _tensor.expm1(x), _tensor.expm1(-x)
    return (up - down) / 2, (up + down) / 2 + 1


@_rule
def _sin(z: Tensor) -> Tensor:
    a, b = parts(z)
    sinh, cosh = _hyperbolic(b)
    return joined(_tensor.sin(a) * cosh, _tensor.cos(a) * sinh)


@_rule
def _cos(z: Tensor) -> Tensor:
    a, b = parts(z)
    sinh, cosh = _hyperbolic(b)
    return joined(_tensor.cos(a) * cosh, -_tensor.sin(a) * sinh)


@_rule
def _tanh(z: Tensor) -> Tensor:
    a, b = parts(z)
    slope, sin, cos = _tensor.tanh(a), _tensor.sin(b), _tensor.cos(b)
    return joined(slope * cos, sin) / joined(cos, slope * sin)

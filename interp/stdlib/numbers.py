"""The tower of abstract number types."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod, update_abstractmethods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["Complex", "Integral", "Number", "Rational", "Real"]


def _missing(self: object, *operands: object) -> Any:
    raise NotImplementedError


def _requires(methods: str = "", operators: str = "", properties: str = "") -> Callable[..., Any]:
    """Gives a class abstract members. An operator is required in its reflected form too."""
    names = methods.split() + [f"__{r}{stem}__" for stem in operators.split() for r in ("", "r")]

    def decorate(cls: Any) -> Any:
        for name in names:
            setattr(cls, name, abstractmethod(_missing))
        for name in properties.split():
            setattr(cls, name, property(abstractmethod(_missing)))
        return update_abstractmethods(cls)

    return decorate


class Number(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()
    __hash__: Any = None


@_requires(
    "__complex__ __neg__ __pos__ __abs__ __eq__ conjugate", "add mul truediv pow", "real imag"
)
class Complex(Number):
    __slots__ = ()

    def __bool__(self: Any) -> Any:
        return self != 0

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


@_requires("__float__ __trunc__ __floor__ __ceil__ __round__ __lt__ __le__", "floordiv mod")
class Real(Complex):
    __slots__ = ()

    def __divmod__(self: Any, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        return other // self, other % self

    def __complex__(self: Any) -> Any:
        return complex(float(self))

    def conjugate(self: Any) -> Any:
        return +self

    real = property(conjugate)
    imag = property(lambda self: 0)


@_requires(properties="numerator denominator")
class Rational(Real):
    __slots__ = ()

    def __float__(self: Any) -> float:
        return int(self.numerator) / int(self.denominator)


@_requires("__int__ __invert__", "lshift rshift and xor or")
class Integral(Rational):
    __slots__ = ()

    def __index__(self: Any) -> int:
        return int(self)

    def __float__(self: Any) -> float:
        return float(int(self))

    numerator = property(Real.conjugate)
    denominator = property(lambda self: 1)


Complex.register(complex)
Real.register(float)
Integral.register(int)

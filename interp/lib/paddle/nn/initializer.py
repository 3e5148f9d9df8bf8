"""The first values of parameters."""

from __future__ import annotations

import math

from paddle._api import Any, DType, Name, Shape, Tensor, function, refuse
from paddle.framework import ParamAttr, Parameter
from paddle.tensor.creation import full, to_tensor, zeros
from paddle.tensor.random import randn, uniform


class Initializer:
    def __call__(self, param: Tensor, block: object = None) -> None:
        param.set_value(self.values(param.shape, param.dtype))

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        raise NotImplementedError


class Constant(Initializer):
    def __init__(self, value: float = 0.0) -> None:
        self._value = value

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        return full(shape, self._value, dtype)


class Assign(Initializer):
    def __init__(self, value: Any, name: Name = None) -> None:
        self._value = value

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        return to_tensor(self._value, dtype).reshape(shape)


class Normal(Initializer):
    def __init__(self, mean: float = 0.0, std: float = 1.0, name: Name = None) -> None:
        self._mean, self._std = mean, std

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        return randn(shape, dtype) * self._std + self._mean


class Uniform(Initializer):
    def __init__(self, low: float = -1.0, high: float = 1.0, name: Name = None) -> None:
        self._low, self._high = low, high

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        return uniform(shape, dtype, self._low, self._high)


def _fans(shape: list[int]) -> tuple[int, int]:
    """A matrix is [in, out], but a convolution's weight is [out, in, ...]."""
    if len(shape) < 3:
        return (shape[0], shape[-1]) if shape else (1, 1)
    window = math.prod(shape[2:])
    return shape[1] * window, shape[0] * window


class _ByVariance(Initializer):
    is_uniform = False

    def variance(self, fan_in: int, fan_out: int) -> float:
        raise NotImplementedError

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        if 0 in shape:
            return zeros(shape, dtype)
        std = math.sqrt(self.variance(*_fans(shape)))
        if self.is_uniform:
            return uniform(shape, dtype, -math.sqrt(3) * std, math.sqrt(3) * std)
        return randn(shape, dtype) * std


class XavierNormal(_ByVariance):
    def __init__(
        self,
        fan_in: int | None = None,
        fan_out: int | None = None,
        gain: float = 1.0,
        name: Name = None,
    ) -> None:
        self._fan_in, self._fan_out, self._gain = fan_in, fan_out, gain

    def variance(self, fan_in: int, fan_out: int) -> float:
        return 2 * self._gain**2 / ((self._fan_in or fan_in) + (self._fan_out or fan_out))


class XavierUniform(XavierNormal):
    is_uniform = True


class KaimingNormal(_ByVariance):
    def __init__(
        self,
        fan_in: int | None = None,
        negative_slope: float = 0.0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        refuse("a Kaiming initializer", nonlinearity=nonlinearity not in ("relu", "leaky_relu"))
        if mode not in ("fan_in", "fan_out"):
            raise ValueError(f"mode must be 'fan_in' or 'fan_out', not {mode!r}")
        self._fan_in, self._mode = fan_in, mode
        self._slope = negative_slope if nonlinearity == "leaky_relu" else 0.0

    def variance(self, fan_in: int, fan_out: int) -> float:
        fan = self._fan_in or (fan_in if self._mode == "fan_in" else fan_out)
        return 2 / (1 + self._slope**2) / fan


class KaimingUniform(KaimingNormal):
    is_uniform = True


@function
def create_parameter(
    shape: Shape,
    dtype: DType,
    name: Name = None,
    attr: Any = None,
    is_bias: bool = False,
    default_initializer: Any = None,
) -> Any:
    """`attr` is a ParamAttr, an initializer, a name, None, or False for no parameter at all."""
    if attr is False:
        return None
    if not isinstance(attr, ParamAttr):
        attr = ParamAttr(initializer=attr if isinstance(attr, Initializer) else None)
    parameter = Parameter(zeros(shape, dtype))
    initialize = attr.initializer or default_initializer
    if initialize is not None or not is_bias:
        (initialize or XavierUniform())(parameter)
    parameter.trainable = attr.trainable
    return parameter

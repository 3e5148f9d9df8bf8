"""The first values of parameters."""

from __future__ import annotations

import math

from paddle._api import Any, DType, Name, Shape, Tensor, function
from paddle.framework import ParamAttr, Parameter, unique_name
from paddle.regularizer import WeightDecayRegularizer
from paddle.tensor.creation import full, to_tensor, zeros
from paddle.tensor.random import randn, uniform


class Initializer:
    def __call__(self, param: Tensor, block: object = None) -> None:
        return self.forward(param, block)

    def forward(self, param: Tensor, block: object = None) -> None:
        param.set_value(self.values(param.shape, param.dtype))

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        raise NotImplementedError

    def _compute_fans(self, var: Tensor) -> tuple[int, int]:
        return _fans(var.shape)


class Constant(Initializer):
    def __init__(self, value: float = 0.0) -> None:
        self._value = value

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        return full(shape, self._value, dtype)


class Assign(Initializer):
    def __init__(self, value: Any, name: Name = None) -> None:
        self._value = value

    def forward(self, param: Tensor, block: object = None) -> None:
        """As in Paddle, the parameter takes the value's shape."""
        value = to_tensor(self._value, param.dtype)
        if value.shape == param.shape:
            param.set_value(value)
        else:
            param.data = value


class Normal(Initializer):
    def __init__(self, mean: float = 0.0, std: float = 1.0, name: Name = None) -> None:
        self._mean, self._std = mean, std

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        return randn(shape, dtype) * self._std + self._mean


class TruncatedNormal(Normal):
    """Keeps to [a, b], which are values and not multiples of `std`."""

    def __init__(
        self,
        mean: float = 0.0,
        std: float = 1.0,
        a: float = -2.0,
        b: float = 2.0,
        name: Name = None,
    ) -> None:
        super().__init__(mean, std)
        self._low, self._high = a, b

    def values(self, shape: list[int], dtype: DType) -> Tensor:
        if self._std == 0:
            return full(shape, self._mean, dtype)
        unit = self._std * math.sqrt(2)
        low, high = (math.erf((end - self._mean) / unit) for end in (self._low, self._high))
        if high - low == 2:  # No draw could tell that the tails are gone.
            return super().values(shape, dtype).clip(self._low, self._high)
        drawn = _inverse_erf(uniform(shape, "float64", low, high)) * unit + self._mean
        return drawn.clip(self._low, self._high).astype(dtype)


def _inverse_erf(y: Tensor) -> Tensor:
    """Winitzki's estimate, which is good to 0.2%, and two of Newton's steps."""
    log = (1 - y * y).clip(1e-300).log()
    middle = 2 / (math.pi * 0.147) + log / 2
    x = y.sign() * ((middle * middle - log / 0.147).sqrt() - middle).clip(0).sqrt()
    for _ in range(2):
        x = x - (x.erf() - y) * (x * x).exp() * (math.sqrt(math.pi) / 2)
    return x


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


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on a weight's deviation that makes up for what the nonlinearity takes."""
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity in ("linear", "sigmoid") or nonlinearity.startswith("conv"):
        return 1
    gains = {"relu": math.sqrt(2), "tanh": 5 / 3, "selu": 3 / 4}
    if nonlinearity not in gains:
        raise ValueError(f"calculate_gain: there is no nonlinearity {nonlinearity!r}")
    return gains[nonlinearity]


class KaimingNormal(_ByVariance):
    def __init__(
        self,
        fan_in: int | None = None,
        negative_slope: float = 0.0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        if mode not in ("fan_in", "fan_out"):
            raise ValueError(f"mode must be 'fan_in' or 'fan_out', not {mode!r}")
        self._fan_in, self._mode = fan_in, mode
        self._gain = calculate_gain(nonlinearity, negative_slope)

    def variance(self, fan_in: int, fan_out: int) -> float:
        fan = self._fan_in or (fan_in if self._mode == "fan_in" else fan_out)
        return self._gain**2 / fan


class KaimingUniform(KaimingNormal):
    is_uniform = True


def __getattr__(name: str) -> Any:
    if name not in ("Bilinear", "Dirac", "Orthogonal"):
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from paddle.nn import structured

    return globals().setdefault(name, getattr(structured, name))


_global: list[Initializer | None] = [None, None]  # for weights, and for biases


def set_global_initializer(
    weight_init: Initializer | None, bias_init: Initializer | None = None
) -> None:
    """These take the place of each layer's own default, but not of what a `ParamAttr` gives."""
    for given in (weight_init, bias_init):
        if given is not None and not isinstance(given, Initializer):
            raise TypeError(f"expected an Initializer or None, not {type(given).__name__}")
    _global[:] = weight_init, bias_init


def _as_attr(given: Any) -> ParamAttr:
    if isinstance(given, ParamAttr):
        return given
    if given is None or given is True:
        return ParamAttr()
    if isinstance(given, (str, Initializer)):
        return ParamAttr(given) if isinstance(given, str) else ParamAttr(initializer=given)
    if isinstance(given, WeightDecayRegularizer):
        return ParamAttr(regularizer=given)
    raise TypeError(f"a {type(given).__name__} does not describe a parameter")


@function
def create_parameter(
    shape: Shape,
    dtype: DType,
    name: Name = None,
    attr: Any = None,
    is_bias: bool = False,
    default_initializer: Any = None,
) -> Any:
    """`attr` is a ParamAttr, an initializer, a regularizer, a name, None, or False for none."""
    if attr is False:
        return None
    attr = _as_attr(attr)
    parameter = Parameter(zeros(shape, dtype))
    initialize = attr.initializer or _global[bool(is_bias)] or default_initializer
    if initialize is not None or not is_bias:
        (initialize or XavierUniform())(parameter)
    parameter.trainable = attr.trainable
    parameter.name = attr.name or name or f"{unique_name('create_parameter')}.w_0"
    parameter.optimize_attr = {"learning_rate": attr.learning_rate}
    parameter.regularizer, parameter.need_clip = attr.regularizer, attr.need_clip
    return parameter

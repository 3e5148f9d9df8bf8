"""The initializers, as functions that fill a tensor."""

from __future__ import annotations

from paddle._api import Tensor
from paddle.nn import initializer
from paddle.tensor.creation import eye


def _calculate_fan_in_and_fan_out(var: Tensor) -> tuple[int, int]:
    return initializer._fans(var.shape)


def constant_(tensor: Tensor, val: float) -> None:
    initializer.Constant(val)(tensor)


def zeros_(tensor: Tensor) -> None:
    constant_(tensor, 0.0)


def ones_(tensor: Tensor) -> None:
    constant_(tensor, 1.0)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> None:
    initializer.Uniform(a, b)(tensor)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> None:
    initializer.Normal(mean, std)(tensor)


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> None:
    initializer.TruncatedNormal(mean, std, a, b)(tensor)


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, fan_in: int | None = None, fan_out: int | None = None
) -> None:
    initializer.XavierNormal(fan_in, fan_out, gain)(tensor)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, fan_in: int | None = None, fan_out: int | None = None
) -> None:
    initializer.XavierUniform(fan_in, fan_out, gain)(tensor)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    initializer.KaimingNormal(None, a, nonlinearity, mode)(tensor)


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    initializer.KaimingUniform(None, a, nonlinearity, mode)(tensor)


def orthogonal_(tensor: Tensor, gain: float = 1) -> None:
    initializer.Orthogonal(gain)(tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> None:
    initializer.Dirac(groups)(tensor)


def eye_(tensor: Tensor) -> None:
    if tensor.ndim != 2:
        raise AssertionError(f"eye_: shape {tensor.shape} is not that of a matrix")
    tensor.set_value(eye(tensor.shape[0], tensor.shape[1], tensor.dtype))

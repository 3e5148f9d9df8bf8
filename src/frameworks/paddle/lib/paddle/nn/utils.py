"""Weights that are computed before each call, and work on all of a model's parameters at once."""

from __future__ import annotations

import math

import _tensor

import paddle
from paddle._api import Any, Name, Tensor
from paddle.autograd import no_grad
from paddle.framework import Parameter
from paddle.nn.common import Linear
from paddle.nn.conv import Conv1DTranspose, Conv2DTranspose, Conv3DTranspose
from paddle.nn.functional import normalize
from paddle.nn.layer import Layer


class _Derived:
    """A hook that replaces the parameter `name` by a function of others."""

    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, dim

    @classmethod
    def key_in(cls, layer: Layer, name: str) -> int | None:
        hooks = layer._forward_pre_hooks.items()
        return next((key for key, hook in hooks if type(hook) is cls and hook.name == name), None)

    def install(self, layer: Layer) -> Tensor:
        """Takes the parameter out of the layer, and returns it."""
        if self.key_in(layer, self.name) is not None:
            raise RuntimeError(f"the parameter '{self.name}' has this norm already")
        weight = layer._parameters[self.name]
        delattr(layer, self.name)
        layer.register_forward_pre_hook(self)
        return weight

    def rows(self, weight: Tensor) -> Tensor:
        """One for each place along `dim`."""
        if self.dim is None:
            return weight.reshape([1, -1])
        return weight.moveaxis(self.dim, 0).reshape([weight.shape[self.dim], -1])

    def weight(self, layer: Layer) -> Tensor:
        raise NotImplementedError

    def __call__(self, layer: Layer, inputs: object) -> None:
        setattr(layer, self.name, self.weight(layer))


class _WeightNorm(_Derived):
    def lengths(self, weight: Tensor) -> Tensor:
        lengths = self.rows(weight).square().sum(1).sqrt()
        return lengths[0] if self.dim is None else lengths

    def weight(self, layer: Layer) -> Tensor:
        direction, length = getattr(layer, f"{self.name}_v"), getattr(layer, f"{self.name}_g")
        shape = [-1 if axis == self.dim else 1 for axis in range(direction.ndim)]
        return (
            direction / self.lengths(direction).clip(1e-12).reshape(shape) * length.reshape(shape)
        )


def weight_norm(layer: Layer, name: str = "weight", dim: int | None = 0) -> Layer:
    """As in Paddle, a `dim` of -1 means the whole weight, as None does."""
    rank = layer._parameters[name].ndim
    if dim is not None and not -rank <= dim < rank:
        raise AssertionError(f"weight_norm: there is no axis {dim} among {rank}")
    hook = _WeightNorm(name, None if dim is None or dim == -1 else dim % rank)
    weight = hook.install(layer).detach()
    layer.add_parameter(f"{name}_v", Parameter(weight.clone()))
    layer.add_parameter(f"{name}_g", Parameter(hook.lengths(weight)))
    hook(layer, ())
    return layer


def remove_weight_norm(layer: Layer, name: str = "weight") -> Layer:
    key = _WeightNorm.key_in(layer, name)
    if key is None:
        raise ValueError(f"remove_weight_norm: '{name}' of {type(layer).__name__} has none")
    weight = layer._forward_pre_hooks.pop(key).weight(layer)
    for member in (name, f"{name}_g", f"{name}_v"):
        delattr(layer, member)
    layer.add_parameter(name, Parameter(weight))
    return layer


class _SpectralNorm(_Derived):
    def __init__(self, name: str, dim: int, steps: int, eps: float) -> None:
        super().__init__(name, dim)
        self.steps, self.eps = steps, eps

    def unit(self, vector: Tensor) -> Tensor:
        return normalize(vector, axis=0, epsilon=self.eps)

    def weight(self, layer: Layer) -> Tensor:
        """Training improves the layer's estimates of the leading singular vectors."""
        weight, left, right = (getattr(layer, f"{self.name}_{end}") for end in ("orig", "u", "v"))
        matrix = self.rows(weight)
        with no_grad():
            for _ in range(self.steps if layer.training else 0):
                right.set_value(self.unit(left @ matrix))
                left.set_value(self.unit(matrix @ right))
        return weight / (left.clone() @ (matrix @ right.clone()))


def spectral_norm(
    layer: Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Layer:
    if n_power_iterations < 1:
        raise ValueError(f"n_power_iterations must be positive, not {n_power_iterations}")
    if dim is None:  # the axis of the outputs
        dim = int(isinstance(layer, (Linear, Conv1DTranspose, Conv2DTranspose, Conv3DTranspose)))
    hook = _SpectralNorm(name, dim, n_power_iterations, eps)
    weight = layer.add_parameter(f"{name}_orig", hook.install(layer))
    setattr(layer, name, weight.clone())
    for end, size in zip("uv", hook.rows(weight).shape, strict=True):
        layer.register_buffer(f"{name}_{end}", hook.unit(paddle.randn([size], weight.dtype)))
    return layer


def _gradients(parameters: Any) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, Tensor) else parameters
    return [each.grad for each in listed if each.grad is not None]


def clip_grad_norm_(
    parameters: Any, max_norm: float, norm_type: float = 2.0, error_if_nonfinite: bool = False
) -> Tensor:
    """Returns the norm that the gradients had together."""
    if norm_type not in (0, 1, 2, math.inf):
        raise ValueError(f"norm_type must be 0, 1, 2 or inf, not {norm_type}")
    gradients = _gradients(parameters)
    if not gradients:
        return paddle.zeros([])
    with no_grad():
        total = paddle.stack([each.flatten().norm(norm_type) for each in gradients]).norm(norm_type)
        if error_if_nonfinite and not total.isfinite():
            raise RuntimeError("clip_grad_norm_: the norm of the gradients is not finite")
        share = (max_norm / (total + 1e-6)).clip(max=1.0)
        for each in gradients:
            each.set_value(each * share)
            _tensor.count_change(each)
    return total


def clip_grad_value_(parameters: Any, clip_value: float) -> None:
    for each in _gradients(parameters):
        each.set_value(each.clip(-clip_value, clip_value))
        _tensor.count_change(each)


def parameters_to_vector(parameters: Any, name: Name = None) -> Tensor:
    vector = paddle.concat([each.detach().flatten() for each in parameters])
    vector.stop_gradient = False
    return vector


def vector_to_parameters(vec: Tensor, parameters: Any, name: Name = None) -> None:
    listed = list(parameters)
    for each, part in zip(listed, vec.split([each.size for each in listed]), strict=True):
        each.set_value(part.reshape(each.shape))

"""Weights that are kept normalised, by a hook that computes them before each call."""

from __future__ import annotations

import _tensor
from _training.grad_mode import no_grad

import torch
from torch._api import Any, Tensor, function
from torch.nn import functional as F
from torch.nn.modules.conv import _ConvTransposeNd
from torch.nn.modules.module import Module
from torch.nn.parameter import Parameter


@function
def norm_except_dim(v: Tensor, pow: float = 2, dim: int = 0) -> Tensor:
    """-1 stands for no axis."""
    if dim == -1:
        return v.norm(pow)
    others = [axis for axis in range(v.ndim) if axis != dim % v.ndim]
    return v.norm(pow, others, True) if others else abs(v)


@function
def _weight_norm(v: Tensor, g: Tensor, dim: int = 0) -> Tensor:
    return v * (g / norm_except_dim(v, 2, dim))


def usual_axis(module: Module, dim: int | None) -> int:
    return int(isinstance(module, _ConvTransposeNd)) if dim is None else dim


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    return weight.movedim(dim, 0).reshape(weight.shape[dim], -1)


def first_vectors(weight: Tensor, dim: int, eps: float) -> list[Tensor]:
    shape = as_matrix(weight.detach(), dim).shape
    return [F.normalize(torch.randn(size, dtype=weight.dtype), 2, 0, eps) for size in shape]


def improve(matrix: Tensor, left: Tensor, right: Tensor, steps: int, eps: float) -> None:
    """Power iteration, in place, towards the vectors of the greatest singular value."""
    with no_grad():
        for _ in range(steps):
            _tensor.write(right, F.normalize(left @ matrix, 2, 0, eps))
            _tensor.write(left, F.normalize(matrix @ right, 2, 0, eps))


def singular_value(matrix: Tensor, left: Tensor, right: Tensor) -> Tensor:
    return left.clone() @ (matrix @ right.clone())


class _Recomputing:
    name: str
    suffixes: tuple[str, ...]  # of the members that the weight is computed from
    compute_weight: Any

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module))

    def members(self, module: Module) -> list[Tensor]:
        return [getattr(module, self.name + suffix) for suffix in self.suffixes]

    @classmethod
    def keys_in(cls, module: Module, name: str) -> list[int]:
        hooks = module._forward_pre_hooks
        return [key for key in hooks if isinstance(hooks[key], cls) and hooks[key].name == name]

    def take_over(self, module: Module) -> Tensor:
        if self.keys_in(module, self.name):
            raise RuntimeError(f"'{self.name}' has a {type(self).__name__} already")
        module.register_forward_pre_hook(self)
        return module._parameters.pop(self.name)

    @classmethod
    def remove_from(cls, module: Module, name: str, **options: Any) -> Module:
        for key in cls.keys_in(module, name):
            hook = module._forward_pre_hooks.pop(key)
            weight = hook.compute_weight(module, **options)
            for suffix in ("", *cls.suffixes):
                delattr(module, name + suffix)
            setattr(module, name, Parameter(weight))
            return module
        raise ValueError(f"'{name}' has no {cls.__name__}")


class WeightNorm(_Recomputing):
    suffixes = ("_v", "_g")

    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, -1 if dim is None else dim

    def compute_weight(self, module: Module) -> Tensor:
        v, g = self.members(module)
        return _weight_norm(v, g, self.dim)

    @staticmethod
    def apply(module: Module, name: str, dim: int | None) -> WeightNorm:
        hook = WeightNorm(name, dim)
        weight = hook.take_over(module).detach()
        module.register_parameter(name + "_g", Parameter(norm_except_dim(weight, 2, hook.dim)))
        module.register_parameter(name + "_v", Parameter(weight))
        hook(module, ())
        return hook


class SpectralNorm(_Recomputing):
    suffixes = ("_orig", "_u", "_v")

    def __init__(
        self, name: str = "weight", n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        if n_power_iterations < 1:
            raise ValueError(f"n_power_iterations {n_power_iterations} is not positive")
        self.name, self.n_power_iterations, self.dim, self.eps = name, n_power_iterations, dim, eps

    def compute_weight(self, module: Module, do_power_iteration: bool | None = None) -> Tensor:
        weight, left, right = self.members(module)
        matrix = as_matrix(weight, self.dim)
        if module.training if do_power_iteration is None else do_power_iteration:
            improve(matrix, left, right, self.n_power_iterations, self.eps)
        return weight / singular_value(matrix, left, right)


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    WeightNorm.apply(module, name, dim)
    return module


def spectral_norm(
    module: Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Module:
    hook = SpectralNorm(name, n_power_iterations, usual_axis(module, dim), eps)
    weight = hook.take_over(module)
    module.register_parameter(name + "_orig", weight)
    setattr(module, name, weight.detach())
    for suffix, vector in zip(("_u", "_v"), first_vectors(weight, hook.dim, eps), strict=True):
        module.register_buffer(name + suffix, vector)
    return module


def remove_weight_norm(module: Module, name: str = "weight") -> Module:
    return WeightNorm.remove_from(module, name)


def remove_spectral_norm(module: Module, name: str = "weight") -> Module:
    return SpectralNorm.remove_from(module, name, do_power_iteration=False)

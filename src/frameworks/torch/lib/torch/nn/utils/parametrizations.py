"""The norms of weights, as parametrizations."""

from __future__ import annotations

from torch._api import Any, Tensor
from torch.nn import functional as F
from torch.nn.modules.module import Module
from torch.nn.utils import norms
from torch.nn.utils.parametrize import register_parametrization


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return norms._weight_norm(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return norms.norm_except_dim(weight, 2, self.dim), weight


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    def rename(state: dict[str, Any], prefix: str, *others: Any) -> None:
        """A state may have the names that the hook uses."""
        old = [f"{prefix}{name}_g", f"{prefix}{name}_v"]
        for number, key in enumerate(old if all([key in state for key in old]) else ()):
            state[f"{prefix}parametrizations.{name}.original{number}"] = state.pop(key)

    module._register_load_state_dict_pre_hook(rename)
    return register_parametrization(module, name, _WeightNorm(dim), unsafe=True)


class _SpectralNorm(Module):
    def __init__(
        self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        super().__init__()
        if n_power_iterations < 1:
            raise ValueError(f"n_power_iterations {n_power_iterations} is not positive")
        self.n_power_iterations, self.dim, self.eps = n_power_iterations, dim, eps
        if weight.ndim > 1:
            for name, vector in zip(
                ("_u", "_v"), norms.first_vectors(weight, dim, eps), strict=True
            ):
                self.register_buffer(name, vector)
            norms.improve(norms.as_matrix(weight, dim).T, self._v, self._u, 15, eps)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return F.normalize(weight, 2, 0, self.eps)
        matrix = norms.as_matrix(weight, self.dim)
        if self.training:
            norms.improve(matrix.T, self._v, self._u, self.n_power_iterations, self.eps)
        return weight / norms.singular_value(matrix, self._u, self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Module:
    weight, axis = getattr(module, name), norms.usual_axis(module, dim)
    return register_parametrization(
        module, name, _SpectralNorm(weight, n_power_iterations, axis, eps)
    )

"""The norms that track nothing."""

from __future__ import annotations

from torch._api import Any, DType, Shape, Tensor
from torch.nn import functional as F
from torch.nn import init
from torch.nn.modules.module import Module
from torch.nn.modules.options import FunctionModule, new_parameter, shown
from torch.nn.modules.utils import _single


def add_scale_and_shift(
    module: Module, shape: Shape, affine: bool, bias: bool, device: Any, dtype: DType
) -> None:
    module.register_parameter("weight", new_parameter(shape, device, dtype, affine))
    module.register_parameter("bias", new_parameter(shape, device, dtype, affine and bias))


def reset_scale_and_shift(module: Any) -> None:
    if module.weight is not None:
        init.ones_(module.weight)
    if module._parameters.get("bias") is not None:
        init.zeros_(module.bias)


class LayerNorm(Module):
    def __init__(
        self,
        normalized_shape: Shape,
        eps: float = 1e-05,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = _single(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        add_scale_and_shift(self, self.normalized_shape, elementwise_affine, bias, device, dtype)
        self.reset_parameters()

    reset_parameters = reset_scale_and_shift

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return (
            shown(self, "=normalized_shape eps elementwise_affine")
            + f", bias={self.bias is not None}"
        )


class RMSNorm(Module):
    def __init__(
        self,
        normalized_shape: Shape,
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        shape = self.normalized_shape = _single(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self.register_parameter("weight", new_parameter(shape, device, dtype, elementwise_affine))
        self.reset_parameters()

    reset_parameters = reset_scale_and_shift

    def forward(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)

    def extra_repr(self) -> str:
        return shown(self, "=normalized_shape eps elementwise_affine")


class GroupNorm(Module):
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-05,
        affine: bool = True,
        device: Any = None,
        dtype: DType = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        if num_channels % num_groups:
            raise ValueError(f"{num_channels} channels do not make {num_groups} groups")
        self.num_groups, self.num_channels = num_groups, num_channels
        self.eps, self.affine = eps, affine
        add_scale_and_shift(self, [num_channels], affine, bias, device, dtype)
        self.reset_parameters()

    reset_parameters = reset_scale_and_shift

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return (
            shown(self, "=num_groups =num_channels eps affine") + f", bias={self.bias is not None}"
        )


class LocalResponseNorm(
    FunctionModule, of=F.local_response_norm, keeps="size alpha beta k", shows="=size alpha beta k"
): ...


class CosineSimilarity(FunctionModule, of=F.cosine_similarity, keeps="dim eps", shows=""):
    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:  # type: ignore[override]
        return self._apply_to(x1, x2)


class PairwiseDistance(Module):
    def __init__(self, p: float = 2.0, eps: float = 1e-06, keepdim: bool = False) -> None:
        super().__init__()
        self.norm, self.eps, self.keepdim = p, eps, keepdim

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.pairwise_distance(x1, x2, self.norm, self.eps, self.keepdim)

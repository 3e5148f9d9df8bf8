"""Linear maps, embeddings, dropout and reshaping."""

from __future__ import annotations

import math

from torch._api import Any, DType, Tensor
from torch.nn import functional as F
from torch.nn import init
from torch.nn.modules.module import Module
from torch.nn.modules.options import FunctionModule, new_parameter, unusual
from torch.nn.parameter import Parameter


def reset_affine(module: Any) -> None:
    """Both members are uniform within 1 / sqrt(fan in)."""
    init.kaiming_uniform_(module.weight, a=math.sqrt(5))
    if module.bias is not None:
        fan_in = math.prod(module.weight.shape[1:])
        bound = fan_in**-0.5 if fan_in else 0
        init.uniform_(module.bias, -bound, bound)


class Identity(Module):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Tensor) -> Tensor:
        return input


class Linear(Module):
    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        self.weight = new_parameter([out_features, in_features], device, dtype)
        self.register_parameter("bias", new_parameter([out_features], device, dtype, bias))
        self.reset_parameters()

    reset_parameters = reset_affine

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class NonDynamicallyQuantizableLinear(Linear):
    pass


class Bilinear(Module):
    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.in1_features, self.in2_features = in1_features, in2_features
        self.out_features = out_features
        self.weight = new_parameter([out_features, in1_features, in2_features], device, dtype)
        self.register_parameter("bias", new_parameter([out_features], device, dtype, bias))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        for parameter in self.parameters(False):
            init.uniform_(parameter, -(self.in1_features**-0.5), self.in1_features**-0.5)

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return F.bilinear(input1, input2, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in1_features={self.in1_features}, in2_features={self.in2_features}"
        return f"{sizes}, out_features={self.out_features}, bias={self.bias is not None}"


class _Table(Module):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        shape = self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise AssertionError(f"padding_idx {padding_idx} is not one of {num_embeddings} rows")
        if _weight is not None and _weight.shape != shape:
            raise AssertionError(f"the weight has shape {list(_weight.shape)}, not {list(shape)}")
        self.padding_idx = None if padding_idx is None else padding_idx % num_embeddings
        self.max_norm, self.norm_type = max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        values = new_parameter(shape, device, dtype) if _weight is None else _weight
        self.weight = Parameter(values, not _freeze)
        if _weight is None:
            self.reset_parameters()

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, *args: Any, **options: Any
    ) -> Any:
        module = cls(*embeddings.shape, *args, _weight=embeddings, **options)  # type: ignore[misc]
        module.weight.requires_grad = not freeze
        return module

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            self.weight.detach()[self.padding_idx] = 0


class Embedding(_Table):
    def forward(self, input: Tensor) -> Tensor:
        options = self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        return F.embedding(input, self.weight, self.padding_idx, *options)

    def extra_repr(self) -> str:
        usual = dict(
            padding_idx=None, max_norm=None, norm_type=2, scale_grad_by_freq=False, sparse=False
        )
        return f"{self.num_embeddings}, {self.embedding_dim}{unusual(self, **usual)}"


class _DropoutNd(FunctionModule, keeps="p inplace"):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        if not 0 <= p <= 1:
            raise ValueError(f"{type(self).__name__}: {p} is not a probability")
        super().__init__(p, inplace)

    def forward(self, input: Tensor) -> Tensor:
        return type(self)._function(input, self.p, self.training, self.inplace)


# fmt: off
class Dropout(_DropoutNd, of=F.dropout): ...
class Dropout1d(_DropoutNd, of=F.dropout1d): ...
class Dropout2d(_DropoutNd, of=F.dropout2d): ...
class Dropout3d(_DropoutNd, of=F.dropout3d): ...
class AlphaDropout(_DropoutNd, of=F.alpha_dropout): ...
class FeatureAlphaDropout(_DropoutNd, of=F.feature_alpha_dropout): ...
# fmt: on


def _flatten(x: Tensor, start_dim: int = 1, end_dim: int = -1) -> Tensor:
    return x.flatten(start_dim, end_dim)


def _unflatten(x: Tensor, dim: int, unflattened_size: Any) -> Tensor:
    return x.unflatten(dim, unflattened_size)


# fmt: off
class Flatten(FunctionModule, of=_flatten, keeps="start_dim end_dim"): ...
class Unflatten(FunctionModule, of=_unflatten, keeps="dim unflattened_size"): ...
# fmt: on

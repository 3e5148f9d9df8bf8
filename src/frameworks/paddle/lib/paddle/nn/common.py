"""Linear, Embedding, and the layers that only rearrange or drop."""

from __future__ import annotations

from paddle._api import Any, Axes, DType, Name, Tensor
from paddle.autograd import no_grad
from paddle.framework import get_default_dtype
from paddle.nn.functional import bilinear, dropout, dropout2d, dropout3d, embedding, linear
from paddle.nn.layer import Layer
from paddle.nn.options import alias, shown, unusual
from paddle.nn.sparse import watch_lookups
from paddle.tensor.manipulation import flatten


class Identity(Layer):
    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__()

    def forward(self, input: Tensor) -> Tensor:
        return input


class Linear(Layer):
    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        self._weight_attr, self._bias_attr, self.name = weight_attr, bias_attr, name
        self.weight = self.create_parameter([in_features, out_features], weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        rows, columns = self.weight.shape
        sizes = f"in_features={rows}, out_features={columns}"
        return f"{sizes}, dtype={self._dtype}" + unusual(name=(self.name, None))


class Bilinear(Layer):
    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        self._in1_features, self._in2_features = in1_features, in2_features
        self._out_features, self._name = out_features, name
        self._weight_attr, self._bias_attr = weight_attr, bias_attr
        self.weight = self.create_parameter([out_features, in1_features, in2_features], weight_attr)
        self.bias = self.create_parameter([1, out_features], bias_attr, is_bias=True)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return bilinear(x1, x2, self.weight, self.bias)

    def extra_repr(self) -> str:
        return shown(self, "_in1_features _in2_features _out_features _dtype")


class Embedding(Layer):
    padding_idx = alias("_padding_idx")

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        dtype: DType = None,
        weight_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(dtype=dtype or get_default_dtype())
        if num_embeddings < 1 or embedding_dim < 1:
            raise ValueError(f"Embedding: {num_embeddings} by {embedding_dim} has no elements")
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise ValueError(f"Embedding: padding_idx {padding_idx} is not one of its rows")
        self._num_embeddings, self._embedding_dim = num_embeddings, embedding_dim
        self._padding_idx, self._max_norm, self._norm_type = padding_idx, max_norm, norm_type
        self._sparse, self._scale_grad_by_freq = sparse, scale_grad_by_freq
        self._size, self._weight_attr = [num_embeddings, embedding_dim], weight_attr
        self._name = name
        if _weight is not None and _weight.shape != self._size:
            raise AssertionError(
                f"Embedding: a weight of shape {_weight.shape} is not {self._size}"
            )
        self.weight = (
            self.create_parameter(self._size, weight_attr, dtype) if _weight is None else _weight
        )
        if _weight is not None or weight_attr is None:
            self.weight.stop_gradient = _freeze
        if sparse:
            watch_lookups(self.weight)
        if padding_idx is not None:
            with no_grad():
                self.weight[padding_idx] = 0

    def forward(self, x: Tensor) -> Tensor:
        options = self._max_norm, self._norm_type, self._sparse, self._scale_grad_by_freq
        return embedding(x, self.weight, self._padding_idx, *options)

    def extra_repr(self) -> str:
        sizes = f"{self._num_embeddings}, {self._embedding_dim}"
        sizes += unusual(padding_idx=(self._padding_idx, None))
        return f"{sizes}, {shown(self, '_sparse _scale_grad_by_freq')}"


class Dropout(Layer):
    def __init__(
        self,
        p: float = 0.5,
        inplace: bool = False,
        axis: Axes = None,
        mode: str = "upscale_in_train",
        name: Name = None,
    ) -> None:
        super().__init__()
        self.p, self.inplace, self.axis, self.mode, self.name = p, inplace, axis, mode, name

    def forward(self, input: Tensor) -> Tensor:
        return dropout(input, self.p, self.axis, self.training, self.inplace, self.mode)

    def extra_repr(self) -> str:
        return shown(self, "p axis mode inplace")


class Dropout2D(Layer):
    def __init__(self, p: float = 0.5, data_format: str = "NCHW", name: Name = None) -> None:
        super().__init__()
        self.p, self.data_format, self.name = p, data_format, name

    def forward(self, input: Tensor) -> Tensor:
        return dropout2d(input, self.p, self.training, self.data_format)

    def extra_repr(self) -> str:
        return shown(self, "p data_format")


class Dropout3D(Layer):
    def __init__(self, p: float = 0.5, data_format: str = "NCDHW", name: Name = None) -> None:
        super().__init__()
        self.p, self.data_format, self.name = p, data_format, name

    def forward(self, input: Tensor) -> Tensor:
        return dropout3d(input, self.p, self.training, self.data_format)

    def extra_repr(self) -> str:
        return shown(self, "p data_format")


class Flatten(Layer):
    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: Tensor) -> Tensor:
        return flatten(input, self.start_axis, self.stop_axis)

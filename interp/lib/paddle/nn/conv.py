"""Convolution as layers."""

from __future__ import annotations

import math

from paddle._api import Any, DType, Shape, Tensor
from paddle.nn import functional
from paddle.nn.functional.conv import convolve, convolve_transposed
from paddle.nn.functional.windows import FORMATS, per_axis
from paddle.nn.initializer import Normal
from paddle.nn.layer import FunctionLayer, Layer


class _ConvNd(Layer):
    """Model files read these private attributes, so they have Paddle's names."""

    _rank: int
    _transposed = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Any = 0,
        dilation: Shape = 1,
        groups: int = 1,
        padding_mode: str = "zeros",
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str | None = None,
        *,
        bias: bool = True,
        dtype: DType = None,
    ) -> None:
        super().__init__(dtype=dtype)
        op = type(self).__name__
        if groups < 1 or in_channels % groups != 0 or out_channels % groups != 0:
            raise ValueError(
                f"{op}: {in_channels} and {out_channels} channels do not make {groups} groups"
            )
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise ValueError(f"{op}: there is no padding_mode {padding_mode!r}")
        self._in_channels, self._out_channels, self._groups = in_channels, out_channels, groups
        self._kernel_size = per_axis(op, "kernel_size", kernel_size, self._rank)
        self._stride = per_axis(op, "stride", stride, self._rank)
        self._dilation = per_axis(op, "dilation", dilation, self._rank)
        self._padding, self._padding_mode = padding, padding_mode
        self._data_format = data_format or FORMATS[self._rank][0]

        if self._transposed:
            shape, first_values = [in_channels, out_channels // groups], None
        else:
            shape = [out_channels, in_channels // groups]
            first_values = Normal(0.0, math.sqrt(2 / (in_channels * math.prod(self._kernel_size))))
        self._param_attr, self._bias_attr = weight_attr, bias_attr if bias else False
        self.weight = self.create_parameter(
            shape + self._kernel_size, weight_attr, default_initializer=first_values
        )
        self.bias = self.create_parameter([out_channels], self._bias_attr, is_bias=True)

    def forward(self, x: Tensor) -> Tensor:
        padding = self._padding
        if self._padding_mode != "zeros":
            margins = per_axis(type(self).__name__, "padding", padding, self._rank, 0)
            sides = [n for n in reversed(margins) for _ in range(2)]
            x, padding = functional.pad(x, sides, self._padding_mode, 0, self._data_format), 0
        options = self._stride, padding, self._dilation, self._groups, self._data_format
        return convolve(self._rank, x, self.weight, self.bias, *options)

    def extra_repr(self) -> str:
        return f"{self._in_channels}, {self._out_channels}, kernel_size={self._kernel_size}"


class Conv1D(_ConvNd):
    _rank = 1


class Conv2D(_ConvNd):
    _rank = 2


class Conv3D(_ConvNd):
    _rank = 3


class _ConvNdTranspose(_ConvNd):
    _transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Any = 0,
        output_padding: Shape = 0,
        dilation: Shape = 1,
        groups: int = 1,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str | None = None,
    ) -> None:
        options = stride, padding, dilation, groups, "zeros", weight_attr, bias_attr, data_format
        super().__init__(in_channels, out_channels, kernel_size, *options)
        self.output_padding = output_padding

    def forward(self, x: Tensor, output_size: Shape = None) -> Tensor:
        extra = self.output_padding if output_size is None else 0
        options = self._stride, self._padding, extra, self._dilation, self._groups, output_size
        return convolve_transposed(
            self._rank, x, self.weight, self.bias, *options, self._data_format
        )


class Conv1DTranspose(_ConvNdTranspose):
    """Unlike the other two, it takes `groups` before `dilation`."""

    _rank = 1

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Any = 0,
        output_padding: Shape = 0,
        groups: int = 1,
        dilation: Shape = 1,
        *rest: Any,
        **named: Any,
    ) -> None:
        options = stride, padding, output_padding, dilation, groups
        super().__init__(in_channels, out_channels, kernel_size, *options, *rest, **named)


class Conv2DTranspose(_ConvNdTranspose):
    _rank = 2


class Conv3DTranspose(_ConvNdTranspose):
    _rank = 3


class Unfold(FunctionLayer):
    """Unlike the function, it takes `dilations` first and `strides` last."""

    compute = staticmethod(functional.unfold)

    def __init__(
        self,
        kernel_sizes: Shape,
        dilations: Shape = 1,
        paddings: Shape = 0,
        strides: Shape = 1,
        name: str | None = None,
    ) -> None:
        super().__init__(kernel_sizes, strides, paddings, dilations)


class Fold(FunctionLayer):
    compute = staticmethod(functional.fold)

    def __init__(
        self,
        output_sizes: Shape,
        kernel_sizes: Shape,
        dilations: Shape = 1,
        paddings: Shape = 0,
        strides: Shape = 1,
        name: str | None = None,
    ) -> None:
        super().__init__(output_sizes, kernel_sizes, strides, paddings, dilations)

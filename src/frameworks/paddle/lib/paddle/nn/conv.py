"""Convolution as layers."""

from __future__ import annotations

import math

from paddle._api import Any, DType, Shape, Tensor
from paddle.nn import functional as F
from paddle.nn.functional.conv import convolve, convolve_transposed
from paddle.nn.functional.windows import FORMATS, margins_of, per_axis
from paddle.nn.initializer import Normal
from paddle.nn.layer import Layer
from paddle.nn.options import FunctionLayer, derived, unusual


def _explicit(op: str, padding: Any, rank: int, channel_last: bool) -> tuple[list[int], str]:
    """A number for each axis, or for each side if those differ; and the name of the rule."""
    if isinstance(padding, str):
        if padding.upper() not in ("SAME", "VALID"):
            raise ValueError(f"{op}: there is no padding {padding!r}")
        return [0] * rank, padding.upper()
    sides = [side for pair in margins_of(op, padding, rank, channel_last) for side in pair]
    return sides[::2] if sides[::2] == sides[1::2] else sides, "EXPLICIT"


class _ConvNd(Layer):
    _rank: int
    _transposed = False
    _channel_dim = derived("_channel_dim", lambda conv: conv._data_format.index("C"))

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Any = 0,
        dilation: Shape = 1,
        groups: int = 1,
        *,
        padding_mode: str = "zeros",
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str | None = None,
        bias: bool = True,
        dtype: DType = None,
    ) -> None:
        super().__init__(dtype=dtype)
        op = type(self).__name__
        if groups < 1 or in_channels % groups != 0 or out_channels % groups != 0:
            raise ValueError(
                f"{op}: {in_channels} and {out_channels} channels do not make {groups} groups"
            )
        if weight_attr is False:
            raise AssertionError(f"{op}: weight_attr cannot be False")
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise ValueError(f"{op}: there is no padding_mode {padding_mode!r}")
        self._in_channels, self._out_channels, self._groups = in_channels, out_channels, groups
        self._kernel_size = per_axis(op, "kernel_size", kernel_size, self._rank)
        self._stride = per_axis(op, "stride", stride, self._rank)
        self._dilation = per_axis(op, "dilation", dilation, self._rank)
        self._padding, self._padding_mode = padding, padding_mode
        self._data_format = data_format or FORMATS[self._rank][0]
        if not any([self._data_format in formats for formats in FORMATS.values()]):
            raise ValueError(f"{op}: there is no data_format {data_format!r}")
        if padding_mode != "zeros":
            if not isinstance(padding, int):
                raise TypeError(f"{op}: padding_mode {padding_mode!r} needs an int as padding")
            self._reversed_padding_repeated_twice, padding = [padding] * (2 * self._rank), 0
        if self._rank > 1 or padding_mode != "zeros":
            self._updated_padding, self._padding_algorithm = _explicit(
                op, padding, self._rank, self._channel_dim != 1
            )
        is_depthwise = self._rank == 2 and in_channels == groups > 1
        self._op_type = "depthwise_conv2d" if is_depthwise else f"conv{self._rank}d"
        self.output_padding: Shape = 0
        self._use_cudnn = False

        if self._transposed:
            shape, first_values = [in_channels, out_channels // groups], None
        else:
            shape = [out_channels, in_channels // groups]
            first_values = Normal(0.0, math.sqrt(2 / (in_channels * math.prod(self._kernel_size))))
        self._param_attr, self._bias_attr = weight_attr, bias_attr if bias else False
        self.weight = self.create_parameter(
            shape + self._kernel_size, weight_attr, dtype, default_initializer=first_values
        )
        self.bias = self.create_parameter([out_channels], self._bias_attr, dtype, is_bias=True)

    def forward(self, x: Tensor) -> Tensor:
        is_padded = self._padding_mode != "zeros"
        if is_padded:
            sides = self._reversed_padding_repeated_twice
            x = F.pad(x, sides, self._padding_mode, 0, self._data_format)
        if self._rank == 1:
            padding = 0 if is_padded else self._padding
        else:  # where Paddle does not read `_padding` again
            rule = self._padding_algorithm
            padding = self._updated_padding if rule == "EXPLICIT" else rule
        options = self._stride, padding, self._dilation, self._groups, self._data_format
        return convolve(self._rank, x, self.weight, self.bias, *options)

    def extra_repr(self) -> str:
        ones = [1] * self._rank
        return f"{self._in_channels}, {self._out_channels}" + unusual(
            kernel_size=(self._kernel_size, None),
            stride=(self._stride, ones),
            padding=(self._padding, 0),
            padding_mode=(self._padding_mode, "zeros"),
            output_padding=(self.output_padding, 0),
            dilation=(self._dilation, ones),
            groups=(self._groups, 1),
            data_format=(self._data_format, None),
        )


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
        sizes = in_channels, out_channels, kernel_size, stride, padding, dilation, groups
        super().__init__(
            *sizes, weight_attr=weight_attr, bias_attr=bias_attr, data_format=data_format
        )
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


class _Patches(FunctionLayer):
    def extra_repr(self) -> str:
        options = "kernel_size", "dilation", "padding", "stride"
        return ", ".join(f"{option}={getattr(self, option + 's')}" for option in options)


class Unfold(_Patches, of=F.unfold, keeps="kernel_sizes dilations paddings strides name"): ...


class Fold(
    _Patches,
    of=F.fold,
    keeps="output_sizes kernel_sizes dilations paddings strides name",
    output_size="output_sizes",
    kernel_size="kernel_sizes",
    dilation="dilations",
    padding="paddings",
    stride="strides",
): ...

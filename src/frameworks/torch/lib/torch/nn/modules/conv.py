"""Convolutions."""

from __future__ import annotations

from torch._api import Any, Callable, DType, Shape, Tensor
from torch.nn import functional as F
from torch.nn.modules.linear import reset_affine
from torch.nn.modules.module import Module
from torch.nn.modules.options import new_parameter, shown, unusual
from torch.nn.modules.utils import _ntuple, _reverse_repeat_tuple


class _ConvNd(Module):
    _rank: int
    _convolve: Callable[..., Tensor]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape,
        padding: Any,
        dilation: Shape,
        transposed: bool,
        output_padding: Shape,
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if groups < 1 or in_channels % groups or out_channels % groups:
            raise ValueError(f"{in_channels} and {out_channels} channels make no {groups} groups")
        if (
            padding_mode
            not in ("zeros", "reflect", "replicate", "circular")[: 1 if transposed else 4]
        ):
            raise ValueError(f"{type(self).__name__} has no padding_mode {padding_mode!r}")
        if not isinstance(padding, str):
            sides = _reverse_repeat_tuple(padding, 2)
        elif padding == "valid" or (padding == "same" and set(stride) == {1}):
            spans = [gap * (size - 1) for gap, size in zip(dilation, kernel_size, strict=True)]
            sides = tuple(
                [n * (padding == "same") for s in spans[::-1] for n in (s // 2, s - s // 2)]
            )
        else:
            raise ValueError(f"there is no padding {padding!r} for a stride of {stride}")
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride, self.dilation = kernel_size, stride, dilation
        self.padding, self.padding_mode, self.output_padding = padding, padding_mode, output_padding
        self.transposed, self._reversed_padding_repeated_twice = transposed, sides
        first, second = (in_channels, out_channels) if transposed else (out_channels, in_channels)
        self.weight = new_parameter([first, second // groups, *kernel_size], device, dtype)
        self.register_parameter("bias", new_parameter([out_channels], device, dtype, bias))
        self.reset_parameters()

    reset_parameters = reset_affine

    def extra_repr(self) -> str:
        zeros, ones = (0,) * len(self.kernel_size), (1,) * len(self.kernel_size)
        text = shown(self, "=in_channels =out_channels kernel_size stride")
        text += unusual(self, padding=zeros, dilation=ones, output_padding=zeros, groups=1)
        return text + ", bias=False" * (self.bias is None) + unusual(self, padding_mode="zeros")


class _Conv(_ConvNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Any = 0,
        dilation: Shape = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        each = _ntuple(type(self)._rank)
        margins = padding if isinstance(padding, str) else each(padding)
        windows = each(kernel_size), each(stride), margins, each(dilation), False, each(0)
        super().__init__(
            in_channels, out_channels, *windows, groups, bias, padding_mode, device, dtype
        )

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = (
                F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode),
                0,
            )
        return type(self)._convolve(
            input, weight, bias, self.stride, padding, self.dilation, self.groups
        )

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    def _output_padding(
        self,
        input: Tensor,
        output_size: Shape,
        stride: Shape,
        padding: Shape,
        kernel_size: Shape,
        num_spatial_dims: int,
        dilation: Shape = None,
    ) -> Any:
        if output_size is None:
            return self.output_padding
        if len(output_size) not in (num_spatial_dims, input.ndim):
            raise ValueError(f"output_size {output_size} does not suit {list(input.shape)}")
        extra = []
        for axis in range(-num_spatial_dims, 0):
            span = (dilation[axis] if dilation else 1) * (kernel_size[axis] - 1) + 1
            least = (input.shape[axis] - 1) * stride[axis] - 2 * padding[axis] + span
            extra.append(output_size[axis] - least)
            if not 0 <= extra[-1] < stride[axis]:
                raise ValueError(f"shape {list(input.shape)} cannot become {output_size}")
        return extra


class _ConvTranspose(_ConvTransposeNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape = 1,
        padding: Shape = 0,
        output_padding: Shape = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Shape = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        each = _ntuple(type(self)._rank)
        windows = (
            each(kernel_size),
            each(stride),
            each(padding),
            each(dilation),
            True,
            each(output_padding),
        )
        super().__init__(
            in_channels, out_channels, *windows, groups, bias, padding_mode, device, dtype
        )

    def forward(self, input: Tensor, output_size: Shape = None) -> Tensor:
        steps = self.stride, self.padding
        extra = self._output_padding(
            input, output_size, *steps, self.kernel_size, type(self)._rank, self.dilation
        )
        return type(self)._convolve(
            input, self.weight, self.bias, *steps, extra, self.groups, self.dilation
        )


class Conv1d(_Conv):
    _rank, _convolve = 1, F.conv1d


class Conv2d(_Conv):
    _rank, _convolve = 2, F.conv2d


class Conv3d(_Conv):
    _rank, _convolve = 3, F.conv3d


class ConvTranspose1d(_ConvTranspose):
    _rank, _convolve = 1, F.conv_transpose1d


class ConvTranspose2d(_ConvTranspose):
    _rank, _convolve = 2, F.conv_transpose2d


class ConvTranspose3d(_ConvTranspose):
    _rank, _convolve = 3, F.conv_transpose3d

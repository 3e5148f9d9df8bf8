"""Padding, resampling and rearranging images."""

from __future__ import annotations

from torch._api import Any, Shape, Tensor
from torch.nn import functional as F
from torch.nn.modules.module import Module
from torch.nn.modules.options import FunctionModule, shown
from torch.nn.modules.utils import _ntuple


class Upsample(
    FunctionModule,
    of=F.interpolate,
    keeps="size scale_factor mode align_corners recompute_scale_factor",
):
    def __init__(self, *options: Any, **named: Any) -> None:
        super().__init__(*options, **named)
        self.name, scale = type(self).__name__, vars(self)["scale_factor"]
        self.scale_factor = (
            tuple(map(float, scale))
            if isinstance(scale, tuple)
            else float(scale)
            if scale
            else None
        )

    def extra_repr(self) -> str:
        return shown(self, "size mode!" if self.scale_factor is None else "scale_factor mode!")


class UpsamplingNearest2d(Upsample):
    def __init__(self, size: Shape = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor)


class UpsamplingBilinear2d(Upsample):
    def __init__(self, size: Shape = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)


class _Pad(Module):
    _mode: str
    _rank: int

    def __init__(self, padding: Shape) -> None:
        super().__init__()
        self.padding = _ntuple(2 * type(self)._rank)(padding)

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, type(self)._mode)

    def extra_repr(self) -> str:
        return str(self.padding)


class _ConstantPadNd(_Pad):
    def __init__(self, padding: Shape, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "constant", self.value)

    def extra_repr(self) -> str:
        return shown(self, "padding value")


class _ZeroPad(_ConstantPadNd):
    def __init__(self, padding: Shape) -> None:
        super().__init__(padding, 0.0)

    extra_repr = _Pad.extra_repr


# fmt: off
# ruff: noqa: E701
class ConstantPad1d(_ConstantPadNd): _rank = 1
class ConstantPad2d(_ConstantPadNd): _rank = 2
class ConstantPad3d(_ConstantPadNd): _rank = 3
class ZeroPad1d(_ZeroPad, ConstantPad1d): ...
class ZeroPad2d(_ZeroPad, ConstantPad2d): ...
class ZeroPad3d(_ZeroPad, ConstantPad3d): ...
class CircularPad1d(_Pad): _mode, _rank = "circular", 1
class CircularPad2d(_Pad): _mode, _rank = "circular", 2
class CircularPad3d(_Pad): _mode, _rank = "circular", 3
class ReflectionPad1d(_Pad): _mode, _rank = "reflect", 1
class ReflectionPad2d(_Pad): _mode, _rank = "reflect", 2
class ReflectionPad3d(_Pad): _mode, _rank = "reflect", 3
class ReplicationPad1d(_Pad): _mode, _rank = "replicate", 1
class ReplicationPad2d(_Pad): _mode, _rank = "replicate", 2
class ReplicationPad3d(_Pad): _mode, _rank = "replicate", 3

class ChannelShuffle(FunctionModule, of=F.channel_shuffle, keeps="groups"): ...
class PixelShuffle(FunctionModule, of=F.pixel_shuffle, keeps="upscale_factor"): ...
class PixelUnshuffle(FunctionModule, of=F.pixel_unshuffle, keeps="downscale_factor"): ...
class Fold(FunctionModule, of=F.fold, keeps="output_size kernel_size dilation padding stride"): ...
class Unfold(FunctionModule, of=F.unfold, keeps="kernel_size dilation padding stride"): ...

"""Layers that resample, rearrange or pad images."""

from __future__ import annotations

from paddle._api import Any, Name, Shape
from paddle.nn import functional
from paddle.nn.layer import FunctionLayer


class Upsample(FunctionLayer):
    compute = staticmethod(functional.interpolate)


class PixelShuffle(FunctionLayer):
    compute = staticmethod(functional.pixel_shuffle)


class PixelUnshuffle(FunctionLayer):
    compute = staticmethod(functional.pixel_unshuffle)


class ChannelShuffle(FunctionLayer):
    compute = staticmethod(functional.channel_shuffle)


class ZeroPad2D(FunctionLayer):
    compute = staticmethod(functional.zeropad2d)


class UpsamplingNearest2D(Upsample):
    def __init__(
        self,
        size: Shape = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__(size, scale_factor, "nearest", data_format=data_format)


class UpsamplingBilinear2D(Upsample):
    def __init__(
        self,
        size: Shape = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__(size, scale_factor, "bilinear", True, data_format=data_format)


class _Pad(FunctionLayer):
    compute = staticmethod(functional.pad)
    _rank: int

    def __init__(
        self,
        padding: Shape,
        mode: str = "constant",
        value: float = 0.0,
        data_format: str | None = None,
        name: Name = None,
    ) -> None:
        sides = [padding] * (2 * self._rank) if isinstance(padding, int) else padding
        super().__init__(sides, mode, value, data_format)


class Pad1D(_Pad):
    _rank = 1


class Pad2D(_Pad):
    _rank = 2


class Pad3D(_Pad):
    _rank = 3

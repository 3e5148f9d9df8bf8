"""Layers that resample, rearrange or pad images."""

from __future__ import annotations

from paddle._api import Any, Name, Shape, Tensor
from paddle.nn import functional as F
from paddle.nn.functional.windows import FORMATS
from paddle.nn.layer import Layer
from paddle.nn.options import FunctionLayer, shown, unusual


def _target(layer: Layer) -> str:
    return "size" if layer.scale_factor is None else "scale_factor"


class Upsample(
    FunctionLayer,
    of=F.interpolate,
    keeps="size scale_factor mode align_corners align_mode data_format recompute_scale_factor name",
):
    mode: str

    def _accept_options(self) -> None:
        self.mode = self.mode.lower()

    def extra_repr(self) -> str:
        return shown(self, f"{_target(self)} mode align_corners align_mode data_format")


class _Upsampling2D(Layer):
    def __init__(
        self,
        size: Shape = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        self.size = [size, size] if isinstance(size, int) else size
        self.scale_factor, self.data_format, self.name = scale_factor, data_format, name

    def extra_repr(self) -> str:
        return shown(self, f"{_target(self)} data_format")


class UpsamplingNearest2D(_Upsampling2D):
    def forward(self, x: Tensor) -> Tensor:
        return F.interpolate(x, self.size, self.scale_factor, data_format=self.data_format)


class UpsamplingBilinear2D(_Upsampling2D):
    def forward(self, x: Tensor) -> Tensor:
        return F.interpolate(x, self.size, self.scale_factor, "bilinear", True, 0, self.data_format)


class _Shuffle(FunctionLayer):
    def _accept_options(self) -> None:
        op, (argument, attribute) = type(self).__name__, self._reads[0]
        factor = getattr(self, attribute)
        if not isinstance(factor, int):
            raise TypeError(f"{op}: {argument} must be an int, not {type(factor).__name__}")
        if factor < 1 or self._data_format not in FORMATS[2]:
            raise ValueError(f"{op}: cannot shuffle by {factor} in format {self._data_format!r}")

    def extra_repr(self) -> str:
        return shown(self, self._reads[0][1]) + unusual(data_format=(self._data_format, "NCHW"))


class PixelShuffle(_Shuffle, of=F.pixel_shuffle, keeps="_upscale_factor _data_format _name"): ...


class PixelUnshuffle(
    _Shuffle, of=F.pixel_unshuffle, keeps="_downscale_factor _data_format _name"
): ...


class ChannelShuffle(_Shuffle, of=F.channel_shuffle, keeps="_groups _data_format _name"): ...


class _PadnD(Layer):
    _n_dim: int

    def __init__(
        self,
        padding: Shape,
        mode: str = "constant",
        value: float = 0.0,
        data_format: str | None = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.padding = [padding] * (2 * self._n_dim) if isinstance(padding, int) else padding
        self._mode, self.value, self._name = mode, value, name
        self._data_format = data_format or FORMATS[self._n_dim][0]

    def forward(self, x: Tensor) -> Tensor:
        return F.pad(x, self.padding, self._mode, self.value, self._data_format)

    def extra_repr(self) -> str:
        return shown(self, "padding _mode value _data_format")


class Pad1D(_PadnD):
    _n_dim = 1


class Pad2D(_PadnD):
    _n_dim = 2


class Pad3D(_PadnD):
    _n_dim = 3

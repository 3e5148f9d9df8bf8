"""MobileNets (Howard, 2017; Sandler, 2018; Howard, 2019) and ShuffleNet V2 (Ma, 2018)."""

from __future__ import annotations

import _tensor

from paddle import nn
from paddle._api import Any, Tensor, refuse
from paddle.nn.functional import channel_shuffle
from paddle.vision.models.parts import Residual, Stages, chain, named, variant
from paddle.vision.ops import ConvNormActivation


def _unit(
    inputs: int,
    outputs: int | None,
    size: int = 1,
    stride: int = 1,
    act: Any = nn.ReLU,
    norm: Any = nn.BatchNorm2D,
) -> nn.Layer:
    """With no `outputs`, it is depthwise."""
    groups = inputs if outputs is None else 1
    return ConvNormActivation(inputs, outputs or inputs, size, stride, None, groups, norm, act)


def _eights(channels: float) -> int:
    """The nearest multiple of 8 that does not lose over a tenth."""
    nearest = max(int(channels + 4) // 8, 1) * 8
    return nearest + 8 * (nearest < 0.9 * channels)


# Each block's name, channels and stride.
_V1 = [("2_1", 64, 1), ("2_2", 128, 2), ("3_1", 128, 1), ("3_2", 256, 2), ("4_1", 256, 1)]
_V1 += [
    ("4_2", 512, 2),
    *[(f"5_{k}", 512, 1) for k in range(1, 6)],
    ("5_6", 1024, 2),
    ("6", 1024, 1),
]


class MobileNetV1(Stages):
    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(scale=scale, num_classes=num_classes, with_pool=with_pool)
        channels = int(32 * scale)
        self.then(conv1=_unit(3, channels, 3, 2))
        for name, width, stride in _V1:
            inputs, channels = channels, int(width * scale)
            spread, mix = _unit(inputs, None, 3, stride), _unit(inputs, channels)
            self.then(**{f"conv{name}": chain(_depthwise_conv=spread, _pointwise_conv=mix)})
        self.end("pool2d_avg", fc=lambda: nn.Linear(channels, num_classes))


def _inverted(inputs: int, outputs: int, stride: int, growth: int) -> nn.Layer:
    block, wide = Residual(is_added=stride == 1 and inputs == outputs), inputs * growth
    layers = [_unit(inputs, wide, act=nn.ReLU6)] if growth > 1 else []
    layers += [_unit(wide, None, 3, stride, nn.ReLU6), *_unit(wide, outputs, act=None).children()]
    block.then(conv=nn.Sequential(*layers))
    return block


# Each stage's channels, blocks and first stride.
_V2 = (16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)


class MobileNetV2(Stages):
    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        channels, last = _eights(32 * scale), _eights(1280 * max(scale, 1))
        super().__init__(num_classes=num_classes, with_pool=with_pool, last_channel=last)
        layers = [_unit(3, channels, 3, 2, nn.ReLU6)]
        for width, count, first in _V2:
            for stride in first, *[1] * (count - 1):
                inputs, channels = channels, _eights(width * scale)
                layers.append(_inverted(inputs, channels, stride, 6 if len(layers) > 1 else 1))
        self.then(features=nn.Sequential(*layers, _unit(channels, last, act=nn.ReLU6)))
        self.end(
            "pool2d_avg",
            classifier=lambda: nn.Sequential(nn.Dropout(0.2), nn.Linear(last, num_classes)),
        )


class _Excitation(Stages):
    """Weighs each channel by what the means of all of them say."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        neck = _eights(channels // 4)
        self.then(avgpool=nn.AdaptiveAvgPool2D(1), fc1=nn.Conv2D(channels, neck, 1))
        self.then(activation=nn.ReLU(), fc2=nn.Conv2D(neck, channels, 1))
        self.then(scale_activation=nn.Hardsigmoid())

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x) * x


def _slow_norm(channels: int) -> nn.Layer:
    return nn.BatchNorm2D(channels, 0.99, 0.001)


# Each block's kernel, inner and outer channels, and stride; "e" to excite, "h" for hardswish.
_SMALL = """3 16 16 2 e, 3 72 24 2 -, 3 88 24 1 -, 5 96 40 2 eh, 5 240 40 1 eh, 5 240 40 1 eh,
    5 120 48 1 eh, 5 144 48 1 eh, 5 288 96 2 eh, 5 576 96 1 eh, 5 576 96 1 eh"""
_LARGE = """3 16 16 1 -, 3 64 24 2 -, 3 72 24 1 -, 5 72 40 2 e, 5 120 40 1 e, 5 120 40 1 e,
    3 240 80 2 h, 3 200 80 1 h, 3 184 80 1 h, 3 184 80 1 h, 3 480 112 1 eh, 3 672 112 1 eh,
    5 672 160 2 eh, 5 960 160 1 eh, 5 960 160 1 eh"""


class _MobileNetV3(Stages):
    _blocks: str
    _hidden: int

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        channels, last, blocks = _eights(16 * scale), _eights(self._hidden * scale), []
        super().__init__(
            scale=scale, num_classes=num_classes, with_pool=with_pool, last_channel=last
        )
        self.then(conv=_unit(3, channels, 3, 2, nn.Hardswish, _slow_norm))
        for *numbers, flags in map(str.split, self._blocks.split(",")):
            size, inner, outer, stride = map(int, numbers)
            inputs, wide, channels = channels, _eights(inner * scale), _eights(outer * scale)
            kinds = nn.Hardswish if "h" in flags else nn.ReLU, _slow_norm
            block = Residual(is_added=stride == 1 and inputs == channels)
            if wide != inputs:
                block.then(expand_conv=_unit(inputs, wide, 1, 1, *kinds))
            block.then(bottleneck_conv=_unit(wide, None, size, stride, *kinds))
            if "e" in flags:
                block.then(mid_se=_Excitation(wide))
            block.then(linear_conv=_unit(wide, channels, 1, 1, None, _slow_norm))
            blocks.append(block)
        self.lastconv_out_channels = wide = 6 * channels
        self.then(blocks=nn.Sequential(*blocks))
        self.then(lastconv=_unit(channels, wide, 1, 1, nn.Hardswish, _slow_norm))
        self.end(
            "avgpool",
            classifier=lambda: nn.Sequential(
                nn.Linear(wide, last), nn.Hardswish(), nn.Dropout(0.2), nn.Linear(last, num_classes)
            ),
        )


class MobileNetV3Small(_MobileNetV3):
    _blocks, _hidden = _SMALL, 1024


class MobileNetV3Large(_MobileNetV3):
    _blocks, _hidden = _LARGE, 1280


def _scalable(name: str, model: type) -> Any:
    def factory(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> nn.Layer:
        refuse(f"paddle.vision.models.{name}", pretrained=pretrained)
        return model(scale, **kwargs)

    return named(name, factory)


mobilenet_v1 = _scalable("mobilenet_v1", MobileNetV1)
mobilenet_v2 = _scalable("mobilenet_v2", MobileNetV2)
mobilenet_v3_small = _scalable("mobilenet_v3_small", MobileNetV3Small)
mobilenet_v3_large = _scalable("mobilenet_v3_large", MobileNetV3Large)


class _Shuffled(Stages):
    """Interleaves two halves. Its steps make one. The other is half its input, or if it reduces
    the extent, a second path from all of that."""

    def __init__(self, inputs: int, half: int, reduces: bool, act: Any) -> None:
        super().__init__(reduces=reduces)
        if reduces:
            self._conv_dw_1 = _unit(inputs, None, 3, 2, None)
            self._conv_linear_1 = _unit(inputs, half, act=act)
        end = "_2" if reduces else ""
        self.then(**{f"_conv_pw{end}": _unit(inputs if reduces else half, half, act=act)})
        self.then(**{f"_conv_dw{end}": _unit(half, None, 3, 1 + reduces, None)})
        self.then(**{f"_conv_linear{end}": _unit(half, half, act=act)})

    def forward(self, x: Tensor) -> Tensor:
        other, x = (self._conv_linear_1(self._conv_dw_1(x)), x) if self.reduces else x.chunk(2, 1)
        return channel_shuffle(_tensor.concat([other, super().forward(x)], 1), 2)


# The channels of each stage, and of the last convolution.
_SHUFFLED = {0.25: (24, 48, 96, 512), 0.33: (32, 64, 128, 512), 0.5: (48, 96, 192, 1024)}
_SHUFFLED |= {1: (116, 232, 464, 1024), 1.5: (176, 352, 704, 1024), 2: (224, 488, 976, 2048)}
_ACTIVATIONS = {"relu": nn.ReLU, "swish": nn.Swish, None: None}


class ShuffleNetV2(Stages):
    def __init__(
        self,
        scale: float = 1.0,
        act: str | None = "relu",
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(scale=scale, num_classes=num_classes, with_pool=with_pool)
        if act not in _ACTIVATIONS or scale not in _SHUFFLED:
            kind = NotImplementedError if act in _ACTIVATIONS else RuntimeError
            raise kind(f"ShuffleNetV2: there is no model of scale {scale} with act={act!r}")
        (*widths, last), layer, channels = _SHUFFLED[scale], _ACTIVATIONS[act], 24
        self.then(_conv1=_unit(3, channels, 3, 2, layer), _max_pool=nn.MaxPool2D(3, 2, 1))
        for stage, width, count in zip((2, 3, 4), widths, (4, 8, 4), strict=True):
            for k in range(count):
                self.then(**{f"{stage}_{k + 1}": _Shuffled(channels, width // 2, k == 0, layer)})
                channels = width
        self.then(_last_conv=_unit(channels, last, act=layer))
        self.end("_pool2d_avg", _fc=lambda: nn.Linear(last, num_classes))


shufflenet_v2_x0_25 = variant("shufflenet_v2_x0_25", ShuffleNetV2, 0.25)
shufflenet_v2_x0_33 = variant("shufflenet_v2_x0_33", ShuffleNetV2, 0.33)
shufflenet_v2_x0_5 = variant("shufflenet_v2_x0_5", ShuffleNetV2, 0.5)
shufflenet_v2_x1_0 = variant("shufflenet_v2_x1_0", ShuffleNetV2, 1.0)
shufflenet_v2_x1_5 = variant("shufflenet_v2_x1_5", ShuffleNetV2, 1.5)
shufflenet_v2_x2_0 = variant("shufflenet_v2_x2_0", ShuffleNetV2, 2.0)
shufflenet_v2_swish = variant("shufflenet_v2_swish", ShuffleNetV2, 1.0, "swish")

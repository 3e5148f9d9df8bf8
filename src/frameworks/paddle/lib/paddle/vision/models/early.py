"""LeNet (LeCun, 1998), AlexNet (Krizhevsky, 2012) and SqueezeNet (Iandola, 2016)."""

from __future__ import annotations

import _tensor

from paddle import nn
from paddle._api import Tensor
from paddle.nn.functional import relu
from paddle.vision.models.parts import Stages, chain, flatten, scaled_dropout, uniform, variant


class LeNet(Stages):
    def __init__(self, num_classes: int = 10) -> None:
        super().__init__(num_classes=num_classes)
        first = nn.Conv2D(1, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2)
        self.then(features=nn.Sequential(*first, nn.Conv2D(6, 16, 5), nn.ReLU(), nn.MaxPool2D(2)))
        if num_classes > 0:
            layers = map(nn.Linear, (400, 120, 84), (120, 84, num_classes))
            self.then(flatten, fc=nn.Sequential(*layers))


def _conv(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Conv2D:
    start, margin = uniform(inputs * size**2), min(size // 2, 2)
    return nn.Conv2D(inputs, outputs, size, stride, margin, weight_attr=start, bias_attr=start)


def _pooled(conv: nn.Conv2D) -> nn.Layer:
    return chain(_conv=conv, relu=nn.ReLU(), _pool=nn.MaxPool2D(3, 2))


class AlexNet(Stages):
    def __init__(self, num_classes: int = 1000) -> None:
        super().__init__(num_classes=num_classes)
        self.then(_conv1=_pooled(_conv(3, 64, 11, 4)), _conv2=_pooled(_conv(64, 192, 5)))
        self.then(_conv3=_conv(192, 384, 3))
        self.then(relu, _conv4=_conv(384, 256, 3))
        self.then(relu, _conv5=_pooled(_conv(256, 256, 3)))
        if num_classes > 0:
            starts = [uniform(9216)] * 2
            self.then(flatten, _drop1=scaled_dropout(0.5), _fc6=nn.Linear(9216, 4096, *starts))
            self.then(relu, _drop2=scaled_dropout(0.5), _fc7=nn.Linear(4096, 4096, *starts))
            self.then(relu, _fc8=nn.Linear(4096, num_classes, *starts))


class _Fire(nn.Layer):
    """Squeezes the channels, and expands them eightfold by two paths."""

    def __init__(self, inputs: int, neck: int) -> None:
        super().__init__()
        self._conv, self._conv_path1, self._conv_path2 = [
            chain(_conv=nn.Conv2D(before, after, size, padding=size // 2), relu=nn.ReLU())
            for before, after, size in [(inputs, neck, 1), (neck, 4 * neck, 1), (neck, 4 * neck, 3)]
        ]

    def forward(self, x: Tensor) -> Tensor:
        x = self._conv(x)
        return _tensor.concat([self._conv_path1(x), self._conv_path2(x)], 1)


# The first convolution's channels, size and padding, and the modules after which there is a pool.
_SQUEEZED = {"1.0": (96, 7, 0, (3, 7)), "1.1": (64, 3, 1, (2, 4))}


class SqueezeNet(Stages):
    def __init__(self, version: str, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(version=version, num_classes=num_classes, with_pool=with_pool)
        if version not in _SQUEEZED:
            raise AssertionError(f"SqueezeNet: version must be '1.0' or '1.1', not {version!r}")
        channels, size, margin, pooled = _SQUEEZED[version]
        self.then(_conv=nn.Conv2D(3, channels, size, 2, margin))
        self.then(relu, _pool=nn.MaxPool2D(3, 2))
        for done in range(8):
            neck = 16 * (1 + done // 2)
            self.then(*["_pool"] * (done in pooled), **{f"_conv{done + 1}": _Fire(channels, neck)})
            channels = 8 * neck
        if num_classes > 0:
            self.then(_drop=scaled_dropout(0.5), _conv9=nn.Conv2D(512, num_classes, 1))
        if with_pool:
            self.then(relu, _avg_pool=nn.AdaptiveAvgPool2D(1))
            self.then(flatten)


alexnet = variant("alexnet", AlexNet)
squeezenet1_0 = variant("squeezenet1_0", SqueezeNet, "1.0")
squeezenet1_1 = variant("squeezenet1_1", SqueezeNet, "1.1")

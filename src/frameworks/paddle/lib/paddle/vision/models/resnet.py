"""Residual networks (He et al., 2015). Members have Paddle's names, so states carry over."""

from __future__ import annotations

from paddle import nn
from paddle._api import Any, Tensor, refuse
from paddle.vision.models.parts import variant

_BLOCKS_PER_STAGE = {
    18: (2, 2, 2, 2),
    34: (3, 4, 6, 3),
    50: (3, 4, 6, 3),
    101: (3, 4, 23, 3),
    152: (3, 8, 36, 3),
}


def _conv(
    inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1, dilation: int = 1
) -> nn.Conv2D:
    """It has no bias, which the norm after it would cancel."""
    padding = size // 2 * dilation
    return nn.Conv2D(inputs, outputs, size, stride, padding, dilation, groups, bias_attr=False)


class _Block(nn.Layer):
    """Adds its `branch` to its input, which `downsample` brings to the same shape."""

    expansion: int  # the channels of the result, as a multiple of `planes`

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Layer | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        convs = self.make_convs(inplanes, planes, stride, groups, base_width, dilation)
        for number, conv in enumerate(convs, 1):
            self.add_sublayer(f"conv{number}", conv)
            self.add_sublayer(f"bn{number}", (norm_layer or nn.BatchNorm2D)(conv._out_channels))
        self.relu = nn.ReLU()
        self.downsample = downsample

    def forward(self, x: Tensor) -> Tensor:
        return self.relu(self.branch(x) + (x if self.downsample is None else self.downsample(x)))


class BasicBlock(_Block):
    expansion = 1

    @staticmethod
    def make_convs(
        inputs: int, planes: int, stride: int, groups: int, base_width: int, dilation: int
    ) -> list[nn.Conv2D]:
        refuse("BasicBlock", dilation=dilation != 1)
        return [_conv(inputs, planes, 3, stride), _conv(planes, planes, 3)]

    def branch(self, x: Tensor) -> Tensor:
        x = self.relu(self.bn1(self.conv1(x)))
        return self.bn2(self.conv2(x))


class BottleneckBlock(_Block):
    expansion = 4

    @staticmethod
    def make_convs(
        inputs: int, planes: int, stride: int, groups: int, base_width: int, dilation: int
    ) -> list[nn.Conv2D]:
        neck = planes * base_width // 64 * groups
        middle = _conv(neck, neck, 3, stride, groups, dilation)
        return [_conv(inputs, neck, 1), middle, _conv(neck, 4 * planes, 1)]

    def branch(self, x: Tensor) -> Tensor:
        x = self.relu(self.bn1(self.conv1(x)))
        x = self.relu(self.bn2(self.conv2(x)))
        return self.bn3(self.conv3(x))


class ResNet(nn.Layer):
    def __init__(
        self,
        block: type[_Block],
        depth: int = 50,
        width: int = 64,
        num_classes: int = 1000,
        with_pool: bool = True,
        groups: int = 1,
    ) -> None:
        super().__init__()
        if depth not in _BLOCKS_PER_STAGE:
            raise ValueError(f"ResNet: depth must be one of {list(_BLOCKS_PER_STAGE)}, not {depth}")
        self.num_classes, self.with_pool = num_classes, with_pool
        channels = 64
        self.conv1 = _conv(3, channels, 7, 2)
        self.bn1 = nn.BatchNorm2D(channels)
        self.relu = nn.ReLU()
        self.maxpool = nn.MaxPool2D(3, 2, 1)
        for stage, count in enumerate(_BLOCKS_PER_STAGE[depth]):
            planes, stride = 64 << stage, 2 if stage else 1
            outputs, shortcut = planes * block.expansion, None
            if stride != 1 or outputs != channels:
                shortcut = nn.Sequential(
                    _conv(channels, outputs, 1, stride), nn.BatchNorm2D(outputs)
                )
            first = block(channels, planes, stride, shortcut, groups, width)
            rest = [block(outputs, planes, 1, None, groups, width) for _ in range(count - 1)]
            self.add_sublayer(f"layer{stage + 1}", nn.Sequential(first, *rest))
            channels = outputs
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.fc = nn.Linear(channels, num_classes)

    def forward(self, x: Tensor) -> Tensor:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        if self.with_pool:
            x = self.avgpool(x)
        return self.fc(x.flatten(1)) if self.num_classes > 0 else x


resnet18, resnet34, resnet50, resnet101, resnet152 = [
    variant(f"resnet{depth}", ResNet, BasicBlock if depth < 50 else BottleneckBlock, depth)
    for depth in _BLOCKS_PER_STAGE
]
(
    resnext50_32x4d,
    resnext101_32x4d,
    resnext152_32x4d,
    resnext50_64x4d,
    resnext101_64x4d,
    resnext152_64x4d,
) = [
    variant(f"resnext{depth}_{groups}x4d", ResNet, BottleneckBlock, depth, width=4, groups=groups)
    for groups in (32, 64)
    for depth in (50, 101, 152)
]
wide_resnet50_2, wide_resnet101_2 = [
    variant(f"wide_resnet{depth}_2", ResNet, BottleneckBlock, depth, width=128)
    for depth in (50, 101)
]

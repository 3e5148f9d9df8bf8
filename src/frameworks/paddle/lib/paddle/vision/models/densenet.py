"""Networks in which each layer sees all the earlier ones of its block (Huang et al., 2016)."""

from __future__ import annotations

import _tensor

from paddle import nn
from paddle._api import Tensor
from paddle.vision.models.parts import Stages, chain, scaled_dropout, uniform, variant

# The channels that a layer adds, and the layers of the last two blocks.
_DEPTHS = {121: (32, 24, 16), 161: (48, 36, 24), 169: (32, 32, 32)}
_DEPTHS |= {201: (32, 48, 32), 264: (32, 64, 48)}


def _unit(inputs: int, outputs: int, size: int) -> nn.Layer:
    norm = nn.BatchNorm(inputs, act="relu")
    return chain(
        _batch_norm=norm, _conv=nn.Conv2D(inputs, outputs, size, 1, size // 2, bias_attr=False)
    )


class _Growth(Stages):
    def __init__(self, inputs: int, neck: int, added: int, dropout: float) -> None:
        super().__init__()
        self.then(bn_ac_func1=_unit(inputs, neck, 1), bn_ac_func2=_unit(neck, added, 3))
        if dropout:
            self.then(dropout_func=scaled_dropout(dropout))

    def forward(self, x: Tensor) -> Tensor:
        return _tensor.concat([x, super().forward(x)], 1)


class DenseNet(Stages):
    def __init__(
        self,
        layers: int = 121,
        bn_size: int = 4,
        dropout: float = 0.0,
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes=num_classes, with_pool=with_pool)
        if layers not in _DEPTHS:
            raise AssertionError(f"DenseNet: layers must be one of {list(_DEPTHS)}, not {layers}")
        added, *counts = _DEPTHS[layers]
        channels = 2 * added
        first = nn.Conv2D(3, channels, 7, 2, 3, bias_attr=False)
        self.then(conv1_func=chain(_conv=first, _batch_norm=nn.BatchNorm(channels, act="relu")))
        self.then(pool2d_max=nn.MaxPool2D(3, 2, 1))
        for stage, count in enumerate([6, 12, *counts], 2):
            block = nn.Sequential()
            for k in range(1, count + 1):
                grown = _Growth(channels, bn_size * added, added, dropout)
                block.add_sublayer(f"conv{stage}_{k}", grown)
                channels += added
            self.then(**{f"db_conv_{stage}": block})
            if stage < 5:
                halving, channels = _unit(channels, channels // 2, 1), channels // 2
                transition = chain(conv_ac_func=halving, pool2d_avg=nn.AvgPool2D(2))
                self.then(**{f"tr_conv{stage}_blk": transition})
        self.then(batch_norm=nn.BatchNorm(channels, act="relu"))
        self.end("pool2d_avg", out=lambda: nn.Linear(channels, num_classes, uniform(channels)))


densenet121, densenet161, densenet169, densenet201, densenet264 = [
    variant(f"densenet{depth}", DenseNet, depth) for depth in _DEPTHS
]

"""Networks of parallel branches: GoogLeNet (Szegedy et al., 2014) and Inception V3 (2015)."""

from __future__ import annotations

import _tensor

from paddle import nn
from paddle._api import Any, Tensor
from paddle.nn.functional import relu
from paddle.vision.models.parts import Stages, chain, flatten, scaled_dropout, uniform, variant
from paddle.vision.ops import ConvNormActivation


class _Branches(nn.Layer):
    """Joins the channels of its branches, each a dict of layers. Two layers whose names end in "a"
    and "b" end their branch side by side."""

    def __init__(self, *branches: dict[str, nn.Layer], act: Any = None) -> None:
        super().__init__()
        self._names, self._act = [list(branch) for branch in branches], act
        for branch in branches:
            for name, layer in branch.items():
                self.add_sublayer(name, layer)

    def forward(self, x: Tensor) -> Tensor:
        ends = []
        for names in self._names:
            y, count = x, 2 if names[-1].endswith("b") else 1
            for name in names[:-count]:
                y = getattr(self, name)(y)
            ends += [getattr(self, name)(y) for name in names[-count:]]
        joined = _tensor.concat(ends, 1)
        return self._act(joined) if self._act else joined


def _bare(inputs: int, outputs: int, size: int = 1, stride: int = 1) -> nn.Layer:
    return chain(_conv=nn.Conv2D(inputs, outputs, size, stride, size // 2, bias_attr=False))


# The channels of the 1 by 1 branch, of the necks and ends of the next two, and after the pool.
_MODULES = {
    "3a": (64, 96, 128, 16, 32, 32),
    "3b": (128, 128, 192, 32, 96, 64),
    "4a": (192, 96, 208, 16, 48, 64),
    "4b": (160, 112, 224, 24, 64, 64),
    "4c": (128, 128, 256, 24, 64, 64),
    "4d": (112, 144, 288, 32, 64, 64),
    "4e": (256, 160, 320, 32, 128, 128),
    "5a": (256, 160, 320, 32, 128, 128),
    "5b": (384, 192, 384, 48, 128, 128),
}


class GoogLeNet(nn.Layer):
    """Gives its prediction, and those of two side heads."""

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__()
        self.num_classes, self.with_pool = num_classes, with_pool
        self._conv, self._pool = _bare(3, 64, 7, 2), nn.MaxPool2D(3, 2)
        self._conv_1, self._conv_2, channels = _bare(64, 64), _bare(64, 192, 3), 192
        for name, (one, neck3, three, neck5, five, pooled) in _MODULES.items():
            module = _Branches(
                {"_conv1": _bare(channels, one)},
                {"_conv3r": _bare(channels, neck3), "_conv3": _bare(neck3, three, 3)},
                {"_conv5r": _bare(channels, neck5), "_conv5": _bare(neck5, five, 5)},
                {"_pool": nn.MaxPool2D(3, 1, 1), "_convprj": _bare(channels, pooled)},
                act=relu,
            )
            self.add_sublayer(f"_ince{name}", module)
            channels = one + three + five + pooled
        if with_pool:
            self._pool_5 = nn.AdaptiveAvgPool2D(1)
            self._pool_o1, self._pool_o2 = nn.AvgPool2D(5, 3), nn.AvgPool2D(5, 3)
        if num_classes > 0:
            self._drop = scaled_dropout(0.4)
            self._fc_out = nn.Linear(1024, num_classes, uniform(1024 / 3))
            for side, inputs in (1, 512), (2, 528):
                self.add_sublayer(f"_conv_o{side}", _bare(inputs, 128))
                self.add_sublayer(f"_fc_o{side}", nn.Linear(1152, 1024, uniform(2048 / 3)))
                self.add_sublayer(f"_drop_o{side}", scaled_dropout(0.7))
                self.add_sublayer(f"_out{side}", nn.Linear(1024, num_classes, uniform(1024 / 3)))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = self._pool(self._conv_2(self._conv_1(self._pool(self._conv(x)))))
        first = self._ince4a(self._pool(self._ince3b(self._ince3a(x))))
        second = self._ince4d(self._ince4c(self._ince4b(first)))
        x = self._ince5b(self._ince5a(self._pool(self._ince4e(second))))
        if self.with_pool:
            x, first, second = self._pool_5(x), self._pool_o1(first), self._pool_o2(second)
        if self.num_classes > 0:
            x = self._fc_out(self._drop(x).squeeze([2, 3]))
            first = self._out1(self._drop_o1(relu(self._fc_o1(flatten(self._conv_o1(first))))))
            second = self._out2(self._drop_o2(self._fc_o2(flatten(self._conv_o2(second)))))
        return x, first, second


# Kernels, as their size, stride and padding.
_ONE, _THREE, _FIVE, _HALVING = (1, 1, 0), (3, 1, 1), (5, 1, 2), (3, 2, 0)
_ROW, _COLUMN = ((1, 7), 1, (0, 3)), ((7, 1), 1, (3, 0))


def _branch(name: str, inputs: int, widths: list[int], *kernels: Any) -> dict[str, nn.Layer]:
    """Units in series, which are numbered if there are several."""
    units: dict[str, nn.Layer] = {}
    for k, (before, after, kernel) in enumerate(
        zip([inputs, *widths], widths, kernels, strict=False)
    ):
        suffix = f"_{k + 1}" if len(widths) > 1 else ""
        units[f"branch{name}{suffix}"] = ConvNormActivation(before, after, *kernel)
    return units


def _forked(name: str, inputs: int, widths: list[int], *kernels: Any) -> dict[str, nn.Layer]:
    """The same, and then a row and a column of 3 side by side."""
    *units, across = _branch(name, inputs, [*widths, 384], *kernels, ((1, 3), 1, (0, 1))).items()
    down = ConvNormActivation(384, 384, (3, 1), 1, (1, 0))
    return {**dict(units), f"{across[0]}a": across[1], f"{across[0]}b": down}


def _keeping(inputs: int, direct: int, pooled: int, *others: dict[str, nn.Layer]) -> nn.Layer:
    mean = {"branch_pool": nn.AvgPool2D(3, 1, 1, exclusive=False)}
    mean |= _branch("_pool_conv", inputs, [pooled], _ONE)
    return _Branches(_branch("1x1", inputs, [direct], _ONE), *others, mean)


def _halving(*branches: dict[str, nn.Layer]) -> nn.Layer:
    return _Branches(*branches, {"branch_pool": nn.MaxPool2D(3, 2)})


def _modules() -> list[nn.Layer]:
    modules = []
    for inputs, pooled in (192, 32), (256, 64), (288, 64):
        five = _branch("5x5", inputs, [48, 64], _ONE, _FIVE)
        twice = _branch("3x3dbl", inputs, [64, 96, 96], _ONE, _THREE, _THREE)
        modules.append(_keeping(inputs, 64, pooled, five, twice))
    twice = _branch("3x3dbl", 288, [64, 96, 96], _ONE, _THREE, _HALVING)
    modules.append(_halving(_branch("3x3", 288, [384], _HALVING), twice))
    for neck in 128, 160, 160, 192:
        once = _branch("7x7", 768, [neck, neck, 192], _ONE, _ROW, _COLUMN)
        twice = _branch("7x7dbl", 768, [neck] * 4 + [192], _ONE, _COLUMN, _ROW, _COLUMN, _ROW)
        modules.append(_keeping(768, 192, 192, once, twice))
    long = _branch("7x7x3", 768, [192] * 4, _ONE, _ROW, _COLUMN, _HALVING)
    modules.append(_halving(_branch("3x3", 768, [192, 320], _ONE, _HALVING), long))
    for inputs in 1280, 2048:
        once = _forked("3x3", inputs, [384], _ONE)
        twice = _forked("3x3dbl", inputs, [448, 384], _ONE, _THREE)
        modules.append(_keeping(inputs, 320, 192, once, twice))
    return modules


class InceptionV3(Stages):
    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes=num_classes, with_pool=with_pool)
        stem, unit = Stages(), ConvNormActivation
        stem.then(conv_1a_3x3=unit(3, 32, *_HALVING), conv_2a_3x3=unit(32, 32, padding=0))
        stem.then(conv_2b_3x3=unit(32, 64), max_pool=nn.MaxPool2D(3, 2))
        stem.then(conv_3b_1x1=unit(64, 80, 1), conv_4a_3x3=unit(80, 192, padding=0))
        stem.then("max_pool")
        self.then(inception_stem=stem, inception_block_list=nn.Sequential(*_modules()))
        self.end(
            "avg_pool",
            dropout=lambda: scaled_dropout(0.2),
            fc=lambda: nn.Linear(2048, num_classes, uniform(2048)),
        )


googlenet = variant("googlenet", GoogLeNet)
inception_v3 = variant("inception_v3", InceptionV3)

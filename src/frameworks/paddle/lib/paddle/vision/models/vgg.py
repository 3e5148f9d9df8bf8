"""Stacks of 3 by 3 convolutions (Simonyan and Zisserman, 2014)."""

from __future__ import annotations

from paddle import nn
from paddle._api import Any, refuse
from paddle.vision.models.parts import Stages, flatten, named


def _plan(*counts: int) -> list[Any]:
    """The channels of each convolution, with "M" for a pool."""
    stages = zip((64, 128, 256, 512, 512), counts, strict=True)
    return [step for channels, count in stages for step in [channels] * count + ["M"]]


# By the paper's letters.
cfgs = {"A": _plan(1, 1, 2, 2, 2), "B": _plan(2, 2, 2, 2, 2)}
cfgs |= {"D": _plan(2, 2, 3, 3, 3), "E": _plan(2, 2, 4, 4, 4)}


def make_layers(cfg: list[Any], batch_norm: bool = False) -> nn.Sequential:
    layers: list[nn.Layer] = []
    channels = 3
    for step in cfg:
        if step == "M":
            layers.append(nn.MaxPool2D(2))
        else:
            conv, channels = nn.Conv2D(channels, step, 3, padding=1), step
            layers += [conv, *([nn.BatchNorm2D(step)] if batch_norm else []), nn.ReLU()]
    return nn.Sequential(*layers)


class VGG(Stages):
    def __init__(self, features: nn.Layer, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes=num_classes, with_pool=with_pool)
        self.then(features=features)
        if with_pool:
            self.then(avgpool=nn.AdaptiveAvgPool2D(7))
        if num_classes > 0:
            hidden = [(nn.Linear(size, 4096), nn.ReLU(), nn.Dropout()) for size in (512 * 49, 4096)]
            last = nn.Linear(4096, num_classes)
            self.then(flatten, classifier=nn.Sequential(*hidden[0], *hidden[1], last))


def _variant(name: str, letter: str) -> Any:
    def factory(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
        refuse(f"paddle.vision.models.{name}", pretrained=pretrained)
        return VGG(make_layers(cfgs[letter], batch_norm), **kwargs)

    return named(name, factory)


vgg11, vgg13, vgg16, vgg19 = map(_variant, ("vgg11", "vgg13", "vgg16", "vgg19"), "ABDE")
